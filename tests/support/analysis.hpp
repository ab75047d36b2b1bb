// A model fitted on a table given as text, with its report.
#pragma once

#include "ordkit/lab/explain.hpp"
#include "support/files.hpp"
#include "support/host.hpp"
#include "support/reports.hpp"
#include "support/tables.hpp"

namespace ordkit::test {

inline std::string trial_csv() { return read(source_path("fixtures/inference/trial.csv")); }

/// The target is y. The model has been saved and loaded.
struct Analysis {
  Analysis(const std::string& spec, const std::string& csv = trial_csv(),
           lab::TableOptions options = {}, const lab::FitOptions& fit = {})
      : path(scratch.write("train.csv", csv)),
        model([&] {
          options.target = "y";
          options.models = {spec};
          const lab::Model fitted = lab::Model::fit(lab::read_table(path, options, host.context()),
                                                    spec, fit, host.context());
          return lab::Model::from_bytes(fitted.to_bytes(), host.context());
        }()),
        report(report_of(model.component())) {}

  [[nodiscard]] Json cell(const std::string& table, const std::string& row,
                          const std::string& column) const {
    return cell_of(report, table, row, column);
  }

  /// With the header.
  [[nodiscard]] std::vector<std::vector<std::string>> predict(
      const std::string& csv, const lab::PredictOptions& options) const {
    return cells_of(predict_text(model, scratch.write("new.csv", csv), options, host.context()));
  }

  /// On the training rows.
  [[nodiscard]] Json effects() const {
    return parse_json(lab::explain(model, {.data = path}, host.job))["effects"];
  }

  Host host;
  Scratch scratch;
  std::string path;
  lab::Model model;
  Json report;
};

}  // namespace ordkit::test

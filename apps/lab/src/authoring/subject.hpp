// The component under test, and the tables that it is tried on. All four kinds look alike here.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "ordkit/extensions.hpp"
#include "ordkit/host/runtime.hpp"
#include "ordkit/host/spec.hpp"

namespace ordkit::lab {

/// Rows whose level follows their first and last features, with a date and a group each.
struct TrialTable {
  explicit TrialTable(Kind kind, std::size_t levels = 4);

  /// Keeps only the rows that `wanted` accepts.
  void keep(const std::function<bool(Rank)>& wanted);
  /// Makes the last column one of `count` categories, of which the last has no training rows.
  void add_categories(std::size_t count);
  [[nodiscard]] Dataset data() const;

  Matrix features;
  Matrix queries;  ///< Other rows of the same shape, some far from the training rows.
  std::vector<Rank> ranks;
  std::vector<double> level_values, weights;
  std::vector<std::int64_t> times, groups;
  Matrix costs;
  std::deque<std::string> names;
  std::vector<const char*> categories;
  std::vector<ColumnInfo> schema;
};

/// Scores; cuts; ranks followed by probabilities; or folds. A row for each query, where there are
/// any.
using Answer = Matrix;

class Trained {
public:
  Trained(std::unique_ptr<const Fitted> fitted, Kind kind)
      : fitted_(std::move(fitted)), kind_(kind) {}

  [[nodiscard]] Answer answer(MatrixView queries, const Context& context) const;
  [[nodiscard]] const Intervals* intervals() const { return intervals_of(*fitted_); }
  [[nodiscard]] std::string saved() const;
  [[nodiscard]] std::string report() const { return fitted_->report().json(); }

private:
  std::unique_ptr<const Fitted> fitted_;
  Kind kind_;
};

class Subject {
public:
  Subject(Spec spec, RuntimeOptions options)
      : spec_(std::move(spec)), options_(std::move(options)) {}

  [[nodiscard]] const Spec& spec() const { return spec_; }
  [[nodiscard]] const Descriptor& about() const { return spec_.descriptor(); }
  [[nodiscard]] TrialTable sample(std::size_t levels = 4) const {
    return TrialTable(about().kind, levels);
  }

  /// A job of its own; 0 threads stands for all.
  [[nodiscard]] std::unique_ptr<Job> job(std::size_t threads = 0, Observer observer = {}) const;

  [[nodiscard]] Trained fit(const TrialTable& sample, const Context& context,
                            const std::string& spec = {}) const;
  [[nodiscard]] Trained load(std::string_view saved, const TrialTable& sample,
                             const Context& context) const;
  /// Fits and predicts the queries, or splits.
  [[nodiscard]] Answer run(const TrialTable& sample, const Context& context,
                           const std::string& spec = {}) const;

private:
  Spec spec_;
  RuntimeOptions options_;
};

}  // namespace ordkit::lab

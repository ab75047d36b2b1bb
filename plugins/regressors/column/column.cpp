// Passes one column through as the score, so that any outside model can be given thresholds.
#include <algorithm>
#include <cctype>
#include <cmath>
#include <optional>

#include "ordkit/sdk.hpp"

namespace ordkit {
namespace {

/// A column of numbers, or whether a column has one category.
struct Selection {
  std::size_t column = 0;
  std::optional<Slot> category{};

  [[nodiscard]] double value(std::span<const double> row) const {
    return category ? static_cast<double>(slot_of(row[column]) == *category) : row[column];
  }
};

Selection find_selection(const Dataset& data, const std::string& name) {
  if (name.empty() && data.columns() == 1 && !data.is_category(0)) return {};
  std::optional<Selection> found;
  // Aa and aa may both be categories, so the exact spelling wins.
  const auto consider = [&](const std::string& candidate, const Selection& selection) {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    if (candidate == name || (!found && std::ranges::equal(candidate, name, {}, lower, lower))) {
      found = selection;
    }
  };
  std::vector<std::string> names;
  for (std::size_t j = 0; j < data.columns(); ++j) {
    names.push_back(data.column_name(j) + (data.is_category(j) ? "=CATEGORY" : ""));
    if (!data.is_category(j)) consider(names.back(), {j});
    for (Slot slot = 1; slot <= data.categories(j).size(); ++slot) {
      consider(slot_name(data, j, slot), {j, slot});
    }
  }
  if (found) return *found;
  throw Error(name.empty() ? "say which column holds the scores, as in column(name=score)"
                           : concat("no numeric feature is named '", name, "'"),
              "; the features are ", join(names));
}

class Column final : public InPlaceRegressor, public UsedColumns {
public:
  static constexpr About about{
      .name = "column",
      .summary = "Uses one column, such as another model's output, as the score",
      .example = "column(name=x1)",
      .takes_weights = true,
      .takes_categories = true,
      .learns = false,
      .state_version = 2};

  struct Options {
    std::string name;

    void declare(Parameters& parameters) {
      parameters.text("name", name, "The column; not needed if it is the only feature");
    }
  };

  Column(const Options& options, const Dataset& data, const Context& context)
      : selection_(find_selection(data, options.name)) {
    std::vector<double> scores(data.rows());
    for (std::size_t i = 0; i < scores.size(); ++i) {
      scores[i] = selection_.value(data.features.row(i));
    }
    const Scaler scaler({.features = {scores.data(), scores.size(), 1}, .weights = data.weights});
    mean_ = scaler.columns()[0].fill;
    double covariance = 0;
    for (std::size_t i = 0; i < scores.size(); ++i) {
      covariance += data.weight(i) * data.ranks[i] * scaler.apply(0, scores[i]);
    }
    if (covariance < -1e-9 * total_weight(data)) {
      context.warn(concat(data.column_name(selection_.column),
                          " falls as the level rises, but a mapper needs scores that rise"));
    }
  }

  Column(Reader& in, const Context& /*context*/)
      : selection_{in.read<std::size_t>()}, mean_(in.read<double>()) {
    if (in.version() >= 2 && in.read<bool>()) selection_.category = in.read<Slot>();
    Reader::require(selection_.column < in.columns(), "the column");
  }

  void save(Writer& out) const override {
    out.write(selection_.column, mean_, selection_.category.has_value());
    if (selection_.category) out.write(*selection_.category);
  }

  void predict_into(MatrixView features, std::span<double> scores,
                    const Context& /*context*/) const override {
    for (std::size_t i = 0; i < scores.size(); ++i) {
      const double value = selection_.value(features.row(i));
      scores[i] = std::isnan(value) ? mean_ : value;
    }
  }

  [[nodiscard]] bool uses(std::size_t column) const noexcept override {
    return column == selection_.column;
  }

  [[nodiscard]] Report report() const override {
    return Report().scalar("score if missing", mean_);
  }

private:
  Selection selection_;
  double mean_ = 0;
};

}  // namespace
}  // namespace ordkit

ORDKIT_EXPORT(ordkit::Column)

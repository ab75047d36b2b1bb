// Passes one column through as the score, so that any outside model can be given thresholds.
#include <algorithm>
#include <cctype>
#include <cmath>

#include "ordkit/sdk.hpp"

namespace ordkit {
namespace {

std::size_t find_column(const Dataset& data, const std::string& name) {
  if (name.empty() && data.columns() == 1) return 0;
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  std::vector<std::string> names;
  for (std::size_t j = 0; j < data.columns(); ++j) {
    names.push_back(data.column_name(j));
    if (std::ranges::equal(names.back(), name, {}, lower, lower)) return j;
  }
  throw Error(name.empty() ? "say which column holds the scores, as in column(name=score)"
                           : concat("no numeric feature is named '", name, "'"),
              "; the features are ", join(names));
}

class Column final : public Regressor, public UsedColumns {
public:
  static constexpr About about{
      .name = "column",
      .summary = "Uses one column, such as another model's output, as the score",
      .example = "column(name=x1)",
      .takes_weights = true,
      .learns = false};

  struct Options {
    std::string name;

    void declare(Parameters& parameters) {
      parameters.text("name", name, "The column; not needed if it is the only feature");
    }
  };

  Column(const Options& options, const Dataset& data, const Context& context)
      : column_(find_column(data, options.name)) {
    const Scaler scaler(data);
    mean_ = scaler.columns()[column_].fill;
    double covariance = 0;
    for (std::size_t i = 0; i < data.rows(); ++i) {
      covariance +=
          data.weight(i) * data.ranks[i] * scaler.apply(column_, data.features(i, column_));
    }
    if (covariance < -1e-9 * total_weight(data)) {
      context.warn(concat(data.column_name(column_),
                          " falls as the level rises, but a mapper needs scores that rise"));
    }
  }

  Column(Reader& in, const Context& /*context*/)
      : column_(in.read<std::size_t>()), mean_(in.read<double>()) {
    Reader::require(column_ < in.columns(), "the column");
  }

  void save(Writer& out) const override { out.write(column_, mean_); }

  [[nodiscard]] std::vector<double> predict(MatrixView features,
                                            const Context& /*context*/) const override {
    std::vector<double> scores(features.rows());
    for (std::size_t i = 0; i < scores.size(); ++i) {
      scores[i] = std::isnan(features(i, column_)) ? mean_ : features(i, column_);
    }
    return scores;
  }

  [[nodiscard]] bool uses(std::size_t column) const noexcept override { return column == column_; }

  [[nodiscard]] Report report() const override {
    return Report().scalar("score if missing", mean_);
  }

private:
  std::size_t column_;
  double mean_ = 0;
};

}  // namespace
}  // namespace ordkit

ORDKIT_EXPORT(ordkit::Column)

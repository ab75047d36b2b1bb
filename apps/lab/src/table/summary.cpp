#include "ordkit/lab/summary.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <numeric>
#include <utility>

#include "ordkit/sdk/random.hpp"

namespace ordkit::lab {
namespace {

struct WeightedValue {
  double value;
  double weight;
};

double weight_of(std::span<const double> weights, std::size_t row) {
  return weights.empty() ? 1 : weights[row];
}

/// Each is the least value that reaches its share of the weight.
std::vector<double> quantiles_of(std::vector<WeightedValue> sample) {
  boost::sort::pdqsort_branchless(sample.begin(), sample.end(),
                                  [](const auto& a, const auto& b) { return a.value < b.value; });
  double total = 0;
  for (WeightedValue& item : sample) item.weight = total += item.weight;
  std::vector<double> quantiles;
  for (std::size_t q = 0; q < ColumnSummary::quantile_count; ++q) {
    const double wanted = static_cast<double>(q) * total / (ColumnSummary::quantile_count - 1);
    const auto found = std::ranges::lower_bound(sample.begin(), sample.end() - 1, wanted, {},
                                                &WeightedValue::weight);
    quantiles.push_back(found->value);
  }
  return quantiles;
}

/// Of a long column, a sample at uneven steps, as its rows may come in cycles.
std::vector<WeightedValue> sample_of(std::span<const double> values,
                                     std::span<const double> weights, std::size_t known) {
  const std::size_t mean_step = 1 + (known - 1) / ColumnSummary::sampled_rows;
  Random random(0);
  std::vector<WeightedValue> sample;
  for (std::size_t row = 0; row < values.size(); row += 1 + random.below(2 * mean_step - 1)) {
    if (!std::isnan(values[row])) sample.push_back({values[row], weight_of(weights, row)});
  }
  return sample;
}

ColumnSummary summarise(std::span<const double> values, std::span<const double> weights) {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  std::size_t known = values.size();
  ColumnSummary summary;
  for (std::size_t row = 0; row < values.size(); ++row) {
    const double value = values[row];
    if (value >= low && value <= high) continue;
    if (std::isnan(value)) {
      --known;
      summary.missing_share += weight_of(weights, row);
    } else {
      low = std::min(low, value);
      high = std::max(high, value);
    }
  }
  if (known == 0) return summary;
  std::vector<WeightedValue> sample = sample_of(values, weights, known);
  sample.push_back({low, 0});
  summary.quantiles = quantiles_of(std::move(sample));
  summary.quantiles.back() = high;
  return summary;
}

ColumnSummary summarise(const Categories& column, std::span<const double> weights) {
  ColumnSummary summary{.category_counts = std::vector<double>(column.names.size())};
  for (std::size_t row = 0; row < column.codes.size(); ++row) {
    const Code code = column.codes[row];
    (code < 0 ? summary.missing_share : summary.category_counts[static_cast<std::size_t>(code)]) +=
        weight_of(weights, row);
  }
  return summary;
}

}  // namespace

ColumnSummary ColumnSummary::of(const Column& column, std::span<const double> weights) {
  ColumnSummary summary = column.categories() != nullptr ? summarise(*column.categories(), weights)
                                                         : summarise(column.values(), weights);
  summary.missing_share /= weights.empty() ? static_cast<double>(column.size())
                                           : std::reduce(weights.begin(), weights.end());
  return summary;
}

std::vector<std::size_t> ColumnSummary::commonest(std::size_t most) const {
  std::vector<std::size_t> codes = all_rows(category_counts.size());
  const auto end = codes.begin() + static_cast<std::ptrdiff_t>(std::min(most, codes.size()));
  std::ranges::partial_sort(
      codes, end, {}, [&](std::size_t code) { return std::pair(-category_counts[code], code); });
  return {codes.begin(), end};
}

double ColumnSummary::expected_unseen_share() const {
  double lone = 0;
  double total = 0;
  for (const double count : category_counts) {
    lone += count < 1.5 ? count : 0;
    total += count;
  }
  return total > 0 ? lone / total : 0;
}

std::vector<ColumnSummary> summaries_of(const Frame& features, std::span<const double> weights,
                                        const Context& context) {
  std::vector<ColumnSummary> summaries(features.columns.size());
  context.parallel_for(summaries.size(), [&](std::size_t j) {
    summaries[j] = ColumnSummary::of(features.columns[j], weights);
  });
  return summaries;
}

}  // namespace ordkit::lab

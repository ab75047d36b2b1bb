#include "ordkit/lab/summary.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ordkit/sdk/random.hpp"

namespace ordkit::lab {
namespace {

struct WeightedValue {
  double value;
  double weight;
};

/// Each is the least value that reaches its share of the weight.
std::vector<double> quantiles_of(std::vector<WeightedValue> sample) {
  std::ranges::sort(sample, {}, &WeightedValue::value);
  double total = 0;
  for (WeightedValue& item : sample) item.weight = total += item.weight;
  std::vector<double> quantiles;
  for (std::size_t q = 0; q < ColumnSummary::quantile_count; ++q) {
    const double wanted = static_cast<double>(q) * total / (ColumnSummary::quantile_count - 1);
    quantiles.push_back(std::ranges::lower_bound(sample.begin(), sample.end() - 1, wanted, {},
                                                 &WeightedValue::weight)
                            ->value);
  }
  return quantiles;
}

}  // namespace

ColumnSummary ColumnSummary::of(const Column& column, std::span<const double> weights) {
  constexpr std::size_t enough_rows = 5'000;
  const auto weight = [&](std::size_t row) { return weights.empty() ? 1 : weights[row]; };
  ColumnSummary summary;
  double total = 0;
  if (const Categories* categories = column.categories()) {
    summary.category_counts.resize(categories->names.size());
    for (std::size_t row = 0; row < categories->codes.size(); ++row) {
      const Code code = categories->codes[row];
      (code < 0 ? summary.missing_share
                : summary.category_counts[static_cast<std::size_t>(code)]) += weight(row);
      total += weight(row);
    }
    summary.missing_share /= total;
    return summary;
  }

  // The range is exact. Between its ends, a long column is sampled at uneven steps, as its rows may
  // come in cycles.
  const std::span<const double> values = column.values();
  const std::size_t step = 1 + values.size() / enough_rows;
  Random random(0);
  std::vector<WeightedValue> sample;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  double missing = 0;
  for (std::size_t row = 0, skip = 0; row < values.size(); ++row) {
    total += weight(row);
    if (std::isnan(values[row])) {
      missing += weight(row);
      continue;
    }
    low = std::min(low, values[row]);
    high = std::max(high, values[row]);
    if (skip-- > 0) continue;
    sample.push_back({values[row], weight(row)});
    skip = random.below(2 * step - 1);
  }
  summary.missing_share = missing / total;
  if (sample.empty()) return summary;
  summary.quantiles = quantiles_of(std::move(sample));
  summary.quantiles.front() = low;
  summary.quantiles.back() = high;
  return summary;
}

}  // namespace ordkit::lab

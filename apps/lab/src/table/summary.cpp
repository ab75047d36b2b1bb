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

/// Each is the least value that reaches its share of the weight. A histogram tells which few values
/// need sorting for that.
std::vector<double> quantiles_of(std::vector<WeightedValue> sample, double low, double high) {
  constexpr std::size_t last = ColumnSummary::quantile_count - 1;
  const std::size_t buckets = 1 + sample.size() / 4;
  const double per_width = static_cast<double>(buckets) / (high - low);
  const auto bucket_of = [&](const WeightedValue& item) {
    if (!std::isnormal(per_width)) return std::size_t{0};
    return std::min(static_cast<std::size_t>((item.value - low) * per_width), buckets - 1);
  };
  std::vector<double> reached(buckets);
  for (const WeightedValue& item : sample) reached[bucket_of(item)] += item.weight;
  std::partial_sum(reached.begin(), reached.end(), reached.begin());

  const auto wanted = [&](std::size_t q) { return static_cast<double>(q) * reached.back() / last; };
  const auto bucket_with = [&](std::size_t q) {
    return static_cast<std::size_t>(std::ranges::lower_bound(reached, wanted(q)) - reached.begin());
  };
  std::vector<char> is_needed(buckets);
  for (std::size_t q = 1; q < last; ++q) is_needed[bucket_with(q)] = 1;
  std::erase_if(sample, [&](const WeightedValue& item) { return is_needed[bucket_of(item)] == 0; });
  boost::sort::pdqsort_branchless(sample.begin(), sample.end(),
                                  [](const auto& a, const auto& b) { return a.value < b.value; });

  std::vector<double> quantiles{low};
  for (std::size_t q = 1; q < last; ++q) {
    const std::size_t bucket = bucket_with(q);
    double sum = bucket == 0 ? 0 : reached[bucket - 1];
    quantiles.push_back(low);
    for (const auto& [value, weight] : std::ranges::equal_range(sample, bucket, {}, bucket_of)) {
      quantiles.back() = value;
      sum += weight;
      if (sum >= wanted(q)) break;
    }
  }
  quantiles.push_back(high);
  return quantiles;
}

/// Of a long column, a sample at uneven steps, as its rows may come in cycles.
std::vector<WeightedValue> sample_of(std::span<const double> values,
                                     std::span<const double> weights, std::size_t known) {
  const std::size_t mean_step = 1 + (known - 1) / ColumnSummary::sampled_rows;
  Random random(0);
  const auto step = [&] { return mean_step == 1 ? 1 : 1 + random.below(2 * mean_step - 1); };
  std::vector<WeightedValue> sample;
  sample.reserve(std::min(known, ColumnSummary::sampled_rows));
  for (std::size_t row = 0; row < values.size(); row += step()) {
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
  summary.quantiles = quantiles_of(sample_of(values, weights, known), low, high);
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

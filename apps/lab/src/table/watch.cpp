#include "table/watch.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "ordkit/simd/simd.hpp"

namespace ordkit::lab {
namespace {

using simd::Floats;
using simd::Ints;
using simd::lanes;

/// Gives the cells to `lanes_at(index).add` a vector at a time, the last filled up with NaN.
template <class LanesAt>
bool add_all(std::span<const double> cells, const LanesAt& lanes_at) {
  Ints outside{};
  const std::size_t whole = cells.size() / lanes;
  for (std::size_t i = 0; i < whole; ++i) {
    outside -= lanes_at(i).add(simd::load_narrowed(&cells[i * lanes]));
  }
  if (const auto rest = cells.subspan(whole * lanes); !rest.empty()) {
    Floats last = simd::all(static_cast<float>(missing_value));
    for (std::size_t lane = 0; lane < rest.size(); ++lane) {
      last[lane] = static_cast<float>(rest[lane]);
    }
    outside -= lanes_at(whole).add(last);
  }
  return simd::lanes_at_most(Ints{} + 1, outside) != 0;
}

}  // namespace

bool is_missing_code(double value, Bounds others) {
  const double digits = std::log10(std::abs(value) + 1);
  if (digits != std::floor(digits) || value == 0 || value == 9) return false;
  const double clearance = digits < 3 ? 2 : 1.25;
  return value < clearance * std::min(others.low, 0.0) ||
         value > clearance * std::max(others.high, 0.0);
}

Expectation Expectation::of(const ColumnType& type, const ColumnSummary& summary) {
  const std::vector<double>& quantiles = summary.quantiles;
  if (quantiles.empty()) return {};
  const Bounds seen{quantiles.front(), quantiles.back()};
  const Bounds usual{quantiles[1], quantiles.end()[-2]};
  const double median = summary.median();
  // About 1 for a bell curve. The longer the tails, the further new rows will outdo the old.
  const double tails = std::max(seen.high - median, median - seen.low) / (usual.high - usual.low);
  double margin = 2 * (seen.high - seen.low) * std::pow(std::fmin(std::fmax(tails, 1), 100), 2);
  const bool is_date = type.kind == ColumnKind::time && type.time.kind == TimeKind::date;
  constexpr double ten_years = 3'652;
  if (is_date) margin = std::max(margin, ten_years);

  Expectation expected{.seen = seen, .near = {seen.low - margin, seen.high + margin}};
  if (is_date) return expected;
  if (median <= 0) {
    const double tiny = (quantiles[15] - quantiles[5]) / 50;
    const auto is_tiny = [&](double value) { return std::abs(value) < tiny; };
    if (std::ranges::count_if(quantiles, is_tiny) <= 2) expected.tiny = tiny;
    return expected;
  }
  // A change of unit multiplies, and so shows near 0 as well.
  if (seen.low > median / 5) expected.near.low = std::max(expected.near.low, seen.low / 20);
  expected.same_unit = {std::min(usual.low, median / 1.5), std::max(usual.high, median * 1.5)};
  return expected;
}

/// Counts without a branch, since a tenth of ordinary cells count, and none can be foreseen. Single
/// precision takes half the time, and is enough to tell one unit from another.
class Watch::Lanes {
public:
  explicit Lanes(const Expectation& expected = {}) {
    for (std::size_t lane = 0; lane < lanes; ++lane) expect(lane, expected);
  }

  void expect(std::size_t lane, const Expectation& expected) {
    seen_low_[lane] = static_cast<float>(expected.seen.low);
    seen_high_[lane] = static_cast<float>(expected.seen.high);
    unit_low_[lane] = static_cast<float>(expected.same_unit.low);
    unit_high_[lane] = static_cast<float>(expected.same_unit.high);
    tiny_[lane] = static_cast<float>(expected.tiny);
    // Where a far value could round to one that was seen, every value gets a closer look.
    if (expected.near != expected.seen &&
        (static_cast<float>(expected.near.low) == seen_low_[lane] ||
         static_cast<float>(expected.near.high) == seen_high_[lane])) {
      seen_low_[lane] = std::numeric_limits<float>::infinity();
      seen_high_[lane] = -seen_low_[lane];
    }
  }

  /// Gives the lanes that may lie outside the training values.
  Ints add(Floats cells) {
    // A comparison that holds is -1.
    missing_ -= cells != cells;  // NOLINT(misc-redundant-expression): it holds for NaN
    below_ -= (cells < unit_low_) | ((cells != 0) & (simd::abs(cells) < tiny_));
    above_ -= cells > unit_high_;
    return (cells < seen_low_) | (cells > seen_high_);
  }

  void clear() { missing_ = below_ = above_ = Ints{}; }

  void add_to(Counts& counts, std::size_t lane) const {
    counts.missing += static_cast<std::size_t>(missing_[lane]);
    counts.below += static_cast<std::size_t>(below_[lane]);
    counts.above += static_cast<std::size_t>(above_[lane]);
  }

private:
  Floats seen_low_{}, seen_high_{}, unit_low_{}, unit_high_{}, tiny_{};
  Ints missing_{}, below_{}, above_{};
};

Watch::Watch(const Schema& schema, std::span<const ColumnSummary> summaries)
    : expected_(schema.size()),
      totals_(schema.size()),
      across_(simd::round_up(schema.size()) / lanes) {
  for (std::size_t j = 0; j < summaries.size(); ++j) {
    if (schema[j].is_used) expected_[j] = Expectation::of(schema[j], summaries[j]);
    across_[j / lanes].expect(j % lanes, expected_[j]);
  }
}

Watch::~Watch() = default;

bool Watch::add_row(std::span<const double> cells) {
  // A predictor may serve more rows than a lane can count.
  if (++rows_ % (1U << 16U) == 0) {
    for (std::size_t j = 0; j < totals_.size(); ++j) totals_[j] = counts(j);
    for (Lanes& each : across_) each.clear();
  }
  return add_all(cells, [across = across_.data()](std::size_t i) -> Lanes& { return across[i]; });
}

bool Watch::add_column(std::size_t column, std::span<const double> cells) {
  Lanes down(expected_[column]);
  const bool is_any_outside = add_all(cells, [&](std::size_t) -> Lanes& { return down; });
  for (std::size_t lane = 0; lane < lanes; ++lane) down.add_to(totals_[column], lane);
  totals_[column].missing -= simd::round_up(cells.size()) - cells.size();
  return is_any_outside;
}

void Watch::clear() {
  std::ranges::fill(totals_, Counts{});
  for (Lanes& each : across_) each.clear();
}

Watch::Counts Watch::counts(std::size_t column) const {
  Counts counts = totals_[column];
  across_[column / lanes].add_to(counts, column % lanes);
  return counts;
}

}  // namespace ordkit::lab

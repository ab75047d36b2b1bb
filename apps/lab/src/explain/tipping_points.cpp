#include "explain/tipping_points.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "text/clock.hpp"

namespace ordkit::lab {
namespace {

/// The values worth quoting: whole numbers if the column has only those, seconds for a time, and
/// else about three digits of its spread. A point is a count of such steps.
class Grid {
public:
  Grid(const ColumnType& type, const std::vector<double>& quantiles, double start) {
    const auto is_whole = [](double value) { return value == std::floor(value); };
    if (is_whole(start) && std::ranges::all_of(quantiles, is_whole)) return;
    const double usual = quantiles.end()[-2] - quantiles[1];
    const double spread = usual > 0 ? usual : quantiles.back() - quantiles.front();
    const double digits = std::isnormal(spread) ? std::ceil(std::log10(500 / spread)) : 0;
    per_unit_ = type.kind == ColumnKind::time ? seconds_per_day
                                              : std::pow(10, std::clamp(digits, 0.0, 300.0));
  }

  [[nodiscard]] double point_near(double value) const { return std::round(value * per_unit_); }
  [[nodiscard]] double value_at(double point) const { return point / per_unit_; }

private:
  double per_unit_ = 1;
};

class Search {
public:
  Search(const Model& model, std::span<const double> row, Rank rank, std::size_t column,
         const Context& context)
      : model_(model), row_(row), rank_(rank), column_(column), context_(context) {}

  [[nodiscard]] TippingPoints among_categories() const {
    const std::vector<std::size_t> commonest = model_.summaries()[column_].commonest(200);
    const std::vector<double> codes(commonest.begin(), commonest.end());
    const std::vector<Rank> ranks = ranks_at(codes);
    TippingPoints found;
    for (std::size_t c = codes.size(); c-- > 0;) {
      if (ranks[c] != rank_) {
        (ranks[c] > rank_ ? found.rise : found.fall) = TippingPoint{codes[c], ranks[c]};
      }
    }
    return found;
  }

  [[nodiscard]] TippingPoints among_numbers() const {
    const std::vector<double>& quantiles = model_.summaries()[column_].quantiles;
    const double start =
        std::isnan(row_[column_]) ? model_.summaries()[column_].median() : row_[column_];
    const Grid grid(model_.schema()[column_], quantiles, start);
    const std::vector<double> points = points_to_try(grid, quantiles, start);
    std::vector<double> values(points.size());
    std::ranges::transform(points, values.begin(),
                           [&](double point) { return grid.value_at(point); });
    const std::vector<Rank> ranks = ranks_at(values);

    const auto nearest = [&](int direction) {
      std::optional<TippingPoint> best;
      for (const int side : {-1, 1}) {
        double kept = grid.point_near(start) - side;
        for (std::size_t step = 0; step < points.size(); ++step) {
          const std::size_t i = side > 0 ? step : points.size() - 1 - step;
          if (side * (values[i] - start) < 0) continue;
          if (direction * (ranks[i] - rank_) <= 0) {
            kept = points[i];
            continue;
          }
          const TippingPoint found = narrow(grid, kept, points[i], ranks[i], direction);
          if (!best || std::abs(found.value - start) < std::abs(best->value - start)) best = found;
          break;
        }
      }
      return best;
    };
    return {nearest(1), nearest(-1)};
  }

private:
  /// All of them if they are few. Else they are dense near the start, and where the rows are.
  static std::vector<double> points_to_try(const Grid& grid, const std::vector<double>& quantiles,
                                           double start) {
    constexpr int few = 600;
    constexpr int per_quantile = 20;
    const double low = grid.point_near(std::min(quantiles.front(), start));
    const double high = grid.point_near(std::max(quantiles.back(), start));
    std::vector<double> points;
    if (!std::isfinite(high - low)) return points;
    for (int step = 0; high - low <= few && low + step <= high; ++step) {
      points.push_back(low + step);
    }
    if (!points.empty()) return points;
    for (std::size_t q = 1; q < quantiles.size(); ++q) {
      for (int step = 0; step <= per_quantile; ++step) {
        points.push_back(
            grid.point_near(std::lerp(quantiles[q - 1], quantiles[q], 1.0 * step / per_quantile)));
      }
    }
    for (int step = 0; step < 100; ++step) {
      const double offset = std::round(std::max<double>(step, std::pow(1.15, step)));
      for (const int side : {-1, 1}) {
        points.push_back(std::clamp(grid.point_near(start) + side * offset, low, high));
      }
    }
    std::ranges::sort(points);
    points.erase(std::ranges::unique(points).begin(), points.end());
    return points;
  }

  /// By bisection, between a point that keeps the level and one that changes it to `rank`.
  [[nodiscard]] TippingPoint narrow(const Grid& grid, double kept, double changed, Rank rank,
                                    int direction) const {
    while (true) {
      const double middle = std::floor(std::midpoint(kept, changed));
      if (middle == kept || middle == changed) return {grid.value_at(changed), rank};
      const Rank there = ranks_at(std::array{grid.value_at(middle)})[0];
      if (direction * (there - rank_) > 0) {
        changed = middle;
        rank = there;
      } else {
        kept = middle;
      }
    }
  }

  [[nodiscard]] std::vector<Rank> ranks_at(std::span<const double> values) const {
    Matrix rows(values.size(), row_.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      std::ranges::copy(row_, rows.row(i).begin());
      rows(i, column_) = values[i];
    }
    std::vector<Rank> ranks(values.size());
    model_.answer(rows, {ranks}, context_);
    return ranks;
  }

  const Model& model_;
  std::span<const double> row_;
  Rank rank_;
  std::size_t column_;
  const Context& context_;
};

}  // namespace

TippingPoints find_tipping_points(const Model& model, std::span<const double> row, Rank rank,
                                  std::size_t column, const Context& context) {
  const Search search(model, row, rank, column, context);
  return model.summaries()[column].quantiles.empty() ? search.among_categories()
                                                     : search.among_numbers();
}

}  // namespace ordkit::lab

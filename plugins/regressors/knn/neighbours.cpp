#include "neighbours.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace ordkit::knn {
namespace {

using simd::Floats;

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr double float_epsilon = std::numeric_limits<float>::epsilon();
/// Covers what the float pass loses to underflow.
constexpr double absolute_slack = 1e-30;
/// A query with a larger norm could overflow the float pass, so it skips the pass.
constexpr double largest_norm = 1e30;

}  // namespace

Index::Index(Matrix points, double p)
    : points_(std::move(points)),
      p_(p),
      manhattan_(p < 1.5),
      slack_(2 * float_epsilon * static_cast<double>(points_.columns() + 8)),
      centre_(points_.columns()),
      panels_(simd::round_up(points_.rows(), panel_rows) * points_.columns()),
      offsets_(simd::round_up(points_.rows(), panel_rows), infinity) {
  // Errors grow with the norms, so the floats are centred; and they are shrunk to stay in range.
  const std::size_t columns = points_.columns();
  double largest = 0;
  for (std::size_t i = 0; i < points_.rows(); ++i) {
    for (std::size_t j = 0; j < columns; ++j) {
      centre_[j] += points_(i, j) / static_cast<double>(points_.rows());
      largest = std::max(largest, std::abs(points_(i, j)));
    }
  }
  if (std::isnormal(largest)) unit_ = 1 / largest;

  for (std::size_t i = 0; i < points_.rows(); ++i) {
    float* const panel = panels_.data() + i / panel_rows * panel_rows * columns;
    const double norm = to_floats(points_.row(i), panel + i % panel_rows, panel_rows);
    offsets_[i] = static_cast<float>(((manhattan_ ? 0 : 1) - slack_) * norm);
  }
}

double Index::to_floats(std::span<const double> point, float* out, std::size_t step) const {
  double norm = 0;
  for (std::size_t j = 0; j < point.size(); ++j) {
    const double value = std::clamp((point[j] - centre_[j]) * unit_, -largest_norm, largest_norm);
    out[j * step] = static_cast<float>(value);
    norm += manhattan_ ? std::abs(value) : value * value;
  }
  return norm;
}

double Index::measure(std::span<const double> a, std::span<const double> b) const {
  double sum = 0;
  if (p_ == 2) {
    for (std::size_t j = 0; j < a.size(); ++j) sum += (a[j] - b[j]) * (a[j] - b[j]);
    return sum;
  }
  if (p_ == 1) {
    for (std::size_t j = 0; j < a.size(); ++j) sum += std::abs(a[j] - b[j]);
    return sum;
  }
  // Powers are taken relative to the largest gap, so that none overflows.
  double largest = 0;
  for (std::size_t j = 0; j < a.size(); ++j) largest = std::max(largest, std::abs(a[j] - b[j]));
  if (largest == 0) return 0;
  for (std::size_t j = 0; j < a.size(); ++j) sum += std::pow(std::abs(a[j] - b[j]) / largest, p_);
  return largest * std::pow(sum, 1 / p_);
}

class Index::Search {
public:
  Search(const Index& index, MatrixView queries, std::size_t k)
      : index_(index),
        queries_(queries),
        k_(k),
        columns_(queries.columns()),
        floats_(simd::round_up(queries.rows(), simd::tile_rows) * columns_),
        norms_(queries.rows()),
        limits_(simd::round_up(queries.rows(), simd::tile_rows), -infinity),
        heaps_(queries.rows()) {
    // For r <= p, the L_r distance is at most columns^(1/r - 1/p) times the L_p distance.
    const double r = index.manhattan_ ? 1 : 2;
    reach_ = index.unit_ * std::pow(std::max(static_cast<double>(columns_), 1.0),
                                    std::max(0.0, 1 / r - 1 / index.p_));
    for (std::size_t q = 0; q < queries.rows(); ++q) {
      const std::span point(floats_.data() + q * columns_, columns_);
      norms_[q] = index.to_floats(queries.row(q), point.data(), 1);
      // |q - x|^2 = |x|^2 - 2 q.x + |q|^2
      const float factor = index.manhattan_ ? 1 : -2;
      for (float& value : point) value = norms_[q] < largest_norm ? factor * value : 0;
      limits_[q] = infinity;
      heaps_[q].reserve(k);
    }
  }

  std::vector<std::vector<Neighbour>> run() && {
    if (index_.manhattan_) {
      sweep([](Floats q, Floats x, Floats sum) { return sum + simd::abs(q - x); });
    } else {
      sweep([](Floats q, Floats x, Floats sum) { return simd::multiply_add(q, x, sum); });
    }
    for (std::vector<Neighbour>& heap : heaps_) {
      std::ranges::sort(heap);
      if (index_.p_ != 2) continue;
      for (Neighbour& neighbour : heap) neighbour.distance = std::sqrt(neighbour.distance);
    }
    return std::move(heaps_);
  }

private:
  using Bounds = std::array<Floats, simd::tile_vectors>;

  template <class Step>
  void sweep(const Step& step) {
    for (std::size_t first = 0; first < index_.points_.rows(); first += panel_rows) {
      for (std::size_t q = 0; q < queries_.rows(); q += simd::tile_rows) scan(q, first, step);
      for (const auto& [q, row] : candidates_) consider(q, row);
      candidates_.clear();
    }
  }

  /// One tile: a few queries from `q` against the panel that starts at row `first`.
  template <class Step>
  void scan(std::size_t q, std::size_t first, const Step& step) {
    simd::Tile<simd::tile_rows, simd::tile_vectors> tile;
    for (Bounds& bounds : tile) {
      for (std::size_t v = 0; v < bounds.size(); ++v) {
        bounds[v] = simd::load(&index_.offsets_[first + v * simd::lanes]);
      }
    }
    simd::accumulate(tile, {floats_.data() + q * columns_, columns_, 1},
                     index_.panels_.data() + first * columns_, panel_rows, columns_, step);

    std::array<std::uint64_t, simd::tile_rows> close{};
#pragma GCC unroll 8
    for (std::size_t r = 0; r < simd::tile_rows; ++r) {
#pragma GCC unroll 8
      for (std::size_t v = 0; v < simd::tile_vectors; ++v) {
        close[r] |= std::uint64_t{simd::lanes_at_most(tile[r][v], simd::all(limits_[q + r]))}
                    << (v * simd::lanes);
      }
    }
    for (std::size_t r = 0; r < simd::tile_rows; ++r) {
      for (; close[r] != 0; close[r] &= close[r] - 1) {
        note(q + r, first + static_cast<std::size_t>(std::countr_zero(close[r])));
      }
    }
  }

  /// The row's doubles are fetched while the rest of the panel is scanned.
  void note(std::size_t q, std::size_t row) {
    if (row >= index_.points_.rows()) return;
    candidates_.emplace_back(q, row);
    const auto point = index_.points_.row(row);
    for (std::size_t j = 0; j < point.size(); j += 8) __builtin_prefetch(&point[j]);
  }

  void consider(std::size_t q, std::size_t row) {
    const Neighbour candidate{index_.measure(queries_.row(q), index_.points_.row(row)), row};
    std::vector<Neighbour>& heap = heaps_[q];
    if (heap.size() == k_) {
      // Rows come in order, so an equal distance loses.
      if (candidate.distance >= heap.front().distance) return;
      std::ranges::pop_heap(heap);
      heap.pop_back();
    }
    heap.push_back(candidate);
    std::ranges::push_heap(heap);
    if (heap.size() == k_ && norms_[q] < largest_norm) limits_[q] = limit(q, heap.front().distance);
  }

  /// The largest float sum that a row within `worst` of the query could have.
  [[nodiscard]] float limit(std::size_t q, double worst) const {
    const double reach = (index_.p_ == 2 ? std::sqrt(worst) : worst) * reach_;
    const double bound = index_.manhattan_ ? reach : reach * reach;
    const double sum = bound - (index_.manhattan_ ? 0 : norms_[q]);
    const double slack = index_.slack_ * (bound + norms_[q]) + absolute_slack;
    return sum + slack < largest_norm ? static_cast<float>(sum + slack) : infinity;
  }

  const Index& index_;
  MatrixView queries_;
  std::size_t k_;
  std::size_t columns_;
  double reach_ = 1;  ///< From a distance to the most that it can be in the float pass's terms.
  std::vector<float> floats_;
  std::vector<double> norms_;
  std::vector<float> limits_;
  std::vector<std::pair<std::size_t, std::size_t>> candidates_;  ///< Query and row.
  std::vector<std::vector<Neighbour>> heaps_;                    ///< The worst on top.
};

std::vector<std::vector<Neighbour>> Index::search(MatrixView queries, std::size_t k) const {
  return Search(*this, queries, k).run();
}

}  // namespace ordkit::knn

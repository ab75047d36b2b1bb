#include "neighbours.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>

namespace ordkit::knn {

using simd::Ints;

// On the lattice, |q - x|^2 / 2 = |x|^2 / 2 - q.x + |q|^2 / 2, and the Manhattan distance is the
// sum of -x + 2 max(q, x) - q. The first term is the row's offset, and the last goes into the
// query's limit.
Index::Index(Matrix points, double p, const Context& context)
    : points_(std::move(points)),
      p_(p),
      lattice_(points_, p < 1.5),
      panels_(simd::round_up(points_.rows(), panel_rows) * lattice_.words()),
      offsets_(simd::round_up(points_.rows(), panel_rows)) {
  context.parallel_chunks(points_.rows(), 64 * panel_rows, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      std::int32_t* const panel = panels_.data() + i / panel_rows * panel_rows * lattice_.words();
      const std::int32_t total =
          lattice_.place(points_.row(i), 1, panel + i % panel_rows, panel_rows);
      offsets_[i] = lattice_.manhattan() ? -total : total / 2;
    }
  });
}

double Index::measure(std::span<const double> a, std::span<const double> b) const {
  // transform_reduce may regroup the terms, so the additions overlap and form no single chain.
  const auto sum_of = [&](const auto& term) {
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus{},
                                 [&](double x, double y) { return term(x - y); });
  };
  if (p_ == 2) return sum_of([](double gap) { return gap * gap; });
  if (p_ == 1) return sum_of([](double gap) { return std::abs(gap); });
  // Powers are taken relative to the largest gap, so that none overflows.
  double largest = 0;
  for (std::size_t j = 0; j < a.size(); ++j) largest = std::max(largest, std::abs(a[j] - b[j]));
  if (largest == 0) return 0;
  const double sum = sum_of([&](double gap) { return std::pow(std::abs(gap) / largest, p_); });
  return largest * std::pow(sum, 1 / p_);
}

class Index::Search {
public:
  Search(const Index& index, MatrixView queries, std::size_t k)
      : index_(index),
        queries_(queries),
        k_(k),
        words_(index.lattice_.words()),
        placed_(simd::round_up(queries.rows(), simd::tile_rows) * words_),
        totals_(queries.rows()),
        limits_(simd::round_up(queries.rows(), simd::tile_rows),
                std::numeric_limits<std::int32_t>::min()),
        heaps_(queries.rows()),
        ties_(queries.rows()) {
    // For r <= p, the L_r distance is at most columns^(1/r - 1/p) times the L_p distance.
    const bool manhattan = index.lattice_.manhattan();
    stretch_ = std::pow(std::max(static_cast<double>(queries.columns()), 1.0),
                        std::max(0.0, (manhattan ? 1 : 0.5) - 1 / index.p_));
    for (std::size_t q = 0; q < queries.rows(); ++q) {
      totals_[q] =
          index.lattice_.place(queries.row(q), manhattan ? 1 : -1, placed_.data() + q * words_, 1);
      limits_[q] = no_limit;
      heaps_[q].reserve(k);
    }
  }

  ScratchVector<Neighbours> run() && {
    if (index_.lattice_.manhattan()) {
      sweep([](Ints q, Ints x, Ints sum) {
        const auto larger =
            simd::max(std::bit_cast<simd::Shorts>(q), std::bit_cast<simd::Shorts>(x));
        return sum + simd::pair_products(std::bit_cast<Ints>(larger),
                                         std::bit_cast<Ints>(simd::Shorts{} + 2));
      });
    } else {
      sweep([](Ints q, Ints x, Ints sum) { return sum + simd::pair_products(q, x); });
    }
    for (std::size_t q = 0; q < heaps_.size(); ++q) {
      Neighbours& heap = heaps_[q];
      heap.insert(heap.end(), ties_[q].begin(), ties_[q].end());
      std::ranges::sort(heap);
      if (index_.p_ != 2) continue;
      for (Neighbour& neighbour : heap) neighbour.distance = std::sqrt(neighbour.distance);
    }
    return std::move(heaps_);
  }

private:
  static constexpr std::int32_t no_limit = std::numeric_limits<std::int32_t>::max();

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
    simd::Tile<simd::tile_rows, simd::tile_vectors, Ints> tile;
    for (auto& sums : tile) {
      for (std::size_t v = 0; v < sums.size(); ++v) {
        sums[v] = simd::load(&index_.offsets_[first + v * simd::lanes]);
      }
    }
    simd::accumulate(tile, {placed_.data() + q * words_, words_, 1},
                     index_.panels_.data() + first * words_, panel_rows, words_, step);

    std::array<std::uint64_t, simd::tile_rows> close{};
#pragma GCC unroll 8
    for (std::size_t r = 0; r < simd::tile_rows; ++r) {
#pragma GCC unroll 8
      for (std::size_t v = 0; v < simd::tile_vectors; ++v) {
        close[r] |= std::uint64_t{simd::lanes_at_most(tile[r][v], Ints{} + limits_[q + r])}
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
    Neighbours& heap = heaps_[q];
    Neighbour last = candidate;
    if (heap.size() < k_ || candidate.distance < heap.front().distance) {
      const bool was_full = heap.size() == k_;
      if (was_full) {
        std::ranges::pop_heap(heap);
        last = heap.back();
        heap.pop_back();
      }
      heap.push_back(candidate);
      std::ranges::push_heap(heap);
      if (heap.size() == k_) limits_[q] = limit(q, heap.front().distance);
      if (!was_full) return;
      // Those that tied with the last place did so with one another.
      if (!are_tied(heap.front().distance, last.distance)) ties_[q].clear();
    }
    if (are_tied(heap.front().distance, last.distance)) ties_[q].push_back(last);
  }

  /// The largest sum that a row within `worst` of the query could have.
  [[nodiscard]] std::int32_t limit(std::size_t q, double worst) const {
    const double reach =
        index_.lattice_.reach((index_.p_ == 2 ? std::sqrt(worst) : worst) * stretch_);
    const double sum =
        index_.lattice_.manhattan() ? reach + totals_[q] : (reach * reach - totals_[q]) / 2;
    return sum < no_limit ? static_cast<std::int32_t>(sum) : no_limit;
  }

  const Index& index_;
  MatrixView queries_;
  std::size_t k_;
  std::size_t words_;
  double stretch_ = 1;  ///< From a distance to the most that it can be in the lattice's own norm.
  ScratchVector<std::int32_t> placed_;
  ScratchVector<std::int32_t> totals_;
  ScratchVector<std::int32_t> limits_;
  ScratchVector<std::pair<std::size_t, std::size_t>> candidates_;  ///< Query and row.
  ScratchVector<Neighbours> heaps_;                                ///< The worst on top.
  ScratchVector<Neighbours> ties_;                                 ///< With that one.
};

ScratchVector<Neighbours> Index::search(MatrixView queries, std::size_t k) const {
  return Search(*this, queries, std::min(k, points_.rows())).run();
}

}  // namespace ordkit::knn

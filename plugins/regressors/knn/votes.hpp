// What the training points say about a query, given its neighbours.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "neighbours.hpp"
#include "ordkit/dataset.hpp"
#include "ordkit/state.hpp"

namespace ordkit::knn {

enum class Weighting : std::uint8_t { distance, uniform };

class Votes {
public:
  explicit Votes(const Dataset& data);
  explicit Votes(Reader& in);
  void save(Writer& out) const { out.write(votes_, places_); }

  [[nodiscard]] std::size_t size() const { return votes_.size(); }
  /// How many rows the points stand for.
  [[nodiscard]] double places() const;

  /// Makes one vote of those at equal points, so that a tie among many costs no more than a row.
  /// Gives the points that are left.
  Matrix merge_equal(Matrix points);

  /// Of the `k` nearest rows. Those that tie for the last places share them equally.
  [[nodiscard]] double mean_level(std::span<const Neighbour> neighbours, std::size_t k,
                                  Weighting weighting) const;

private:
  struct Vote {
    double level;
    double weight;
  };

  std::vector<Vote> votes_;
  std::vector<double> places_;  ///< How many of the k each vote takes.
};

}  // namespace ordkit::knn

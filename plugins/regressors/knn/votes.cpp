#include "votes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ordkit/sdk/levels.hpp"
#include "ordkit/sdk/row_sets.hpp"
#include "ordkit/sdk/subset.hpp"

namespace ordkit::knn {
namespace {

/// A mean that lies on a cut must not fall to either side by the order in which it was summed.
double without_rounding_noise(double mean, double largest_level) {
  constexpr int bits_kept = 36;
  if (!std::isnormal(largest_level)) return mean;
  const int exponent = std::ilogb(largest_level) - bits_kept;
  return std::ldexp(std::round(std::ldexp(mean, -exponent)), exponent);
}

}  // namespace

Votes::Votes(const Dataset& data) {
  const bool are_counted = has_counts(data);
  for (std::size_t i = 0; i < data.rows(); ++i) {
    votes_.push_back({data.target(i), data.weight(i)});
    places_.push_back(are_counted ? data.weight(i) : 1);
  }
}

Votes::Votes(Reader& in)
    : votes_(in.vector<Vote>()),
      places_(in.version() < 3 ? std::vector<double>(size(), 1) : in.vector<double>(size())) {
  Reader::require(size() > 0 && std::ranges::all_of(places_, [](double rows) { return rows > 0; }),
                  "the training rows");
}

double Votes::places() const { return std::reduce(places_.begin(), places_.end()); }

Matrix Votes::merge_equal(Matrix points) {
  const RowSets equal = RowSets::of_equal(points);
  if (equal.are_all_alone()) return points;
  std::vector<Vote> votes(equal.count());
  std::vector<double> places(equal.count());
  for (std::size_t i = 0; i < size(); ++i) {
    Vote& vote = votes[equal.of_row[i]];
    vote.level += votes_[i].weight * votes_[i].level;
    vote.weight += votes_[i].weight;
    places[equal.of_row[i]] += places_[i];
  }
  for (Vote& vote : votes) vote.level /= vote.weight;
  votes_ = std::move(votes);
  places_ = std::move(places);
  return gather_rows(points,
                     std::vector<std::size_t>(equal.first_rows.begin(), equal.first_rows.end()));
}

double Votes::mean_level(std::span<const Neighbour> neighbours, std::size_t k,
                         Weighting weighting) const {
  constexpr double epsilon = 1e-12;  // An exact match all but decides alone.
  double sum = 0;
  double total = 0;
  double largest_level = 0;
  auto left = static_cast<double>(k);
  for (auto next = neighbours.begin(); next != neighbours.end() && left > 0;) {
    const double distance = next->distance;
    double places = 0;
    double tied_sum = 0;
    double tied_weight = 0;
    do {
      const auto [level, weight] = votes_[next->row];
      places += places_[next->row];
      tied_sum += weight * level;
      tied_weight += weight;
      largest_level = std::max(largest_level, std::abs(level));
      ++next;
    } while (next != neighbours.end() && are_tied(distance, next->distance));
    const double share =
        std::min(left / places, 1.0) / (weighting == Weighting::distance ? distance + epsilon : 1);
    sum += share * tied_sum;
    total += share * tied_weight;
    left -= places;
  }
  return without_rounding_noise(sum / total, largest_level);
}

}  // namespace ordkit::knn

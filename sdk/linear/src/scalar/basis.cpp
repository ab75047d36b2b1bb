#include "ordkit/linear/basis.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <span>

namespace ordkit::linear {
namespace {

using Vector = std::vector<double>;

double polynomial_at(std::span<const double> coefficients, double z) {
  return std::accumulate(coefficients.rbegin(), coefficients.rend(), 0.0,
                         [&](double higher, double next) { return higher * z + next; });
}

double total_count(const std::vector<WeightedValue>& values) {
  return std::transform_reduce(values.begin(), values.end(), 0.0, std::plus{},
                               [](const WeightedValue& item) { return item.count; });
}

/// R's default, type 7, of the values as often as they count.
double sample_quantile(const std::vector<WeightedValue>& values, double share) {
  const auto nth = [&](double place) {
    for (const auto& [value, count] : values) {
      place -= count;
      if (place < 0) return value;
    }
    return values.back().value;
  };
  const double place = share * (total_count(values) - 1);
  return std::lerp(nth(std::floor(place)), nth(std::ceil(place)), place - std::floor(place));
}

/// Cox and de Boor's recursion: a derivative at x of the piece that B-spline i has on an interval.
double b_spline(const Vector& knots, std::size_t i, std::size_t order, std::size_t interval,
                double x, int derivative) {
  if (order == 1) return derivative == 0 && i == interval ? 1 : 0;
  const auto part = [&](std::size_t j) {
    const double span = knots[j + order - 1] - knots[j];
    return span > 0 ? b_spline(knots, j, order - 1, interval, x, std::max(derivative - 1, 0)) / span
                    : 0;
  };
  if (derivative > 0) return static_cast<double>(order - 1) * (part(i) - part(i + 1));
  return (x - knots[i]) * part(i) + (knots[i + order] - x) * part(i + 1);
}

/// The Householder reflection that leaves a vector only its first entry.
class Reflection {
public:
  explicit Reflection(Vector vector) : normal_(std::move(vector)) {
    normal_[0] += (normal_[0] < 0 ? -1 : 1) * std::sqrt(dot(normal_));
  }

  /// The reflected vector, without its first entry.
  [[nodiscard]] Vector rest_of(Vector vector) const {
    const double along = 2 * dot(vector) / dot(normal_);
    for (std::size_t i = 0; i < vector.size(); ++i) vector[i] -= along * normal_[i];
    vector.erase(vector.begin());
    return vector;
  }

private:
  [[nodiscard]] double dot(const Vector& other) const {
    return std::inner_product(normal_.begin(), normal_.end(), other.begin(), 0.0);
  }

  Vector normal_;
};

bool has_more_distinct(const std::vector<WeightedValue>& values, std::size_t count) {
  std::size_t steps = 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    steps += values[i].value > values[i - 1].value ? 1 : 0;
  }
  return steps >= count && std::isnormal(values.back().value - values.front().value);
}

}  // namespace

/// By Stieltjes' recurrence: p_(k+1) = (z - a_k) p_k - b_k p_(k-1).
std::optional<Basis> Basis::polynomials(const std::vector<WeightedValue>& values,
                                        std::size_t degree) {
  if (!has_more_distinct(values, degree)) return std::nullopt;
  Basis basis;
  basis.width_ = degree;
  basis.order_ = degree + 1;
  basis.origin_ = sample_quantile(values, 0.5);
  basis.factor_ = 1 / (values.back().value - values.front().value);
  Vector before(basis.order_);
  Vector current = before;
  current[0] = 1;
  double squares_before = 1;
  for (std::size_t k = 0; k <= degree; ++k) {
    double squares = 0;
    double moment = 0;
    for (const auto& [value, count] : values) {
      const double z = (value - basis.origin_) * basis.factor_;
      const double square = count * std::pow(polynomial_at(current, z), 2);
      squares += square;
      moment += square * z;
    }
    if (!std::isnormal(squares)) return std::nullopt;
    Vector next(basis.order_);
    for (std::size_t power = 0; power <= degree; ++power) {
      if (k > 0) basis.coefficients_.push_back(current[power] / std::sqrt(squares));
      next[power] = (power > 0 ? current[power - 1] : 0) - moment / squares * current[power] -
                    squares / squares_before * before[power];
    }
    before = std::exchange(current, next);
    squares_before = squares;
  }
  return basis;
}

/// The cubic B-splines but the first, in the combinations that have no curvature at either end.
std::optional<Basis> Basis::natural_splines(const std::vector<WeightedValue>& values,
                                            std::size_t count) {
  if (!has_more_distinct(values, count)) return std::nullopt;
  Basis basis;
  basis.width_ = count;
  basis.order_ = 4;
  basis.origin_ = values.front().value;
  basis.factor_ = 1 / (values.back().value - values.front().value);
  Vector& breaks = basis.breaks_;
  for (std::size_t k = 0; k <= count; ++k) {
    const double knot =
        sample_quantile(values, static_cast<double>(k) / static_cast<double>(count));
    breaks.push_back((knot - basis.origin_) * basis.factor_);
    if (k > 0 && breaks[k] < breaks[k - 1] + 1e-9) return std::nullopt;
  }
  Vector knots = breaks;
  knots.insert(knots.begin(), 3, breaks.front());
  knots.insert(knots.end(), 3, breaks.back());
  const auto splines_at = [&](std::size_t knot, int derivative) {
    Vector all;
    for (std::size_t i = 1; i < count + 3; ++i) {
      all.push_back(b_spline(knots, i, 4, 3 + std::min(knot, count - 1), breaks[knot], derivative));
    }
    return all;
  };
  const Reflection first(splines_at(0, 2));
  const Reflection second(first.rest_of(splines_at(count, 2)));

  basis.coefficients_.resize((count + 2) * count * 4);
  for (std::size_t piece = 0; piece < count + 2; ++piece) {
    const int powers = piece == 0 || piece > count ? 2 : 4;
    for (int power = 0; power < powers; ++power) {
      const Vector derivatives =
          second.rest_of(first.rest_of(splines_at(std::max<std::size_t>(piece, 1) - 1, power)));
      for (std::size_t curve = 0; curve < count; ++curve) {
        basis.coefficients_[(piece * count + curve) * 4 + static_cast<std::size_t>(power)] =
            derivatives[curve] / std::tgamma(power + 1);
      }
    }
  }
  return basis;
}

Basis::Basis(Reader& in)
    : width_(in.read<std::size_t>()),
      order_(in.read<std::size_t>()),
      origin_(in.read<double>()),
      factor_(in.read<double>()),
      breaks_(in.vector<double>()),
      coefficients_(in.vector<double>((breaks_.size() + 1) * width_ * order_)) {
  Reader::require(width_ < 100 && order_ < 100 && all_finite(coefficients_) &&
                      all_finite(breaks_) && std::ranges::is_sorted(breaks_),
                  "a curve");
}

void Basis::save(Writer& out) const {
  out.write(width_, order_, origin_, factor_, breaks_, coefficients_);
}

void Basis::write(double value, double* out) const {
  constexpr double farthest = 1e15;
  const double z = std::clamp((value - origin_) * factor_, -farthest, farthest);
  const auto piece =
      static_cast<std::size_t>(std::ranges::upper_bound(breaks_, z) - breaks_.begin());
  const double start = breaks_.empty() ? 0 : breaks_[std::max<std::size_t>(piece, 1) - 1];
  for (std::size_t curve = 0; curve < width_; ++curve) {
    out[curve] = polynomial_at(
        std::span(coefficients_).subspan((piece * width_ + curve) * order_, order_), z - start);
  }
}

}  // namespace ordkit::linear

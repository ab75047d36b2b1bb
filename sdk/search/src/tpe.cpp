#include "ordkit/search/tpe.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "ordkit/simd/functions.hpp"

namespace ordkit::search {
namespace {

constexpr std::size_t startup_trials = 10;
constexpr std::size_t most_good_trials = 25;
constexpr std::size_t recent_trials = 25;
constexpr std::size_t candidates = 24;

/// For `count` trials in order, then the prior. They sum to 1.
std::vector<double> kernel_weights(std::size_t count) {
  std::vector<double> weights(count + 1, 1.0);
  const std::size_t old = count - std::min(count, recent_trials);
  for (std::size_t i = 0; i < old; ++i) {
    const double age = old > 1 ? static_cast<double>(i) / static_cast<double>(old - 1) : 0;
    weights[i] = std::lerp(1 / static_cast<double>(count), 1.0, age);
  }
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
  return weights;
}

std::size_t draw_index(const std::vector<double>& weights, Random& random) {
  double left = random.uniform();
  std::size_t index = 0;
  while (index + 1 < weights.size() && (left -= weights[index]) >= 0) ++index;
  return index;
}

/// A mixture of normals truncated to [0, 1]: one at each observation, and a wide prior.
class Parzen {
public:
  explicit Parzen(std::vector<double> observed)
      : weights_(kernel_weights(observed.size())), means_(std::move(observed)) {
    means_.push_back(0.5);
    set_sigmas();
    centres_.resize(simd::round_up(means_.size()));
    sharpness_.resize(centres_.size());
    heights_.resize(centres_.size());
    for (std::size_t i = 0; i < means_.size(); ++i) {
      const double scale = 1 / (sigmas_[i] * std::numbers::sqrt2);
      const double inside = std::erf((1 - means_[i]) * scale) + std::erf(means_[i] * scale);
      centres_[i] = static_cast<float>(means_[i]);
      sharpness_[i] = static_cast<float>(scale);
      heights_[i] = static_cast<float>(weights_[i] * scale / inside);
    }
  }

  double draw(Random& random) const {
    const std::size_t kernel = draw_index(weights_, random);
    while (true) {
      const double value = means_[kernel] + sigmas_[kernel] * random.normal();
      if (value > 0 && value < 1) return value;
    }
  }

  /// Up to a constant factor. The prior keeps it well above 0.
  [[nodiscard]] double density(double value) const {
    simd::Floats sum{};
    for (std::size_t i = 0; i < centres_.size(); i += simd::lanes) {
      const auto z =
          (static_cast<float>(value) - simd::load(&centres_[i])) * simd::load(&sharpness_[i]);
      sum += simd::load(&heights_[i]) * simd::exp(simd::max(-z * z, simd::all(-50)));
    }
    return simd::sum(sum);
  }

private:
  /// The larger gap to a neighbour.
  void set_sigmas() {
    std::vector<std::size_t> order(means_.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(means_[i], i); });
    const double narrowest = 1 / std::min(100.0, static_cast<double>(means_.size() + 1));
    sigmas_.assign(means_.size(), narrowest);
    for (std::size_t i = 1; i < order.size(); ++i) {
      const double gap = means_[order[i]] - means_[order[i - 1]];
      sigmas_[order[i]] = std::max(sigmas_[order[i]], gap);
      sigmas_[order[i - 1]] = std::max(sigmas_[order[i - 1]], gap);
    }
    sigmas_.back() = 1;
  }

  std::vector<double> weights_, means_, sigmas_;
  std::vector<float> centres_, sharpness_, heights_;
};

/// Each observation is a kernel that leans to its choice; the prior is uniform.
class Frequencies {
public:
  Frequencies(const std::vector<double>& observed, std::size_t choices) {
    const std::vector<double> weights = kernel_weights(observed.size());
    const auto count = static_cast<double>(choices);
    const double floor = 1 / static_cast<double>(weights.size());
    const double kernel_total = 1 + floor * count;
    shares_.assign(choices, weights.back() / count + (1 - weights.back()) * floor / kernel_total);
    for (std::size_t i = 0; i < observed.size(); ++i) {
      shares_[static_cast<std::size_t>(observed[i])] += weights[i] / kernel_total;
    }
  }

  double draw(Random& random) const { return static_cast<double>(draw_index(shares_, random)); }
  [[nodiscard]] double density(double choice) const {
    return shares_[static_cast<std::size_t>(choice)];
  }

private:
  std::vector<double> shares_;
};

template <class Density>
double most_promising(const Density& good, const Density& bad, Random& random) {
  double best = 0;
  double best_ratio = -1;
  for (std::size_t i = 0; i < candidates; ++i) {
    const double candidate = good.draw(random);
    if (const double ratio = good.density(candidate) / bad.density(candidate); ratio > best_ratio) {
      best_ratio = ratio;
      best = candidate;
    }
  }
  return best;
}

std::vector<double> to_unit(const Dimension& dimension, std::vector<double> values) {
  for (double& value : values) value = dimension.unit_of(value);
  return values;
}

double draw_at_random(const Dimension& dimension, Random& random) {
  return dimension.choices > 0 ? static_cast<double>(random.below(dimension.choices))
                               : dimension.at(random.uniform());
}

double draw_from_history(const Dimension& dimension, const std::vector<double>& good,
                         const std::vector<double>& bad, Random& random) {
  if (dimension.choices > 0) {
    return most_promising(Frequencies(good, dimension.choices), Frequencies(bad, dimension.choices),
                          random);
  }
  return dimension.at(
      most_promising(Parzen(to_unit(dimension, good)), Parzen(to_unit(dimension, bad)), random));
}

}  // namespace

Tpe::Tpe(std::vector<Dimension> dimensions, std::uint64_t seed)
    : dimensions_(std::move(dimensions)), random_(seed) {}

std::vector<bool> Tpe::good_trials() const {
  std::vector<std::size_t> order(trials_.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(trials_[i].loss, i); });
  std::vector<bool> good(trials_.size());
  const std::size_t count = std::min((trials_.size() + 9) / 10, most_good_trials);
  for (std::size_t i = 0; i < count; ++i) good[order[i]] = true;
  return good;
}

Point Tpe::ask() {
  const std::vector<bool> is_good = good_trials();
  Point point;
  for (std::size_t d = 0; d < dimensions_.size(); ++d) {
    std::vector<double> good;
    std::vector<double> bad;
    for (std::size_t i = 0; i < trials_.size(); ++i) {
      (is_good[i] ? good : bad).push_back(trials_[i].point[d]);
    }
    point.push_back(trials_.size() < startup_trials
                        ? draw_at_random(dimensions_[d], random_)
                        : draw_from_history(dimensions_[d], good, bad, random_));
  }
  return point;
}

}  // namespace ordkit::search

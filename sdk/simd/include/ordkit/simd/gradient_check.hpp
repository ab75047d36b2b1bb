// Checks an author's gradient against the loss that it belongs to.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "ordkit/context.hpp"
#include "ordkit/dataset.hpp"
#include "ordkit/report.hpp"
#include "ordkit/sdk/random.hpp"
#include "ordkit/simd/real.hpp"

namespace ordkit::simd {

/// Compares `loss(z, rank, gradient)` with central differences, and says where the two differ.
template <class Loss>
class GradientCheck {
public:
  GradientCheck(const Loss& loss, std::size_t outputs)
      : loss_(loss), z_(outputs), gradient_(outputs) {}

  /// Empty if they agree.
  [[nodiscard]] std::string fault(std::size_t levels) {
    for (const std::size_t rank : some_below(levels)) {
      for (const std::size_t k : some_below(z_.size())) {
        if (std::string found = fault_at(rank, k); !found.empty()) return found;
      }
    }
    return {};
  }

private:
  /// All if they are few, and else both ends and some between.
  static std::vector<std::size_t> some_below(std::size_t count) {
    const std::size_t taken = std::min<std::size_t>(count, 6);
    std::vector<std::size_t> some;
    while (some.size() < taken) {
      some.push_back(some.size() * (count - 1) / std::max<std::size_t>(taken - 1, 1));
    }
    return some;
  }

  Floats loss_at(std::size_t rank) {
    std::ranges::fill(gradient_, 0);
    return loss_(z_, Real(rank), gradient_).lanes();
  }

  /// A few points may lie on a kink, so more than a quarter must be off.
  std::string fault_at(std::size_t rank, std::size_t k) {
    constexpr std::size_t points = 16;
    constexpr float step = 0.01F;
    std::size_t misses = 0;
    std::string example;
    for (std::size_t first = 0; first < points; first += lanes) {
      for (Real& logit : z_) {
        Floats values{};
        for (std::size_t lane = 0; lane < lanes; ++lane) {
          values[lane] = static_cast<float>(random_.uniform(-2, 2));
        }
        logit = Real(values);
      }
      const Floats value = loss_at(rank);
      const Floats given = gradient_[k].lanes();
      z_[k] += step;
      const Floats above = loss_at(rank);
      z_[k] -= 2 * step;
      const Floats measured = (above - loss_at(rank)) / (2 * step);
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        const float rounding = 1e-3F + 1e-4F * std::abs(value[lane]);
        if (std::abs(given[lane] - measured[lane]) <= rounding + 0.01F * std::abs(given[lane])) {
          continue;
        }
        ++misses;
        example = concat("at rank ", rank, ", gradient[", k, "] is ",
                         std::round(1e3F * given[lane]) / 1e3F, " where finite differences give ",
                         std::round(1e3F * measured[lane]) / 1e3F);
      }
    }
    return 4 * misses > points ? example : "";
  }

  const Loss& loss_;
  std::vector<Real> z_, gradient_;
  Random random_{0};
};

/// Warns of a wrong gradient. `ordkit check` reads that, and the detail which says that it was
/// tried.
template <class Loss>
void check_gradient(const Loss& loss, std::size_t outputs, const Dataset& data,
                    const Context& context, Report& report) {
  if (data.trial) return;
  const std::string fault = GradientCheck(loss, outputs).fault(data.levels());
  if (!fault.empty()) context.warn("the gradient is not that of the loss: " + fault);
  report.detail("gradient_agrees", fault.empty());
}

}  // namespace ordkit::simd

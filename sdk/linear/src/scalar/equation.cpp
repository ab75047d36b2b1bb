#include "ordkit/linear/equation.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "ordkit/sdk/row_sets.hpp"

namespace ordkit::linear {
namespace {

double weighted_sum(const std::vector<Index>& inputs, const double* values, const double* slopes) {
  double sum = 0;
  for (const Index input : inputs) sum += values[input] * *slopes++;
  return sum;
}

void add_scaled(const std::vector<Index>& inputs, const double* values, double factor,
                double* out) {
  for (const Index input : inputs) *out++ += factor * values[input];
}

/// Calls `add(u, weight)` to integrate over a standard normal u, where F meets `deviation * u`. On
/// the whole line the trapezoidal rule converges geometrically, and its step can follow F's width,
/// where Gauss-Hermite's nodes would miss it.
template <class Add>
void integrate(double deviation, const Add& add) {
  if (!(deviation > 0)) return add(0.0, 1.0);
  constexpr double reach = 6.5;
  const double step = std::clamp(0.4 / deviation, 0.01, 0.7);
  const auto steps = static_cast<int>(reach / step);
  const auto height = [&](int k) { return std::exp(-k * k * step * step / 2); };
  double total = 0;
  for (int k = -steps; k <= steps; ++k) total += height(k);
  for (int k = -steps; k <= steps; ++k) add(k * step, height(k) / total);
}

}  // namespace

std::uint64_t group_key(const Grouping& columns, std::span<const double> row) {
  std::uint64_t key = 0;
  for (const std::size_t column : columns) key = hash_on(key, key_of(row[column]));
  return key;
}

Equation::Scratch::Scratch(const Equation& equation)
    : inputs(equation.inputs.room()),
      cuts(static_cast<std::size_t>(equation.layout.cuts)),
      groups(equation.intercepts.size()) {}

Equation Equation::read(Reader& in) {
  // Not as one aggregate: if a later part throws, g++ 12 destroys a nested one twice.
  Equation equation;
  equation.link = in.choice(Link::cauchit);
  equation.present = read_present_levels(in);
  equation.inputs = Inputs(in);
  Layout& layout = equation.layout;
  for (auto* list : {&layout.nominal, &layout.location, &layout.scale}) *list = in.vector<Index>();
  equation.parameters = in.vector<double>();
  equation.covariance_root = in.vector<double>();
  equation.degrees = in.read<double>();
  layout.cuts = std::ssize(equation.present) - 1;
  for (std::size_t left = in.count(); left > 0; --left) {
    equation.intercepts.push_back({in.vector<std::size_t>(), in.vector<std::uint64_t>(),
                                   in.vector<double>(), in.vector<double>(), in.vector<double>()});
  }
  for (std::size_t left = in.count(); left > 0; --left) {
    equation.unsupported.push_back(in.vector<WeightedInput>());
  }
  equation.check(in);
  return equation;
}

void Equation::check(const Reader& in) const {
  const auto are_inputs = [&](const std::vector<Index>& list) {
    return std::ranges::all_of(
        list, [&](Index input) { return static_cast<std::size_t>(input) < inputs.width(); });
  };
  Reader::require(are_inputs(layout.nominal) && are_inputs(layout.location) &&
                      are_inputs(layout.scale) &&
                      std::ssize(parameters) == layout.size() + std::ssize(intercepts) &&
                      all_finite(parameters),
                  "the coefficients");
  Reader::require(covariance_root.empty() ||
                      (!parameters.empty() && covariance_root.size() % parameters.size() == 0),
                  "the covariance");
  for (const Combination& combination : unsupported) {
    for (const auto& [input, weight] : combination) {
      Reader::require(are_inputs({input}), "a combination of inputs");
    }
  }
  for (const Intercepts& each : intercepts) {
    const std::size_t with_errors = covariance_root.empty() ? 0 : each.keys.size();
    Reader::require(std::ranges::all_of(
                        each.columns, [&](std::size_t column) { return column < in.columns(); }) &&
                        each.effects.size() == each.keys.size() &&
                        each.deviations.size() == with_errors &&
                        each.sensitivities.size() == with_errors * parameters.size(),
                    "the groups");
  }
}

void Equation::save(Writer& out) const {
  out.write(link, present, inputs, layout.nominal, layout.location, layout.scale, parameters,
            covariance_root, degrees, intercepts.size());
  for (const Intercepts& each : intercepts) {
    out.write(each.columns, each.keys, each.effects, each.deviations, each.sensitivities);
  }
  out.write(unsupported.size());
  for (const Combination& combination : unsupported) out.write(combination);
}

bool Equation::uses(std::size_t column) const {
  return inputs.uses(column) || std::ranges::any_of(intercepts, [&](const Intercepts& each) {
           return std::ranges::count(each.columns, column) > 0;
         });
}

bool Equation::place(std::span<const double> row, Scratch& scratch) const {
  const bool is_known = inputs.write(row, scratch.inputs.data());
  const auto sum_from = [&](Index first, const std::vector<Index>& list) {
    return weighted_sum(list, scratch.inputs.data(), parameters.data() + first);
  };
  double eta = sum_from(layout.location_start(), layout.location);
  scratch.unknown_variance = 0;
  for (std::size_t f = 0; f < intercepts.size(); ++f) {
    const Intercepts& each = intercepts[f];
    const std::uint64_t key = group_key(each.columns, row);
    const auto found = std::ranges::lower_bound(each.keys, key);
    scratch.groups[f] = found != each.keys.end() && *found == key ? found - each.keys.begin() : -1;
    if (scratch.groups[f] >= 0) {
      eta += each.effects[scratch.groups[f]];
    } else {
      scratch.unknown_variance +=
          std::pow(parameters[static_cast<std::size_t>(layout.size()) + f], 2);
    }
  }
  if (!layout.scale.empty()) {
    scratch.per_scale =
        std::exp(-std::clamp(sum_from(layout.scale_start(), layout.scale), -100.0, 100.0));
  }
  for (Index k = 0; k < layout.cuts; ++k) {
    scratch.cuts[k] = (sum_from(layout.cut_start(k), layout.nominal) - eta) * scratch.per_scale;
  }
  scratch.cuts_cross = !std::ranges::is_sorted(scratch.cuts);
  if (scratch.cuts_cross && all_finite(scratch.cuts)) std::ranges::sort(scratch.cuts);
  return is_known;
}

void Equation::write_probabilities(const Scratch& scratch, std::span<double> out) const {
  const double deviation = std::sqrt(scratch.unknown_variance) * scratch.per_scale;
  for (const std::size_t rank : present) out[rank] = 0;
  integrate(deviation, [&](double u, double weight) {
    Tails lower{.below = 0, .above = 1};
    for (std::size_t k = 0; k < scratch.cuts.size(); ++k) {
      const Tails upper = Tails::at(link, scratch.cuts[k] - deviation * u);
      out[present[k]] += weight * lower.up_to(upper);
      lower = upper;
    }
    out[present.back()] += weight * lower.above;
  });
}

void Equation::add_gradients(const Scratch& scratch, double weight, Matrix& gradients) const {
  const double unknown = std::sqrt(scratch.unknown_variance);
  const double* const values = scratch.inputs.data();
  for (std::size_t k = 0; k < scratch.cuts.size(); ++k) {
    double density = 0;
    double by_unknown = 0;
    integrate(unknown * scratch.per_scale, [&](double u, double share) {
      const double height =
          weight * share *
          std::exp(Density(link, scratch.cuts[k] - unknown * scratch.per_scale * u).log);
      density += height;
      by_unknown -= height * u * scratch.per_scale;
    });
    double* const out = gradients.row(k).data();
    const double by_cut = density * scratch.per_scale;
    add_scaled(layout.nominal, values, by_cut, out + layout.cut_start(static_cast<Index>(k)));
    add_scaled(layout.location, values, -by_cut, out + layout.location_start());
    add_scaled(layout.scale, values, -density * scratch.cuts[k] - by_unknown * unknown,
               out + layout.scale_start());
    for (std::size_t f = 0; f < intercepts.size(); ++f) {
      const std::size_t deviation = static_cast<std::size_t>(layout.size()) + f;
      if (scratch.groups[f] < 0) {
        if (unknown > 0) out[deviation] += by_unknown * parameters[deviation] / unknown;
        continue;
      }
      const auto group = static_cast<std::size_t>(scratch.groups[f]);
      for (std::size_t j = 0; j < parameters.size(); ++j) {
        out[j] -= by_cut * intercepts[f].sensitivities[group * parameters.size() + j];
      }
      out[parameters.size() + f] -= by_cut * intercepts[f].deviations[group];
    }
  }
}

bool Equation::covers(const Scratch& scratch) const {
  return !scratch.cuts_cross &&
         std::ranges::all_of(unsupported, [&](const Combination& combination) {
           double sum = 0;
           for (const auto& [input, weight] : combination) sum += weight * scratch.inputs[input];
           return std::abs(sum) < 1e-3;
         });
}

std::size_t Equation::sources() const {
  return covariance_root.empty() ? 0
                                 : covariance_root.size() / parameters.size() + intercepts.size();
}

Matrix Equation::no_gradients() const {
  return {present.size() - 1, parameters.size() + intercepts.size()};
}

void Equation::add_moves(const Matrix& gradients, double* moves) const {
  const MatrixView root(covariance_root.data(), parameters.size(), sources() - intercepts.size());
  std::vector<double> of_cut(sources());
  for (std::size_t k = 0; k < gradients.rows(); ++k) {
    std::ranges::fill(of_cut, 0);
    for (std::size_t j = 0; j < root.rows(); ++j) {
      const double gradient = gradients(k, j);
      if (gradient == 0) continue;
      for (std::size_t s = 0; s < root.columns(); ++s) of_cut[s] += gradient * root(j, s);
    }
    std::ranges::copy(gradients.row(k).last(intercepts.size()),
                      of_cut.begin() + static_cast<Index>(root.columns()));
    // The level below the cut gains what the one above it loses.
    for (std::size_t s = 0; s < of_cut.size(); ++s) {
      moves[present[k] * of_cut.size() + s] += of_cut[s];
      moves[present[k + 1] * of_cut.size() + s] -= of_cut[s];
    }
  }
}

}  // namespace ordkit::linear

// A fitted cumulative link model, as it predicts: all that is saved of a fit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ordkit/linear/layout.hpp"
#include "ordkit/linear/link.hpp"
#include "ordkit/scratch.hpp"

namespace ordkit::linear {

/// What tells a row's group from the others.
std::uint64_t group_key(const Grouping& columns, std::span<const double> row);

/// The normal random intercepts of one grouping.
struct Intercepts {
  Grouping columns{};
  std::vector<std::uint64_t> keys{};  ///< Increasing.
  std::vector<double> effects{};
  // With errors: each effect's standard deviation given the parameters, and its derivative by each.
  std::vector<double> deviations{};
  std::vector<double> sensitivities{};
};

struct WeightedInput {
  Index input = 0;
  double weight = 0;
};
using Combination = std::vector<WeightedInput>;

struct Equation {
  /// Room for the work on one row.
  struct Scratch {
    explicit Scratch(const Equation& equation);

    ScratchVector<double> inputs;
    ScratchVector<double> cuts;   ///< The arguments of F.
    ScratchVector<Index> groups;  ///< The row's in each grouping, or -1 for a new one.
    double per_scale = 1;
    double unknown_variance = 0;  ///< Of the intercepts of new groups.
    bool cuts_cross = false;
  };

  static Equation read(Reader& in);
  /// Throws unless the parts fit each other.
  void check(const Reader& in) const;
  void save(Writer& out) const;

  [[nodiscard]] bool uses(std::size_t column) const;

  /// Reads a row, for the calls below. False if a cell is missing or outside its variable's domain.
  /// Cuts that cross are put in order.
  bool place(std::span<const double> row, Scratch& scratch) const;
  /// Leaves the levels without rows alone.
  void write_probabilities(const Scratch& scratch, std::span<double> out) const;
  /// Adds the derivative of each P(y <= k) to a row of `gradients`: by each parameter, and then by
  /// the own error of each grouping's intercept.
  void add_gradients(const Scratch& scratch, double weight, Matrix& gradients) const;

  /// Whether the errors hold for a row that was placed, and whose cells are all known.
  [[nodiscard]] bool covers(const Scratch& scratch) const;
  [[nodiscard]] std::size_t sources() const;
  [[nodiscard]] Matrix no_gradients() const;
  /// See `SamplingError::add_moves`.
  void add_moves(const Matrix& gradients, double* moves) const;

  Link link = Link::logit;
  std::vector<std::size_t> present{};  ///< The ranks that have rows.
  Inputs inputs{};
  Layout layout{};
  std::vector<double> parameters{};  ///< As laid out, and then each grouping's deviation.
  std::vector<Intercepts> intercepts{};
  /// R, by rows, where the parameters' covariance is R R'. Empty if there are no valid errors.
  std::vector<double> covariance_root{};
  double degrees = infinity;
  /// Where one of these is not 0, the rows say too little for a valid error.
  std::vector<Combination> unsupported{};
};

}  // namespace ordkit::linear

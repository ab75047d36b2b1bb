// Turns a row of features into a row of the design matrix. `Terms` fits it, and a model saves it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "ordkit/linear/basis.hpp"
#include "ordkit/sdk/encoder.hpp"

namespace ordkit::linear {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// The numbers that one cell gives: itself, its curves, or an indicator for each of its levels.
struct Variable {
  /// A `monotone_log` is at its lowest outside its domain, where a `log` is missing.
  enum class Kind : std::uint8_t { number, log, curves, factor, flag, monotone_log };

  /// Among a factor's levels, this stands for an empty cell.
  static constexpr double empty_level = -infinity;

  static Variable read(Reader& in);
  void save(Writer& out) const;

  [[nodiscard]] std::size_t width() const { return means.size(); }
  /// False for a cell that is missing or outside the domain, which gets the means.
  bool write(double cell, double* out) const;

  std::size_t column = 0;
  Kind kind = Kind::number;
  double shift = 0;  ///< Added to a number, or before its logarithm is taken.
  Basis basis{};
  std::vector<double> levels{};  ///< Increasing.
  std::vector<double> means{};
  std::string outside_domain{};  ///< A warning, unless the host gives its own.
};

/// The inputs are the constant 1, then the encoder's, then products of the variables' numbers.
class Inputs {
public:
  /// The input is (product - origin) * factor.
  struct Scale {
    double origin = 0;
    double factor = 1;
  };

  Inputs() = default;
  explicit Inputs(Encoder encoder);
  explicit Inputs(Reader& in);
  void save(Writer& out) const;

  /// Gives the slot of its first number.
  std::uint32_t add_variable(Variable variable);
  void add_product(std::span<const std::uint32_t> slots);
  void set_scale(std::size_t input, Scale scale) { scales_[input - first_product_] = scale; }

  [[nodiscard]] const std::vector<Variable>& variables() const { return variables_; }
  [[nodiscard]] std::size_t first_product() const { return first_product_; }
  [[nodiscard]] std::size_t width() const { return first_product_ + scales_.size(); }
  /// What `write` needs: the inputs, and scratch after them.
  [[nodiscard]] std::size_t room() const { return width() + slot_count_; }
  [[nodiscard]] bool uses(std::size_t column) const;

  /// False if a variable had to take its means.
  bool write(std::span<const double> row, double* out) const;
  /// Only the products, and before they are scaled.
  bool write_products(std::span<const double> row, double* out) const;

private:
  Encoder encoder_;
  std::size_t first_product_ = 1;
  std::vector<Variable> variables_;
  std::size_t slot_count_ = 0;
  std::vector<std::uint32_t> slots_;  ///< Of one product after another.
  std::vector<std::uint32_t> ends_;   ///< Where each product's slots end.
  std::vector<Scale> scales_;
};

}  // namespace ordkit::linear

// Model formulas in the notation of Wilkinson and Rogers (1973), as R writes it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ordkit/dataset.hpp"

namespace ordkit::linear {

enum class Transform : std::uint8_t { none, log, poly, spline, factor, center };

/// A column, or a function of one. A column of categories is always a factor.
struct Symbol {
  std::size_t column = 0;
  Transform transform = Transform::none;
  double argument = 0;  ///< The degrees of freedom, or what `log` adds first.

  auto operator<=>(const Symbol&) const = default;

  /// Such as "log(income)". A factor has its column's name.
  [[nodiscard]] std::string name(const Dataset& data) const;
};

/// A main effect, or an interaction.
using Product = std::vector<Symbol>;

/// Whether `whole` has every symbol of `part`.
bool contains(const Product& whole, const Product& part);

/// The columns whose cells together name a group.
using Grouping = std::vector<std::size_t>;

struct Formula {
  std::vector<Product> terms{};                ///< Main effects first.
  std::vector<Grouping> groupings{};           ///< One for each random intercept.
  std::map<std::size_t, double> references{};  ///< By column: the cell that `ref=` chose.
};

/// An error names `parameter`, and the place in `text`. A dot stands for every column but those
/// that name groups, and those `outside_dot`.
Formula parse_formula(std::string_view parameter, std::string_view text, const Dataset& data,
                      std::vector<std::size_t> outside_dot = {});

/// A cell as its user wrote it: a category's name, or a number.
std::string cell_name(const Dataset& data, std::size_t column, double cell);

}  // namespace ordkit::linear

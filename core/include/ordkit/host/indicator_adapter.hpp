// Stands between a table with categories and a component that takes only numbers, to which it
// gives each category column as indicators.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "ordkit/categories.hpp"

namespace ordkit {

class IndicatorAdapter {
public:
  /// For one column. The rarest categories of a column that has more share the last one.
  static constexpr std::size_t most_indicators = 100;

  /// What a cell becomes if its category has no indicator of its own.
  enum class Others : std::uint8_t { missing, zeros, pooled };

  struct Expansion {
    Indicators indicators;
    Others others = Others::missing;

    [[nodiscard]] std::size_t width() const {
      return indicators.count() + (others == Others::pooled ? 1 : 0);
    }
  };

  /// A column with no expansion passes as it is.
  explicit IndicatorAdapter(std::vector<std::optional<Expansion>> columns);
  /// An indicator for each category that has rows, and for the missing value if it has any.
  explicit IndicatorAdapter(const Dataset& data);
  IndicatorAdapter(Reader& in, std::size_t columns);
  void save(Writer& out) const;

  [[nodiscard]] std::size_t width() const { return starts_.back(); }
  /// The features that a column becomes.
  [[nodiscard]] auto features_of(std::size_t column) const {
    return std::views::iota(starts_[column], starts_[column + 1]);
  }
  [[nodiscard]] std::vector<std::string> feature_names(const Dataset& data) const;

  [[nodiscard]] Matrix expand(MatrixView rows) const;
  /// `features` holds zeros.
  void expand_into(MatrixView rows, std::span<double> features) const;

private:
  std::vector<std::optional<Expansion>> columns_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace ordkit

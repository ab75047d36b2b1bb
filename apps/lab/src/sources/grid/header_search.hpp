// Finds a table's header among the first records of a grid.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "sources/grid/layout.hpp"

namespace ordkit::lab {

class HeaderSearch {
public:
  static constexpr std::size_t enough_records = 60;

  /// `expected` are names that the header should hold: they tell it from a title or a row of data.
  explicit HeaderSearch(const std::vector<std::string>& expected);

  /// False once it has enough.
  bool add(const Record& record);

  /// How much the likeliest header looks like one. Greater is better.
  struct Merit {
    std::size_t expected_names = 0;
    bool has_several_cells = false;
    std::size_t rows_as_wide = 0;  ///< 0 if there are no records.

    auto operator<=>(const Merit&) const = default;
  };
  [[nodiscard]] Merit merit() const;
  [[nodiscard]] std::size_t header_width() const;

  /// There must be a record.
  [[nodiscard]] Layout layout() const;

  struct Sampled {
    std::size_t line = 0;
    std::vector<std::string> cells{};
    std::size_t expected_names = 0;
    std::size_t words = 0;  ///< Cells that could be names at all.
    bool starts_with_hash = false;
  };

private:
  /// The header, and the records below it.
  [[nodiscard]] std::span<const Sampled> table() const;

  std::set<std::string> expected_;
  std::vector<Sampled> records_;
  std::size_t leading_comments_ = 0;
};

}  // namespace ordkit::lab

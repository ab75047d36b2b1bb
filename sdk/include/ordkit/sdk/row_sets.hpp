// Divides rows into sets: those with one key, or with equal cells.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "ordkit/matrix.hpp"

namespace ordkit {

/// A hash of a sequence, from the hash of its start and its next item.
inline std::uint64_t hash_on(std::uint64_t hash, std::uint64_t item) {
  __extension__ using Wide = unsigned __int128;
  const Wide product = Wide{hash ^ item ^ 0xa0761d6478bd642f} * 0x9e3779b97f4a7c15;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
}

/// The same for equal numbers, and for all missing ones.
inline std::uint64_t key_of(double cell) {
  return std::isnan(cell) ? 1 : std::bit_cast<std::uint64_t>(cell + 0.0);
}

inline std::uint64_t hash_of_row(std::span<const double> row) {
  std::uint64_t hash = 0;
  for (const double cell : row) hash = hash_on(hash, key_of(cell));
  return hash;
}

/// Sets are numbered in the order of their first rows.
struct RowSets {
  /// Rows for which `key(row)` is equal.
  template <class Key>
  static RowSets by(std::size_t rows, const Key& key) {
    std::vector<std::uint64_t> keys(rows);
    for (std::size_t row = 0; row < rows; ++row) keys[row] = static_cast<std::uint64_t>(key(row));
    // Open addressing: a slot holds a set's first row, plus 1.
    std::vector<std::uint32_t> slots(std::bit_ceil(2 * rows + 1));
    const std::size_t mask = slots.size() - 1;
    RowSets sets{.of_row = std::vector<std::uint32_t>(rows)};
    for (std::uint32_t row = 0; row < rows; ++row) {
      std::size_t at = hash_on(0, keys[row]) & mask;
      while (slots[at] != 0 && keys[slots[at] - 1] != keys[row]) at = (at + 1) & mask;
      if (slots[at] != 0) {
        sets.of_row[row] = sets.of_row[slots[at] - 1];
        continue;
      }
      slots[at] = row + 1;
      sets.of_row[row] = static_cast<std::uint32_t>(sets.count());
      sets.first_rows.push_back(row);
    }
    return sets;
  }

  /// With no keys, each row is alone.
  static RowSets of_keys(std::size_t rows, std::span<const std::int64_t> keys = {}) {
    if (!keys.empty()) return by(rows, [&](std::size_t row) { return keys[row]; });
    std::vector<std::uint32_t> each(rows);
    std::iota(each.begin(), each.end(), 0U);
    return {each, each};
  }

  static RowSets of_equal(MatrixView rows) {
    return by(rows.rows(), [&](std::size_t row) { return hash_of_row(rows.row(row)); });
  }

  std::vector<std::uint32_t> of_row{};
  std::vector<std::uint32_t> first_rows{};

  [[nodiscard]] std::size_t count() const { return first_rows.size(); }
  [[nodiscard]] bool are_all_alone() const { return count() == of_row.size(); }

  [[nodiscard]] std::vector<std::size_t> sizes() const {
    std::vector<std::size_t> rows(count());
    for (const std::uint32_t set : of_row) ++rows[set];
    return rows;
  }

  /// The smallest sets that divide none of these, and none of the others.
  [[nodiscard]] RowSets joined_with(const RowSets& others) const {
    if (others.are_all_alone()) return *this;
    std::vector<std::uint32_t> parents(count());
    std::iota(parents.begin(), parents.end(), 0U);
    const auto root = [&](std::size_t row) {
      std::uint32_t set = of_row[row];
      while (parents[set] != set) set = parents[set] = parents[parents[set]];
      return set;
    };
    for (std::size_t row = 0; row < of_row.size(); ++row) {
      const std::uint32_t other = root(others.first_rows[others.of_row[row]]);
      parents[root(row)] = other;
    }
    return by(of_row.size(), root);
  }
};

}  // namespace ordkit

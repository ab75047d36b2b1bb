// Finds the rows that are copies of one another, which no fold may part.
//
// Equal rows are not enough. In a table of a few small columns they arise by chance, and in a
// survey many people rate one profile: such rows are independent, and new rows will equal them too.
// docs/methods.md has the rules that tell the two apart.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include "ordkit/dataset.hpp"
#include "ordkit/sdk/matches.hpp"

namespace ordkit {

class Copies {
public:
  explicit Copies(const Dataset& data) : rows_(data.rows()) {
    constexpr double overwhelming = 100;
    constexpr double few_repeats = 3.5;
    if (data.columns() == 0) return;
    std::vector<std::size_t> all;
    std::vector<std::size_t> unstamped;
    for (std::size_t j = 0; j < data.columns() + (data.times.empty() ? 0 : 1); ++j) {
      all.push_back(j);
      if (j < data.columns() && !may_be_stamp(data, j)) unstamped.push_back(j);
    }
    // A row that is entered again may get a new number or date.
    if (unstamped.size() > 1 && unstamped.size() < all.size()) {
      const Matches& matches = matches_.emplace(data, unstamped);
      if (matches.sets().are_all_alone() && !has_counts(data)) return;
      exist_ = matches.exceed_chance(overwhelming) && matches.agree_in_level() &&
               matches.mean_repeats() < few_repeats;
      if (exist_) return;
    }
    const Matches& matches = matches_.emplace(data, all);
    if (!matches.exceed_chance(1.5)) return;
    // Equal rows are copies if they agree in level. They also are if they look like one item rated
    // a few times, unless a category column identifies the item.
    exist_ = matches.agree_in_level() ||
             (matches.exceed_chance(overwhelming) && matches.mean_repeats() < few_repeats &&
              !names_the_patterns(data, matches.sets()));
    are_in_doubt_ = !exist_ && matches.exceed_chance(overwhelming);
  }

  [[nodiscard]] bool exist() const { return exist_; }
  /// Equal rows are far too many for chance, but differ in level, and so count as independent.
  [[nodiscard]] bool are_in_doubt() const { return are_in_doubt_; }
  [[nodiscard]] bool include(std::size_t row) const {
    return exist_ && matches_ && matches_->is_repeated(row);
  }

  /// Each set of copies, and every other row alone.
  [[nodiscard]] RowSets sets() const {
    if (!exist_ || !matches_) return RowSets::of_keys(rows_);
    const RowSets& equal = matches_->sets();
    return RowSets::by(rows_, [&](std::size_t row) {
      return include(row) ? equal.first_rows[equal.of_row[row]] : row;
    });
  }

private:
  /// A time, or whole numbers that hardly ever repeat.
  static bool may_be_stamp(const Dataset& data, std::size_t column) {
    if (!data.schema.empty() && data.schema[column].kind != ORDKIT_NUMBER) {
      return data.schema[column].kind == ORDKIT_TIME;
    }
    const std::size_t rows = std::min<std::size_t>(data.rows(), 300);
    const auto value = [&](std::size_t i) { return data.features(i * data.rows() / rows, column); };
    for (std::size_t i = 0; i < rows; ++i) {
      if (value(i) > std::floor(value(i))) return false;
    }
    return 20 * RowSets::by(rows, [&](std::size_t i) { return key_of(value(i)); }).count() >
           19 * rows;
  }

  static bool names_the_patterns(const Dataset& data, const RowSets& patterns) {
    return std::ranges::any_of(data.schema, [&](const ColumnInfo& column) {
      return 2 * column.category_count > patterns.count();
    });
  }

  std::size_t rows_;
  std::optional<Matches> matches_;
  bool exist_ = false;
  bool are_in_doubt_ = false;
};

/// Groups and copies: the rows that must be on one side of any division. Where copies would chain
/// most groups into one, just the groups.
inline RowSets related_rows(const Dataset& data) {
  RowSets groups = RowSets::of_keys(data.rows(), data.groups);
  const Copies copies(data);
  if (!copies.exist()) return groups;
  const RowSets joined = groups.joined_with(copies.sets());
  const bool are_chained =
      !data.groups.empty() && joined.count() < std::max<std::size_t>(groups.count() / 10, 10);
  return are_chained ? groups : joined;
}

}  // namespace ordkit

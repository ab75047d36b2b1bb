// Finds the rows that are copies of one another, which no fold may part.
//
// Equal rows are not enough. In a table of a few small columns they arise by chance, and in a
// survey many people rate one profile: such rows are independent, and new rows will equal them too.
// So matches must be far more than the columns' own frequencies explain, and the surplus must agree
// in its level. A count stands for that many rows throughout.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "ordkit/dataset.hpp"
#include "ordkit/sdk/levels.hpp"
#include "ordkit/sdk/row_sets.hpp"

namespace ordkit {

class Copies {
public:
  explicit Copies(const Dataset& data) {
    if (data.columns() == 0) return;
    patterns_ = RowSets::by(data.rows(), [&](std::size_t row) {
      const std::uint64_t hash = hash_of_row(data.features.row(row));
      return data.times.empty() ? hash : hash_on(hash, static_cast<std::uint64_t>(data.times[row]));
    });
    const bool has_counts = !data.weights.empty() && weights_are_counts(data);
    if (patterns_.count() < fewest_patterns || (patterns_.are_all_alone() && !has_counts)) return;

    std::vector<Pattern> patterns = tally(data, has_counts);
    add_chance_matches(patterns, data);
    if (!are_copied(patterns, data)) return;
    for (const Pattern& pattern : patterns) {
      is_copied_.push_back(pattern.rows > 1 && !pattern.is_ordinary(observations_));
    }
  }

  [[nodiscard]] bool exist() const { return !is_copied_.empty(); }
  [[nodiscard]] bool include(std::size_t row) const {
    return exist() && is_copied_[patterns_.of_row[row]];
  }

  /// Each set of copies, and every other row alone.
  [[nodiscard]] RowSets sets(std::size_t rows) const {
    if (!exist()) return RowSets::of_keys(rows);
    return RowSets::by(rows, [&](std::size_t row) {
      return include(row) ? patterns_.first_rows[patterns_.of_row[row]] : row;
    });
  }

private:
  /// With fewer, there is nothing to make folds of.
  static constexpr std::size_t fewest_patterns = 10;
  static constexpr double many_rows = 10;

  /// Rows with equal features, and an equal time if they have one.
  struct Pattern {
    double rows = 0;
    double agreeing = 0;         ///< How many others of them have a row's level, on average.
    double by_chance = 0;        ///< How many others there would be, were the columns independent.
    bool has_own_value = false;  ///< In some column.

    /// So usual a combination that new rows will have it too.
    [[nodiscard]] bool is_ordinary(double all_rows) const {
      if (by_chance > 5 && rows < 20 * by_chance) return true;
      return rows > many_rows && (2 * agreeing < rows || (20 * rows > all_rows && !has_own_value));
    }
  };

  std::vector<Pattern> tally(const Dataset& data, bool has_counts) {
    const RowSets alike = RowSets::by(data.rows(), [&](std::size_t row) {
      return patterns_.of_row[row] * data.levels() + data.rank(row);
    });
    std::vector<double> sizes(alike.count());
    for (std::size_t row = 0; row < data.rows(); ++row) {
      sizes[alike.of_row[row]] += has_counts ? data.weight(row) : 1;
    }
    std::vector<Pattern> patterns(patterns_.count());
    for (std::size_t set = 0; set < sizes.size(); ++set) {
      Pattern& pattern = patterns[patterns_.of_row[alike.first_rows[set]]];
      pattern.rows += sizes[set];
      pattern.agreeing += sizes[set] * std::max(sizes[set] - 1, 0.0);
      observations_ += sizes[set];
    }
    for (Pattern& pattern : patterns) pattern.agreeing /= pattern.rows;
    return patterns;
  }

  void add_chance_matches(std::vector<Pattern>& patterns, const Dataset& data) const {
    for (Pattern& pattern : patterns) pattern.by_chance = observations_ - 1;
    for (std::size_t j = 0; j < data.columns() + (data.times.empty() ? 0 : 1); ++j) {
      const auto cell = [&](std::size_t p) {
        const std::size_t row = patterns_.first_rows[p];
        return j < data.columns() ? data.features(row, j) : static_cast<double>(data.times[row]);
      };
      const RowSets values =
          RowSets::by(patterns.size(), [&](std::size_t p) { return key_of(cell(p)); });
      const std::vector<std::size_t> patterns_with = values.sizes();
      std::vector<double> rows_with(values.count());
      for (std::size_t p = 0; p < patterns.size(); ++p) {
        rows_with[values.of_row[p]] += patterns[p].rows;
      }
      double matches = 0;
      for (std::size_t p = 0; p < patterns.size(); ++p) {
        Pattern& pattern = patterns[p];
        // A fraction is a measurement, which its own copies do not make a common value.
        const double own = 1 + (cell(p) > std::floor(cell(p)) ? pattern.agreeing : 0);
        pattern.by_chance *= std::max(rows_with[values.of_row[p]] - own, 0.0) / (observations_ - 1);
        pattern.has_own_value |= patterns_with[values.of_row[p]] == 1;
        matches += pattern.rows * pattern.by_chance;
      }
      if (matches < 0.01) return;  // More columns can change nothing.
    }
  }

  [[nodiscard]] bool are_copied(const std::vector<Pattern>& patterns, const Dataset& data) const {
    double observed = 0;
    double expected = 0;
    double disagreeing = 0;
    for (const Pattern& pattern : patterns) {
      if (pattern.is_ordinary(observations_)) continue;
      // Matches grow as the square of the rows, so one large pattern would outvote all others.
      const double weight = std::min(pattern.rows, many_rows);
      const double others = std::max(pattern.rows - 1, 0.0);
      observed += weight * others;
      expected += weight * pattern.by_chance;
      disagreeing += weight * (others - pattern.agreeing);
    }
    double levels_differ = 1;
    const double total = total_weight(data);
    for (const double weight : level_weights(data)) levels_differ -= std::pow(weight / total, 2);
    const double surplus = observed - expected;
    return surplus > std::max(expected / 2, 4 * std::sqrt(2 * expected)) &&
           disagreeing - levels_differ * expected <= levels_differ * surplus / 4;
  }

  RowSets patterns_;
  double observations_ = 0;
  std::vector<bool> is_copied_;  ///< For each pattern; empty if there are no copies.
};

/// Groups and copies: the rows that must be on one side of any division. Where copies would chain
/// most groups into one, just the groups.
inline RowSets related_rows(const Dataset& data) {
  RowSets groups = RowSets::of_keys(data.rows(), data.groups);
  const Copies copies(data);
  if (!copies.exist()) return groups;
  RowSets joined = groups.joined_with(copies.sets(data.rows()));
  const bool are_chained =
      !data.groups.empty() && joined.count() < std::max<std::size_t>(groups.count() / 10, 10);
  return are_chained ? groups : joined;
}

}  // namespace ordkit

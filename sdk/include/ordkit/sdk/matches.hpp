// Counts the rows that equal others, beside what the columns' own frequencies would give. A count
// stands for that many rows throughout.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "ordkit/dataset.hpp"
#include "ordkit/sdk/levels.hpp"
#include "ordkit/sdk/row_sets.hpp"

namespace ordkit {

/// The rows that are equal in some columns have one pattern.
class Matches {
public:
  /// The column after the last feature is the time.
  Matches(const Dataset& data, std::span<const std::size_t> columns)
      : sets_(RowSets::by(data.rows(), [&](std::size_t row) {
          std::uint64_t hash = 0;
          for (const std::size_t j : columns) hash = hash_on(hash, key_of(cell(data, row, j)));
          return hash;
        })) {
    constexpr std::size_t fewest_for_folds = 10;
    if (sets_.count() < fewest_for_folds || (sets_.are_all_alone() && !has_counts(data))) return;
    tally(data);
    for (Pattern& pattern : patterns_) pattern.by_chance = observations_ - 1;
    // Once chance gives next to no match, more columns can change nothing.
    for (const std::size_t j : columns) {
      if (weigh_column(data, j) < 0.01) break;
    }
    add_up();
  }

  [[nodiscard]] const RowSets& sets() const { return sets_; }

  /// Whether the row has others like it, in a pattern that new rows are unlikely to have.
  [[nodiscard]] bool is_repeated(std::size_t row) const {
    return !patterns_.empty() && is_repeated(patterns_[sets_.of_row[row]]);
  }

  /// Whether such pairs are at least `factor` times as many as chance gives, and beyond its noise.
  [[nodiscard]] bool exceed_chance(double factor) const {
    return observed_ > std::max(factor * expected_, expected_ + 4 * std::sqrt(2 * expected_));
  }

  /// Whether the pairs beyond chance differ in level at most a quarter as often as any two rows.
  [[nodiscard]] bool agree_in_level() const {
    return disagreeing_ - levels_differ_ * expected_ <=
           levels_differ_ * (observed_ - expected_) / 4;
  }

  /// Of the patterns with more than one row.
  [[nodiscard]] double mean_repeats() const { return rows_that_repeat_ / patterns_that_repeat_; }

private:
  static constexpr double many_rows = 10;

  struct Pattern {
    double rows = 0;
    double agreeing = 0;   ///< How many others of them have a row's level, on average.
    double by_chance = 0;  ///< How many others there would be, were the columns independent.
    bool has_rare_value = false;
  };

  static double cell(const Dataset& data, std::size_t row, std::size_t column) {
    return column < data.columns() ? data.features(row, column)
                                   : static_cast<double>(data.times[row]);
  }

  /// Whether a pattern is too common to be a set of copies, so that new rows will have it too.
  [[nodiscard]] bool is_ordinary(const Pattern& pattern) const {
    const auto [rows, agreeing, by_chance, has_rare_value] = pattern;
    if (by_chance > 5 && rows < 20 * by_chance) return true;
    return rows > many_rows &&
           (2 * agreeing < rows || (20 * rows > observations_ && !has_rare_value));
  }

  [[nodiscard]] bool is_repeated(const Pattern& pattern) const {
    return pattern.rows > 1 && !is_ordinary(pattern);
  }

  void tally(const Dataset& data) {
    const RowSets alike = RowSets::by(data.rows(), [&](std::size_t row) {
      return sets_.of_row[row] * data.levels() + data.rank(row);
    });
    const bool are_counted = has_counts(data);
    std::vector<double> sizes(alike.count());
    for (std::size_t row = 0; row < data.rows(); ++row) {
      sizes[alike.of_row[row]] += are_counted ? data.weight(row) : 1;
    }
    patterns_.resize(sets_.count());
    for (std::size_t set = 0; set < sizes.size(); ++set) {
      Pattern& pattern = patterns_[sets_.of_row[alike.first_rows[set]]];
      pattern.rows += sizes[set];
      pattern.agreeing += sizes[set] * std::max(sizes[set] - 1, 0.0);
      observations_ += sizes[set];
    }
    for (Pattern& pattern : patterns_) pattern.agreeing /= pattern.rows;
    const double total = total_weight(data);
    for (const double weight : level_weights(data)) levels_differ_ -= std::pow(weight / total, 2);
  }

  /// Gives the matches that chance would give on the columns so far.
  double weigh_column(const Dataset& data, std::size_t column) {
    const auto value = [&](std::size_t p) { return cell(data, sets_.first_rows[p], column); };
    const RowSets values =
        RowSets::by(patterns_.size(), [&](std::size_t p) { return key_of(value(p)); });
    const std::vector<std::size_t> patterns_with = values.sizes();
    std::vector<double> rows_with(values.count());
    for (std::size_t p = 0; p < patterns_.size(); ++p) {
      rows_with[values.of_row[p]] += patterns_[p].rows;
    }
    double matches = 0;
    for (std::size_t p = 0; p < patterns_.size(); ++p) {
      Pattern& pattern = patterns_[p];
      // A fraction is a measurement, which its own copies do not make a common value.
      const double own = 1 + (value(p) > std::floor(value(p)) ? pattern.agreeing : 0);
      pattern.by_chance *= std::max(rows_with[values.of_row[p]] - own, 0.0) / (observations_ - 1);
      pattern.has_rare_value |= 10 * patterns_with[values.of_row[p]] <= patterns_.size();
      matches += pattern.rows * pattern.by_chance;
    }
    return matches;
  }

  void add_up() {
    for (const Pattern& pattern : patterns_) {
      rows_that_repeat_ += pattern.rows > 1 ? pattern.rows : 0;
      patterns_that_repeat_ += pattern.rows > 1 ? 1 : 0;
      if (is_ordinary(pattern)) continue;
      // Pairs grow as the square of the rows, so one large pattern would outvote all others.
      const double weight = std::min(pattern.rows, many_rows);
      const double others = std::max(pattern.rows - 1, 0.0);
      observed_ += weight * others;
      expected_ += weight * pattern.by_chance;
      disagreeing_ += weight * (others - pattern.agreeing);
    }
  }

  RowSets sets_;
  std::vector<Pattern> patterns_;  ///< Empty if no rows match.
  double observations_ = 0;
  double levels_differ_ = 1;
  double observed_ = 0, expected_ = 0, disagreeing_ = 0;
  double rows_that_repeat_ = 0, patterns_that_repeat_ = 0;
};

}  // namespace ordkit

// A category as a number: how far its rows' mean level lies above the overall mean.
//
// The difference is shrunk as a random effect is, by n / (n + within variance / between variance),
// with both variances from a one-way analysis of variance.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "ordkit/categories.hpp"
#include "ordkit/dataset.hpp"
#include "ordkit/sdk/copies.hpp"
#include "ordkit/sdk/levels.hpp"
#include "ordkit/sdk/random.hpp"

namespace ordkit {

/// Effects are in parts of the whole scale, from the lowest level to the highest.
class CategoryMeans {
public:
  /// It borrows what the dataset does.
  explicit CategoryMeans(const Dataset& data)
      : data_(data), fold_of_row_(deal(data)), has_counts_(has_counts(data)) {
    const auto levels = data.level_values;
    for (const double level : levels) {
      targets_.push_back((level - levels.front()) / (levels.back() - levels.front()));
    }
  }

  /// For new rows: each slot's effect, from all the rows. It is 0 for one without rows.
  /// `most_shrinkage` bounds within / between, in rows.
  [[nodiscard]] std::vector<float> effects(std::size_t column,
                                           double most_shrinkage = unbounded) const {
    return effects_without(folds, column, slots(column), most_shrinkage);
  }

  /// For the training rows: each one's effect, from the other folds. It thus never rests on the
  /// row's own level, nor on those of its group or its copies.
  [[nodiscard]] std::vector<float> cross_fitted(std::size_t column) const {
    const std::vector<std::uint32_t> slot_of_row = slots(column);
    std::vector<std::vector<float>> by_fold;
    for (std::uint8_t fold = 0; fold < folds; ++fold) {
      by_fold.push_back(effects_without(fold, column, slot_of_row, unbounded));
    }
    std::vector<float> values(data_.rows());
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = by_fold[fold_of_row_[i]][slot_of_row[i]];
    }
    return values;
  }

  /// The standard deviation of the rows' levels, in the units of an effect.
  [[nodiscard]] double deviation() const {
    Sums all;
    double squares = 0;
    for (std::size_t i = 0; i < data_.rows(); ++i) squares += all.add(data_.weight(i), target(i));
    return std::sqrt(std::max(0.0, squares / all.weight - all.mean() * all.mean()));
  }

private:
  static constexpr std::uint8_t folds = 5;
  static constexpr double unbounded = std::numeric_limits<double>::infinity();

  struct Sums {
    double weight = 0;
    double total = 0;

    /// Gives the value's weighted square.
    double add(double row_weight, double value) {
      weight += row_weight;
      total += row_weight * value;
      return row_weight * value * value;
    }
    [[nodiscard]] double mean() const { return total / weight; }
  };

  /// Sets of related rows are dealt to the folds in a random order.
  static std::vector<std::uint8_t> deal(const Dataset& data) {
    const RowSets related = related_rows(data);
    std::vector<std::uint8_t> cards(related.count());
    for (std::size_t i = 0; i < cards.size(); ++i) cards[i] = static_cast<std::uint8_t>(i % folds);
    Random(derive_seed(data.seed, folds)).shuffle(cards);
    std::vector<std::uint8_t> fold_of_row;
    for (const std::uint32_t set : related.of_row) fold_of_row.push_back(cards[set]);
    return fold_of_row;
  }

  [[nodiscard]] double target(std::size_t row) const { return targets_[data_.rank(row)]; }

  [[nodiscard]] std::vector<std::uint32_t> slots(std::size_t column) const {
    std::vector<std::uint32_t> of_row(data_.rows());
    for (std::size_t i = 0; i < of_row.size(); ++i) {
      of_row[i] = static_cast<std::uint32_t>(slot_of(data_.features(i, column)));
    }
    return of_row;
  }

  [[nodiscard]] std::vector<float> effects_without(std::uint8_t fold, std::size_t column,
                                                   std::span<const std::uint32_t> slot_of_row,
                                                   double most_shrinkage) const {
    std::vector<Sums> sums(1 + data_.categories(column).size());
    Sums all;
    double squares = 0;
    double rows = 0;
    for (std::size_t i = 0; i < slot_of_row.size(); ++i) {
      // A branch would be mispredicted.
      const double weight = data_.weight(i) * static_cast<double>(fold_of_row_[i] != fold);
      sums[slot_of_row[i]].add(weight, target(i));
      squares += all.add(weight, target(i));
      rows += has_counts_ ? weight : static_cast<double>(weight > 0);
    }
    std::vector<float> effects(sums.size());
    if (rows == 0) return effects;
    const double prior_weight =
        std::min(shrinkage(sums, all, squares, rows), most_shrinkage * all.weight / rows);
    for (std::size_t slot = 0; slot < sums.size(); ++slot) {
      const auto [weight, total] = sums[slot];
      if (weight == 0) continue;
      effects[slot] = static_cast<float>((total - weight * all.mean()) / (weight + prior_weight));
    }
    return effects;
  }

  /// Within variance over between variance, in units of weight, whatever those are.
  static double shrinkage(std::span<const Sums> sums, Sums all, double squares, double rows) {
    double categories = 0;
    double explained = 0;
    double mean_size = 0;
    for (const Sums& category : sums) {
      if (category.weight == 0) continue;
      ++categories;
      explained += category.total * category.mean();
      mean_size += category.weight * (category.weight / all.weight);
    }
    if (categories < 2 || categories == rows) return unbounded;
    const double within = std::max(0.0, squares - explained) / (rows - categories);
    const double between =
        (explained - all.total * all.mean() - (categories - 1) * within) / (all.weight - mean_size);
    return between > 0 ? within / between : unbounded;
  }

  Dataset data_;
  std::vector<std::uint8_t> fold_of_row_;
  bool has_counts_;
  std::vector<double> targets_;
};

}  // namespace ordkit

// Stratified, shuffled parts that keep each group, each date and each row's copies whole.
//
// Sets of such rows are shuffled and then placed, the largest first, in the part that so far holds
// the least of their levels for its share. That is Sainte-Laguë's rule of apportionment.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "ordkit/interfaces.hpp"
#include "ordkit/sdk/folds.hpp"

namespace ordkit {

class StratifiedSplitter : public Splitter {
public:
  /// Each of the first `tested` parts is tested after training on all the others. Only the ratios
  /// of the shares matter.
  StratifiedSplitter(std::vector<double> shares, std::size_t tested)
      : shares_(std::move(shares)), tested_(tested) {}

  [[nodiscard]] Split split(const Dataset& data, Purpose purpose,
                            const Context& context) const final {
    const std::size_t parts = shares_.size();
    const auto will_do = [&](const RowSets& sets) {
      return sets.count() >= parts && !is_lopsided(sets);
    };
    const auto folds_of = [&](const RowSets& sets) {
      return without_empty(folds_from(deal(sets, data), tested_));
    };
    // Copies on other dates would chain the dates together. The caller drops those from training.
    const RowSets related =
        data.times.empty() ? related_rows(data) : RowSets::of_keys(data.rows(), data.groups);
    const RowSets dates = RowSets::of_keys(data.rows(), data.times);
    const RowSets tied = related.joined_with(dates);
    if (will_do(tied)) return {.folds = folds_of(tied)};

    if (purpose == Purpose::evaluation || data.rows() < 2) {
      if (!data.groups.empty() && will_do(related) && will_do(dates)) {
        return {.folds = blocks(related, dates, data),
                .note =
                    "Groups span dates, so a fold tests some groups on some dates, and trains "
                    "on neither; most rows are never tested. To predict for known groups, leave "
                    "out --group."};
      }
      if (tied.count() < parts) {
        throw Error(parts, " folds need at least ", parts, " ", set_name(data), ", but there are ",
                    tied.count());
      }
      context.warn(
          "most rows are tied together by their groups or dates, so one side of a fold has very "
          "few; "
          "try another --split");
      return {.folds = folds_of(tied)};
    }

    // Inner folds cannot leak into a reported score, so they keep whole what they can.
    const std::string too_few = concat("There are too few ", set_name(data), " of any size for ",
                                       parts, " inner folds, so ");
    if (!data.groups.empty() && will_do(related)) {
      return {.folds = folds_of(related), .note = too_few + "they split dates."};
    }
    if (!data.times.empty() && will_do(dates)) {
      return {.folds = folds_of(dates), .note = too_few + "they split groups."};
    }
    Split split{.folds = folds_of(Copies(data).sets())};
    split.note = concat(too_few, split.folds.size(), " folds were made row by row.");
    return split;
  }

private:
  using Members = std::span<const std::size_t>;

  /// They point into `rows`, since most sets hold one row and there may be millions.
  static std::vector<Members> members_of(const RowSets& sets, std::vector<std::size_t>& rows) {
    rows.resize(sets.of_row.size());
    std::vector<std::size_t> next = sets.sizes();
    std::vector<Members> members;
    members.reserve(next.size());
    std::size_t start = 0;
    for (std::size_t& size : next) {
      members.emplace_back(rows.data() + start, size);
      start += std::exchange(size, start);
    }
    for (std::size_t row = 0; row < rows.size(); ++row) rows[next[sets.of_row[row]]++] = row;
    return members;
  }

  /// Gives each row's part.
  [[nodiscard]] std::vector<std::size_t> deal(const RowSets& sets, const Dataset& data) const {
    std::vector<std::size_t> rows;
    std::vector<Members> members = members_of(sets, rows);
    Random(data.seed).shuffle(members);
    if (!sets.are_all_alone()) std::ranges::stable_sort(members, std::greater{}, &Members::size);

    std::vector<double> totals(data.levels());
    for (std::size_t row = 0; row < data.rows(); ++row) ++totals[data.rank(row)];
    Matrix counts(shares_.size(), data.levels());
    std::vector<double> sizes(shares_.size());
    std::vector<double> in_set(data.levels());
    std::vector<std::size_t> part_of_row(data.rows());
    std::size_t sets_left = members.size();
    auto empty_parts = shares_.size();
    for (const Members set : members) {
      double half_set = 0;
      for (const std::size_t row : set) {
        half_set += (++in_set[data.rank(row)] - 0.5) / totals[data.rank(row)];
      }
      const auto crowding = [&](std::size_t p) {
        double sum = 0;
        for (const std::size_t row : set) sum += counts(p, data.rank(row)) / totals[data.rank(row)];
        const bool must_yield = sets_left <= empty_parts && sizes[p] > 0;
        return std::tuple(must_yield, (sum + half_set) / shares_[p], sizes[p] / shares_[p], p);
      };
      auto least = crowding(0);
      for (std::size_t p = 1; p < shares_.size(); ++p) least = std::min(least, crowding(p));
      const std::size_t chosen = std::get<3>(least);
      --sets_left;
      if (sizes[chosen] == 0) --empty_parts;
      sizes[chosen] += static_cast<double>(set.size());
      for (const std::size_t row : set) {
        ++counts(chosen, data.rank(row));
        in_set[data.rank(row)] = 0;
        part_of_row[row] = chosen;
      }
    }
    return part_of_row;
  }

  static std::vector<Fold> without_empty(std::vector<Fold> folds) {
    std::erase_if(folds, [](const Fold& fold) { return fold.train.empty() || fold.test.empty(); });
    return folds;
  }

  /// Each fold tests some groups on some dates, and trains on the other groups on the other dates.
  [[nodiscard]] std::vector<Fold> blocks(const RowSets& groups, const RowSets& dates,
                                         const Dataset& data) const {
    const std::vector<std::size_t> part_of_date = deal(dates, data);
    std::vector<Fold> folds = folds_from(deal(groups, data), tested_);
    for (std::size_t f = 0; f < folds.size(); ++f) {
      std::erase_if(folds[f].train, [&](std::size_t row) { return part_of_date[row] == f; });
      std::erase_if(folds[f].test, [&](std::size_t row) { return part_of_date[row] != f; });
    }
    return without_empty(std::move(folds));
  }

  /// With most rows in one set, the other side of its fold would have next to nothing.
  static bool is_lopsided(const RowSets& sets) {
    return !sets.are_all_alone() && 3 * std::ranges::max(sets.sizes()) > 2 * sets.of_row.size();
  }

  static std::string_view set_name(const Dataset& data) {
    if (data.groups.empty()) return data.times.empty() ? "rows" : "dates";
    return data.times.empty() ? "groups" : "sets of rows that share no group or date";
  }

  std::vector<double> shares_;
  std::size_t tested_;
};

}  // namespace ordkit

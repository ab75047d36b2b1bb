// Stratified, shuffled k-fold that keeps each group, each date and each row's copies whole.
//
// Sets of such rows are shuffled and then placed, the largest first, in the fold that so far holds
// the least of their levels.
#include <algorithm>
#include <numeric>

#include "ordkit/sdk.hpp"

namespace ordkit {
namespace {

using Members = std::span<const std::size_t>;

/// They point into `rows`, since most sets hold one row and there may be millions.
std::vector<Members> members_of(const RowSets& sets, std::vector<std::size_t>& rows) {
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

/// Gives each row's fold.
std::vector<std::size_t> deal(const RowSets& sets, std::size_t folds, const Dataset& data) {
  std::vector<std::size_t> rows;
  std::vector<Members> members = members_of(sets, rows);
  Random(data.seed).shuffle(members);
  if (!sets.are_all_alone()) std::ranges::stable_sort(members, std::greater{}, &Members::size);

  std::vector<double> totals(data.levels());
  for (std::size_t row = 0; row < data.rows(); ++row) ++totals[data.rank(row)];
  Matrix counts(folds, data.levels());
  std::vector<std::size_t> sizes(folds);
  std::vector<std::size_t> fold_of_row(data.rows());
  for (const Members set : members) {
    const auto crowding = [&](std::size_t f) {
      double sum = 0;
      for (const std::size_t row : set) sum += counts(f, data.rank(row)) / totals[data.rank(row)];
      return std::tuple(sum, sizes[f], f);
    };
    auto least = crowding(0);
    for (std::size_t f = 1; f < folds; ++f) least = std::min(least, crowding(f));
    const std::size_t chosen = std::get<2>(least);
    sizes[chosen] += set.size();
    for (const std::size_t row : set) {
      ++counts(chosen, data.rank(row));
      fold_of_row[row] = chosen;
    }
  }
  return fold_of_row;
}

/// Each fold tests some groups on some dates, and trains on the other groups on the other dates.
std::vector<Fold> blocks(const RowSets& groups, const RowSets& dates, std::size_t count,
                         const Dataset& data) {
  const std::vector<std::size_t> fold_of_date = deal(dates, count, data);
  std::vector<Fold> folds = folds_from(deal(groups, count, data), count);
  for (std::size_t f = 0; f < count; ++f) {
    std::erase_if(folds[f].train, [&](std::size_t row) { return fold_of_date[row] == f; });
    std::erase_if(folds[f].test, [&](std::size_t row) { return fold_of_date[row] != f; });
  }
  std::erase_if(folds, [](const Fold& fold) { return fold.train.empty() || fold.test.empty(); });
  return folds;
}

/// With most rows in one set, its fold would train on next to nothing.
bool is_lopsided(const RowSets& sets) {
  return !sets.are_all_alone() && 3 * std::ranges::max(sets.sizes()) > 2 * sets.of_row.size();
}

std::string_view set_name(const Dataset& data) {
  if (data.groups.empty()) return data.times.empty() ? "rows" : "dates";
  return data.times.empty() ? "groups" : "sets of rows that share no group or date";
}

class KFold final : public Splitter {
public:
  static constexpr About about{
      .name = "kfold",
      .summary = "Stratified, shuffled folds that keep groups, dates and copies whole",
      .takes_categories = true};

  struct Options {
    std::size_t folds = 5;

    void declare(Parameters& parameters) {
      parameters.integer("folds", folds, "Folds").range(2, 100);
    }
  };

  explicit KFold(const Options& options) : folds_(options.folds) {}

  [[nodiscard]] Split split(const Dataset& data, Purpose purpose,
                            const Context& context) const override {
    const auto will_do = [&](const RowSets& sets) {
      return sets.count() >= folds_ && !is_lopsided(sets);
    };
    const auto folds_of = [&](const RowSets& sets, std::size_t count) {
      return folds_from(deal(sets, count, data), count);
    };
    // Copies on other dates would chain the dates together. The caller drops those from training.
    const RowSets related =
        data.times.empty() ? related_rows(data) : RowSets::of_keys(data.rows(), data.groups);
    const RowSets dates = RowSets::of_keys(data.rows(), data.times);
    const RowSets tied = related.joined_with(dates);
    if (will_do(tied)) return {.folds = folds_of(tied, folds_)};

    if (purpose == Purpose::evaluation || data.rows() < 2) {
      if (!data.groups.empty() && will_do(related) && will_do(dates)) {
        return {.folds = blocks(related, dates, folds_, data),
                .note =
                    "Groups span dates, so a fold tests some groups on some dates, and trains "
                    "on neither; most rows are never tested. To predict for known groups, leave "
                    "out --group."};
      }
      if (tied.count() < folds_) {
        throw Error(folds_, " folds need at least ", folds_, " ", set_name(data),
                    ", but there are ", tied.count());
      }
      context.warn(
          "most rows are tied together by their groups or dates, so one fold trains on very few; "
          "try another --split");
      return {.folds = folds_of(tied, folds_)};
    }

    // Inner folds cannot leak into a reported score, so they keep whole what they can.
    const std::string too_few = concat("There are too few ", set_name(data), " of any size for ",
                                       folds_, " inner folds, so ");
    if (!data.groups.empty() && will_do(related)) {
      return {.folds = folds_of(related, folds_), .note = too_few + "they split dates."};
    }
    if (!data.times.empty() && will_do(dates)) {
      return {.folds = folds_of(dates, folds_), .note = too_few + "they split groups."};
    }
    const RowSets rows = Copies(data).sets();
    const std::size_t count = std::min(folds_, rows.count());
    return {.folds = folds_of(rows, count),
            .note = concat(too_few, count, " folds were made row by row.")};
  }

private:
  std::size_t folds_;
};

}  // namespace
}  // namespace ordkit

ORDKIT_EXPORT(ordkit::KFold)

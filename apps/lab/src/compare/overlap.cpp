#include "compare/overlap.hpp"

#include <algorithm>
#include <unordered_set>

#include "frame/features.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/sdk/copies.hpp"

namespace ordkit::lab {
namespace {

std::size_t copied_rows(const Table& train, const Table& test, const Context& context) {
  std::vector<double> cells = to_matrix(train.features, all_rows(train.rows()), context).release();
  const Matrix tested = to_matrix(test.features, all_rows(test.rows()), context);
  cells.insert(cells.end(), tested.cells().begin(), tested.cells().end());
  std::vector<Rank> ranks;
  for (const Rank rank : train.ranks) {
    ranks.push_back(static_cast<Rank>(
        test.levels.place_of(train.levels.values[static_cast<std::size_t>(rank)])));
  }
  ranks.insert(ranks.end(), test.ranks.begin(), test.ranks.end());

  const MatrixView both(cells.data(), ranks.size(), tested.columns());
  if (std::ranges::equal(both.slice(0, train.rows()).cells(), tested.cells(), {}, key_of, key_of)) {
    return test.rows();  // The training file again, however ordinary its rows.
  }
  std::vector<ColumnInfo> kinds;
  for (const Column& column : train.features.columns) {
    kinds.push_back({static_cast<ordkit_column_kind>(column.kind()), 0, 0, nullptr});
  }
  const RowSets sets =
      Copies(
          {.features = both, .ranks = ranks, .level_values = test.levels.values, .schema = kinds})
          .sets();
  return static_cast<std::size_t>(
      std::ranges::count_if(std::span(sets.of_row).subspan(train.rows()),
                            [&](std::size_t set) { return sets.first_rows[set] < train.rows(); }));
}

std::size_t rows_of_known_groups(const Table& train, const Table& test) {
  const std::unordered_set known(train.groups.keys.begin(), train.groups.keys.end());
  return static_cast<std::size_t>(std::ranges::count_if(
      test.groups.keys, [&](std::int64_t group) { return known.contains(group); }));
}

std::size_t earlier_rows(const Table& train, const Table& test) {
  if (train.times.keys.empty()) return 0;
  const std::int64_t last = std::ranges::max(train.times.keys);
  return static_cast<std::size_t>(
      std::ranges::count_if(test.times.keys, [&](std::int64_t time) { return time < last; }));
}

}  // namespace

void warn_of_overlap(const Table& train, const Table& test, const Context& context) {
  const auto tell = [&](std::size_t rows, std::string_view what) {
    if (rows > 0) context.warn(concat(rows, " of ", test.rows(), " test rows ", what));
  };
  tell(copied_rows(train, test, context),
       "duplicate the features of a training row, which flatters models that memorise");
  tell(rows_of_known_groups(train, test),
       "are in a group that also has training rows, so the scores do not hold for new groups");
  tell(earlier_rows(train, test),
       "are earlier than the last training row, so the scores do not hold for forecasts");
}

}  // namespace ordkit::lab

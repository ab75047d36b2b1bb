#include "ordkit/lab/design.hpp"

#include <algorithm>

#include "compare/overlap.hpp"
#include "frame/features.hpp"
#include "model/training_rows.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/sdk/folds.hpp"
#include "table/test_table.hpp"
#include "table/weights.hpp"

namespace ordkit::lab {

Design Design::split(std::shared_ptr<const Table> table, std::string splitter, std::uint64_t seed,
                     const Context& context) {
  if (splitter.empty()) splitter = table->times.keys.empty() ? "kfold" : "expanding";
  const FitOptions options{.seed = seed};
  const TrainingRows rows(*table, all_rows(table->rows()), options, context);
  Split split = make_folds(splitter, rows.data(), Purpose::evaluation, context);
  if (!split.note.empty()) context.note(split.note);
  const Copies found(rows.data());
  if (found.are_in_doubt() && table->groups.keys.empty()) {
    context.note(
        "many rows have equal features and unequal levels, and count as independent; if they "
        "rate one item, and new rows will be new items, name the item with --group");
  }
  RowSets copies = found.sets();
  if (!copies.are_all_alone()) {
    context.note(concat(table->rows() - copies.count(), " of ", table->rows(),
                        " rows are copies of others, and no fold tests a copy of a training row"));
  }
  Design design{.train = table,
                .test = std::move(table),
                .splitter = std::move(splitter),
                .folds = std::move(split.folds),
                .copies = std::move(copies)};
  if (!design.train->times.keys.empty() && !design.looks_ahead()) {
    context.note(design.splitter +
                 " trains on rows that are later than those it tests; to score a forecast, use "
                 "expanding or chronological");
  }
  return design;
}

Design Design::held_out(Table train, const std::filesystem::path& test, const TableOptions& options,
                        const Context& context) {
  const auto source = open_source(test, options.read, train.features.names(), context);
  TableOptions as_trained = options;
  if (train.weight_kind == WeightKind::sampling) as_trained.weight_kind = train.weight_kind;
  Table held = read_test_table(*source, schema_of(train.features),
                               summaries_of(train.features, train.weights, context), train.levels,
                               as_trained, context);
  std::vector<std::string> added = held.levels.labels;
  std::erase_if(added, [&](const std::string& label) {
    return std::ranges::count(train.levels.labels, label) > 0;
  });
  if (!added.empty()) {
    context.warn(
        concat(held.features.origin.source,
               " has levels that training lacks, so no model predicts them: ", list_some(added)));
  }
  warn_of_overlap(train, held, context);

  Design design{
      .folds = {{.train = all_rows(train.rows()), .test = all_rows(held.rows())}},
      .copies =
          Copies(rows_of(held, to_matrix(held.features, all_rows(held.rows()), context))).sets()};
  design.train = std::make_shared<const Table>(std::move(train));
  design.test = std::make_shared<const Table>(std::move(held));
  return design;
}

bool Design::looks_ahead() const {
  if (train != test || train->times.keys.empty()) return false;
  const auto time = [&](std::size_t row) { return train->times.keys[row]; };
  return std::ranges::all_of(folds, [&](const Fold& fold) {
    return time(std::ranges::max(fold.train, {}, time)) <
           time(std::ranges::min(fold.test, {}, time));
  });
}

std::string Design::fold_label(std::size_t fold) const {
  if (train != test) return std::filesystem::path(test->features.origin.source).filename();
  const std::vector<std::size_t>& rows = folds[fold].test;
  const auto span_of = [&](const RowKeys& column) {
    return std::ranges::minmax(rows, {}, [&](std::size_t row) { return column.keys[row]; });
  };
  if (looks_ahead()) {
    const auto [first, last] = span_of(test->times);
    const Column& dates = test->times.shown;
    return test->times.keys[first] == test->times.keys[last]
               ? dates.text(first)
               : concat(dates.text(first), " to ", dates.text(last));
  }
  if (!test->groups.keys.empty()) {
    const auto [first, last] = span_of(test->groups);
    if (test->groups.keys[first] == test->groups.keys[last]) {
      return test->groups.shown.text(first);
    }
  }
  return concat("fold ", fold + 1);
}

}  // namespace ordkit::lab

#include "ordkit/lab/design.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_map>

#include "model/training_rows.hpp"
#include "ordkit/components.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/sdk/random.hpp"
#include "table/test_table.hpp"

namespace ordkit::lab {
namespace {

/// Numbers each distinct row of features, across frames that have one schema.
class RowNumbers {
public:
  std::vector<std::size_t> of(const Frame& frame) {
    std::vector<std::uint64_t> hashes(frame.rows());
    for (const Column& column : frame.columns) {
      for (std::size_t i = 0; i < hashes.size(); ++i) {
        const double cell = column.feature(i);
        hashes[i] =
            derive_seed(hashes[i], std::isnan(cell) ? 1 : std::bit_cast<std::uint64_t>(cell));
      }
    }
    std::vector<std::size_t> numbers;
    for (const std::uint64_t hash : hashes) {
      numbers.push_back(known_.try_emplace(hash, known_.size()).first->second);
    }
    return numbers;
  }

  [[nodiscard]] std::size_t count() const { return known_.size(); }

private:
  std::unordered_map<std::uint64_t, std::size_t> known_;
};

void warn_of_duplicates(const Design& design, const Context& context) {
  RowNumbers numbers;
  const std::vector<std::size_t> train = numbers.of(design.train->features);
  const std::vector<std::size_t> test =
      design.test == design.train ? train : numbers.of(design.test->features);
  std::size_t duplicates = 0;
  std::size_t tested = 0;
  for (const Fold& fold : design.folds) {
    std::vector<bool> trained_on(numbers.count());
    for (const std::size_t row : fold.train) trained_on[train[row]] = true;
    for (const std::size_t row : fold.test) duplicates += trained_on[test[row]] ? 1 : 0;
    tested += fold.test.size();
  }
  if (duplicates == 0) return;
  context.warn(concat(
      duplicates, " of ", tested,
      " test rows duplicate the features of a training row, which flatters models that memorise"));
}

}  // namespace

Design Design::split(std::shared_ptr<const Table> table, std::string splitter, std::uint64_t seed,
                     const Context& context) {
  if (splitter.empty()) splitter = table->times.keys.empty() ? "kfold" : "expanding";
  const FitOptions options{.seed = seed};
  Split split =
      split_rows(splitter, TrainingRows(*table, all_rows(table->rows()), options, context).data(),
                 Purpose::evaluation, context);
  if (!split.note.empty()) context.note(split.note);

  Design design{.train = table,
                .test = std::move(table),
                .splitter = std::move(splitter),
                .folds = std::move(split.folds)};
  warn_of_duplicates(design, context);
  return design;
}

Design Design::held_out(Table train, const std::filesystem::path& test, const TableOptions& options,
                        const Context& context) {
  const auto source = open_source(test, options.read, train.features.names());
  Table held = read_test_table(*source, schema_of(train.features), train.levels, options, context);
  std::vector<std::string> added = held.levels.labels;
  std::erase_if(added, [&](const std::string& label) {
    return std::ranges::count(train.levels.labels, label) > 0;
  });
  if (!added.empty()) {
    context.warn(
        concat(held.features.origin.source,
               " has levels that training lacks, so no model predicts them: ", list_some(added)));
  }

  Design design{.folds = {{.train = all_rows(train.rows()), .test = all_rows(held.rows())}}};
  design.train = std::make_shared<const Table>(std::move(train));
  design.test = std::make_shared<const Table>(std::move(held));
  warn_of_duplicates(design, context);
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

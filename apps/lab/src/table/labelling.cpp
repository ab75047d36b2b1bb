#include "table/labelling.hpp"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "frame/conversions.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/times.hpp"
#include "ordkit/sdk/levels.hpp"
#include "ordkit/sdk/subset.hpp"
#include "table/costs.hpp"

namespace ordkit::lab {
namespace {

std::optional<std::size_t> optional_column(const ColumnFinder& columns, const std::string& name) {
  return name.empty() ? std::nullopt : std::optional(columns.named(name));
}

Matrix costs_for(const Levels& levels, const TableOptions& options, const Context& context) {
  if (options.cost.empty()) return distance_costs(levels.values);
  Matrix costs = read_costs(options.cost, levels, options.read);
  for (std::size_t k = 0; k < levels.size(); ++k) {
    if (costs(k, k) == std::ranges::min(costs.row(k))) continue;
    context.warn(concat(options.cost.string(), ": for level ", quote(levels.labels[k]),
                        ", a wrong answer costs less than the right one"));
  }
  return costs;
}

/// A code for no answer in one column may be a real value in another.
void tell_of_blanked_numbers(const Frame& frame, const ReadOptions& options,
                             const Context& context) {
  const MissingMarkers missing(options, {});
  if (missing.numbers().empty()) return;
  std::vector<std::string> counts;
  for (const Column& column : frame.columns) {
    auto blanked = static_cast<std::size_t>(
        std::ranges::count_if(column.values(), [&](double value) { return missing.has(value); }));
    if (const Categories* texts = column.categories()) {
      const std::vector<std::size_t> rows = texts->counts();
      for (std::size_t c = 0; c < rows.size(); ++c) {
        blanked += is_number(texts->names[c]) && missing.has(texts->names[c]) ? rows[c] : 0;
      }
    }
    if (blanked > 0) counts.push_back(concat(plural(blanked, "cell"), " in ", quote(column.name)));
  }
  if (counts.empty()) return;
  context.note(concat("the numbers in --missing blank ", join(counts),
                      counts.size() > 1
                          ? "; for one column alone, write COLUMN=" + join(missing.numbers(), ",")
                          : ""));
}

}  // namespace

RowKeys read_groups(const Column& column, const Origin& origin, const ReadOptions& options) {
  const Categories groups = tidy_categories(column, MissingMarkers(options, column.name));
  std::vector<std::int64_t> hashes;
  for (const std::string& name : groups.names.entries()) {
    const std::string key = spelling_key(name);
    hashes.push_back(std::bit_cast<std::int64_t>(XXH3_64bits(key.data(), key.size())));
  }
  RowKeys result{.shown = column};
  for (const Code code : groups.codes) {
    if (code < 0) {
      const std::size_t row = result.keys.size();
      throw Error(origin.place(row, column),
                  ": the group is missing; fill it in, or remove the row",
                  column.text(row) == "NA" ? ". If NA is a group, pass --missing ''" : "");
    }
    result.keys.push_back(hashes[static_cast<std::size_t>(code)]);
  }
  return result;
}

std::vector<std::size_t> UsableRows::among(const std::vector<Rank>& ranks,
                                           const std::optional<Column>& weights,
                                           const Origin& origin) {
  std::vector<std::size_t> rows;
  rows.reserve(ranks.size());
  for (std::size_t row = 0; row < ranks.size(); ++row) {
    if (ranks[row] == no_rank) continue;
    const double weight = weights ? weights->feature(row) : 1;
    if (!(weight >= 0)) {
      throw Error(origin.place(row, *weights), ": the weight is ",
                  std::isnan(weight) ? "missing" : quote(weights->text(row)),
                  "; write a number of 0 or more, as a weight cannot be negative");
    }
    if (weight > 0) rows.push_back(row);
    weightless_ += weight > 0 ? 0 : 1;
  }
  usable_ += rows.size();
  unlabelled_ += static_cast<std::size_t>(std::ranges::count(ranks, no_rank));
  return rows;
}

void UsableRows::tell(const std::string& target, const std::string& source,
                      const Context& context) const {
  if (usable_ == 0) {
    throw Error(source, " has no rows with a ", quote(target),
                weightless_ > 0 ? " and a weight above 0" : "");
  }
  const auto note = [&](std::size_t count, const std::string& cause) {
    if (count > 0) context.note(concat(source, ": left out ", plural(count, "row"), cause));
  };
  note(unlabelled_, " with no " + quote(target));
  note(weightless_, " with a weight of 0");
}

Roles::Roles(const ColumnFinder& columns, const TableOptions& options)
    : target(columns.named(options.target)),
      weight(optional_column(columns, options.weight)),
      time(optional_column(columns, options.time)),
      group(optional_column(columns, options.group)) {
  const auto is_target = [&](const std::string& name) {
    return fold_case(name) == fold_case(options.target);
  };
  if (time == target || group == target || weight == target ||
      std::ranges::any_of(options.ignore, is_target) ||
      std::ranges::any_of(options.features, is_target)) {
    throw UsageError(quote(options.target), " is the target, so no other option can name it");
  }
}

LabelledRows::LabelledRows(Source& source, std::vector<Request> features, const Roles& roles,
                           const Context& context)
    : read_(source.options()) {
  const std::size_t count = features.size();
  // As text, a level keeps its spelling, and may be spelled like a missing value.
  features.push_back({roles.target, Prefer::text});
  if (roles.weight) features.push_back({*roles.weight, Prefer::numbers});
  if (roles.time) features.push_back({*roles.time, Prefer::either});
  if (roles.group) features.push_back({*roles.group, Prefer::text});
  features_ = source.read_all(features, context);
  tell_of_blanked_numbers(features_, read_, context);

  std::vector<Column> taken = features_.take_last(features.size() - count);
  auto next = std::make_move_iterator(taken.begin());
  target_ = *next++;
  target_.cells = as_categories({{}, std::move(target_.cells)});
  if (roles.weight) weight_ = *next++;
  if (roles.time) time_ = *next++;
  if (roles.group) group_ = *next++;
}

Table LabelledRows::into_table(Levels levels, const TableOptions& options,
                               const Context& context) && {
  const Origin& origin = features_.origin;
  const std::vector<Rank> ranks = target().ranks(levels);
  if (weight_) weight_->cells = as_numbers(*weight_, origin, read_);
  UsableRows usable;
  const std::vector<std::size_t> rows = usable.among(ranks, weight_, origin);
  usable.tell(target_.name, origin.source, context);
  features_.keep(rows);

  Table table{.target = target_.name,
              .levels = std::move(levels),
              .ranks = gather(ranks, rows),
              .read = options.read};
  table.costs = costs_for(table.levels, options, context);
  if (weight_) {
    table.weights = gather(weight_->values(), rows);
    table.weight_name = weight_->name;
  }
  if (time_) {
    table.times.shown = time_->select(rows);
    table.times.keys = read_ticks(table.times.shown, origin, read_, context);
  }
  if (group_) table.groups = read_groups(group_->select(rows), origin, read_);
  table.features = std::move(features_);
  return table;
}

}  // namespace ordkit::lab

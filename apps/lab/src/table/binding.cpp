#include "table/binding.hpp"

#include <algorithm>
#include <cmath>

#include "frame/conversions.hpp"
#include "frame/features.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/times.hpp"
#include "text/clock.hpp"
#include "text/quantities.hpp"

namespace ordkit::lab {
namespace {

bool holds_only_numbers(const Column& column, const MissingMarkers& missing) {
  const auto is_no_text = [&](const std::string& name) {
    return is_number(name) || missing.has(name);
  };
  return column.categories() == nullptr ||
         std::ranges::all_of(column.categories()->names.entries(), is_no_text);
}

/// With each duration spelled as a column of durations spells it.
Dictionary as_clock_texts(const Dictionary& names) {
  std::vector<std::string> texts = names.entries();
  for (std::string& text : texts) {
    if (const auto days = parse_duration(text)) text = clock_text(*days);
  }
  return Dictionary(std::move(texts));
}

}  // namespace

std::vector<Request> requests_for(const Schema& schema, const ColumnFinder& columns) {
  const std::vector<std::size_t> places = columns.needed(used_names(schema));
  std::vector<Request> requests;
  for (const ColumnType& type : schema) {
    if (!type.is_used) continue;
    requests.push_back({places[requests.size()],
                        type.kind == ColumnKind::number ? Prefer::numbers : Prefer::text});
  }
  return requests;
}

Binding::Binding(Schema schema, std::span<const ColumnSummary> summaries, ReadOptions options)
    : schema_(std::move(schema)),
      options_(std::move(options)),
      summaries_(summaries),
      novelty_(schema_, summaries) {
  for (ColumnType& type : schema_) {
    if (options_.dates != DateOrder::detect) type.time.order = options_.dates;
  }
}

Frame Binding::conform(Frame batch, const Context& context) {
  const std::size_t rows = batch.rows();
  Frame conformed{.origin = std::move(batch.origin)};
  auto given = std::make_move_iterator(batch.columns.begin());
  for (const ColumnType& type : schema_) {
    Column column =
        type.is_used ? *given++ : Column{type.name, Numbers{std::vector(rows, missing_value)}};
    conformed.columns.push_back(
        conform(conformed.columns.size(), std::move(column), conformed.origin, context));
  }
  novelty_.add(conformed);
  return conformed;
}

Column Binding::conform(std::size_t j, Column column, const Origin& origin,
                        const Context& context) {
  ColumnType& type = schema_[j];
  Column conformed{type.name};
  if (type.kind == ColumnKind::number) {
    conformed.cells = match_numbers(j, std::move(column), origin);
  } else if (type.kind == ColumnKind::category) {
    conformed.cells = match_categories(j, std::move(column), origin);
  } else {
    conformed.cells = match_times(type, std::move(column), origin, context);
  }
  return conformed;
}

Numbers Binding::match_numbers(std::size_t j, Column column, const Origin& origin) {
  NumberFormat& trained = schema_[j].number;
  Numbers numbers = as_numbers(std::move(column), origin, options_, {}, &trained);
  const std::string& unit = numbers.format.unit;
  if (unit.empty() || unit == trained.unit) return numbers;
  const auto is_above_one = [](double value) { return std::abs(value) > 1; };
  const bool may_be_shares =
      unit == "%" &&
      (summaries_.empty() || std::ranges::none_of(summaries_[j].quantiles, is_above_one));
  if (may_be_shares || has_multiplier(unit)) {
    throw Error(origin.source, ": the column ", quote(schema_[j].name), " has the unit ",
                quote(unit),
                " and had none in training, so its scale is in doubt; write plain numbers, as the "
                "training rows did");
  }
  trained.unit = unit;
  return numbers;
}

Categories Binding::match_categories(std::size_t j, Column column, const Origin& origin) {
  const auto* times = std::get_if<Times>(&column.cells);
  const bool are_durations = times != nullptr && times->format.kind == TimeKind::duration;
  const Dictionary known =
      are_durations ? as_clock_texts(schema_[j].categories) : schema_[j].categories;
  column.cells = as_categories({{}, std::move(column.cells)});
  auto& given = std::get<Categories>(column.cells);
  const MissingMarkers missing(options_, column.name);
  std::vector<Code> matches;
  for (const std::string& name : given.names.entries()) {
    // A category that the model knows is never missing, even if it is NA.
    const bool is_marker = missing.has(trim(name));
    const auto found =
        is_marker ? known.find_exact(name) : given.find_in(known, matches.size(), options_.decimal);
    const Code otherwise = is_marker ? missing_code : unseen_code;
    matches.push_back(found ? static_cast<Code>(*found) : otherwise);
  }
  const auto is_unseen = [&](Code code) {
    return code >= 0 && matches[static_cast<std::size_t>(code)] == unseen_code;
  };
  if (const auto first = std::ranges::find_if(given.codes, is_unseen); first != given.codes.end()) {
    novelty_.add_unseen(
        j, static_cast<std::size_t>(std::count_if(first, given.codes.end(), is_unseen)),
        origin.cell(static_cast<std::size_t>(first - given.codes.begin()), column));
  }
  given.recode(matches, schema_[j].categories);
  return std::move(given);
}

Times Binding::match_times(ColumnType& type, Column column, const Origin& origin,
                           const Context& context) const {
  const MissingMarkers missing(options_, column.name);
  const auto* typed = std::get_if<Times>(&column.cells);
  if (typed != nullptr &&
      (typed->format.kind == TimeKind::date) != (type.time.kind == TimeKind::date)) {
    throw Error(origin.source, ": the column ", quote(column.name), " held a ", type.kind_name(),
                " in training, and here holds another kind of time");
  }
  if (typed != nullptr || (!type.time.is_text && holds_only_numbers(column, missing))) {
    return {as_numbers(std::move(column), origin, options_).values, type.time};
  }
  column.cells = tidy_categories({{}, std::move(column.cells)}, missing);
  Times times = parse_times(column, type.time, origin, context,
                            ", or mark it as a missing value with --missing");
  type.time = times.format;
  return times;
}

}  // namespace ordkit::lab

#include "table/binding.hpp"

#include <algorithm>
#include <cmath>

#include "frame/conversions.hpp"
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

/// Where only one side has a unit: 47% may stand for 47 or for 0.47, and 5k for 5 or for 5,000.
bool is_scale_in_doubt(const Numbers& given, const NumberFormat& trained,
                       const std::vector<double>& quantiles) {
  constexpr double largest_ratio = 5;
  const auto is_large = [](double value) { return std::abs(value) > largest_ratio; };
  const auto is_share = [](double value) { return value != 0 && std::abs(value) < 1; };
  if (trained.unit.empty()) {
    return has_multiplier(given.format.unit) ||
           (given.format.unit == "%" && std::ranges::none_of(quantiles, is_large));
  }
  return trained.unit == "%" && std::ranges::any_of(given.values, is_share) &&
         std::ranges::none_of(given.values, is_large) && std::ranges::none_of(quantiles, is_share);
}

Prefer preference_for(const ColumnType& type) {
  if (type.kind != ColumnKind::number) return Prefer::text;
  return type.number.decimal_mark == DecimalMark::detect ? Prefer::numbers
                                                         : Prefer::grouped_numbers;
}

}  // namespace

std::vector<Request> requests_for(const Schema& schema, const ColumnFinder& columns) {
  const std::vector<std::size_t> places = columns.needed(used_names(schema));
  std::vector<Request> requests;
  for (const ColumnType& type : schema) {
    if (!type.is_used) continue;
    requests.push_back({places[requests.size()], preference_for(type)});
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
  novelty_.add(conformed, context);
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
  if (unit == trained.unit) return numbers;
  if (is_scale_in_doubt(numbers, trained,
                        summaries_.empty() ? std::vector<double>() : summaries_[j].quantiles)) {
    const auto described = [](const std::string& each) {
      return each.empty() ? "no unit" : "the unit " + quote(each);
    };
    throw Error(origin.source, ": the column ", quote(schema_[j].name), " has ", described(unit),
                " and had ", described(trained.unit),
                " in training, so its scale is in doubt; write it as the training rows did");
  }
  if (!unit.empty()) trained.unit = unit;
  return numbers;
}

Categories Binding::match_categories(std::size_t j, Column column, const Origin& origin) {
  const auto* times = std::get_if<Times>(&column.cells);
  const bool are_durations = times != nullptr && times->format.kind == TimeKind::duration;
  const Dictionary known =
      are_durations ? as_clock_texts(schema_[j].categories) : schema_[j].categories;
  column.cells = as_categories({{}, std::move(column.cells)});
  auto& given = std::get<Categories>(column.cells);
  given.name_as_in(known);
  const MissingMarkers missing(options_, column.name);
  std::vector<Code> matches;
  for (const std::string& name : given.names.entries()) {
    // A category that the model knows is never missing, even if it is NA.
    const bool is_marker = missing.has(trim(name));
    const auto found = is_marker ? known.find_exact(name) : known.find(name, options_.decimal);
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

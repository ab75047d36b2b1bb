#include "table/binding.hpp"

#include <algorithm>

#include "frame/conversions.hpp"
#include "frame/features.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/times.hpp"

namespace ordkit::lab {
namespace {

bool holds_only_numbers(const Column& column, const MissingMarkers& missing) {
  const auto is_no_text = [&](const std::string& name) {
    return is_number(name) || missing.has(name);
  };
  return column.categories() == nullptr ||
         std::ranges::all_of(column.categories()->names.entries(), is_no_text);
}

}  // namespace

Binding::Binding(Schema schema, const Source& source, Unseen unseen)
    : schema_(std::move(schema)), options_(source.options()), unseen_(unseen) {
  std::vector<std::string> names;
  for (ColumnType& type : schema_) {
    if (options_.dates != DateOrder::detect) type.time.order = options_.dates;
    if (!type.is_used) continue;
    names.push_back(type.name);
    requests_.push_back(
        {.prefer = type.kind == ColumnKind::number ? Prefer::numbers : Prefer::text});
  }
  const std::vector<std::size_t> places = source.columns().needed(names);
  for (std::size_t j = 0; j < places.size(); ++j) requests_[j].column = places[j];
}

Frame Binding::conform(Frame batch, const Context& context) {
  const std::size_t rows = batch.rows();
  Frame conformed{.origin = std::move(batch.origin)};
  const Origin& origin = conformed.origin;
  auto given = std::make_move_iterator(batch.columns.begin());
  for (ColumnType& type : schema_) {
    Column column =
        type.is_used ? *given++ : Column{type.name, Numbers{std::vector(rows, missing_value)}};
    auto& cells = conformed.columns.emplace_back(Column{type.name}).cells;
    if (type.kind == ColumnKind::number) {
      cells = as_numbers(std::move(column), origin, options_);
    } else if (type.kind == ColumnKind::category) {
      cells = match_categories(type, std::move(column), origin, context);
    } else {
      cells = match_times(type, std::move(column), origin, context);
    }
  }
  return conformed;
}

Categories Binding::match_categories(const ColumnType& type, Column column, const Origin& origin,
                                     const Context& context) {
  column.cells = as_categories({{}, std::move(column.cells)});
  auto& given = std::get<Categories>(column.cells);
  const MissingMarkers missing(options_);
  std::vector<Code> matches;
  for (const std::string& name : given.names.entries()) {
    // A category that the model knows is never missing, even if it is NA.
    const bool is_marker = missing.has(trim(name));
    const auto found =
        is_marker ? type.categories.find_exact(name) : type.categories.find(name, options_.decimal);
    const Code otherwise = is_marker ? missing_code : unseen_code;
    matches.push_back(found ? static_cast<Code>(*found) : otherwise);
  }
  if (unseen_ == Unseen::warn) warn_of_unseen(column, matches, origin, context);
  given.recode(matches, type.categories);
  return std::move(given);
}

Times Binding::match_times(ColumnType& type, Column column, const Origin& origin,
                           const Context& context) const {
  const MissingMarkers missing(options_);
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

/// Of each where it first stands, and of only the first few in all.
void Binding::warn_of_unseen(const Column& column, const std::vector<Code>& matches,
                             const Origin& origin, const Context& context) {
  constexpr std::size_t most_warnings = 10;
  const Categories& given = *column.categories();
  for (std::size_t c = 0; c < matches.size() && warned_of_.size() <= most_warnings; ++c) {
    if (matches[c] != unseen_code) continue;
    const std::size_t row = given.first_row_of(c);
    if (row == given.codes.size() || !warned_of_.emplace(column.name, given.names[c]).second)
      continue;
    context.warn(warned_of_.size() > most_warnings
                     ? origin.source + " has more categories that were not seen in training"
                     : origin.cell(row, column) +
                           " was not seen in training, and counts as average");
  }
}

Frame read_conformed(Source& source, const Schema& schema, const Context& context, Unseen unseen) {
  Binding binding(schema, source, unseen);
  return binding.conform(source.read_all(binding.requests(), context), context);
}

Matrix features_for(const Schema& schema, Frame frame, const Context& context, Unseen unseen) {
  return to_matrix(read_conformed(*open_source(std::move(frame)), schema, context, unseen),
                   context);
}

}  // namespace ordkit::lab

#include "table/typing.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "frame/conversions.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/times.hpp"

namespace ordkit::lab {
namespace {

bool is_upper_case_code(std::string_view name) {
  return name.size() >= 2 && name.size() <= 5 &&
         std::ranges::all_of(name, [](char letter) { return letter >= 'A' && letter <= 'Z'; });
}

/// Among codes such as EU and APAC, NA may be one too. It is kept apart if other cells are missing.
/// If none is, the missing values are a category of their own, so nothing is lost either way.
Categories without_markers(Column column, const ReadOptions& options, const Context& context) {
  const MissingMarkers missing(options);
  const Categories* texts = column.categories();
  if (texts == nullptr || options.missing ||
      std::ranges::count(texts->names.entries(), "NA") == 0) {
    return tidy_categories(std::move(column), missing);
  }
  const std::vector<std::string>& names = texts->names.entries();
  const auto markers =
      std::ranges::count_if(names, [&](const std::string& name) { return missing.has(name); });
  const bool has_codes =
      markers < std::ssize(names) &&
      std::ranges::all_of(
          names,
          [&](const std::string& name) { return missing.has(name) || is_upper_case_code(name); });
  const bool is_code =
      has_codes && (markers > 1 || std::ranges::count(texts->codes, missing_code) > 0);
  if (is_code) {
    context.note(concat("in ", quote(column.name),
                        ", NA is a category, since other cells are the missing ones"));
  }
  return tidy_categories(std::move(column), missing, is_code ? "NA" : "");
}

/// Digits with a leading zero are a code, and then so are all the digits beside them.
bool are_codes(const Dictionary& names) {
  const auto is_code = [](const std::string& name) {
    return has_leading_zero(name) && is_digits(name);
  };
  const auto is_fraction = [](const std::string& name) {
    const auto number = parse_number(name);
    return number && number->value != std::floor(number->value);
  };
  return std::ranges::any_of(names.entries(), is_code) &&
         std::ranges::none_of(names.entries(), is_fraction);
}

/// Many different values with one unit, such as "12 kg", are measurements and not categories.
bool are_quantities(const std::vector<std::string_view>& texts) {
  constexpr std::size_t most_categories = 10;
  const auto unit = unit_of_quantity(texts.front());
  return unit && texts.size() > most_categories &&
         std::ranges::all_of(texts,
                             [&](std::string_view text) { return unit_of_quantity(text) == unit; });
}

/// A column of names may well hold the odd number; but a word or two, however often, stand where
/// numbers are missing.
bool are_names(const Categories& column, DecimalMark decimal) {
  const std::vector<std::size_t> counts = column.counts();
  std::vector<std::string_view> texts;
  std::size_t text_cells = 0;
  std::size_t number_cells = 0;
  for (std::size_t c = 0; c < counts.size(); ++c) {
    const bool is_text = !parse_number(column.names[c], decimal);
    (is_text ? text_cells : number_cells) += counts[c];
    if (is_text) texts.emplace_back(column.names[c]);
  }
  return !texts.empty() && !are_quantities(texts) &&
         (number_cells == 0 || (text_cells > 9 * number_cells && texts.size() > 2));
}

std::optional<TimeKind> kind_of_times(const Column& column, const Context& context) {
  constexpr std::size_t few = 20;
  const Dictionary& names = column.categories()->names;
  const auto has_eight_digits = [](const std::string& name) { return name.size() == 8; };
  if (std::ranges::all_of(names.entries(), has_eight_digits) && are_compact_dates(names)) {
    return TimeKind::date;
  }
  // A few that are not times are mistakes among many, but among few they may all be labels.
  const auto [kind, share] = guess_times(names);
  if (share == 1 || (share >= 0.9 && names.size() > few)) return kind;
  if (share > 0.5 && kind == TimeKind::date) {
    context.warn(
        concat(quote(column.name), " holds dates and other text, so each is used as a category"));
  }
  return std::nullopt;
}

/// Each set of spellings is named by its commonest.
void merge_spellings(Column& column, const Context& context) {
  auto& categories = std::get<Categories>(column.cells);
  const Dictionary& spellings = categories.names;
  const std::vector<std::size_t> counts = categories.counts();
  Interner keys;
  std::vector<Code> merged;
  std::vector<std::size_t> commonest;
  for (std::size_t c = 0; c < spellings.size(); ++c) {
    merged.push_back(keys.code_of(spelling_key(spellings[c])));
    if (commonest.size() < keys.size()) {
      commonest.push_back(c);
      continue;
    }
    std::size_t& leader = commonest[static_cast<std::size_t>(merged.back())];
    if (keys.size() == c) {
      context.note(concat("in ", quote(column.name), ", spellings such as ",
                          quote(spellings[leader]), " and ", quote(spellings[c]),
                          " count as one category"));
    }
    if (std::tie(counts[c], spellings[c]) > std::tie(counts[leader], spellings[leader])) leader = c;
  }
  std::vector<std::string> names;
  for (const std::size_t c : commonest) names.push_back(spellings[c]);
  categories.recode(merged, Dictionary(std::move(names), Spelling::loose));
}

/// Such as 20241231, which a source gives as a number.
bool may_be_compact_dates(const Column& column) {
  return std::ranges::none_of(column.values(), [](double value) {
    return value < 1e7 || value >= 1e8 || value > std::floor(value);
  });
}

}  // namespace

Column infer_kind(Column column, const Origin& origin, const ReadOptions& options,
                  const Context& context) {
  const std::string name = column.name;
  if (const auto* times = std::get_if<Times>(&column.cells)) {
    const TimeFormat format = times->format;
    return {name, Times{as_numbers(std::move(column), origin, options).values, format}};
  }
  if (column.kind() == ColumnKind::number) {
    column.cells = as_numbers({name, std::move(column.cells)}, origin, options);
    if (!may_be_compact_dates(column)) return column;
  }

  const std::string remedy =
      ". If the column holds categories, say so with --categorical " + quote(name);
  Column texts{name, without_markers(std::move(column), options, context)};
  if (const auto kind = kind_of_times(texts, context)) {
    const TimeFormat format{.kind = *kind, .order = options.dates, .is_text = true};
    return {name, parse_times(texts, format, origin, context, remedy)};
  }
  if (!are_codes(texts.categories()->names) && !are_names(*texts.categories(), options.decimal)) {
    return {name, as_numbers(std::move(texts), origin, options, remedy)};
  }
  merge_spellings(texts, context);
  return texts;
}

Column declared_categories(Column column, const ReadOptions& options, const Context& context) {
  std::string name = column.name;
  return {std::move(name), without_markers(std::move(column), options, context)};
}

void sort_categories(Categories& column) {
  const Dictionary& names = column.names;
  std::vector<std::pair<double, std::string>> keys;
  for (const std::string& name : names.entries()) {
    keys.emplace_back(parse_number(name).value_or(Numeral{HUGE_VAL}).value, fold_case(name));
  }
  std::vector<std::size_t> order = all_rows(keys.size());
  std::ranges::sort(order, [&](std::size_t a, std::size_t b) {
    const auto by_key = keys[a] <=> keys[b];
    return std::is_neq(by_key) ? std::is_lt(by_key) : names[a] < names[b];
  });
  std::vector<Code> places(order.size());
  std::vector<std::string> sorted;
  for (const std::size_t c : order) {
    places[c] = static_cast<Code>(sorted.size());
    sorted.push_back(names[c]);
  }
  column.recode(places, Dictionary(std::move(sorted), names.spelling()));
}

}  // namespace ordkit::lab

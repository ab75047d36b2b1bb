#include "table/typing.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>
#include <tuple>

#include "frame/conversions.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/times.hpp"
#include "table/time_typing.hpp"
#include "text/quantities.hpp"

namespace ordkit::lab {
namespace {

bool is_upper_case_code(std::string_view name) {
  return name.size() >= 2 && name.size() <= 5 &&
         std::ranges::all_of(name, [](char letter) { return letter >= 'A' && letter <= 'Z'; });
}

/// Among codes such as EU and APAC, NA may be one too. It is kept apart if other cells are missing.
/// If none is, the missing values are a category of their own, so nothing is lost either way.
Categories without_markers(Column column, const ReadOptions& options, const Context& context) {
  const MissingMarkers missing(options, column.name);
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
  if (has_codes) {
    context.note(concat("in ", quote(column.name),
                        is_code ? ", NA is a category, since other cells are the missing ones"
                                : ", NA counts as missing, and is learned as such; if it is a "
                                  "code, pass --missing ''"));
  }
  return tidy_categories(std::move(column), missing, is_code ? "NA" : "");
}

/// Digits with a leading zero are codes, and then so are all the digits beside them. A rare one
/// counts only among values that are as long and that repeat: in any other column, it is a padded
/// number.
bool are_codes(const Column& column, const Context& context) {
  const Categories& cells = *column.categories();
  const std::vector<std::string>& names = cells.names.entries();
  const auto is_padded = [](const std::string& name) {
    return has_leading_zero(name) && is_digits(name);
  };
  const auto is_signed_or_fraction = [](const std::string& name) {
    return !is_digits(name) && is_number(name);
  };
  const auto first = std::ranges::find_if(names, is_padded);
  if (first == names.end() || std::ranges::any_of(names, is_signed_or_fraction)) return false;
  const std::vector<std::size_t> counts = cells.counts();
  std::size_t rows = 0;
  std::size_t padded = 0;
  std::size_t as_long = 0;
  for (std::size_t c = 0; c < names.size(); ++c) {
    rows += counts[c];
    padded += is_padded(names[c]) ? counts[c] : 0;
    as_long += names[c].size() == first->size() ? counts[c] : 0;
  }
  if (50 * padded < rows && (10 * as_long < 9 * rows || 2 * names.size() > rows)) return false;
  context.note(concat(quote(column.name), " holds codes and not numbers, since ", quote(*first),
                      " has a leading zero"));
  return true;
}

/// What a column's distinct texts look like.
class Census {
public:
  Census(const Column& column, const ReadOptions& options) {
    const MissingMarkers missing(options, column.name);
    const Categories& texts = *column.categories();
    const std::vector<std::size_t> counts = texts.counts();
    for (std::size_t c = 0; c < counts.size(); ++c) {
      if (missing.has_among_numbers(texts.names[c])) continue;
      const auto quantity = split_quantity(texts.names[c]);
      if (!quantity) {
        words_.add(counts[c]);
        continue;
      }
      (quantity->unit.empty() ? bare_ : with_unit_).add(counts[c]);
      if (!quantity->unit.empty()) units_.insert(quantity->unit);
      has_spaces_ = has_spaces_ || texts.names[c].find(' ') != std::string::npos;
      has_fractions_ = has_fractions_ || quantity->figures.find('.') != std::string::npos;
    }
  }

  /// A column of names may well hold the odd number; but a word or two, however often, stand where
  /// numbers are missing.
  [[nodiscard]] bool are_names() const {
    Kind words = words_;
    std::size_t number_rows = bare_.rows;
    if (are_units_meant()) {
      number_rows += with_unit_.rows;
    } else {
      words = {words.distinct + with_unit_.distinct, words.rows + with_unit_.rows};
    }
    return number_rows == 0 || (words.rows > 9 * number_rows && words.distinct > 2);
  }

  /// If so, they would make poor categories.
  [[nodiscard]] bool are_measurements() const {
    const std::size_t texts = words_.distinct + (are_units_meant() ? 0 : with_unit_.distinct);
    return texts <= 2 && (has_fractions_ || with_unit_.distinct > few || bare_.distinct > 2 * few);
  }

private:
  static constexpr std::size_t few = 10;

  struct Kind {
    std::size_t distinct = 0;
    std::size_t rows = 0;

    void add(std::size_t count) {
      ++distinct;
      rows += count;
    }
  };

  /// Beside "placebo", some doses are labels. So are 3G and 4G; and seats such as 12A and 7B,
  /// however many.
  [[nodiscard]] bool are_units_meant() const {
    const auto is_letter = [](const std::string& unit) {
      return unit.size() == 1 && std::isalpha(static_cast<unsigned char>(unit[0])) != 0;
    };
    const bool could_be_codes = !has_spaces_ && std::ranges::all_of(units_, is_letter);
    if (with_unit_.distinct <= (words_.distinct == 0 ? few : 3 * few)) {
      return units_.size() == 1 && words_.distinct == 0 && !could_be_codes;
    }
    return words_.distinct < with_unit_.distinct / 2 && units_.size() <= (could_be_codes ? 1 : 3);
  }

  Kind words_, bare_, with_unit_;
  std::set<std::string> units_;
  bool has_fractions_ = false;
  bool has_spaces_ = false;
};

/// One value, where there is any, says only that it is there, as a tick on a form does.
bool is_single_valued(std::span<const double> values) {
  const auto is_known = [](double value) { return !std::isnan(value); };
  const auto first = std::ranges::find_if(values, is_known);
  return std::none_of(first, values.end(),
                      [&](double value) { return is_known(value) && value != *first; });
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
                          " count as one category, unless --categorical names the column"));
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
    if (is_single_valued(column.values())) return {name, as_categories(std::move(column))};
    if (!may_be_compact_dates(column)) return column;
  }

  const std::string remedy =
      ". If the column holds categories, say so with --categorical " + quote(name);
  Column texts{name, without_markers(std::move(column), options, context)};
  if (texts.categories()->value_labels.empty()) {
    if (auto times = infer_times(texts, origin, options, context)) return {name, std::move(*times)};
    const Census census(texts, options);
    if (!are_codes(texts, context) && !census.are_names()) {
      Numbers numbers = as_numbers(texts, origin, options, census.are_measurements() ? "" : remedy);
      if (!is_single_valued(numbers.values)) {
        if (!numbers.format.unit.empty()) {
          context.note(
              concat(quote(name), " is read as numbers, in the unit ", quote(numbers.format.unit)));
        }
        return {name, std::move(numbers)};
      }
    }
  }
  merge_spellings(texts, context);
  return texts;
}

Column declared_categories(Column column, const ReadOptions& options, const Context& context) {
  std::string name = column.name;
  return {std::move(name), without_markers(std::move(column), options, context)};
}

void sort_categories(Categories& column) {
  if (column.has_declared_order) return;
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

#include "table/target.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "frame/conversions.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/limits.hpp"
#include "ordkit/lab/output.hpp"
#include "table/label_order.hpp"

namespace ordkit::lab {
namespace {

/// Such as 0.3 and 0.30000000000000004, or 0.1 in single precision.
bool differ_only_by_noise(double a, double b) {
  const double gap = std::abs(a - b);
  if (a == std::floor(a) && b == std::floor(b)) return gap == 0;
  return gap <= 1e-7 * std::max(std::abs(a), std::abs(b)) || (a * b == 0 && gap < 1e-12);
}

/// Sorted. Of those that differ only by noise, it keeps the one that is shortest to write.
std::vector<double> distinct_levels(std::vector<double> numbers) {
  std::ranges::sort(numbers);
  std::vector<double> kept;
  for (const double number : numbers) {
    if (kept.empty() || !differ_only_by_noise(kept.back(), number)) {
      kept.push_back(number);
    } else if (to_text(number).size() < to_text(kept.back()).size()) {
      kept.back() = number;
    }
  }
  return kept;
}

std::optional<std::size_t> place_despite_noise(const Levels& levels, double number) {
  const auto found = std::ranges::find_if(levels.labels, [&](const std::string& label) {
    const auto level = parse_number(label);
    return level && differ_only_by_noise(level->value, number);
  });
  return found == levels.labels.end() ? std::nullopt
                                      : std::optional<std::size_t>(found - levels.labels.begin());
}

struct LabelsInUse {
  explicit LabelsInUse(const Target& target) {
    const MissingMarkers missing(target.options, target.column.name);
    const Categories& column = *target.column.categories();
    const std::vector<std::size_t> counts = column.counts();
    for (std::size_t c = 0; c < counts.size(); ++c) {
      const std::string_view label = trim(column.names[c]);
      if (counts[c] == 0 || missing.has_among_numbers(label)) continue;
      if (const auto number = parse_number(label, target.options.decimal)) {
        numbers.push_back(number->value);
      } else {
        texts.push_back(c);
      }
    }
    numbers = distinct_levels(std::move(numbers));
  }

  /// One spelling of each.
  [[nodiscard]] std::vector<std::string> spelled(const Categories& column) const {
    std::vector<std::string> labels = Levels::of_numbers(numbers).labels;
    std::set<std::string> keys;
    for (const std::size_t c : texts) {
      if (keys.insert(fold_case(column.names[c])).second) {
        labels.push_back(compose(column.names[c]));
      }
    }
    return labels;
  }

  std::vector<double> numbers;     ///< Distinct and sorted.
  std::vector<std::size_t> texts;  ///< The categories that are no numbers.
};

[[noreturn]] void refuse_texts(const Target& target, const LabelsInUse& labels) {
  const Categories& column = *target.column.categories();
  if (labels.numbers.size() >= labels.texts.size() && !labels.texts.empty()) {
    throw Error(
        target.origin.cell(column.first_row_of(labels.texts.front()), target.column),
        " is not a number like the other levels; correct it, mark it with --missing, or list the "
        "levels in order with --levels");
  }
  std::vector<std::string> all = Levels::of_numbers(labels.numbers).labels;
  for (const std::size_t c : labels.texts) all.push_back(column.names[c]);
  std::ranges::sort(all);
  throw UsageError(target.origin.source, ": the levels in ", quote(target.column.name),
                   " are words (", list_some(all, 30),
                   "); give their order, lowest first, with --levels");
}

/// What to type so that these labels are missing values.
std::string missing_option(const Target& target, const std::vector<std::string>& labels) {
  const ValueLabels& stored = target.column.categories()->value_labels;
  const auto as_item = [&](const std::string& label) {
    if (stored.contains(label)) return to_text(stored.at(label));
    return label.find(',') == std::string::npos ? label : concat("\"", label, "\"");
  };
  return "--missing " + shell_word(concat(target.column.name, "=", join(labels, ",", as_item)));
}

void refuse_as_no_answer(const Target& target, const std::vector<std::string>& labels) {
  if (labels.empty()) return;
  throw Error(target.origin.source, ": the target ", quote(target.column.name), " has ",
              list_some(labels),
              ", apart from its other levels. If that stands for no answer, pass ",
              missing_option(target, labels), "; if not, list the levels with --levels");
}

std::vector<std::string> labels_at(const std::vector<double>& codes, const Levels& coded) {
  std::vector<std::string> labels;
  for (const double code : codes) labels.push_back(coded.labels[coded.place_of(code)]);
  return labels;
}

void refuse_no_answer_codes(const Target& target, const Levels& coded) {
  refuse_as_no_answer(target, labels_at(no_answer_codes(coded.values), coded));
}

/// Refuses the codes that surely stand for no answer, and warns of those that may.
void screen_codes(const Target& target, const Levels& coded, const Context& context) {
  refuse_no_answer_codes(target, coded);
  const std::vector<std::string> doubtful = labels_at(near_no_answer_codes(coded.values), coded);
  if (doubtful.empty()) return;
  context.warn(concat(target.origin.source, ": the target ", quote(target.column.name), " has ",
                      join(doubtful), " after a gap; if that stands for no answer, pass ",
                      missing_option(target, doubtful)));
}

void refuse_non_answers(const Target& target, std::vector<std::string> labels) {
  std::erase_if(labels, std::not_fn(says_no_answer));
  refuse_as_no_answer(target, labels);
}

Levels levels_of_labels(const Target& target, const std::vector<std::string>& labels,
                        const Context& context) {
  const auto order = labels.size() <= max_levels
                         ? plain_order(labels, target.column.categories()->value_labels)
                         : std::nullopt;
  if (!order) refuse_texts(target, LabelsInUse(target));
  Levels levels{.values = codes_of(*order)};
  for (const OrderedLabel& level : *order) levels.labels.push_back(level.label);
  refuse_non_answers(target, levels.labels);
  screen_codes(target, levels, context);
  std::ranges::transform(*order, levels.values.begin(), &OrderedLabel::value);
  context.note(concat("the levels of ", quote(target.column.name), ", lowest first, are ",
                      list_some(levels.labels, 30)));
  return levels;
}

bool is_continuous(const std::vector<double>& values, std::size_t rows) {
  const bool mostly_distinct = 2 * values.size() > rows;
  const bool whole =
      std::ranges::all_of(values, [](double value) { return value == std::floor(value); });
  if (!whole) return values.size() > 100 || (values.size() > 10 && mostly_distinct);
  // A long scale with few rows at each level, unlike a price or a count, has hardly any holes.
  const bool scattered = values.back() - values.front() > 3 * static_cast<double>(values.size());
  return mostly_distinct && values.size() > (scattered ? 30 : 150);
}

/// A spreadsheet's closing total or average would become a level, and wreck every error.
void refuse_summary_rows(const Target& target, std::span<const double> values) {
  constexpr std::size_t most_summaries = 3;
  constexpr double fewest_rows = 10;
  double count = 0;
  double sum = 0;
  double largest = 0;
  bool all_whole = true;
  for (std::size_t row = 0; row < values.size(); ++row) {
    const double value = values[row];
    if (std::isnan(value)) continue;
    const bool is_whole = value == std::floor(value);
    if (row + most_summaries >= values.size() && count >= fewest_rows) {
      const bool is_total =
          std::abs(value - sum) < 1e-6 && std::abs(value) > 3 * largest && largest > 0;
      const bool is_mean = all_whole && !is_whole && std::abs(value - sum / count) <= 0.05;
      if ((is_total || is_mean) && std::ranges::count(values.subspan(row), value) == 1) {
        throw Error(
            target.origin.place(row, target.column), ": ", value, " is the ",
            is_total ? "total" : "average",
            " of the rows above; remove the row, or if it is a level, list them all with --levels");
      }
    }
    ++count;
    sum += value;
    largest = std::max(largest, std::abs(value));
    all_whole = all_whole && is_whole;
  }
}

}  // namespace

Levels Target::infer_levels(const Context& context) const {
  const LabelsInUse labels(*this);
  if (Categories stored = *column.categories(); !stored.value_labels.empty()) {
    stored.drop_unused_names();
    const auto is_labelled = [&](const std::string& name) {
      return stored.value_labels.contains(name);
    };
    if (std::ranges::all_of(stored.names.entries(), is_labelled) && stored.names.size() > 0) {
      return levels_of_labels(*this, stored.names.entries(), context);
    }
    // A scale with labels on only some of its points is its numbers.
    refuse_non_answers(*this, stored.names.entries());
    stored.use_stored_numbers();
    return Target{{column.name, std::move(stored)}, origin, options}.infer_levels(context);
  }
  if (!labels.texts.empty()) {
    return levels_of_labels(*this, labels.spelled(*column.categories()), context);
  }
  const Numbers cells = as_numbers(column, origin, options);
  const std::vector<double>& values = labels.numbers;
  const std::string target = concat(origin.source, ": the target ", quote(column.name));
  if (values.empty()) throw Error(target, " is empty in every row");
  if (values.size() == 1) {
    throw Error(target, " has only one level, ", values[0], "; a model needs rows of two or more");
  }
  if (values.size() > max_levels) {
    throw Error(target, " has more than ", max_levels,
                " distinct values, the most levels allowed, and looks continuous; group it into "
                "levels first");
  }
  if (is_continuous(values, column.size())) {
    throw Error(target, " looks continuous, with ", values.size(), " distinct values such as ",
                values[1], " in ", column.size(),
                " rows; group it into levels first, or list them with --levels");
  }
  refuse_summary_rows(*this, cells.values);

  Levels levels = Levels::of_numbers(values);
  screen_codes(*this, levels, context);

  // A user would want +1 or 01 back in that form.
  const Dictionary plain(levels.labels);
  for (const std::string& label : column.categories()->names.entries()) {
    if (!label.starts_with('+') && !has_leading_zero(label)) continue;
    if (const auto level = plain.find(label, options.decimal)) {
      levels.labels[*level] = without_zero_fraction(label);
    }
  }
  return levels;
}

Levels Target::widen(const Levels& levels) const {
  LabelsInUse labels(*this);
  const bool are_numbers = labels.texts.empty() && column.categories()->value_labels.empty() &&
                           std::ranges::all_of(levels.labels, is_number);
  if (!are_numbers || labels.numbers.size() > max_levels) return levels;
  const Numbers cells = as_numbers(column, origin, options);
  std::erase_if(labels.numbers,
                [&](double number) { return place_despite_noise(levels, number).has_value(); });
  labels.numbers.insert(labels.numbers.end(), levels.values.begin(), levels.values.end());
  Levels wider = Levels::of_numbers(labels.numbers);
  if (wider.size() > levels.size()) {
    refuse_summary_rows(*this, cells.values);
    if (no_answer_codes(levels.values).empty()) refuse_no_answer_codes(*this, wider);
  }
  for (std::size_t k = 0; k < levels.size(); ++k) {
    wider.labels[wider.place_of(levels.values[k])] = levels.labels[k];
  }
  return wider.size() <= max_levels ? wider : levels;
}

std::vector<Rank> Target::ranks(const Levels& levels) const {
  const MissingMarkers missing(options, column.name);
  const Dictionary known(levels.labels, Spelling::any_case);
  Categories labels = *column.categories();
  labels.drop_unused_names();
  labels.name_as_in(known);
  std::vector<Rank> by_label;
  for (const std::string& label : labels.names.entries()) {
    auto level = known.find(label, options.decimal);
    if (const auto number = level ? std::nullopt : parse_number(trim(label), options.decimal)) {
      level = place_despite_noise(levels, number->value);
    }
    if (!level && !missing.has_among_numbers(trim(label))) {
      throw Error(origin.cell(labels.first_row_of(by_label.size()), column),
                  " is not one of the levels (", list_some(levels.labels, 30),
                  "); correct it, mark it with --missing, or add it to --levels when fitting");
    }
    by_label.push_back(level ? static_cast<Rank>(*level) : no_rank);
  }
  static_assert(no_rank == missing_code);
  labels.recode(by_label, known);
  return std::move(labels.codes);
}

}  // namespace ordkit::lab

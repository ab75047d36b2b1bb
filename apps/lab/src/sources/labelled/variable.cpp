#include "sources/labelled/variable.hpp"

#include <tsl/robin_map.h>
#include <tsl/robin_set.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "frame/conversions.hpp"
#include "ordkit/host/usage_error.hpp"
#include "text/quantities.hpp"

namespace ordkit::lab {
namespace {

/// As when a column of doses or years was made a factor. The labels are then the values, and the
/// codes only number them.
bool are_numbered_quantities(const std::map<double, std::string>& labels) {
  std::set<std::string> units;
  double next = labels.begin()->first;
  for (const auto& [code, label] : labels) {
    const auto quantity = split_quantity(label);
    if (!quantity || code != next++) return false;
    units.insert(quantity->unit);
  }
  return units.size() == 1;
}

void refuse_numbers_as_labels(const std::string& name,
                              const std::map<double, std::string>& labels) {
  for (const auto& [code, label] : labels) {
    if (parse_number(label).value_or(Numeral{code}).value == code) continue;
    throw Error("the column ", quote(name), " should hold numbers, but stores ", code,
                " for the label ", quote(label),
                ", so it could mean either; save it with the numbers that are meant");
  }
}

std::set<double> distinct_values(const std::vector<double>& numbers) {
  tsl::robin_set<double> seen;
  for (const double number : numbers) {
    if (!std::isnan(number)) seen.insert(number);
  }
  return {seen.begin(), seen.end()};
}

bool have_labels(const std::vector<double>& numbers, const std::map<double, std::string>& labels) {
  tsl::robin_set<double> codes;
  for (const auto& [code, label] : labels) codes.insert(code);
  return std::ranges::all_of(
      numbers, [&](double number) { return std::isnan(number) || codes.contains(number); });
}

/// In the order of their codes. A value without a label is named by its number.
Categories labelled_categories(const std::vector<double>& numbers,
                               const std::map<double, std::string>& labels) {
  Categories categories{.has_declared_order = true};
  for (const auto& [code, label] : labels) categories.value_labels.emplace(label, code);
  Interner names;
  tsl::robin_map<double, Code> category_of;
  for (const double number : distinct_values(numbers)) {
    const auto label = labels.find(number);
    category_of[number] = names.code_of(label == labels.end() ? to_text(number) : label->second);
  }
  for (const double number : numbers) {
    categories.codes.push_back(std::isnan(number) ? missing_code : category_of[number]);
  }
  categories.names = Dictionary(std::move(names).release());
  return categories;
}

}  // namespace

Column Variable::column_of(const StoredValues& values, const LabelSet& labels, Prefer prefer,
                           const ReadOptions& options) const {
  if (is_text) {
    Categories texts{values.codes,
                     Dictionary({values.texts.texts().begin(), values.texts.texts().end()})};
    rename_categories(texts, [&](const std::string& text) {
      return labels.of_text.contains(text) ? labels.of_text.at(text) : text;
    });
    return {name, std::move(texts)};
  }
  std::vector<double> numbers = values.numbers;
  if (time) {
    for (double& number : numbers) number = time->days(number);
    return {name, Times{std::move(numbers), {.kind = time->kind}}};
  }
  if (labels.of_number.empty()) return {name, Numbers{std::move(numbers)}};

  // --missing may name a code or its label.
  const MissingMarkers missing(options, name);
  std::set<double> blanked(missing.numbers().begin(), missing.numbers().end());
  for (const auto& [code, label] : labels.of_number) {
    if (missing.has(label)) blanked.insert(code);
  }
  std::ranges::replace_if(
      numbers, [&](double number) { return !std::isnan(number) && blanked.contains(number); },
      missing_value);

  const bool are_all_labelled = have_labels(numbers, labels.of_number);
  const bool labels_are_values = are_all_labelled && are_numbered_quantities(labels.of_number);
  const bool wants_numbers = prefer == Prefer::either ? !are_all_labelled : prefer != Prefer::text;
  if (wants_numbers && !labels_are_values) {
    if (are_all_labelled) refuse_numbers_as_labels(name, labels.of_number);
    return {name, Numbers{std::move(numbers)}};
  }
  Categories categories = labelled_categories(numbers, labels.of_number);
  if (labels_are_values) categories.value_labels.clear();
  return {name, std::move(categories)};
}

}  // namespace ordkit::lab

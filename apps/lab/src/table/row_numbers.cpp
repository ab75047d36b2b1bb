#include "table/row_numbers.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <regex>

#include "ordkit/sdk/row_sets.hpp"

namespace ordkit::lab {
namespace {

bool is_named(const Column& column, const std::regex& pattern) {
  constexpr std::size_t longest = 100;
  return column.name.size() <= longest && std::regex_search(column.name, pattern);
}

/// One of the words, apart from other letters.
std::regex any_word(const std::string& words) {
  return std::regex("(^|[^a-z])(" + words + ")s?($|[^a-z])", std::regex::icase);
}

struct Names {
  std::regex key = any_word("id|idx|seqn|rowname|unnamed: 0");
  std::regex camel_case_key{"[a-z](ID|Id)$"};
  std::regex likely_key = any_word(
      "no|nr|num|number|index|row|key|serial|ref|obs|case|record|sample|subject|respondent|patient|"
      "participant");
  std::regex measurement =
      any_word("rank|ranking|place|position|seed|year|month|week|day|age|dose");
};

std::vector<double> steps_of(std::span<const double> values) {
  std::vector<double> steps;
  for (std::size_t i = 1; i < values.size(); ++i) {
    steps.push_back(std::abs(values[i] - values[i - 1]));
  }
  std::ranges::sort(steps);
  return steps;
}

/// Numbers that are given out, with holes or in batches, have steps of one size throughout. Sorted
/// measurements crowd together in one part of their range, and straggle at its ends.
bool has_even_steps(std::span<const double> values) {
  constexpr std::size_t parts = 5;
  const auto rows = static_cast<double>(values.size());
  const std::vector<double> all = steps_of(values);
  const bool has_jump =
      all.back() > std::abs(values.back() - values.front()) / rows * (std::log(rows) + 6);
  if (has_jump && all[all.size() / 2] > 3) return false;

  std::vector<double> typical_steps;
  const std::size_t size = values.size() / parts;
  for (std::size_t part = 0; part < parts; ++part) {
    std::vector<double> steps = steps_of(values.subspan(part * size, size));
    // A mean, but for the jump from one batch to the next.
    steps.resize(steps.size() - steps.size() / 10);
    typical_steps.push_back(std::reduce(steps.begin(), steps.end()) /
                            static_cast<double>(steps.size()));
  }
  const auto [least, most] = std::ranges::minmax(typical_steps);
  return most <= least * std::exp(0.3 + 5 / std::sqrt(rows / parts));
}

}  // namespace

bool numbers_the_rows(const Column& column) {
  constexpr std::size_t fewest_rows = 20;
  const auto is_fraction = [](double value) { return value > std::floor(value); };
  if (column.kind() != ColumnKind::number || column.size() < fewest_rows ||
      std::ranges::any_of(column.values(), is_fraction)) {
    return false;
  }
  std::vector<double> values(column.values().begin(), column.values().end());
  std::erase_if(values, [](double value) { return std::isnan(value); });
  const bool is_sorted =
      std::ranges::is_sorted(values) || std::ranges::is_sorted(values, std::greater{});
  const auto rows = static_cast<double>(column.size());
  const RowSets distinct =
      RowSets::by(values.size(), [&](std::size_t i) { return key_of(values[i]); });
  const double share = static_cast<double>(distinct.count()) / rows;
  if (distinct.count() < fewest_rows || share < 0.25) return false;

  // Copied rows repeat their numbers.
  static const Names names;
  if (is_named(column, names.key) || is_named(column, names.camel_case_key)) {
    return is_sorted || share >= 0.4;
  }
  if (share < 0.95 || is_named(column, names.measurement)) return false;
  if (is_named(column, names.likely_key) && share > 0.98) return true;
  if (is_sorted) {
    values.erase(std::ranges::unique(values).begin(), values.end());
    return has_even_steps(values);
  }
  // Shuffled: no measurement fills half its range with hardly a tie.
  const auto [lowest, highest] = std::ranges::minmax(values);
  return highest - lowest < 2 * rows && share > 0.98;
}

}  // namespace ordkit::lab

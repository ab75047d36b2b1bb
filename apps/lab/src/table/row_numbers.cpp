#include "table/row_numbers.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <regex>

#include "ordkit/sdk/row_sets.hpp"

namespace ordkit::lab {
namespace {

/// Such as id, patient_id, CaseID, Row and "Unnamed: 0".
bool is_named_as_key(const std::string& name) {
  static const std::regex whole_word(
      R"((^|[^a-z])(id|idx|seqn|serial|key|rownames?|unnamed: 0)$|^(id[^a-z].*|row|index|no|nr|obs|#)\.?$)",
      std::regex::icase);
  static const std::regex camel_case("[a-z](ID|Id)$");
  constexpr std::size_t longest = 100;
  return name.size() <= longest &&
         (std::regex_search(name, whole_word) || std::regex_search(name, camel_case));
}

/// Numbers that are given out, with holes or in batches, have steps of one size throughout. Sorted
/// measurements crowd together in one part of their range.
bool has_even_steps(std::span<const double> values) {
  constexpr std::size_t parts = 5;
  std::vector<double> typical_steps;
  for (std::size_t part = 0; part < parts; ++part) {
    std::vector<double> steps;
    for (std::size_t i = part * (values.size() - 1) / parts;
         i < (part + 1) * (values.size() - 1) / parts; ++i) {
      steps.push_back(std::abs(values[i + 1] - values[i]));
    }
    // A mean, but for the jump from one batch to the next.
    std::ranges::sort(steps);
    steps.resize(steps.size() - steps.size() / 10);
    typical_steps.push_back(std::reduce(steps.begin(), steps.end()) /
                            static_cast<double>(steps.size()));
  }
  const auto [least, most] = std::ranges::minmax(typical_steps);
  const double steps_in_part = static_cast<double>(values.size()) / parts;
  return most <= least * std::exp(0.3 + 5 / std::sqrt(steps_in_part));
}

}  // namespace

bool numbers_the_rows(const Column& column) {
  constexpr std::size_t fewest_rows = 20;
  const std::span<const double> values = column.values();
  if (column.kind() != ColumnKind::number || values.size() < fewest_rows ||
      std::ranges::any_of(values, [](double value) { return value != std::floor(value); })) {
    return false;
  }
  const auto rows = static_cast<double>(values.size());
  const auto distinct = [&] {
    return RowSets::by(values.size(), [&](std::size_t row) { return key_of(values[row]); }).count();
  };
  // Copied rows repeat their numbers.
  if (is_named_as_key(column.name)) return 5 * distinct() >= 2 * values.size();
  if (std::ranges::adjacent_find(values, std::greater_equal{}) == values.end() ||
      std::ranges::adjacent_find(values, std::less_equal{}) == values.end()) {
    return has_even_steps(values);
  }
  // Shuffled: no measurement fills half its range without a tie, but a ranking does.
  static const std::regex ranking("rank|place|position|seed", std::regex::icase);
  const auto [lowest, highest] = std::ranges::minmax(values);
  return highest - lowest >= rows - 1 && highest - lowest < 2 * rows &&
         !std::regex_search(column.name.substr(0, 100), ranking) && distinct() == values.size();
}

}  // namespace ordkit::lab

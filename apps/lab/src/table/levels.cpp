#include "ordkit/lab/levels.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <set>

#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/limits.hpp"
#include "text/cells.hpp"

namespace ordkit::lab {

Levels Levels::declared(const std::vector<std::string>& labels) {
  if (labels.size() < 2 || labels.size() > max_levels) {
    throw UsageError("--levels needs from 2 to ", max_levels, " levels, not ", labels.size());
  }
  Levels levels;
  std::set<std::string> seen;
  for (const std::string& label : labels) {
    const std::string& text = levels.labels.emplace_back(compose(label));
    const auto number = parse_number(text);
    if (number) levels.values.push_back(number->value);
    if (text.empty()) throw UsageError("--levels has an empty level");
    if (!seen.insert(number ? to_text(number->value) : text).second) {
      throw UsageError("--levels has ", quote(text), " twice");
    }
  }
  if (levels.values.size() == labels.size()) {
    if (std::ranges::is_sorted(levels.values)) return levels;
    // A scale such as 5, 3, 1 runs the other way, and keeps its distances.
    std::ranges::transform(levels.values, levels.values.begin(), std::negate{});
    if (std::ranges::is_sorted(levels.values)) return levels;
  }
  levels.values.resize(labels.size());
  std::iota(levels.values.begin(), levels.values.end(), 0.0);
  return levels;
}

Levels Levels::of_numbers(const std::vector<double>& numbers) {
  const std::set<double> distinct(numbers.begin(), numbers.end());
  Levels levels{.values = {distinct.begin(), distinct.end()}};
  for (const double value : levels.values) levels.labels.push_back(to_text(value));
  return levels;
}

bool Levels::are_falling_numbers() const {
  return std::ranges::equal(labels, values, [](const std::string& label, double value) {
    const auto number = parse_number(label);
    return number && number->value == -value;
  });
}

std::size_t Levels::place_of(double value) const {
  return static_cast<std::size_t>(std::ranges::lower_bound(values, value) - values.begin());
}

}  // namespace ordkit::lab

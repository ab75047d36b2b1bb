#include "text/clock.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <utility>

#include "text/cells.hpp"

namespace ordkit::lab {
namespace {

/// Takes pieces off the front of a text. A column may hold a million times, too many for <regex>.
class Scanner {
public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] bool done() const { return rest_.empty(); }

  /// `word` is in lower case, and matches in any.
  bool take(std::string_view word) {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    if (!std::ranges::equal(rest_.substr(0, word.size()), word, {}, lower, lower)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  /// From `fewest` to `most` digits, and then any fraction if that is allowed.
  std::optional<double> number(std::size_t fewest, std::size_t most, bool with_fraction = false) {
    std::size_t end = std::min(digits_from(0), most);
    if (end < fewest) return std::nullopt;
    const bool has_mark = end < rest_.size() && (rest_[end] == '.' || rest_[end] == ',');
    if (with_fraction && has_mark && digits_from(end + 1) > 0) end += 1 + digits_from(end + 1);
    const auto numeral = parse_number(rest_.substr(0, end));
    rest_.remove_prefix(end);
    return numeral ? std::optional(numeral->value) : std::nullopt;
  }

  void skip_spaces() {
    while (take(" ") || take("\u202f") || take("\u00a0")) continue;
  }

private:
  [[nodiscard]] std::size_t digits_from(std::size_t start) const {
    std::size_t end = start;
    while (end < rest_.size() && rest_[end] >= '0' && rest_[end] <= '9') ++end;
    return end - start;
  }

  std::string_view rest_;
};

/// The seconds of ":MM" or ":MM:SS", after the hours.
std::optional<double> minutes_and_seconds(Scanner& in, bool minutes_may_have_fraction) {
  const auto minutes = in.take(":") ? in.number(2, 2, minutes_may_have_fraction) : std::nullopt;
  const auto seconds = in.take(":") ? in.number(2, 2, true) : 0;
  if (!minutes || !seconds || *minutes >= 60 || *seconds >= 60) return std::nullopt;
  return 60 * *minutes + *seconds;
}

/// In seconds.
std::optional<double> utc_offset(Scanner& in) {
  // Those that exports often write. CST is taken as Chicago's.
  constexpr std::array<std::pair<std::string_view, double>, 12> zones{{{"est", -5},
                                                                       {"edt", -4},
                                                                       {"cst", -6},
                                                                       {"cdt", -5},
                                                                       {"mst", -7},
                                                                       {"mdt", -6},
                                                                       {"pst", -8},
                                                                       {"pdt", -7},
                                                                       {"bst", 1},
                                                                       {"cet", 1},
                                                                       {"cest", 2},
                                                                       {"jst", 9}}};
  for (const auto& [name, hours] : zones) {
    if (in.take(name)) return 3'600 * hours;
  }
  static_cast<void>(in.take("z") || in.take("utc") || in.take("gmt"));
  const bool is_behind = in.take("-");
  if (!is_behind && !in.take("+")) return 0;
  const auto hours = in.number(1, 2);
  const bool has_colon = in.take(":");
  const auto minutes = in.done() && !has_colon ? 0 : in.number(2, 2);
  if (!hours || !minutes || *hours > 19 || *minutes >= 60) return std::nullopt;
  return (is_behind ? -60 : 60) * (60 * *hours + *minutes);
}

/// In seconds. Longer spellings come first.
std::optional<double> duration_unit(Scanner& in) {
  constexpr std::array<std::pair<std::string_view, double>, 13> units{{{"week", 604'800},
                                                                       {"day", 86'400},
                                                                       {"hour", 3'600},
                                                                       {"hr", 3'600},
                                                                       {"minute", 60},
                                                                       {"min", 60},
                                                                       {"second", 1},
                                                                       {"sec", 1},
                                                                       {"w", 604'800},
                                                                       {"d", 86'400},
                                                                       {"h", 3'600},
                                                                       {"m", 60},
                                                                       {"s", 1}}};
  for (const auto& [word, seconds] : units) {
    if (!in.take(word)) continue;
    if (word.size() > 1) in.take("s");
    return seconds;
  }
  return std::nullopt;
}

}  // namespace

std::optional<double> parse_time_of_day(std::string_view text) {
  Scanner in(text);
  auto hours = in.number(1, 2);
  const auto seconds = minutes_and_seconds(in, false);
  if (!hours || !seconds || *hours > 23) return std::nullopt;
  in.skip_spaces();
  if (const bool is_late = in.take("pm"); is_late || in.take("am")) {
    if (*hours > 12) return std::nullopt;
    hours = std::fmod(*hours, 12) + (is_late ? 12 : 0);
  }
  in.skip_spaces();
  const auto offset = utc_offset(in);
  in.take(" utc");
  if (!offset || !in.done()) return std::nullopt;
  return (3'600 * *hours + *seconds - *offset) / seconds_per_day;
}

std::optional<double> parse_duration(std::string_view text, char decimal_mark) {
  Scanner in(text);
  const double sign = in.take("-") ? -1 : 1;
  // In ISO 8601, an M before the T is months, which have no one length.
  bool is_iso_date_part = in.take("p");
  double total = 0;
  bool has_units = false;
  while (true) {
    if (is_iso_date_part && in.take("t")) is_iso_date_part = false;
    const std::string_view figures =
        in.rest().substr(0, in.rest().find_first_not_of("0123456789.,"));
    const bool may_be_thousands =
        could_be_grouped(figures) && figures.find(decimal_mark) == std::string_view::npos;
    const auto count = in.number(1, 9, true);
    if (!count || may_be_thousands) return std::nullopt;
    if (Scanner(in).take(":")) {
      const auto seconds = minutes_and_seconds(in, true);
      if (!seconds || !in.done()) return std::nullopt;
      // In "-1 days +23:00:00", as Python writes it, the sign belongs to the days alone.
      return (sign * total + (has_units ? 1 : sign) * (3'600 * *count + *seconds)) /
             seconds_per_day;
    }
    in.skip_spaces();
    const auto unit = duration_unit(in);
    if (!unit || (is_iso_date_part && *unit < seconds_per_day)) return std::nullopt;
    total += *count * *unit;
    has_units = true;
    if (in.done()) return sign * total / seconds_per_day;
    in.take(",");
    in.skip_spaces();
    in.take("+");
  }
}

std::string clock_text(double days) {
  const double seconds = std::round(std::abs(days) * seconds_per_day);
  return fmt::format("{}{:02.0f}:{:02.0f}:{:02.0f}", days < 0 ? "-" : "",
                     std::floor(seconds / 3'600), std::fmod(std::floor(seconds / 60), 60),
                     std::fmod(seconds, 60));
}

}  // namespace ordkit::lab

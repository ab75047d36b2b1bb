#include "table/time_typing.hpp"

#include <algorithm>

#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/times.hpp"

namespace ordkit::lab {
namespace {

/// So few distinct texts may well be labels, and lose little as categories.
constexpr std::size_t few_texts = 20;

std::optional<TimeKind> kind_of_times(const Column& column, const Context& context) {
  const Dictionary& names = column.categories()->names;
  const auto has_eight_digits = [](const std::string& name) { return name.size() == 8; };
  if (std::ranges::all_of(names.entries(), has_eight_digits) && are_compact_dates(names)) {
    return TimeKind::date;
  }
  // A few that are not times are mistakes among many, but among few they may all be labels.
  const auto [kind, share] = guess_times(names);
  if (share == 1 || (share >= 0.9 && names.size() > few_texts)) return kind;
  if (share > 0.5 && kind == TimeKind::date) {
    context.warn(
        concat(quote(column.name), " holds dates and other text, so each is used as a category"));
  }
  return std::nullopt;
}

/// A survey's "1 day" and "2 weeks", or the dilutions 1:10 and 1:20, are choices from a list.
bool are_choices(const Categories& texts, const TimeFormat& format) {
  return (format.kind == TimeKind::duration || format.clock == ClockForm::hours_minutes) &&
         2 * texts.names.size() <= few_texts && texts.codes.size() >= 3 * texts.names.size();
}

/// Such as 1.2.10, which is as likely a version as a date.
bool may_be_labels(const Dictionary& names) {
  const auto has_full_year = [](std::string_view name) {
    return !std::ranges::search_n(name, 4, true, {}, [](char letter) {
              return letter >= '0' && letter <= '9';
            }).empty();
  };
  return names.size() <= few_texts && std::ranges::none_of(names.entries(), has_full_year);
}

}  // namespace

std::optional<Times> infer_times(const Column& texts, const Origin& origin,
                                 const ReadOptions& options, const Context& context) {
  const auto kind = kind_of_times(texts, context);
  if (!kind) return std::nullopt;
  try {
    Times times = parse_times(texts, {.kind = *kind, .order = options.dates}, origin, context,
                              ", or mark it as a missing value with --missing");
    times.format.is_text = true;
    return are_choices(*texts.categories(), times.format) ? std::nullopt
                                                          : std::optional(std::move(times));
  } catch (const Error& doubt) {
    if (*kind != TimeKind::date || !may_be_labels(texts.categories()->names)) throw;
    context.warn(concat(doubt.what(), ". For now, each is used as a category"));
    return std::nullopt;
  }
}

}  // namespace ordkit::lab

#include "ordkit/lab/read_options.hpp"

#include <array>

#include "ordkit/host/usage_error.hpp"

namespace ordkit::lab {

namespace {

constexpr std::array<std::string_view, 3> mark_names{"detect", "point", "comma"};
constexpr std::array<std::string_view, 4> order_names{"detect", "day-first", "month-first",
                                                      "year-first"};

}  // namespace

std::string_view name_of(DecimalMark mark) { return mark_names[static_cast<std::size_t>(mark)]; }

std::string_view name_of(DateOrder order) { return order_names[static_cast<std::size_t>(order)]; }

DecimalMark parse_decimal_mark(std::string_view name) {
  return parse_enum<DecimalMark>("decimal mark", name, {mark_names.begin(), mark_names.end()});
}

DateOrder parse_date_order(std::string_view name) {
  return parse_enum<DateOrder>("date order", name, {order_names.begin(), order_names.end()});
}

}  // namespace ordkit::lab

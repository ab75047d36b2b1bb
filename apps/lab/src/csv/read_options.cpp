#include "ordkit/lab/read_options.hpp"

#include "ordkit/host/usage_error.hpp"

namespace ordkit::lab {

DecimalMark parse_decimal_mark(std::string_view name) {
  return parse_enum<DecimalMark>("decimal mark", name, {"detect", "point", "comma"});
}

DateOrder parse_date_order(std::string_view name) {
  return parse_enum<DateOrder>("date order", name,
                               {"detect", "day-first", "month-first", "year-first"});
}

}  // namespace ordkit::lab

// Numbers as people write them, with a unit, a currency sign or spaces between the thousands.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ordkit::lab {

struct Quantity {
  std::string figures{};  ///< `parse_number` reads them, with a decimal point or a decimal comma.
  std::string unit{};     ///< In one spelling, such as "kg", "$" or "%". Empty for a bare number.
};

/// Such as 12, "12 kg", "-$5", "45%" or "1 234,5 €"; but not the code "A12" or the band "10-19".
std::optional<Quantity> split_quantity(std::string_view cell);

bool is_currency(std::string_view unit);

/// Such as the k of 5k or the M of $5M, without which the figures mean another amount.
bool has_multiplier(std::string_view unit);

}  // namespace ordkit::lab

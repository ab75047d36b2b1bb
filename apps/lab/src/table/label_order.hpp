// The order of a target's labels, where they or their file make it plain.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ordkit/lab/column.hpp"

namespace ordkit::lab {

struct OrderedLabel {
  std::string label{};
  double code = 0;   ///< The number that gives it its place.
  double value = 0;  ///< That, or where its distances mean nothing, its place.
};

std::vector<double> codes_of(const std::vector<OrderedLabel>& labels);

/// Lowest first: by the file's codes, as no before yes, or by the numbers that they begin with.
/// Nothing if a reader could doubt it.
std::optional<std::vector<OrderedLabel>> plain_order(const std::vector<std::string>& labels,
                                                     const ValueLabels& codes);

/// Of sorted values, those at either end that stand for no answer, such as 98 and 99 on a scale of
/// 1 to 5.
std::vector<double> no_answer_codes(const std::vector<double>& values);
/// Such as 8 and 9 after 1 to 5, which may as well be levels.
std::vector<double> near_no_answer_codes(const std::vector<double>& values);

/// Such as "Don't know" or "9 - Refused".
bool says_no_answer(const std::string& label);

}  // namespace ordkit::lab

// Reads a column of dates as a whole, since one cell often cannot show which part is the day.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "ordkit/context.hpp"
#include "ordkit/lab/frame.hpp"

namespace ordkit::lab {

/// It borrows the column, which is of categories, and its origin.
class DateColumn {
public:
  /// Throws unless the dates can be read, and in only one way.
  DateColumn(const Column& column, DateOrder order, const Origin& origin, const Context& context,
             std::string_view remedy);

  /// The one that was given or that the dates showed. `detect` if several read them alike.
  [[nodiscard]] DateOrder order() const { return order_; }
  /// For each row.
  [[nodiscard]] std::vector<double> days() const;

  /// Only a whole column can show that it has none.
  void refuse_days_without_year() const;

private:
  [[nodiscard]] std::vector<double> read_while_valid(DateOrder order) const;
  void settle_order();
  [[noreturn]] void refuse_unread() const;
  void refuse_either_century() const;

  /// The place and text of the first cell on this day.
  [[nodiscard]] std::string first_cell(std::size_t day) const;

  const Column& column_;
  const Origin& origin_;
  std::string_view remedy_;
  DateOrder order_;
  std::vector<std::string> day_texts_;  ///< Distinct, and far fewer than a column's timestamps.
  std::vector<double> day_values_;
  std::vector<std::size_t> day_of_category_;
  std::vector<double> time_of_category_;
};

}  // namespace ordkit::lab

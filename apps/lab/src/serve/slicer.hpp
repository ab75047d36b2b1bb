// Divides a stream of rows by a column: by its categories, its numbers or ranges of them, or
// periods of its dates. Ranges and periods start fine, and widen as more values arrive.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "ordkit/lab/score.hpp"
#include "table/binding.hpp"

namespace ordkit::lab {

class Slicer {
public:
  /// The model's own column of that name, if it has one, says how to read it.
  Slicer(const Model& model, std::string name, Period period, ReadOptions options);

  /// A key for each row's slice. Afterwards, earlier keys must go through `key_of` again.
  std::vector<double> keys(Column column, const Origin& origin, const Context& context);
  [[nodiscard]] double key_of(double value) const;

  [[nodiscard]] std::string label(double key) const;
  /// Categories go in their own order, and the missing value last.
  [[nodiscard]] bool precedes(double first, double second) const;

private:
  void settle_type(const Column& column, const Origin& origin, const Context& context);
  [[nodiscard]] std::vector<double> codes_of(Column column);
  [[nodiscard]] bool holds_dates() const;
  /// With those values, if they make no more slices than that.
  [[nodiscard]] std::optional<std::set<double>> slices_with(std::span<const double> values,
                                                            std::size_t most) const;
  /// False if the slices can be no wider.
  bool widen(std::span<const double> values);

  std::string name_;
  ReadOptions options_;
  std::optional<ColumnType> type_;  ///< Unknown until a cell has a value.
  std::optional<Binding> binding_;
  bool is_period_given_;
  Period period_;
  double width_ = 0;  ///< Of a range of numbers. 0 while each is a slice.
  std::set<double> slices_;
  std::map<std::string, std::size_t> codes_;  ///< By any spelling.
  std::vector<std::string> categories_;
};

}  // namespace ordkit::lab

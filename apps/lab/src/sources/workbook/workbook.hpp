// What the sheets of an xlsx file share: their list, their texts and their cells' formats.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ordkit/context.hpp"
#include "sources/workbook/cell_format.hpp"
#include "sources/workbook/package.hpp"

namespace ordkit::lab {

/// Gathers a cell's value, or its runs of text without their pronunciation.
class CellText {
public:
  void start(std::string_view element);
  void end(std::string_view element);
  /// Throws if the cell grows too long.
  void add(std::string_view piece, std::string_view source);

  /// Gives what it has gathered, and starts again.
  std::string take();

private:
  std::string text_;
  bool is_in_text_ = false;
  bool is_in_pronunciation_ = false;
};

std::optional<std::size_t> parse_index(std::string_view text);

/// Each counts from 1, and is 0 if the reference lacks it.
struct CellPlace {
  /// From one such as AA7.
  static CellPlace of(std::string_view reference);

  std::size_t column = 0;
  std::size_t row = 0;
};

class Workbook {
public:
  struct Sheet {
    std::string name;
    std::string part;
    bool is_hidden;
  };

  Workbook(Input input, const Context& context);

  Package& package() { return package_; }
  /// Those with cells, as opposed to charts. There is at least one.
  [[nodiscard]] const std::vector<Sheet>& sheets() const { return sheets_; }

  [[nodiscard]] std::string_view shared_text(std::string_view index) const;
  [[nodiscard]] std::string number_text(double value, std::size_t style) const;

  /// Its writer asks for every formula to be computed again, and may have stored 0 for each.
  [[nodiscard]] bool awaits_calculation() const { return awaits_calculation_; }

  void read(const std::string& part, XmlHandlers handlers, const Context& context);

private:
  void read_texts(const std::string& part, const Context& context);
  void read_styles(const std::string& part, const Context& context);

  Package package_;
  std::vector<Sheet> sheets_;
  std::string texts_;
  std::vector<std::size_t> text_starts_{0};  ///< And then the end.
  std::vector<CellFormat> formats_;          ///< By style.
  double day_0_ = -25'569;                   ///< 30 December 1899.
  bool awaits_calculation_ = false;
};

}  // namespace ordkit::lab

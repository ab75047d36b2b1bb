#include "text/decimal_marks.hpp"

#include "ordkit/host/usage_error.hpp"
#include "text/cells.hpp"

namespace ordkit::lab {

void DecimalMarks::Sighting::see(std::string_view text, std::size_t at_line,
                                 const std::string& in_column) {
  if (line == 0) *this = {.line = at_line, .column = in_column, .number = std::string(text)};
  certain = !could_be_grouped(text);
}

void DecimalMarks::Sighting::merge(const Sighting& other) {
  const bool either_certain = certain || other.certain;
  if (other.line != 0 && (line == 0 || other.line < line)) *this = other;
  certain = either_certain;
}

void DecimalMarks::merge(const DecimalMarks& other) {
  point_.merge(other.point_);
  comma_.merge(other.comma_);
}

void DecimalMarks::check(std::string_view source, char usual_mark, std::string_view unit) const {
  const Sighting& usual = usual_mark == ',' ? comma_ : point_;
  const Sighting& unusual = usual_mark == ',' ? point_ : comma_;
  if (unusual.line == 0) return;
  const std::string found =
      concat(place(source, unusual.line, unusual.column, unit), ": ", quote(unusual.number));
  if (usual.line != 0) {
    throw Error(found, " has another mark than ", quote(usual.number), " on ", unit, " ",
                usual.line, decimal_mark_remedy);
  }
  if (!unusual.certain) {
    throw Error(found, " could be a decimal or a number of thousands", decimal_mark_remedy);
  }
}

}  // namespace ordkit::lab

// Tells whether reading both "1.5" and "1,5" as decimals was safe for a file.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "ordkit/lab/read_options.hpp"

namespace ordkit::lab {

inline constexpr std::string_view decimal_mark_remedy =
    "; say with --decimal whether the decimal mark is the point or the comma";

/// The one that was declared. Else semicolons go with commas, and other delimiters with points.
inline char usual_decimal_mark(DecimalMark declared, char delimiter) {
  const bool is_comma =
      declared == DecimalMark::detect ? delimiter == ';' : declared == DecimalMark::comma;
  return is_comma ? ',' : '.';
}

class DecimalMarks {
public:
  void see(char mark, std::string_view number, std::size_t line, const std::string& column) {
    Sighting& sighting = mark == '.' ? point_ : comma_;
    if (!sighting.certain) sighting.see(number, line, column);
  }

  /// Whether some number shows that this mark groups no thousands.
  [[nodiscard]] bool is_certain(char mark) const { return (mark == '.' ? point_ : comma_).certain; }
  /// The usual mark, unless the numbers prove the other.
  [[nodiscard]] char likeliest(char usual) const {
    const char other = usual == '.' ? ',' : '.';
    return is_certain(other) ? other : usual;
  }

  void merge(const DecimalMarks& other);

  /// Throws if the file uses both marks, or if its one mark is not the usual one and might be
  /// grouping thousands.
  void check(std::string_view source, char usual_mark, std::string_view unit = "line") const;

private:
  struct Sighting {
    std::size_t line = 0;  ///< Of the first number with this mark; 0 if there is none.
    std::string column;
    std::string number;
    bool certain = false;  ///< Some number shows that the mark is no thousands separator.

    void see(std::string_view text, std::size_t at_line, const std::string& in_column);
    void merge(const Sighting& other);
  };

  Sighting point_;
  Sighting comma_;
};

}  // namespace ordkit::lab

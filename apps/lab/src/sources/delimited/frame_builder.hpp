// Turns records into a frame. Whether a column holds numbers or words is settled at the end, on
// all of its cells, so builders can work on parts of a file side by side and then be joined.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ordkit/lab/frame.hpp"
#include "ordkit/lab/read_options.hpp"
#include "sources/delimited/records.hpp"
#include "text/decimal_marks.hpp"
#include "text/missing_words.hpp"

namespace ordkit::lab {

enum class ReadAs : std::uint8_t {
  feature,   ///< Numbers or words, whichever the column holds. A stray word is an error.
  number,    ///< Any word is an error.
  either,    ///< Numbers if all cells are, else words.
  word,      ///< Words, among which 3 and 3.0 are one.
  verbatim,  ///< Each cell as it is written, even "NA".
};

struct Request {
  std::size_t cell = 0;  ///< Its place in a record.
  std::string name{};
  ReadAs as = ReadAs::feature;
  std::vector<std::string> known_words{};  ///< Never missing, even if one is "NA".
};

class FrameBuilder {
public:
  /// `requests` must outlive the builder.
  FrameBuilder(const std::vector<Request>& requests, const ReadOptions& options);

  [[nodiscard]] std::size_t rows() const { return lines_.size(); }

  void reserve(std::size_t cells) { cells_.reserve(cells); }
  void add(const Record& record);

  /// Takes the rows that follow these in the file. Copying their cells waits for `gather`.
  void append(FrameBuilder later);
  /// Copies the cells that wait. `growth` is how many times as many rows are expected in the end.
  void gather(double growth);

  /// `marks` holds what earlier parts of the file have shown, and learns what this part shows.
  Frame finish(const std::string& source, char delimiter, DecimalMarks& marks) &&;

private:
  struct Word {
    std::string text;
    std::size_t first_line;
  };

  struct ColumnState {
    std::deque<Word> words;  ///< A deque never moves its items, which `codes` points into.
    std::unordered_map<std::string_view, std::size_t> codes;
    std::size_t number_cells = 0;
    std::size_t word_cells = 0;
    bool has_plain_numbers = false;
    bool had_na = false;
    DecimalMarks marks;
    std::set<std::string> styled;

    std::size_t code_of(std::string_view text, std::size_t line);
  };

  bool is_missing(std::string_view cell, std::size_t j);
  double read(std::string_view cell, std::size_t j, std::size_t line);
  [[nodiscard]] bool settle_as_text(std::size_t j, const std::string& source) const;
  std::vector<std::string> finish_text(std::size_t j, Matrix& cells) const;

  const std::vector<Request>* requests_;
  DecimalMark decimal_;
  MissingWords missing_words_;
  bool missing_by_default_;
  std::vector<std::unique_ptr<ColumnState>> columns_;
  std::vector<double> cells_;
  std::vector<std::vector<double>> waiting_;
  std::vector<std::size_t> lines_;
};

}  // namespace ordkit::lab

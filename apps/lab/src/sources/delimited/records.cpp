#include "sources/delimited/records.hpp"

#include <csv.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/limits.hpp"
#include "text/cells.hpp"
#include "text/missing_markers.hpp"

namespace ordkit::lab {
namespace {

/// Calls `visit` with each position of `letter`, in order. It tests eight bytes at a time.
template <class Visit>
void for_each_place_of(char letter, std::string_view text, const Visit& visit) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t ones = 0x0101'0101'0101'0101;
  constexpr std::uint64_t low_bits = 0x7f * ones;
  std::size_t at = 0;
  for (std::uint64_t word = 0; at + sizeof word <= text.size(); at += sizeof word) {
    std::memcpy(&word, text.data() + at, sizeof word);
    word ^= ones * static_cast<unsigned char>(letter);
    // The top bit of each byte that is now 0.
    for (auto found = ~(((word & low_bits) + low_bits) | word | low_bits); found != 0;
         found &= found - 1) {
      visit(at + static_cast<std::size_t>(std::countr_zero(found)) / 8);
    }
  }
  for (; at < text.size(); ++at) {
    if (text[at] == letter) visit(at);
  }
}

/// False if the cell has any quote but a pair around it.
bool unquote(std::string_view& cell) {
  const bool is_enclosed = cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
  if (is_enclosed) cell = cell.substr(1, cell.size() - 2);
  return std::ranges::count(cell, '"') == 0;
}

// NOLINTBEGIN(*-avoid-c-arrays): the buffer is as large as a chunk, and is not worth clearing
/// Collects one record at a time.
class Parser {
public:
  /// No record is longer than `capacity`, so the callbacks never allocate or throw.
  Parser(char delimiter, unsigned char options, std::size_t capacity)
      : bytes_(std::make_unique_for_overwrite<char[]>(capacity)) {
    cells_.reserve(max_columns + 1);
    csv_init(&parser_, options);
    csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
    csv_set_blk_size(&parser_, 1U << 16U);
  }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() { csv_free(&parser_); }

  /// False if the text breaks a rule that the options enforce.
  bool feed(std::string_view text) {
    const std::size_t taken =
        csv_parse(&parser_, text.data(), text.size(), on_cell, on_record, this);
    if (csv_error(&parser_) == CSV_ENOMEM) throw std::bad_alloc();
    return taken == text.size();
  }

  /// Takes a whole record at once, if its quotes only ever enclose a cell without a delimiter. That
  /// is nearly every line, and libcsv's step for each byte would be a third of all reading.
  [[gnu::flatten]] bool take_plain_line(std::string_view line, bool has_quotes) {
    bool is_plain = true;
    std::size_t start = 0;
    const auto end_cell = [&](std::size_t end) {
      std::string_view cell(line.data() + start, end - start);
      start = end + 1;
      is_plain = is_plain && (!has_quotes || unquote(cell));
      if (!has_visible_ends(cell)) cell = trim(cell);
      if (cells_.size() <= max_columns) cells_.emplace_back(cell.data(), cell.size());
    };
    for_each_place_of(static_cast<char>(csv_get_delim(&parser_)), line, end_cell);
    end_cell(line.size());
    if (!is_plain) clear();
    complete_ = is_plain;
    return is_plain;
  }

  [[nodiscard]] bool complete() const { return complete_; }
  [[nodiscard]] std::span<const std::string_view> cells() const { return cells_; }

  void clear() {
    cells_.clear();
    used_ = 0;
    complete_ = false;
  }

private:
  static void on_cell(void* text, std::size_t size, void* self) {
    auto& parser = *static_cast<Parser*>(self);
    if (parser.cells_.size() > max_columns) return;
    char* const copy = parser.bytes_.get() + parser.used_;
    if (size > 0) std::memcpy(copy, text, size);
    parser.used_ += size;
    const bool is_trim = has_visible_ends({static_cast<const char*>(text), size});
    parser.cells_.push_back(is_trim ? std::string_view(copy, size) : trim({copy, size}));
  }

  static void on_record(int /*terminator*/, void* self) {
    static_cast<Parser*>(self)->complete_ = true;
  }

  csv_parser parser_{};
  std::unique_ptr<char[]> bytes_;
  std::size_t used_ = 0;
  std::vector<std::string_view> cells_;
  bool complete_ = false;
};

// NOLINTEND(*-avoid-c-arrays)

void check_sizes(const Record& record, std::size_t bytes, std::string_view source) {
  if (record.cells.size() > max_columns) {
    throw Error(source, ", line ", record.line, ": a table may have at most ", max_columns,
                " columns");
  }
  if (bytes <= max_cell_bytes) return;
  for (std::size_t j = 0; j < record.cells.size(); ++j) {
    if (record.cells[j].size() <= max_cell_bytes) continue;
    throw Error(source, ", line ", record.line, ", column ", j + 1, ": a cell may hold at most ",
                max_cell_bytes, " bytes");
  }
}

/// Two stray quotes make one cell of all that lies between them. Each line of such a record is a
/// row like it: with as many cells, no text where it has a number, and no space after a delimiter,
/// as prose has.
bool swallows_rows(std::string_view raw, char delimiter, std::span<const std::string_view> cells) {
  static const MissingMarkers missing({}, {});
  std::size_t column = 0;
  for (std::size_t start = 0; start < raw.size(); ++column) {
    const std::size_t end = raw.find_first_of({std::array{delimiter, '\n'}.data(), 2}, start);
    const std::string_view cell = trim(raw.substr(start, end - start));
    const std::size_t j = column % cells.size();
    if (raw[start] == ' ' || (raw[end] == '\n') != (j + 1 == cells.size())) return false;
    if (is_number(cells[j]) && !is_number(cell) && !missing.has(cell)) return false;
    start = end + 1;
  }
  return cells.size() > 1 && (column > 2 * cells.size() || std::ranges::any_of(cells, is_number));
}

}  // namespace

std::optional<Chunk> parse_records(const Chunk& chunk, char delimiter, std::string_view source,
                                   const std::function<bool(const Record&)>& take) {
  // Lenient, so that a cell such as 5'10" is read as it stands.
  const std::string_view text = chunk.text;
  Parser parser(delimiter, CSV_REPALL_NL, text.size());
  std::size_t start = 0;
  std::size_t blank_before = 0;
  std::size_t next_quote = text.find('"');
  std::size_t start_line = chunk.first_line;
  for (std::size_t at = 0, line = start_line; at < text.size(); ++line) {
    const std::size_t end = text.find('\n', at) + 1;
    if (next_quote < at) next_quote = text.find('"', at);
    if (at > start || !parser.take_plain_line(text.substr(at, end - 1 - at), next_quote < end)) {
      parser.feed(text.substr(at, end - at));
    }
    at = end;
    if (!parser.complete()) continue;

    // An unclosed quote swallows rows up to the next quote, and only a strict reading shows it.
    const std::string_view raw = text.substr(start, end - start);
    if (line > start_line && !Parser(delimiter, CSV_STRICT, raw.size()).feed(raw)) {
      refuse_open_quote(source, {.text = std::string(raw), .first_line = start_line});
    }
    if (line > start_line && swallows_rows(raw, delimiter, parser.cells())) {
      throw Error(source, ", line ", start_line, ": quotes make one row of this line to line ",
                  line,
                  ", though each looks like a row; remove the stray quotes, or else the line "
                  "breaks in the cell");
    }
    const Record record{.line = start_line, .blank_before = blank_before, .cells = parser.cells()};
    check_sizes(record, raw.size(), source);
    // "" alone is how a table of one column writes a missing value.
    const bool blank =
        std::ranges::all_of(record.cells, &std::string_view::empty) && raw != "\"\"\n";
    if (!blank && !take(record)) return std::nullopt;
    parser.clear();
    blank_before = blank ? start_line : 0;
    start = end;
    start_line = line + 1;
  }
  if (start == text.size()) return std::nullopt;
  return Chunk{.text = std::string(text.substr(start)), .first_line = start_line};
}

void refuse_open_quote(std::string_view source, const Chunk& record) {
  const std::string_view line = std::string_view(record.text).substr(0, record.text.find('\n'));
  throw Error(source, ", line ", record.first_line, ": the quote that opens ",
              quote(line.substr(std::min(line.rfind('"'), line.size()))),
              " is not closed at the end of its cell; put the whole cell in quotes, and double "
              "those inside it");
}

}  // namespace ordkit::lab

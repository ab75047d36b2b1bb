#include "sources/delimited/frame_builder.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/limits.hpp"
#include "text/cells.hpp"

namespace ordkit::lab {
namespace {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();

// Until its column's type is settled, a word is held as a NaN that carries its code.
constexpr std::uint64_t word_tag = 0x7ffc'0000'0000'0000;

double box(std::size_t code) { return std::bit_cast<double>(word_tag | code); }
bool is_boxed(double cell) { return (std::bit_cast<std::uint64_t>(cell) & word_tag) == word_tag; }
std::size_t unbox(double cell) { return std::bit_cast<std::uint64_t>(cell) & ~word_tag; }

/// "3" for "3.0". Codes such as 007 and 1.10 stay as they are.
std::string_view without_zero_fraction(std::string_view cell) {
  const std::size_t mark = cell.find_first_not_of("+-0123456789");
  const bool is_whole =
      mark > 0 && mark < cell.size() && (cell.substr(mark) == ".0" || cell.substr(mark) == ",0");
  return is_whole ? cell.substr(0, mark) : cell;
}

/// Such as +1 or 01, which a user would want back in that form.
bool is_styled(std::string_view number) {
  return number[0] == '+' || (number[0] == '0' && number.find_first_of("0123456789", 1) == 1);
}

bool is_number_named(std::string_view cell, const std::string& word, DecimalMark decimal) {
  const auto number = parse_number(cell, decimal);
  return number && to_text(number->value) == word;
}

bool is_infinity(std::string_view word) {
  const std::string key = fold_case(word.substr(word.find_first_of("+-") == 0 ? 1 : 0));
  return key == "inf" || key == "infinity";
}

std::string why_no_number(std::string_view word) {
  if (is_infinity(word)) return " is infinite; write a finite number, or leave the cell empty";
  if (parse_number(word, DecimalMark::point) || parse_number(word, DecimalMark::comma)) {
    return " seems to group thousands; say which mark is the decimal one with --decimal point or "
           "--decimal comma";
  }
  return " is not a number; correct it, or if it marks a gap, list it in --missing";
}

/// Many different values with one unit, such as "12 kg", are measurements and not categories.
template <class Words>
bool are_quantities(const Words& words) {
  constexpr std::size_t most_categories = 10;
  const auto unit = unit_of_quantity(words.front().text);
  return unit && words.size() > most_categories &&
         std::ranges::all_of(words,
                             [&](const auto& word) { return unit_of_quantity(word.text) == unit; });
}

}  // namespace

FrameBuilder::FrameBuilder(const std::vector<Request>& requests, const ReadOptions& options)
    : requests_(&requests),
      decimal_(options.decimal),
      missing_words_(options),
      missing_by_default_(!options.missing),
      columns_(requests.size()) {
  for (auto& column : columns_) column = std::make_unique<ColumnState>();
}

std::size_t FrameBuilder::ColumnState::code_of(std::string_view text, std::size_t line) {
  if (const auto found = codes.find(text); found != codes.end()) return found->second;
  words.push_back({std::string(text), line});
  return codes[words.back().text] = words.size() - 1;
}

bool FrameBuilder::is_missing(std::string_view cell, std::size_t j) {
  if (!missing_words_.has(cell)) return false;
  if (!cell.empty() && std::ranges::count((*requests_)[j].known_words, cell) > 0) return false;
  columns_[j]->had_na |= missing_by_default_ && cell == "NA";
  return true;
}

double FrameBuilder::read(std::string_view cell, std::size_t j, std::size_t line) {
  ColumnState& column = *columns_[j];
  const Request& request = (*requests_)[j];
  if (request.as == ReadAs::word) {
    // A tick box was fitted as a number, which may be written with groups of thousands.
    const bool is_tick =
        request.known_words.size() == 1 && is_number_named(cell, request.known_words[0], decimal_);
    const std::string_view word = is_tick ? request.known_words[0] : without_zero_fraction(cell);
    return is_missing(word, j) ? missing : box(column.code_of(word, line));
  }
  if (request.as != ReadAs::verbatim) {
    if (const auto number = parse_number(cell, decimal_)) {
      if (missing_words_.has(number->value)) return missing;
      ++column.number_cells;
      column.has_plain_numbers = request.as != ReadAs::either && decimal_ != DecimalMark::comma &&
                                 number->mark != ',' && !missing_words_.has_numbers();
      if (request.as == ReadAs::either && is_styled(cell) && column.styled.size() < max_levels) {
        column.styled.emplace(without_zero_fraction(cell));
      }
      if (number->mark != '\0') column.marks.see(number->mark, cell, line, request.name);
      return number->value;
    }
    if (is_missing(cell, j)) return missing;
  }
  ++column.word_cells;
  return box(column.code_of(cell, line));
}

void FrameBuilder::add(const Record& record) {
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    const std::string_view cell = record.cells[(*requests_)[j].cell];
    ColumnState& column = *columns_[j];
    // Nearly every cell of a large file is one more plain number, with nothing to note about it.
    const bool is_routine = column.has_plain_numbers && (column.marks.knows_points() ||
                                                         cell.find('.') == std::string_view::npos);
    const double plain = is_routine ? parse_plain_number(cell) : missing;
    column.number_cells += std::isnan(plain) ? 0 : 1;
    cells_.push_back(std::isnan(plain) ? read(cell, j, record.line) : plain);
  }
  lines_.push_back(record.line);
}

void FrameBuilder::append(FrameBuilder later) {
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    ColumnState& column = *columns_[j];
    const ColumnState& other = *later.columns_[j];
    column.number_cells += other.number_cells;
    column.word_cells += other.word_cells;
    column.had_na |= other.had_na;
    column.marks.merge(other.marks);
    column.styled.insert(other.styled.begin(), other.styled.end());
    if (other.words.empty()) continue;
    std::vector<double> recoded;
    for (const Word& word : other.words) {
      recoded.push_back(box(column.code_of(word.text, word.first_line)));
    }
    for (std::size_t at = j; at < later.cells_.size(); at += columns_.size()) {
      if (is_boxed(later.cells_[at])) later.cells_[at] = recoded[unbox(later.cells_[at])];
    }
  }
  waiting_.push_back(std::move(later.cells_));
  lines_.insert(lines_.end(), later.lines_.begin(), later.lines_.end());
}

void FrameBuilder::gather(double growth) {
  // Room that stays unused is never touched. The start of a file may mislead, hence the limit.
  constexpr double most_growth = 64;
  if (const std::size_t needed = rows() * columns_.size(); needed > cells_.capacity()) {
    cells_.reserve(static_cast<std::size_t>(static_cast<double>(needed) *
                                            std::clamp(growth, 1.0, most_growth)));
  }
  for (const std::vector<double>& piece : waiting_) {
    cells_.insert(cells_.end(), piece.begin(), piece.end());
  }
  waiting_.clear();
}

bool FrameBuilder::settle_as_text(std::size_t j, const std::string& source) const {
  const ColumnState& column = *columns_[j];
  const std::string& name = (*requests_)[j].name;
  const ReadAs as = (*requests_)[j].as;
  if (as == ReadAs::word || as == ReadAs::verbatim) return true;
  if (column.words.empty()) return false;
  // A column of names may well hold the odd number; but a word or two, however often, fill gaps.
  const bool mostly_words =
      column.number_cells == 0 ||
      (column.word_cells > 9 * column.number_cells && column.words.size() > 2);
  if (as == ReadAs::either ||
      (as == ReadAs::feature && mostly_words && !are_quantities(column.words))) {
    return true;
  }

  const Word& stray = column.words.front();
  throw Error(place(source, stray.first_line, name), ": ", quote(stray.text),
              why_no_number(stray.text),
              as == ReadAs::feature
                  ? concat(". If the column holds categories, pass --categorical ", quote(name))
                  : "");
}

std::vector<std::string> FrameBuilder::finish_text(std::size_t j, Matrix& cells) const {
  ColumnState distinct;
  std::vector<std::size_t> recoded;
  const bool verbatim = (*requests_)[j].as == ReadAs::verbatim;
  for (const Word& word : columns_[j]->words) {
    recoded.push_back(distinct.code_of(verbatim ? word.text : compose(word.text), 0));
  }
  for (std::size_t i = 0; i < cells.rows(); ++i) {
    double& cell = cells(i, j);
    if (is_boxed(cell)) {
      cell = static_cast<double>(recoded[unbox(cell)]);
    } else if (!std::isnan(cell)) {
      cell = static_cast<double>(distinct.code_of(to_text(cell), 0));
    }
  }
  std::vector<std::string> words;
  for (Word& word : distinct.words) words.push_back(std::move(word.text));
  return words;
}

Frame FrameBuilder::finish(const std::string& source, char delimiter, DecimalMarks& marks) && {
  gather(1);
  Frame frame{.cells = Matrix(rows(), columns_.size(), std::move(cells_)),
              .source = source,
              .lines = std::move(lines_)};
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    Column& column = frame.columns.emplace_back(Column{.name = (*requests_)[j].name,
                                                       .is_text = settle_as_text(j, source),
                                                       .had_na = columns_[j]->had_na});
    if (column.is_text) {
      column.words = finish_text(j, frame.cells);
    } else {
      marks.merge(columns_[j]->marks);
      column.spellings.assign(columns_[j]->styled.begin(), columns_[j]->styled.end());
    }
  }
  if (decimal_ == DecimalMark::detect) marks.check(source, delimiter);
  return frame;
}

}  // namespace ordkit::lab

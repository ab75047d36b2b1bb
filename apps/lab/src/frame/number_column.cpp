#include "frame/number_column.hpp"

#include <algorithm>
#include <optional>

#include "frame/conversions.hpp"
#include "ordkit/host/usage_error.hpp"
#include "text/decimal_marks.hpp"
#include "text/quantities.hpp"

namespace ordkit::lab {
namespace {

/// One distinct cell.
struct Entry {
  std::size_t category;
  std::size_t row;  ///< Its first.
  Quantity quantity;
  std::optional<Numeral> by_point{}, by_comma{};

  [[nodiscard]] bool has(char mark) const {
    return quantity.figures.find(mark) != std::string::npos;
  }
};

class NumberColumn {
public:
  NumberColumn(const Column& column, const Origin& origin, const ReadOptions& options,
               std::string_view remedy, const NumberFormat* trained)
      : column_(column),
        origin_(origin),
        declared_(options.decimal),
        remedy_(remedy),
        trained_(trained) {
    const Categories& texts = *column.categories();
    const MissingMarkers missing(options, column.name);
    std::vector<bool> is_read(texts.names.size());
    std::vector<std::string> words;
    std::size_t first_word_row = 0;
    for (std::size_t row = 0; row < texts.codes.size(); ++row) {
      const auto category = static_cast<std::size_t>(texts.codes[row]);
      if (texts.codes[row] < 0 || is_read[category]) continue;
      is_read[category] = true;
      const std::string_view text = trim(texts.names[category]);
      if (missing.has_among_numbers(text)) continue;
      auto quantity = split_quantity(text);
      if (!quantity) {
        if (words.empty()) first_word_row = row;
        words.emplace_back(text);
        continue;
      }
      Entry& entry = entries_.emplace_back(Entry{category, row, std::move(*quantity)});
      entry.by_point = parse_number(entry.quantity.figures, DecimalMark::point);
      entry.by_comma = parse_number(entry.quantity.figures, DecimalMark::comma);
    }
    if (!words.empty()) refuse_text(first_word_row, words[0], {words.begin() + 1, words.end()});
  }

  [[nodiscard]] Numbers numbers() const {
    NumberFormat format{.unit = shared_unit()};
    const DecimalMark mark = decimal_mark();
    const bool is_point = mark == DecimalMark::point;
    std::vector<double> values(column_.categories()->names.size(), missing_value);
    for (const Entry& entry : entries_) {
      const std::optional<Numeral>& number = is_point ? entry.by_point : entry.by_comma;
      if (!number) {
        throw Error(cell(entry), " is not a number if the decimal mark is the ", name_of(mark),
                    "; correct it, or --decimal");
      }
      values[entry.category] = number->value;
      if (entry.has(is_point ? ',' : '.')) format.decimal_mark = mark;
    }
    return {spread_over_rows(*column_.categories(), values), std::move(format)};
  }

private:
  [[nodiscard]] std::string cell(const Entry& entry) const {
    return origin_.cell(entry.row, column_);
  }
  [[nodiscard]] std::string beside(const Entry& entry) const {
    return concat(quote(column_.text(entry.row)), " on ", origin_.unit, " ",
                  origin_.line(entry.row));
  }

  template <class Test>
  [[nodiscard]] const Entry* first(const Test& test) const {
    const auto found = std::ranges::find_if(entries_, test);
    return found == entries_.end() ? nullptr : &*found;
  }

  /// It names the column's `others` too, so that they can all be mended at once.
  [[noreturn]] void refuse_text(std::size_t row, std::string_view text,
                                const std::vector<std::string>& others = {}) const {
    const std::string key = fold_case(text.substr(text.find_first_of("+-") == 0 ? 1 : 0));
    if (key == "inf" || key == "infinity") refuse_infinite(column_, row, origin_);
    throw Error(origin_.cell(row, column_), " is not a number",
                others.empty() ? "" : concat(" (the column also has ", list_some(others), ")"),
                "; correct it, or mark it as a missing value with --missing", remedy_);
  }

  /// A bare number has the unit of the others if it is 0, if that is money, or in new rows.
  [[nodiscard]] std::string shared_unit() const {
    const Entry* const leader =
        first([](const Entry& entry) { return !entry.quantity.unit.empty(); });
    if (leader == nullptr) return {};
    const std::string& unit = leader->quantity.unit;
    if (trained_ != nullptr && !trained_->unit.empty() && trained_->unit != unit) {
      throw Error(cell(*leader), " has another unit than the earlier rows' ", quote(trained_->unit),
                  "; convert it to that");
    }
    const bool is_implied =
        is_currency(unit) || (trained_ != nullptr && unit != "%" && !has_multiplier(unit));
    const Entry* const other = first([&](const Entry& entry) {
      const bool is_zero = entry.by_point && entry.by_point->value == 0;
      return entry.quantity.unit != unit &&
             !(entry.quantity.unit.empty() && (is_implied || is_zero));
    });
    if (other == nullptr) return unit;
    // Among bare numbers, a unit or two are more likely typing errors.
    const auto with_unit = std::ranges::count_if(
        entries_, [](const Entry& entry) { return !entry.quantity.unit.empty(); });
    if (other->quantity.unit.empty() && 2 * with_unit <= std::ssize(entries_)) {
      refuse_text(leader->row, leader->quantity.figures);
    }
    throw Error(cell(*other), " is not in the unit of ", beside(*leader),
                "; write the whole column in one unit", remedy_);
  }

  /// Such as "1,4", the answers 1 and 4 to a question that takes several.
  [[nodiscard]] bool could_be_lists() const {
    const bool expects_commas = origin_.usual_decimal_mark == ',';
    return trained_ == nullptr && !expects_commas &&
           first([](const Entry& entry) {
             return !entry.quantity.unit.empty() ||
                    !(is_digits(entry.quantity.figures) || could_be_list(entry.quantity.figures));
           }) == nullptr;
  }

  [[nodiscard]] DecimalMark decimal_mark() const {
    if (declared_ != DecimalMark::detect) return declared_;
    const Entry* const needs_comma = first([](const Entry& entry) { return !entry.by_point; });
    const Entry* const needs_point = first([](const Entry& entry) { return !entry.by_comma; });
    if (needs_comma != nullptr && needs_point != nullptr) {
      throw Error(cell(*needs_comma), " has another mark than ", beside(*needs_point),
                  "; write them alike");
    }
    if (needs_comma != nullptr && could_be_lists()) {
      throw Error(cell(*needs_comma),
                  " could be a decimal or a list of answers; pass --decimal comma if it is a "
                  "number, or else --categorical ",
                  quote(column_.name));
    }
    if (needs_comma != nullptr || needs_point != nullptr) {
      return needs_comma != nullptr ? DecimalMark::comma : DecimalMark::point;
    }

    // Each mark here stands before three digits.
    const bool is_comma_usual = origin_.usual_decimal_mark == ',';
    const DecimalMark usual = is_comma_usual ? DecimalMark::comma : DecimalMark::point;
    const DecimalMark trained = trained_ != nullptr ? trained_->decimal_mark : DecimalMark::detect;
    const bool is_trained = trained != DecimalMark::detect;
    if (is_trained && (trained == usual || !origin_.shows_decimal_mark)) return trained;
    if (!is_trained && origin_.shows_decimal_mark) return usual;
    const auto has_mark = [](const Entry& entry) { return entry.has('.') || entry.has(','); };
    // Money seldom has three decimals beside whole amounts.
    const bool are_amounts = first([&](const Entry& entry) {
                               return is_currency(entry.quantity.unit) && !has_mark(entry);
                             }) != nullptr;
    const Entry* const doubtful = first([&](const Entry& entry) {
      return is_trained || are_amounts ? has_mark(entry) : entry.has(is_comma_usual ? '.' : ',');
    });
    if (doubtful != nullptr) {
      throw Error(cell(*doubtful), " could be a decimal or a number of thousands",
                  decimal_mark_remedy);
    }
    return usual;
  }

  const Column& column_;
  const Origin& origin_;
  DecimalMark declared_;
  std::string_view remedy_;
  const NumberFormat* trained_;
  std::vector<Entry> entries_;
};

}  // namespace

Numbers parse_numbers(const Column& column, const Origin& origin, const ReadOptions& options,
                      std::string_view remedy, const NumberFormat* trained) {
  return NumberColumn(column, origin, options, remedy, trained).numbers();
}

void refuse_infinite(const Column& column, std::size_t row, const Origin& origin) {
  throw Error(origin.cell(row, column),
              " is infinite; write a finite number, or leave the cell empty");
}

}  // namespace ordkit::lab

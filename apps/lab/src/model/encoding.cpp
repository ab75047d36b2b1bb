#include "ordkit/lab/encoding.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "model/strings.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/limits.hpp"
#include "text/words.hpp"

namespace ordkit::lab {
namespace {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();

std::vector<std::string> categories_in(const Frame& frame, std::size_t column,
                                       std::span<const std::size_t> rows) {
  const std::vector<std::string>& words = frame.columns[column].words;
  std::vector<bool> seen(words.size());
  for (const std::size_t row : rows) {
    if (const double cell = frame.cells(row, column); !std::isnan(cell)) {
      seen[static_cast<std::size_t>(cell)] = true;
    }
  }
  std::vector<std::string> categories;
  for (std::size_t word = 0; word < words.size(); ++word) {
    if (seen[word]) categories.push_back(words[word]);
  }
  std::ranges::sort(categories, {},
                    [](const std::string& word) { return std::pair(fold_case(word), word); });
  return categories;
}

bool is_run(std::span<const std::size_t> indices) {
  return std::ranges::adjacent_find(
             indices, [](std::size_t a, std::size_t b) { return b != a + 1; }) == indices.end();
}

}  // namespace

Encoding::Encoding(const Frame& frame, std::span<const std::size_t> rows) {
  for (std::size_t j = 0; j < frame.columns.size(); ++j) {
    Column& column = columns_.emplace_back(
        Column{.name = frame.columns[j].name, .is_text = frame.columns[j].is_text});
    if (column.is_text) column.words = categories_in(frame, j, rows);
  }
  lay_out();
}

Encoding::Encoding(Reader& in) : columns_(in.count(2 * sizeof(std::uint64_t))) {
  for (Column& column : columns_) {
    column = {
        .name = std::string(in.text()), .is_text = in.read<bool>(), .words = read_strings(in)};
  }
  lay_out();
  Reader::require(columns_.size() <= max_columns && width() <= max_features, "too many columns");
}

void Encoding::save(Writer& out) const {
  out.write(columns_.size());
  for (const Column& column : columns_) {
    out.write(column.name, column.is_text);
    write_strings(out, column.words);
  }
}

void Encoding::lay_out() {
  starts_ = {0};
  for (const Column& column : columns_) {
    starts_.push_back(starts_.back() + (column.is_text ? column.words.size() : 1));
  }
}

std::vector<std::string> Encoding::feature_names() const {
  std::vector<std::string> names;
  for (const Column& column : columns_) {
    if (!column.is_text) names.push_back(column.name);
    for (const std::string& word : column.words) names.push_back(concat(column.name, "=", word));
  }
  return names;
}

std::vector<std::int32_t> Encoding::feature_sources() const {
  std::vector<std::int32_t> sources;
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    sources.resize(starts_[j + 1], static_cast<std::int32_t>(j));
  }
  return sources;
}

Features Encoding::encode(const Frame& frame, std::span<const std::size_t> rows,
                          const OnUnseen& on_unseen) const {
  const std::vector<std::size_t> from =
      ColumnFinder(frame.names(), frame.source).needed(names_of(columns_));
  const bool all_numbers = std::ranges::none_of(columns_, &Column::is_text) &&
                           std::ranges::none_of(frame.columns, &Column::is_text);
  if (all_numbers && from.size() == frame.columns.size() && is_run(from) && !rows.empty() &&
      is_run(rows)) {
    return Features(frame.cells.view().slice(rows.front(), rows.back() + 1));
  }
  Matrix out(rows.size(), width());
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    if (columns_[j].is_text || frame.columns[from[j]].is_text) {
      encode_words(frame, rows, from[j], j, on_unseen, out);
    }
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      if (!columns_[j].is_text && !frame.columns[from[j]].is_text) {
        out(i, starts_[j]) = frame.cells(rows[i], from[j]);
      }
    }
  }
  return Features(std::move(out));
}

void Encoding::encode_words(const Frame& frame, std::span<const std::size_t> rows, std::size_t from,
                            std::size_t column, const OnUnseen& on_unseen, Matrix& out) const {
  const WordMatcher matcher(columns_[column].words);
  // A column of one word and gaps is a tick box. Imputed, all its rows would be alike.
  const double unknown = columns_[column].words.size() == 1 ? 0 : missing;
  std::map<double, std::optional<std::size_t>> categories;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto features =
        out.row(i).subspan(starts_[column], starts_[column + 1] - starts_[column]);
    const double cell = frame.cells(rows[i], from);
    if (std::isnan(cell)) {
      std::ranges::fill(features, unknown);
    } else if (!columns_[column].is_text) {
      const std::string word = frame.text(rows[i], from);
      const auto number = parse_number(word, DecimalMark::point);
      if (!number) {
        throw Error(frame.where(rows[i], from), ": ", quote(word),
                    " is not a number, but the column held numbers in training");
      }
      features[0] = number->value;
    } else {
      const auto [entry, added] = categories.try_emplace(cell);
      std::optional<std::size_t>& category = entry->second;
      if (added) category = matcher.find(frame.text(rows[i], from));
      if (category) {
        features[*category] = 1;
        continue;
      }
      std::ranges::fill(features, unknown);
      if (on_unseen) on_unseen(rows[i], from);
    }
  }
}

}  // namespace ordkit::lab

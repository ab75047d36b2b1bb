#include "model/cell_reader.hpp"

#include <algorithm>
#include <cmath>

#include "text/missing_markers.hpp"

namespace ordkit::lab {

CellReader::CellReader(const Schema& schema, const std::vector<Request>& requests,
                       std::size_t columns, const ReadOptions& options, char usual_decimal_mark,
                       Binding& binding)
    : schema_(schema),
      columns_(columns),
      usual_decimal_mark_(usual_decimal_mark),
      binding_(binding) {
  const bool has_decimal_points = options.decimal == DecimalMark::detect
                                      ? usual_decimal_mark == '.'
                                      : options.decimal == DecimalMark::point;
  for (std::size_t j = 0; j < schema.size(); ++j) {
    const ColumnType& type = schema[j];
    if (!type.is_used) continue;
    const bool is_category = type.kind == ColumnKind::category;
    add({.given = requests[links_.size()].column,
         .feature = j,
         .categories = is_category ? &type.categories : nullptr,
         .has_decimal_points = has_decimal_points && type.number.decimal_mark != DecimalMark::comma,
         .takes_numbers = !is_category && !type.time.is_text,
         .markers = MissingMarkers(options, type.name).numbers()});
  }
  is_all_one_run_ = !runs_.empty() && runs_[0].given == 0 && runs_[0].count == schema.size();
}

void CellReader::add(Link link) {
  if (!link.takes_numbers || !link.markers.empty()) {
    links_in_no_run_.push_back(links_.size());
  } else if (!runs_.empty() && runs_.back().given + runs_.back().count == link.given &&
             runs_.back().feature + runs_.back().count == link.feature) {
    ++runs_.back().count;
  } else {
    runs_.push_back({link.given, link.feature, 1});
  }
  links_.push_back(std::move(link));
}

inline std::optional<double> CellReader::Link::read_plainly(const Cell& cell) const {
  double number = cell.number;
  if (cell.text.empty()) {
    if (std::isnan(number)) return number;
  } else if (categories != nullptr) {
    const auto code = categories->find_exact(cell.text);
    return code ? std::optional(static_cast<double>(*code)) : std::nullopt;
  } else {
    number = has_decimal_points ? parse_plain_number(cell.text) : missing_value;
  }
  if (!takes_numbers || !std::isfinite(number)) return std::nullopt;
  if (std::ranges::count(markers, number) > 0) return std::nullopt;
  return number;
}

/// Copies the numbers of the runs, and says whether that was all there is to those cells.
template <class CellAt>
bool CellReader::copy_runs(const CellAt& cell_at, std::size_t row, double* written) const {
  std::size_t letters = 0;
  double largest = 0;
  for (const auto [given, feature, count] : runs_) {
    for (std::size_t k = 0; k < count; ++k) {
      const Cell cell = cell_at(row, given + k);
      written[feature + k] = cell.number;
      letters |= cell.text.size();
      largest = std::max(largest, std::abs(cell.number));
    }
  }
  return letters == 0 && !std::isinf(largest);
}

/// Cells that are not plain are read as a frame's are, a column at a time.
template <class CellAt>
void CellReader::read_by_the_rules(std::span<Place> places, const CellAt& cell_at,
                                   std::size_t first_row, const Context& context) {
  std::ranges::stable_sort(places, {}, &Place::second);
  while (!places.empty()) {
    const Link& link = links_[places.front().second];
    const auto end = std::ranges::upper_bound(places, places.front().second, {}, &Place::second);
    const std::span of_column(places.begin(), end);
    std::vector<std::vector<Frame::Value>> values;
    Origin origin{.usual_decimal_mark = usual_decimal_mark_};
    for (const auto& [row, ignored] : of_column) {
      const Cell cell = cell_at(first_row + row, link.given);
      values.push_back(
          {cell.text.empty() ? Frame::Value(cell.number) : Frame::Value(std::string(cell.text))});
      origin.lines.push_back(first_row + row + 1);
    }
    Frame frame = Frame::from_rows({schema_[link.feature].name}, values);
    const Column column =
        binding_.conform(link.feature, std::move(frame.columns[0]), origin, context);
    for (std::size_t i = 0; i < of_column.size(); ++i) {
      features_[of_column[i].first * schema_.size() + link.feature] = column.feature(i);
    }
    places = {end, places.end()};
  }
}

template <class CellAt>
MatrixView CellReader::read_rows(const CellAt& cell_at, std::size_t first, std::size_t count,
                                 const Context& context) {
  const std::size_t width = schema_.size();
  // A column that is not used stays missing.
  if (features_.size() < count * width) features_.resize(count * width, missing_value);
  std::vector<Place> others;
  for (std::size_t row = 0; row < count; ++row) {
    double* const written = features_.data() + row * width;
    const auto read_cell = [&](std::size_t index) {
      const Link& link = links_[index];
      if (const auto feature = link.read_plainly(cell_at(first + row, link.given))) {
        written[link.feature] = *feature;
      } else {
        others.emplace_back(row, index);
      }
    };
    if (copy_runs(cell_at, first + row, written)) {
      std::ranges::for_each(links_in_no_run_, read_cell);
    } else {
      for (std::size_t index = 0; index < links_.size(); ++index) read_cell(index);
    }
  }
  if (!others.empty()) read_by_the_rules(others, cell_at, first, context);
  return {features_.data(), count, width};
}

MatrixView CellReader::read(std::span<const Cell> cells, std::size_t first, std::size_t count,
                            const Context& context) {
  const auto cell_at = [cells, step = columns_](std::size_t row, std::size_t j) {
    return cells[row * step + j];
  };
  return read_rows(cell_at, first, count, context);
}

MatrixView CellReader::read(const NumberRows& rows, std::size_t first, std::size_t count,
                            const Context& context) {
  const auto cell_at = [rows](std::size_t row, std::size_t j) {
    return Cell(rows.cells[static_cast<std::ptrdiff_t>(row) * rows.row_step +
                           static_cast<std::ptrdiff_t>(j) * rows.column_step]);
  };
  return read_rows(cell_at, first, count, context);
}

}  // namespace ordkit::lab

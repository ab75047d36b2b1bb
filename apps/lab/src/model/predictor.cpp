#include "ordkit/lab/predictor.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "frame/features.hpp"
#include "ordkit/lab/model.hpp"
#include "table/binding.hpp"
#include "text/missing_markers.hpp"

namespace ordkit::lab {
namespace {

template <class T>
std::span<T> rows_of(std::span<T> items, std::size_t rows, std::size_t first, std::size_t count) {
  return items.subspan(items.size() / rows * first, items.size() / rows * count);
}

}  // namespace

struct Predictor::State {
  struct Link {
    std::size_t given;    ///< Among the bound columns.
    std::size_t feature;  ///< In the schema.
    const Dictionary* categories;
    bool has_decimal_points;
    bool takes_numbers;
    bool takes_any_number;        ///< And none of them stands for a missing value.
    std::vector<double> markers;  ///< Those that do.
  };

  /// A row and a link.
  using Place = std::pair<std::size_t, std::size_t>;

  /// The feature, if the cell is plain enough to need none of the rules for reading.
  static std::optional<double> read_plainly(const Link& link, const Cell& cell) {
    double number = cell.number;
    if (cell.text.empty()) {
      if (std::isnan(number)) return number;
    } else if (link.categories != nullptr) {
      const auto code = link.categories->find_exact(cell.text);
      return code ? std::optional(static_cast<double>(*code)) : std::nullopt;
    } else {
      number = link.has_decimal_points ? parse_plain_number(cell.text) : missing_value;
    }
    if (!link.takes_numbers || !std::isfinite(number)) return std::nullopt;
    if (std::ranges::count(link.markers, number) > 0) return std::nullopt;
    return number;
  }

  /// The other cells are read as a frame's are, a column at a time.
  template <class CellAt>
  void read_by_the_rules(std::span<Place> places, const CellAt& cell_at, std::size_t first_row,
                         const Context& context) {
    std::ranges::stable_sort(places, {}, &Place::second);
    while (!places.empty()) {
      const Link& link = links[places.front().second];
      const auto end = std::ranges::upper_bound(places, places.front().second, {}, &Place::second);
      const std::span of_column(places.begin(), end);
      std::vector<std::vector<Frame::Value>> values;
      Origin origin{.usual_decimal_mark = usual_decimal_mark};
      for (const auto& [row, ignored] : of_column) {
        const Cell cell = cell_at(first_row + row, link.given);
        values.push_back(
            {cell.text.empty() ? Frame::Value(cell.number) : Frame::Value(std::string(cell.text))});
        origin.lines.push_back(first_row + row + 1);
      }
      Frame frame = Frame::from_rows({model.schema()[link.feature].name}, values);
      const Column column =
          binding.conform(link.feature, std::move(frame.columns[0]), origin, context);
      for (std::size_t i = 0; i < of_column.size(); ++i) {
        features[of_column[i].first * model.schema().size() + link.feature] = column.feature(i);
      }
      places = {end, places.end()};
    }
  }

  template <class CellAt>
  void predict(const CellAt& cell_at, const Answers& out, const Context& context) {
    constexpr std::size_t cells_at_once = 1U << 20U;
    const std::size_t width = model.schema().size();
    const std::size_t rows = out.ranks.size();
    model.check(out);
    for (std::size_t first = 0, count = 0; first < rows; first += count) {
      count = std::min(rows - first,
                       rows == 1 ? 1 : 1 + cells_at_once / (width + model.levels().size()));
      // A column that is not used stays missing.
      if (features.size() < count * width) features.resize(count * width, missing_value);
      std::vector<Place> others;
      for (std::size_t row = 0; row < count; ++row) {
        double* const written = &features[row * width];
        for (const Link& link : links) {
          const Cell cell = cell_at(first + row, link.given);
          if (link.takes_any_number && cell.text.empty() && !std::isinf(cell.number)) {
            written[link.feature] = cell.number;
          } else if (const auto feature = read_plainly(link, cell)) {
            written[link.feature] = *feature;
          } else {
            others.emplace_back(row, &link - links.data());
          }
        }
      }
      if (!others.empty()) read_by_the_rules(others, cell_at, first, context);
      const MatrixView matrix(features.data(), count, width);
      binding.novelty().add(matrix, first);
      model.answer(matrix,
                   count == rows
                       ? out
                       : Answers{out.ranks.subspan(first, count),
                                 rows_of(out.probabilities, rows, first, count),
                                 rows_of(out.intervals, rows, first, count), out.coverage},
                   context);
    }
  }

  const Model& model;
  std::size_t columns;
  char usual_decimal_mark;
  Binding binding;
  std::vector<Link> links{};
  std::vector<double> features{};
};

Predictor::Predictor(const Model& model, const std::vector<std::string>& columns,
                     const ReadOptions& options, Origin origin)
    : state_(new State{model, columns.size(), origin.usual_decimal_mark,
                       Binding(model.schema(), model.summaries(), options)}) {
  const std::vector<Request> requests =
      requests_for(model.schema(), {columns, std::move(origin.source)});
  const bool has_decimal_points = options.decimal == DecimalMark::detect
                                      ? state_->usual_decimal_mark == '.'
                                      : options.decimal == DecimalMark::point;
  for (std::size_t j = 0; j < model.schema().size(); ++j) {
    const ColumnType& type = model.schema()[j];
    if (!type.is_used) continue;
    const bool is_category = type.kind == ColumnKind::category;
    const MissingMarkers missing(options, type.name);
    state_->links.push_back(
        {.given = requests[state_->links.size()].column,
         .feature = j,
         .categories = is_category ? &type.categories : nullptr,
         .has_decimal_points = has_decimal_points && type.number.decimal_mark != DecimalMark::comma,
         .takes_numbers = !is_category && !type.time.is_text,
         .takes_any_number = !is_category && !type.time.is_text && missing.numbers().empty(),
         .markers = missing.numbers()});
  }
}

Predictor::Predictor(Predictor&&) noexcept = default;
Predictor& Predictor::operator=(Predictor&&) noexcept = default;
Predictor::~Predictor() = default;

bool Predictor::reads(std::size_t column) const {
  return std::ranges::count(state_->links, column, &State::Link::given) > 0;
}

void Predictor::predict(std::span<const Cell> cells, const Answers& out, const Context& context) {
  const std::size_t width = state_->columns;
  if (cells.size() != out.ranks.size() * width) {
    throw Error("there are ", cells.size(), " cells for ", out.ranks.size(), " rows of ", width);
  }
  state_->predict([=](std::size_t row, std::size_t j) { return cells[row * width + j]; }, out,
                  context);
}

void Predictor::predict(NumberRows rows, const Answers& out, const Context& context) {
  const auto cell_at = [=](std::size_t row, std::size_t j) {
    return Cell(rows.cells[static_cast<std::ptrdiff_t>(row) * rows.row_step +
                           static_cast<std::ptrdiff_t>(j) * rows.column_step]);
  };
  state_->predict(cell_at, out, context);
}

Matrix Predictor::features_of(Frame batch, const Context& context) {
  if (batch.columns.size() != state_->columns) {
    throw Error("the frame has ", batch.columns.size(), " columns, and ", state_->columns,
                " were bound");
  }
  batch.check();
  std::vector<Column> given = batch.take_last(batch.columns.size());
  for (const State::Link& link : state_->links) {
    batch.columns.push_back(std::move(given[link.given]));
  }
  return to_matrix(state_->binding.conform(std::move(batch), context), context);
}

void Predictor::warn_of_unlike_rows(const Context& context) {
  state_->binding.novelty().tell(context);
}

void Predictor::forget_rows() { state_->binding.novelty().restart(); }

}  // namespace ordkit::lab

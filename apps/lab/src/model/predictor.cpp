#include "ordkit/lab/predictor.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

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

auto cells_of(const NumberRows& rows) {
  return [rows](std::size_t row, std::size_t j) {
    return Cell(rows.cells[static_cast<std::ptrdiff_t>(row) * rows.row_step +
                           static_cast<std::ptrdiff_t>(j) * rows.column_step]);
  };
}

}  // namespace

struct Predictor::State {
  struct Link {
    std::size_t given;    ///< Among the bound columns.
    std::size_t feature;  ///< In the schema.
    const Dictionary* categories;
    bool has_decimal_points;
    bool takes_numbers;
    std::vector<double> markers;  ///< The numbers that stand for a missing value.
  };

  /// Columns that take any number as it is, and are neighbours on both sides of their links.
  struct Run {
    std::size_t given, feature, count;
  };

  /// A row and a link.
  using Place = std::pair<std::size_t, std::size_t>;

  void add(Link link) {
    if (!link.takes_numbers || !link.markers.empty()) {
      links_in_no_run.push_back(links.size());
    } else if (!runs.empty() && runs.back().given + runs.back().count == link.given &&
               runs.back().feature + runs.back().count == link.feature) {
      ++runs.back().count;
    } else {
      runs.push_back({link.given, link.feature, 1});
    }
    links.push_back(std::move(link));
    is_all_one_run = !runs.empty() && runs[0].given == 0 && runs[0].count == width;
  }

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

  /// Copies the numbers of the runs, and says whether that was all there is to those cells.
  template <class CellAt>
  bool copy_runs(const CellAt& cell_at, std::size_t row, double* written) const {
    std::size_t letters = 0;
    double largest = 0;
    for (const auto [given, feature, count] : runs) {
      for (std::size_t k = 0; k < count; ++k) {
        const Cell cell = cell_at(row, given + k);
        written[feature + k] = cell.number;
        letters |= cell.text.size();
        largest = std::max(largest, std::abs(cell.number));
      }
    }
    return letters == 0 && !std::isinf(largest);
  }

  /// The features of `count` rows from `first` on, which last until the next call.
  template <class CellAt>
  MatrixView read(const CellAt& cell_at, std::size_t first, std::size_t count,
                  const Context& context) {
    // A column that is not used stays missing.
    if (features.size() < count * width) features.resize(count * width, missing_value);
    std::vector<Place> others;
    for (std::size_t row = 0; row < count; ++row) {
      double* const written = &features[row * width];
      const auto read_cell = [&](std::size_t link) {
        if (const auto feature =
                read_plainly(links[link], cell_at(first + row, links[link].given))) {
          written[links[link].feature] = *feature;
        } else {
          others.emplace_back(row, link);
        }
      };
      if (copy_runs(cell_at, first + row, written)) {
        std::ranges::for_each(links_in_no_run, read_cell);
      } else {
        for (std::size_t link = 0; link < links.size(); ++link) read_cell(link);
      }
    }
    if (!others.empty()) read_by_the_rules(others, cell_at, first, context);
    return {features.data(), count, width};
  }

  /// Calls `answer(first, room)` for as many rows at a time as keep the scratch small.
  template <class Answer>
  void in_parts(const Answers& out, const Answer& answer) const {
    const std::size_t rows = out.ranks.size();
    if (rows <= rows_at_once) return answer(0, out);
    model.check(out);
    for (std::size_t first = 0; first < rows; first += rows_at_once) {
      const std::size_t count = std::min(rows - first, rows_at_once);
      answer(first,
             {out.ranks.subspan(first, count), rows_of(out.probabilities, rows, first, count),
              rows_of(out.intervals, rows, first, count), out.coverage});
    }
  }

  template <class CellAt>
  void predict(const CellAt& cell_at, const Answers& out, const Context& context) {
    in_parts(out, [&](std::size_t first, const Answers& room) {
      const MatrixView matrix = read(cell_at, first, room.ranks.size(), context);
      model.answer(matrix, room, context);
      novelty.add(matrix, first);
    });
  }

  /// Whether the caller's numbers lie just as `read` would write them.
  [[nodiscard]] bool are_features(const NumberRows& rows, std::size_t count) const {
    return is_all_one_run && rows.column_step == 1 &&
           (count == 1 || std::cmp_equal(rows.row_step, width));
  }

  void predict_in_place(const NumberRows& rows, const Answers& out, const Context& context) {
    in_parts(out, [&](std::size_t first, const Answers& room) {
      const MatrixView matrix(rows.cells + first * width, room.ranks.size(), width);
      try {
        model.answer(matrix, room, context);
      } catch (const Error&) {
        read(cells_of(rows), first, matrix.rows(),
             context);  // If a cell is infinite, this says which.
        throw;
      }
      novelty.add(matrix, first);
    });
  }

  const Model& model;
  std::size_t columns;
  char usual_decimal_mark;
  Binding binding;
  Novelty& novelty = binding.novelty();
  std::size_t width = model.schema().size();
  std::size_t rows_at_once = 1 + (1U << 20U) / (width + model.levels().size());
  bool is_all_one_run = false;  ///< The first bound columns are the features, in their order.
  std::vector<Link> links{};
  std::vector<Run> runs{};
  std::vector<std::size_t> links_in_no_run{};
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
    state_->add(
        {.given = requests[state_->links.size()].column,
         .feature = j,
         .categories = is_category ? &type.categories : nullptr,
         .has_decimal_points = has_decimal_points && type.number.decimal_mark != DecimalMark::comma,
         .takes_numbers = !is_category && !type.time.is_text,
         .markers = MissingMarkers(options, type.name).numbers()});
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

void Predictor::predict(const NumberRows& rows, const Answers& out, const Context& context) {
  if (state_->are_features(rows, out.ranks.size())) {
    state_->predict_in_place(rows, out, context);
  } else {
    state_->predict(cells_of(rows), out, context);
  }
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

void Predictor::warn_of_unlike_rows(const Context& context) { state_->novelty.tell(context); }

void Predictor::forget_rows() { state_->novelty.restart(); }

}  // namespace ordkit::lab

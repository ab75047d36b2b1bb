#include "ordkit/lab/predictor.hpp"

#include <algorithm>
#include <utility>

#include "frame/features.hpp"
#include "model/cell_reader.hpp"
#include "ordkit/lab/model.hpp"

namespace ordkit::lab {
namespace {

template <class T>
std::span<T> rows_of(std::span<T> items, std::size_t rows, std::size_t first, std::size_t count) {
  return items.subspan(items.size() / rows * first, items.size() / rows * count);
}

}  // namespace

struct Predictor::State {
  State(const Model& fitted, const std::vector<std::string>& names, const ReadOptions& options,
        Origin origin)
      : model(fitted),
        columns(names.size()),
        requests(requests_for(model.schema(), {names, std::move(origin.source)})),
        binding(model.schema(), model.summaries(), options),
        reader(model.schema(), requests, columns, options, origin.usual_decimal_mark, binding) {}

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

  template <class Rows>
  void predict(const Rows& rows, const Answers& out, const Context& context) {
    in_parts(out, [&](std::size_t first, const Answers& room) {
      const MatrixView features = reader.read(rows, first, room.ranks.size(), context);
      model.answer(features, room, context);
      binding.novelty().add(features, first);
    });
  }

  void predict_in_place(const NumberRows& rows, const Answers& out, const Context& context) {
    in_parts(out, [&](std::size_t first, const Answers& room) {
      const MatrixView features(rows.cells + first * width, room.ranks.size(), width);
      try {
        model.answer(features, room, context);
      } catch (const Error&) {
        // A component refuses an infinite cell, but only the reader can say which it is.
        reader.read(rows, first, features.rows(), context);
        throw;
      }
      binding.novelty().add(features, first);
    });
  }

  const Model& model;
  std::size_t columns;
  std::vector<Request> requests;
  Binding binding;
  CellReader reader;
  std::size_t width = model.schema().size();
  std::size_t rows_at_once = 1 + (1U << 20U) / (width + model.levels().size());
};

Predictor::Predictor(const Model& model, const std::vector<std::string>& columns,
                     const ReadOptions& options, Origin origin)
    : state_(std::make_unique<State>(model, columns, options, std::move(origin))) {}

Predictor::Predictor(Predictor&&) noexcept = default;
Predictor& Predictor::operator=(Predictor&&) noexcept = default;
Predictor::~Predictor() = default;

bool Predictor::reads(std::size_t column) const {
  return std::ranges::count(state_->requests, column, &Request::column) > 0;
}

void Predictor::predict(std::span<const Cell> cells, const Answers& out, const Context& context) {
  const std::size_t width = state_->columns;
  if (cells.size() != out.ranks.size() * width) {
    throw Error("there are ", cells.size(), " cells for ", out.ranks.size(), " rows of ", width);
  }
  state_->predict(cells, out, context);
}

void Predictor::predict(const NumberRows& rows, const Answers& out, const Context& context) {
  if (state_->reader.are_features(rows, out.ranks.size())) {
    state_->predict_in_place(rows, out, context);
  } else {
    state_->predict(rows, out, context);
  }
}

Matrix Predictor::features_of(Frame batch, const Context& context) {
  if (batch.columns.size() != state_->columns) {
    throw Error("the frame has ", batch.columns.size(), " columns, and ", state_->columns,
                " were bound");
  }
  batch.check();
  std::vector<Column> given = batch.take_last(batch.columns.size());
  for (const Request& request : state_->requests) {
    batch.columns.push_back(std::move(given[request.column]));
  }
  return to_matrix(state_->binding.conform(std::move(batch), context), context);
}

void Predictor::warn_of_unlike_rows(const Context& context) {
  state_->binding.novelty().tell(context);
}

void Predictor::forget_rows() { state_->binding.novelty().restart(); }

}  // namespace ordkit::lab

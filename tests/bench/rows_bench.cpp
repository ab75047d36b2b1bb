// Predicts with a saved model of numeric columns, in each way that a program can. See rows.py.
//
//   rows_bench [--benchmark_...] MODEL
#include <benchmark/benchmark.h>
#include <ordkit.h>

#include <iostream>

#include "ordkit/host/runtime.hpp"
#include "ordkit/lab/model.hpp"
#include "support/rows.hpp"

int main(int argc, char** argv) try {
  using namespace ordkit;
  benchmark::Initialize(&argc, argv);
  if (argc != 2) throw Error("usage: rows_bench [--benchmark_...] MODEL");
  const Job job{Runtime()};
  const lab::Model model = lab::Model::load(argv[1], job.context());
  lab::Predictor predictor = model.bind(lab::names_of(model.schema()));
  ordkit_model* const c_model = ordkit_load(argv[1], nullptr, 0);
  ordkit_predictor* const c_predictor = ordkit_bind(c_model, nullptr, 0);

  const Matrix rows = test::normal_matrix(20'000, model.schema().size(), 1);
  const std::vector<lab::Cell> cells(rows.cells().begin(), rows.cells().end());
  const std::size_t levels = model.has_probabilities() ? model.levels().size() : 0;
  std::vector<Rank> ranks(rows.rows());
  std::vector<double> p(rows.rows() * levels);
  const ordkit_answers answers{ranks.data(), levels > 0 ? p.data() : nullptr, nullptr, 0};
  const PredictionView room{std::span(ranks).first(1), std::span(p).first(levels), levels};

  // Each call gets another row, so that no branch is foreseen.
  const auto add = [&](const char* name, std::size_t count, auto predict) {
    benchmark::RegisterBenchmark(name, [&rows, count, predict](benchmark::State& state) {
      for (std::size_t first = 0; state.KeepRunning();
           first = count > 1 ? 0 : (first + 1) % 1'000) {
        predict(rows.view().slice(first, first + count));
      }
      state.counters["rows"] = static_cast<double>(count);
    })->UseRealTime();
  };
  const auto from_c = [&](MatrixView some) {
    if (ordkit_predict_numbers(c_predictor, some.cells().data(), some.rows(), &answers) != 0) {
      throw Error(ordkit_error());
    }
  };
  add("component", 1,
      [&](MatrixView row) { model.component().predict_into(row, room, job.context()); });
  add("c++", 1, [&](MatrixView row) {
    predictor.predict({.cells = row.cells().data()}, {room.ranks, room.probabilities},
                      job.context());
  });
  add("cells", 1, [&](MatrixView row) {
    const std::size_t first = row.cells().data() - rows.cells().data();
    predictor.predict(std::span(cells).subspan(first, row.columns()),
                      {room.ranks, room.probabilities}, job.context());
  });
  add("c", 1, from_c);
  add("c-batch", rows.rows(), from_c);
  benchmark::RunSpecifiedBenchmarks();
  ordkit_free_predictor(c_predictor);
  ordkit_free_model(c_model);
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}

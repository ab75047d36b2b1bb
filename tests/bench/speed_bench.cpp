// Our side of the speed comparison. speed.py makes the data, runs this, and adds the peers.
//
//   speed_bench [--benchmark_filter=...] FOLDER
#include <benchmark/benchmark.h>

#include <fstream>
#include <iostream>

#include "ordkit/components.hpp"
#include "ordkit/host/runtime.hpp"
#include "ordkit/lab/model.hpp"
#include "ordkit/sdk/cuts.hpp"
#include "support/rows.hpp"

namespace ordkit::test {
namespace {

namespace fs = std::filesystem;
using benchmark::State;

Job make_job(std::size_t threads = 2, const std::string& instruction_set = {}) {
  return Job(Runtime({.threads = threads,
                      .folders = plugin_folders({BENCH_PLUGINS}),
                      .instruction_set = instruction_set}));
}

/// Rows of doubles whose last is the rank. The first few may be codes of categories.
Rows read_rows(const fs::path& file, std::size_t columns, std::size_t categorical = 0) {
  const std::size_t count = fs::file_size(file) / sizeof(double) / (columns + 1);
  Matrix features(count, columns);
  std::vector<Rank> ranks(count);
  std::ifstream in(file, std::ios::binary);
  std::vector<double> row(columns + 1);
  for (std::size_t i = 0; i < count; ++i) {
    in.read(reinterpret_cast<char*>(row.data()),
            static_cast<std::streamsize>(row.size() * sizeof(double)));
    std::copy_n(row.begin(), columns, features.row(i).begin());
    ranks[i] = static_cast<Rank>(row.back());
  }
  const auto levels = static_cast<std::size_t>(std::ranges::max(ranks)) + 1;
  Rows rows(std::move(features), std::move(ranks), levels);
  for (std::size_t j = 0; j < categorical; ++j) rows.declare_category(j, 1'000);
  return rows;
}

/// `body(state)` gives the test error.
template <class Body>
void add(const std::string& name, const Body& body) {
  const auto measured = [body](State& state) { state.counters["error"] = body(state); };
  benchmark::RegisterBenchmark(name.c_str(), measured)
      ->UseRealTime()
      ->Iterations(1)
      ->Unit(benchmark::kSecond);
}

enum class Timed : std::uint8_t { fit, prediction, both };

struct Table {
  fs::path stem;
  std::size_t columns;
  std::size_t categorical = 0;
};

auto fitting(const Table& table, const std::string& spec, Timed timed = Timed::fit,
             const std::string& instruction_set = {}) {
  return [=](State& state) {
    const Rows train =
        read_rows(table.stem.string() + "-train.f64", table.columns, table.categorical);
    const Rows test = read_rows(table.stem.string() + "-test.f64", table.columns);
    const Job job = make_job(2, instruction_set);
    describe_component(Kind::model, spec, job.context());  // Loads the plugins.
    std::unique_ptr<const OrdinalModel> model;
    Prediction prediction;
    if (timed == Timed::prediction) {
      model = fit_component<OrdinalModel>(spec, train.data(), job.context());
    }
    while (state.KeepRunning()) {
      if (timed != Timed::prediction) {
        model = fit_component<OrdinalModel>(spec, train.data(), job.context());
      }
      if (timed != Timed::fit) prediction = model->predict(test.features, job.context());
    }
    if (prediction.ranks.empty()) prediction = model->predict(test.features, job.context());
    return mean_error(test.ranks, prediction.ranks);
  };
}

auto mapping(const fs::path& file, const std::string& spec) {
  return [=](State& state) {
    const Rows rows = read_rows(file, 1);
    const Job job = make_job();
    describe_component(Kind::mapper, spec, job.context());
    std::unique_ptr<const ThresholdMapper> mapper;
    while (state.KeepRunning()) {
      mapper = fit_component<ThresholdMapper>(spec, rows.data(), job.context());
    }
    std::vector<Rank> ranks;
    for (const double score : rows.features.cells()) {
      ranks.push_back(rank_of(score, mapper->cuts()));
    }
    return mean_error(rows.ranks, ranks);
  };
}

void add_workloads(const fs::path& folder) {
  const Table fireman{folder / "fireman", 10};
  const Table normal{folder / "normal", 32};
  const std::string knn = "knn(k=10,scale=none)+round";
  const std::string network =
      "(hidden=[128,64],activation=relu,dropout=0.2,bins=0,batch=64,epochs=20,patience=0,"
      "learning_rate=0.003,weight_decay=0.01,schedule=cosine)";
  add("knn", fitting(normal, knn, Timed::both));
  add("tpe", mapping(folder / "fireman-scores.f64", "tpe(trials=100)"));
  add("ordered-logit", fitting(fireman, "ordered-logit"));
  add("ordered-logit-alone", fitting(fireman, "ordered-logit(brant=never)"));
  add("forest", fitting(fireman, "forest(trees=100,features=0.3,splits=best,min_leaf=1)+round"));
  add("forest-predict",
      fitting(fireman, "forest(trees=100,features=0.3,splits=best,min_leaf=1)+round",
              Timed::prediction));
  const std::string boost = "boost(rounds=300,depth=6,patience=0,rows=1,features=1)+round";
  for (const auto& [name, table] : {std::pair("boost", Table{folder / "curved", 32}),
                                    {"boost-fireman", fireman},
                                    {"boost-categories", Table{folder / "categories", 16, 8}}}) {
    add(name, fitting(table, boost));
    add(concat(name, "-predict"), fitting(table, boost, Timed::prediction));
  }
  add("ordered-forest",
      fitting(fireman, "ordered-forest(trees=100,features=0.3,splits=best,min_leaf=1)"));
  add("cumulative-forest", fitting(fireman, "cumulative-forest(trees=100)"));
  for (const std::string name : {"nnrank", "or-cnn", "coral", "corn", "condor"}) {
    add(name, fitting(fireman, name + network));
  }
  add("corn-default-inputs", fitting(fireman, "corn(dropout=0.2,epochs=20)"));
  for (const char* name : {"exact", "dijkstra"}) {
    add(name, mapping(folder / "million-scores.f64", name));
  }
  add("sort", [=](State& state) {
    std::vector<double> scores = read_rows(folder / "million-scores.f64", 1).features.release();
    while (state.KeepRunning()) {
      std::ranges::sort(scores);
    }
    return 0.0;
  });
  // A thousand times.
  add("one-row", [=](State& state) {
    const Job job = make_job();
    const lab::Model model = lab::Model::load(folder / "model.ordkit", job.context());
    Matrix row(1, model.schema().size());
    for (std::size_t j = 0; j < row.columns(); ++j) row(0, j) = static_cast<double>(j);
    while (state.KeepRunning()) {
      for (int i = 0; i < 1'000; ++i) {
        benchmark::DoNotOptimize(model.component().predict(row, job.context()));
      }
    }
    return 0.0;
  });
  for (const auto& [name, file] :
       {std::pair("read", "million.csv"), {"read-categories", "mixed.csv"}}) {
    add(name, [path = folder / file](State& state) {
      while (state.KeepRunning()) lab::read_table(path, {.target = "y"}, make_job().context());
      return 0.0;
    });
  }

  for (const std::string& set : supported_instruction_sets()) {
    add("knn@" + set, fitting(normal, knn, Timed::both, set));
    add("corn@" + set, fitting(fireman, "corn" + network, Timed::fit, set));
    add("eigen@" + set, [=](State& state) {
      const Job job = make_job(1, set);
      const Rows rows = Rows::of_scores({0}, {0}, 2);
      while (state.KeepRunning()) {
        fit_component<ThresholdMapper>("eigen-product(size=1024,repeats=10)", rows.data(),
                                       job.context());
      }
      return 0.0;
    });
  }
}

}  // namespace
}  // namespace ordkit::test

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (argc != 2) throw ordkit::Error("usage: speed_bench [--benchmark_...] FOLDER");
  ordkit::test::add_workloads(argv[1]);
  benchmark::RunSpecifiedBenchmarks();
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}

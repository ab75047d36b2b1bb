// Splitters, mappers and metrics, on arrays of ranks.
#include "ordkit/components.hpp"

#include "ordkit/lab/compare.hpp"
#include "ordkit/sdk/counts.hpp"
#include "ordkit/sdk/folds.hpp"
#include "session.hpp"

namespace ordkit::python {
namespace {

using namespace nb::literals;

/// Labelled rows without features.
struct Labels {
  [[nodiscard]] Dataset data() const {
    const Dataset data{.features = {nullptr, ranks.size(), 0},
                       .ranks = ranks,
                       .level_values = values,
                       .costs = costs,
                       .weights = weights};
    abi::checked(data);
    return data;
  }

  std::vector<Rank> ranks;
  std::vector<double> values;
  std::vector<double> weights;
  Matrix costs;
};

void check_ranks(std::span<const Rank> ranks, std::size_t levels) {
  if (std::ranges::any_of(ranks,
                          [&](Rank rank) { return static_cast<std::size_t>(rank) >= levels; })) {
    throw Error("a rank is outside the scale");
  }
}

void make_labels(Labels* self, const Array<Rank>& ranks, const std::vector<std::string>& levels,
                 const std::optional<Array<double>>& weights,
                 const std::optional<Array<double, 2>>& costs) {
  Labels labels{.ranks = {ranks.data(), ranks.data() + ranks.size()},
                .values = lab::Levels::declared(levels).values,
                .weights = {span_of(weights).begin(), span_of(weights).end()},
                .costs = {}};
  labels.costs = costs ? Matrix(view_of(*costs)) : distance_costs(labels.values);
  check_ranks(labels.ranks, levels.size());
  new (self) Labels(std::move(labels));
}

double metric(const Labels& truth, const std::string& name, const Array<Rank>& predicted,
              const std::optional<Array<double, 2>>& probabilities) {
  const Dataset data = truth.data();
  const Prediction prediction{
      .ranks = {predicted.data(), predicted.data() + predicted.size()},
      .probabilities = probabilities ? Matrix(view_of(*probabilities)) : Matrix()};
  check_ranks(prediction.ranks, data.levels());
  if (predicted.size() != data.rows() ||
      (probabilities &&
       (probabilities->shape(0) != data.rows() || probabilities->shape(1) != data.levels()))) {
    throw Error(
        "the predictions need a row for each label, and the probabilities a column for each level");
  }
  const Metric chosen = lab::parse_metric(name);
  if (needs_probabilities(chosen) && !probabilities) throw Error(name, " needs probabilities");
  return Tally(data, prediction).value(chosen, data.level_values, data.costs);
}

auto split(const Labels& labels, const Session& session, const std::string& spec,
           const Array<double, 2>& features, const std::optional<Array<std::int64_t>>& times,
           const std::optional<Array<std::int64_t>>& groups, std::uint64_t seed, bool inner) {
  Dataset data = labels.data();
  data.features = view_of(features);
  data.times = span_of(times);
  data.groups = span_of(groups);
  data.seed = seed;
  Split found = session.run([&](const Job& job) {
    return make_folds(spec, data, inner ? Purpose::inner : Purpose::evaluation, job.context());
  });
  nb::list folds;
  for (auto& [train, test] : found.folds) {
    folds.append(std::pair(to_numpy(std::move(train)), to_numpy(std::move(test))));
  }
  return folds;
}

/// Sampling weights stay as they are.
auto parts(const Labels& labels, const Array<double, 2>& features) {
  Dataset data = labels.data();
  data.features = view_of(features);
  abi::checked(data);
  auto [rows, weights] = weights_are_counts(data)
                             ? divide_counts(data)
                             : CountParts{lab::all_rows(data.rows()), labels.weights};
  return std::pair(to_numpy(std::move(rows)), to_numpy(std::move(weights)));
}

auto fit_cuts(const Labels& labels, const Session& session, const std::string& spec,
              const Array<double>& scores, std::uint64_t seed) {
  Dataset data = labels.data();
  data.features = {scores.data(), scores.size(), 1};
  data.seed = seed;
  return session.run([&](const Job& job) {
    const auto mapper = fit_component<ThresholdMapper>(spec, data, job.context());
    return std::pair(std::vector(mapper->cuts().begin(), mapper->cuts().end()),
                     mapper->report().json());
  });
}

}  // namespace

void bind_components(nb::module_& module) {
  nb::class_<Labels>(module, "Labels")
      .def("__init__", make_labels, "ranks"_a, "levels"_a, "weights"_a = nb::none(),
           "costs"_a = nb::none())
      .def("metric", metric, "name"_a, "predicted"_a, "probabilities"_a.none())
      .def("split", split, "session"_a, "spec"_a, "features"_a, "times"_a.none(), "groups"_a.none(),
           "seed"_a, "inner"_a)
      .def("parts", parts)
      .def("fit_cuts", fit_cuts);
  module.def("level_values", [](const std::vector<std::string>& levels) {
    return lab::Levels::declared(levels).values;
  });
  module.def("higher_is_better",
             [](const std::string& name) { return higher_is_better(lab::parse_metric(name)); });
  module.def("needs_probabilities",
             [](const std::string& name) { return needs_probabilities(lab::parse_metric(name)); });
}

}  // namespace ordkit::python

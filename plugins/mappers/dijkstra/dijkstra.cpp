// The best cuts on a grid of offsets, as a shortest path (Dijkstra, 1959).
//
// Layer k has a node for each candidate of cut k. An edge from cut a in one layer to cut b >= a in
// the next costs the rows with a <= score < b, all given the rank between the two. The source is a
// cut at minus infinity and the sink one at plus infinity, so their edges have costs too.
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>
#include <cmath>
#include <limits>

#include "ordkit/cuts.hpp"

namespace ordkit::cuts {
namespace {

struct Edge {
  Loss loss;
};
using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Edge>;

struct Node {
  std::size_t layer;  ///< 0 is the source, so the edges that leave layer k predict rank k.
  std::size_t stop;
  double offset;
};

/// In layer order, from the source to the sink.
std::vector<Node> make_nodes(const Grid& grid, std::size_t levels) {
  std::vector<Node> nodes{{.layer = 0, .stop = Grid::first_stop(), .offset = 0.5}};
  for (std::size_t k = 0; k + 1 < levels; ++k) {
    for (std::size_t g = 0; g < grid.offsets().size(); ++g) {
      nodes.push_back({.layer = k + 1, .stop = grid.stop(k, g), .offset = grid.offsets()[g]});
    }
  }
  nodes.push_back({.layer = levels, .stop = grid.last_stop(), .offset = 0.5});
  return nodes;
}

Graph make_graph(const std::vector<Node>& nodes, const Grid& grid, const Matrix& costs) {
  std::vector<double> arriving(nodes.size());
  for (std::size_t b = 1; b < nodes.size(); ++b) {
    arriving[b] = grid.cost_below(nodes[b].stop, nodes[b].layer - 1, costs);
  }
  std::vector<std::pair<std::size_t, std::size_t>> ends;
  std::vector<Edge> edges;
  for (std::size_t a = 0; a + 1 < nodes.size(); ++a) {
    const std::size_t rank = nodes[a].layer;
    const double leaving = grid.cost_below(nodes[a].stop, rank, costs);
    for (std::size_t b = a + 1; b < nodes.size() && nodes[b].layer <= rank + 1; ++b) {
      if (nodes[b].layer == rank || nodes[b].stop < nodes[a].stop) continue;
      ends.emplace_back(a, b);
      edges.push_back(
          {{.cost = arriving[b] - leaving, .deviation = std::abs(nodes[b].offset - 0.5)}});
    }
  }
  return {boost::edges_are_sorted, ends.begin(), ends.end(), edges.begin(), nodes.size()};
}

/// The offset of each cut on the shortest path.
std::vector<double> shortest_path(const Grid& grid, const Matrix& costs, Better better) {
  const std::vector<Node> nodes = make_nodes(grid, costs.rows());
  const Graph graph = make_graph(nodes, grid, costs);
  const std::size_t source = 0;
  const std::size_t sink = nodes.size() - 1;

  std::vector<std::size_t> previous(nodes.size());
  std::vector<Loss> distance(nodes.size());
  const auto index = get(boost::vertex_index, graph);
  boost::dijkstra_shortest_paths_no_color_map(
      graph, source, boost::make_iterator_property_map(previous.begin(), index),
      boost::make_iterator_property_map(distance.begin(), index), get(&Edge::loss, graph), index,
      better, std::plus<>{}, Loss{.cost = std::numeric_limits<double>::infinity()}, Loss{},
      boost::default_dijkstra_visitor{});
  if (previous[sink] == sink) throw Error("the offsets allow no cuts in order; widen from and to");

  std::vector<double> offsets(costs.rows() - 1);
  for (std::size_t at = previous[sink]; at != source; at = previous[at]) {
    offsets[nodes[at].layer - 1] = nodes[at].offset;
  }
  return offsets;
}

class Dijkstra final : public Mapper {
public:
  static constexpr About about{.name = "dijkstra",
                               .summary = "The best cuts on a grid of offsets, by shortest path",
                               .takes_weights = true};

  struct Options {
    double from = 0.05;
    double to = 0.95;
    double step = 0.05;
    Goal objective = Goal::cost;

    void declare(Parameters& parameters) {
      parameters.real("from", from, "The lowest offset; it may be below 0").range(-100, 100);
      parameters.real("to", to, "The highest offset; it may be above 1").range(-100, 100);
      parameters.real("step", step, "The distance between offsets").range(0.001, 100);
      declare_objective(parameters, objective);
    }
  };

  using Mapper::Mapper;
  Dijkstra(const Options& options, const Dataset& data, const Context& /*context*/)
      : Mapper(search(options, Objective(options.objective, data))) {}

private:
  static std::vector<double> candidates(const Options& options, std::size_t levels) {
    constexpr std::size_t largest_graph = 25'000'000;
    std::vector<double> offsets = offsets_between(options.from, options.to, options.step);
    if (offsets.empty()) throw Error("from must not be above to");
    if (levels * offsets.size() * std::max(offsets.size(), levels) > largest_graph) {
      throw Error(offsets.size(), " offsets for ", levels,
                  " levels are too many; take a larger step, or the mapper exact");
    }
    return offsets;
  }

  static Found search(const Options& options, const Objective& objective) {
    const Dataset& data = objective.data();
    const Grid grid(data, candidates(options, data.levels()));
    const auto solver = [&](const Matrix& costs, Better better) {
      std::vector<double> cuts = shortest_path(grid, costs, better);
      for (std::size_t k = 0; k < cuts.size(); ++k) cuts[k] = cut_at(data.level_values, k, cuts[k]);
      return cuts;
    };
    Found found(objective.minimise(solver), objective);

    std::vector<std::string> on_edge;
    for (std::size_t k = 0; k < found.cuts.size(); ++k) {
      if (found.cuts[k] == cut_at(data.level_values, k, grid.offsets().front()) ||
          found.cuts[k] == cut_at(data.level_values, k, grid.offsets().back())) {
        on_edge.push_back(data.cut_label(k, k + 1));
      }
    }
    found.report.scalar("cuts on the grid's edge", on_edge.size());
    if (!on_edge.empty()) {
      found.report.note(concat("On the edge of the grid: ", join(on_edge),
                               ". A wider from and to, or the mapper exact, may do better."));
    }
    return found;
  }
};

}  // namespace
}  // namespace ordkit::cuts

ORDKIT_EXPORT(ordkit::cuts::Dijkstra)

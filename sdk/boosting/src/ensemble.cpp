#include "ordkit/boosting/ensemble.hpp"

#include <nlohmann/json.hpp>

namespace ordkit::boosting {

Ensemble::Ensemble(std::string_view json, std::size_t trees, Encoder encoder)
    : encoder_(std::move(encoder)) {
  const auto model = nlohmann::json::parse(json);
  for (std::size_t t = 0; t < trees; ++t) {
    const auto& tree = model.at("learner").at("gradient_booster").at("model").at("trees").at(t);
    const auto field = [&](const char* name, std::size_t node) -> const auto& {
      return tree.at(name).at(node);
    };
    roots_.push_back(static_cast<std::uint32_t>(nodes_.size()));
    // Breadth first, which puts siblings side by side.
    std::vector<std::size_t> queue{0};
    for (std::size_t next = 0; next < queue.size(); ++next) {
      const std::size_t from = queue[next];
      Node& node = nodes_.emplace_back(Node{.value = field("split_conditions", from),
                                            .feature = 0,
                                            .left = 0,
                                            .missing_goes_right = 0});
      if (field("left_children", from) == -1) continue;
      node.feature = field("split_indices", from);
      node.left = roots_.back() + static_cast<std::uint32_t>(queue.size());
      node.missing_goes_right = field("default_left", from) == 0 ? 1 : 0;
      queue.insert(queue.end(), {field("left_children", from).get<std::size_t>(),
                                 field("right_children", from).get<std::size_t>()});
    }
  }
}

Ensemble::Ensemble(Reader& in)
    : encoder_(in, /*scaler_fills=*/false),
      roots_(in.vector<std::uint32_t>()),
      nodes_(in.vector<Node>()) {
  Reader::require(encoder_.width() == in.columns(), "the trees' inputs");
  for (const std::uint32_t root : roots_) Reader::require(root < nodes_.size(), "a tree's root");
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    const Node& node = nodes_[i];
    Reader::require(node.left == 0 || (node.left > i && node.left < nodes_.size() - 1 &&
                                       node.feature < in.columns() && node.missing_goes_right <= 1),
                    "a tree's node");
  }
}

std::vector<double> Ensemble::predict(MatrixView features, const Context& context) const {
  std::vector<double> scores(features.rows());
  context.parallel_chunks(features.rows(), 256, [&](std::size_t begin, std::size_t end) {
    std::vector<float> cells((end - begin) * features.columns());
    for (std::size_t i = begin; i < end; ++i) {
      encoder_.write(features.row(i), cells.data() + (i - begin) * features.columns());
    }
    for (const std::uint32_t root : roots_) {
      for (std::size_t i = begin; i < end; ++i) {
        const Node* node = &nodes_[root];
        while (node->left != 0) {
          const float value = cells[(i - begin) * features.columns() + node->feature];
          node = &nodes_[node->left + (std::isnan(value)
                                           ? node->missing_goes_right
                                           : static_cast<std::uint32_t>(value >= node->value))];
        }
        scores[i] += node->value;
      }
    }
  });
  return scores;
}

}  // namespace ordkit::boosting

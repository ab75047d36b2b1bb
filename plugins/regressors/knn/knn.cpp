// k-nearest-neighbour regression: the weighted mean level of the k closest training rows.
// Cover and Hart (1967), with the inverse-distance weights of Shepard (1968).
#include <algorithm>
#include <cmath>

#include "neighbours.hpp"
#include "ordkit/sdk.hpp"

namespace ordkit::knn {
namespace {

enum class Weighting : std::uint8_t { distance, uniform };

class Knn final : public Regressor {
public:
  static constexpr About about{.name = "knn",
                               .summary = "Mean level of the k nearest training rows",
                               .example = "knn(k=5,p=1)",
                               .takes_weights = true,
                               .takes_categories = true,
                               .state_version = 2};

  struct Options {
    std::size_t k = 10;
    double p = 2;
    Weighting weights = Weighting::distance;
    Scaling scale = Scaling::zscore;

    void declare(Parameters& parameters) {
      parameters.integer("k", k, "Neighbours to average").range(1, 10'000).tune_log(1, 60);
      parameters.real("p", p, "Minkowski power: 1 is Manhattan, 2 is Euclidean")
          .range(1, 1e6)
          .tune_among({1, 2});
      parameters
          .choice("weights", weights, {"distance", "uniform"}, "Whether nearer rows count more")
          .tune_among({"distance", "uniform"});
      parameters.choice("scale", scale, {"zscore", "minmax", "none"}, "How columns are scaled")
          .tune_among({"zscore", "minmax"});
    }
  };

  Knn(const Options& options, const Dataset& data, const Context& context)
      : Knn(options, data, EncodedRows(data, Encoding::linear, options.scale), context) {}

  Knn(Reader& in, const Context& context)
      : k_(in.read<std::size_t>()),
        weighting_(in.choice(Weighting::uniform)),
        encoder_(in),
        votes_(in.vector<Vote>()),
        index_(read_index(in, votes_.size(), encoder_.width(), context)) {
    Reader::require(k_ >= 1 && k_ <= votes_.size(), "k");
  }

  void save(Writer& out) const override {
    out.write(k_, weighting_, encoder_, votes_, index_.p(), index_.points().cells());
  }

  [[nodiscard]] std::vector<double> predict(MatrixView features,
                                            const Context& context) const override {
    std::vector<double> scores(features.rows());
    context.parallel_chunks(features.rows(), Index::batch, [&](std::size_t begin, std::size_t end) {
      const auto found = index_.search(encoder_.encode(features.slice(begin, end)), k_);
      for (std::size_t i = begin; i < end; ++i) scores[i] = mean_level(found[i - begin]);
    });
    return scores;
  }

  [[nodiscard]] Report report() const override {
    return Report().scalar("training rows", votes_.size()).scalar("neighbours", k_);
  }

private:
  struct Vote {
    double level;
    double weight;
  };

  Knn(const Options& options, const Dataset& data, const EncodedRows& rows, const Context& context)
      : k_(std::min(options.k, data.rows())),
        weighting_(options.weights),
        encoder_(rows.encoder()),
        votes_(votes_of(data)),
        index_(points_of(rows), options.p, context) {}

  static Matrix points_of(const EncodedRows& rows) {
    Matrix points(rows.count(), rows.encoder().width());
    for (std::size_t i = 0; i < rows.count(); ++i) rows.write(i, points.row(i).data());
    return points;
  }

  static std::vector<Vote> votes_of(const Dataset& data) {
    std::vector<Vote> votes(data.rows());
    for (std::size_t i = 0; i < votes.size(); ++i) votes[i] = {data.target(i), data.weight(i)};
    return votes;
  }

  static Index read_index(Reader& in, std::size_t rows, std::size_t width, const Context& context) {
    const auto p = in.read<double>();
    std::vector<double> cells = in.vector<double>(rows * width);
    const auto in_range = [](double value) { return std::abs(value) <= Scaler::limit<double>; };
    Reader::require(p >= 1 && std::ranges::all_of(cells, in_range), "the training rows");
    return {Matrix(rows, width, std::move(cells)), p, context};
  }

  [[nodiscard]] double mean_level(const std::vector<Neighbour>& neighbours) const {
    constexpr double epsilon = 1e-12;  // An exact match all but decides alone.
    double sum = 0;
    double total = 0;
    for (const auto& [distance, row] : neighbours) {
      const double weight =
          votes_[row].weight / (weighting_ == Weighting::distance ? distance + epsilon : 1);
      sum += weight * votes_[row].level;
      total += weight;
    }
    return sum / total;
  }

  std::size_t k_;
  Weighting weighting_;
  Encoder encoder_;
  std::vector<Vote> votes_;
  Index index_;
};

}  // namespace
}  // namespace ordkit::knn

ORDKIT_EXPORT(ordkit::knn::Knn)

// k-nearest-neighbour regression: the weighted mean level of the k closest training rows.
// Cover and Hart (1967), with the inverse-distance weights of Shepard (1968).
#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "neighbours.hpp"
#include "ordkit/sdk.hpp"
#include "votes.hpp"

namespace ordkit::knn {
namespace {

/// An order of the rows that depends only on their contents. Category means are fitted on folds
/// that are dealt by position, so the file's order would otherwise change the model.
std::vector<std::size_t> canonical_order(const Dataset& data) {
  std::vector<std::uint64_t> contents(data.ranks.begin(), data.ranks.end());
  for (std::size_t i = 0; i < data.rows(); ++i) {
    for (std::size_t j = 0; j < data.columns(); ++j) {
      contents[i] = hash_on(contents[i], data.is_category(j) ? 0 : key_of(data.features(i, j)));
    }
  }
  std::vector<std::uint64_t> hashes = contents;
  for (std::size_t j = 0; j < data.columns(); ++j) {
    if (!data.is_category(j)) continue;
    std::vector<std::uint64_t> of_slot(1 + data.categories(j).size());
    for (std::size_t i = 0; i < data.rows(); ++i) {
      of_slot[slot_of(data.features(i, j))] += contents[i];
    }
    for (std::size_t i = 0; i < data.rows(); ++i) {
      hashes[i] = hash_on(hashes[i], of_slot[slot_of(data.features(i, j))]);
    }
  }
  std::vector<std::size_t> order(data.rows());
  std::iota(order.begin(), order.end(), std::size_t{0});
  const auto tie_breaker = [&](std::size_t i) {
    return std::tuple(hash_of_row(data.features.row(i)), data.weight(i),
                      data.groups.empty() ? 0 : data.groups[i]);
  };
  std::ranges::sort(order, [&](std::size_t a, std::size_t b) {
    return hashes[a] != hashes[b] ? hashes[a] < hashes[b] : tie_breaker(a) < tie_breaker(b);
  });
  return order;
}

struct Training {
  static Training of(const Dataset& data, Scaling scale) {
    const EncodedRows rows(data, Encoding::linear, scale);
    Matrix points(rows.count(), rows.encoder().width());
    for (std::size_t i = 0; i < rows.count(); ++i) rows.write(i, points.row(i).data());
    return {rows.encoder(), Votes(data), std::move(points)};
  }

  static Training in_any_order(const Dataset& data, Scaling scale) {
    if (!data.has_categories()) return of(data, scale);
    const Subset sorted(data, canonical_order(data));
    return of(sorted.data(), scale);
  }

  Encoder encoder;
  Votes votes;
  Matrix points;
};

class Knn final : public InPlaceRegressor {
public:
  static constexpr About about{.name = "knn",
                               .summary = "Mean level of the k nearest training rows",
                               .example = "knn(k=5,p=1)",
                               .takes_weights = true,
                               .takes_categories = true,
                               .state_version = 3};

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
      : Knn(options, Training::in_any_order(data, options.scale), context) {}

  Knn(Reader& in, const Context& context)
      : k_(in.read<std::size_t>()),
        weighting_(in.choice(Weighting::uniform)),
        encoder_(in),
        votes_(in),
        index_(read_index(in, context)) {
    Reader::require(k_ >= 1, "k");
  }

  void save(Writer& out) const override {
    out.write(k_, weighting_, encoder_, votes_, index_.p(), index_.points().cells());
  }

  void predict_into(MatrixView features, std::span<double> scores,
                    const Context& context) const override {
    context.parallel_chunks(features.rows(), Index::batch, [&](std::size_t begin, std::size_t end) {
      const auto queries = encoder_.encode<double>(features.slice(begin, end));
      const auto found = index_.search({queries.data(), end - begin, encoder_.width()}, k_);
      for (std::size_t i = begin; i < end; ++i) {
        scores[i] = votes_.mean_level(found[i - begin], k_, weighting_);
      }
    });
  }

  [[nodiscard]] Report report() const override {
    return Report().scalar("training rows", votes_.places()).scalar("neighbours", k_);
  }

private:
  Knn(const Options& options, Training training, const Context& context)
      : k_(static_cast<std::size_t>(
            std::min(static_cast<double>(options.k), std::ceil(training.votes.places())))),
        weighting_(options.weights),
        encoder_(std::move(training.encoder)),
        votes_(std::move(training.votes)),
        index_(votes_.merge_equal(std::move(training.points)), options.p, context) {}

  Index read_index(Reader& in, const Context& context) {
    const auto p = in.read<double>();
    std::vector<double> cells = in.vector<double>(votes_.size() * encoder_.width());
    const auto in_range = [](double value) { return std::abs(value) <= Scaler::limit<double>; };
    Reader::require(p >= 1 && std::ranges::all_of(cells, in_range), "the training rows");
    return {votes_.merge_equal(Matrix(votes_.size(), encoder_.width(), std::move(cells))), p,
            context};
  }

  std::size_t k_;
  Weighting weighting_;
  Encoder encoder_;
  Votes votes_;
  Index index_;
};

}  // namespace
}  // namespace ordkit::knn

ORDKIT_EXPORT(ordkit::knn::Knn)

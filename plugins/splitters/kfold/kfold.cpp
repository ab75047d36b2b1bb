// Stratified, shuffled k-fold that keeps each group and each date whole.
//
// Rows that share a group or a date form a cluster. Clusters are shuffled and then placed, the
// largest first, in the fold that so far holds the least of their levels.
#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <limits>
#include <unordered_map>

#include "ordkit/sdk.hpp"

namespace ordkit {
namespace {

using Keys = std::span<const std::int64_t>;
using Cluster = std::span<const std::size_t>;

/// The clusters point into one list of rows, since most hold one row and there may be millions.
class Clusters {
public:
  Clusters(std::size_t rows, std::initializer_list<Keys> columns) : rows_(rows) {
    boost::disjoint_sets_with_storage<> sets(rows);
    for (const Keys keys : columns) {
      std::unordered_map<std::int64_t, std::size_t> first_row;
      for (std::size_t row = 0; row < keys.size(); ++row) {
        sets.union_set(row, first_row.try_emplace(keys[row], row).first->second);
      }
    }
    std::vector<std::size_t> next(rows);
    for (std::size_t row = 0; row < rows; ++row) ++next[sets.find_set(row)];
    std::size_t start = 0;
    for (std::size_t& size : next) {
      if (size > 0) clusters_.emplace_back(rows_.data() + start, size);
      start += std::exchange(size, start);
    }
    for (std::size_t row = 0; row < rows; ++row) rows_[next[sets.find_set(row)]++] = row;
  }
  Clusters(const Clusters&) = delete;
  Clusters& operator=(const Clusters&) = delete;
  ~Clusters() = default;

  [[nodiscard]] const std::vector<Cluster>& all() const { return clusters_; }

  /// With most rows in one cluster, its fold would train on next to nothing.
  [[nodiscard]] bool is_lopsided() const {
    return std::ranges::any_of(
        clusters_, [&](Cluster cluster) { return 3 * cluster.size() > 2 * rows_.size(); });
  }

private:
  std::vector<std::size_t> rows_;
  std::vector<Cluster> clusters_;
};

std::vector<Fold> deal(std::vector<Cluster> clusters, std::size_t folds, const Dataset& data) {
  Random(data.seed).shuffle(clusters);
  if (clusters.size() < data.rows()) {
    std::ranges::stable_sort(clusters, std::greater{}, &Cluster::size);
  }

  std::vector<double> totals(data.levels());
  for (std::size_t row = 0; row < data.rows(); ++row) ++totals[data.rank(row)];
  Matrix counts(folds, data.levels());
  std::vector<std::size_t> sizes(folds);
  std::vector<std::size_t> fold_of_row(data.rows());
  for (const Cluster& cluster : clusters) {
    const auto crowding = [&](std::size_t f) {
      double sum = 0;
      for (const std::size_t row : cluster) {
        sum += counts(f, data.rank(row)) / totals[data.rank(row)];
      }
      return std::tuple(sum, sizes[f], f);
    };
    auto least = crowding(0);
    for (std::size_t f = 1; f < folds; ++f) least = std::min(least, crowding(f));
    const std::size_t chosen = std::get<2>(least);
    sizes[chosen] += cluster.size();
    for (const std::size_t row : cluster) {
      ++counts(chosen, data.rank(row));
      fold_of_row[row] = chosen;
    }
  }
  return folds_from(fold_of_row, folds);
}

std::string_view cluster_name(const Dataset& data) {
  if (data.groups.empty()) return data.times.empty() ? "rows" : "dates";
  return data.times.empty() ? "groups" : "sets of rows that share no group or date";
}

class KFold final : public Splitter {
public:
  static constexpr About about{
      .name = "kfold",
      .summary = "Stratified, shuffled folds that keep groups and dates whole",
      .takes_categories = true};

  struct Options {
    std::size_t folds = 5;

    void declare(Parameters& parameters) {
      parameters.integer("folds", folds, "Folds").range(2, 100);
    }
  };

  explicit KFold(const Options& options) : folds_(options.folds) {}

  [[nodiscard]] Split split(const Dataset& data, Purpose purpose,
                            const Context& context) const override {
    const auto will_do = [&](const Clusters& clusters) {
      return clusters.all().size() >= folds_ &&
             (purpose == Purpose::evaluation || !clusters.is_lopsided());
    };
    const Clusters tied(data.rows(), {data.groups, data.times});
    if (will_do(tied)) {
      if (tied.is_lopsided()) {
        context.warn(
            "most rows are tied together by their groups or dates, so one fold trains on very few; "
            "try another --split");
      }
      return {.folds = deal(tied.all(), folds_, data)};
    }
    if (purpose == Purpose::evaluation || data.rows() < 2) {
      throw Error(folds_, " folds need at least ", folds_, " ", cluster_name(data),
                  ", but there are ", tied.all().size());
    }

    // Inner folds cannot leak into a reported score, so they keep whole what they can.
    const std::string too_few = concat("There are too few ", cluster_name(data),
                                       " of any size for ", folds_, " inner folds, so ");
    for (const auto& [whole, split] :
         {std::pair(data.groups, "dates"), std::pair(data.times, "groups")}) {
      if (whole.empty()) continue;
      const Clusters clusters(data.rows(), {whole});
      if (!will_do(clusters)) continue;
      return {.folds = deal(clusters.all(), folds_, data),
              .note = concat(too_few, "they split ", split, ".")};
    }
    const std::size_t folds = std::min(folds_, data.rows());
    return {.folds = deal(Clusters(data.rows(), {}).all(), folds, data),
            .note = concat(too_few, folds, " folds were made row by row.")};
  }

private:
  std::size_t folds_;
};

}  // namespace
}  // namespace ordkit

ORDKIT_EXPORT(ordkit::KFold)

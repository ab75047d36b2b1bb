#include "experiment/results_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "experiment/rank_tests.hpp"
#include "ordkit/lab/compare.hpp"
#include "ordkit/sdk/subset.hpp"
#include "serve/bootstrap.hpp"

namespace ordkit::lab {
namespace {

constexpr double significance = 0.05;

/// Scores that are equal but for rounding must tie, and so must their differences.
double without_noise(double value) { return std::round(value * 1e10) / 1e10; }

Json mean_and_deviation(const std::vector<double>& values) {
  const double mean =
      std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  if (values.size() == 1) return {{"mean", mean}};
  return {{"mean", mean}, {"sd", standard_deviation(values)}};
}

/// From a list of {spec: score}, each model's scores. One that lacks any of them is left out.
Json pooled(const Json& samples) {
  Json scores = Json::object();
  for (const auto& [spec, first] : samples.front().items()) {
    std::vector<double> values;
    for (const Json& sample : samples) {
      if (sample.contains(spec)) values.push_back(sample[spec]);
    }
    if (values.size() == samples.size()) scores[spec] = mean_and_deviation(values);
  }
  return scores;
}

Json means_of(const Json& scores) {
  Json means = Json::object();
  for (const auto& [spec, score] : scores.items()) means[spec] = score["mean"];
  return means;
}

/// A row for each data set under each split, pooled over its seeds.
Json rows_of(const Json& comparisons, const std::string& metric) {
  Json samples_of_row;
  for (const Json& comparison : comparisons) {
    Json& sample = samples_of_row[comparison["data_set"].get<std::string>()]
                                 [comparison["split"].get<std::string>()]
                                     .emplace_back(Json::object());
    for (const Json& model : comparison["models"]) {
      if (model.contains("metrics") && model["metrics"].contains(metric)) {
        sample[model["spec"].get<std::string>()] = model["metrics"][metric];
      }
    }
  }
  Json rows = Json::array();
  for (const auto& [data_set, splits] : samples_of_row.items()) {
    for (const auto& [split, samples] : splits.items()) {
      rows.push_back({{"data_set", data_set}, {"split", split}, {"scores", pooled(samples)}});
    }
  }
  return rows;
}

/// A data set counts once however it was split, since its splits share rows.
Json data_set_means(const Json& rows) {
  Json splits_of;
  for (const Json& row : rows) {
    if (!row["scores"].empty()) {
      splits_of[row["data_set"].get<std::string>()].push_back(means_of(row["scores"]));
    }
  }
  Json means = Json::array();
  for (const Json& splits : splits_of) means.push_back(means_of(pooled(splits)));
  return means;
}

class RankedModels {
public:
  RankedModels(std::vector<std::string> specs, const Json& data_sets, double sign)
      : specs_(std::move(specs)),
        losses_(data_sets.size(), specs_.size()),
        differ_(specs_.size(), specs_.size()) {
    for (std::size_t i = 0; i < losses_.rows(); ++i) {
      for (std::size_t j = 0; j < specs_.size(); ++j) {
        losses_(i, j) = sign * data_sets[i][specs_[j]].get<double>();
      }
    }
    Matrix rounded = losses_;
    for (double& loss : rounded.cells()) loss = without_noise(loss);
    friedman_ = friedman_test(rounded);
    order_ = all_rows(specs_.size());
    std::ranges::stable_sort(order_, {}, [&](std::size_t j) { return friedman_.mean_ranks[j]; });
    test_pairs();
  }

  [[nodiscard]] Json json() const {
    Json mean_ranks;
    for (const std::size_t j : order_) mean_ranks[specs_[j]] = friedman_.mean_ranks[j];
    return {{"mean_ranks", mean_ranks},  {"friedman_statistic", friedman_.statistic},
            {"friedman_p", friedman_.p}, {"pairs", pairs_},
            {"cliques", cliques()},      {"verdict", verdict()}};
  }

private:
  [[nodiscard]] const std::string& at(std::size_t place) const { return specs_[order_[place]]; }

  void test_pairs() {
    std::vector<double> p;
    std::vector<std::pair<std::size_t, std::size_t>> places;
    for (std::size_t a = 0; a < order_.size(); ++a) {
      for (std::size_t b = a + 1; b < order_.size(); ++b) {
        std::vector<double> leads(losses_.rows());
        for (std::size_t i = 0; i < leads.size(); ++i) {
          leads[i] = without_noise(losses_(i, order_[b]) - losses_(i, order_[a]));
        }
        places.emplace_back(a, b);
        pairs_.push_back(
            {{"models", Json::array({at(a), at(b)})},
             {"wins", std::ranges::count_if(leads, [](double lead) { return lead > 0; })},
             {"losses", std::ranges::count_if(leads, [](double lead) { return lead < 0; })},
             {"p", p.emplace_back(wilcoxon_test(leads))}});
      }
    }
    p = holm_corrected(p);
    for (std::size_t i = 0; i < p.size(); ++i) {
      pairs_[i]["holm_p"] = p[i];
      pairs_[i]["differ"] = p[i] < significance;
      differ_(places[i].first, places[i].second) = p[i] < significance ? 1 : 0;
    }
  }

  /// The longest runs of neighbours in rank of which no two differ.
  [[nodiscard]] Json cliques() const {
    Json found = Json::array();
    for (std::size_t first = 0, end = 0; first < order_.size(); ++first) {
      const auto joins = [&](std::size_t last) {
        for (std::size_t a = first; a < last; ++a) {
          if (differ_(a, last) != 0) return false;
        }
        return true;
      };
      const std::size_t previous_end = end;
      while (end < order_.size() && joins(end)) ++end;
      if (end == previous_end || end - first < 2) continue;
      Json& clique = found.emplace_back();
      for (std::size_t a = first; a < end; ++a) clique.push_back(at(a));
    }
    return found;
  }

  [[nodiscard]] std::string verdict() const {
    std::vector<std::string> close;
    for (std::size_t b = 1; b < order_.size(); ++b) {
      if (differ_(0, b) == 0) close.push_back(at(b));
    }
    const double best = friedman_.mean_ranks[order_[0]];
    const std::string lead = fmt::format("{} {} the best mean rank on {} data sets, {:.2f}", at(0),
                                         friedman_.mean_ranks[order_[1]] == best ? "shares" : "has",
                                         losses_.rows(), best);
    if (close.empty()) return lead + ", and differs from every other model by more than noise.";
    // Even a clean sweep has a p of 2 in 2^n, times the number of pairs.
    const double least_p =
        std::ldexp(static_cast<double>(pairs_.size()), 1 - static_cast<int>(losses_.rows()));
    if (close.size() + 1 == order_.size() && least_p >= significance) {
      return fmt::format("{}, but that is too few data sets to tell {} models apart.", lead,
                         order_.size());
    }
    return concat(lead, ", but its gap to ",
                  close.size() <= 2 ? join(close, " and ") : concat(close.size(), " other models"),
                  " could be noise.");
  }

  std::vector<std::string> specs_;
  Matrix losses_;
  Friedman friedman_;
  std::vector<std::size_t> order_;  ///< Columns of `losses_`, the best first.
  Json pairs_ = Json::array();
  Matrix differ_;  ///< By place in `order_`, above the diagonal.
};

Json summary_of(const Json& comparisons, const std::string& metric, std::size_t repeats) {
  std::vector<std::string> specs;
  for (const Json& comparison : comparisons) {
    for (const Json& model : comparison["models"]) {
      if (std::ranges::count(specs, model["spec"].get<std::string>()) == 0) {
        specs.push_back(model["spec"]);
      }
    }
  }
  const bool is_higher_better = higher_is_better(parse_metric(metric));
  Json summary{{"metric", metric},
               {"higher_is_better", is_higher_better},
               {"repeats", repeats},
               {"models", specs},
               {"rows", rows_of(comparisons, metric)}};
  const Json data_sets = data_set_means(summary["rows"]);
  summary["data_sets"] = data_sets.size();
  if (data_sets.size() < 2) return summary;
  summary["scores"] = pooled(data_sets);

  // The baseline takes part unasked, and would make any Friedman test significant.
  std::erase_if(specs, [&](const std::string& spec) {
    return spec == "baseline" || !summary["scores"].contains(spec);
  });
  if (specs.size() > 1) {
    summary.update(RankedModels(std::move(specs), data_sets, is_higher_better ? -1 : 1).json());
  }
  return summary;
}

}  // namespace

Json summarise(Json comparisons, const Plan& plan) {
  for (Json& comparison : comparisons) {
    for (Json& model : comparison["models"]) {
      if (const auto label = plan.labels.find(model["spec"]); label != plan.labels.end()) {
        model["spec"] = label->second;
      }
    }
  }
  Json summary = summary_of(comparisons, comparisons.front()["metric"], plan.repeats);
  Json& others = summary["other_metrics"] = Json::array();
  for (std::size_t m = 1; m < plan.metrics.size(); ++m) {
    others.push_back(summary_of(comparisons, plan.metrics[m], plan.repeats));
  }
  return summary;
}

}  // namespace ordkit::lab

#include "compare/ranking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "ordkit/sdk/moments.hpp"

namespace ordkit::lab {
namespace {

std::vector<double> gaps_between(const Entrant& one, const Entrant& other) {
  std::vector<double> gaps(one.replicates.size());
  std::ranges::transform(one.replicates, other.replicates, gaps.begin(), std::minus{});
  return gaps;
}

/// The best of many models leads by luck more often than one named beforehand. So a gap to it must
/// pass the largest standardised gap to any rival in 39 of 40 resamples (Hsu, 1984). This gives
/// how much wider that is than the interval of one pair.
double allowance_for_picking(const Entrant& entrant, const std::vector<Entrant*>& rivals,
                             double sign) {
  constexpr double z_975 = 1.959963984540054;
  if (rivals.size() <= 2) return 1;
  std::vector<double> largest(entrant.replicates.size());
  for (const Entrant* rival : rivals) {
    const std::vector<double> gaps = gaps_between(entrant, *rival);
    const Moments moments = column_moments({.features = {gaps.data(), gaps.size(), 1}})[0];
    const double scale = sign * moments.per_deviation();
    for (std::size_t r = 0; r < gaps.size(); ++r) {
      largest[r] = std::fmax(largest[r], (gaps[r] - moments.mean) * scale);
    }
  }
  const auto at = largest.end() - std::ssize(largest) / 40;
  std::ranges::nth_element(largest, at);
  return std::max(1.0, *at / z_975);
}

std::string why_nobody_wins(const std::vector<Entrant>& entrants, const Criterion& criterion) {
  const auto was_scored = [](const Entrant& entrant) { return entrant.json.contains("metrics"); };
  if (criterion.needs_probabilities() || std::ranges::none_of(entrants, was_scored)) {
    return concat("No model could be scored on ", criterion.name(), ".");
  }
  return concat(criterion.name(),
                " is undefined on these test rows, as when all have one level; no model is best.");
}

std::string verdict_of(const std::vector<Entrant*>& ranked, const std::string& metric) {
  const auto spec = [](const Entrant* entrant) { return entrant->json["spec"].get<std::string>(); };
  const std::string lead = fmt::format("{} is best, with {} {:.3f}", spec(ranked[0]), metric,
                                       ranked[0]->json["metrics"][metric].get<double>());
  if (ranked.size() == 1) return lead + ".";

  std::vector<std::string> close;
  for (const Entrant* other : std::span(ranked).subspan(1)) {
    if (!other->json["behind"]["beyond_noise"]) close.push_back(spec(other));
  }
  if (close.empty()) {
    return concat(lead, ", and its lead over every other model is more than noise.");
  }
  const bool beats_baseline = std::ranges::count(close, "baseline") == 0;
  const std::string rivals =
      close.size() <= 2
          ? join(close, " and ")
          : concat(close.size(),
                   beats_baseline ? " other models" : " others, the baseline among them,");
  return concat(lead, ", but its lead over ", rivals, " could be noise.");
}

}  // namespace

std::string rank(std::vector<Entrant>& entrants, const Criterion& criterion,
                 const Resampling& resampling) {
  const std::string name = criterion.name();
  const double sign = criterion.higher_is_better() ? -1 : 1;
  const auto loss = [&](const Entrant* entrant) {
    return sign * entrant->json["metrics"][name].get<double>();
  };

  std::vector<Entrant*> ranked;
  for (Entrant& entrant : entrants) {
    if (entrant.json.contains("metrics") && entrant.json["metrics"].contains(name)) {
      ranked.push_back(&entrant);
    }
  }
  if (ranked.empty()) return why_nobody_wins(entrants, criterion);
  std::ranges::stable_sort(ranked, {}, loss);

  for (std::size_t place = 0; place < ranked.size(); ++place) {
    Entrant& entrant = *ranked[place];
    entrant.json["rank"] = place + 1;
    entrant.json["margin"] = resampling.margin(entrant.replicates);
    if (place == 0) continue;
    const double gap = loss(&entrant) - loss(ranked[0]);
    const double margin = resampling.margin(gaps_between(entrant, *ranked[0])) *
                          allowance_for_picking(entrant, ranked, sign);
    entrant.json["behind"] = {{"by", gap}, {"margin", margin}, {"beyond_noise", gap > margin}};
  }
  if (ranked.size() == 1 && entrants.size() > 1) {
    return concat("Only ", ranked[0]->json["spec"].get<std::string>(), " could be scored on ", name,
                  ", so there is nothing to rank it against.");
  }
  return verdict_of(ranked, name);
}

}  // namespace ordkit::lab

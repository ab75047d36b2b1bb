#include "compare/ranking.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace ordkit::lab {
namespace {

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

std::string rank(std::vector<Entrant>& entrants, Metric metric, const Resampling& resampling) {
  const std::string name(name_of(metric));
  const double sign = higher_is_better(metric) ? -1 : 1;
  const auto loss = [&](const Entrant* entrant) {
    return sign * entrant->json["metrics"][name].get<double>();
  };

  std::vector<Entrant*> ranked;
  for (Entrant& entrant : entrants) {
    if (entrant.json.contains("metrics") && entrant.json["metrics"].contains(name)) {
      ranked.push_back(&entrant);
    }
  }
  if (ranked.empty()) return concat("No model could be scored on ", name, ".");
  std::ranges::stable_sort(ranked, {}, loss);

  for (std::size_t place = 0; place < ranked.size(); ++place) {
    Entrant& entrant = *ranked[place];
    entrant.json["rank"] = place + 1;
    entrant.json["margin"] = resampling.margin(entrant.replicates);
    if (place == 0) continue;
    std::vector<double> gaps(entrant.replicates.size());
    std::ranges::transform(entrant.replicates, ranked[0]->replicates, gaps.begin(), std::minus{});
    const double gap = loss(&entrant) - loss(ranked[0]);
    const double margin = resampling.margin(gaps);
    entrant.json["behind"] = {{"by", gap}, {"margin", margin}, {"beyond_noise", gap > margin}};
  }
  return verdict_of(ranked, name);
}

}  // namespace ordkit::lab

#include "serve/bootstrap.hpp"

#include <algorithm>
#include <bit>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <limits>
#include <numeric>

#include "ordkit/sdk/random.hpp"

namespace ordkit::lab {
namespace {

/// Adds up the sorted entries of each cell, each `times(bundle)` times.
template <class Entries, class Times>
std::vector<ConfusionCell> cells_of(const Entries& entries, const Times& times) {
  std::vector<ConfusionCell> cells;
  cells.reserve(entries.size());
  for (auto entry = entries.begin(); entry != entries.end();) {
    ConfusionCell cell{entry->first.truth, entry->first.predicted};
    for (; entry != entries.end() && entry->first.truth == cell.truth &&
           entry->first.predicted == cell.predicted;
         ++entry) {
      cell.weight += times(entry->first.bundle) * entry->second;
    }
    if (cell.weight > 0) cells.push_back(cell);
  }
  return cells;
}

}  // namespace

std::size_t Bootstrap::Hash::operator()(Key key) const {
  return derive_seed(0, std::bit_cast<std::uint64_t>(key));
}

void Bootstrap::add(std::size_t bundle, Rank truth, Rank predicted, const Losses& losses,
                    double weight) {
  weights_[{static_cast<std::uint16_t>(truth), static_cast<std::uint16_t>(predicted),
            static_cast<std::uint32_t>(bundle)}] += weight;
  if (bundle >= bundles_.size()) bundles_.resize(bundle + 1);
  bundles_[bundle].has_rows = true;
  bundles_[bundle].losses.add(losses, weight);
}

void Bootstrap::add(const Bootstrap& other) {
  for (const auto& [key, weight] : other.sorted()) weights_[key] += weight;
  bundles_.resize(std::max(bundles_.size(), other.bundles_.size()));
  for (std::size_t b = 0; b < other.bundles_.size(); ++b) {
    bundles_[b].has_rows = bundles_[b].has_rows || other.bundles_[b].has_rows;
    bundles_[b].losses.add(other.bundles_[b].losses);
  }
}

void Bootstrap::move_ranks(std::span<const Rank> ranks) {
  const auto moved = [&](std::uint16_t rank) { return static_cast<std::uint16_t>(ranks[rank]); };
  const auto entries = sorted();
  weights_.clear();
  for (const auto& [key, weight] : entries) {
    weights_[{moved(key.truth), moved(key.predicted), key.bundle}] = weight;
  }
}

std::vector<std::pair<Bootstrap::Key, double>> Bootstrap::sorted() const {
  std::vector<std::pair<Key, double>> entries(weights_.begin(), weights_.end());
  std::ranges::sort(entries, {}, &std::pair<Key, double>::first);
  return entries;
}

std::size_t Bootstrap::bundles() const {
  return static_cast<std::size_t>(std::ranges::count_if(bundles_, &Bundle::has_rows));
}

std::vector<ConfusionCell> Bootstrap::cells() const {
  return cells_of(sorted(), [](std::size_t /*bundle*/) { return 1; });
}

Losses Bootstrap::losses() const {
  Losses all;
  for (const Bundle& bundle : bundles_) all.add(bundle.losses);
  return all;
}

void Bootstrap::resample(std::uint64_t seed, const Context& context,
                         const std::function<void(std::size_t, const Outcomes&)>& use) const {
  const auto entries = sorted();
  std::vector<std::size_t> filled;
  for (std::size_t b = 0; b < bundles_.size(); ++b) {
    if (bundles_[b].has_rows) filled.push_back(b);
  }
  context.parallel_for(resamples, [&](std::size_t r) {
    Random random(derive_seed(seed, r));
    std::vector<double> draws(bundles_.size());
    for (std::size_t i = 0; i < filled.size(); ++i) ++draws[filled[random.below(filled.size())]];
    Losses losses;
    for (const std::size_t b : filled) losses.add(bundles_[b].losses, draws[b]);
    use(r, {cells_of(entries, [&](std::size_t bundle) { return draws[bundle]; }), losses});
  });
}

Json confusion_json(std::span<const ConfusionCell> cells) {
  Json json = Json::array();
  for (const auto& [truth, predicted, weight] : cells) json.push_back({truth, predicted, weight});
  return json;
}

double standard_deviation(std::span<const double> sample) {
  const auto count = static_cast<double>(sample.size());
  const double mean = std::accumulate(sample.begin(), sample.end(), 0.0) / count;
  double squares = 0;
  for (const double value : sample) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / (count - 1));
}

double bootstrap_margin(std::span<const double> replicates, std::size_t bundles) {
  std::vector<double> values(replicates.begin(), replicates.end());
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.size() < 2 || bundles < 2) return std::numeric_limits<double>::quiet_NaN();
  // Percentiles of a bootstrap over a few units are too narrow; Student's t allows for that.
  const auto n = static_cast<double>(bundles);
  return quantile(boost::math::students_t(n - 1), 0.975) * standard_deviation(values) *
         std::sqrt(n / (n - 1));
}

}  // namespace ordkit::lab

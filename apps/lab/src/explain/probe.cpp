#include "explain/probe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <set>

#include "frame/features.hpp"
#include "ordkit/sdk/moments.hpp"
#include "ordkit/sdk/random.hpp"
#include "ordkit/sdk/subset.hpp"
#include "table/binding.hpp"

namespace ordkit::lab {
namespace {

/// In order. Each costs a prediction of every row, so of many, only the commonest are taken.
std::vector<std::size_t> categories_to_try(const Model& model, const Matrix& features,
                                           std::size_t column) {
  const std::size_t count = model.schema()[column].categories.size();
  constexpr std::size_t few = 50;
  constexpr std::size_t commonest = 10;
  std::vector<std::size_t> categories = all_rows(count);
  if (count <= few) return categories;
  std::vector<double> rows_of(count);
  if (!model.summaries().empty()) rows_of = model.summaries()[column].category_counts;
  for (std::size_t i = 0; model.summaries().empty() && i < features.rows(); ++i) {
    if (features(i, column) >= 0) ++rows_of[static_cast<std::size_t>(features(i, column))];
  }
  std::ranges::stable_sort(categories, std::greater{}, [&](std::size_t c) { return rows_of[c]; });
  categories.resize(commonest);
  std::ranges::sort(categories);
  return categories;
}

bool has_missing(const Matrix& features, std::size_t column) {
  return std::ranges::any_of(std::views::iota(std::size_t{0}, features.rows()),
                             [&](std::size_t row) { return std::isnan(features(row, column)); });
}

/// As many rows again, each about as often as its weight says. With equal weights, each once.
std::vector<std::size_t> drawn_by_weight(std::span<const double> weights) {
  std::vector<std::size_t> drawn;
  double reached = 0;
  for (std::size_t row = 0; row < weights.size(); ++row) {
    reached += weights[row] * static_cast<double>(weights.size());
    drawn.resize(static_cast<std::size_t>(std::lround(reached)), row);
  }
  drawn.resize(weights.size(), weights.size() - 1);
  return drawn;
}

}  // namespace

Probe::Probe(const Model& model, const Table& table, std::span<const std::size_t> rows,
             const ProbeOptions& options, Context context)
    : model_(model), options_(options), context_(std::move(context)) {
  std::vector<std::size_t> sample(rows.begin(), rows.end());
  if (sample.size() > options.rows) {
    Random(options.seed).shuffle(sample);
    sample.resize(options.rows);
  }
  features_ = features_for(model.schema(), table.features.select(sample), context_);
  for (const std::size_t row : sample) {
    if (!table.ranks.empty()) {
      truths_.push_back(table.levels.values[static_cast<std::size_t>(table.ranks[row])]);
    }
    weights_.push_back(table.weight(row));
  }
  const double total = std::accumulate(weights_.begin(), weights_.end(), 0.0);
  for (double& weight : weights_) weight /= total;
}

double Probe::mean_error(const Matrix& features) const {
  const std::vector<Rank> ranks = model_.component().predict(features, context_).ranks;
  double error = 0;
  for (std::size_t i = 0; i < truths_.size(); ++i) {
    error += weights_[i] *
             std::abs(model_.levels().values[static_cast<std::size_t>(ranks[i])] - truths_[i]);
  }
  return error;
}

std::vector<double> Probe::mean_shares(const Matrix& features) const {
  const auto [ranks, probabilities] = model_.component().predict(features, context_);
  std::vector<double> shares(model_.levels().size());
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    if (probabilities.rows() == 0) shares[static_cast<std::size_t>(ranks[i])] += weights_[i];
    for (std::size_t k = 0; k < probabilities.columns(); ++k) {
      shares[k] += weights_[i] * probabilities(i, k);
    }
  }
  return shares;
}

Json Probe::importance() const {
  const double intact = mean_error();
  std::vector<Json> columns(model_.schema().size());
  context_.parallel_for(columns.size(), [&](std::size_t j) {
    Random random(derive_seed(options_.seed, j));
    Matrix shuffled = features_;
    std::vector<double> rises;
    while (rises.size() < options_.shuffles) {
      std::vector<std::size_t> order = drawn_by_weight(weights_);
      random.shuffle(order);
      for (std::size_t i = 0; i < rows(); ++i) shuffled(i, j) = features_(order[i], j);
      rises.push_back(mean_error(shuffled) - intact);
    }
    const auto [low, high] = std::ranges::minmax(rises);
    const double mean =
        std::accumulate(rises.begin(), rises.end(), 0.0) / static_cast<double>(rises.size());
    columns[j] = {
        {"column", model_.schema()[j].name}, {"mae_increase", mean}, {"low", low}, {"high", high}};
    context_.advance(0.7 / static_cast<double>(columns.size()));
  });
  std::ranges::stable_sort(columns, std::greater{},
                           [](const Json& column) { return column["mae_increase"].get<double>(); });
  return columns;
}

Json Probe::effect(std::size_t column, const std::string& change, const std::vector<double>& from,
                   std::vector<double> to) const {
  // Not a bit has moved: the model left the column or category out, as when others determine it.
  if (to == from && model_.component().has_probabilities()) {
    return {{"column", model_.schema()[column].name},
            {"change", change},
            {"level", nullptr},
            {"probabilities", nullptr}};
  }
  std::ranges::transform(to, from, to.begin(), std::minus{});
  const Levels& levels = model_.levels();
  const double on_level = std::inner_product(to.begin(), to.end(), levels.values.begin(), 0.0);
  return {{"column", model_.schema()[column].name},
          {"change", change},
          {"level", levels.are_falling_numbers() ? -on_level : on_level},
          {"probabilities", to}};
}

std::vector<double> Probe::shares_with(std::size_t column, double scale, double shift) const {
  Matrix moved = features_;
  for (std::size_t i = 0; i < rows(); ++i) {
    moved(i, column) = scale == 0 ? shift : scale * moved(i, column) + shift;
  }
  return mean_shares(moved);
}

Json Probe::numeric_effects(std::size_t column) const {
  const ColumnType& type = model_.schema()[column];
  const bool is_time = type.kind == ColumnKind::time;
  Json effects = Json::array();
  const auto add = [&](const std::string& change, const auto& from, const auto& to) {
    effects.push_back(effect(column, change, from, to));
  };
  const auto shares_at = [&](double value) { return shares_with(column, 0, value); };
  const auto shares_moved = [&](double shift) { return shares_with(column, 1, shift); };

  std::vector<double> cells(rows());
  for (std::size_t i = 0; i < rows(); ++i) cells[i] = features_(i, column);
  const Dataset alone{.features = {cells.data(), rows(), 1}, .weights = weights_};
  const double factor = column_moments(alone)[0].per_deviation();
  const std::vector<double> values = column_values(alone, 0, rows());
  const std::set<double> distinct(values.begin(), values.end());
  // Half a deviation either way may reach no other value of a discrete column, and no tree's split.
  if (distinct.size() == 2) {
    const auto [low, high] = std::ranges::minmax(distinct);
    add(concat(type.show(low), " to ", type.show(high)), shares_at(low), shares_at(high));
  } else if (factor > 1 && std::ranges::all_of(
                               distinct, [](double value) { return value == std::floor(value); })) {
    const std::vector<double> from = shares_moved(-1);
    std::vector<double> to = shares_moved(1);
    for (std::size_t k = 0; k < to.size(); ++k) to[k] = std::midpoint(from[k], to[k]);
    add(is_time ? "+1 day" : "+1", from, to);
  } else if (factor > 0) {
    const std::string step = is_time && factor > 1
                                 ? time_text(1 / factor, TimeKind::duration)
                                 : fmt::format("{:.3g}{}", 1 / factor, is_time ? " days" : "");
    add(concat("+", step, " (1 SD)"), shares_moved(-0.5 / factor), shares_moved(0.5 / factor));
  }
  if (!values.empty() && values.size() < rows()) {
    std::vector<double> typical = gather(cells, drawn_by_weight(weights_));
    std::erase_if(typical, [](double value) { return std::isnan(value); });
    const double median = RobustSpread(std::move(typical), values.front()).median();
    add("empty to " + type.show(median), shares_at(missing_value), shares_at(median));
  }
  return effects;
}

Json Probe::category_effects(std::size_t column) const {
  const Dictionary& names = model_.schema()[column].categories;
  const std::vector<std::size_t> categories = categories_to_try(model_, features_, column);
  const auto shares_at = [&](std::size_t c) {
    return shares_with(column, 0, static_cast<double>(c));
  };
  Json effects = Json::array();
  if (categories.empty()) return effects;
  const std::string& first = names[categories.front()];
  const std::vector<double> at_first = shares_at(categories.front());
  for (const std::size_t c : std::span(categories).subspan(1)) {
    effects.push_back(effect(column, concat(first, " to ", names[c]), at_first, shares_at(c)));
  }
  if (has_missing(features_, column)) {
    effects.push_back(
        effect(column, "empty to " + first, shares_with(column, 0, missing_value), at_first));
  }
  return effects;
}

Json Probe::effects() const {
  const Schema& columns = model_.schema();
  std::vector<Json> by_column(columns.size());
  context_.parallel_for(columns.size(), [&](std::size_t j) {
    by_column[j] =
        columns[j].kind == ColumnKind::category ? category_effects(j) : numeric_effects(j);
    context_.advance(0.3 / static_cast<double>(columns.size()));
  });
  Json effects = Json::array();
  for (const Json& some : by_column) effects.insert(effects.end(), some.begin(), some.end());
  return effects;
}

}  // namespace ordkit::lab

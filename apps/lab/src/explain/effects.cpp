#include "explain/effects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>
#include <set>

#include "explain/sample.hpp"
#include "ordkit/lab/confidence.hpp"
#include "ordkit/sdk/moments.hpp"
#include "ordkit/sdk/subset.hpp"

namespace ordkit::lab {
namespace {

/// What the components' reports say about the values that each column may take.
Json domains_in(const Json& report) {
  Json domains = Json::object();
  const Json::json_pointer place("/details/domains");
  if (report.contains(place) && report[place].is_object()) domains = report[place];
  for (const Json& child : report.value("children", Json::array())) {
    if (child.contains("report")) domains.update(domains_in(child["report"]));
  }
  return domains;
}

/// Effects that may be published should owe nothing to a sample, where all rows are affordable.
std::size_t rows_to_use(const Model& model) {
  const std::size_t usual = Sample::usual_rows;
  if (sampling_error_of(model.component()) == nullptr) return usual;
  std::size_t width = 1;
  for (const ColumnType& type : model.schema()) {
    width += type.is_used ? std::max<std::size_t>(type.categories.size(), 1) : 0;
  }
  const std::size_t sources = sampling_error_of(model.component())->sources();
  return std::max(usual,
                  20'000'000 / (std::min(width, sources) * (sources + model.schema().size())));
}

/// A mean over the rows, or a difference of two.
struct Shares {
  std::vector<double> by_level;
  Matrix moves{};  ///< Levels by sources of error.

  /// (this - from) * scale.
  [[nodiscard]] Shares minus(const Shares& from, double scale = 1) const {
    Shares change = *this;
    const auto less = [&](double after, double before) { return (after - before) * scale; };
    std::ranges::transform(by_level, from.by_level, change.by_level.begin(), less);
    std::ranges::transform(moves.cells(), from.moves.cells(), change.moves.cells().begin(), less);
    return change;
  }
};

class Effects {
public:
  Effects(const Model& model, const Table& table, std::uint64_t seed, const Context& context)
      : model_(model),
        context_(context),
        domains_(domains_in(parse_json(model.component().report().json()))),
        sample_(model, table, all_rows(table.features.rows()), rows_to_use(model), seed, context) {
    for (std::size_t j = 0; j < model.schema().size(); ++j) {
      // The effects are then those in the population of groups.
      if (domain(j).contains("holds_groups")) sample_.features = set_to(j, missing_value);
    }
    if (sampling_error_of(model.component()) != nullptr) keep_covered_rows();
  }

  [[nodiscard]] std::size_t rows() const { return sample_.features.rows(); }

  [[nodiscard]] Json of(std::size_t column) const {
    const ColumnType& type = model_.schema()[column];
    if (!type.is_used || domain(column).contains("holds_groups")) return Json::array();
    return type.kind == ColumnKind::category || domain(column).contains("values")
               ? category_effects(column)
               : numeric_effects(column);
  }

private:
  void keep_covered_rows() {
    const Confidence confidence(model_, 0.95);
    std::vector<std::size_t> covered = all_rows(rows());
    std::erase_if(covered, [&](std::size_t row) {
      return !confidence.error().covers(sample_.features.row(row));
    });
    if (covered.empty()) return;
    sample_.keep(covered);
    confidence_ = confidence;
  }

  [[nodiscard]] Json domain(std::size_t column) const {
    const Json found = domains_.value(model_.schema()[column].name, Json());
    return found.is_object() ? found : Json::object();
  }

  [[nodiscard]] std::vector<double> cells(std::size_t column) const {
    std::vector<double> values(rows());
    for (std::size_t i = 0; i < rows(); ++i) values[i] = sample_.features(i, column);
    return values;
  }

  [[nodiscard]] Matrix set_to(std::size_t column, double cell) const {
    Matrix features = sample_.features;
    for (std::size_t i = 0; i < rows(); ++i) features(i, column) = cell;
    return features;
  }

  [[nodiscard]] Matrix shifted_by(std::size_t column, double shift) const {
    Matrix features = sample_.features;
    for (std::size_t i = 0; i < rows(); ++i) features(i, column) += shift;
    return features;
  }

  /// Each level's mean probability; or its share of the predictions, if the model has none.
  [[nodiscard]] Shares mean_shares(const Matrix& features) const {
    const auto [ranks, probabilities] = model_.component().predict(features, context_);
    Shares shares{std::vector<double>(model_.levels().size())};
    for (std::size_t i = 0; i < ranks.size(); ++i) {
      const double weight = sample_.weights[i];
      if (probabilities.rows() == 0) shares.by_level[static_cast<std::size_t>(ranks[i])] += weight;
      for (std::size_t k = 0; k < probabilities.columns(); ++k) {
        shares.by_level[k] += weight * probabilities(i, k);
      }
    }
    if (!confidence_) return shares;
    shares.moves = Matrix(shares.by_level.size(), confidence_->error().sources());
    confidence_->error().add_moves(features, sample_.weights, shares.moves.cells().data());
    return shares;
  }

  [[nodiscard]] Shares shares_at(std::size_t column, double cell) const {
    return mean_shares(set_to(column, cell));
  }

  /// From half the step below each value to half above, unless that leaves the column's domain.
  /// With a `span` of 2, it is half the change over two steps, which keeps whole numbers whole.
  [[nodiscard]] Shares change_by(std::size_t column, double step, double lowest,
                                 double span = 1) const {
    const Json floor = domain(column).value("above", Json());
    const bool is_centred = !floor.is_number() || lowest - span * step / 2 > floor.get<double>();
    const double back = is_centred ? span * step / 2 : 0;
    return mean_shares(shifted_by(column, is_centred ? back : step))
        .minus(mean_shares(shifted_by(column, -back)), is_centred ? 1 / span : 1);
  }

  [[nodiscard]] Json effect(std::size_t column, const std::string& what,
                            const Shares& change) const {
    Json json{{"column", model_.schema()[column].name},
              {"change", what},
              {"level", nullptr},
              {"probabilities", nullptr}};
    // Not a bit has moved: the model left the column or category out, as when others determine it.
    if (model_.has_probabilities() &&
        std::ranges::count(change.by_level, 0.0) == std::ssize(change.by_level)) {
      return json;
    }
    const Levels& levels = model_.levels();
    const double on_level = std::inner_product(change.by_level.begin(), change.by_level.end(),
                                               levels.values.begin(), 0.0);
    json["level"] = levels.are_falling_numbers() ? -on_level : on_level;
    json["probabilities"] = change.by_level;
    if (!confidence_ || !all_finite(change.moves.cells())) return json;
    std::vector<double> level_moves(change.moves.columns());
    for (std::size_t k = 0; k < levels.size(); ++k) {
      json["probability_margins"].push_back(confidence_->margin(change.moves.row(k)));
      for (std::size_t s = 0; s < level_moves.size(); ++s) {
        level_moves[s] += levels.values[k] * change.moves(k, s);
      }
    }
    json["level_margin"] = confidence_->margin(level_moves);
    return json;
  }

  [[nodiscard]] Json numeric_effects(std::size_t column) const {
    const ColumnType& type = model_.schema()[column];
    const bool is_time = type.kind == ColumnKind::time;
    Json effects = Json::array();
    const auto add = [&](const std::string& what, const Shares& change) {
      effects.push_back(effect(column, what, change));
    };
    const std::vector<double> all = cells(column);
    const Dataset alone{.features = {all.data(), rows(), 1}, .weights = sample_.weights};
    const Moments moments = column_moments(alone)[0];
    const double factor = moments.per_deviation();
    const std::vector<double> values = column_values(alone, 0, rows());
    const std::set<double> distinct(values.begin(), values.end());
    const auto is_whole = [](double value) { return value == std::floor(value); };
    // Half a deviation either way may reach no other value of a discrete column, and no tree's
    // split.
    if (distinct.size() == 2) {
      add(concat(type.show(moments.low), " to ", type.show(moments.high)),
          shares_at(column, moments.high).minus(shares_at(column, moments.low)));
    } else if (factor > 1 && std::ranges::all_of(distinct, is_whole)) {
      add(is_time ? "+1 day" : "+1", change_by(column, 1, moments.low, 2));
    } else if (factor > 0) {
      const std::string step = is_time && factor > 1
                                   ? time_text(1 / factor, TimeKind::duration)
                                   : fmt::format("{:.3g}{}", 1 / factor, is_time ? " days" : "");
      add(concat("+", step, " (1 SD)"), change_by(column, 1 / factor, moments.low));
    }
    if (!values.empty() && values.size() < rows()) {
      std::vector<double> typical = gather(all, sample_.drawn_by_weight());
      std::erase_if(typical, [](double value) { return std::isnan(value); });
      const double median = RobustSpread(std::move(typical), values.front()).median();
      add("empty to " + type.show(median),
          shares_at(column, median).minus(shares_at(column, missing_value)));
    }
    return effects;
  }

  /// In order. Each costs a prediction of every row, so of many, only the commonest are taken.
  [[nodiscard]] std::vector<double> categories_to_try(std::size_t column) const {
    constexpr std::size_t few = 50;
    constexpr std::size_t commonest = 10;
    const ColumnType& type = model_.schema()[column];
    std::vector<double> categories(type.categories.size());
    std::iota(categories.begin(), categories.end(), 0.0);
    if (const Json listed = domain(column).value("values", Json()); listed.is_array()) {
      const std::set<double> codes(categories.begin(), categories.end());
      categories.clear();
      for (const Json& cell : listed) {
        if (cell.is_null()) categories.push_back(missing_value);
        if (!cell.is_number()) continue;
        if (type.kind != ColumnKind::category || codes.contains(cell)) categories.push_back(cell);
      }
    }
    if (categories.size() <= few) return categories;
    std::erase_if(categories, [](double cell) { return std::isnan(cell); });
    std::map<double, double> rows_of;
    for (std::size_t i = 0; i < rows(); ++i) {
      const double cell = sample_.features(i, column);
      if (!std::isnan(cell)) rows_of[cell] += sample_.weights[i];
    }
    std::vector<std::size_t> places = all_rows(categories.size());
    std::ranges::stable_sort(places, std::greater{},
                             [&](std::size_t place) { return rows_of[categories[place]]; });
    places.resize(std::min(commonest, places.size()));
    std::ranges::sort(places);
    return gather(categories, places);
  }

  [[nodiscard]] Json category_effects(std::size_t column) const {
    const ColumnType& type = model_.schema()[column];
    const auto is_missing = [](double cell) { return std::isnan(cell); };
    const auto name = [&](double cell) {
      if (is_missing(cell)) return std::string("empty");
      return type.kind == ColumnKind::category ? type.categories[static_cast<std::size_t>(cell)]
                                               : type.show(cell);
    };
    const std::vector<double> categories = categories_to_try(column);
    Json effects = Json::array();
    if (categories.empty()) return effects;
    const std::string first = name(categories.front());
    const Shares at_first = shares_at(column, categories.front());
    for (const double cell : std::span(categories).subspan(1)) {
      effects.push_back(effect(column, concat(first, " to ", name(cell)),
                               shares_at(column, cell).minus(at_first)));
    }
    if (std::ranges::any_of(cells(column), is_missing) &&
        std::ranges::none_of(categories, is_missing)) {
      effects.push_back(
          effect(column, "empty to " + first, at_first.minus(shares_at(column, missing_value))));
    }
    return effects;
  }

  const Model& model_;
  const Context& context_;
  Json domains_;
  Sample sample_;
  std::optional<Confidence> confidence_;
};

}  // namespace

Json average_effects(const Model& model, const Table& table, std::uint64_t seed,
                     const Context& context) {
  const Effects effects(model, table, seed, context);
  std::vector<Json> by_column(model.schema().size());
  context.parallel_for(by_column.size(), [&](std::size_t j) {
    by_column[j] = effects.of(j);
    context.advance(0.3 / static_cast<double>(by_column.size()));
  });
  Json all = Json::array();
  for (const Json& some : by_column) all.insert(all.end(), some.begin(), some.end());
  return {{"effects", all}, {"effect_rows", effects.rows()}};
}

}  // namespace ordkit::lab

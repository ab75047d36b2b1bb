#include "ordkit/lab/score.hpp"

#include <algorithm>
#include <map>

#include "frame/conversions.hpp"
#include "model/new_rows.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/sdk/levels.hpp"
#include "ordkit/sdk/random.hpp"
#include "render/messages.hpp"
#include "serve/scorecard.hpp"
#include "serve/slicer.hpp"
#include "table/labelling.hpp"

namespace ordkit::lab {
namespace {

class Scorer {
public:
  Scorer(const Model& model, Source& source, const ScoreOptions& options, const Context& context)
      : model_(model),
        source_(source),
        options_(options),
        context_(context),
        saved_(parse_json(model.provenance())),
        labels_(labels_for(model, source, options.weight, options.weight_kind)),
        bound_(model, source),
        features_(bound_.requests.size()),
        drift_(model),
        scale_{model.levels(), {}} {
    for (Rank rank = 0; rank < std::ssize(model.levels().values); ++rank) {
      scale_.of_own.push_back(rank);
    }
    if (options.interval) model.require_intervals(*options.interval);
    if (options.by.empty() && options.period != Period::automatic) {
      throw UsageError("--period needs a column of dates; name it with --by");
    }
    const ColumnFinder& columns = source.columns();
    target_ = ask_for(columns.find(model.target()), Prefer::text);
    if (!target_) {
      model.require_summaries(concat(source.name(), " has no ", quote(model.target()),
                                     " column to score by, and drift needs"));
    }
    weight_ = ask_for(columns.find(labels_.weight), Prefer::numbers);
    const Json group = saved_.value("group", Json());
    const std::string trained_group = group.is_string() ? group : "";
    group_ =
        ask_for(options.group.empty() ? columns.find(trained_group) : columns.named(options.group),
                Prefer::text);
    if (options.by.empty()) return;
    by_ = ask_for(columns.named(options.by), Prefer::text);
    slicer_.emplace(model, options.by, options.period, source.options());
  }

  Json run() && {
    while (auto batch = source_.read_some(bound_.requests, context_)) {
      // Their probabilities may take far more room than their cells.
      const std::size_t rows_at_once = 512 + (std::size_t{1} << 21U) / model_.levels().size();
      if (batch->rows() <= rows_at_once) {
        add(std::move(*batch));
        continue;
      }
      const std::vector<std::size_t> all = all_rows(batch->rows());
      for (std::size_t first = 0; first < all.size(); first += rows_at_once) {
        add(batch->select(
            std::span(all).subspan(first, std::min(rows_at_once, all.size() - first))));
      }
    }
    bound_.predictor.warn_of_unlike_rows(context_);
    if (cards_.empty()) throw Error(source_.name(), " has no rows with a weight above 0");
    return results();
  }

private:
  /// Gives the column's place after the features.
  std::optional<std::size_t> ask_for(std::optional<std::size_t> column, Prefer prefer) {
    if (!column) return std::nullopt;
    bound_.requests.push_back({*column, prefer});
    return bound_.requests.size() - 1 - features_;
  }

  void add(Frame batch) {
    std::vector<Column> others = batch.take_last(bound_.requests.size() - features_);
    const Origin origin = batch.origin;
    ScoredRows scored{.features = bound_.predictor.features_of(std::move(batch), context_)};
    const std::size_t rows = scored.features.rows();
    scored.answers =
        model_.room_for(rows, model_.has_probabilities(),
                        model_.has_intervals() ? std::optional(coverage()) : std::nullopt);
    model_.answer(scored.features, scored.answers.room(), context_);
    scored.truths =
        target_ ? read_truths(std::move(others[*target_]), origin) : std::vector(rows, no_rank);

    std::optional<Column> weights;
    if (weight_) {
      weights = {others[*weight_].name, as_numbers(others[*weight_], origin, source_.options())};
    }
    const std::vector<std::size_t> usable = usable_.among(std::vector<Rank>(rows), weights, origin);
    scored.weights.assign(rows, 1);
    if (weights) std::ranges::copy(weights->values(), scored.weights.begin());
    bundle(scored, group_ ? read_groups(others[*group_], origin, source_.options()).keys
                          : std::vector<std::int64_t>());

    const std::vector<double> keys = slicer_ && by_
                                         ? slicer_->keys(std::move(others[*by_]), origin, context_)
                                         : std::vector<double>(rows);
    merge_widened_slices();
    std::map<double, std::vector<std::size_t>> slices;
    for (const std::size_t row : usable) slices[keys[row]].push_back(row);
    for (const auto& [key, some] : slices) card(cards_, key).add(scored, some, scale_, context_);
    context_.check_cancelled();
  }

  /// Numbers that are new to the model join the scale, unless levels or costs were given.
  std::vector<Rank> read_truths(Column column, const Origin& origin) {
    column.cells = as_categories({{}, std::move(column.cells)});
    const Target target{column, origin, source_.options()};
    if (labels_.levels.empty() && !saved_.contains("cost")) {
      Levels wider = target.widen(scale_.levels);
      if (wider.size() > scale_.levels.size()) {
        std::vector<Rank> moved;
        for (const double value : scale_.levels.values) {
          moved.push_back(static_cast<Rank>(wider.place_of(value)));
        }
        for (auto& [key, each] : cards_) each.move_ranks(moved);
        for (Rank& rank : scale_.of_own) rank = moved[static_cast<std::size_t>(rank)];
        scale_.levels = std::move(wider);
      }
    }
    return target.ranks(scale_.levels);
  }

  /// Rows join the bootstrap's bundles at random. Dealt in turn, a sorted file's would all be
  /// alike.
  void bundle(ScoredRows& scored, const std::vector<std::int64_t>& groups) {
    const bool are_whole = weights_are_counts({.weights = scored.weights});
    if (labels_.weight_kind == WeightKind::by_value) {
      labels_.weight_kind = are_whole ? WeightKind::counts : WeightKind::sampling;
    } else if (!are_whole && labels_.weight_kind == WeightKind::counts &&
               options_.weight_kind == WeightKind::by_value) {
      throw Error(source_.name(),
                  ": the first weights are whole, as counts are, but later ones are not; say which "
                  "they are with --weight-kind");
    }
    const bool divides = groups.empty() && labels_.weight_kind == WeightKind::counts;
    for (std::size_t row = 0; row < scored.weights.size(); ++row, ++rows_) {
      scored.keys.push_back(derive_seed(
          options_.seed, groups.empty() ? rows_ : static_cast<std::uint64_t>(groups[row])));
      // A count is split into parts. Their limit falls with the row number, so the extra work grows
      // only with the logarithm of the rows.
      const double most_parts = 1 + 1e6 / static_cast<double>(rows_ + 100);
      scored.parts.push_back(
          divides ? static_cast<std::size_t>(std::clamp(scored.weights[row], 1.0, most_parts)) : 1);
    }
  }

  Scorecard& card(std::map<double, Scorecard>& cards, double key) const {
    return cards.try_emplace(key, model_, drift_).first->second;
  }

  void merge_widened_slices() {
    const auto stays = [&](const auto& entry) {
      return slicer_->key_of(entry.first) == entry.first;
    };
    if (!slicer_ || std::ranges::all_of(cards_, stays)) return;
    std::map<double, Scorecard> merged;
    for (const auto& [key, each] : cards_) card(merged, slicer_->key_of(key)).add(each);
    cards_ = std::move(merged);
  }

  [[nodiscard]] double coverage() const { return options_.interval.value_or(usual_coverage); }

  [[nodiscard]] Matrix costs() const {
    const std::size_t levels = scale_.levels.size();
    const Json given = saved_.value("cost", Json::array());
    if (!given.is_array() || given.size() != levels * levels ||
        !std::ranges::all_of(given, &Json::is_number)) {
      return distance_costs(scale_.levels.values);
    }
    return {levels, levels, given.get<std::vector<double>>()};
  }

  [[nodiscard]] bool look_like_the_training_rows(const Json& overall) const {
    constexpr double drift_by_sampling = 0.03;
    std::vector<double> weights(scale_.levels.size());
    for (const Json& cell : overall.value("confusion", Json::array())) {
      weights[cell[0].get<std::size_t>()] += cell[2].get<double>();
    }
    return weights == model_.level_weights() &&
           std::ranges::all_of(overall["drift"], [](const Json& column) {
             return column["drift"].get<double>() < drift_by_sampling;
           });
  }

  void tell_of_limits(const Json& overall) const {
    if (look_like_the_training_rows(overall)) {
      context_.warn(concat(source_.name(),
                           " has just as many rows of each level as training had. If they are the "
                           "training rows, the scores are far too good"));
    }
    const std::size_t unlabelled =
        overall["rows"].get<std::size_t>() - overall["labelled_rows"].get<std::size_t>();
    if (unlabelled > 0) {
      context_.note(concat(source_.name(), " has no ", quote(model_.target()), " in ",
                           plural(unlabelled, "row"), ", which count for drift alone"));
    }
    usable_.tell(model_.target(), source_.name(), context_);
    if (!weight_ && !labels_.weight.empty()) {
      context_.note(concat(source_.name(), " has no weights, so its rows count equally"));
    }
    if (!group_ && saved_.contains("group")) {
      context_.note(concat(source_.name(), " has no groups, so its rows count as independent"));
    }
    std::vector<std::string> added = scale_.levels.labels;
    for (const std::string& label : model_.levels().labels) std::erase(added, label);
    if (!added.empty()) {
      context_.warn(concat(source_.name(), " has levels that training lacked: ", list_some(added),
                           ". The model never predicts them, and each is one more step in "
                           "within-1, severe and qwk"));
    }
    try {
      model_.require_summaries("drift needs");
    } catch (const Error& lack) {
      context_.note(lack.what());
    }
  }

  Json results() {
    scale_.costs = costs();
    const auto json_of = [&](const Scorecard& each) {
      return each.json(scale_, labels_.weight_kind == WeightKind::counts, options_.seed, context_);
    };
    Scorecard all(model_, drift_);
    std::vector<double> keys;
    for (const auto& [key, each] : cards_) {
      all.add(each);
      keys.push_back(key);
    }
    Json json{{"kind", "score"},
              {"spec", model_.spec()},
              {"data", std::filesystem::path(source_.name()).filename()},
              {"target", model_.target()},
              {"levels", scale_.levels.labels},
              {"level_values", scale_.levels.values},
              {"model_levels", model_.levels().labels},
              {"level_weights", model_.level_weights()},
              {"resampled", group_ ? "groups" : "rows"}};
    if (model_.has_intervals()) json["coverage"] = coverage();
    json.update(json_of(all));
    tell_of_limits(json);
    if (!slicer_) return json;
    std::ranges::sort(keys, [&](double a, double b) { return slicer_->precedes(a, b); });
    json["by"] = options_.by;
    for (const double key : keys) {
      Json& slice = json["slices"].emplace_back(Json{{"label", slicer_->label(key)}});
      slice.update(json_of(cards_.at(key)));
      // That column differs from training by the slicing itself.
      std::erase_if(slice["drift"].get_ref<Json::array_t&>(), [&](const Json& column) {
        return source_.columns().find(column["column"].get<std::string>()) ==
               source_.columns().find(options_.by);
      });
    }
    return json;
  }

  const Model& model_;
  Source& source_;
  const ScoreOptions& options_;
  const Context& context_;
  Json saved_;
  TableOptions labels_;
  BoundSource bound_;
  std::size_t features_;  ///< How many requests are features. The places below follow those.
  std::optional<std::size_t> target_, weight_, group_, by_;
  Drift drift_;
  Scale scale_;
  std::optional<Slicer> slicer_;
  UsableRows usable_;
  std::size_t rows_ = 0;
  std::map<double, Scorecard> cards_;  ///< By slice.
};

std::string score_source(const Model& model, Source& source, const ScoreOptions& options,
                         const Job& job) {
  Json json = Scorer(model, source, options, job.context()).run();
  add_messages(json, job);
  return dump_json(json);
}

}  // namespace

Period parse_period(std::string_view name) {
  if (name.empty()) return Period::automatic;
  return static_cast<Period>(
      1 + parse_enum<std::uint8_t>("period", name, {"day", "week", "month", "quarter", "year"}));
}

std::string score(const Model& model, const std::filesystem::path& data,
                  const ScoreOptions& options, const Job& job) {
  return score_source(model, *open_for(model, data, options.read, job.context()), options, job);
}

std::string score(const Model& model, Frame rows, const ScoreOptions& options, const Job& job) {
  return score_source(model, *open_source(std::move(rows)), options, job);
}

}  // namespace ordkit::lab

// A regressor whose score a mapper turns into a level, written REGRESSOR+MAPPER.
//
// The mapper is fitted on out-of-fold scores. Training scores will not do: a flexible regressor
// nearly reproduces its training labels, and cuts fitted to that say nothing about new rows.
#include <numeric>

#include "ordkit/sdk.hpp"

namespace ordkit {
namespace {

/// Scores for some of the training rows, from fits that did not see them.
struct HeldOut {
  std::vector<std::size_t> rows{};
  std::vector<double> scores{};
  std::string note{};

  [[nodiscard]] std::string to_bytes() const {
    Writer out;
    out.write(rows, scores, note);
    return std::move(out).bytes();
  }

  static HeldOut from_bytes(std::string_view bytes) {
    Reader in(bytes);
    return {in.vector<std::size_t>(), in.vector<double>(), std::string(in.text())};
  }
};

/// On a long table, fewer folds give the cuts enough scores. But each fold must be a fair sample,
/// which it may not be if it has only some of the groups, the dates or the heavy rows.
Split folds_for_cuts(const Dataset& data, const Context& context) {
  constexpr std::size_t enough_in_all = 20'000;
  constexpr std::size_t enough_of_a_level = 500;
  std::vector<std::size_t> counts(data.levels());
  for (std::size_t i = 0; i < data.rows(); ++i) ++counts[data.rank(i)];
  std::erase(counts, 0);
  const std::size_t enough =
      std::max(enough_in_all, enough_of_a_level * data.rows() / std::ranges::min(counts));
  Split split = inner_folds(data, context);
  const bool are_fair = data.groups.empty() && data.times.empty() && data.weights.empty();
  if (data.rows() <= enough || !are_fair) return split;
  return folds_holding_out(enough, std::move(split));
}

HeldOut out_of_fold(const std::string& regressor, const Dataset& data, const Context& context) {
  const Split split = folds_for_cuts(data, context);
  std::vector<std::vector<double>> scores(split.folds.size());
  context.parallel_for(scores.size(), [&](std::size_t f) {
    const auto fitted = fit_fold<Regressor>(regressor, data, split, f, context);
    scores[f] = fitted->predict(gather_rows(data.features, split.folds[f].test), context);
  });
  HeldOut held_out{.note = split.note};
  for (std::size_t f = 0; f < scores.size(); ++f) {
    const std::vector<std::size_t>& test = split.folds[f].test;
    held_out.rows.insert(held_out.rows.end(), test.begin(), test.end());
    held_out.scores.insert(held_out.scores.end(), scores[f].begin(), scores[f].end());
  }
  return held_out;
}

auto fit_mapper(const std::string& mapper, const HeldOut& held_out, const Dataset& data,
                const Context& context) {
  const std::vector<Rank> ranks = gather(data.ranks, held_out.rows);
  const std::vector<double> weights = gather(data.weights, held_out.rows);
  const Dataset scored{.features = {held_out.scores.data(), held_out.scores.size(), 1},
                       .ranks = ranks,
                       .level_values = data.level_values,
                       .costs = data.costs,
                       .weights = weights,
                       .level_labels = data.level_labels,
                       .inner_split = data.inner_split,
                       .seed = data.seed,
                       .detailed = data.detailed,
                       .weight_kind = data.weight_kind,
                       .balanced = data.balanced};
  return fit_component<ThresholdMapper>(mapper, scored, context);
}

class Thresholded final : public InPlaceModel, public UsedColumns {
public:
  static constexpr About about{.name = "thresholded",
                               .summary = "A regressor and a mapper, written REGRESSOR+MAPPER",
                               .example = "ridge+exact",
                               .takes_weights = true,
                               .takes_categories = true,
                               .keeps_monotone = true,
                               .gives_probabilities = false};

  struct Options {
    std::string regressor;
    std::string mapper = "round";

    void declare(Parameters& parameters) {
      parameters.component("regressor", regressor, Kind::regressor, "Gives each row a score");
      parameters.component("mapper", mapper, Kind::mapper, "Turns the score into a level");
    }
  };

  Thresholded(const Options& options, const Dataset& data, const Context& context)
      : InPlaceModel(data.levels()) {
    const bool needs_scores = describe_component(Kind::mapper, options.mapper, context).learns;
    const bool needs_folds =
        needs_scores && describe_component(Kind::regressor, options.regressor, context).learns;
    regressor_ = fit_component<Regressor>(options.regressor, data,
                                          context.part("", needs_folds ? 0.2 : 0.95));
    HeldOut held_out;
    if (needs_folds) {
      held_out = HeldOut::from_bytes(context.memoized(options.regressor, [&] {
        return out_of_fold(options.regressor, data, context.part("", 0.75)).to_bytes();
      }));
    } else if (needs_scores) {
      held_out.scores = regressor_->predict(data.features, context);
      held_out.rows.resize(data.rows());
      std::iota(held_out.rows.begin(), held_out.rows.end(), std::size_t{0});
    }
    mapper_ = fit_mapper(options.mapper, held_out, data, context.part("", 0.05));
    note_ = held_out.note;
  }

  Thresholded(Reader& in, const Context& context)
      : InPlaceModel(in.levels()),
        regressor_(load_component<Regressor>(in, context)),
        mapper_(load_component<ThresholdMapper>(in, context)) {}

  void save(Writer& out) const override {
    regressor_->save(out);
    mapper_->save(out);
  }

  void predict_into(MatrixView features, const PredictionView& out,
                    const Context& context) const override {
    ScratchVector<double> scores(features.rows());
    regressor_->predict_into(features, scores, context);
    const std::span<const double> cuts = mapper_->cuts();
    for (std::size_t i = 0; i < scores.size(); ++i) out.ranks[i] = rank_of(scores[i], cuts);
  }

  [[nodiscard]] bool uses(std::size_t column) const noexcept override {
    return uses_column(*regressor_, column);
  }

  [[nodiscard]] Report report() const override {
    return Report()
        .note(note_)
        .child("regressor", regressor_->report())
        .child("mapper", mapper_->report());
  }

private:
  std::unique_ptr<const Regressor> regressor_;
  std::unique_ptr<const ThresholdMapper> mapper_;
  std::string note_;
};

}  // namespace
}  // namespace ordkit

ORDKIT_EXPORT(ordkit::Thresholded)

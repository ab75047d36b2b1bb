// A model that tunes another, by any strategy. Every trial is scored on the same inner folds with
// the same seeds, and the best is fitted on all rows.
//
// `ORDKIT_EXPORT(search::Model<Strategy>)` makes a plugin of a class that has:
//
//   static constexpr About about{...};
//   using Options = SearchOptions;                        // or a struct derived from it
//   static void search(Trials& trials, const Options&);   // runs trials while any are left
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "ordkit/extensions.hpp"
#include "ordkit/sdk/export.hpp"
#include "ordkit/sdk/metrics.hpp"
#include "ordkit/search/dimension.hpp"

namespace ordkit::search {

struct SearchOptions {
  std::string model;
  std::size_t trials = 50;
  Metric metric = Metric::cost;

  void declare(Parameters& parameters) {
    parameters.component(
        "model", model, Kind::model,
        "The model; a parameter that it is given stays fixed, unless it is a range");
    parameters.integer("trials", trials, "Settings to try, from the defaults on").range(1, 10'000);
    parameters.choice("metric", metric, {metric_names.begin(), metric_names.end()},
                      "What to optimise; without --cost, cost is the MAE");
  }
};

/// What a strategy works with. The defaults have been tried already.
class Trials {
public:
  virtual ~Trials() = default;

  [[nodiscard]] virtual const std::vector<Dimension>& space() const = 0;
  [[nodiscard]] virtual std::uint64_t seed() const = 0;
  [[nodiscard]] virtual std::size_t left() const = 0;
  [[nodiscard]] virtual const std::vector<Trial>& history() const = 0;
  [[nodiscard]] virtual const Trial& best() const = 0;

  /// Tries the nearest point that the space has, and gives its loss. A repeat costs a trial but no
  /// fit.
  virtual double run(Point point) = 0;
};

class TunedModel : public InPlaceModel, public UsedColumns, public Intervals {
public:
  TunedModel(const std::function<void(Trials&)>& strategy, const SearchOptions& options,
             const Dataset& data, const Context& context);
  TunedModel(Reader& in, const Context& context);

  void save(Writer& out) const final { model_->save(out); }
  [[nodiscard]] Report report() const final {
    return Report(report_).child("best", model_->report());
  }

  [[nodiscard]] bool has_probabilities() const final { return model_->has_probabilities(); }
  void predict_into(MatrixView features, const PredictionView& out,
                    const Context& context) const final {
    model_->predict_into(features, out, context);
  }
  [[nodiscard]] bool uses(std::size_t column) const noexcept final {
    return uses_column(*model_, column);
  }
  [[nodiscard]] bool has_intervals() const noexcept final { return intervals_ != nullptr; }
  [[nodiscard]] Interval around(Rank rank, std::span<const double> probabilities,
                                double coverage) const noexcept final {
    return intervals_->around(rank, probabilities, coverage);
  }

private:
  Report report_;
  std::unique_ptr<const OrdinalModel> model_;
  const Intervals* intervals_ = intervals_of(*model_);
};

template <class Strategy>
class Model final : public TunedModel {
public:
  /// What the rows may hold is up to the model that it tunes.
  static constexpr About about = [](About own) {
    own.keeps_monotone = true;
    return with_any_rows(own);
  }(Strategy::about);
  using Options = typename Strategy::Options;

  Model(const Options& options, const Dataset& data, const Context& context)
      : TunedModel([&](Trials& trials) { Strategy::search(trials, options); }, options, data,
                   context) {}
  Model(Reader& in, const Context& context) : TunedModel(in, context) {}
};

}  // namespace ordkit::search

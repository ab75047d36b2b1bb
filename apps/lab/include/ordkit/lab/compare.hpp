// Fits models on each fold of a design, scores them on its test rows, and ranks them.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ordkit/host/runtime.hpp"
#include "ordkit/lab/design.hpp"
#include "ordkit/lab/model.hpp"
#include "ordkit/sdk/metrics.hpp"

namespace ordkit::lab {

/// Any function of the true and the predicted levels.
struct OwnMetric {
  std::string name{};
  bool higher_is_better = false;
  /// From the weight of rows, true rank by predicted rank. It is called from several threads, and
  /// gives NaN where it is undefined.
  std::function<double(const Matrix& confusion)> value{};
};

struct CompareOptions {
  std::vector<std::string> models{};  ///< If empty, a broad set of what is installed.
  Metric metric = Metric::mae;        ///< What the models are ranked by.
  FitOptions fit{};
  bool explain = false;  ///< Keeps each model's report and column importance from its last fold.
  /// The names of further models, whose results `CompareHooks::run_fold` gives. With any, there are
  /// no default models.
  std::vector<std::string> guests{};
  std::optional<OwnMetric> own_metric{};  ///< Ranks in place of `metric`.
};

/// One model on one fold.
struct FoldResult {
  Prediction prediction{};
  double fit_seconds = 0;
  double predict_seconds = 0;
  std::string explanation{};  ///< JSON, or empty.

  [[nodiscard]] std::string to_bytes() const;
  static FoldResult from_bytes(std::string_view bytes);
};

/// Names the fold in messages, and gives it its share of the progress.
Context fold_context(const Design& design, std::size_t fold, const Context& whole);

FoldResult run_fold(const Design& design, const std::string& spec, std::size_t fold,
                    const CompareOptions& options, const Context& context);

/// For hosts that keep fits, or run them elsewhere. Either may be empty.
struct CompareHooks {
  /// Stands in for `run_fold`. It is called from several threads.
  std::function<FoldResult(const std::string& spec, std::size_t fold, const Context&)> run_fold{};
  std::function<void(const std::string& spec, std::span<const FoldResult>)> on_results{};
};

struct Comparison {
  std::string json{};
  std::vector<std::string> failures{};  ///< A message for each model that failed.
};

/// A model that fails is recorded, and the others go on.
Comparison compare(const Design& design, const CompareOptions& options, const Job& job,
                   const CompareHooks& hooks = {});

/// What `compare` runs: each spec once, and the baseline, but no guest. Throws if one is wrong.
std::vector<std::string> models_to_compare(const CompareOptions& options, const Design& design,
                                           const Registry& registry);

/// Throws `UsageError`.
Metric parse_metric(std::string_view name);

}  // namespace ordkit::lab

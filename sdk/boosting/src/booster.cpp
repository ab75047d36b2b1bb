#include "ordkit/boosting/booster.hpp"

#include <xgboost/c_api.h>

#include <limits>
#include <memory>

#include "ordkit/sdk/encoded_rows.hpp"
#include "ordkit/sdk/folds.hpp"
#include "ordkit/sdk/levels.hpp"

namespace ordkit::boosting {
namespace {

using Handle = std::unique_ptr<void, int (*)(void*)>;

void check(int status) {
  if (status == 0) return;
  const std::string_view message = XGBGetLastError();
  throw Error("XGBoost: ", message.substr(0, message.find('\n')));
}

Handle make_matrix(const EncodedRows& encoded, std::span<const std::size_t> rows) {
  const std::size_t width = encoded.encoder().width();
  std::vector<float> cells(rows.size() * width);
  for (std::size_t i = 0; i < rows.size(); ++i) encoded.write(rows[i], cells.data() + i * width);
  DMatrixHandle matrix = nullptr;
  check(XGDMatrixCreateFromMat(cells.data(), rows.size(), width,
                               std::numeric_limits<float>::quiet_NaN(), &matrix));
  return {matrix, XGDMatrixFree};
}

class Booster {
public:
  /// XGBoost keeps the scores of these matrices up to date, tree by tree.
  Booster(const std::vector<DMatrixHandle>& matrices, const BoostOptions& options,
          std::uint64_t seed) {
    // From 2.1 on, it would print a warning each round. The setting is this thread's alone.
    check(XGBSetGlobalConfig(R"({"verbosity":0})"));
    BoosterHandle booster = nullptr;
    check(XGBoosterCreate(matrices.data(), matrices.size(), &booster));
    handle_.reset(booster);
    // The host's pool has the threads, and runs fits side by side.
    set("nthread", "1");
    set("tree_method", "hist");
    set("base_score", "0");
    // Its generator belongs to the thread, so a fit must not yield its thread to the pool.
    set("seed", to_text(seed >> 33U));
    set("eta", to_text(options.learning_rate));
    set("max_depth", to_text(options.depth));
    set("min_child_weight", to_text(options.min_weight));
    set("lambda", to_text(options.l2));
    set("subsample", to_text(options.rows));
    set("colsample_bynode", to_text(options.features));
  }

  void add_tree(DMatrixHandle matrix, std::span<float> gradient, std::span<float> curvature) {
    check(XGBoosterBoostOneIter(handle_.get(), matrix, gradient.data(), curvature.data(),
                                gradient.size()));
  }

  void read_scores(DMatrixHandle matrix, std::span<float> scores) {
    constexpr const char* margins =
        R"({"type":1,"training":false,"iteration_begin":0,"iteration_end":0,"strict_shape":false})";
    const bst_ulong* shape = nullptr;
    bst_ulong dimensions = 0;
    const float* values = nullptr;
    check(
        XGBoosterPredictFromDMatrix(handle_.get(), matrix, margins, &shape, &dimensions, &values));
    std::copy_n(values, scores.size(), scores.begin());
  }

  /// Valid until the next call.
  std::string_view json() {
    bst_ulong size = 0;
    const char* text = nullptr;
    check(XGBoosterSaveModelToBuffer(handle_.get(), R"({"format":"json"})", &size, &text));
    return {text, size};
  }

private:
  void set(const char* name, const std::string& value) {
    check(XGBoosterSetParam(handle_.get(), name, value.c_str()));
  }

  Handle handle_{nullptr, XGBoosterFree};
};

Dataset without_features(Dataset data) {
  data.features = {nullptr, data.rows(), 0};
  return data;
}

/// Some of the rows, and their scores so far.
struct Side {
  Side(const Dataset& whole, std::span<const std::size_t> rows, const EncodedRows& encoded)
      : subset(without_features(whole), rows),
        data(subset.data()),
        matrix(make_matrix(encoded, rows)),
        scores(rows.size()) {}

  Subset subset;
  Dataset data;
  Handle matrix;
  std::vector<float> scores;
};

}  // namespace

Ensemble boost(Objective& objective, const BoostOptions& options, const Dataset& data,
               const Context& context, Report& report) {
  if (data.columns() == 0) throw Error("needs at least one feature");
  const EncodedRows encoded(data, Encoding::trees);
  const Fold rows = hold_out(data, options.patience > 0 ? 0.1 : 0, data.seed);
  Side train(data, rows.train, encoded);
  const auto held_out =
      rows.test.empty() ? nullptr : std::make_unique<Side>(data, rows.test, encoded);
  const Side& watched = held_out ? *held_out : train;
  Booster booster({train.matrix.get(), watched.matrix.get()}, options, data.seed);

  std::size_t rounds = options.rounds;
  if (options.patience > 0 && !held_out) {
    // On a few dozen rows, more than this only makes the probabilities too sure.
    rounds = std::min(rounds, static_cast<std::size_t>(std::lround(10 / options.learning_rate)));
    report.note(
        concat("There are too few rows to stop early by, so boosting ran ", rounds, " rounds."));
  }

  const double weight_scale = static_cast<double>(data.rows()) / total_weight(data);
  std::vector<float> gradient(train.scores.size());
  std::vector<float> curvature(train.scores.size());
  Series curve{.name = "learning curve",
               .x_label = "round",
               .y_label = objective.error_name(),
               .lines = {{held_out ? "held out" : "training", {}}}};
  std::vector<double>& errors = curve.lines[0].values;
  std::size_t best = 0;
  for (std::size_t round = 0; round < rounds && (!held_out || round <= best + options.patience);
       ++round) {
    objective.differentiate(train.data, train.scores, gradient, curvature);
    for (std::size_t i = 0; i < gradient.size(); ++i) {
      const auto weight = static_cast<float>(train.data.weight(i) * weight_scale);
      gradient[i] *= weight;
      curvature[i] *= weight;
    }
    booster.add_tree(train.matrix.get(), gradient, curvature);
    booster.read_scores(train.matrix.get(), train.scores);
    if (held_out) booster.read_scores(held_out->matrix.get(), held_out->scores);
    objective.refit(train.data, train.scores);

    curve.x.push_back(static_cast<double>(round + 1));
    errors.push_back(objective.error(watched.data, watched.scores));
    if (!std::isfinite(errors.back())) {
      throw Error("boosting diverged; lower learning_rate, or raise l2");
    }
    if (round == 0 || !held_out || errors.back() < errors[best]) {
      best = round;
      objective.keep();
    }
    context.advance(1 / static_cast<double>(rounds));
  }
  report.scalar("trees", best + 1).scalar("rows held out", rows.test.size()).series(curve);
  return {booster.json(), best + 1, encoded.encoder()};
}

}  // namespace ordkit::boosting

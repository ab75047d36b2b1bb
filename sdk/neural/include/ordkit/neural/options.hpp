// The parameters that every network has.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ordkit/sdk/parameters.hpp"

namespace ordkit::neural {

inline constexpr std::size_t max_layers = 8;
inline constexpr std::size_t max_units = 4'096;
inline constexpr std::size_t max_bins = 64;

enum class Activation : std::uint8_t { relu, leaky_relu, silu };
enum class Schedule : std::uint8_t { cosine, plateau, constant };
enum class Rule : std::uint8_t { cost, mode, native };

struct NetworkOptions {
  std::vector<std::size_t> hidden{128, 64};
  Activation activation = Activation::relu;
  float dropout = 0.1F;
  std::size_t bins = 8;
  float learning_rate = 0.003F;
  float weight_decay = 0.3F;
  std::size_t batch = 64;
  std::size_t epochs = 0;
  Schedule schedule = Schedule::cosine;
  std::size_t patience = 0;
  Rule decision = Rule::cost;

  void declare(Parameters& p) {
    p.integers("hidden", hidden, "Units in each hidden layer")
        .range(1, max_units)
        .at_most(max_layers)
        .tune_among({std::vector{64, 32}, std::vector{128, 64}, std::vector{256, 128}});
    p.choice("activation", activation, {"relu", "leaky-relu", "silu"}, "Of the hidden units")
        .tune_among({"relu", "silu"});
    p.real("dropout", dropout, "The share of hidden units silenced in training")
        .range(0, 0.9)
        .tune(0, 0.4);
    p.integer("bins", bins, "Extra inputs for each numeric column: ramps between its quantiles")
        .range(0, max_bins)
        .tune_among({0, 4, 8});
    p.real("learning_rate", learning_rate, "AdamW's step size")
        .range(1e-8, 1e6)
        .tune_log(5e-4, 2e-2);
    p.real("weight_decay", weight_decay, "AdamW's decay of the weights")
        .range(0, 100)
        .tune_log(0.01, 1);
    p.integer("batch", batch, "Rows in a step").range(1, 8'192);
    p.integer("epochs", epochs,
              "Passes over the rows; 0 picks by the table's size and by how soon it overfits")
        .range(0, 100'000);
    p.choice("schedule", schedule, {"cosine", "plateau", "constant"}, "How the step size falls");
    p.integer("patience", patience,
              "Stop after so many epochs with no gain on a tenth of the rows; 0 trains on all")
        .range(0, 100'000);
    p.choice(
        "decision", decision, {"cost", "mode", "native"},
        "Predict the level of least expected cost, the most probable one, or by the paper's rule");
  }
};

}  // namespace ordkit::neural

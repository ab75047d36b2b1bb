// The design matrix: some rows' inputs, centred and scaled, in blocks of one level.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "ordkit/linear/block.hpp"
#include "ordkit/linear/equation.hpp"

namespace ordkit::linear {

/// A constant or collinear input.
struct Omission {
  Index input;
  std::string reason;
  Combination zero;  ///< This input, less the others that make it up.
};

struct Design {
  /// It borrows the observations and the rows.
  Design(const Observations& observations, const Formulas& formulas,
         std::span<const std::size_t> chosen_rows, Coding coding, const Context& context);

  /// Adds up `add(block, total)` over all blocks, in an order that the threads do not change. A
  /// total holds about `cells` numbers, which limits how many totals there can be.
  template <class Total, class Add>
  Total sum(Total zero, Index cells, const Context& context, const Add& add) const {
    const auto affordable = static_cast<std::size_t>(1'000'000 / (cells + 1));
    const std::size_t parts =
        std::clamp<std::size_t>(blocks.size() / 4, 1, std::clamp<std::size_t>(affordable, 2, 16));
    std::vector<Total> totals(parts - 1, zero);
    totals.push_back(std::move(zero));
    context.parallel_for(parts, [&](std::size_t part) {
      for (std::size_t b = part * blocks.size() / parts; b < (part + 1) * blocks.size() / parts;
           ++b) {
        add(blocks[b], totals[part]);
        if (b % 64 == 63) context.check_cancelled();
      }
    });
    for (std::size_t part = 1; part < parts; ++part) totals[0] += totals[part];
    return std::move(totals[0]);
  }

  [[nodiscard]] const Dataset& data() const { return observed.data; }
  [[nodiscard]] const Label& label(Index input) const { return terms.labels[input]; }
  [[nodiscard]] double total_weight() const { return gram(0, 0); }
  /// Such as "low | mid".
  [[nodiscard]] std::string cut_name(Index cut) const;

  [[nodiscard]] Equation equation(Link link, const VectorXd& parameters) const;

  const Observations& observed;
  std::span<const std::size_t> rows;
  Terms terms;
  std::vector<std::size_t> present;   ///< The ranks that have rows.
  std::vector<double> level_weights;  ///< Of those.
  std::vector<Block> blocks;
  MatrixXd gram;  ///< X' W X.
  Layout layout;  ///< Of the independent inputs.
  std::vector<Omission> omissions;

private:
  void deal_rows();
  void fill_blocks(const Context& context);
  void keep_independent(std::initializer_list<Role> roles);
};

}  // namespace ordkit::linear

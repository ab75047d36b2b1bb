// The rows as the fit wants them: encoded, with only independent inputs, in blocks of one level.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "algebra.hpp"
#include "ordkit/context.hpp"
#include "ordkit/sdk/encoded_rows.hpp"

namespace ordkit::logit {

struct Block {
  Index level = 0;  ///< Among the levels that have rows.
  MatrixXd x{};
  RowValues weights{};
};

/// A constant or collinear input.
struct Omission {
  InputInfo::Type type;
  std::string reason;
};

struct DesignMatrix {
  DesignMatrix(const Dataset& data, const EncodedRows& rows, const Context& context);

  /// Adds up `add(block, total)` over all blocks, in an order that the threads do not change. A
  /// total holds about `grams` Gram matrices, which limits how many totals there can be.
  template <class Total, class Add>
  Total sum(Total zero, std::size_t grams, const Context& context, const Add& add) const {
    constexpr std::size_t most_cells = 4'000'000;
    const std::size_t affordable = most_cells / (grams * (inputs.size() + 1) * (inputs.size() + 1));
    const std::size_t parts =
        std::clamp<std::size_t>(blocks.size() / 4, 1, std::clamp<std::size_t>(affordable, 2, 16));
    std::vector<Total> totals(parts - 1, zero);
    totals.push_back(std::move(zero));
    context.parallel_for(totals.size(), [&](std::size_t part) {
      for (std::size_t b = part * blocks.size() / totals.size();
           b < (part + 1) * blocks.size() / totals.size(); ++b) {
        add(blocks[b], totals[part]);
        if (b % 64 == 0) context.check_cancelled();
      }
    });
    for (std::size_t part = 1; part < totals.size(); ++part) totals[0] += totals[part];
    return std::move(totals[0]);
  }

  [[nodiscard]] Index width() const { return static_cast<Index>(inputs.size()); }

  std::vector<std::size_t> present;   ///< The ranks that have rows.
  std::vector<double> level_weights;  ///< Of those.
  std::vector<InputInfo> inputs;      ///< Those that are kept.
  std::vector<Block> blocks;
  std::vector<Omission> omissions;
  std::vector<std::string> references;  ///< One category of each column, which has no slope.

private:
  void choose_inputs(const EncodedRows& rows);
  void fill_blocks(const Dataset& data, const EncodedRows& rows, const Context& context);
  void drop_collinear(const Context& context);
};

}  // namespace ordkit::logit

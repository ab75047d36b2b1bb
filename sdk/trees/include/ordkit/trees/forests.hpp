// One forest for each target, all grown on one preparation of the rows.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "ordkit/report.hpp"
#include "ordkit/trees/forest_tree.hpp"
#include "ordkit/trees/training_set.hpp"

namespace ordkit::trees {

class Forests {
public:
  Forests(const std::vector<Target>& targets, const ForestOptions& options, const Dataset& data,
          const Context& context);
  Forests(Reader& in, std::size_t forests);
  void save(Writer& out) const;

  /// Calls `use(row, forest, shares)` with the mean of that forest's leaves for the row. It does so
  /// from several threads, but for any one row from one thread, forest by forest.
  template <class Use>
  void predict(MatrixView features, const Context& context, const Use& use) const {
    each_row(features, context, std::cref(use));  // A reference needs no allocation.
  }

  [[nodiscard]] Report report() const;

private:
  using UseRow =
      std::function<void(std::size_t row, std::size_t forest, std::span<const double> shares)>;

  void each_row(MatrixView features, const Context& context, const UseRow& use) const;

  std::size_t levels_;
  Encoder encoder_;
  std::size_t trees_each_;
  std::vector<ForestTree> trees_;
};

}  // namespace ordkit::trees

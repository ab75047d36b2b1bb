// Which rows a comparison trains on, and which it tests on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "ordkit/interfaces.hpp"
#include "ordkit/lab/table.hpp"
#include "ordkit/sdk/row_sets.hpp"

namespace ordkit::lab {

struct Design {
  /// Folds of one table. By default the splitter is `expanding` if there are times, else `kfold`.
  static Design split(std::shared_ptr<const Table> table, std::string splitter, std::uint64_t seed,
                      const Context& context);
  /// One fold: all of `train` against the rows of a file.
  static Design held_out(Table train, const std::filesystem::path& test,
                         const TableOptions& options, const Context& context);

  std::shared_ptr<const Table> train{};
  std::shared_ptr<const Table> test{};  ///< `train`, or a test file, which may have more levels.
  std::string splitter{};               ///< Empty if there is a test file.
  std::vector<Fold> folds{};
  RowSets copies{};  ///< Of the rows of `test`.

  /// Whether every fold tests only on rows later than those it trains on.
  [[nodiscard]] bool looks_ahead() const;
  /// Its dates, its group or its number.
  [[nodiscard]] std::string fold_label(std::size_t fold) const;
};

}  // namespace ordkit::lab

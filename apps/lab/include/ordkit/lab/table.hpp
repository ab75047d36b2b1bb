// Labelled rows, ready to fit on: features, levels, and what the options say about each row.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "ordkit/context.hpp"
#include "ordkit/dataset.hpp"
#include "ordkit/lab/frame.hpp"
#include "ordkit/lab/levels.hpp"
#include "ordkit/lab/read_options.hpp"

namespace ordkit::lab {

struct TableOptions {
  std::string target{};
  std::vector<std::string> levels{};  ///< From the lowest. Needed if the labels are words.
  std::string time{};
  std::string group{};
  std::string weight{};
  std::vector<std::string> features{};  ///< If empty, the columns that no other option names.
  std::vector<std::string> ignore{};
  std::vector<std::string> categorical{};  ///< Features whose every spelling is a category.
  std::filesystem::path cost{};            ///< A table of true level by predicted level.
  ReadOptions read{};
};

/// A column that says something about each row, such as its date or its group.
struct RowKeys {
  std::vector<std::int64_t> keys{};  ///< Empty if the table has no such column.
  Column shown{};                    ///< The column itself, to name a row's key by.
};

struct Table {
  Frame features{};
  std::string target{};
  Levels levels{};
  Matrix costs{};
  std::vector<Rank> ranks{};
  std::vector<double> weights{};  ///< Positive, or empty.
  RowKeys times{};
  RowKeys groups{};
  ReadOptions read{};                ///< As the user gave them.
  std::vector<std::string> notes{};  ///< Which columns were left out, and why.

  [[nodiscard]] std::size_t rows() const { return ranks.size(); }
  [[nodiscard]] double weight(std::size_t row) const { return weights.empty() ? 1 : weights[row]; }
};

/// Gives each feature its kind. Leaves out rows with no target or no weight, and columns that
/// cannot help, and says so.
Table make_table(Frame frame, const TableOptions& options, const Context& context);

/// The path "-" is standard input.
Table read_table(const std::filesystem::path& path, const TableOptions& options,
                 const Context& context);

}  // namespace ordkit::lab

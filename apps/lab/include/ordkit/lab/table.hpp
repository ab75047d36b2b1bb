// Labelled rows, ready to fit on: features, levels, and what the options say about each row.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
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
  WeightKind weight_kind = WeightKind::by_value;
  std::vector<std::string> features{};  ///< If empty, the columns that no other option names.
  std::vector<std::string> ignore{};
  std::vector<std::string> categorical{};  ///< Features whose every spelling is a category.
  std::filesystem::path cost{};            ///< A table of true level by predicted level.
  ReadOptions read{};
  /// The specs that will be fitted. A column that one of them asks for is not left out.
  std::vector<std::string> models{};
  /// Features whose rise must never lower a prediction, and never raise one.
  std::vector<std::string> increasing{}, decreasing{};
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
  WeightKind weight_kind = WeightKind::by_value;
  std::string weight_name{};
  RowKeys times{};
  RowKeys groups{};
  ReadOptions read{};                ///< As the user gave them.
  std::vector<std::string> notes{};  ///< Which columns were left out, and why.
  /// Features that would have been left out, and that only the models which ask for them get.
  std::vector<std::string> on_request{};
  std::map<std::string, int>
      directions{};  ///< 1 for each increasing feature, and -1 for each decreasing.

  [[nodiscard]] std::size_t rows() const { return ranks.size(); }
  [[nodiscard]] double weight(std::size_t row) const { return weights.empty() ? 1 : weights[row]; }
};

/// Gives each feature its kind. Leaves out rows with no target or no weight, and columns that
/// cannot help, and says so. A row with a count becomes several rows.
Table make_table(Frame frame, const TableOptions& options, const Context& context);

/// The path "-" is standard input.
Table read_table(const std::filesystem::path& path, const TableOptions& options,
                 const Context& context);

/// "counts" or "sampling". Throws `UsageError`.
WeightKind parse_weight_kind(std::string_view name);
std::string_view name_of(WeightKind kind);

}  // namespace ordkit::lab

// An experiment's summary as plain cells, for each format to set in its own way.
#pragma once

#include <string>
#include <vector>

#include "ordkit/host/json.hpp"

namespace ordkit::lab {

struct SummaryTable {
  struct Cell {
    std::string text{};
    bool is_bold = false;
  };
  using Row = std::vector<Cell>;

  std::string key{};  ///< To refer to it by.
  std::string caption{};
  Row header{};
  std::vector<Row> body{};
  std::vector<Row> footer{};
  std::size_t name_columns = 1;  ///< The rest hold numbers.
};

/// The mean and standard deviation that `scores` holds for a spec, or a dash.
std::string score_cell(const Json& scores, const std::string& spec);
std::string rank_cell(const Json& mean_ranks, const std::string& spec);
std::string scores_caption(const Json& summary, bool shows_data_sets);

/// For one metric, a table of data sets by models. If there are ranks, one of pairs follows it.
std::vector<SummaryTable> summary_tables(const Json& summary);

}  // namespace ordkit::lab

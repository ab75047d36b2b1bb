#include "experiment/prediction_files.hpp"

#include <algorithm>
#include <utility>

#include "io/files.hpp"
#include "ordkit/host/json.hpp"
#include "ordkit/lab/output.hpp"
#include "serve/prediction_csv.hpp"

namespace ordkit::lab {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view ledger_name = ".checksums.json";

std::vector<fs::path> unchanged_since_written(const fs::path& folder) {
  if (!fs::exists(folder / ledger_name)) return {};
  const Json ledger = Json::parse(read_file(folder / ledger_name), nullptr, false);
  std::vector<fs::path> files;
  for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
    const auto entry = ledger.find(file.lexically_relative(folder).string());
    if (entry != ledger.end() && fs::is_regular_file(file) && *entry == file_checksum(file)) {
      files.push_back(file);
    }
  }
  return files;
}

void write_rows(OutputFile& file, const Design& design, std::span<const FoldResult> results) {
  const Table& table = *design.test;
  const PredictionCsv csv(table.levels,
                          {.probabilities = results.front().prediction.probabilities.rows() > 0});
  file.write("line,fold,truth," + csv.header());
  for (std::size_t f = 0; f < results.size(); ++f) {
    for (std::size_t i = 0; i < design.folds[f].test.size(); ++i) {
      const std::size_t row = design.folds[f].test[i];
      std::string line = concat(table.features.origin.line(row), ",", f + 1, ",",
                                csv.label(table.ranks[row]), ",");
      csv.append(results[f].prediction, {}, i, line);
      file.write(line);
    }
  }
}

}  // namespace

PredictionFiles::PredictionFiles(fs::path folder, std::vector<fs::path> inputs)
    : folder_(std::move(folder)), inputs_(std::move(inputs)) {
  for (const fs::path& file : unchanged_since_written(folder_)) {
    const auto is_this_file = [&](const fs::path& input) { return fs::equivalent(input, file); };
    if (std::ranges::any_of(inputs_, is_this_file)) continue;
    fs::remove(file);
    for (fs::path parent = file.parent_path(); parent != folder_ && fs::is_empty(parent);
         parent = parent.parent_path()) {
      fs::remove(parent);
    }
  }
}

void PredictionFiles::write(const fs::path& name, const Design& design,
                            std::span<const FoldResult> results) {
  const fs::path path = folder_ / name;
  fs::create_directories(path.parent_path());
  OutputFile file(path, inputs_);
  write_rows(file, design, results);
  file.commit();
  std::string sum = file_checksum(path);
  const std::scoped_lock lock(mutex_);
  checksums_[name.string()] = std::move(sum);
}

void PredictionFiles::record() {
  const std::scoped_lock lock(mutex_);
  if (checksums_.empty()) return;
  write_file(folder_ / ledger_name, dump_json(checksums_, 2) + '\n');
}

}  // namespace ordkit::lab

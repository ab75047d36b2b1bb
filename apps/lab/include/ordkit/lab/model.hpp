// A fitted model, with the columns and levels that let it work on the user's own tables.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ordkit/extensions.hpp"
#include "ordkit/lab/predictor.hpp"
#include "ordkit/lab/schema.hpp"
#include "ordkit/lab/summary.hpp"
#include "ordkit/lab/table.hpp"

namespace ordkit::lab {

class TrainingRows;

inline constexpr const char* default_model = "auto";

struct FitOptions {
  std::uint64_t seed = 0;
  std::string inner_split = "kfold";
  bool balance = false;  ///< Decides as if every level were equally common.
  bool detailed = true;  ///< See `Dataset::detailed`. If false, the model has no summaries.
};

/// Immutable, cheap to share between threads, and independent of the job that made it.
class Model {
public:
  /// A table that is moved in is not held twice.
  static Model fit(Table table, const std::string& spec, const FitOptions& options,
                   const Context& context);
  /// Learns from `rows` alone, the categories included.
  static Model fit(const Table& table, std::span<const std::size_t> rows, const std::string& spec,
                   const FitOptions& options, const Context& context);

  static Model load(const std::filesystem::path& path, const Context& context);
  static Model from_bytes(std::string_view bytes, const Context& context);
  void save(const std::filesystem::path& path) const;
  [[nodiscard]] std::string to_bytes() const;

  /// Finds the model's columns among the caller's, by name. Text is read as the training table's
  /// was.
  [[nodiscard]] Predictor bind(const std::vector<std::string>& columns) const;
  [[nodiscard]] Predictor bind(const std::vector<std::string>& columns,
                               const ReadOptions& options) const;
  /// With no coverage, it has no intervals. Throws if the model cannot give what is asked.
  [[nodiscard]] OwnedAnswers room_for(std::size_t rows, bool probabilities,
                                      std::optional<double> coverage) const;
  /// For rows that a `Predictor` has read.
  void answer(const MatrixView& features, const Answers& out, const Context& context) const;

  /// Binds, reads, and warns of rows that are unlike the training rows.
  [[nodiscard]] Matrix features_of(Frame frame, const Context& context) const;
  [[nodiscard]] Prediction predict(Frame frame, const Context& context) const;

  [[nodiscard]] bool has_probabilities() const { return has_probabilities_; }
  [[nodiscard]] bool has_intervals() const { return intervals_ != nullptr; }
  // Each throws, with the remedy, unless the model can give that.
  void require_probabilities() const;
  void require_intervals(double coverage) const;
  void require_summaries(std::string_view who_needs_them) const;
  void check(const Answers& wanted) const;

  [[nodiscard]] const std::string& label(Rank rank) const {
    return levels_.labels.at(static_cast<std::size_t>(rank));
  }

  [[nodiscard]] const std::string& spec() const { return spec_; }
  [[nodiscard]] const std::string& target() const { return target_; }
  [[nodiscard]] const Levels& levels() const { return levels_; }
  /// The total training weight of each level.
  [[nodiscard]] const std::vector<double>& level_weights() const { return level_weights_; }
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
  /// JSON: the version and options that it was fitted with. Readers ignore keys that they do not
  /// know.
  [[nodiscard]] const std::string& provenance() const { return provenance_; }
  /// `given`, with the training table's decimal mark and markers of missing values unless it names
  /// its own.
  [[nodiscard]] ReadOptions read_options(ReadOptions given) const;
  [[nodiscard]] const Schema& schema() const { return schema_; }
  /// One for each column, or none if the model was saved in format 1.
  [[nodiscard]] const std::vector<ColumnSummary>& summaries() const { return summaries_; }
  [[nodiscard]] const OrdinalModel& component() const { return *component_; }

private:
  Model() = default;
  Model(const TrainingRows& training, const std::string& spec, const FitOptions& options,
        const Context& context);

  void adopt(std::shared_ptr<const OrdinalModel> component);

  Schema schema_;
  std::vector<ColumnSummary> summaries_;
  std::string spec_;
  std::string target_;
  Levels levels_;
  std::vector<double> level_weights_;
  std::vector<std::string> notes_;
  std::string provenance_;
  std::shared_ptr<const OrdinalModel> component_;
  bool has_probabilities_ = false;
  const Intervals* intervals_ = nullptr;
};

}  // namespace ordkit::lab

// The rows that a component is fitted on. Everything here is borrowed for the call.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "ordkit/abi.h"
#include "ordkit/boundary.hpp"
#include "ordkit/matrix.hpp"
#include "ordkit/text.hpp"

namespace ordkit {

/// A level's position on the scale, from 0.
using Rank = std::int32_t;

/// Times count millionths of a day, or of one unit where the time column holds plain numbers.
inline constexpr std::int64_t ticks_per_time_unit = 1'000'000;

/// A feature's kind and, if it holds categories, their names.
using ColumnInfo = ordkit_column;

enum class WeightKind : std::uint8_t {
  by_value = ORDKIT_WEIGHTS_BY_VALUE,  ///< Counts if all are whole, and else sampling weights.
  counts = ORDKIT_COUNTS,              ///< A row stands for that many.
  sampling = ORDKIT_SAMPLING_WEIGHTS,  ///< How much a row matters. Their mean is about 1.
};

struct Dataset {
  MatrixView features{};                        ///< Finite, or NaN for missing.
  std::span<const Rank> ranks{};                ///< Some levels may have no rows.
  std::span<const double> level_values{};       ///< Increasing.
  MatrixView costs{};                           ///< True rank by predicted rank.
  std::span<const double> weights{};            ///< Positive, or empty.
  std::span<const std::int64_t> times{};        ///< Or empty.
  std::span<const std::int64_t> groups{};       ///< Or empty.
  std::span<const char* const> column_names{};  ///< Or empty.
  /// Equal for the indicators that the host made of one column, which stand together. Or empty.
  std::span<const std::int32_t> column_sources{};
  std::span<const char* const> level_labels{};  ///< Or empty.
  const char* inner_split = "kfold";
  std::uint64_t seed = 0;
  bool detailed = true;  ///< False when nobody will read the report: skip costly diagnostics.
  bool trial = false;    ///< A composite's fold, trial or sample: the user is spared its messages.
  std::span<const ColumnInfo> schema{};  ///< Or empty, if every column holds numbers.
  WeightKind weight_kind = WeightKind::by_value;
  bool balanced = false;  ///< Each true level's costs have been divided by its share of the rows.

  [[nodiscard]] std::size_t rows() const { return features.rows(); }
  [[nodiscard]] std::size_t columns() const { return features.columns(); }
  [[nodiscard]] std::size_t levels() const { return level_values.size(); }

  /// The row's rank, as an index.
  [[nodiscard]] std::size_t rank(std::size_t row) const {
    return static_cast<std::size_t>(ranks[row]);
  }
  /// What a regressor aims at: the value of the row's level.
  [[nodiscard]] double target(std::size_t row) const { return level_values[rank(row)]; }
  [[nodiscard]] double weight(std::size_t row) const { return weights.empty() ? 1 : weights[row]; }
  /// A mapper's only feature.
  [[nodiscard]] std::span<const double> scores() const { return features.cells(); }

  /// Its cells are then codes, which index `categories(column)`.
  [[nodiscard]] bool is_category(std::size_t column) const {
    return !schema.empty() && schema[column].kind == ORDKIT_CATEGORY;
  }
  [[nodiscard]] bool has_categories() const {
    return std::ranges::count(schema, ORDKIT_CATEGORY, &ColumnInfo::kind) > 0;
  }
  [[nodiscard]] std::span<const char* const> categories(std::size_t column) const {
    if (!is_category(column)) return {};
    return {schema[column].categories, schema[column].category_count};
  }

  /// 1 if no prediction may fall as the column rises, -1 if none may rise, and else 0.
  [[nodiscard]] int direction(std::size_t column) const {
    return schema.empty() ? 0 : schema[column].direction;
  }
  [[nodiscard]] bool has_directions() const {
    return std::ranges::any_of(schema,
                               [](const ColumnInfo& column) { return column.direction != 0; });
  }

  [[nodiscard]] std::string column_name(std::size_t column) const {
    return column_names.empty() ? concat("x", column + 1) : column_names[column];
  }
  [[nodiscard]] std::string level_label(std::size_t level) const {
    return level_labels.empty() ? to_text(level_values[level]) : level_labels[level];
  }
  /// Of the cut between two levels, such as "low | mid".
  [[nodiscard]] std::string cut_label(std::size_t below, std::size_t above) const {
    return concat(level_label(below), " | ", level_label(above));
  }
};

namespace abi {

template <class T>
const T* pointer_or_null(std::span<const T> items) {
  return items.empty() ? nullptr : items.data();
}

template <class T>
std::span<T> span_or_empty(T* items, std::size_t count) {
  return {items, items == nullptr ? 0 : count};
}

inline ordkit_data to_c(const Dataset& data) {
  return {.size = sizeof(ordkit_data),
          .rows = data.rows(),
          .columns = data.columns(),
          .levels = data.levels(),
          .features = data.features.cells().data(),
          .ranks = data.ranks.data(),
          .level_values = data.level_values.data(),
          .costs = data.costs.cells().data(),
          .weights = pointer_or_null(data.weights),
          .times = pointer_or_null(data.times),
          .groups = pointer_or_null(data.groups),
          .column_names = pointer_or_null(data.column_names),
          .column_sources = pointer_or_null(data.column_sources),
          .level_labels = pointer_or_null(data.level_labels),
          .inner_split = data.inner_split,
          .seed = data.seed,
          .detailed = data.detailed ? 1 : 0,
          .unused = 0,
          .trial = data.trial ? 1 : 0,
          .schema = pointer_or_null(data.schema),
          .weight_kind = static_cast<std::int32_t>(data.weight_kind),
          .balanced = data.balanced ? 1 : 0};
}

inline Dataset from_c(const ordkit_data* given) {
  const ordkit_data data = current(given);
  return {.features = {data.features, data.rows, data.columns},
          .ranks = {data.ranks, data.rows},
          .level_values = {data.level_values, data.levels},
          .costs = {data.costs, data.levels, data.levels},
          .weights = span_or_empty(data.weights, data.rows),
          .times = span_or_empty(data.times, data.rows),
          .groups = span_or_empty(data.groups, data.rows),
          .column_names = span_or_empty(data.column_names, data.columns),
          .column_sources = span_or_empty(data.column_sources, data.columns),
          .level_labels = span_or_empty(data.level_labels, data.levels),
          .inner_split = data.inner_split,
          .seed = data.seed,
          .detailed = data.detailed != 0,
          .trial = data.trial != 0,
          .schema = span_or_empty(data.schema, data.columns),
          .weight_kind = static_cast<WeightKind>(data.weight_kind),
          .balanced = data.balanced != 0};
}

}  // namespace abi
}  // namespace ordkit

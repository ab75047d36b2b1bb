#include "table/weights.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "frame/features.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/sdk/counts.hpp"
#include "ordkit/sdk/subset.hpp"

namespace ordkit::lab {
namespace {

constexpr std::array<std::string_view, 2> kind_names{"counts", "sampling"};

void repeat_rows(RowKeys& column, std::span<const std::size_t> rows) {
  if (!column.keys.empty()) column = {gather(column.keys, rows), column.shown.select(rows)};
}

void divide_rows(Table& table, CountParts parts) {
  auto& [rows, weights] = parts;
  if (rows.size() == table.rows()) return;
  table.features = table.features.select(rows);
  table.ranks = gather(table.ranks, rows);
  table.weights = std::move(weights);
  repeat_rows(table.times, rows);
  repeat_rows(table.groups, rows);
}

}  // namespace

WeightKind parse_weight_kind(std::string_view name) {
  return static_cast<WeightKind>(
      1 + parse_enum<std::uint8_t>("weight kind", name, {kind_names.begin(), kind_names.end()}));
}

std::string_view name_of(WeightKind kind) {
  return kind == WeightKind::by_value ? "" : kind_names[static_cast<std::size_t>(kind) - 1];
}

void scale_to_mean_1(std::span<double> weights) {
  const double mean =
      std::reduce(weights.begin(), weights.end()) / static_cast<double>(weights.size());
  for (double& weight : weights) weight /= mean;
}

Dataset rows_of(const Table& table, const Matrix& features) {
  return {.features = features,
          .ranks = table.ranks,
          .level_values = table.levels.values,
          .weights = table.weights,
          .times = table.times.keys,
          .weight_kind = table.weight_kind};
}

void settle_weights(Table& table, WeightKind kind, const Context& context) {
  if (table.weights.empty()) return;
  const double total = std::reduce(table.weights.begin(), table.weights.end());
  const std::string subject =
      concat(table.features.origin.source, ": the weights in ", quote(table.weight_name));
  if (!(total < 1e100)) throw Error(subject, " add up to more than 1e100");
  const bool was_guessed = kind == WeightKind::by_value;
  if (weights_are_counts({.weights = table.weights, .weight_kind = kind})) {
    table.weight_kind = WeightKind::counts;
    const Matrix features = to_matrix(table.features, all_rows(table.rows()), context);
    const Dataset rows = rows_of(table, features);
    CountParts parts = divide_counts(rows);
    const std::size_t divided = parts.rows.size();
    const std::string sentence = fmt::format(
        "{} are counts, so {} stand for {:.15g}{}", subject, plural(table.rows(), "row"), total,
        divided == table.rows() || static_cast<double>(divided) == total
            ? ""
            : concat(", which folds and intervals take as ", divided, " rows"));
    if (was_guessed && look_like_survey_weights(rows)) {
      context.warn(sentence +
                   "; but they look like survey weights, which need --weight-kind sampling");
    } else {
      context.note(sentence + (was_guessed ? "; if not, pass --weight-kind sampling" : ""));
    }
    divide_rows(table, std::move(parts));
  } else {
    table.weight_kind = WeightKind::sampling;
    context.note(concat(subject, " are sampling weights, and are scaled to a mean of 1",
                        was_guessed ? "; if they count rows, pass --weight-kind counts" : ""));
    scale_to_mean_1(table.weights);
  }
}

}  // namespace ordkit::lab

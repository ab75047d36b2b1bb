#include "ordkit/lab/row.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "explain/similar_rows.hpp"
#include "explain/tipping_points.hpp"
#include "model/new_rows.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/reasons.hpp"
#include "render/messages.hpp"

namespace ordkit::lab {
namespace {

/// Rows as the model takes them, with the columns that tell a reader which they are.
class NamedRows {
public:
  /// All of them, or only the one of that number.
  NamedRows(const Model& model, Source& source, std::optional<std::size_t> number,
            const Context& context) {
    constexpr std::size_t most_names = 3;
    auto [requests, predictor] = BoundSource(model, source);
    const std::size_t used = requests.size();
    const auto target = source.columns().find(model.target());
    const std::vector<std::string>& all = source.columns().names();
    for (std::size_t j = 0; j < all.size() && requests.size() < used + most_names; ++j) {
      if (j != target && !all[j].empty() &&
          std::ranges::count(requests, j, &Request::column) == 0) {
        requests.push_back({j, Prefer::text});
      }
    }
    if (target) requests.push_back({*target, Prefer::text});
    Frame rows =
        number ? read_one(source, requests, *number, context) : source.read_all(requests, context);
    if (target) target_ = std::move(rows.take_last(1).front());
    names_ = rows.take_last(rows.columns.size() - used);
    if (number) given = rows.columns;
    features = predictor.features_of(std::move(rows), context);
    if (number) predictor.warn_of_unlike_rows(context);
  }

  /// "row" from 1, "names" as pairs, and "truth" if it is there.
  [[nodiscard]] Json describe(std::size_t row, std::size_t number) const {
    Json json{{"row", number}, {"names", Json::array()}};
    for (const Column& column : names_) {
      json["names"].push_back(Json::array({column.name, column.text(row)}));
    }
    if (target_ && !target_->text(row).empty()) json["truth"] = target_->text(row);
    return json;
  }

  Matrix features;
  std::vector<Column> given;  ///< The one row's cells, as they were written.

private:
  static Frame read_one(Source& source, std::span<const Request> requests, std::size_t number,
                        const Context& context) {
    if (number == 0) throw UsageError("--row counts from 1");
    std::size_t before = 0;
    while (const auto batch = source.read_some(requests, context)) {
      if (number <= before + batch->rows()) return batch->select(std::array{number - 1 - before});
      before += batch->rows();
    }
    throw UsageError("there is no row ", number, ": ", source.name(), " has ",
                     plural(before, "row"));
  }

  std::vector<Column> names_;
  std::optional<Column> target_;
};

std::string cell_text(const ColumnType& type, double cell) {
  if (std::isnan(cell)) return "(missing)";
  if (type.kind == ColumnKind::category) {
    return cell < 0 ? "(unseen)" : type.categories[static_cast<std::size_t>(cell)];
  }
  return type.kind == ColumnKind::time ? type.show(cell) : to_text(cell);
}

Json answer_json(const Model& model, MatrixView row, const RowOptions& options, Rank& rank,
                 const Context& context) {
  const double coverage = options.interval.value_or(usual_coverage);
  OwnedAnswers answers = model.room_for(1, model.has_probabilities(),
                                        model.has_intervals() ? coverage : options.interval);
  model.answer(row, answers.room(), context);
  rank = answers.prediction.ranks[0];
  const std::vector<Interval>& interval = answers.intervals;
  Json json{{"prediction", model.label(rank)},
            {"probabilities", answers.prediction.probabilities.cells()},
            {"expected_level", expected_levels(model, row, context)[0]}};
  if (!interval.empty()) {
    json["interval"] = {{"coverage", coverage},
                        {"low", model.label(interval[0].low)},
                        {"high", model.label(interval[0].high)}};
    return json;
  }
  try {
    model.require_intervals(coverage);
  } catch (const Error& lack) {
    context.note(lack.what());
  }
  return json;
}

void note_extrapolation(const Model& model, std::span<const double> row, const Context& context) {
  std::vector<std::string> outside;
  for (std::size_t j = 0; j < row.size(); ++j) {
    const std::vector<double>& seen = model.summaries()[j].quantiles;
    if (seen.empty() || !(row[j] < seen.front() || row[j] > seen.back())) continue;
    outside.push_back(model.schema()[j].name);
  }
  if (outside.empty()) return;
  context.note(concat("the row is outside the training values of ", list_some(outside),
                      ", so its level is less sure than it looks"));
}

/// The strongest reasons first.
Json columns_json(const Model& model, const NamedRows& one, const Reasons& reasons, Rank rank,
                  const Context& context) {
  constexpr std::size_t most_searched = 200;
  const std::span<const double> row = one.features.row(0);
  const std::vector<double> why = reasons.of(one.features, context).release();
  std::vector<std::size_t> order = all_rows(why.size());
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t c) { return std::abs(why[c]); });
  std::vector<Json> columns(order.size());
  context.parallel_for(order.size(), [&](std::size_t place) {
    const std::size_t c = order[place];
    const std::size_t j = reasons.columns()[c];
    const ColumnType& type = model.schema()[j];
    const bool is_unseen = type.kind == ColumnKind::category && row[j] < 0;
    Json& json =
        columns[place] = {{"column", type.name},
                          {"value", is_unseen ? one.given[c].text(0) : cell_text(type, row[j])},
                          {"typical", cell_text(type, reasons.typical_row()[j])},
                          {"why", why[c]}};
    if (place >= most_searched) return;
    const auto point_json = [&](const std::optional<TippingPoint>& point) {
      return point ? Json{{"at", cell_text(type, point->value)}, {"to", model.label(point->rank)}}
                   : Json();
    };
    const auto [rise, fall] = find_tipping_points(model, row, rank, j, context);
    json["rises"] = point_json(rise);
    json["falls"] = point_json(fall);
  });
  return columns;
}

/// `own_row` is the explained row's place among the others, if it is one of them.
Json similar_json(const Model& model, std::span<const double> row, Source& source,
                  std::optional<std::size_t> own_row, std::uint64_t seed, const Context& context) {
  constexpr std::size_t rows_shown = 5;
  constexpr std::size_t columns_shown = 5;
  const NamedRows others(model, source, std::nullopt, context);
  if (others.features.rows() == 0) throw Error(source.name(), " has no rows to compare with");
  const std::vector<double> influence = column_influence(model, others.features, seed, context);
  const std::vector<double> distances = distances_from(model, row, others.features, influence);
  std::vector<std::size_t> nearest = all_rows(distances.size());
  if (own_row) std::erase(nearest, *own_row);
  std::ranges::stable_sort(nearest, {}, [&](std::size_t i) { return distances[i]; });
  nearest.resize(std::min(nearest.size(), rows_shown));
  std::vector<std::size_t> shown = all_rows(influence.size());
  std::erase_if(shown, [&](std::size_t j) { return !model.schema()[j].is_used; });
  std::ranges::stable_sort(shown, std::greater{}, [&](std::size_t j) { return influence[j]; });
  shown.resize(std::min(shown.size(), columns_shown));

  const auto cells_of = [&](std::span<const double> features) {
    std::vector<std::string> cells;
    for (const std::size_t j : shown) cells.push_back(cell_text(model.schema()[j], features[j]));
    return cells;
  };
  Json json{{"data", std::filesystem::path(source.name()).filename()},
            {"columns", Json::array()},
            {"own_cells", cells_of(row)},
            {"rows", Json::array()}};
  for (const std::size_t j : shown) json["columns"].push_back(model.schema()[j].name);
  for (const std::size_t i : nearest) {
    Rank rank = 0;
    model.answer(others.features.view().slice(i, i + 1), {{&rank, 1}}, context);
    json["rows"]
        .emplace_back(others.describe(i, i + 1))
        .update({{"prediction", model.label(rank)},
                 {"distance", distances[i]},
                 {"cells", cells_of(others.features.row(i))}});
  }
  return json;
}

/// `like` may be null.
std::string explain_one(const Model& model, Source& source, Source* like, bool is_same_table,
                        const RowOptions& options, const Job& job) {
  const Context& context = job.context();
  const Reasons reasons(model, options.seed, context);
  const NamedRows one(model, source, options.row, context);
  Json json{{"kind", "row"},
            {"spec", model.spec()},
            {"data", std::filesystem::path(source.name()).filename()},
            {"target", model.target()},
            {"levels", model.levels().labels},
            {"level_values", model.levels().values}};
  json.update(one.describe(0, options.row));
  Rank rank = 0;
  json.update(answer_json(model, one.features, options, rank, context));
  note_extrapolation(model, one.features.row(0), context);
  json["base"] = reasons.base();
  json["columns"] = columns_json(model, one, reasons, rank, context);
  if (like != nullptr) {
    json["like"] = similar_json(model, one.features.row(0), *like,
                                is_same_table ? std::optional(options.row - 1) : std::nullopt,
                                options.seed, context);
  }
  add_messages(json, job);
  return dump_json(json);
}

}  // namespace

std::string explain_row(const Model& model, const std::filesystem::path& data,
                        const std::filesystem::path& like, const RowOptions& options,
                        const Job& job) {
  if (data == "-" && like == "-") {
    throw UsageError("--data and --like cannot both be standard input");
  }
  const auto source = open_for(model, data, options.read, job.context());
  const auto others = like.empty() ? nullptr : open_for(model, like, options.read, job.context());
  std::error_code ignored;
  return explain_one(model, *source, others.get(), equivalent(data, like, ignored), options, job);
}

std::string explain_row(const Model& model, Frame rows, std::optional<Frame> like,
                        const RowOptions& options, const Job& job) {
  const auto others = like ? open_source(std::move(*like)) : nullptr;
  return explain_one(model, *open_source(std::move(rows)), others.get(), false, options, job);
}

}  // namespace ordkit::lab

#include "table/novelty.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "ordkit/host/usage_error.hpp"
#include "text/cells.hpp"

namespace ordkit::lab {

bool is_missing_code(double value, Bounds others) {
  const double digits = std::log10(std::abs(value) + 1);
  if (digits != std::floor(digits) || value == 0 || value == 9) return false;
  const double clearance = digits < 3 ? 2 : 1.25;
  return value < clearance * std::min(others.low, 0.0) ||
         value > clearance * std::max(others.high, 0.0);
}

Novelty::Novelty(const Schema& schema, std::span<const ColumnSummary> summaries)
    : schema_(schema), summaries_(summaries), watches_(schema.size()), findings_(schema.size()) {
  double all_missing = 1;
  for (std::size_t j = 0; j < summaries.size(); ++j) {
    if (!schema[j].is_used) continue;
    watches_[j] = watch_for(schema[j], summaries[j]);
    all_missing *= summaries[j].missing_share;
    watched_.push_back(j);
  }
  are_empty_rows_rare_ = !watched_.empty() && all_missing < 1e-3;
}

Novelty::Watch Novelty::watch_for(const ColumnType& type, const ColumnSummary& summary) {
  const std::vector<double>& quantiles = summary.quantiles;
  if (quantiles.empty()) return {};
  const Bounds seen{quantiles.front(), quantiles.back()};
  const Bounds usual{quantiles[1], quantiles.end()[-2]};
  const double median = summary.median();
  // About 1 for a bell curve. The longer the tails, the further new rows will outdo the old.
  const double tails = std::max(seen.high - median, median - seen.low) / (usual.high - usual.low);
  double margin = 2 * (seen.high - seen.low) * std::pow(std::fmin(std::fmax(tails, 1), 100), 2);
  const bool is_date = type.kind == ColumnKind::time && type.time.kind == TimeKind::date;
  constexpr double ten_years = 3'652;
  if (is_date) margin = std::max(margin, ten_years);

  Watch watch{.seen = seen, .near = {seen.low - margin, seen.high + margin}};
  if (is_date) return watch;
  if (median <= 0) {
    const double tiny = (quantiles[15] - quantiles[5]) / 50;
    const auto is_tiny = [&](double value) { return std::abs(value) < tiny; };
    if (std::ranges::count_if(quantiles, is_tiny) <= 2) watch.tiny = tiny;
    return watch;
  }
  // A change of unit multiplies, and so shows near 0 as well.
  if (seen.low > median / 5) watch.near.low = std::max(watch.near.low, seen.low / 20);
  watch.same_unit = {std::min(usual.low, median / 1.5), std::max(usual.high, median * 1.5)};
  return watch;
}

inline bool Novelty::Watch::is_far(double value) {
  below +=
      static_cast<std::size_t>(value < same_unit.low) |
      (static_cast<std::size_t>(value != 0) & static_cast<std::size_t>(std::abs(value) < tiny));
  above += static_cast<std::size_t>(value > same_unit.high);
  if (value >= seen.low && value <= seen.high) return false;
  missing += std::isnan(value) ? 1 : 0;
  return value < near.low || value > near.high ||
         (!std::isnan(value) && is_missing_code(value, seen));
}

void Novelty::add_column(const Frame& rows, std::size_t j) {
  Watch watch = watches_[j];  // A copy stays in registers.
  if (const Categories* column = rows.columns[j].categories()) {
    watch.missing += static_cast<std::size_t>(std::ranges::count(column->codes, missing_code));
  }
  const std::span<const double> values = rows.columns[j].values();
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (watch.is_far(values[row])) add_far(j, values[row], rows.origin.line(row));
  }
  watches_[j] = watch;
}

void Novelty::add(const Frame& rows, const Context& context) {
  origin_ = {.source = rows.origin.source, .unit = rows.origin.unit};
  rows_ += rows.rows();
  constexpr std::size_t cells_at_once = 1U << 16U;
  context.parallel_chunks(watched_.size(), 1 + cells_at_once / (1 + rows.rows()),
                          [&](std::size_t begin, std::size_t end) {
                            for (std::size_t c = begin; c < end; ++c) add_column(rows, watched_[c]);
                          });
  for (std::size_t row = 0; are_empty_rows_rare_ && row < rows.rows(); ++row) {
    const auto is_missing = [&](const Column& column) { return std::isnan(column.feature(row)); };
    if (std::ranges::all_of(rows.columns, is_missing)) add_empty_row(rows.origin.line(row));
  }
}

void Novelty::add(MatrixView rows, std::size_t first_row) {
  rows_ += rows.rows();
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    const std::span<const double> row = rows.row(i);
    for (const std::size_t j : watched_) {
      if (watches_[j].is_far(row[j])) add_far(j, row[j], first_row + i + 1);
    }
    if (are_empty_rows_rare_ &&
        std::ranges::all_of(row, [](double cell) { return std::isnan(cell); })) {
      add_empty_row(first_row + i + 1);
    }
  }
}

void Novelty::add_far(std::size_t column, double value, std::size_t line) {
  Cells& far = findings_[column].far;
  if (far.rows++ > 0) return;
  const ColumnType& type = schema_[column];
  far.first_line = line;
  far.first = concat(place(origin_.source, line, type.name, origin_.unit), ": ",
                     quote(type.kind == ColumnKind::time ? type.show(value) : to_text(value)));
}

void Novelty::add_empty_row(std::size_t line) {
  if (empty_rows_.rows++ == 0) empty_rows_.first_line = line;
}

void Novelty::restart() {
  for (Watch& watch : watches_) watch.missing = watch.below = watch.above = 0;
  for (Findings& found : findings_) {
    found.far.rows = found.unseen.rows = 0;
    found.is_noted = found.is_told = false;
  }
  empty_rows_.rows = rows_ = 0;
  are_empty_rows_told_ = false;
}

void Novelty::add_unseen(std::size_t column, std::size_t rows, std::string cell) {
  Cells& unseen = findings_[column].unseen;
  if (unseen.rows == 0) unseen.first = std::move(cell);
  unseen.rows += rows;
}

std::string Novelty::share(std::size_t rows) const {
  return fmt::format("{} of {} ({:.3g}%)", rows, plural(rows_, "row"),
                     100 * static_cast<double>(rows) / static_cast<double>(rows_));
}

/// A hundredth of the rows, where training had none; or else a quarter more than it had, and more
/// than chance would give.
bool Novelty::is_unusual(std::size_t rows, double usual_share) const {
  const auto all = static_cast<double>(rows_);
  const double found = static_cast<double>(rows) / all;
  if (usual_share == 0) return found >= 0.01;
  if (found < std::min(usual_share + 0.25, (1 + usual_share) / 2)) return false;
  const double surprise = found * std::log(found / usual_share) +
                          (found < 1 ? (1 - found) * std::log((1 - found) / (1 - usual_share)) : 0);
  return all * surprise > std::log(1e4);  // Chernoff's bound on the binomial tail.
}

std::string Novelty::range(std::size_t column) const {
  const Bounds seen = watches_[column].seen;
  return concat(schema_[column].show(seen.low), " to ", schema_[column].show(seen.high));
}

std::string Novelty::about_unseen(std::size_t column, const Context& context) {
  const Cells& unseen = findings_[column].unseen;
  if (unseen.rows == 0) return {};
  std::string sentence = concat(
      unseen.first, " was not seen in training, and counts as average, as in ", share(unseen.rows));
  if (summaries_.empty() || is_unusual(unseen.rows, summaries_[column].expected_unseen_share())) {
    return sentence;
  }
  if (!std::exchange(findings_[column].is_noted, true)) context.note(sentence);
  return {};
}

std::string Novelty::about_column(std::size_t column, const Context& context) {
  if (std::string unseen = about_unseen(column, context); !unseen.empty() || summaries_.empty()) {
    return unseen;
  }
  const Watch& watch = watches_[column];
  const auto subject = [&] {
    return concat(origin_.source, ": ", quote(schema_[column].name), " is ");
  };
  const std::size_t known = rows_ - watch.missing;
  const std::size_t shifted = std::max(watch.below, watch.above);
  if (known >= 10 && 5 * shifted >= 4 * known) {
    return concat(subject(), watch.below > watch.above ? "smaller" : "larger",
                  " than in nearly all of training (", range(column), ") in ", share(shifted),
                  "; is it in other units?");
  }
  if (const Cells& far = findings_[column].far; far.rows > 0) {
    return concat(far.first, " is far outside the training values, ", range(column), ", as in ",
                  share(far.rows), "; is it in other units, a total, or a code for --missing?");
  }
  const double usual = summaries_[column].missing_share;
  const std::size_t missing = watch.missing - std::min(watch.missing, empty_rows_.rows);
  if (missing == 0 || !is_unusual(missing, usual)) return {};
  return concat(subject(), "missing in ", share(watch.missing),
                usual == 0 ? ", and never was in training, so the model can only take it as typical"
                           : fmt::format(", against {:.3g}% in training", 100 * usual));
}

void Novelty::tell(const Context& context) {
  constexpr std::size_t most_told = 10;
  if (rows_ == 0) return;
  if (empty_rows_.rows > 0 && !std::exchange(are_empty_rows_told_, true)) {
    context.warn(
        concat(origin_.source, ", ", origin_.unit, " ", empty_rows_.first_line,
               ": every feature is missing, so the prediction says nothing of the row, as in ",
               share(empty_rows_.rows)));
  }
  std::size_t told = 0;
  std::set<std::size_t> odd_lines;  // One such as a total is far off in many columns.
  std::vector<std::string> others;
  for (std::size_t j = 0; j < schema_.size(); ++j) {
    if (!schema_[j].is_used || findings_[j].is_told) continue;
    const std::string sentence = about_column(j, context);
    if (sentence.empty()) continue;
    findings_[j].is_told = true;
    const Cells& far = findings_[j].far;
    const bool is_repeat = far.rows == 1 && rows_ > 1 && !odd_lines.insert(far.first_line).second;
    if (!is_repeat && told++ < most_told) {
      context.warn(sentence);
    } else {
      others.push_back(schema_[j].name);
    }
  }
  if (others.empty()) return;
  context.warn(concat(origin_.source, ": also unlike training: ", list_some(others)));
}

}  // namespace ordkit::lab

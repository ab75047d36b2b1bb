#include "table/novelty.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "ordkit/host/usage_error.hpp"
#include "text/cells.hpp"

namespace ordkit::lab {

Novelty::Novelty(const Schema& schema, std::span<const ColumnSummary> summaries)
    : schema_(schema), summaries_(summaries), watch_(schema, summaries), findings_(schema.size()) {
  double all_missing = 1;
  for (std::size_t j = 0; j < summaries.size(); ++j) {
    if (!schema[j].is_used) continue;
    all_missing *= summaries[j].missing_share;
    used_.push_back(j);
  }
  are_empty_rows_rare_ = !used_.empty() && all_missing < 1e-3;
}

void Novelty::add_column(const Frame& rows, std::size_t j) {
  if (const Categories* column = rows.columns[j].categories()) {
    watch_.add_missing(j,
                       static_cast<std::size_t>(std::ranges::count(column->codes, missing_code)));
  }
  const std::span<const double> values = rows.columns[j].values();
  if (!watch_.add_column(j, values)) return;
  const Expectation expected = watch_.expected(j);
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (expected.is_far(values[row])) add_far(j, values[row], rows.origin.line(row));
  }
}

void Novelty::add(const Frame& rows, const Context& context) {
  origin_ = {.source = rows.origin.source, .unit = rows.origin.unit};
  rows_ += rows.rows();
  constexpr std::size_t cells_at_once = 1U << 16U;
  context.parallel_chunks(used_.size(), 1 + cells_at_once / (1 + rows.rows()),
                          [&](std::size_t begin, std::size_t end) {
                            for (std::size_t c = begin; c < end; ++c) add_column(rows, used_[c]);
                          });
  for (std::size_t row = 0; are_empty_rows_rare_ && row < rows.rows(); ++row) {
    const auto is_missing = [&](const Column& column) { return std::isnan(column.feature(row)); };
    if (std::ranges::all_of(rows.columns, is_missing)) add_empty_row(rows.origin.line(row));
  }
}

void Novelty::add(const MatrixView& rows, std::size_t first_row) {
  rows_ += rows.rows();
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    const std::span<const double> row = rows.row(i);
    if (watch_.add_row(row)) {
      for (const std::size_t j : used_) {
        if (watch_.expected(j).is_far(row[j])) add_far(j, row[j], first_row + i + 1);
      }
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
  watch_.clear();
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
  const Bounds seen = watch_.expected(column).seen;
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
  const Watch::Counts counts = watch_.counts(column);
  const auto subject = [&] {
    return concat(origin_.source, ": ", quote(schema_[column].name), " is ");
  };
  const std::size_t known = rows_ - counts.missing;
  const std::size_t shifted = std::max(counts.below, counts.above);
  if (known >= 10 && 5 * shifted >= 4 * known) {
    return concat(subject(), counts.below > counts.above ? "smaller" : "larger",
                  " than in nearly all of training (", range(column), ") in ", share(shifted),
                  "; is it in other units?");
  }
  if (const Cells& far = findings_[column].far; far.rows > 0) {
    return concat(far.first, " is far outside the training values, ", range(column), ", as in ",
                  share(far.rows), "; is it in other units, a total, or a code for --missing?");
  }
  const double usual = summaries_[column].missing_share;
  const std::size_t missing = counts.missing - std::min(counts.missing, empty_rows_.rows);
  if (missing == 0 || !is_unusual(missing, usual)) return {};
  return concat(subject(), "missing in ", share(counts.missing),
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

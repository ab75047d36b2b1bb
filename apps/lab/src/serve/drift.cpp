#include "serve/drift.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "ordkit/wording.hpp"

namespace ordkit::lab {
namespace {

constexpr std::size_t missing_bin = 0;
constexpr std::size_t unseen_bin = 1;
constexpr std::size_t rare_bin = 2;
constexpr std::size_t first_common_bin = 3;

double sum_of(std::span<const double> values) { return std::reduce(values.begin(), values.end()); }

}  // namespace

std::size_t Drift::Watched::bin_of(double cell) const {
  if (std::isnan(cell)) return missing_bin;
  if (!bin_of_code.empty()) {
    return cell < 0 ? unseen_bin : bin_of_code[static_cast<std::size_t>(cell)];
  }
  if (marks.empty()) return 1;
  const auto reached = static_cast<std::size_t>(rank_of(cell, marks));
  return 2 * reached + (reached > 0 && cell == marks[reached - 1] ? 0 : 1);
}

Drift::Drift(const Model& model) : model_(model) {
  const Json effective = parse_json(model.provenance()).value("effective_rows", Json());
  training_rows_ = effective.is_number() ? effective.get<double>() : sum_of(model.level_weights());
  for (std::size_t j = 0; j < model.summaries().size(); ++j) {
    if (!model.schema()[j].is_used) continue;
    const ColumnSummary& summary = model.summaries()[j];
    Watched watched{.column = j,
                    .first_bin = bins_,
                    .marks = summary.quantiles,
                    .common = summary.commonest(100)};
    watched.marks.erase(std::ranges::unique(watched.marks).begin(), watched.marks.end());
    watched.bin_of_code.resize(summary.category_counts.size(), rare_bin);
    for (std::size_t c = 0; c < watched.common.size(); ++c) {
      watched.bin_of_code[watched.common[c]] = static_cast<std::uint8_t>(first_common_bin + c);
    }
    watched.bins = watched.common.empty() ? 2 * watched.marks.size() + 2
                                          : first_common_bin + watched.common.size();
    bins_ += watched.bins;
    watched_.push_back(std::move(watched));
  }
}

void Drift::add(MatrixView features, std::span<const std::size_t> rows,
                std::span<const double> weights, Counts& counts, const Context& context) const {
  const std::size_t columns_at_once = rows.size() < 1'000 ? watched_.size() + 1 : 8;
  context.parallel_chunks(
      watched_.size(), columns_at_once, [&](std::size_t begin, std::size_t end) {
        for (const std::size_t row : rows) {
          for (const Watched& watched : std::span(watched_).subspan(begin, end - begin)) {
            counts[watched.first_bin + watched.bin_of(features(row, watched.column))] +=
                weights[row];
          }
        }
      });
}

/// Finds one column's largest change.
class Drift::Judge {
public:
  Judge(const Drift& drift, const Watched& watched, const Counts& counts, double rows)
      : watched_(watched),
        type_(drift.model_.schema()[watched.column]),
        summary_(drift.model_.summaries()[watched.column]),
        bins_(std::span(counts).subspan(watched.first_bin, watched.bins)),
        known_(sum_of(bins_.subspan(1))) {
    // Dvoretzky, Kiefer and Wolfowitz's bound, at 5% for all the columns together.
    const double level = std::log(2 * static_cast<double>(drift.watched_.size()) / 0.05) / 2;
    const double trained = drift.training_rows_;
    const double missing = bins_[missing_bin] / sum_of(bins_);
    noise_ = std::sqrt(level * (1 / rows + 1 / trained));
    offer(missing, summary_.missing_share, "missing");
    if (known_ == 0 || summary_.missing_share == 1) return;
    const double summarised =
        std::min(trained * (1 - summary_.missing_share), ColumnSummary::sampled_rows / 2.0);
    noise_ = std::sqrt(level * (1 / (rows * (1 - missing)) + 1 / summarised));
    if (watched.common.empty()) {
      offer_numbers();
    } else {
      offer_categories();
    }
  }

  [[nodiscard]] Json json() const {
    return {{"column", type_.name},
            {"drift", gap_},
            {"beyond_noise", is_beyond_noise_},
            {"change", phrase_}};
  }

private:
  void offer(double now, double then, const std::string& what) {
    const double gap = std::abs(now - then);
    if (std::pair(gap > noise_, gap) <= std::pair(is_beyond_noise_, gap_)) return;
    gap_ = gap;
    is_beyond_noise_ = gap > noise_;
    phrase_ =
        fmt::format("{:.0f}% are {}, against {:.0f}% in training", 100 * now, what, 100 * then);
  }

  /// Where values are tied, the quantiles only bound the training shares, so only a rise counts.
  void offer_numbers() {
    const std::vector<double>& quantiles = summary_.quantiles;
    const auto steps = static_cast<double>(quantiles.size() - 1);
    for (std::size_t m = 0; m < watched_.marks.size(); ++m) {
      const double mark = watched_.marks[m];
      const auto tied = std::ranges::equal_range(quantiles, mark);
      const double were_below = static_cast<double>(tied.begin() - quantiles.begin()) / steps;
      const double were_above = static_cast<double>(quantiles.end() - tied.end()) / steps;
      const double below = sum_of(bins_.subspan(1, 2 * m + 1)) / known_;
      const double above = sum_of(bins_.subspan(2 * m + 3)) / known_;
      if (below > were_below) offer(below, were_below, "below " + type_.show(mark));
      if (above > were_above) offer(above, were_above, "above " + type_.show(mark));
    }
  }

  void offer_categories() {
    const std::vector<double>& counts = summary_.category_counts;
    const double total = sum_of(counts);
    const double unseen = bins_[unseen_bin] / known_;
    const double expected = summary_.expected_unseen_share();
    if (unseen > expected) offer(unseen, expected, "new categories");
    double rare = total;
    for (const std::size_t code : watched_.common) rare -= counts[code];
    if (watched_.common.size() < counts.size()) {
      offer(unseen + bins_[rare_bin] / known_, rare / total, "rare or new categories");
    }
    for (std::size_t c = 0; c < watched_.common.size(); ++c) {
      const std::size_t code = watched_.common[c];
      offer(bins_[first_common_bin + c] / known_, counts[code] / total,
            quote(type_.categories[code]));
    }
  }

  const Watched& watched_;
  const ColumnType& type_;
  const ColumnSummary& summary_;
  std::span<const double> bins_;
  double known_;
  double noise_ = 0;
  double gap_ = 0;
  bool is_beyond_noise_ = false;
  std::string phrase_;
};

Json Drift::report(const Counts& counts, double rows) const {
  std::vector<Json> columns;
  for (const Watched& watched : watched_) {
    columns.push_back(Judge(*this, watched, counts, rows).json());
  }
  std::ranges::stable_sort(columns, std::greater{}, [](const Json& column) {
    return std::pair(column["beyond_noise"].get<bool>(), column["drift"].get<double>());
  });
  return columns;
}

}  // namespace ordkit::lab

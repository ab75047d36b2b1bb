#include "render/summary_tables.hpp"

#include <set>

#include "ordkit/lab/output.hpp"
#include "ordkit/wording.hpp"
#include "render/numbers.hpp"

namespace ordkit::lab {
namespace {

using Row = SummaryTable::Row;

SummaryTable::Cell name_cell(const Json& name) { return {printable(name.get<std::string>())}; }

std::string p_text(double p) { return p < 0.001 ? "< 0.001" : fmt::format("{:.3f}", p); }

/// Adds a cell for each model. `scores` holds a mean, and perhaps an sd, by spec.
Row with_scores(Row row, const Json& summary, const Json& scores) {
  const double sign = summary["higher_is_better"] ? -1 : 1;
  std::set<double> losses;
  for (const Json& score : scores) losses.insert(sign * score["mean"].get<double>());
  for (const std::string spec : summary["models"]) {
    // What looks the same in print is marked the same.
    row.push_back(
        {score_cell(scores, spec),
         scores.contains(spec) && fixed(scores[spec]["mean"]) == fixed(sign * *losses.begin())});
  }
  return row;
}

Row with_ranks(Row row, const Json& summary) {
  const Json& ranks = summary["mean_ranks"];
  for (const std::string spec : summary["models"]) {
    row.push_back({rank_cell(ranks, spec), ranks.value(spec, Json()) == ranks.front()});
  }
  return row;
}

bool has_several_splits(const Json& summary) {
  const Json& rows = summary["rows"];
  return std::ranges::any_of(rows,
                             [&](const Json& row) { return row["split"] != rows[0]["split"]; });
}

SummaryTable scores_table(const Json& summary) {
  const Json& rows = summary["rows"];
  const bool names_splits = has_several_splits(summary);
  const auto names = [&](const Json& data_set, const Json& split) {
    return names_splits ? Row{name_cell(data_set), name_cell(split)} : Row{name_cell(data_set)};
  };
  SummaryTable table{.key = summary["metric"],
                     .caption = scores_caption(summary, true),
                     .header = names("data set", "split")};
  table.name_columns = table.header.size();
  for (const Json& spec : summary["models"]) table.header.push_back(name_cell(spec));
  for (const Json& row : rows) {
    table.body.push_back(with_scores(names(row["data_set"], row["split"]), summary, row["scores"]));
  }
  if (summary.contains("scores")) {
    table.footer.push_back(with_scores(names("mean", ""), summary, summary["scores"]));
  }
  if (summary.contains("mean_ranks")) {
    table.footer.push_back(with_ranks(names("mean rank", ""), summary));
  }
  return table;
}

SummaryTable pairs_table(const Json& summary) {
  SummaryTable table{
      .key = summary["metric"].get<std::string>() + "-pairs",
      .caption =
          concat("Two-sided Wilcoxon signed-rank tests of ", summary["metric"].get<std::string>(),
                 " over ", summary["data_sets"].get<std::size_t>(),
                 " data sets, with Holm's correction for all pairs. ",
                 printable(summary["verdict"].get<std::string>())),
      .header = {{"model"}, {"against"}, {"wins"}, {"losses"}, {"p"}, {"corrected p"}},
      .name_columns = 2};
  for (const Json& pair : summary["pairs"]) {
    table.body.push_back({name_cell(pair["models"][0]),
                          name_cell(pair["models"][1]),
                          {pair["wins"].dump()},
                          {pair["losses"].dump()},
                          {p_text(pair["p"])},
                          {p_text(pair["holm_p"]), pair["differ"]}});
  }
  return table;
}

}  // namespace

std::string score_cell(const Json& scores, const std::string& spec) {
  return scores.contains(spec) ? with_margin(scores[spec]["mean"], scores[spec].value("sd", Json()))
                               : "-";
}

std::string rank_cell(const Json& mean_ranks, const std::string& spec) {
  return mean_ranks.contains(spec) ? fmt::format("{:.2f}", mean_ranks[spec].get<double>()) : "-";
}

std::string scores_caption(const Json& summary, bool shows_data_sets) {
  std::string text = concat("Scores by ", summary["metric"].get<std::string>(),
                            summary["higher_is_better"] ? " (higher" : " (lower", " is better)");
  if (!has_several_splits(summary)) {
    text += " under " + printable(summary["rows"][0]["split"].get<std::string>());
  }
  const std::size_t repeats = summary["repeats"];
  if (repeats > 1) {
    text += concat(shows_data_sets ? ": mean \u00b1 standard deviation of " : ", averaged over ",
                   repeats, " seeds");
  }
  text += '.';
  if (summary.contains("scores")) {
    text += concat(" In the overall mean, \u00b1 is the standard deviation across the ",
                   summary["data_sets"].get<std::size_t>(), " data sets.");
  }
  if (!summary.contains("mean_ranks")) return text;
  const std::string p = p_text(summary["friedman_p"]);
  return fmt::format(
      "{} Ranks leave out the baseline, and any model that lacks a score. Friedman's test: "
      "chi-squared {:.2f}, {} of freedom, p {}{}.",
      text, summary["friedman_statistic"].get<double>(),
      plural(summary["mean_ranks"].size() - 1, "degree"), p.starts_with('<') ? "" : "= ", p);
}

std::vector<SummaryTable> summary_tables(const Json& summary) {
  std::vector tables{scores_table(summary)};
  if (summary.contains("pairs")) tables.push_back(pairs_table(summary));
  return tables;
}

}  // namespace ordkit::lab

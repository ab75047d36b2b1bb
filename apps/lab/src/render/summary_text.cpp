// An experiment's summary for a terminal, for Markdown and for LaTeX.
#include <algorithm>
#include <cmath>
#include <map>

#include "ordkit/lab/output.hpp"
#include "ordkit/lab/render.hpp"
#include "render/summary_tables.hpp"
#include "render/text_table.hpp"

namespace ordkit::lab {
namespace {

using Row = SummaryTable::Row;
using Cell = SummaryTable::Cell;

/// An at sign, "://" and "www." would make links.
std::string markdown_escaped(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    const bool is_markup =
        std::string_view(R"(\`*_[]<>|&~$@)").find(letter) != std::string_view::npos;
    if (is_markup || (letter == '.' && escaped.ends_with("www")) ||
        (letter == '/' && escaped.ends_with(':'))) {
      escaped += '\\';
    }
    escaped += letter;
  }
  return escaped;
}

/// Braces keep a bracket or a star from the `\\` before it, and a mark from a ligature with its
/// twin.
std::string latex_escaped(std::string_view text) {
  static const std::map<char, std::string_view> spellings{{'\\', R"(\textbackslash{})"},
                                                          {'{', R"(\{)"},
                                                          {'}', R"(\})"},
                                                          {'$', R"(\$)"},
                                                          {'&', R"(\&)"},
                                                          {'#', R"(\#)"},
                                                          {'%', R"(\%)"},
                                                          {'_', R"(\_)"},
                                                          {'^', R"(\textasciicircum{})"},
                                                          {'~', R"(\textasciitilde{})"},
                                                          {'<', R"(\textless{})"},
                                                          {'>', R"(\textgreater{})"},
                                                          {'|', R"(\textbar{})"},
                                                          {'`', R"(\textasciigrave{})"},
                                                          {'"', R"(\texttt{"})"},
                                                          {'[', "{[}"},
                                                          {']', "{]}"},
                                                          {'*', "{*}"}};
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view("-',").find(letter) != std::string_view::npos &&
        escaped.ends_with(letter)) {
      escaped += "{}";
    }
    const auto found = spellings.find(letter);
    escaped += found == spellings.end() ? std::string_view(&letter, 1) : found->second;
  }
  return escaped;
}

std::string markdown_rows(const std::vector<Row>& rows) {
  const auto set = [](const Cell& cell) {
    return cell.is_bold ? concat("**", markdown_escaped(cell.text), "**")
                        : markdown_escaped(cell.text);
  };
  return join(rows, "",
              [&](const Row& row) { return concat("| ", join(row, " | ", set), " |\n"); });
}

std::string latex_rows(const std::vector<Row>& rows) {
  const auto set = [](const Cell& cell) {
    return cell.is_bold ? concat("\\textbf{", latex_escaped(cell.text), "}")
                        : latex_escaped(cell.text);
  };
  return join(rows, "",
              [&](const Row& row) { return concat("    ", join(row, " & ", set), " \\\\\n"); });
}

std::string alignment_of(const SummaryTable& table) {
  return std::string(table.name_columns, 'l') +
         std::string(table.header.size() - table.name_columns, 'r');
}

std::string markdown_of(const SummaryTable& table) {
  return concat(
      markdown_escaped(table.caption), "\n\n", markdown_rows({table.header}),
      join(alignment_of(table), "", [](char side) { return side == 'l' ? "|---" : "|--:"; }), "|\n",
      markdown_rows(table.body), markdown_rows(table.footer));
}

/// A table that is wider than the text shrinks to fit.
std::string latex_float(const SummaryTable& table) {
  return concat("\\begin{table}\n  \\centering\n  \\caption{", latex_escaped(table.caption), "}\n",
                table.key.empty() ? "" : concat("  \\label{tab:", table.key, "}\n"),
                "  \\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n",
                "  \\begin{tabular}{", alignment_of(table), "}\n    \\toprule\n",
                latex_rows({table.header}), "    \\midrule\n", latex_rows(table.body),
                table.footer.empty() ? "" : "    \\midrule\n", latex_rows(table.footer),
                "    \\bottomrule\n  \\end{tabular}}\n\\end{table}\n");
}

/// A float cannot be longer than a page.
std::string latex_of(const SummaryTable& table) {
  constexpr std::ptrdiff_t most_rows = 36;
  if (std::ssize(table.body) <= most_rows) return latex_float(table);
  SummaryTable first = table;
  SummaryTable rest = table;
  first.body.resize(most_rows);
  first.footer.clear();
  rest.body.erase(rest.body.begin(), rest.body.begin() + most_rows);
  rest.caption = "Continued.";
  rest.key.clear();
  return latex_float(first) + latex_of(rest);
}

std::string every_table(const Json& summary, std::string (*set)(const SummaryTable&)) {
  std::string text = join(summary_tables(summary), "\n", set);
  for (const Json& other : summary["other_metrics"]) {
    text += '\n' + join(summary_tables(other), "\n", set);
  }
  return text;
}

}  // namespace

std::string summary_text(std::string_view json) {
  const Json summary = parse_json(json);
  const bool is_pooled = summary.contains("scores");
  const Json ranks = summary.value("mean_ranks", Json::object());
  // A terminal has more room for models down the page than across it.
  const Json columns = is_pooled ? Json::array({{{"split", "mean"}, {"scores", summary["scores"]}}})
                                 : summary["rows"];
  TextTable table('l' + std::string(columns.size() + (ranks.empty() ? 0 : 1), 'r'));
  std::vector<std::string> header{"model"};
  for (const Json& column : columns) {
    const bool is_alone = is_pooled || columns.front()["data_set"] == columns.back()["data_set"];
    header.push_back(concat(is_alone ? "" : column["data_set"].get<std::string>() + ", ",
                            column["split"].get<std::string>()));
  }
  header.emplace_back("mean rank");
  table.add(std::move(header));

  std::vector<std::string> specs = summary["models"];
  std::ranges::stable_sort(specs, {},
                           [&](const std::string& spec) { return ranks.value(spec, HUGE_VAL); });
  for (const std::string& spec : specs) {
    std::vector<std::string> cells{spec};
    for (const Json& column : columns) cells.push_back(score_cell(column["scores"], spec));
    cells.push_back(rank_cell(ranks, spec));
    table.add(std::move(cells));
  }
  const std::string verdict = printable(summary.value("verdict", ""));
  return concat(scores_caption(summary, !is_pooled), "\n\n", table.text(),
                verdict.empty() ? "" : concat("\n", verdict, "\n"));
}

std::string summary_markdown(std::string_view json) {
  return every_table(parse_json(json), markdown_of);
}

std::string summary_latex(std::string_view json) {
  return "% Needs \\usepackage{booktabs,graphicx}.\n" + every_table(parse_json(json), latex_of);
}

}  // namespace ordkit::lab

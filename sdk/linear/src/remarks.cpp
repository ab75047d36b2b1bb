#include "remarks.hpp"

#include <cctype>
#include <map>
#include <set>

#include "ordkit/wording.hpp"

namespace ordkit::linear {
namespace {

void warn_of_outliers(const Task& task) {
  constexpr std::size_t most_named = 3;
  const Dataset& data = task.design.data();
  std::vector<std::string> cells;
  for (const Variable& variable : task.design.terms.inputs.variables()) {
    const std::size_t j = variable.column;
    const Moments& column = task.design.observed.moments[j];
    if (variable.kind != Variable::Kind::number ||
        bounds_without_outliers(data, j, column) == Bounds{}) {
      continue;
    }
    const double furthest =
        column.high - column.mean > column.mean - column.low ? column.high : column.low;
    const bool is_time = !data.schema.empty() && data.schema[j].kind == ORDKIT_TIME;
    cells.push_back(
        concat(data.column_name(j), is_time ? " has a time at day " : " has the value ", furthest));
  }
  if (cells.empty()) return;
  const std::size_t named = std::min(cells.size(), most_named);
  task.context.warn(concat(
      join(std::span(cells).first(named)),
      named < cells.size() ? concat(", and ", cells.size() - named, " more columns have one") : "",
      ", so far from the rest that it rules the column's coefficient; correct it, or take its log; "
      "ordered-logit(l2=1) clips it"));
}

void warn_of_what_complete_rows_lack(const Task& task) {
  const Design& design = task.design;
  const Dataset& data = design.data();
  if (design.rows.size() == data.rows()) return;
  std::vector<std::string> lacking;
  for (const std::size_t rank : present_levels(data)) {
    if (!std::ranges::binary_search(design.present, rank)) {
      lacking.push_back("level " + data.level_label(rank));
    }
  }
  for (const Variable& variable : design.terms.inputs.variables()) {
    if (variable.kind != Variable::Kind::factor) continue;
    const std::vector<double> cells = column_values(data, variable.column, data.rows());
    for (const double cell : std::set(cells.begin(), cells.end())) {
      if (std::ranges::binary_search(variable.levels, cell)) continue;
      lacking.push_back(
          concat(data.column_name(variable.column), "=", cell_name(data, variable.column, cell)));
    }
  }
  if (!lacking.empty()) {
    task.warn(concat("no complete row has ", list_some(lacking),
                     ", which the coefficients therefore leave out"));
  }
}

/// The other estimates are for a row whose scale inputs are 0, as in R.
void warn_of_a_far_origin(const Task& task) {
  constexpr double far = 10;
  for (const Index input : task.design.layout.scale) {
    const Label& label = task.design.label(input);
    if (std::abs(label.scale.origin * label.scale.factor) < far) continue;
    task.warn(concat(
        "the coefficients and cuts are for rows where ", label.name,
        " is 0, far from any, so their errors are huge; in scale, put the column in center()"));
  }
}

/// So that the host changes a column only in ways that mean something to the model.
JsonText domains_of(const Design& design, const Formulas& formulas) {
  std::map<std::size_t, JsonText> domains;
  std::map<std::size_t, double> floors;
  for (const Variable& variable : design.terms.inputs.variables()) {
    if (variable.kind != Variable::Kind::log && variable.kind != Variable::Kind::monotone_log) {
      continue;
    }
    double& floor = floors.try_emplace(variable.column, -infinity).first->second;
    floor = std::max(floor, 0 - variable.shift);
    domains[variable.column] = JsonText::object({{"above", floor}});
  }
  for (const Variable& variable : design.terms.inputs.variables()) {
    if (variable.levels.empty()) continue;
    std::vector<double> levels = variable.levels;
    const auto reference =
        std::ranges::find(levels, design.terms.reference_levels.at(variable.column));
    std::rotate(levels.begin(), reference, reference + 1);
    domains[variable.column] = JsonText::object({{"values", levels}});
  }
  for (const Grouping& grouping : formulas.location.groupings) {
    for (const std::size_t column : grouping) {
      if (!design.terms.inputs.uses(column)) {
        domains[column] = JsonText::object({{"holds_groups", true}});
      }
    }
  }
  std::vector<std::string> names;
  names.reserve(domains.size());  // The members point into them.
  std::vector<JsonText::Member> members;
  for (const auto& [column, domain] : domains) {
    members.emplace_back(names.emplace_back(design.data().column_name(column)), domain);
  }
  return JsonText::object(members);
}

}  // namespace

void remark_on_design(const Task& task, const Formulas& formulas, bool is_penalised) {
  const Design& design = task.design;
  if (!is_penalised) warn_of_outliers(task);
  for (const auto& [input, reason, zero] : design.omissions) {
    // Cells that are missing together, or categories that go together, are no one's mistake.
    if (design.label(input).is_measure || zero.size() == 1) task.context.warn(reason);
    if (task.report != nullptr) task.report->note(reason + ".");
  }
  for (const Term& term : design.terms.list) {
    if (term.inputs.empty()) {
      const bool has_all_rows = design.rows.size() == design.data().rows();
      task.warn(concat(term.name, " has only one value",
                       has_all_rows ? "" : " in the rows without a missing value",
                       ", so it has no coefficient"));
    }
  }
  if (task.report == nullptr) return;
  if (present_levels(design.data()).size() < design.data().levels()) {
    task.report->note("Levels with no training rows have probability 0.");
  }
  warn_of_what_complete_rows_lack(task);
  warn_of_a_far_origin(task);
  if (!design.terms.references.empty()) {
    task.report->note(concat("Reference categories: ", join(design.terms.references), "."));
  }
  task.report->detail("domains", domains_of(design, formulas));
}

void remark_on_missing(const Observations& observed, const Formulas& formulas, std::size_t complete,
                       bool are_enough, const Context& context, Report& report) {
  const Dataset& data = observed.data;
  if (!data.detailed) return;
  const bool are_counts = weights_are_counts(data);
  const std::vector<std::size_t> columns = formulas.columns();
  std::vector<Report::Row> rows;
  for (const std::size_t column : columns) {
    if (!observed.has_missing(column)) continue;
    double cells = are_counts ? observed.moments[column].missing_weight : 0;
    for (std::size_t i = 0; !are_counts && i < data.rows(); ++i) {
      cells += std::isnan(data.features(i, column)) ? 1 : 0;
    }
    rows.push_back({data.column_name(column), cells});
  }
  std::string sentence =
      are_enough
          ? concat("the coefficients and tests come from the ", complete, " complete rows of ",
                   data.rows(), "; a second fit, with flags, predicts rows with missing values")
          : concat("too few rows are complete, ", complete, " of ", data.rows(),
                   ", so missing values take the mean and a flag; "
                   "that biases the estimates, which have no errors or tests");
  context.note(sentence);
  sentence[0] = static_cast<char>(std::toupper(sentence[0]));
  report.note(sentence + ".").table("missing values", {"column", "rows"}, rows);
}

void remark_on_crossing(const Task& task, const Equation& equation) {
  if (equation.layout.nominal.size() == 1) return;
  const Design& design = task.design;
  // Each cut's own part is enough, since the location and the scale move all alike.
  const auto add = [&](const Block& block, Index& count) {
    const auto cut = [&](Index k) {
      return block.combine(equation.layout.nominal,
                           equation.parameters.data() + equation.layout.cut_start(k));
    };
    RowValues narrowest = RowValues::Zero(block.size());
    for (Index k = 1; k < equation.layout.cuts; ++k) narrowest = narrowest.min(cut(k) - cut(k - 1));
    count += (narrowest < 0 && block.weights > 0).count();
  };
  const Index crossing = design.sum(Index{0}, 1, task.context, add);
  if (task.report != nullptr) task.report->scalar("rows whose cuts cross", crossing);
  if (crossing == 0) return;
  task.warn(concat(
      "the cuts cross in ", crossing, " of ", plural(design.rows.size(), "row"),
      ", where they are put in order to predict; a scale term, or fewer levels, may fit better"));
}

}  // namespace ordkit::linear

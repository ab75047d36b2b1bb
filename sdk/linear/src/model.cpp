#include "ordkit/linear/model.hpp"

#include <numeric>
#include <set>

#include "remarks.hpp"
#include "signs.hpp"

namespace ordkit::linear {
namespace {

std::vector<std::size_t> complete_rows(const Observations& observed,
                                       std::vector<std::size_t> columns,
                                       std::vector<std::size_t> rows) {
  std::erase_if(columns, [&](std::size_t column) { return !observed.has_missing(column); });
  if (columns.empty()) return rows;
  std::erase_if(rows, [&](std::size_t row) {
    return std::ranges::any_of(columns, [&](std::size_t column) {
      return std::isnan(observed.data.features(row, column));
    });
  });
  return rows;
}

/// Whether the complete rows suffice to estimate the model. `all` is the design of every row.
bool are_enough(const std::vector<std::size_t>& complete, const Design& all) {
  constexpr double rows_per_parameter = 5;
  const Dataset& data = all.data();
  const bool are_counts = weights_are_counts(data);
  double count = 0;
  for (const std::size_t row : complete) count += are_counts ? data.weight(row) : 1;
  auto parameters = static_cast<double>(all.layout.size());
  for (const Term& term : all.terms.list) {
    if (term.symbols.empty()) {
      parameters -= static_cast<double>(all.layout.parameters_of(term.inputs[0]).size());
    }
  }
  const auto differs = [&](std::size_t row) { return data.ranks[row] != data.ranks[complete[0]]; };
  return std::ranges::any_of(complete, differs) && count > parameters &&
         complete.size() >= all.terms.inputs.width() &&
         count >= std::min(observations(data) / 2, rows_per_parameter * parameters);
}

/// Warnings for the cells that a variable knows nothing of.
void add_complaints(const Equation& equation, std::span<const double> row,
                    std::set<std::string_view>& found) {
  for (const Variable& variable : equation.inputs.variables()) {
    const double cell = row[variable.column];
    if (variable.outside_domain.empty() || std::isnan(cell)) continue;
    std::vector<double> numbers(variable.width());
    if (!variable.write(cell, numbers.data())) found.insert(variable.outside_domain);
  }
}

}  // namespace

void Task::warn(const std::string& sentence) const {
  if (sentence.empty()) return;
  if (is_main) context.warn(sentence);
  if (report != nullptr) report->note(sentence + ".");
}

Model::Model(const Formulas& formulas, const Settings& settings, const Dataset& data,
             const Context& context, const Method& method)
    : InPlaceModel(data.levels()), state_{Decision(settings.decision, data), {}} {
  if (const std::vector<std::size_t> present = present_levels(data); present.size() == 1) {
    state_.equations.push_back({.present = present});
    return;
  }
  const Observations observed(data);
  const bool is_penalised = settings.l2 > 0;
  const auto fit_main = [&](Design&& design, bool has_errors) {
    const Task task{.design = design,
                    .context = context,
                    .report = data.detailed ? &report_ : nullptr,
                    .is_main = true,
                    .has_errors = has_errors && data.detailed};
    remark_on_design(task, formulas, is_penalised);
    for (const std::string& name :
         drop_contrary_slopes(design, settings.link, settings.l2, context)) {
      task.warn(concat("the rows would give ", name,
                       " the other sign than was asked for, so its slope is held at 0"));
    }
    Equation equation = method(task);
    remark_on_crossing(task, equation);
    return equation;
  };
  std::vector<std::size_t> rows(data.rows());
  std::iota(rows.begin(), rows.end(), 0);
  const std::vector<std::size_t> complete = complete_rows(observed, formulas.columns(), rows);
  if (is_penalised || complete.size() == rows.size()) {
    const Coding coding = is_penalised ? Coding::penalised : Coding::exact;
    if (is_penalised) {
      report_.note("The penalty biases the estimates, so they have no errors or tests.");
    }
    state_.equations.push_back(
        fit_main(Design(observed, formulas, rows, coding, context), !is_penalised));
    return;
  }

  {
    Design all(observed, formulas, rows, Coding::flagged, context);
    const bool has_enough = are_enough(complete, all);
    remark_on_missing(observed, formulas, complete.size(), has_enough, context, report_);
    if (!has_enough) {
      state_.equations.push_back(fit_main(std::move(all), false));
      return;
    }
    drop_contrary_slopes(all, settings.link, settings.l2, context);
    state_.equations.push_back(method({.design = all, .context = context}));
  }
  state_.equations.insert(
      state_.equations.begin(),
      fit_main(Design(observed, formulas, complete, Coding::exact, context), true));
}

Model::State Model::read_state(Reader& in) {
  State state{Decision(in), {}};
  const std::size_t count = in.count();
  Reader::require(count == 1 || count == 2, "the number of fits");
  while (state.equations.size() < count) state.equations.push_back(Equation::read(in));
  return state;
}

void Model::save(Writer& out) const {
  out.write(state_.decision, state_.equations.size());
  for (const Equation& equation : state_.equations) out.write(equation);
}

void Model::predict_into(MatrixView features, const PredictionView& out,
                         const Context& context) const {
  std::ranges::fill(out.probabilities, 0);
  context.parallel_chunks(features.rows(), 1'024, [&](std::size_t begin, std::size_t end) {
    ScratchVector<Equation::Scratch> scratches(state_.equations.begin(), state_.equations.end());
    std::set<std::string_view> complaints;
    for (std::size_t i = begin; i < end; ++i) {
      std::size_t used = 0;
      while (!state_.equations[used].place(features.row(i), scratches[used])) {
        if (used + 1 == scratches.size()) {
          add_complaints(state_.equations[used], features.row(i), complaints);
          break;
        }
        ++used;
      }
      if (scratches[used].cuts_cross) {
        complaints.insert("in some rows the cuts cross, and are put in order");
      }
      state_.equations[used].write_probabilities(scratches[used], out.row(i));
    }
    for (const std::string_view complaint : complaints) context.warn(std::string(complaint));
  });
  state_.decision.decide_in_place(out);
}

bool Model::uses(std::size_t column) const noexcept {
  return std::ranges::any_of(state_.equations,
                             [&](const Equation& equation) { return equation.uses(column); });
}

// NOLINTNEXTLINE(bugprone-exception-escape): only for want of a few bytes
bool Model::covers(std::span<const double> row) const noexcept {
  Equation::Scratch scratch(main());
  return main().place(row, scratch) && main().covers(scratch);
}

void Model::add_moves(MatrixView rows, std::span<const double> weights, double* moves) const {
  Equation::Scratch scratch(main());
  Matrix gradients = main().no_gradients();
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    if (!main().place(rows.row(i), scratch) || !main().covers(scratch)) {
      std::fill_n(moves, levels() * sources(), std::numeric_limits<double>::quiet_NaN());
      return;
    }
    main().add_gradients(scratch, weights[i], gradients);
  }
  main().add_moves(gradients, moves);
}

}  // namespace ordkit::linear

#include "ordkit/linear/summary.hpp"

#include <cmath>

#include "curves.hpp"
#include "ordkit/linear/distributions.hpp"

namespace ordkit::linear {
namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

/// The parameters for the inputs as they were before they were centred and scaled.
struct Unscaled {
  explicit Unscaled(const Fit& fit) {
    const Layout& layout = fit.design.layout;
    MatrixXd jacobian = MatrixXd::Identity(fit.point().size(), fit.point().size());
    VectorXd scale_shifts = VectorXd::Zero(fit.point().size());
    for (Index j = 0; j < layout.size(); ++j) {
      if (layout.is_theta(j)) continue;
      const auto [origin, factor] = fit.design.label(layout.input_of(j)).scale;
      jacobian(j, j) = factor;
      if (j >= layout.scale_start()) {
        scale_shifts[j] = origin * factor;
      } else if (j < layout.location_start()) {
        jacobian(j - j % std::ssize(layout.nominal), j) = -origin * factor;
      } else {
        for (Index k = 0; k < layout.cuts; ++k) jacobian(layout.cut_start(k), j) = origin * factor;
      }
    }
    // Under separation, a cut that moves with the diverging slopes has no estimate either.
    VectorXd escape = VectorXd::Zero(fit.point().size());
    escape.head(fit.escape.size()) = fit.escape;
    const ArrayXd taken_along = (jacobian * escape).cwiseAbs();
    // Centring the scale's inputs divided all the other parameters by one number.
    const Index others = layout.scale_start();
    jacobian.topRows(others) *= std::exp(scale_shifts.dot(fit.point()));
    values = jacobian * fit.point();
    jacobian.topRows(others).noalias() += values.head(others) * scale_shifts.transpose();
    if (!fit.covariance) return;
    covariance = sandwich(jacobian, fit.covariance->matrix);
    for (Index j = 0; j < values.size(); ++j) {
      if (!fit.is_separated(j) && !(layout.is_theta(j) && taken_along[j] > 1e-3)) continue;
      covariance.row(j).setConstant(unknown);
      covariance.col(j).setConstant(unknown);
    }
  }

  VectorXd values;
  MatrixXd covariance;
};

class Summary {
public:
  Summary(const Fit& fit, Report& report)
      : fit_(fit),
        layout_(fit.design.layout),
        report_(report),
        unscaled_(fit),
        degrees_(fit.covariance ? fit.covariance->degrees : infinity),
        critical_(critical_value(degrees_)) {}

  /// `sign` turns an estimate into the logarithm of its `ratio`.
  void add_table(std::string_view title, const std::vector<Index>& parameters,
                 const std::string& ratio = {}, double sign = 1) {
    const bool are_cuts = title == "cuts";
    std::vector<std::string> columns{are_cuts ? "between" : "column",
                                     "estimate",
                                     "std. error",
                                     degrees_ < infinity ? "t" : "z",
                                     "p",
                                     "95% from",
                                     "95% to"};
    TableStyle style{.forest = {columns[1], columns[5], columns[6]}};
    if (!ratio.empty()) {
      style = {.forest = {ratio, "ratio 95% from", "ratio 95% to"}, .are_ratios = true};
      columns.insert(columns.end(), style.forest.begin(), style.forest.end());
    }
    std::vector<Report::Row> rows;
    for (const Index j : parameters) {
      const double estimate = unscaled_.values[j];
      const double error = fit_.covariance ? std::sqrt(unscaled_.covariance(j, j)) : unknown;
      const double trusted = fit_.is_thin(j) ? unknown : error;
      const double margin = critical_ * trusted;
      Report::Row& row = rows.emplace_back(Report::Row{
          name_of(j), estimate, error, estimate / trusted,
          two_sided_p(estimate / trusted, degrees_), estimate - margin, estimate + margin});
      if (ratio.empty()) continue;
      for (const double shift : {0.0, -margin, margin}) {
        row.emplace_back(std::exp(sign * estimate + shift));
      }
    }
    report_.table(title, columns, rows, are_cuts ? TableStyle() : style);
  }

  void add_covariance(const std::vector<std::string>& more_names) {
    constexpr Index most_parameters = 500;
    if (!fit_.covariance || unscaled_.values.size() > most_parameters) return;
    std::vector<std::string> names;
    for (Index j = 0; j < layout_.size(); ++j) {
      names.push_back((j >= layout_.scale_start() ? "scale: " : "") + name_of(j));
    }
    names.insert(names.end(), more_names.begin(), more_names.end());
    std::vector<JsonText> rows;
    for (const auto& row : unscaled_.covariance.rowwise()) rows.push_back(JsonText::array(row));
    report_.detail("covariance", JsonText::object({{"names", names},
                                                   {"estimates", JsonText::array(unscaled_.values)},
                                                   {"matrix", rows}}));
  }

private:
  [[nodiscard]] std::string name_of(Index parameter) const {
    const std::string& input = fit_.design.label(layout_.input_of(parameter)).name;
    if (parameter >= layout_.location_start()) return input;
    const std::string cut = fit_.design.cut_name(parameter / std::ssize(layout_.nominal));
    return layout_.is_theta(parameter) ? cut : concat(input, " at ", cut);
  }

  const Fit& fit_;
  const Layout& layout_;
  Report& report_;
  Unscaled unscaled_;
  double degrees_;
  double critical_;
};

/// How far the escape moves each cut of a row, and its scale.
std::vector<Combination> moved_by_escape(const Fit& fit) {
  const Layout& layout = fit.design.layout;
  std::vector<Combination> moves(layout.cuts + 1);
  for (Index j = 0; j < fit.escape.size(); ++j) {
    if (std::abs(fit.escape[j]) < 1e-9) continue;
    const Index input = layout.input_of(j);
    if (j >= layout.scale_start()) {
      const auto [origin, factor] = fit.design.label(input).scale;
      moves.back().insert(moves.back().end(),
                          {{input, fit.escape[j]}, {0, fit.escape[j] * origin * factor}});
    } else if (j >= layout.location_start()) {
      for (Index k = 0; k < layout.cuts; ++k) moves[k].push_back({input, -fit.escape[j]});
    } else {
      moves[j / std::ssize(layout.nominal)].push_back({input, fit.escape[j]});
    }
  }
  std::erase_if(moves, [](const Combination& move) { return move.empty(); });
  return moves;
}

std::vector<Combination> unsupported_by(const Fit& fit) {
  std::vector<Combination> all = moved_by_escape(fit);
  for (const Omission& omission : fit.design.omissions) all.push_back(omission.zero);
  for (const Index input : fit.thin) {
    // Once centred, the commoner value is the one nearer 0.
    double common = infinity;
    for (const Block& block : fit.design.blocks) {
      for (const double value : block.x.col(input)) {
        common = std::abs(value) < std::abs(common) ? value : common;
      }
    }
    all.push_back({{input, 1}, {0, -common}});
  }
  return all;
}

}  // namespace

void report_estimates(const Fit& fit, Link link, const std::vector<std::string>& more_names,
                      Report& report) {
  const Design& design = fit.design;
  const Layout& layout = design.layout;
  const bool has_likelihood = weights_are_counts(design.data());
  report
      .scalar("observations",
              has_likelihood ? design.total_weight() : static_cast<double>(design.rows.size()))
      .scalar("parameters", fit.point().size())
      .scalar("log-likelihood", fit.supremum.log_likelihood);
  if (has_likelihood) {
    report.scalar("AIC",
                  2 * (static_cast<double>(fit.point().size()) - fit.supremum.log_likelihood));
  }
  report.scalar("Newton steps", fit.maximum.steps);
  if (fit.l2 > 0) report.scalar("l2", fit.l2);

  // Where the scale varies, no one ratio holds for all rows.
  const std::string odds = link == Link::logit && layout.scale.empty() ? "odds ratio" : "";
  Summary summary(fit, report);
  summary.add_table("coefficients", layout.parameters_of(layout.location), odds);
  if (layout.nominal.size() > 1) {
    summary.add_table("nominal", layout.parameters_of(std::span(layout.nominal).subspan(1)), odds,
                      -1);
    report.note(
        concat("A nominal estimate adds to its cut, so a positive one favours the lower levels.",
               odds.empty() ? "" : " Its odds ratio, like the others, is for the higher levels."));
  }
  if (!layout.scale.empty()) {
    summary.add_table("scale", layout.parameters_of(layout.scale), "scale ratio");
  }
  summary.add_table("cuts", layout.parameters_of(0));
  summary.add_covariance(more_names);
  report_curves(fit, odds.empty() ? "latent value" : "log odds ratio", report);
}

Equation equation_of(const Fit& fit, Link link) {
  Equation equation = fit.design.equation(link, fit.point());
  if (fit.covariance) {
    const MatrixXd by_rows = IndependentColumns(fit.covariance->matrix).root.transpose();
    equation.covariance_root.assign(by_rows.data(), by_rows.data() + by_rows.size());
    equation.unsupported = unsupported_by(fit);
    equation.degrees = fit.covariance->degrees;
  }
  return equation;
}

}  // namespace ordkit::linear

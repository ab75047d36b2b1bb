// The cumulative link model of McCullagh (1980): F^-1(P(y <= k)) = theta_k - w.x.
#include "inference.hpp"
#include "ordkit/sdk.hpp"

namespace ordkit::logit {
namespace {

/// The columns that lead the slopes' drift to infinity.
std::string separation_message(const Design& design, const Solution& fit, const Dataset& data) {
  std::vector<std::string> names;
  for (Index j = 0; j < design.width(); ++j) {
    if (std::abs(fit.drift[j]) >= fit.drift.cwiseAbs().maxCoeff() / 4) {
      names.push_back(data.column_name(design.columns[static_cast<std::size_t>(j)]));
    }
  }
  return concat(join(names), names.size() == 1 ? " separates" : " separate",
                " the levels, so no finite maximum-likelihood estimate exists");
}

class OrderedLogit final : public OrdinalModel {
public:
  static constexpr About about{
      .name = "ordered-logit",
      .summary = "The proportional-odds model, with standard errors and tests",
      .takes_weights = true};

  struct Options {
    Link link = Link::logit;
    double l2 = 0;
    BrantMode brant = BrantMode::if_quick;
    DecisionRule decision = DecisionRule::cost;

    void declare(Parameters& parameters) {
      parameters.choice("link", link, {"logit", "probit", "cloglog"}, "The inverse of F")
          .tune_among({"logit", "probit", "cloglog"});
      parameters.real("l2", l2, "Penalty on the coefficients of the z-scored columns")
          .range(0, 1e12)
          .tune_log(1e-3, 100);
      parameters.choice("brant", brant, {"if-quick", "always", "never"},
                        "When to test for proportional odds");
      declare_decision(parameters, decision);
    }
  };

  OrderedLogit(const Options& options, const Dataset& data, const Context& context)
      : levels_(data.levels()),
        link_(options.link),
        scaler_(data),
        decision_(options.decision, data),
        present_(present_levels(data)),
        slopes_(data.columns()) {
    if (present_.size() == 1) return;
    const Design design(data, scaler_, context);
    for (const std::string& sentence : design.dropped) tell(sentence, context);
    if (present_.size() < levels_) report_.note("Levels with no training rows have probability 0.");

    Problem problem{.design = design, .link = link_, .l2 = options.l2};
    const Solution fit = solve(problem, data, context);
    cuts_.assign(fit.point.cuts.begin(), fit.point.cuts.end());
    for (std::size_t j = 0; j < design.columns.size(); ++j) {
      slopes_[design.columns[j]] = fit.point.slopes[static_cast<Index>(j)];
    }
    if (!data.detailed) return;
    report_estimates(problem, fit, data, scaler_, report_);
    report_brant(problem, fit, options.brant, data, context, report_);
  }

  OrderedLogit(Reader& in, const Context& /*context*/)
      : levels_(in.levels()),
        link_(in.choice(Link::cloglog)),
        scaler_(in),
        decision_(in),
        present_(read_present_levels(in)),
        slopes_(in.vector<double>(in.columns())),
        cuts_(in.vector<double>(present_.size() - 1)) {}

  void save(Writer& out) const override {
    out.write(link_, scaler_, decision_, present_, slopes_, cuts_);
  }

  [[nodiscard]] bool has_probabilities() const override { return true; }

  [[nodiscard]] Prediction predict(MatrixView features, const Context& context) const override {
    Matrix probabilities(features.rows(), levels_);
    context.parallel_chunks(features.rows(), 1'024, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) predict_row(features.row(i), probabilities.row(i));
    });
    return decision_.decide(std::move(probabilities));
  }

  [[nodiscard]] Report report() const override { return report_; }

private:
  void tell(const std::string& sentence, const Context& context) {
    context.warn(sentence);
    report_.note(sentence + ".");
  }

  /// Adds a small penalty to `problem` if it has no maximum without one.
  Solution solve(Problem& problem, const Dataset& data, const Context& context) {
    constexpr double rescue_l2 = 0.1;
    const Point start = starting_point(problem.design, link_);
    Solution fit = maximise(problem, start, context);
    if (!fit.converged && problem.l2 < rescue_l2) {
      tell(concat(separation_message(problem.design, fit, data),
                  "; fitted with the penalty l2=", rescue_l2),
           context);
      problem.l2 = rescue_l2;
      fit = maximise(problem, start, context);
    }
    if (!fit.converged) throw Error("Newton's method diverged; try a larger l2");
    return fit;
  }

  void predict_row(std::span<const double> row, std::span<double> p) const {
    double eta = 0;
    for (std::size_t j = 0; j < row.size(); ++j) eta += slopes_[j] * scaler_.apply(j, row[j]);
    double lower = -infinity;
    for (std::size_t k = 0; k < present_.size(); ++k) {
      const double upper = k < cuts_.size() ? cuts_[k] - eta : infinity;
      p[present_[k]] = probability_between(link_, lower, upper);
      lower = upper;
    }
  }

  std::size_t levels_;
  Link link_;
  Scaler scaler_;
  Decision decision_;
  std::vector<std::size_t> present_;
  std::vector<double> slopes_;  ///< For the scaled columns; 0 for one that is left out.
  std::vector<double> cuts_;    ///< Between the levels that have rows.
  Report report_;
};

}  // namespace
}  // namespace ordkit::logit

ORDKIT_EXPORT(ordkit::logit::OrderedLogit)

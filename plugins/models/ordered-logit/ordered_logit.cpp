// The cumulative link model of McCullagh (1980): F^-1(P(y <= k)) = theta_k - w.x.
#include <numeric>

#include "inference.hpp"
#include "ordkit/sdk.hpp"

namespace ordkit::logit {
namespace {

/// The columns that lead the slopes' drift to infinity.
std::string separation_message(const DesignMatrix& design, const Solution& fit) {
  std::vector<std::string> names;
  for (Index j = 0; j < design.width(); ++j) {
    if (std::abs(fit.drift[j]) >= fit.drift.cwiseAbs().maxCoeff() / 4) {
      names.push_back(design.inputs[static_cast<std::size_t>(j)].name);
    }
  }
  return concat(join(names), names.size() == 1 ? " separates" : " separate",
                " the levels, so no finite maximum-likelihood estimate exists");
}

/// With no penalty, each category is a coefficient, and Newton's method pays for their square.
void refuse_too_many_coefficients(const EncodedRows& rows, const Dataset& data) {
  constexpr std::ptrdiff_t most_indicators = 1'000;
  constexpr std::size_t always_tried = 100;
  const std::size_t width = rows.encoder().width();
  const auto indicators =
      std::ranges::count(rows.describe(), InputInfo::Type::indicator, &InputInfo::type);
  if (width <= std::max(data.rows(), always_tried) && indicators <= most_indicators) return;
  std::size_t widest = 0;
  for (std::size_t j = 0; j < data.columns(); ++j) {
    if (data.categories(j).size() > data.categories(widest).size()) widest = j;
  }
  const std::size_t categories = data.categories(widest).size();
  throw Error("cannot estimate ", width, " coefficients from ", data.rows(), " rows",
              categories > 0
                  ? concat(" (", data.column_name(widest), " has ", categories, " categories)")
                  : "",
              "; give it a penalty, as in ordered-logit(l2=1), which also pools rare categories");
}

void warn_of_outliers(const EncodedRows& rows, const Dataset& data, const Context& context) {
  constexpr std::size_t most_named = 3;
  std::vector<std::string> cells;
  for (std::size_t j = 0; j < data.columns(); ++j) {
    const Moments& column = rows.moments(j);
    if (data.is_category(j) || bounds_without_outliers(data, j, column) == Bounds{}) continue;
    const double furthest =
        column.high - column.mean > column.mean - column.low ? column.high : column.low;
    const bool is_time = !data.schema.empty() && data.schema[j].kind == ORDKIT_TIME;
    cells.push_back(
        concat(data.column_name(j), is_time ? " has a time at day " : " has the value ", furthest));
  }
  if (cells.empty()) return;
  const std::size_t named = std::min(cells.size(), most_named);
  context.warn(concat(
      join(std::span(cells).first(named)),
      named < cells.size() ? concat(", and ", cells.size() - named, " more columns have one") : "",
      ", so far from the rest that it rules the column's coefficient; correct it, or give l2, "
      "which clips it"));
}

class OrderedLogit final : public OrdinalModel {
public:
  static constexpr About about{
      .name = "ordered-logit",
      .summary = "The proportional-odds model, with standard errors and tests",
      .takes_weights = true,
      .takes_categories = true,
      .state_version = 2};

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
        decision_(options.decision, data),
        present_(present_levels(data)) {
    if (present_.size() == 1) return;
    const EncodedRows rows(data, options.l2 > 0 ? Encoding::linear : Encoding::exact);
    if (options.l2 == 0) {
      refuse_too_many_coefficients(rows, data);
      warn_of_outliers(rows, data, context);
    }
    encoder_ = rows.encoder();
    const DesignMatrix design(data, rows, context);
    for (const auto& [type, reason] : design.omissions) {
      // Cells that are missing together, or categories that go together, are no one's mistake.
      if (type == InputInfo::Type::number) context.warn(reason);
      report_.note(reason + ".");
    }
    if (present_.size() < levels_) report_.note("Levels with no training rows have probability 0.");

    Problem problem{.design = design, .link = link_, .l2 = options.l2};
    const Solution fit = solve(problem, context);
    cuts_.assign(fit.point.cuts.begin(), fit.point.cuts.end());
    slopes_.resize(encoder_.width());
    for (std::size_t j = 0; j < design.inputs.size(); ++j) {
      slopes_[design.inputs[j].input] = fit.point.slopes[static_cast<Index>(j)];
    }
    if (!data.detailed) return;
    report_estimates(problem, fit, data, report_);
    report_brant(problem, fit, options.brant, data, context, report_);
  }

  OrderedLogit(Reader& in, const Context& /*context*/)
      : levels_(in.levels()),
        link_(in.choice(Link::cloglog)),
        encoder_(in),
        decision_(in),
        present_(read_present_levels(in)),
        slopes_(in.vector<double>(encoder_.width())),
        cuts_(in.vector<double>(present_.size() - 1)) {}

  void save(Writer& out) const override {
    out.write(link_, encoder_, decision_, present_, slopes_, cuts_);
  }

  [[nodiscard]] bool has_probabilities() const override { return true; }

  [[nodiscard]] Prediction predict(MatrixView features, const Context& context) const override {
    Matrix probabilities(features.rows(), levels_);
    context.parallel_chunks(features.rows(), 1'024, [&](std::size_t begin, std::size_t end) {
      std::vector<double> x(slopes_.size());
      for (std::size_t i = begin; i < end; ++i) {
        encoder_.write(features.row(i), x.data());
        predict_row(x, probabilities.row(i));
      }
    });
    return decision_.decide(std::move(probabilities));
  }

  [[nodiscard]] Report report() const override { return report_; }

private:
  /// Adds a small penalty to `problem` if it has no maximum without one.
  Solution solve(Problem& problem, const Context& context) {
    constexpr double rescue_l2 = 0.1;
    const Point start = starting_point(problem.design, link_);
    Solution fit = maximise(problem, start, context);
    if (!fit.converged && problem.l2 < rescue_l2) {
      const std::string sentence = concat(separation_message(problem.design, fit),
                                          "; fitted with the penalty l2=", rescue_l2);
      context.warn(sentence);
      report_.note(sentence + ".");
      problem.l2 = rescue_l2;
      fit = maximise(problem, start, context);
    }
    if (!fit.converged) throw Error("Newton's method diverged; try a larger l2");
    return fit;
  }

  void predict_row(std::span<const double> x, std::span<double> p) const {
    const double eta = std::inner_product(x.begin(), x.end(), slopes_.begin(), 0.0);
    double lower = -infinity;
    for (std::size_t k = 0; k < present_.size(); ++k) {
      const double upper = k < cuts_.size() ? cuts_[k] - eta : infinity;
      p[present_[k]] = probability_between(link_, lower, upper);
      lower = upper;
    }
  }

  std::size_t levels_;
  Link link_;
  Encoder encoder_;
  Decision decision_;
  std::vector<std::size_t> present_;
  std::vector<double> slopes_;  ///< For the encoded inputs; 0 for one that is left out.
  std::vector<double> cuts_;    ///< Between the levels that have rows.
  Report report_;
};

}  // namespace
}  // namespace ordkit::logit

ORDKIT_EXPORT(ordkit::logit::OrderedLogit)

// Tests of linear hypotheses about a fit's parameters.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ordkit/linear/fit.hpp"
#include "ordkit/linear/model.hpp"

namespace ordkit::linear {

enum class TestRule : std::uint8_t { if_quick, likelihood, wald };

inline void declare_tests(Parameters& parameters, TestRule& rule) {
  parameters.choice("tests", rule, {"if-quick", "likelihood", "wald"},
                    "Whether to fit again for each likelihood-ratio test, or make Wald's");
}

struct Test {
  std::string kind;
  double statistic = 0;
  Index degrees = 0;
  double p = 1;
};

/// That contrast * parameters = 0. Its rows are independent.
struct Hypothesis {
  std::string name;
  MatrixXd contrast;
  bool drops_every_slope = false;
};

/// That those parameters, of `size`, are 0.
MatrixXd zeros_at(const std::vector<Index>& parameters, Index size);
/// That each of these nominal inputs has one slope at all the cuts.
MatrixXd equal_slopes(const std::vector<Index>& inputs, const Layout& layout);

/// With a sandwich it is an F test, with Hotelling's correction for few clusters. Nothing if the
/// contrast's covariance is singular.
std::optional<Test> wald_test(const MatrixXd& contrast, const VectorXd& point,
                              const Covariance& covariance, std::string_view kind = "Wald");

/// Fits again under the hypothesis, from `start` if that is possible. Nothing if the fit fails.
std::optional<Test> likelihood_ratio_test(const Likelihood& likelihood, Search search,
                                          const Maximum& free, const MatrixXd& contrast,
                                          const VectorXd& start, const Context& context);
std::optional<Test> likelihood_ratio_test(const Fit& fit, const MatrixXd& contrast,
                                          const VectorXd& start, const Context& context);

/// Whether `count` hypotheses should each get a fit of their own. The fit must have a covariance.
bool tests_by_likelihood(const Fit& fit, TestRule rule, std::size_t count);

/// By the likelihood or by Wald's test, or nothing where neither is valid. Wald's leaves out the
/// slopes that have no valid error.
std::optional<Test> test(const Fit& fit, const Hypothesis& hypothesis, bool by_likelihood,
                         const Context& context);

/// Every term with the interactions that hold it, and all the terms together.
std::vector<Hypothesis> term_hypotheses(const Fit& fit);

/// That the location needs only the terms of `smaller`. Throws unless they are nested in the fit's.
Hypothesis nested_hypothesis(const Fit& fit, const std::string& smaller, const Context& context);

/// The columns of a table of tests, and one of its rows.
std::vector<std::string> test_columns();
Report::Row test_row(const std::string& name, const std::optional<Test>& test);

/// Adds the table of the terms' tests to the task's report, and the test `against` a smaller
/// formula unless that is empty.
void report_tests(const Fit& fit, TestRule rule, const std::string& against, const Task& task);

}  // namespace ordkit::linear

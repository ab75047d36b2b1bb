#include "brant.hpp"

#include <cmath>
#include <numbers>

namespace ordkit::logit {
namespace {

/// Row i of the result maps the score (1, x) of a binary fit to the error in its slope i.
MatrixXd influence(const Solution& fit) {
  const Index width = fit.point.slopes.size();
  MatrixXd map(width, width + 1);
  map.col(0) = fit.information.solve({VectorXd::Constant(1, -1), VectorXd::Zero(width)}).slopes;
  map.rightCols(width) = fit.information.slope_covariance();
  return map;
}

/// One matrix for each pair of fits, which add up over blocks.
struct Grams {
  void operator+=(const Grams& other) {
    for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i] += other.pairs[i];
  }
  std::vector<MatrixXd> pairs;
};

/// The covariance of all the fits' slopes. For cuts j < l, the scores covary by pi_l (1 - pi_j).
/// Where the two fits cross, that is no covariance; `uncrossed` then swaps them, which makes it
/// one.
MatrixXd joint_covariance(const DesignMatrix& design, const std::vector<Solution>& fits,
                          bool uncrossed, const Context& context) {
  const Index width = design.width();
  const std::size_t pairs = fits.size() * (fits.size() - 1) / 2;
  Grams zero{std::vector<MatrixXd>(pairs, MatrixXd::Zero(width + 1, width + 1))};
  const Grams grams =
      design.sum(std::move(zero), pairs, context, [&](const Block& block, Grams& total) {
        MatrixXd x(block.x.rows(), width + 1);
        x << VectorXd::Ones(x.rows()), block.x;
        std::vector<RowValues> above;
        auto gram = total.pairs.begin();
        for (const Solution& fit : fits) {
          const RowValues pi =
              1 / (1 + (fit.point.cuts[0] - (block.x * fit.point.slopes).array()).min(300).exp());
          for (const RowValues& earlier : above) {
            const RowValues both = uncrossed ? RowValues(pi.min(earlier)) : pi;
            add_gram(x, block.weights * (both - pi * earlier), *gram++);
          }
          above.push_back(pi);
        }
      });

  std::vector<MatrixXd> maps;
  MatrixXd covariance(width * std::ssize(fits), width * std::ssize(fits));
  auto gram = grams.pairs.begin();
  for (Index l = 0; l < std::ssize(fits); ++l) {
    const MatrixXd map = influence(fits[static_cast<std::size_t>(l)]);
    covariance.block(l * width, l * width, width, width) = map.rightCols(width);
    for (Index j = 0; j < l; ++j) {
      const MatrixXd between = maps[static_cast<std::size_t>(j)] *
                               MatrixXd((gram++)->selfadjointView<Eigen::Lower>()) *
                               map.transpose();
      covariance.block(j * width, l * width, width, width) = between;
      covariance.block(l * width, j * width, width, width) = between.transpose();
    }
    maps.push_back(map);
  }
  return covariance;
}

/// Whether, for `columns`, every later fit has the slopes of the first.
std::optional<ChiSquare> wald(const std::vector<Index>& columns, Index width,
                              const VectorXd& slopes, const MatrixXd& covariance) {
  std::vector<Index> first;
  std::vector<Index> later;
  for (Index start = width; start < slopes.size(); start += width) {
    for (const Index j : columns) {
      first.push_back(j);
      later.push_back(start + j);
    }
  }
  const VectorXd difference = slopes(later) - slopes(first);
  const Eigen::LLT<MatrixXd> spread(covariance(later, later) - covariance(later, first) -
                                    covariance(first, later) + covariance(first, first));
  if (spread.info() != Eigen::Success) return std::nullopt;
  return ChiSquare{difference.dot(spread.solve(difference)), difference.size()};
}

std::optional<Brant> all_tests(Index width, const VectorXd& slopes, const MatrixXd& covariance) {
  Brant test{.cuts = slopes.size() / width};
  std::vector<Index> all;
  for (Index j = 0; j < width; ++j) {
    const auto one = wald({j}, width, slopes, covariance);
    if (!one) return std::nullopt;
    test.by_column.push_back(*one);
    all.push_back(j);
  }
  const auto overall = wald(all, width, slopes, covariance);
  if (!overall) return std::nullopt;
  test.overall = *overall;
  return test;
}

}  // namespace

/// The upper tail has a finite series when the degrees of freedom are whole.
double ChiSquare::p() const {
  const double x = statistic / 2;
  if (x <= 0) return 1;
  const bool odd = degrees % 2 == 1;
  double tail = odd ? std::erfc(std::sqrt(x)) : 0;
  double log_term = odd ? -x + std::log(2 * std::sqrt(x / std::numbers::pi)) : -x;
  for (Index twice = odd ? 3 : 2; twice <= degrees; twice += 2) {
    tail += std::exp(log_term);
    log_term += std::log(2 * x / static_cast<double>(twice));
  }
  return std::min(tail, 1.0);
}

std::optional<Brant> brant_test(const DesignMatrix& design, const Point& fitted,
                                const Context& context) {
  const Index width = design.width();
  std::vector<Solution> fits(static_cast<std::size_t>(fitted.cuts.size()));
  context.parallel_for(fits.size(), [&](std::size_t k) {
    const auto cut = static_cast<Index>(k);
    fits[k] = maximise({.design = design, .divide_after = cut},
                       {fitted.cuts.segment(cut, 1), fitted.slopes}, context);
  });
  std::erase_if(fits, [](const Solution& fit) { return !fit.converged; });
  if (fits.size() < 2) return std::nullopt;

  VectorXd slopes(width * std::ssize(fits));
  for (Index k = 0; k < std::ssize(fits); ++k) {
    slopes.segment(k * width, width) = fits[static_cast<std::size_t>(k)].point.slopes;
  }
  for (const bool uncrossed : {false, true}) {
    if (auto test = all_tests(width, slopes, joint_covariance(design, fits, uncrossed, context))) {
      return test;
    }
  }
  return std::nullopt;
}

}  // namespace ordkit::logit

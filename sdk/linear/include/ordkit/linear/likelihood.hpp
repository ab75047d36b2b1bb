// What a model gives, in order to be fitted and tested.
#pragma once

#include <any>
#include <array>
#include <span>

#include "ordkit/linear/design.hpp"

namespace ordkit::linear {

struct Derivatives {
  void operator+=(const Derivatives& other) {
    value += other.value;
    gradient += other.gradient;
    information += other.information;
  }

  double value = 0;  ///< Not finite where the parameters are impossible.
  VectorXd gradient{};
  MatrixXd information{};  ///< Minus the Hessian. If it is empty, the search estimates it.
  std::any memo{};         ///< Whatever would speed up the work at a point nearby.
};

class Likelihood {
public:
  virtual ~Likelihood() = default;

  /// A possible point at which every slope is 0.
  [[nodiscard]] virtual VectorXd start() const = 0;
  /// A point like this one from which a search can move in every direction.
  [[nodiscard]] virtual VectorXd restart(const VectorXd& point) const { return point; }
  /// The log-likelihood.
  [[nodiscard]] virtual Derivatives at(const VectorXd& point, const std::any& memo,
                                       const Context& context) const = 0;
};

/// A sum of some inputs, whose slopes stand together among the parameters.
struct LinearPredictor {
  std::span<const Index> inputs{};  ///< None if the block has no use for it.
  Index first_parameter = 0;
};

/// Each row's log-likelihood and its derivatives, as a function of a few linear predictors.
// NOLINTNEXTLINE(*-member-init): a likelihood fills what it uses, and clearing all would be slow
struct RowDerivatives {
  static constexpr std::size_t most = 4;

  std::array<LinearPredictor, most> predictors;
  RowValues log_p;
  std::array<RowValues, most> slopes;
  std::array<std::array<RowValues, most>, most> curvatures;  ///< Negated; [i][j] for j <= i.
};

/// Rows whose errors may be related. With no `of_row`, each observation is alone.
struct Clusters {
  std::vector<std::uint32_t> of_row{};  ///< By row of the dataset.
  std::size_t count = 0;
};

/// The likelihood of independent rows. A new one says only what it is for one block.
class RowLikelihood : public Likelihood {
public:
  explicit RowLikelihood(const Design& design) : design_(design) {}

  virtual void differentiate(const Block& block, const VectorXd& point,
                             RowDerivatives& out) const = 0;

  [[nodiscard]] Derivatives at(const VectorXd& point, const std::any& memo,
                               const Context& context) const final;

  /// The sum over the clusters of g g', where g is a cluster's part of the gradient.
  [[nodiscard]] MatrixXd score_products(const VectorXd& point, const Clusters& clusters,
                                        const Context& context) const;

  [[nodiscard]] const Design& design() const { return design_; }

private:
  const Design& design_;
};

}  // namespace ordkit::linear

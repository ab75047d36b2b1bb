// What the linear models share: the rows that each fit takes, prediction, and saving.
//
// Coefficients and tests come from the complete rows, and predict such rows. If others have missing
// values, a second fit on all rows, with flags, predicts those.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ordkit/extensions.hpp"
#include "ordkit/linear/design.hpp"
#include "ordkit/sdk/probabilities.hpp"

namespace ordkit::linear {

/// One fit that a method is asked for.
struct Task {
  /// Also as a note in the report.
  void warn(const std::string& sentence) const;

  const Design& design;
  const Context& context;
  Report* report = nullptr;  ///< Null if nobody will read it.
  bool is_main = false;      ///< The second fit keeps its troubles to itself.
  bool has_errors = false;   ///< Standard errors are wanted, and the rows allow them.
};

class Model : public InPlaceModel, public UsedColumns, public SamplingError {
public:
  using Method = std::function<Equation(const Task&)>;

  void save(Writer& out) const final;
  [[nodiscard]] Report report() const final { return report_; }
  [[nodiscard]] bool has_probabilities() const final { return true; }
  void predict_into(MatrixView features, const PredictionView& out,
                    const Context& context) const final;

  [[nodiscard]] bool uses(std::size_t column) const noexcept final;

  [[nodiscard]] std::size_t sources() const noexcept final { return main().sources(); }
  [[nodiscard]] double degrees() const noexcept final { return main().degrees; }
  [[nodiscard]] bool covers(std::span<const double> row) const noexcept final;
  void add_moves(MatrixView rows, std::span<const double> weights, double* moves) const final;

protected:
  struct State {
    Decision decision;
    std::vector<Equation> equations;  ///< The main one, and any for rows with missing values.
  };

  struct Settings {
    Link link = Link::logit;
    DecisionRule decision = DecisionRule::cost;
    double l2 = 0;
  };

  Model(const Formulas& formulas, const Settings& settings, const Dataset& data,
        const Context& context, const Method& method);
  Model(State state, std::size_t levels) : InPlaceModel(levels), state_(std::move(state)) {}

  static State read_state(Reader& in);

private:
  [[nodiscard]] const Equation& main() const { return state_.equations.front(); }

  State state_;
  Report report_;
};

}  // namespace ordkit::linear

// Nearest centroid: a level is the more probable, the closer a row lies to the mean of its rows.
#include <ordkit/sdk.hpp>

namespace {
using namespace ordkit;

class Method final : public OrdinalModel {
public:
  static constexpr About about{.name = "@NAME@", .summary = "Nearest centroid"};

  struct Options {
    DecisionRule decision = DecisionRule::cost;
    void declare(Parameters& p) { declare_decision(p, decision); }
  };

  // Fits. The scaler fills in missing values, and gives each column mean 0 and variance 1.
  Method(const Options& options, const Dataset& data, const Context& /*context*/)
      : scaler_(data), decision_(options.decision, data), counts_(level_weights(data)) {
    centres_.resize(data.levels() * data.columns());
    for (std::size_t i = 0; i < data.rows(); ++i) {
      double* centre = &centres_[data.rank(i) * data.columns()];
      for (std::size_t j = 0; j < data.columns(); ++j) {
        centre[j] += scaler_.apply(j, data.features(i, j)) / counts_[data.rank(i)];
      }
    }
  }

  // Loads, in the order of `save` and of the members.
  Method(Reader& in, const Context& /*context*/)
      : scaler_(in), decision_(in), counts_(in.vector<double>(in.levels())) {
    centres_ = in.vector<double>(in.levels() * in.columns());
  }

  void save(Writer& out) const override { out.write(scaler_, decision_, counts_, centres_); }

  bool has_probabilities() const override { return true; }

  Prediction predict(MatrixView rows, const Context& /*context*/) const override {
    Matrix p(rows.rows(), counts_.size());
    for (std::size_t i = 0; i < p.rows(); ++i) {
      for (std::size_t k = 0; k < p.columns(); ++k) {
        p(i, k) = std::log(counts_[k]);
        for (std::size_t j = 0; j < rows.columns(); ++j) {
          const double gap = scaler_.apply(j, rows(i, j)) - centres_[k * rows.columns() + j];
          p(i, k) -= gap * gap / 2;
        }
      }
      softmax(p.row(i));
    }
    return decision_.decide(std::move(p));
  }

private:
  Scaler scaler_;
  Decision decision_;
  std::vector<double> counts_, centres_;
};
}  // namespace

ORDKIT_EXPORT(Method)

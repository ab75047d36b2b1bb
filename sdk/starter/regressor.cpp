// Scores a row by the mean of the straight lines that each column gives on its own.
#include <ordkit/sdk.hpp>

namespace {
using namespace ordkit;

class Method final : public Regressor {
public:
  static constexpr About about{
      .name = "@NAME@", .summary = "The mean of one line per column", .takes_weights = true};

  struct Options {
    double gain = 1;
    void declare(Parameters& p) { p.real("gain", gain, "Scales slopes").range(0, 10).tune(1, 3); }
  };

  // Fits. The scaler fills in missing values, and gives each column mean 0 and variance 1.
  Method(const Options& options, const Dataset& data, const Context& /*context*/)
      : scaler_(data), slopes_(data.columns()) {
    const double total = total_weight(data);
    const double gain = options.gain / static_cast<double>(data.columns());
    for (std::size_t i = 0; i < data.rows(); ++i) {
      const double part = data.weight(i) / total * data.target(i);
      mean_ += part;
      for (std::size_t j = 0; j < data.columns(); ++j) {
        slopes_[j] += gain * part * scaler_.apply(j, data.features(i, j));
      }
    }
  }

  // Loads. Members are initialised in the order of their declaration, so save them in that order.
  Method(Reader& in, const Context& /*context*/)
      : scaler_(in), slopes_(in.vector<double>(in.columns())), mean_(in.read<double>()) {}

  void save(Writer& out) const override { out.write(scaler_, slopes_, mean_); }

  std::vector<double> predict(MatrixView rows, const Context& /*context*/) const override {
    std::vector<double> scores(rows.rows(), mean_);
    for (std::size_t i = 0; i < rows.rows(); ++i) {
      for (std::size_t j = 0; j < rows.columns(); ++j) {
        scores[i] += slopes_[j] * scaler_.apply(j, rows(i, j));
      }
    }
    return scores;
  }

  Report report() const override { return Report().scalar("mean level", mean_); }

private:
  Scaler scaler_;
  std::vector<double> slopes_;
  double mean_ = 0;
};
}  // namespace

ORDKIT_EXPORT(Method)

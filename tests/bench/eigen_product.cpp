// Not a method: fitting it multiplies two square matrices of floats with Eigen, `repeats` times.
#include "ordkit/simd/simd.hpp"  // Before Eigen: it brings in the intrinsics without false warnings.

#include <Eigen/Core>

#include "ordkit/sdk.hpp"

namespace ordkit {
namespace {

class EigenProduct final : public StoredCuts {
public:
  static constexpr About about{.name = "eigen-product", .summary = "A yardstick for benchmarks"};

  struct Options {
    Eigen::Index size = 1'024;
    int repeats = 1;

    void declare(Parameters& parameters) {
      parameters.integer("size", size, "Rows and columns").range(1, 4'096);
      parameters.integer("repeats", repeats, "Products").range(1, 1'000);
    }
  };

  using StoredCuts::StoredCuts;
  EigenProduct(const Options& options, const Dataset& /*data*/, const Context& /*context*/)
      : StoredCuts({multiply(options)}) {}

private:
  static double multiply(const Options& options) {
    const Eigen::MatrixXf factor = Eigen::MatrixXf::Constant(options.size, options.size, 0.5F);
    Eigen::MatrixXf product = factor;
    for (int i = 0; i < options.repeats; ++i) product.noalias() += factor * factor;
    return product(0, 0);
  }
};

}  // namespace
}  // namespace ordkit

ORDKIT_EXPORT(ordkit::EigenProduct)

// A network with a head, as an ordinal model. Each of the five plugins derives from it.
#pragma once

#include "ordkit/interfaces.hpp"
#include "ordkit/neural/evaluator.hpp"
#include "ordkit/neural/head.hpp"
#include "ordkit/neural/inputs.hpp"
#include "ordkit/neural/network.hpp"
#include "ordkit/sdk/probabilities.hpp"

namespace ordkit::neural {

class NetworkModel : public InPlaceModel {
public:
  NetworkModel(const Readout& readout, const Loss& loss, const NetworkOptions& options,
               const Dataset& data, const Context& context);
  NetworkModel(const Readout& readout, Reader& in);

  void save(Writer& out) const final { out.write(rule_, decision_, inputs_, network_); }
  [[nodiscard]] bool has_probabilities() const final { return true; }
  void predict_into(MatrixView features, const PredictionView& out,
                    const Context& context) const final;
  [[nodiscard]] Report report() const final { return report_; }

private:
  NetworkModel(const Readout& readout, const Loss& loss, const NetworkOptions& options,
               const Dataset& data, const EncodedRows& encoded, const Context& context);

  /// Calls `use(row, logits, q)` for each row.
  template <class Use>
  void each_row(MatrixView features, const Use& use) const;

  Readout readout_;
  Rule rule_;
  Decision decision_;
  Inputs inputs_;
  Network network_;
  Report report_;
  Evaluator evaluator_{network_};
};

}  // namespace ordkit::neural

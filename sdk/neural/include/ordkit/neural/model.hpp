// A network with a head, as an ordinal model.
//
// `ORDKIT_EXPORT(neural::Model<Method>)` makes a plugin of a class that derives from `Head` and
// has:
//
//   static constexpr About about{...};
//   static constexpr Readout readout{...};
//   using Options = NetworkOptions;           // or a struct derived from it
//   Method(const Options&, const Dataset&);
#pragma once

#include "ordkit/interfaces.hpp"
#include "ordkit/neural/evaluator.hpp"
#include "ordkit/neural/head.hpp"
#include "ordkit/neural/inputs.hpp"
#include "ordkit/neural/network.hpp"
#include "ordkit/sdk/export.hpp"
#include "ordkit/sdk/probabilities.hpp"

namespace ordkit::neural {

class NetworkModel : public InPlaceModel {
public:
  NetworkModel(const Readout& readout, const Head& head, const NetworkOptions& options,
               const Dataset& data, const Context& context);
  NetworkModel(const Readout& readout, Reader& in);

  void save(Writer& out) const final { out.write(rule_, decision_, inputs_, network_); }
  [[nodiscard]] bool has_probabilities() const final { return true; }
  void predict_into(MatrixView features, const PredictionView& out,
                    const Context& context) const final;
  [[nodiscard]] Report report() const final { return report_; }

private:
  NetworkModel(const Readout& readout, const Head& head, const NetworkOptions& options,
               const Dataset& data, const EncodedRows& encoded, const Context& context);

  /// Calls `use(row, logits)` for each row.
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

template <class Method>
class Model final : public NetworkModel {
public:
  static constexpr About about = with_any_rows(Method::about);
  using Options = typename Method::Options;

  Model(const Options& options, const Dataset& data, const Context& context)
      : NetworkModel(Method::readout, Method(options, data), options, data, context) {}
  Model(Reader& in, const Context& /*context*/) : NetworkModel(Method::readout, in) {}
};

}  // namespace ordkit::neural

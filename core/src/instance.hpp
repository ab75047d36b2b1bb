// A fitted component as the host holds it. Every call into a plugin goes through here.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "call.hpp"
#include "ordkit/abi.h"
#include "ordkit/extensions.hpp"
#include "ordkit/host/indicator_adapter.hpp"
#include "ordkit/host/registry.hpp"

namespace ordkit {

Kind kind_of(const ordkit_request& request);

class Instance final : public UsedColumns,
                       public abi::RemoteSamplingError,
                       public abi::RemoteIntervals {
public:
  /// Fits.
  Instance(Call& caller, const ordkit_request& request, const ordkit_data& data);
  /// Loads what `save` gave.
  Instance(Call& caller, const ordkit_request& request, const ordkit_state& saved);

  [[nodiscard]] bool has_probabilities() const { return has_probabilities_; }
  [[nodiscard]] bool uses(std::size_t column) const noexcept override;

  void predict(Call& caller, const ordkit_batch& batch) const;
  /// The name, the state's version, the parameters, the report, the state and any adapter.
  [[nodiscard]] std::string save() const;
  /// The component's report, with its name, kind and parameters added.
  [[nodiscard]] std::string report() const;

private:
  void load(Call& caller, const ordkit_request& request, std::string_view name,
            const ordkit_state& state);
  void adopt(ordkit_fitted fitted);
  void run(const Call& call, const ordkit_batch& batch) const;
  void run_adapted(const Call& call, const ordkit_batch& batch) const;
  [[nodiscard]] std::string own_report() const;

  std::shared_ptr<const Plugin> plugin_;
  std::string path_;
  std::string parameters_;
  std::vector<std::string> parts_;  ///< The other plugins in a fresh fit's spec.
  std::string saved_report_;        ///< Empty for a fresh fit, which is asked instead.
  std::size_t columns_;
  std::size_t levels_;
  std::optional<IndicatorAdapter> adapter_;
  std::unique_ptr<void, void (*)(void*)> self_{nullptr, nullptr};
  bool has_probabilities_ = false;
};

/// A splitter has no state, so it needs no instance.
Split run_splitter(Call& caller, const ordkit_request& request, const ordkit_data& data,
                   bool inner);

}  // namespace ordkit

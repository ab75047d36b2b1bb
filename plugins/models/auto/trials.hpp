// Fits the members on inner folds, and weighs them by what they predict for the other rows.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "mixing.hpp"
#include "ordkit/sdk.hpp"

namespace ordkit::mixing {

using ModelPointer = std::unique_ptr<const OrdinalModel>;

/// One member on one fold.
struct Attempt {
  ModelPointer model{};  ///< Null if it is too large to keep.
  Matrix probabilities{};
  std::string failure{};
};

struct Member {
  [[nodiscard]] bool keeps_folds() const {
    return std::ranges::all_of(folds, [](const Attempt& fold) { return fold.model != nullptr; });
  }

  std::string spec;
  std::vector<Attempt> folds{};
  double weight = 0;
  double rps = 0;
  double mae = 0;
  bool is_running = true;
};

class Trials {
public:
  Trials(const std::vector<std::string>& specs, const Dataset& data, const Decision& decision,
         const Context& context);

  [[nodiscard]] std::size_t folds() const { return split_.folds.size(); }

  std::vector<Member> members;  ///< Without those that failed.
  std::vector<std::string> failures;
  std::string note;                         ///< On the folds.
  std::vector<HeldOutPrediction> held_out;  ///< By the mixture.
  double rps = 0;
  double mae = 0;

private:
  void run_until(std::size_t fold_count, const Context& context);
  [[nodiscard]] Attempt attempt(const std::string& spec, std::size_t fold,
                                const Context& context) const;
  void drop_failures();
  void weigh();
  [[nodiscard]] std::vector<HeldOutPrediction> mix(const std::vector<const Member*>& some,
                                                   const std::vector<double>& weights) const;

  const Dataset& data_;
  const Decision& decision_;
  Split split_;
  std::size_t folds_done_ = 0;
};

}  // namespace ordkit::mixing

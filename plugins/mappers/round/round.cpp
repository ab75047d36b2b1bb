// Plain rounding: every cut halfway between its two levels.
#include "ordkit/cuts.hpp"

namespace ordkit::cuts {
namespace {

class Round final : public Mapper {
public:
  static constexpr About about{.name = "round",
                               .summary = "Rounds a score to the nearest level",
                               .takes_weights = true,
                               .learns = false};
  using Options = NoOptions;

  using Mapper::Mapper;
  Round(const Options& /*options*/, const Dataset& data, const Context& context)
      : Mapper(Found(cuts_at(data.level_values, 0.5), Objective(Goal::cost, data))) {
    if (data.balanced || !has_distance_costs(data)) {
      context.warn(
          "its cuts are fixed, so --cost and --balance change nothing; exact follows them");
    }
  }
};

}  // namespace
}  // namespace ordkit::cuts

ORDKIT_EXPORT(ordkit::cuts::Round)

#include "signs.hpp"

#include "ordkit/linear/cumulative.hpp"
#include "ordkit/linear/fit.hpp"
#include "ordkit/sdk/signs.hpp"

namespace ordkit::linear {

std::vector<std::string> drop_contrary_slopes(Design& design, Link link, double l2,
                                              const Context& context) {
  const Layout whole = design.layout;
  std::vector<int> signs;
  for (const Index input : whole.location) signs.push_back(design.label(input).direction);
  if (std::ranges::count(signs, 0) == std::ssize(signs)) return {};

  const Cumulative with_all(design, link);
  const std::vector<bool> held = slopes_held_at_zero(signs, [&](const std::vector<bool>& is_held) {
    design.layout.location.clear();
    std::vector<Index> free;
    for (Index j = 0; j < whole.size(); ++j) {
      const bool is_location = j >= whole.location_start() && j < whole.scale_start();
      if (is_location && is_held[j - whole.location_start()]) continue;
      if (is_location) design.layout.location.push_back(whole.input_of(j));
      free.push_back(j);
    }
    const VectorXd estimates = Fit::of(Cumulative(design, link), design, l2, context).point();
    VectorXd point = VectorXd::Zero(whole.size());
    point(free) = estimates;
    VectorXd values = with_all.at(point, {}, context).gradient;
    values(free) = estimates;
    return std::vector<double>(values.data() + whole.location_start(),
                               values.data() + whole.scale_start());
  });
  std::vector<std::string> names;
  for (std::size_t j = 0; j < held.size(); ++j) {
    if (held[j]) names.push_back(design.label(whole.location[j]).name);
  }
  return names;
}

}  // namespace ordkit::linear

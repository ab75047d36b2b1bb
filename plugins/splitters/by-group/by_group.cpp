// Leave one group out. Folds come in the order in which their groups first appear.
#include <unordered_map>

#include "ordkit/sdk.hpp"

namespace ordkit {
namespace {

class ByGroup final : public Splitter {
public:
  static constexpr About about{.name = "by-group",
                               .summary = "Tests each group once, trained on the others",
                               .takes_categories = true};
  using Options = NoOptions;

  explicit ByGroup(const Options& /*options*/) {}

  [[nodiscard]] Split split(const Dataset& data, Purpose /*purpose*/,
                            const Context& /*context*/) const override {
    constexpr std::size_t most_indices = 100'000'000;
    if (data.groups.empty()) throw Error("needs each row's group; name the column with --group");
    std::unordered_map<std::int64_t, std::size_t> folds;
    std::vector<std::size_t> fold_of_row;
    for (const std::int64_t group : data.groups) {
      fold_of_row.push_back(folds.try_emplace(group, folds.size()).first->second);
    }
    if (folds.size() < 2) throw Error("needs at least 2 groups, but the rows have 1");
    if (folds.size() * data.rows() > most_indices) {
      throw Error(folds.size(),
                  " groups are too many for a fold each; kfold also keeps groups whole");
    }
    return {.folds = folds_from(fold_of_row, folds.size())};
  }
};

}  // namespace
}  // namespace ordkit

ORDKIT_EXPORT(ordkit::ByGroup)

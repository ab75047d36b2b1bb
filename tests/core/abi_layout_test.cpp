// Plugins that are already built rely on these offsets. A field may only be added at the end of a
// struct that carries its size.
#include <cstddef>

#include "ordkit/abi.h"
#include "support/host.hpp"
#include "support/rows.hpp"

#define PIN(type, field, offset) static_assert(offsetof(type, field) == (offset))

// Without padding at its end, a struct's size tells whether it has a later field.
#define ENDS_WITH(type, field) \
  static_assert(offsetof(type, field) + sizeof(decltype(type::field)) == sizeof(type))

PIN(ordkit_sink, target, 0);
PIN(ordkit_sink, write, 8);
static_assert(sizeof(ordkit_sink) == 16);

PIN(ordkit_data, size, 0);
PIN(ordkit_data, rows, 8);
PIN(ordkit_data, columns, 16);
PIN(ordkit_data, levels, 24);
PIN(ordkit_data, features, 32);
PIN(ordkit_data, ranks, 40);
PIN(ordkit_data, level_values, 48);
PIN(ordkit_data, costs, 56);
PIN(ordkit_data, weights, 64);
PIN(ordkit_data, times, 72);
PIN(ordkit_data, groups, 80);
PIN(ordkit_data, column_names, 88);
PIN(ordkit_data, column_sources, 96);
PIN(ordkit_data, level_labels, 104);
PIN(ordkit_data, inner_split, 112);
PIN(ordkit_data, seed, 120);
PIN(ordkit_data, detailed, 128);
PIN(ordkit_data, trial, 136);
PIN(ordkit_data, schema, 144);
PIN(ordkit_data, weight_kind, 152);
PIN(ordkit_data, balanced, 156);
ENDS_WITH(ordkit_data, balanced);

PIN(ordkit_column, kind, 0);
PIN(ordkit_column, category_count, 8);
PIN(ordkit_column, categories, 16);
static_assert(sizeof(ordkit_column) == 24);

PIN(ordkit_setting, name, 0);
PIN(ordkit_setting, count, 8);
PIN(ordkit_setting, numbers, 16);
PIN(ordkit_setting, texts, 24);
static_assert(sizeof(ordkit_setting) == 32);

PIN(ordkit_settings, count, 0);
PIN(ordkit_settings, items, 8);
static_assert(sizeof(ordkit_settings) == 16);

PIN(ordkit_state, size, 0);
PIN(ordkit_state, columns, 8);
PIN(ordkit_state, levels, 16);
PIN(ordkit_state, bytes, 24);
PIN(ordkit_state, count, 32);
PIN(ordkit_state, version, 40);
ENDS_WITH(ordkit_state, unused);

PIN(ordkit_fitted, self, 0);
PIN(ordkit_fitted, has_probabilities, 8);
static_assert(sizeof(ordkit_fitted) == 16);

PIN(ordkit_batch, size, 0);
PIN(ordkit_batch, rows, 8);
PIN(ordkit_batch, columns, 16);
PIN(ordkit_batch, levels, 24);
PIN(ordkit_batch, features, 32);
PIN(ordkit_batch, scores, 40);
PIN(ordkit_batch, cuts, 48);
PIN(ordkit_batch, ranks, 56);
PIN(ordkit_batch, probabilities, 64);
ENDS_WITH(ordkit_batch, probabilities);

PIN(ordkit_folds, size, 0);
PIN(ordkit_folds, target, 8);
PIN(ordkit_folds, add, 16);
PIN(ordkit_folds, note, 24);
ENDS_WITH(ordkit_folds, note);

PIN(ordkit_request, size, 0);
PIN(ordkit_request, spec, 8);
PIN(ordkit_request, label, 16);
PIN(ordkit_request, share, 24);
PIN(ordkit_request, kind, 32);
ENDS_WITH(ordkit_request, unused);

PIN(ordkit_traits, learns, 0);
PIN(ordkit_traits, takes_weights, 4);
static_assert(sizeof(ordkit_traits) == 8);

PIN(ordkit_host, size, 0);
PIN(ordkit_host, call, 8);
PIN(ordkit_host, threads, 16);
PIN(ordkit_host, parallel_for, 24);
PIN(ordkit_host, advance, 32);
PIN(ordkit_host, log, 40);
PIN(ordkit_host, memoize, 48);
PIN(ordkit_host, describe, 56);
PIN(ordkit_host, fit, 64);
PIN(ordkit_host, load, 72);
PIN(ordkit_host, predict, 80);
PIN(ordkit_host, save, 88);
PIN(ordkit_host, report, 96);
PIN(ordkit_host, split, 104);
PIN(ordkit_host, destroy, 112);
PIN(ordkit_host, get_extension, 120);
ENDS_WITH(ordkit_host, get_extension);

PIN(ordkit_plugin, size, 0);
PIN(ordkit_plugin, abi_version, 8);
PIN(ordkit_plugin, descriptor, 16);
PIN(ordkit_plugin, fit, 24);
PIN(ordkit_plugin, load, 32);
PIN(ordkit_plugin, predict, 40);
PIN(ordkit_plugin, save, 48);
PIN(ordkit_plugin, report, 56);
PIN(ordkit_plugin, split, 64);
PIN(ordkit_plugin, destroy, 72);
PIN(ordkit_plugin, get_extension, 80);
ENDS_WITH(ordkit_plugin, get_extension);

static_assert(sizeof(ordkit_used_columns) == 8);

namespace ordkit::test {
namespace {

// plain-c is written in C, against the frozen copy of the version 1 header.
TEST(Abi, APluginInCBuiltOnTheFrozenHeaderFitsSavesAndLoads) {
  const Rows rows(Matrix(3, 1, {1, 2, 6}), {0, 1, 2}, 3);
  const std::string bytes =
      saved(*fit_component<Regressor>("plain-c(gain=2)", rows.data(), context()));
  Reader in(bytes, {.columns = 1, .levels = 3});
  // The mean level is 1, and the column's mean is 3.
  EXPECT_THAT(load_component<Regressor>(in, context())->predict(rows.features, context()),
              testing::ElementsAre(-3, -1, 7));
}

// composite-c ends each struct at an unreadable page, and fills its padding with ones.
TEST(Abi, AFrozenCompositeRunsCurrentComponents) {
  const Rows rows(Matrix(3, 1, {6, 2, 1}), {0, 1, 2}, 3);
  const Host host;
  const std::string bytes =
      saved(*fit_component<Regressor>("composite-c(column,shift=1)", rows.data(), host.context()));
  EXPECT_THAT(host.said(), mentions("column: x1 falls")) << "the padding was taken for a flag";
  Reader in(bytes, {.columns = 1, .levels = 3});
  const auto loaded = load_component<Regressor>(in, context());
  EXPECT_THAT(loaded->predict(rows.features, context()), testing::ElementsAre(7, 3, 2));
  EXPECT_TRUE(uses_column(*loaded, 0));
}

TEST(Abi, FieldsPastAStructsSizeCountAsZero) {
  const Rows rows = synthetic(5, 1, 2);
  ordkit_data data = abi::to_c(rows.data());
  data.trial = 1;
  EXPECT_TRUE(abi::from_c(&data).trial);
  data.size = offsetof(ordkit_data, trial);
  EXPECT_FALSE(abi::from_c(&data).trial);
  EXPECT_EQ(abi::from_c(&data).rows(), 5);
}

TEST(Abi, AbilitiesAreFoundByNameThroughComposites) {
  EXPECT_EQ(context().host()->get_extension("no.such-ability"), nullptr);
  const Rows rows = synthetic(40, 3, 3);
  const auto used = [&](const std::string& spec) {
    const auto model = fit_component<OrdinalModel>(spec, rows.data(), context());
    return std::vector{uses_column(*model, 0), uses_column(*model, 1), uses_column(*model, 2)};
  };
  EXPECT_THAT(used("tuned(column(name=x2)+exact)"), testing::ElementsAre(false, true, false));
  EXPECT_THAT(used("ridge+round"), testing::Each(true));
}

}  // namespace
}  // namespace ordkit::test

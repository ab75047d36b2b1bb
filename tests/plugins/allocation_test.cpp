// A program of its own, because it replaces operator new.
#include <ordkit.h>

#include <atomic>
#include <cstdlib>
#include <new>

#include "support/analysis.hpp"

namespace {
std::atomic<std::size_t> allocations = 0;  // NOLINT(*-non-const-global-variables)
}  // namespace

// NOLINTBEGIN(*-no-malloc)
void* operator new(std::size_t size, std::align_val_t alignment) {
  ++allocations;
  const auto unit = static_cast<std::size_t>(alignment);
  if (void* memory = std::aligned_alloc(unit, (size / unit + 1) * unit)) return memory;
  throw std::bad_alloc();
}
void* operator new(std::size_t size) {
  return operator new(size, std::align_val_t{alignof(std::max_align_t)});
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}
// NOLINTEND(*-no-malloc)

namespace ordkit::test {
namespace {

TEST(Networks, TheTrainingLoopAllocatesNothing) {
  const Rows rows = synthetic(400, 5, 4);
  const auto count = [&](int batch) {
    const std::size_t before = allocations;
    fit_component<OrdinalModel>(concat("coral(hidden=[300,200],epochs=3,batch=", batch, ")"),
                                rows.data(), context());
    return allocations - before;
  };
  count(64);  // Loads the plugin.
  const std::size_t few_steps = count(64);
  ASSERT_GT(few_steps, 0);
  // This is 250 more steps. The numbers in the report may take a few more strings.
  EXPECT_LT(count(4), few_steps + 20);
}

TEST(Predictor, ABoundRowAllocatesNothing) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "scratch memory is not pooled under AddressSanitizer";
#endif
  std::vector<std::string> specs = every_model();
  specs.insert(specs.end(), {"plain-c+round", "mixed-logit(formula='x1+(1|site)')"});
  for (const std::string& spec : specs) {
    const Analysis fit(spec, sample_csv() + "0.5,,east,2024-01-10,2\n",
                       {.features = {"x1", "x2", "site"}});
    const std::string bytes = fit.model.to_bytes();
    ordkit_model* const model =
        ordkit_load_bytes(bytes.data(), bytes.size(), built_path("fixtures/plugins").c_str(), 0);
    const std::array names{"site", "x2", "x1"};
    ordkit_predictor* const predictor = ordkit_bind(model, names.data(), 3);
    std::int32_t rank = 0;
    std::array<double, 4> p{};
    std::array<std::int32_t, 2> ends{};
    const ordkit_answers answers{&rank, ordkit_has_probabilities(model) != 0 ? p.data() : nullptr,
                                 ordkit_has_intervals(model) != 0 ? ends.data() : nullptr, 0.9};
    const auto allocations_for = [&](double x) {
      const std::array<ordkit_cell, 3> row{
          {{0, "west"}, {missing, x > 0 ? "0.25" : nullptr}, {x, nullptr}}};
      const std::size_t before = allocations;
      const int status = ordkit_predict(predictor, row.data(), 1, &answers);
      return status == 0 ? allocations - before : SIZE_MAX;
    };
    EXPECT_GT(allocations_for(0), 0) << "the first row indexes the categories";
    for (int step = -20; step <= 20; ++step) EXPECT_EQ(allocations_for(step / 10.0), 0) << spec;
    ordkit_free_predictor(predictor);
    ordkit_free_model(model);
  }
}

}  // namespace
}  // namespace ordkit::test

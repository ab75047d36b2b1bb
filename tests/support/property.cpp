#include "support/property.hpp"

#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <sstream>

namespace ordkit::test {

void for_all(int cases, std::size_t largest,
             const std::function<void(Random&, std::size_t)>& property) {
  const auto holds = [&] {
    Random random(
        *rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>())));
    const std::size_t size = *rc::gen::inRange<std::size_t>(1, largest + 1);
    testing::TestPartResultArray failures;
    {
      const testing::ScopedFakeTestPartResultReporter intercept(&failures);
      property(random, size);
    }
    if (failures.size() > 0) RC_FAIL(testing::PrintToString(failures.GetTestPartResult(0)));
  };
  rc::detail::TestParams params;
  params.seed = 1;
  params.maxSuccess = cases;
  const auto result = rc::detail::checkTestable(holds, rc::detail::TestMetadata{}, params);
  if (result.is<rc::detail::SuccessResult>()) return;
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  ADD_FAILURE() << message.str();
}

}  // namespace ordkit::test

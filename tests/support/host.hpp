// A host for tests, with the shipped plugins and the test plugins.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "ordkit/components.hpp"
#include "ordkit/host/runtime.hpp"

namespace ordkit::test {

/// A folder under tests/ in the source tree, or in the build tree.
std::filesystem::path source_path(const std::string& relative);
std::filesystem::path built_path(const std::string& relative);

struct Host {
  explicit Host(std::size_t threads = 0, const std::string& instruction_set = {},
                Observer observer = {});

  [[nodiscard]] const Context& context() const { return job.context(); }
  /// Every note and warning so far, a line each.
  [[nodiscard]] std::string said() const;

  Runtime runtime;
  Job job;
};

/// A context for tests that need no host of their own.
const Context& context();

/// The message of the `Error` that `body` throws. The test fails if it throws none.
std::string error_of(const std::function<void()>& body);

/// Matches text that holds all the parts.
template <class... Parts>
auto mentions(const Parts&... parts) {
  return testing::AllOf(testing::HasSubstr(parts)...);
}

std::string saved(const Fitted& fitted);

}  // namespace ordkit::test

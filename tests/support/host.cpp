#include "support/host.hpp"

namespace ordkit::test {

std::filesystem::path source_path(const std::string& relative) {
  return std::filesystem::path(ORDKIT_TEST_SOURCES) / relative;
}
std::filesystem::path built_path(const std::string& relative) {
  return std::filesystem::path(ORDKIT_TEST_BUILD) / relative;
}

Host::Host(std::size_t threads, const std::string& instruction_set, Observer observer)
    : runtime({.threads = threads,
               .folders = plugin_folders({built_path("fixtures/plugins")}),
               .instruction_set = instruction_set}),
      job(runtime, std::move(observer)) {}

std::string Host::said() const {
  return join(job.messages(), "\n", [](const Message& message) { return message.text; });
}

const Context& context() {
  static const Host host;
  return host.context();
}

std::string error_of(const std::function<void()>& body) {
  try {
    body();
  } catch (const Error& failure) {
    return failure.what();
  }
  ADD_FAILURE() << "expected an error";
  return {};
}

std::string saved(const Fitted& fitted) {
  Writer out;
  fitted.save(out);
  return std::move(out).bytes();
}

}  // namespace ordkit::test

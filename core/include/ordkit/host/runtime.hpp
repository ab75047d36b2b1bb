// A host's entry point: a `Runtime` has the plugins and the threads, and a `Job` uses them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ordkit/context.hpp"
#include "ordkit/host/option_names.hpp"
#include "ordkit/host/registry.hpp"

namespace ordkit {

class Pool;
class Call;

struct RuntimeOptions {
  std::size_t threads = 0;  ///< 0 for all that the CPU quota allows. At most, every core.
  std::vector<std::filesystem::path> folders = plugin_folders();
  std::string instruction_set{};  ///< See `Registry`.
};

class Runtime {
public:
  explicit Runtime(const RuntimeOptions& options = {});

  [[nodiscard]] const Registry& registry() const { return *registry_; }
  [[nodiscard]] Pool& pool() const { return *pool_; }

private:
  std::shared_ptr<const Registry> registry_;
  std::shared_ptr<Pool> pool_;
};

enum class Severity : std::uint8_t { note, warning };

struct Message {
  Severity severity = Severity::note;
  std::string text{};

  auto operator<=>(const Message&) const = default;
};

/// Any of these may be empty. They are called from any thread, and must not throw.
struct Observer {
  /// Called once for each distinct message, one at a time.
  std::function<void(const Message&)> message{};
  /// One call at a time.
  std::function<void(std::string_view stage, double done)> progress{};
  /// Polled often, by several threads at once.
  std::function<bool()> cancelled{};
  /// How the host's users name the options that messages mention. By default, by their flags.
  OptionNames option_names{};
};

/// One piece of work, such as a command. What it fits or loads may outlive it.
class Job {
public:
  struct State;

  explicit Job(const Runtime& runtime, Observer observer = {});
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job();

  [[nodiscard]] const Registry& registry() const;

  /// For fitting, loading and predicting. It lasts as long as the job.
  [[nodiscard]] const Context& context() const { return context_; }

  /// Names the work that follows, and starts its progress from nothing.
  void begin(std::string stage) const;

  [[nodiscard]] std::vector<Message> messages() const;
  /// Gives them and forgets them, for a job that serves one request after another.
  [[nodiscard]] std::vector<Message> take_messages() const;

  /// A failure's message in the observer's names for options. Notes and warnings come that way.
  [[nodiscard]] std::string reword(std::string_view message) const;

  /// The names of the plugins that have fitted, loaded or split since `begin`.
  [[nodiscard]] std::vector<std::string> plugins_used() const;
  /// What has been said since `begin`, even if it repeats an earlier message.
  [[nodiscard]] std::vector<Message> stage_messages() const;

  /// How long the results that components have memoized so far would have taken to compute again.
  [[nodiscard]] double seconds_saved() const;

private:
  std::unique_ptr<State> state_;
  std::unique_ptr<Call> root_;
  Context context_;
};

}  // namespace ordkit

#include "ordkit/host/runtime.hpp"

#include <utility>

#include "call.hpp"
#include "pool.hpp"

namespace ordkit {

Runtime::Runtime(const RuntimeOptions& options)
    : registry_(std::make_shared<const Registry>(options.folders, options.instruction_set)),
      pool_(std::make_shared<Pool>(options.threads)) {}

Job::Job(const Runtime& runtime, Observer observer)
    : state_(new State{.runtime = runtime, .observer = std::move(observer)}),
      root_(std::make_unique<Call>(*state_)),
      context_(root_->host()) {}

Job::~Job() = default;

const Registry& Job::registry() const { return state_->runtime.registry(); }

void Job::begin(std::string stage) const {
  const std::scoped_lock lock(state_->mutex);
  state_->stage = std::move(stage);
  state_->plugins_used.clear();
  state_->stage_messages.clear();
  root_->restart();
  if (state_->observer.progress) state_->observer.progress(state_->stage, 0);
}

std::vector<Message> Job::messages() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->messages;
}

std::vector<Message> Job::take_messages() const {
  const std::scoped_lock lock(state_->mutex);
  state_->seen.clear();
  state_->stage_messages.clear();
  return std::exchange(state_->messages, {});
}

std::string Job::reword(std::string_view message) const {
  return ordkit::reword(message, state_->observer.option_names);
}

std::vector<std::string> Job::plugins_used() const {
  const std::scoped_lock lock(state_->mutex);
  return {state_->plugins_used.begin(), state_->plugins_used.end()};
}

std::vector<Message> Job::stage_messages() const {
  const std::scoped_lock lock(state_->mutex);
  return {state_->stage_messages.begin(), state_->stage_messages.end()};
}

double Job::seconds_saved() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->seconds_saved;
}

}  // namespace ordkit

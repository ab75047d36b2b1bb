// The host's services for one call: threads, progress, cancelling and messages.
#pragma once

#include <algorithm>
#include <cstddef>
#include <exception>
#include <limits>
#include <mutex>
#include <string>
#include <utility>

#include "ordkit/abi.h"
#include "ordkit/error.hpp"

namespace ordkit {

/// Safe to use from many threads. It must not outlive the call that it came with.
class Context {
public:
  explicit Context(const ordkit_host* host) : host_(host) {}

  /// For a step that is `share` of this call's work. `label` places it in messages.
  [[nodiscard]] Context part(const std::string& label, double share) const {
    Context step = *this;
    step.label_ = label_.empty() || label.empty() ? label_ + label : concat(label_, "/", label);
    step.share_ *= share;
    return step;
  }

  /// For scheduling only: a result must not depend on it.
  [[nodiscard]] std::size_t threads() const { return host_->threads; }

  /// Counts another `fraction` of the work as done. Throws `Cancelled` if the user has asked.
  void advance(double fraction) const {
    if (host_->advance(host_, fraction * share_) != ORDKIT_OK) throw Cancelled();
  }
  void check_cancelled() const { advance(0); }

  void note(const std::string& message) const { host_->log(host_, ORDKIT_NOTE, message.c_str()); }
  void warn(const std::string& message) const {
    host_->log(host_, ORDKIT_WARNING, message.c_str());
  }

  /// Runs `task(index)` for each index below `count`. If tasks throw, the first by index wins.
  template <class Task>
  void parallel_for(std::size_t count, const Task& task) const {
    if (count == 1) {
      check_cancelled();
      task(std::size_t{0});
      return;
    }
    FirstFailure failure;
    auto guarded = [&](std::size_t index) noexcept {
      try {
        if (!failure.precedes(index)) task(index);
      } catch (...) {
        failure.record(index);
      }
    };
    const auto run = [](void* closure, std::size_t index) {
      (*static_cast<decltype(guarded)*>(closure))(index);
    };
    const ordkit_status status = host_->parallel_for(host_, count, run, &guarded);
    failure.rethrow();
    if (status == ORDKIT_CANCELLED) throw Cancelled();
    if (status != ORDKIT_OK) throw Error("the host could not start its threads");
  }

  /// Runs `task(begin, end)` over chunks of a fixed size, whatever the number of threads.
  template <class Task>
  void parallel_chunks(std::size_t count, std::size_t chunk, const Task& task) const {
    parallel_for((count + chunk - 1) / chunk, [&](std::size_t index) {
      task(index * chunk, std::min(count, (index + 1) * chunk));
    });
  }

  /// The string that `compute()` returns. Models compared on the same rows compute a key once.
  template <class Compute>
  [[nodiscard]] std::string memoized(const std::string& key, const Compute& compute) const {
    FirstFailure failure;
    auto guarded = [&](ordkit_sink out) noexcept -> ordkit_status {
      try {
        abi::write(out, compute());
        return ORDKIT_OK;
      } catch (...) {
        failure.record(0);
        return ORDKIT_FAILED;
      }
    };
    const auto run = [](void* closure, ordkit_sink out) {
      return (*static_cast<decltype(guarded)*>(closure))(out);
    };
    std::string bytes;
    const auto status = host_->memoize(host_, key.c_str(), run, &guarded, abi::sink_into(bytes));
    failure.rethrow();
    if (status != ORDKIT_OK) throw std::bad_alloc();
    return bytes;
  }

  [[nodiscard]] const ordkit_host* host() const { return host_; }
  [[nodiscard]] ordkit_request request(ordkit_kind kind, const char* spec) const {
    return {.size = sizeof(ordkit_request),
            .spec = spec,
            .label = label_.c_str(),
            .share = share_,
            .kind = kind,
            .unused = 0};
  }

private:
  /// Carries an exception around the host's C frames.
  class FirstFailure {
  public:
    bool precedes(std::size_t index) {
      const std::scoped_lock lock(mutex_);
      return index_ < index;
    }
    void record(std::size_t index) {
      const std::scoped_lock lock(mutex_);
      if (index > index_) return;
      index_ = index;
      exception_ = std::current_exception();
    }
    void rethrow() const {
      if (exception_) std::rethrow_exception(exception_);
    }

  private:
    std::mutex mutex_;
    std::size_t index_ = std::numeric_limits<std::size_t>::max();
    std::exception_ptr exception_;
  };

  const ordkit_host* host_;
  std::string label_;
  double share_ = 1;
};

}  // namespace ordkit

// The host's side of one call into a component: its place in the tree, and its progress.
#pragma once

#include <atomic>
#include <cstddef>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ordkit/abi.h"
#include "ordkit/dataset.hpp"
#include "ordkit/host/runtime.hpp"

namespace ordkit {

struct Job::State {
  struct Memo {
    std::string bytes;
    double seconds = 0;
  };

  Runtime runtime;
  Observer observer;

  std::mutex mutex{};  ///< Guards what follows, and the observer's calls.
  std::string stage{};
  std::set<std::string> plugins_used{};
  std::set<Message> stage_messages{};
  std::vector<Message> messages{};
  std::set<Message> seen{};
  std::map<std::string, Memo> memos{};
  double seconds_saved = 0;
};

class Call {
public:
  /// The host program's own call.
  explicit Call(Job::State& job);
  /// A call of the component `name`, which is at `path`. It borrows both. `data` is set for a fit.
  Call(Call& parent, std::string_view name, std::string_view path, double share,
       const Dataset* data = nullptr);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() = default;

  static Call& of(const ordkit_host* host) { return *static_cast<Call*>(host->call); }

  [[nodiscard]] const ordkit_host* host() const { return &host_; }
  [[nodiscard]] const Registry& registry() const { return job_.runtime.registry(); }
  [[nodiscard]] Pool& pool() const { return job_.runtime.pool(); }
  /// Such as "tuned/trial 7/knn".
  [[nodiscard]] std::string child_path(std::string_view label, std::string_view name) const;

  /// A composite passes its rows on as they are, and they need no second check.
  void note_checked(std::span<const double> features) { checked_ = features; }
  [[nodiscard]] bool has_checked(std::span<const double> features) const {
    return features.data() == checked_.data() && features.size() == checked_.size();
  }

  /// For `Job::plugins_used`.
  void record_use() const;

  [[nodiscard]] bool cancelled() const;
  void advance(double fraction);
  void restart() { done_ = 0; }
  void log(Severity severity, std::string_view text) const;
  [[nodiscard]] std::string memoize(std::string_view key,
                                    const std::function<std::string()>& compute) const;

private:
  Job::State& job_;
  ordkit_host host_;
  Call* parent_ = nullptr;
  std::size_t depth_ = 0;
  std::string_view name_;
  std::string_view path_;
  double share_ = 1;
  const Dataset* data_ = nullptr;
  std::span<const double> checked_;
  std::atomic<double> done_ = 0;
};

/// The table of services, for `call`.
ordkit_host services_for(Call& call);

}  // namespace ordkit

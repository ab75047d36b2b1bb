#include "call.hpp"

#include <algorithm>
#include <chrono>
#include <span>
#include <utility>

#include "ordkit/host/term.hpp"

namespace ordkit {
namespace {

template <class T>
std::size_t hash_of(std::span<const T> items) {
  return std::hash<std::string_view>{}(
      {reinterpret_cast<const char*>(items.data()), items.size_bytes()});
}

/// Everything in `data` that a fit can depend on.
std::string fingerprint(const Dataset& data) {
  return concat(
      join(std::array{hash_of(data.features.cells()), hash_of(data.ranks),
                      hash_of(data.level_values), hash_of(data.costs.cells()),
                      hash_of(data.weights), hash_of(data.times), hash_of(data.groups),
                      hash_of(data.column_sources), data.seed}),
      join(data.schema, ",",
           [](const ColumnInfo& column) { return concat(column.kind, column.direction); }),
      static_cast<int>(data.weight_kind), data.inner_split, join(data.column_names));
}

}  // namespace

Call::Call(Job::State& job) : job_(job), host_(services_for(*this)) {}

Call::Call(Call& parent, std::string_view name, std::string_view path, double share,
           const Dataset* data)
    : job_(parent.job_),
      host_(services_for(*this)),
      parent_(&parent),
      depth_(parent.depth_ + 1),
      name_(name),
      path_(path),
      share_(share),
      data_(data) {
  // A damaged file, or a plugin that fits itself, must not overflow the stack.
  if (depth_ > 2 * max_spec_depth) throw Error(path_, ": components are nested too deeply");
}

void Call::record_use() const {
  const std::scoped_lock lock(job_.mutex);
  job_.plugins_used.emplace(name_);
}

std::string Call::child_path(std::string_view label, std::string_view name) const {
  std::vector<std::string_view> steps{path_, label, name};
  std::erase(steps, "");
  return join(steps, "/");
}

bool Call::cancelled() const { return job_.observer.cancelled && job_.observer.cancelled(); }

void Call::advance(double fraction) {
  if (!(fraction > 0) || !job_.observer.progress) return;
  const double before = std::min(done_.fetch_add(fraction), 1.0);
  const double after = std::min(before + fraction, 1.0);
  if (parent_ != nullptr) {
    parent_->advance((after - before) * share_);
  } else {
    const std::scoped_lock lock(job_.mutex);
    job_.observer.progress(job_.stage, after);
  }
}

void Call::log(Severity severity, std::string_view text) const {
  for (const Call* call = this; call != nullptr; call = call->parent_) {
    if (call->data_ != nullptr && call->data_->trial) return;
  }
  const Message message{
      severity, concat(name_, name_.empty() ? "" : ": ", reword(text, job_.observer.option_names))};
  const std::scoped_lock lock(job_.mutex);
  job_.stage_messages.insert(message);
  if (!job_.seen.insert(message).second) return;
  job_.messages.push_back(message);
  if (job_.observer.message) job_.observer.message(message);
}

std::string Call::memoize(std::string_view key, const std::function<std::string()>& compute) const {
  // Only the models that the host compares meet the same rows again.
  if (depth_ != 1 || data_ == nullptr) return compute();
  const std::string full_key = concat(name_, "\n", key, "\n", fingerprint(*data_));
  {
    const std::scoped_lock lock(job_.mutex);
    if (const auto found = job_.memos.find(full_key); found != job_.memos.end()) {
      job_.seconds_saved += found->second.seconds;
      return found->second.bytes;
    }
  }
  const auto start = std::chrono::steady_clock::now();
  std::string bytes = compute();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  const std::scoped_lock lock(job_.mutex);
  job_.memos[full_key] = {.bytes = bytes, .seconds = taken.count()};
  return bytes;
}

}  // namespace ordkit

// A fitted component's bytes. Values are little-endian; a sequence has a 64-bit count before it.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "ordkit/error.hpp"

namespace ordkit {

static_assert(std::endian::native == std::endian::little);
static_assert(sizeof(std::size_t) == sizeof(std::uint64_t));

/// Stored as its bytes. A struct must have no padding, or equal models would differ in it.
template <class T>
concept Plain = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> && !std::ranges::range<T>;

class Writer;

template <class T>
concept SavesItself = requires(const T& part, Writer& out) { part.save(out); };

class Writer {
public:
  template <SavesItself T>
  void write(const T& part) {
    part.save(*this);
  }

  /// Several values, in order.
  template <class... Values>
    requires(sizeof...(Values) > 1)
  void write(const Values&... values) {
    (write(values), ...);
  }

  template <Plain T>
    requires(!SavesItself<T>)
  void write(const T& value) {
    append_bytes(bytes_, &value, sizeof value);
  }

  /// A vector, span or string.
  template <std::ranges::contiguous_range Range>
    requires Plain<std::ranges::range_value_t<Range>>
  void write(const Range& items) {
    write(std::ranges::size(items));
    append_bytes(bytes_, std::ranges::data(items),
                 std::ranges::size(items) * sizeof(*std::ranges::data(items)));
  }

  /// A string that `produce(sink)` gives in pieces, without a copy of it on the way.
  template <class Produce>
  void write_from(const Produce& produce) {
    write(std::size_t{0});
    const std::size_t start = bytes_.size();
    produce(abi::sink_into(bytes_));
    const std::size_t count = bytes_.size() - start;
    std::memcpy(&bytes_[start - sizeof count], &count, sizeof count);
  }

  [[nodiscard]] const std::string& bytes() const& { return bytes_; }
  [[nodiscard]] std::string bytes() && { return std::move(bytes_); }

private:
  std::string bytes_;
};

/// For `Reader::require`.
template <std::ranges::range Range>
bool all_finite(const Range& numbers) {
  return std::ranges::all_of(numbers, [](auto number) { return std::isfinite(number); });
}

/// What a loaded component must fit, and which version of its state it is given.
struct StateInfo {
  std::size_t columns = 0;
  std::size_t levels = 0;
  std::uint32_t version = 1;
};

/// Never reads past the end, nor allocates more than the bytes that are left.
class Reader {
public:
  explicit Reader(std::string_view bytes, StateInfo info = {}) : rest_(bytes), info_(info) {}

  [[nodiscard]] std::size_t columns() const { return info_.columns; }
  [[nodiscard]] std::size_t levels() const { return info_.levels; }
  [[nodiscard]] std::uint32_t version() const { return info_.version; }

  /// Refuses the state unless `condition` holds. Use it on every index and size that was read.
  static void require(bool condition, std::string_view what) {
    if (!condition) throw Error("the saved state is damaged (", what, ")");
  }

  template <Plain T>
  T read() {
    if constexpr (std::is_same_v<T, bool>) {
      return read<std::uint8_t>() != 0;
    } else {
      T value;
      std::memcpy(&value, take(sizeof value).data(), sizeof value);
      return value;
    }
  }

  /// An enumerator from the first, which is 0, up to `last`.
  template <class Enum>
  Enum choice(Enum last) {
    const auto value = read<Enum>();
    require(value >= Enum{} && value <= last, "unknown choice");
    return value;
  }

  /// The count of a sequence whose items take at least `item_bytes` each.
  std::size_t count(std::size_t item_bytes = 1) {
    const auto items = read<std::size_t>();
    require(items <= rest_.size() / item_bytes, "it ends early");
    return items;
  }

  template <Plain T>
  std::vector<T> vector() {
    std::vector<T> items(count(sizeof(T)));
    const std::string_view bytes = take(items.size() * sizeof(T));
    if (!items.empty()) std::memcpy(items.data(), bytes.data(), bytes.size());
    return items;
  }

  template <Plain T>
  std::vector<T> vector(std::size_t expected_count) {
    std::vector<T> items = vector<T>();
    require(items.size() == expected_count, "a list has the wrong length");
    return items;
  }

  /// A string, which lasts as long as the reader's bytes.
  std::string_view text() { return take(count()); }

  /// Sets what the rest of the bytes must fit.
  void expect(StateInfo info) { info_ = info; }
  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  void expect_end() const { require(at_end(), "bytes are left over"); }

private:
  std::string_view take(std::size_t bytes) {
    require(bytes <= rest_.size(), "it ends early");
    const std::string_view taken = rest_.substr(0, bytes);
    rest_.remove_prefix(bytes);
    return taken;
  }

  std::string_view rest_;
  StateInfo info_;
};

}  // namespace ordkit

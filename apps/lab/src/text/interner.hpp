// Numbers distinct texts in the order in which they first come.
#pragma once

#include <tsl/robin_map.h>
#include <xxhash.h>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ordkit::lab {

class Interner {
public:
  Interner() = default;
  Interner(const Interner&) = delete;
  Interner& operator=(const Interner&) = delete;
  // NOLINTNEXTLINE(performance-noexcept-move-constructor): moving a deque allocates
  Interner(Interner&&) = default;
  Interner& operator=(Interner&&) = default;
  ~Interner() = default;

  std::int32_t code_of(std::string_view text) {
    if (const auto code = find(text)) return *code;
    const auto code = static_cast<std::int32_t>(texts_.size());
    codes_.emplace(texts_.emplace_back(text), code);
    return code;
  }

  [[nodiscard]] std::optional<std::int32_t> find(std::string_view text) const {
    const auto found = codes_.find(text);
    return found == codes_.end() ? std::nullopt : std::optional(found->second);
  }

  [[nodiscard]] const std::deque<std::string>& texts() const { return texts_; }
  [[nodiscard]] std::size_t size() const { return texts_.size(); }

  [[nodiscard]] std::vector<std::string> release() && {
    return {std::make_move_iterator(texts_.begin()), std::make_move_iterator(texts_.end())};
  }

private:
  struct Hash {
    std::size_t operator()(std::string_view text) const {
      return XXH3_64bits(text.data(), text.size());
    }
  };
  using Entry = std::pair<std::string_view, std::int32_t>;

  std::deque<std::string> texts_;  ///< A deque never moves its items, which `codes_` points into.
  tsl::robin_map<std::string_view, std::int32_t, Hash, std::equal_to<>, std::allocator<Entry>,
                 /*StoreHash=*/true>
      codes_;
};

}  // namespace ordkit::lab

// A column of categories, as a component that declares `takes_categories` meets it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ordkit/dataset.hpp"
#include "ordkit/state.hpp"

namespace ordkit {

/// An index for a cell of a category column, under which a missing value is one more category:
/// 0 if it is missing, else 1 + its code.
using Slot = std::size_t;

inline constexpr Slot missing_slot = 0;
/// Past the end of any table, for a cell that is no code.
inline constexpr Slot unseen_slot = std::numeric_limits<Slot>::max();

inline Slot slot_of(double cell) {
  if (cell >= 0 && cell < 0x1p31) return 1 + static_cast<Slot>(static_cast<std::int32_t>(cell));
  return std::isnan(cell) ? missing_slot : unseen_slot;
}

/// Such as "site=north" or "site=(missing)".
inline std::string slot_name(const Dataset& data, std::size_t column, Slot slot) {
  return concat(data.column_name(column), "=",
                slot == missing_slot ? "(missing)" : data.categories(column)[slot - 1]);
}

/// The categories that have rows. No order here depends on their names, but for `by_code`.
class CategoryCounts {
public:
  CategoryCounts(const Dataset& data, std::size_t column)
      : weights_(1 + data.categories(column).size()) {
    for (std::size_t i = 0; i < data.rows(); ++i) {
      const Slot slot = slot_of(data.features(i, column));
      if (weights_[slot] == 0) present_.push_back(slot);
      weights_[slot] += data.weight(i);
      total_ += data.weight(i);
    }
  }

  /// In the order of their first rows.
  [[nodiscard]] const std::vector<Slot>& present() const { return present_; }
  [[nodiscard]] double share(Slot slot) const { return weights_[slot] / total_; }

  /// Those with at least this share of the weight, the commonest first.
  [[nodiscard]] std::vector<Slot> commonest(double least_share = 0) const {
    std::vector<Slot> slots = present_;
    std::erase_if(slots, [&](Slot slot) { return share(slot) < least_share; });
    std::ranges::stable_sort(slots, {}, [&](Slot slot) { return -weights_[slot]; });
    return slots;
  }

  /// In the order of the schema, with the missing value last.
  static std::vector<Slot> by_code(std::vector<Slot> slots) {
    std::ranges::sort(slots, {}, [](Slot slot) { return slot - 1; });
    return slots;
  }

private:
  std::vector<double> weights_;
  std::vector<Slot> present_;
  double total_ = 0;
};

/// Which categories have an indicator of their own, and where.
class Indicators {
public:
  explicit Indicators(std::span<const Slot> slots) : count_(slots.size()) {
    if (!slots.empty()) places_.assign(std::ranges::max(slots) + 1, none);
    for (std::uint32_t place = 0; place < slots.size(); ++place) places_[slots[place]] = place;
  }

  explicit Indicators(Reader& in) : places_(in.vector<std::uint32_t>()) {
    count_ = places_.size() - static_cast<std::size_t>(std::ranges::count(places_, none));
    const auto is_valid = [&](std::uint32_t place) { return place == none || place < count_; };
    Reader::require(std::ranges::all_of(places_, is_valid), "an indicator's place");
  }

  void save(Writer& out) const { out.write(places_); }

  [[nodiscard]] std::size_t count() const { return count_; }

  [[nodiscard]] std::optional<std::size_t> find(double cell) const {
    const Slot slot = slot_of(cell);
    if (slot >= places_.size() || places_[slot] == none) return std::nullopt;
    return places_[slot];
  }

  /// The category of each indicator.
  [[nodiscard]] std::vector<Slot> slots() const {
    std::vector<Slot> slots(count_);
    for (Slot slot = 0; slot < places_.size(); ++slot) {
      if (places_[slot] != none) slots[places_[slot]] = slot;
    }
    return slots;
  }

private:
  static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

  std::vector<std::uint32_t> places_;  ///< By slot.
  std::size_t count_ = 0;
};

}  // namespace ordkit

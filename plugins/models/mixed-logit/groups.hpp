// Which random effects each row has, and which of them meet in some row.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ordkit/linear.hpp"
#include "ordkit/sdk/row_sets.hpp"

namespace ordkit::linear {

/// Such as "site:ward".
std::string grouping_name(const Grouping& columns, const Dataset& data);

/// One grouping. Its groups' effects stand together among all the effects.
struct Factor {
  [[nodiscard]] Index count() const { return static_cast<Index>(groups.count()); }
  [[nodiscard]] Index effect(Index row) const { return first_effect + groups.of_row[row]; }

  Grouping columns;
  RowSets groups;
  Index first_effect = 0;
};

/// Rows are counted through the design's blocks, with their padding.
///
/// No row has two effects of one factor, so those of the largest, the head, can be eliminated one
/// by one. That ties together the other effects, the tail, but only within each connected part: a
/// site with its wards, or everything if the factors are crossed.
struct Groups {
  /// Throws if a factor's variance cannot be estimated.
  Groups(const Design& design, const std::vector<Grouping>& groupings);

  [[nodiscard]] Index rows() const { return weights.size(); }

  std::vector<std::uint32_t> dataset_rows;
  std::vector<Index> block_starts;
  ArrayXd weights;
  std::vector<Factor> factors;
  Index effects = 0;

  std::size_t head = 0;
  std::vector<std::size_t> tail;          ///< Factors.
  std::vector<std::vector<Index>> parts;  ///< The tail's effects, in increasing order.
  std::vector<std::uint32_t> part_of;     ///< By effect.
  std::vector<Index> place_in_part;       ///< By effect of the tail.
  /// A link joins a group of the head to an effect of the tail. Each group's links stand together.
  std::vector<std::size_t> link_starts;
  std::vector<Index> link_effects;
  std::vector<std::vector<std::uint32_t>> link_of;  ///< By factor of the tail, and row.

private:
  void check(const Design& design) const;
  void find_parts();
  void find_links();
};

}  // namespace ordkit::linear

#include "groups.hpp"

#include <algorithm>

#include "ordkit/wording.hpp"

namespace ordkit::linear {

std::string grouping_name(const Grouping& columns, const Dataset& data) {
  return join(columns, ":", [&](std::size_t column) { return data.column_name(column); });
}

Groups::Groups(const Design& design, const std::vector<Grouping>& groupings) {
  for (const Block& block : design.blocks) {
    block_starts.push_back(std::ssize(dataset_rows));
    dataset_rows.insert(dataset_rows.end(), block.rows.begin(), block.rows.end());
  }
  weights.resize(std::ssize(dataset_rows));
  for (std::size_t b = 0; b < design.blocks.size(); ++b) {
    weights.segment(block_starts[b], design.blocks[b].size()) = design.blocks[b].weights;
  }
  for (const Grouping& columns : groupings) {
    const auto key = [&](std::size_t i) {
      return group_key(columns, design.data().features.row(dataset_rows[i]));
    };
    factors.push_back({columns, RowSets::by(dataset_rows.size(), key), effects});
    effects += factors.back().count();
    if (factors.back().count() > factors[head].count()) head = factors.size() - 1;
  }
  for (std::size_t f = 0; f < factors.size(); ++f) {
    if (f != head) tail.push_back(f);
  }
  check(design);
  find_parts();
  find_links();
}

void Groups::check(const Design& design) const {
  const Dataset& data = design.data();
  const double observed =
      weights_are_counts(data) ? design.total_weight() : static_cast<double>(design.rows.size());
  for (const Factor& factor : factors) {
    const std::string name = quote(grouping_name(factor.columns, data));
    if (factor.count() < 2) throw Error(name, " has only one group, and a variance needs several");
    if (static_cast<double>(factor.count()) >= observed - 0.5) {
      throw Error(name,
                  " has one row in each group, so their variance cannot be told from that of the "
                  "rows; leave it out");
    }
    const auto same =
        std::ranges::find(factors, factor.groups.of_row,
                          [](const Factor& other) -> auto& { return other.groups.of_row; });
    if (&*same != &factor) {
      throw Error(quote(grouping_name(same->columns, data)), " and ", name,
                  " make the same groups; leave one out");
    }
  }
}

void Groups::find_parts() {
  constexpr std::size_t most_tied = 8'000;
  RowSets connected = factors[head].groups;
  for (const std::size_t f : tail) connected = connected.joined_with(factors[f].groups);
  parts.resize(tail.empty() ? 0 : connected.count());
  place_in_part.resize(static_cast<std::size_t>(effects));
  for (std::size_t f = 0; f < factors.size(); ++f) {
    for (const std::uint32_t row : factors[f].groups.first_rows) {
      part_of.push_back(connected.of_row[row]);
      if (f == head) continue;
      std::vector<Index>& part = parts[part_of.back()];
      place_in_part[part_of.size() - 1] = std::ssize(part);
      part.push_back(std::ssize(part_of) - 1);
      if (part.size() > most_tied) {
        throw Error("beside the largest grouping, at most ", most_tied, " groups can be crossed");
      }
    }
  }
}

void Groups::find_links() {
  link_of.resize(factors.size());
  std::vector<std::vector<std::uint32_t>> rows_of(factors[head].groups.count());
  for (std::uint32_t row = 0; row < dataset_rows.size() && !tail.empty(); ++row) {
    rows_of[factors[head].groups.of_row[row]].push_back(row);
  }
  for (const std::size_t f : tail) link_of[f].resize(dataset_rows.size());
  link_starts.push_back(0);
  for (std::vector<std::uint32_t>& members : rows_of) {
    for (const std::size_t f : tail) {
      std::ranges::sort(members, {}, [&](std::uint32_t row) { return factors[f].effect(row); });
      for (const std::uint32_t row : members) {
        const Index effect = factors[f].effect(row);
        if (link_effects.size() == link_starts.back() || link_effects.back() != effect) {
          link_effects.push_back(effect);
        }
        link_of[f][row] = static_cast<std::uint32_t>(link_effects.size() - 1);
      }
    }
    link_starts.push_back(link_effects.size());
  }
}

}  // namespace ordkit::linear

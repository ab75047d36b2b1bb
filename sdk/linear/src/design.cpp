#include "ordkit/linear/design.hpp"

#include <cmath>
#include <numeric>

namespace ordkit::linear {
namespace {

/// Of one input, over one block or several. A long double holds any double's square.
struct Spread {
  Spread() = default;
  Spread(const Block& block, Index input) {
    const auto values = block.x.col(input).array();
    const double block_weight = block.weights.sum();
    low = values.minCoeff();
    high = values.maxCoeff();
    const double block_mean = (block.weights * (1 / block_weight) * values).sum();
    const double unit = std::isnormal(high - low) ? high - low : 1;
    weight = block_weight;
    mean = block_mean;
    squares = static_cast<long double>(unit) * unit *
              (block.weights * ((values - block_mean) * (1 / unit)).square()).sum();
  }

  void operator+=(const Spread& other) {
    const long double gap = other.mean - mean;
    const long double share = other.weight / (weight + other.weight);
    squares += other.squares + gap * gap * weight * share;
    mean += gap * share;
    weight += other.weight;
    low = std::min(low, other.low);
    high = std::max(high, other.high);
  }

  [[nodiscard]] Inputs::Scale scale(bool is_indicator) const {
    const auto factor = static_cast<double>(std::sqrt(weight / squares));
    if (!std::isnormal(high - low) || !std::isnormal(factor)) return {low, high > low ? 0.0 : 1.0};
    return {static_cast<double>(mean), is_indicator ? 1 : factor};
  }

  /// Only two values can have so much variance within their range (Bhatia and Davis, 2000).
  [[nodiscard]] bool has_two_values() const {
    return high > low && squares / weight > (1 - 1e-9) * (mean - low) * (high - mean);
  }

  long double weight = 0, mean = 0, squares = 0;
  double low = infinity, high = -infinity;
};

std::string why_dependent(const Label& label, const std::vector<std::string>& parts) {
  if (parts.empty()) {
    return label.is_indicator && label.scale.origin == 0 ? " has no rows" : " is constant";
  }
  return concat(" is a linear combination of ", join(parts, parts.size() == 2 ? " and " : ", "));
}

}  // namespace

Design::Design(const Observations& observations, const Formulas& formulas,
               std::span<const std::size_t> chosen_rows, Coding coding, const Context& context)
    : observed(observations), rows(chosen_rows), terms(observed, formulas, rows, coding) {
  deal_rows();
  fill_blocks(context);
  layout.cuts = std::ssize(present) - 1;
  keep_independent({Role::nominal, Role::location});
  keep_independent({Role::scale});
}

void Design::deal_rows() {
  std::vector<std::vector<std::uint32_t>> by_rank(data().levels());
  std::vector<double> weights(data().levels());
  for (const std::size_t row : rows) {
    by_rank[data().rank(row)].push_back(static_cast<std::uint32_t>(row));
    weights[data().rank(row)] += data().weight(row);
  }
  for (std::size_t rank = 0; rank < by_rank.size(); ++rank) {
    const std::vector<std::uint32_t>& members = by_rank[rank];
    if (members.empty()) continue;
    for (Index first = 0; first < std::ssize(members); first += block_rows) {
      blocks.push_back(
          {.number = blocks.size(),
           .level = std::ssize(present),
           .rows = {members.begin() + first,
                    members.begin() + std::min(first + block_rows, std::ssize(members))}});
    }
    present.push_back(rank);
    level_weights.push_back(weights[rank]);
  }
}

void Design::fill_blocks(const Context& context) {
  const auto width = static_cast<Index>(terms.inputs.width());
  const auto first_product = static_cast<Index>(terms.inputs.first_product());
  std::vector<std::vector<Spread>> spreads(blocks.size());
  context.parallel_for(blocks.size(), [&](std::size_t b) {
    Block& block = blocks[b];
    const Index count = std::ssize(block.rows);
    block.rows.resize(simd::round_up(block.rows.size(), row_lanes), block.rows.back());
    block.x.resize(std::ssize(block.rows), width);
    block.weights.resize(block.size());
    VectorXd inputs(terms.inputs.room());
    for (Index i = 0; i < block.size(); ++i) {
      // The rows of one level lie far apart.
      constexpr Index ahead = 8;
      if (i + ahead < count) __builtin_prefetch(data().features.row(block.rows[i + ahead]).data());
      const std::size_t row = block.rows[i];
      terms.write(row, inputs.data());
      block.x.row(i) = inputs.head(width);
      block.weights[i] = i < count ? data().weight(row) : 0;
    }
    for (Index j = first_product; j < width; ++j) spreads[b].emplace_back(block, j);
  });

  for (std::size_t j = terms.inputs.first_product(); j < terms.inputs.width(); ++j) {
    Spread whole;
    for (const std::vector<Spread>& some : spreads) whole += some[j - terms.inputs.first_product()];
    terms.labels[j].scale = whole.scale(terms.labels[j].is_indicator);
    terms.labels[j].has_two_values = whole.has_two_values();
    terms.inputs.set_scale(j, terms.labels[j].scale);
  }

  std::vector<Index> all(terms.inputs.width());
  std::iota(all.begin(), all.end(), 0);
  const auto scale_and_add = [&](const Block& filled, MatrixXd& total) {
    Block& block = blocks[filled.number];
    for (Index j = first_product; j < width; ++j) {
      const auto [origin, factor] = label(j).scale;
      block.x.col(j) = (block.x.col(j).array() - origin) * factor;
      if (label(j).is_indicator) block.note_if_sparse(j, -origin * factor);
    }
    block.add_products(all, all, block.weights, Triangle::lower, total);
  };
  gram = sum(MatrixXd::Zero(width, width).eval(), width * width, context, scale_and_add)
             .selfadjointView<Eigen::Lower>();
}

void Design::keep_independent(std::initializer_list<Role> roles) {
  std::vector<Index> inputs{0};
  std::vector<Role> role_of(1);
  for (const Term& term : terms.list) {
    if (std::ranges::count(roles, term.role) == 0) continue;
    inputs.insert(inputs.end(), term.inputs.begin(), term.inputs.end());
    role_of.resize(inputs.size(), term.role);
  }
  const IndependentColumns columns(gram(inputs, inputs));
  const std::array lists{&layout.location, &layout.nominal, &layout.scale};
  for (std::size_t j = 1; j < inputs.size(); ++j) {
    if (std::ranges::binary_search(columns.kept, static_cast<Index>(j))) {
      lists[static_cast<std::size_t>(role_of[j])]->push_back(inputs[j]);
      continue;
    }
    const VectorXd recipe = columns.recipe(static_cast<Index>(j));
    Combination zero{{inputs[j], 1}};
    std::vector<std::string> parts;
    for (Index k = 0; k < recipe.size(); ++k) {
      const Index part = inputs[columns.kept[k]];
      if (std::abs(recipe[k]) > 1e-12) zero.push_back({part, -recipe[k]});
      if (k > 0 && std::abs(recipe[k]) > 1e-5) parts.push_back(label(part).name);
    }
    const Label& omitted = label(inputs[j]);
    omissions.push_back({inputs[j],
                         concat(omitted.name, why_dependent(omitted, parts), ", and is left out"),
                         zero});
  }
}

std::string Design::cut_name(Index cut) const {
  return data().cut_label(present[cut], present[cut + 1]);
}

Equation Design::equation(Link link, const VectorXd& parameters) const {
  return {.link = link,
          .present = present,
          .inputs = terms.inputs,
          .layout = layout,
          .parameters = {parameters.begin(), parameters.end()}};
}

}  // namespace ordkit::linear

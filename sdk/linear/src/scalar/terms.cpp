#include "ordkit/linear/terms.hpp"

#include <algorithm>
#include <set>

#include "variables.hpp"

namespace ordkit::linear {
namespace {

/// One input of a term, while its symbols are multiplied in.
struct Partial {
  std::string name{};
  std::vector<std::uint32_t> slots{};
};

/// R's rule: a factor leaves out its reference if the term without it is in the model already.
bool has_margin(Product term, const Symbol& factor, std::span<const Product> earlier) {
  std::erase(term, factor);
  return term.empty() ||
         std::ranges::any_of(earlier, [&](const Product& other) { return contains(other, term); });
}

/// Throws for a monotone column in a term that one sign cannot keep so.
int direction_of(const Product& symbols, Role role, const Dataset& data) {
  for (const auto& [column, transform, argument] : symbols) {
    if (data.direction(column) == 0) continue;
    if (symbols.size() == 1 && role == Role::location &&
        (transform == Transform::none || transform == Transform::log ||
         transform == Transform::center)) {
      return data.direction(column);
    }
    throw Error("can keep ", data.column_name(column),
                " monotone only as a plain term of formula, or in log or center");
  }
  return 0;
}

}  // namespace

std::vector<std::size_t> Formulas::columns() const {
  std::set<std::size_t> found;
  for (const Formula* formula : {&location, &nominal, &scale}) {
    for (const Product& term : formula->terms) {
      for (const Symbol& symbol : term) found.insert(symbol.column);
    }
    for (const Grouping& grouping : formula->groupings) {
      found.insert(grouping.begin(), grouping.end());
    }
  }
  return {found.begin(), found.end()};
}

Terms::Terms(const Observations& observed, const Formulas& formulas,
             std::span<const std::size_t> rows, Coding coding)
    : labels{{"the cuts"}}, observed_(&observed), rows_(rows), coding_(coding) {
  for (const Formula* formula : {&formulas.location, &formulas.nominal, &formulas.scale}) {
    chosen_references_.insert(formula->references.begin(), formula->references.end());
  }
  // A nominal term's slopes take in the one that it would have had.
  std::vector<Product> earlier = formulas.nominal.terms;
  std::vector<Product> location = formulas.location.terms;
  std::erase_if(location, [&](const Product& term) {
    return std::ranges::any_of(earlier, [&](const Product& nominal) {
      return nominal.size() == term.size() && contains(nominal, term);
    });
  });
  const std::size_t nominal_count = earlier.size();
  const std::vector<Product> all_location = location;
  if (coding == Coding::penalised) add_encoded(location);

  for (std::size_t t = 0; t < nominal_count; ++t) {
    add_term(earlier[t], Role::nominal, std::span(earlier).first(t));
  }
  auto next = location.begin();
  for (const Product& term : all_location) {
    if (next != location.end() && *next == term) add_term(*next++, Role::location, earlier);
    earlier.push_back(term);
  }
  const std::span<const Product> scale = formulas.scale.terms;
  for (std::size_t t = 0; t < scale.size(); ++t) add_term(scale[t], Role::scale, scale.first(t));
  if (coding != Coding::exact) add_flags();
  std::ranges::stable_partition(list, [](const Term& term) { return term.role == Role::nominal; });
}

void Terms::write(std::size_t row, double* out) const {
  out[0] = 1;
  if (encoded_) encoded_->write(row, out + 1);
  inputs.write_products(observed_->data.features.row(row), out);
}

/// Takes the plain columns out of `location`.
void Terms::add_encoded(std::vector<Product>& location) {
  const Dataset& data = observed_->data;
  std::vector<bool> is_plain(data.columns());
  std::erase_if(location, [&](const Product& term) {
    const auto& [column, transform, argument] = term.front();
    if (term.size() > 1 || chosen_references_.contains(column) ||
        (transform != Transform::none && !data.is_category(column))) {
      return false;
    }
    is_plain[column] = true;
    return true;
  });
  inputs = Inputs(encoded_.emplace(data, Encoding::linear, Scaling::zscore, is_plain).encoder());
  labels.resize(inputs.width());
  for (const InputInfo& input : encoded_->describe()) {
    labels[1 + input.input] = {
        .name = input.name,
        .is_measure = input.type == InputInfo::Type::number,
        .scale = {input.origin, input.factor},
        .direction = input.type == InputInfo::Type::number ? data.direction(input.column) : 0};
    if (input.type == InputInfo::Type::reference) {
      references.push_back(input.name);
    } else {
      list.push_back({.name = input.name, .inputs = {static_cast<Index>(1 + input.input)}});
    }
  }
}

void Terms::add_term(const Product& symbols, Role role, std::span<const Product> earlier) {
  std::vector<Partial> partials(1);
  std::size_t factors = 0;
  for (const Symbol& symbol : symbols) {
    const Source& source = source_of(symbol);
    const bool skips_reference = source.reference && has_margin(symbols, symbol, earlier);
    factors += source.reference ? 1 : 0;
    const auto width = static_cast<double>(source.names.size()) - (skips_reference ? 1 : 0);
    refuse_too_many(static_cast<double>(partials.size()) * width,
                    factors > 0 || symbols.size() > 1);
    std::vector<Partial> longer;
    for (std::size_t j = 0; j < source.names.size(); ++j) {
      if (skips_reference && j == *source.reference) continue;
      for (Partial partial : partials) {
        partial.name += concat(partial.slots.empty() ? "" : ":", source.names[j]);
        partial.slots.push_back(source.first_slot + static_cast<std::uint32_t>(j));
        longer.push_back(std::move(partial));
      }
    }
    partials = std::move(longer);
  }
  if (factors > 0 || symbols.size() > 1) indicators_ += static_cast<double>(partials.size());

  const auto name_of = [&](const Symbol& symbol) { return symbol.name(observed_->data); };
  Term& term = list.emplace_back(Term{join(symbols, ":", name_of), role, symbols});
  for (Partial& partial : partials) {
    term.inputs.push_back(static_cast<Index>(inputs.width()));
    inputs.add_product(partial.slots);
    labels.push_back({std::move(partial.name), factors == symbols.size(), factors == 0});
    labels.back().direction = direction_of(symbols, role, observed_->data);
  }
}

void Terms::add_flags() {
  std::set<std::size_t> columns;
  for (const auto& [symbol, source] : sources_) columns.insert(symbol.column);
  for (const std::size_t column : columns) {
    if (!observed_->has_missing(column)) continue;
    const std::string name = slot_name(observed_->data, column, missing_slot);
    const std::uint32_t slot =
        inputs.add_variable({.column = column, .kind = Variable::Kind::flag, .means = {0}});
    list.push_back({.name = name, .inputs = {static_cast<Index>(inputs.width())}});
    inputs.add_product({&slot, 1});
    labels.push_back({.name = name, .is_indicator = true});
  }
}

const Terms::Source& Terms::source_of(const Symbol& symbol) {
  const auto [entry, is_new] = sources_.try_emplace(symbol);
  Source& source = entry->second;
  if (!is_new) return source;
  const Dataset& data = observed_->data;
  Variable variable = fit_variable(symbol, *observed_, rows_);
  const std::string name = symbol.name(data);
  for (std::size_t j = 0; j < variable.width(); ++j) {
    if (variable.kind == Variable::Kind::factor) {
      source.names.push_back(concat(name, "=", cell_name(data, symbol.column, variable.levels[j])));
    } else {
      source.names.push_back(variable.kind == Variable::Kind::curves ? concat(name, "[", j + 1, "]")
                                                                     : name);
    }
  }
  if (!variable.levels.empty()) {
    const auto chosen = chosen_references_.find(symbol.column);
    const auto found = chosen == chosen_references_.end()
                           ? variable.levels.end()
                           : std::ranges::find(variable.levels, chosen->second);
    source.reference = found == variable.levels.end() ? 0 : found - variable.levels.begin();
    references.push_back(source.names[*source.reference]);
    reference_levels[symbol.column] = variable.levels[*source.reference];
  }
  source.first_slot = inputs.add_variable(std::move(variable));
  return source;
}

/// Newton's method pays for the square of the coefficients.
void Terms::refuse_too_many(double more, bool are_indicators) const {
  constexpr double most_indicators = 1'000;
  constexpr std::size_t always_tried = 100;
  const double width = static_cast<double>(inputs.width() - 1) + more;
  if ((coding_ == Coding::penalised ||
       width <= static_cast<double>(std::max(rows_.size(), always_tried))) &&
      (!are_indicators || indicators_ + more <= most_indicators)) {
    return;
  }
  const auto width_of = [](const auto& entry) { return entry.second.names.size(); };
  const auto& [symbol, source] = *std::ranges::max_element(sources_, {}, width_of);
  const std::string name = symbol.name(observed_->data);
  const bool is_to_blame = source.reference && source.names.size() > 10;
  throw Error(
      "cannot estimate ", width, " or more coefficients from ", rows_.size(), " rows",
      is_to_blame ? concat(" (", name, " has ", source.names.size(), " categories)") : "",
      coding_ == Coding::penalised ? "; give it fewer terms"
                                   : "; give it fewer terms, or a penalty, as in "
                                     "ordered-logit(l2=1), which also pools rare categories",
      is_to_blame ? concat("; or give them a random intercept, as in mixed-logit(formula=\". + (1|",
                           name, ")\")")
                  : "");
}

}  // namespace ordkit::linear

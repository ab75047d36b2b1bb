#include "ordkit/linear/formula.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "formula_reader.hpp"
#include "ordkit/categories.hpp"

namespace ordkit::linear {
namespace {

const std::vector<std::string> function_names{"log", "poly", "spline", "factor", "center"};

/// What to write in place of R's other functions.
std::string advice_for(const std::string& function) {
  static const std::map<std::string, std::string> known{{"ns", "spline(a,4)"},
                                                        {"bs", "spline(a,4)"},
                                                        {"rcs", "spline(a,4)"},
                                                        {"splines", "spline(a,4)"},
                                                        {"I", "poly(a,2), a:b or center(a)"},
                                                        {"scale", "center(a)"},
                                                        {"as.factor", "factor(a)"},
                                                        {"C", "factor(a)"},
                                                        {"relevel", "factor(a,ref=x)"}};
  const auto found = known.find(function);
  return found != known.end() ? "write " + found->second
                              : "the functions are " + join(function_names);
}

/// A term is the set of its symbols' numbers. The terms keep the order in which they came.
class TermList {
public:
  using Term = std::set<std::size_t>;

  [[nodiscard]] const std::vector<Term>& items() const { return items_; }

  void add(const Term& term) {
    if (known_.insert(term).second) items_.push_back(term);
  }
  void add(const TermList& others) {
    for (const Term& term : others.items_) add(term);
  }
  void remove(const TermList& others) {
    std::erase_if(items_, [&](const Term& term) { return others.known_.contains(term); });
    known_ = {items_.begin(), items_.end()};
  }

private:
  std::vector<Term> items_;
  std::set<Term> known_;
};

/// Recursive descent. From the loosest to the tightest, the operators are + -, * /, : and ^.
class FormulaParser {
public:
  FormulaParser(std::string_view parameter, std::string_view text, const Dataset& data,
                const std::vector<std::size_t>& outside_dot)
      : in_(parameter, text), data_(data), outside_dot_(outside_dot) {
    for (std::size_t j = 0; j < data.columns(); ++j) names_.push_back(data.column_name(j));
  }

  Formula parse() && {
    if (in_.at_end()) return {};
    skip_target();
    const TermList terms = sum(0);
    if (in_.sees('|')) {
      in_.fail(in_.place(), "a random intercept needs its brackets, as in + (1|site)");
    }
    if (in_.sees('%')) in_.fail(in_.place(), "for b %in% a, write a/b");
    if (!in_.at_end()) {
      in_.fail(in_.place(),
               "expected + between terms; a name with spaces or signs needs `backticks`");
    }
    for (const TermList::Term& term : terms.items()) {
      Product& product = formula_.terms.emplace_back();
      for (const std::size_t number : term) product.push_back(symbols_[number]);
    }
    std::ranges::stable_sort(formula_.terms, {}, [](const Product& term) { return term.size(); });
    return std::move(formula_);
  }

private:
  using Word = FormulaReader::Word;

  void skip_target() {
    if (in_.accept("~") || in_.sees('(') || in_.sees('-')) return;
    const Word first = in_.word("a column");
    if (!in_.accept("~")) {
      in_.go_to(0);
    } else if (std::ranges::count(names_, first.text) > 0) {
      in_.fail(first.place, quote(first.text), " is a feature; --target names what is predicted");
    }
  }

  TermList sum(int depth) {
    constexpr int most_brackets = 30;
    if (depth > most_brackets) in_.fail(in_.place(), "there are too many brackets");
    TermList terms;
    for (bool adds = !in_.accept("-");;) {
      if (adds && depth == 0 && in_.accept("(1|")) {
        read_groupings();
      } else if (adds) {
        terms.add(product(depth));
      } else {
        if (in_.sees_word("1")) refuse_no_intercept(in_.place());
        terms.remove(product(depth));
      }
      adds = in_.accept("+");
      if (!adds && !in_.accept("-")) return terms;
    }
  }

  TermList product(int depth) {
    TermList terms = interaction(depth);
    while (in_.sees('*') || in_.sees('/')) {
      if (in_.accept("*")) {
        const TermList right = interaction(depth);
        const TermList both = crossed(terms, right);
        terms.add(right);
        terms.add(both);
      } else {
        in_.expect("/");
        TermList::Term all;
        for (const TermList::Term& term : terms.items()) all.insert(term.begin(), term.end());
        TermList outer;
        outer.add(all);
        terms.add(crossed(outer, interaction(depth)));
      }
    }
    return terms;
  }

  TermList interaction(int depth) {
    TermList terms = power(depth);
    while (in_.accept(":")) terms = crossed(terms, power(depth));
    return terms;
  }

  TermList power(int depth) {
    TermList base = atom(depth);
    const std::size_t place = in_.place();
    if (!in_.accept("^")) return base;
    if (base.items().size() < 2) {
      in_.fail(place, "^ crosses terms, as in (a + b + c)^2; for a square, write poly(a,2)");
    }
    TermList terms = base;
    for (int left = whole_number(1, 10); left > 1; --left) terms.add(crossed(terms, base));
    return terms;
  }

  TermList atom(int depth) {
    TermList terms;
    if (in_.accept("(")) {
      terms = sum(depth + 1);
      if (in_.sees('|')) {
        in_.fail(in_.place(),
                 "only random intercepts can be fitted, each a term such as + (1|site)");
      }
      in_.expect(")");
      return terms;
    }
    const Word word = in_.word("a column");
    if (word.is("0")) refuse_no_intercept(word.place);
    if (word.is(".")) {
      for (std::size_t j = 0; j < names_.size(); ++j) {
        if (std::ranges::count(outside_dot_, j) == 0) terms.add(term_of({j}));
      }
    } else if (!word.is_quoted && (in_.accept("(") || in_.accept("::"))) {
      terms.add(term_of(call(word)));
    } else if (!word.is("1")) {
      terms.add(term_of({column_of(word)}));
    }
    return terms;
  }

  Symbol call(const Word& function) {
    const auto found = std::ranges::find(function_names, function.text);
    if (found == function_names.end()) {
      in_.fail(function.place, advice_for(function.text));
    }
    const Word argument = in_.word("a column");
    Symbol symbol{column_of(argument),
                  static_cast<Transform>(1 + (found - function_names.begin()))};
    if (symbol.transform == Transform::factor) {
      if (in_.accept(",")) read_reference(symbol.column);
    } else if (data_.is_category(symbol.column)) {
      in_.fail(argument.place, function.text, " needs numbers, and this column holds categories");
    } else if (symbol.transform == Transform::log) {
      if (in_.accept("+")) {
        symbol.argument = number();
      } else if (in_.accept("-")) {
        symbol.argument = -number();
      }
    } else if (symbol.transform != Transform::center) {
      const bool is_poly = symbol.transform == Transform::poly;
      if (!in_.accept(",")) {
        in_.fail(in_.place(), "expected the degrees of freedom, as in ",
                 is_poly ? "poly(a,2)" : "spline(a,4)");
      }
      in_.accept(is_poly ? "degree=" : "df=");
      symbol.argument = whole_number(1, is_poly ? 10 : 30);
    }
    if (!in_.accept(")")) {
      in_.fail(in_.place(), "expected ')', since ", function.text, " takes no more");
    }
    return symbol;
  }

  void read_reference(std::size_t column) {
    in_.expect("ref=");
    const Word value = in_.value();
    const std::span<const char* const> names = data_.categories(column);
    const std::vector<std::string> categories(names.begin(), names.end());
    std::optional<double> cell = as_number(value.text);
    if (data_.is_category(column)) {
      const auto found = std::ranges::find(categories, value.text);
      cell = found == categories.end() ? std::optional<double>() : found - categories.begin();
    }
    for (std::size_t i = 0; cell && i < data_.rows(); ++i) {
      if (data_.features(i, column) != *cell) continue;
      formula_.references[column] = *cell;
      return;
    }
    // A fold may lack it, and predicts the same with any reference.
    if (!data_.detailed) return;
    in_.fail(value.place, categories.empty() || cell
                              ? concat("no row has ", quote(value.text))
                              : unknown_name("category", value.text, categories));
  }

  /// After "(1|". Wards within sites, a/b, are a and a:b.
  void read_groupings() {
    const auto add = [&](const Grouping& grouping) {
      if (std::ranges::count(formula_.groupings, grouping) == 0) {
        formula_.groupings.push_back(grouping);
      }
    };
    Grouping columns;
    for (bool has_more = true; has_more;) {
      const bool is_wrapped = in_.accept("factor(");
      columns.push_back(column_of(in_.word("a column")));
      if (is_wrapped) in_.expect(")");
      if (in_.accept(":")) continue;
      add(columns);
      has_more = in_.accept("/");
    }
    in_.expect(")");
  }

  [[nodiscard]] std::size_t column_of(const Word& word) const {
    const auto found = std::ranges::find(names_, word.text);
    if (found != names_.end()) return static_cast<std::size_t>(found - names_.begin());
    const auto longer = std::ranges::find_if(names_, [&](const std::string& name) {
      return name.starts_with(word.text) && !is_name_character(name[word.text.size()]);
    });
    if (!word.is_quoted && longer != names_.end()) {
      in_.fail(word.place, "write ", quote(*longer), " in `backticks`");
    }
    in_.fail(word.place, unknown_name("feature", word.text, names_));
  }

  TermList::Term term_of(Symbol symbol) {
    if (data_.is_category(symbol.column)) symbol.transform = Transform::factor;
    const auto [entry, is_new] = numbers_.try_emplace(symbol, symbols_.size());
    if (is_new) symbols_.push_back(symbol);
    return {entry->second};
  }

  TermList crossed(const TermList& left, const TermList& right) {
    constexpr std::size_t most_pairs = 20'000;
    if (left.items().size() * right.items().size() > most_pairs) {
      in_.fail(in_.place(), "that makes too many interactions");
    }
    TermList terms;
    for (const TermList::Term& first : left.items()) {
      for (TermList::Term both : right.items()) {
        both.insert(first.begin(), first.end());
        terms.add(both);
      }
    }
    return terms;
  }

  double number() {
    Word word = in_.word("a number");
    // An exponent's sign would end a name.
    for (const std::string_view sign : {"-", "+"}) {
      if ((word.text.ends_with('e') || word.text.ends_with('E')) && in_.accept(sign)) {
        word.text += concat(sign, in_.word("a number").text);
      }
    }
    const std::optional<double> value = as_number(word.text);
    if (!value) in_.fail(word.place, "expected a number");
    return *value;
  }

  int whole_number(int least, int most) {
    const std::size_t place = in_.place();
    const double value = number();
    if (value < least || value > most || value != std::floor(value)) {
      in_.fail(place, "expected a whole number from ", least, " to ", most);
    }
    return static_cast<int>(value);
  }

  [[noreturn]] void refuse_no_intercept(std::size_t place) const {
    in_.fail(place, "the cuts are the intercept, and cannot be left out");
  }

  FormulaReader in_;
  const Dataset& data_;
  const std::vector<std::size_t>& outside_dot_;
  std::vector<std::string> names_;
  std::vector<Symbol> symbols_;  ///< In the order in which they came.
  std::map<Symbol, std::size_t> numbers_;
  Formula formula_;
};

}  // namespace

std::string Symbol::name(const Dataset& data) const {
  if (transform == Transform::none || transform == Transform::factor) {
    return data.column_name(column);
  }
  const char* const before = transform != Transform::log ? "," : "+";
  const std::string rest = argument == 0 ? "" : concat(argument > 0 ? before : "", argument);
  return concat(function_names[static_cast<std::size_t>(transform) - 1], "(",
                data.column_name(column), rest, ")");
}

bool contains(const Product& whole, const Product& part) {
  return std::ranges::all_of(
      part, [&](const Symbol& symbol) { return std::ranges::count(whole, symbol) > 0; });
}

Formula parse_formula(std::string_view parameter, std::string_view text, const Dataset& data,
                      std::vector<std::size_t> outside_dot) {
  Formula formula = FormulaParser(parameter, text, data, outside_dot).parse();
  if (formula.groupings.empty()) return formula;
  // The dot may come before the groups that it must leave out.
  for (const Grouping& grouping : formula.groupings) {
    std::ranges::copy(grouping, std::back_inserter(outside_dot));
  }
  return FormulaParser(parameter, text, data, outside_dot).parse();
}

std::string cell_name(const Dataset& data, std::size_t column, double cell) {
  if (!std::isfinite(cell)) return "(missing)";
  return data.is_category(column) ? data.categories(column)[slot_of(cell) - 1]
                                  : to_text(cell + 0.0);
}

}  // namespace ordkit::linear

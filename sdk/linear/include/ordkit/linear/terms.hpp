// A model's formulas, worked out on some rows: which inputs each term has, and their names.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ordkit/linear/formula.hpp"
#include "ordkit/linear/inputs.hpp"
#include "ordkit/sdk/encoded_rows.hpp"

namespace ordkit::linear {

using Index = std::ptrdiff_t;

/// In F^-1(P(y <= k)) = (theta_k + n.b_k - x.w) / exp(s.z): the terms x, n and s.
enum class Role : std::uint8_t { location, nominal, scale };

struct Formulas {
  Formula location{}, nominal{}, scale{};

  /// Those that a row needs in order to be complete, in order.
  [[nodiscard]] std::vector<std::size_t> columns() const;
};

enum class Coding : std::uint8_t {
  exact,      ///< For complete rows. No value is altered, and every category has an indicator.
  flagged,    ///< The same, but a missing value takes the mean, and raises a flag.
  penalised,  ///< As `flagged`, but plain columns are encoded as for any penalised model.
};

struct Term {
  std::string name;
  Role role = Role::location;
  Product symbols{};  ///< None for a flag.
  std::vector<Index> inputs{};
};

struct Label {
  std::string name;
  bool is_indicator = false;  ///< Or a product of some. It is centred, but not scaled.
  bool is_measure = false;    ///< It has no factor in it.
  Inputs::Scale scale{};
  bool has_two_values = false;
  int direction = 0;  ///< The sign that its slope must have, if any.
};

/// The dataset's rows, with what is worth working out only once.
struct Observations {
  explicit Observations(const Dataset& rows) : data(rows), moments(column_moments(rows)) {}

  /// One value or nothing, as with a box to tick. An empty cell is then an answer, and not missing.
  [[nodiscard]] bool is_tick_box(std::size_t column) const {
    return data.is_category(column) && moments[column].weight > 0 &&
           moments[column].low == moments[column].high;
  }
  [[nodiscard]] bool has_missing(std::size_t column) const {
    return moments[column].missing_weight > 0 && !is_tick_box(column);
  }

  const Dataset& data;
  std::vector<Moments> moments;
};

class Terms {
public:
  /// Throws if there are more coefficients than can be estimated.
  Terms(const Observations& observed, const Formulas& formulas, std::span<const std::size_t> rows,
        Coding coding);

  /// As `Inputs::write`, with the products unscaled, and categories' means cross-fitted.
  void write(std::size_t row, double* out) const;

  Inputs inputs;
  std::vector<Term> list;                          ///< The nominal ones first.
  std::vector<Label> labels;                       ///< By input.
  std::vector<std::string> references;             ///< Such as "site=north".
  std::map<std::size_t, double> reference_levels;  ///< By column.

private:
  /// A variable, as terms draw on it.
  struct Source {
    std::uint32_t first_slot = 0;
    std::vector<std::string> names{};
    std::optional<std::size_t> reference{};  ///< If it is a factor.
  };

  void add_encoded(std::vector<Product>& location);
  void add_term(const Product& symbols, Role role, std::span<const Product> earlier);
  void add_flags();
  const Source& source_of(const Symbol& symbol);
  void refuse_too_many(double more, bool are_indicators) const;

  const Observations* observed_;
  std::span<const std::size_t> rows_;
  Coding coding_;
  std::map<std::size_t, double> chosen_references_;
  std::optional<EncodedRows> encoded_;
  std::map<Symbol, Source> sources_;
  double indicators_ = 0;
};

}  // namespace ordkit::linear

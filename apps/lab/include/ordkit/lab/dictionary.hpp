// The distinct texts of a column, and which of them a cell from another table stands for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ordkit/lab/read_options.hpp"

namespace ordkit::lab {

/// Which other spellings of an entry stand for it. Those of the same number or truth value always
/// do.
enum class Spelling : std::uint8_t {
  exact,
  any_case,
  loose,  ///< Any case or spacing, but for codes of one or two characters, such as Aa and aa.
};

/// Immutable. Copies share their entries.
class Dictionary {
public:
  Dictionary() : Dictionary(std::vector<std::string>()) {}
  explicit Dictionary(std::vector<std::string> entries, Spelling spelling = Spelling::exact);

  [[nodiscard]] const std::vector<std::string>& entries() const;
  [[nodiscard]] std::size_t size() const { return entries().size(); }
  const std::string& operator[](std::size_t index) const { return entries()[index]; }
  [[nodiscard]] Spelling spelling() const { return spelling_; }

  /// The entry that is this text, however its accents are composed.
  [[nodiscard]] std::optional<std::size_t> find_exact(std::string_view text) const;
  /// That, or else the only entry of which it is another spelling.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view text,
                                                DecimalMark decimal = DecimalMark::detect) const;

private:
  struct Contents;

  std::shared_ptr<Contents> contents_;
  Spelling spelling_;
};

}  // namespace ordkit::lab

// Finds columns by name, whatever the letter case, surrounding spaces and composition of accents.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ordkit::lab {

class ColumnFinder {
public:
  /// Empty names are never found. Asking for the one column of a name that several have throws.
  ColumnFinder(std::vector<std::string> names, std::string source);

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
  /// For a name that the user typed. Throws `UsageError` with the nearest valid name.
  [[nodiscard]] std::size_t named(std::string_view name) const;
  [[nodiscard]] std::vector<std::size_t> all_named(std::string_view name) const;
  /// For columns that a model needs. Throws `Error` with all that are absent.
  [[nodiscard]] std::vector<std::size_t> needed(const std::vector<std::string>& names) const;

private:
  [[nodiscard]] std::vector<std::size_t> find_all(std::string_view name) const;

  std::vector<std::string> names_;
  std::string source_;
  std::vector<std::pair<std::string, std::size_t>> keys_;  ///< Sorted.
};

}  // namespace ordkit::lab

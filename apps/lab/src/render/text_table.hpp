// Aligned columns for a terminal.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace ordkit::lab {

class TextTable {
public:
  /// A letter for each column: 'l' to align it left, 'r' right.
  explicit TextTable(std::string alignment) : alignment_(std::move(alignment)) {}

  /// A short row's last cell runs on, and does not widen its column.
  void add(std::vector<std::string> cells);

  [[nodiscard]] std::string text(std::string_view indent = {}) const;

private:
  std::string alignment_;
  std::vector<std::vector<std::string>> rows_;
};

/// Such as "340 ms" or "2.1 s".
std::string duration_text(double seconds);

}  // namespace ordkit::lab

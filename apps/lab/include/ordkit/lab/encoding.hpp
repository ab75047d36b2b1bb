// From a frame's columns to a model's features: numbers as they are, and words one-hot.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ordkit/lab/frame.hpp"
#include "ordkit/state.hpp"

namespace ordkit::lab {

/// A matrix that borrows the frame's own cells where they need no change.
class Features {
public:
  explicit Features(MatrixView borrowed) : borrowed_(borrowed) {}
  explicit Features(Matrix owned) : owned_(std::move(owned)) {}

  [[nodiscard]] MatrixView view() const { return owned_ ? owned_->view() : borrowed_; }

private:
  MatrixView borrowed_;
  std::optional<Matrix> owned_;
};

class Encoding {
public:
  /// Told the row and column, in the frame, of each cell whose category is unknown.
  using OnUnseen = std::function<void(std::size_t row, std::size_t column)>;

  /// Learns the categories that occur in `rows`.
  Encoding(const Frame& frame, std::span<const std::size_t> rows);
  explicit Encoding(Reader& in);
  void save(Writer& out) const;

  /// The words of a text column are its categories, in order.
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] std::size_t width() const { return starts_.back(); }
  /// A column's features are those from `start(column)` up to `start(column + 1)`.
  [[nodiscard]] std::size_t start(std::size_t column) const { return starts_[column]; }

  /// Such as "hp" and "site=north".
  [[nodiscard]] std::vector<std::string> feature_names() const;
  [[nodiscard]] std::vector<std::int32_t> feature_sources() const;

  /// Finds columns by name. An unknown category counts as missing.
  [[nodiscard]] Features encode(const Frame& frame, std::span<const std::size_t> rows,
                                const OnUnseen& on_unseen = {}) const;

private:
  void lay_out();
  void encode_words(const Frame& frame, std::span<const std::size_t> rows, std::size_t from,
                    std::size_t column, const OnUnseen& on_unseen, Matrix& out) const;

  std::vector<Column> columns_;
  std::vector<std::size_t> starts_;
};

}  // namespace ordkit::lab

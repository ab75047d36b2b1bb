// Row-major matrices of doubles: a view, and one that owns its cells.
#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace ordkit {

class MatrixView {
public:
  MatrixView() = default;
  MatrixView(const double* cells, std::size_t rows, std::size_t columns)
      : cells_(cells), rows_(rows), columns_(columns) {}

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] std::span<const double> cells() const { return {cells_, rows_ * columns_}; }
  [[nodiscard]] std::span<const double> row(std::size_t i) const {
    return {cells_ + i * columns_, columns_};
  }
  [[nodiscard]] MatrixView slice(std::size_t begin, std::size_t end) const {
    return {cells_ + begin * columns_, end - begin, columns_};
  }
  double operator()(std::size_t i, std::size_t j) const { return cells_[i * columns_ + j]; }

private:
  const double* cells_ = nullptr;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
};

class Matrix {
public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t columns, double fill = 0)
      : cells_(rows * columns, fill), rows_(rows), columns_(columns) {}
  /// `cells` holds rows x columns values.
  Matrix(std::size_t rows, std::size_t columns, std::vector<double> cells)
      : cells_(std::move(cells)), rows_(rows), columns_(columns) {}
  explicit Matrix(MatrixView view)
      : Matrix(view.rows(), view.columns(), {view.cells().begin(), view.cells().end()}) {}

  [[nodiscard]] MatrixView view() const { return {cells_.data(), rows_, columns_}; }
  operator MatrixView() const { return view(); }

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] std::span<double> cells() { return cells_; }
  [[nodiscard]] std::span<const double> cells() const { return cells_; }
  [[nodiscard]] std::span<double> row(std::size_t i) {
    return {cells_.data() + i * columns_, columns_};
  }
  [[nodiscard]] std::span<const double> row(std::size_t i) const { return view().row(i); }
  double& operator()(std::size_t i, std::size_t j) { return cells_[i * columns_ + j]; }
  double operator()(std::size_t i, std::size_t j) const { return cells_[i * columns_ + j]; }

  [[nodiscard]] std::vector<double> release() && { return std::move(cells_); }

  bool operator==(const Matrix&) const = default;

private:
  std::vector<double> cells_;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
};

}  // namespace ordkit

// Turns a row of numbers, missing values and category codes into a learner's inputs.
// `EncodedRows` fits one.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "ordkit/categories.hpp"
#include "ordkit/scratch.hpp"
#include "ordkit/sdk/scaler.hpp"
#include "ordkit/state.hpp"

namespace ordkit {

/// The inputs are in four runs: numbers and categories' values, which are continuous; then flags
/// and indicators, which are 0 or 1 less their mean.
class Encoder {
public:
  struct Number {
    std::size_t column = 0;
    Scaler::Column scale{};  ///< A fill of NaN lets a missing value through.
    Bounds bounds{};
  };

  /// A category as one number.
  struct Lookup {
    std::size_t column = 0;
    std::vector<float> values{};  ///< By slot. It is 0 for a category that training lacked.
  };

  /// Whether a number is missing.
  struct Flag {
    std::size_t column = 0;
    double share = 0;
  };

  struct OneHot {
    std::size_t column;
    Indicators indicators;
    std::vector<double> shares;
    /// Every training row has an indicator, so a category with none is unseen, and gets the mean.
    bool is_complete;
  };

  Encoder() = default;

  /// It also reads a saved `Scaler`, so a method can change from one to the other and still open
  /// its older models. `scaler_fills` is false if that method let missing values pass the scaler.
  explicit Encoder(Reader& in, bool scaler_fills = true) {
    if (Reader(in).read<std::size_t>() != signature) {
      const Scaler scaler(in);
      for (Scaler::Column scale : scaler.columns()) {
        if (!scaler_fills) scale.fill = std::numeric_limits<double>::quiet_NaN();
        add_number({.column = numbers_.size(), .scale = scale});
      }
      return;
    }
    in.read<std::size_t>();
    soft_clip_ = in.read<bool>();
    numbers_ = in.vector<Number>();
    flags_ = in.vector<Flag>();
    for (std::size_t left = in.count(); left > 0; --left) {
      lookups_.push_back({in.read<std::size_t>(), in.vector<float>()});
    }
    for (std::size_t left = in.count(); left > 0; --left) {
      const auto column = in.read<std::size_t>();
      const Indicators indicators(in);
      one_hots_.push_back(
          {column, indicators, in.vector<double>(indicators.count()), in.read<bool>()});
    }
    check(in.columns());
  }

  void save(Writer& out) const {
    out.write(signature, soft_clip_, numbers_, flags_, lookups_.size());
    for (const Lookup& lookup : lookups_) out.write(lookup.column, lookup.values);
    out.write(one_hots_.size());
    for (const OneHot& one_hot : one_hots_) {
      out.write(one_hot.column, one_hot.indicators, one_hot.shares, one_hot.is_complete);
    }
  }

  [[nodiscard]] std::size_t continuous_width() const { return numbers_.size() + lookups_.size(); }
  [[nodiscard]] std::size_t width() const {
    std::size_t inputs = continuous_width() + flags_.size();
    for (const OneHot& one_hot : one_hots_) inputs += one_hot.shares.size();
    return inputs;
  }

  [[nodiscard]] bool uses(std::size_t column) const {
    return std::ranges::count(numbers_, column, &Number::column) > 0 ||
           std::ranges::count(lookups_, column, &Lookup::column) > 0 ||
           std::ranges::count(one_hots_, column, &OneHot::column) > 0;
  }

  /// Writes `width()` floats or doubles.
  template <class T>
  void write(std::span<const double> row, T* out) const {
    write_continuous(row, out);
    write_binary(row, out + continuous_width());
  }

  template <class T>
  void write_continuous(std::span<const double> row, T* out) const {
    for (const auto& [column, scale, bounds] : numbers_) {
      const double value = std::isnan(row[column]) ? scale.fill : row[column];
      const double scaled = (clip(value, bounds) - scale.origin) * scale.factor;
      const double z = clip(scaled, {-Scaler::limit<T>, Scaler::limit<T>});
      *out++ = static_cast<T>(soft_clip_ ? z / std::sqrt(1 + z * z / 9) : z);
    }
    for (const auto& [column, values] : lookups_) {
      const Slot slot = slot_of(row[column]);
      *out++ = slot < values.size() ? values[slot] : 0;
    }
  }

  template <class T>
  void write_binary(std::span<const double> row, T* out) const {
    for (const auto& [column, share] : flags_) {
      *out++ = static_cast<T>(static_cast<double>(std::isnan(row[column])) - share);
    }
    for (const auto& [column, indicators, shares, is_complete] : one_hots_) {
      const auto place = indicators.find(row[column]);
      const double sign = place || !is_complete ? -1 : 0;
      for (std::size_t c = 0; c < shares.size(); ++c) out[c] = static_cast<T>(sign * shares[c]);
      if (place) out[*place] = static_cast<T>(1 - shares[*place]);
      out += shares.size();
    }
  }

  /// The inputs of some rows, one row after another.
  template <class T>
  [[nodiscard]] ScratchVector<T> encode(MatrixView rows) const {
    const std::size_t step = width();
    ScratchVector<T> inputs(rows.rows() * step);
    for (std::size_t i = 0; i < rows.rows(); ++i) write(rows.row(i), inputs.data() + i * step);
    return inputs;
  }

private:
  friend class EncodedRows;

  /// Starts a saved encoder. A saved scaler starts with its columns, which are never so many.
  static constexpr std::size_t signature = std::numeric_limits<std::size_t>::max();

  void check(std::size_t columns) const {
    const auto require = [&](std::size_t column, bool is_sound) {
      Reader::require(column < columns && is_sound, "an input");
    };
    for (const auto& [column, scale, bounds] : numbers_) {
      require(column, !std::isinf(scale.fill) && std::isfinite(scale.origin) &&
                          std::isfinite(scale.factor) && bounds.low <= bounds.high);
    }
    for (const auto& [column, share] : flags_) require(column, std::isfinite(share));
    for (const auto& [column, values] : lookups_) require(column, all_finite(values));
    for (const OneHot& one_hot : one_hots_) require(one_hot.column, all_finite(one_hot.shares));
  }

  void add_number(Number number) {
    // Far from a constant, a value could overflow before the factor of 0 meets it.
    if (number.scale.factor == 0) number.bounds = {number.scale.origin, number.scale.origin};
    numbers_.push_back(number);
  }

  /// NaN passes.
  static double clip(double value, Bounds bounds) {
    return std::min(std::max(value, bounds.low), bounds.high);
  }

  bool soft_clip_ = false;  ///< Numbers approach 3 and -3.
  std::vector<Number> numbers_;
  std::vector<Flag> flags_;
  std::vector<Lookup> lookups_;
  std::vector<OneHot> one_hots_;
};

}  // namespace ordkit

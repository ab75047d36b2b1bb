// Optional abilities. A component gains one by deriving from its class beside its interface.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "ordkit/interfaces.hpp"

namespace ordkit {

/// For a component that reads only some of its columns. New rows may then lack the others.
class UsedColumns {
public:
  virtual ~UsedColumns() = default;

  [[nodiscard]] virtual bool uses(std::size_t column) const noexcept = 0;
};

/// True unless the component says otherwise.
inline bool uses_column(const Fitted& component, std::size_t column) {
  const auto* used = dynamic_cast<const UsedColumns*>(&component);
  return used == nullptr || used->uses(column);
}

/// For a model that can say how uncertain its probabilities are. The error of its estimates is a
/// sum over independent sources, each of variance 1. The host makes confidence intervals of that.
class SamplingError {
public:
  virtual ~SamplingError() = default;

  /// 0 if this fit has no valid errors, and then nothing else is asked.
  [[nodiscard]] virtual std::size_t sources() const noexcept = 0;
  /// Of freedom, for Student's t. Infinite for the normal distribution.
  [[nodiscard]] virtual double degrees() const noexcept = 0;
  /// Whether the errors hold for this row.
  [[nodiscard]] virtual bool covers(std::span<const double> row) const noexcept = 0;
  /// Adds how far each source moves each level's probability, summed over covered rows with these
  /// weights, to `moves`, which is levels by sources.
  virtual void add_moves(MatrixView rows, std::span<const double> weights, double* moves) const = 0;
};

/// Null unless the component has errors to give.
inline const SamplingError* sampling_error_of(const Fitted& component) {
  const auto* error = dynamic_cast<const SamplingError*>(&component);
  return error != nullptr && error->sources() > 0 ? error : nullptr;
}

/// The ranks from `low` to `high`.
using Interval = ordkit_interval;

/// For a model that can say which levels a row may well have.
class Intervals {
public:
  virtual ~Intervals() = default;

  /// If false, nothing else is asked.
  [[nodiscard]] virtual bool has_intervals() const noexcept = 0;
  /// From a row's prediction: a run of levels that holds `rank`, and that holds the truth in at
  /// least the share `coverage` of new rows. It never shrinks as that grows.
  [[nodiscard]] virtual Interval around(Rank rank, std::span<const double> probabilities,
                                        double coverage) const noexcept = 0;
};

/// Null unless the component has intervals to give.
inline const Intervals* intervals_of(const Fitted& component) {
  const auto* intervals = dynamic_cast<const Intervals*>(&component);
  return intervals != nullptr && intervals->has_intervals() ? intervals : nullptr;
}

namespace abi {

/// The tables of these abilities, where each `self` points to a `Self`. Null for any other name.
template <class Self>
const void* extension_of([[maybe_unused]] std::string_view name) {
  if constexpr (std::derived_from<Self, UsedColumns>) {
    static constexpr ordkit_used_columns table{
        .uses = [](const void* self, std::size_t column) -> std::int32_t {
          return static_cast<const Self*>(self)->uses(column) ? 1 : 0;
        }};
    if (name == ORDKIT_USED_COLUMNS) return &table;
  }
  if constexpr (std::derived_from<Self, SamplingError>) {
    static constexpr ordkit_sampling_error table{
        .sources = [](const void* self) { return static_cast<const Self*>(self)->sources(); },
        .degrees = [](const void* self) { return static_cast<const Self*>(self)->degrees(); },
        .covers = [](const void* self, const double* row, std::size_t columns) -> std::int32_t {
          return static_cast<const Self*>(self)->covers({row, columns}) ? 1 : 0;
        },
        .add_moves =
            [](const void* self, const double* features, std::size_t rows, std::size_t columns,
               const double* weights, double* moves, ordkit_sink error) {
              return guard(error, [&] {
                static_cast<const Self*>(self)->add_moves({features, rows, columns},
                                                          {weights, rows}, moves);
              });
            }};
    if (name == ORDKIT_SAMPLING_ERROR) return &table;
  }
  if constexpr (std::derived_from<Self, Intervals>) {
    static constexpr ordkit_intervals table{
        .has_intervals = [](const void* self) -> std::int32_t {
          return static_cast<const Self*>(self)->has_intervals() ? 1 : 0;
        },
        .around =
            [](const void* self, Rank rank, const double* probabilities, std::size_t levels,
               double coverage) {
              return static_cast<const Self*>(self)->around(rank, {probabilities, levels},
                                                            coverage);
            }};
    if (name == ORDKIT_INTERVALS) return &table;
  }
  return nullptr;
}

/// The sampling error of a component on the other side of the boundary.
class RemoteSamplingError : public SamplingError {
public:
  [[nodiscard]] std::size_t sources() const noexcept final {
    return table_ == nullptr ? 0 : table_->sources(owner_);
  }
  [[nodiscard]] double degrees() const noexcept final { return table_->degrees(owner_); }
  [[nodiscard]] bool covers(std::span<const double> row) const noexcept final {
    return table_->covers(owner_, row.data(), row.size()) != 0;
  }
  void add_moves(MatrixView rows, std::span<const double> weights, double* moves) const final {
    call([&](ordkit_sink error) {
      return table_->add_moves(owner_, rows.cells().data(), rows.rows(), rows.columns(),
                               weights.data(), moves, error);
    });
  }

protected:
  /// `provider` is a plugin's table or the host.
  template <class Provider>
  void find_sampling_error(const Provider* provider, const void* self) {
    table_ = find_extension<ordkit_sampling_error>(provider, ORDKIT_SAMPLING_ERROR);
    owner_ = self;
  }

private:
  const ordkit_sampling_error* table_ = nullptr;
  const void* owner_ = nullptr;
};

/// The intervals of a component on the other side of the boundary.
class RemoteIntervals : public Intervals {
public:
  [[nodiscard]] bool has_intervals() const noexcept final {
    return table_ != nullptr && table_->has_intervals(owner_) != 0;
  }
  [[nodiscard]] Interval around(Rank rank, std::span<const double> probabilities,
                                double coverage) const noexcept final {
    return table_->around(owner_, rank, probabilities.data(), probabilities.size(), coverage);
  }

protected:
  template <class Provider>
  void find_intervals(const Provider* provider, const void* self) {
    table_ = find_extension<ordkit_intervals>(provider, ORDKIT_INTERVALS);
    owner_ = self;
  }

private:
  const ordkit_intervals* table_ = nullptr;
  const void* owner_ = nullptr;
};

}  // namespace abi
}  // namespace ordkit

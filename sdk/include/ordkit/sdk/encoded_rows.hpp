// Fits an `Encoder` on exactly the rows that a learner is given, and gives those rows' inputs.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ordkit/categories.hpp"
#include "ordkit/sdk/category_means.hpp"
#include "ordkit/sdk/encoder.hpp"

namespace ordkit {

/// What a family of methods wants its inputs to be. docs/methods.md has the rules.
enum class Encoding : std::uint8_t {
  linear,   ///< Outliers clipped; flags; indicators for common categories; many categories' means.
  network,  ///< As `linear`, but with numbers scaled by quantiles and clipped softly.
  trees,    ///< One input for each column. Missing numbers stay NaN, and categories are ordered.
};

/// For reports. The input is (value - origin) * factor.
struct InputInfo {
  enum class Type : std::uint8_t {
    number,
    mean,
    order,  ///< Of few categories, in steps of 1 around 0.
    flag,
    indicator,
    reference,  ///< The first of a complete set of indicators, which the others determine.
  };

  std::string name{};
  Type type = Type::number;
  std::size_t column = 0;
  std::size_t input = 0;
  double origin = 0;
  double factor = 1;  ///< 0 for a constant.
};

/// Train on `write`, and keep `encoder()` for new rows. The two differ where a category stands for
/// its mean level, which a training row must take from other rows.
class EncodedRows {
public:
  /// It borrows what the dataset does. `scaling` is for `Encoding::linear`. If `is_wanted` is not
  /// empty, only the columns that it marks are encoded.
  EncodedRows(const Dataset& data, Encoding encoding, Scaling scaling = Scaling::zscore,
              const std::vector<bool>& is_wanted = {})
      : data_(data), encoding_(encoding), moments_(column_moments(data)) {
    encoder_.soft_clip_ = encoding == Encoding::network;
    if (encoding == Encoding::network) scaling = Scaling::quantile;
    if (encoding == Encoding::trees) scaling = Scaling::median;
    const std::size_t few = few_categories();
    for (std::size_t j = 0; j < data.columns(); ++j) {
      if (!is_wanted.empty() && !is_wanted[j]) continue;
      data.is_category(j) ? add_category(j, few) : add_number(j, scaling);
    }
  }

  [[nodiscard]] std::size_t count() const { return data_.rows(); }
  [[nodiscard]] const Encoder& encoder() const { return encoder_; }

  template <class T>
  void write(std::size_t row, T* out) const {
    write_continuous(row, out);
    encoder_.write_binary(data_.features.row(row), out + encoder_.continuous_width());
  }

  template <class T>
  void write_continuous(std::size_t row, T* out) const {
    encoder_.write_continuous(data_.features.row(row), out);
    for (const auto& [lookup, values] : cross_fitted_) {
      out[encoder_.numbers_.size() + lookup] = values[row];
    }
  }

  /// In the order of their columns.
  [[nodiscard]] std::vector<InputInfo> describe() const {
    std::vector<InputInfo> inputs;
    const auto add = [&](std::string name, InputInfo::Type type, std::size_t column, double origin,
                         double factor) {
      inputs.push_back({std::move(name), type, column, inputs.size(), origin, factor});
    };
    for (const auto& [column, scale, bounds] : encoder_.numbers_) {
      add(data_.column_name(column), InputInfo::Type::number, column, scale.origin, scale.factor);
    }
    const double levels_span = data_.level_values.back() - data_.level_values.front();
    for (const Encoder::Lookup& lookup : encoder_.lookups_) {
      const auto place = static_cast<std::size_t>(&lookup - encoder_.lookups_.data());
      const bool is_mean = std::ranges::count(cross_fitted_, place, &CrossFitted::first) > 0;
      add(data_.column_name(lookup.column) + " (mean level)",
          is_mean ? InputInfo::Type::mean : InputInfo::Type::order, lookup.column, 0,
          per_deviation_ / levels_span);
    }
    for (const auto& [column, share] : encoder_.flags_) {
      add(slot_name(data_, column, missing_slot), InputInfo::Type::flag, column, share, 1);
    }
    for (const Encoder::OneHot& one_hot : encoder_.one_hots_) {
      const std::vector<Slot> slots = one_hot.indicators.slots();
      for (std::size_t c = 0; c < slots.size(); ++c) {
        add(slot_name(data_, one_hot.column, slots[c]),
            c == 0 && one_hot.is_complete ? InputInfo::Type::reference : InputInfo::Type::indicator,
            one_hot.column, one_hot.shares[c], 1);
      }
    }
    std::ranges::stable_sort(inputs, {}, &InputInfo::column);
    return inputs;
  }

private:
  /// A lookup's place, and its value for each row.
  using CrossFitted = std::pair<std::size_t, std::vector<float>>;

  /// Up to this many categories each have rows enough to be learned apart. It also bounds a
  /// column's indicators, so it falls if there are very many such columns.
  [[nodiscard]] std::size_t few_categories() const {
    constexpr std::size_t all_indicators = 2'000;
    std::size_t columns = 1;
    for (std::size_t j = 0; j < data_.columns(); ++j) columns += data_.is_category(j) ? 1 : 0;
    // A tree's node has 32 bits for a set of them, of which one is for the unseen.
    const double most = encoding_ == Encoding::trees ? 31 : 32;
    return std::min(static_cast<std::size_t>(std::clamp(observations(data_) / 20, 12.0, most)),
                    std::max<std::size_t>(all_indicators / columns, 4));
  }

  void add_number(std::size_t column, Scaling scaling) {
    const Moments& moments = moments_[column];
    Encoder::Number number{column, Scaler::fit_column(data_, column, moments, scaling)};
    if (encoding_ == Encoding::linear) clip_outliers(number, scaling);
    if (moments.missing_weight > 0 && moments.weight > 0) {
      if (encoding_ == Encoding::trees) {
        number.scale.fill = std::numeric_limits<double>::quiet_NaN();
      } else {
        encoder_.flags_.push_back(
            {column, moments.missing_weight / (moments.missing_weight + moments.weight)});
      }
    }
    encoder_.add_number(number);
  }

  void clip_outliers(Encoder::Number& number, Scaling scaling) const {
    // Unscaled distances are in the user's own units, to be taken as they are.
    if (scaling == Scaling::none) return;
    number.bounds = bounds_without_outliers(data_, number.column, moments_[number.column]);
    if (number.bounds == Bounds{}) return;
    std::vector<double> values(data_.rows());
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = Encoder::clip(data_.features(i, number.column), number.bounds);
    }
    const Dataset clipped{.features = {values.data(), values.size(), 1}, .weights = data_.weights};
    number.scale = Scaler(clipped, scaling).columns()[0];
  }

  void add_category(std::size_t column, std::size_t few) {
    const CategoryCounts counts(data_, column);
    if (counts.present().size() > few) {
      add_means(column);
      if (encoding_ == Encoding::trees) return;
      add_indicators(column, counts, counts.commonest(1 / static_cast<double>(few)));
    } else if (encoding_ == Encoding::trees) {
      add_order(column, counts);
    } else {
      add_indicators(column, counts, counts.commonest());
    }
  }

  void add_indicators(std::size_t column, const CategoryCounts& counts,
                      const std::vector<Slot>& slots) {
    if (slots.empty() || counts.present().size() < 2) return;
    std::vector<double> shares;
    for (const Slot slot : slots) shares.push_back(counts.share(slot));
    encoder_.one_hots_.push_back(
        {column, Indicators(slots), std::move(shares), slots.size() == counts.present().size()});
  }

  const CategoryMeans& means() {
    if (!means_) {
      const double deviation = means_.emplace(data_).deviation();
      per_deviation_ = deviation > 0 ? 1 / deviation : 0;
    }
    return *means_;
  }

  /// In standard deviations of the level, so that a column which tells little also weighs little.
  void add_means(std::size_t column) {
    const auto scaled = [&](std::vector<float> effects) {
      for (float& effect : effects) effect = static_cast<float>(effect * per_deviation_);
      return effects;
    };
    cross_fitted_.emplace_back(encoder_.lookups_.size(), scaled(means().cross_fitted(column)));
    encoder_.lookups_.push_back({column, scaled(means().effects(column))});
  }

  /// Steps of 1 in the order of the means, so that a threshold divides the categories into two
  /// sets, and can part any two. An unseen category stands at 0, between those below and above
  /// average.
  void add_order(std::size_t column, const CategoryCounts& counts) {
    constexpr double most_shrinkage = 10;
    std::vector<float> values = means().effects(column, most_shrinkage);
    std::vector<Slot> slots = counts.present();
    const auto effect = [&](Slot slot) { return values[slot]; };
    std::ranges::stable_sort(slots, {}, effect);
    const auto below_average = std::ranges::lower_bound(slots, 0.0F, {}, effect) - slots.begin();
    float next = 0.5F - static_cast<float>(below_average);
    for (const Slot slot : slots) values[slot] = next++;
    encoder_.lookups_.push_back({column, std::move(values)});
  }

  Dataset data_;
  Encoding encoding_;
  std::vector<Moments> moments_;
  Encoder encoder_;
  std::optional<CategoryMeans> means_;
  double per_deviation_ = 0;
  std::vector<CrossFitted> cross_fitted_;
};

}  // namespace ordkit

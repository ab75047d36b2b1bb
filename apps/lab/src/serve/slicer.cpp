#include "serve/slicer.hpp"

#include <date/date.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "frame/conversions.hpp"
#include "ordkit/host/usage_error.hpp"
#include "table/typing.hpp"
#include "text/clock.hpp"
#include "text/dates.hpp"

namespace ordkit::lab {
namespace {

constexpr std::size_t most_slices = 1'000;
/// More are hard to read, and are widened if they can be.
constexpr std::size_t few_values = 50;
constexpr std::size_t few_ranges = 24;
constexpr double missing_key = HUGE_VAL;

date::year_month_day day_at(double days) {
  return date::sys_days(date::days(static_cast<int>(std::clamp(std::floor(days), -7e5, 29e5))));
}

double start_of(Period period, double days) {
  if (period == Period::day) return std::floor(days);
  if (period == Period::week) {
    return std::floor((days + 3) / 7) * 7 - 3;  // 1970 began on a Thursday.
  }
  unsigned months = 12;
  if (period != Period::year) months = period == Period::quarter ? 3 : 1;
  const date::year_month_day day = day_at(days);
  const unsigned first = (unsigned{day.month()} - 1) / months * months + 1;
  return date::sys_days(day.year() / date::month(first) / 1).time_since_epoch().count();
}

std::string period_text(Period period, double start) {
  std::string day = date_text(start);
  if (period == Period::day) return day;
  if (period == Period::week) return "week of " + day;
  if (period == Period::month) return day.substr(0, 7);
  if (period == Period::year) return day.substr(0, 4);
  return concat(day.substr(0, 4), " Q", (unsigned{day_at(start).month()} + 2) / 3);
}

}  // namespace

Slicer::Slicer(const Model& model, std::string name, Period period, ReadOptions options)
    : name_(std::move(name)),
      options_(std::move(options)),
      is_period_given_(period != Period::automatic),
      period_(is_period_given_ ? period : Period::day) {
  if (const auto own = ColumnFinder(names_of(model.schema()), {}).find(name_)) {
    type_ = model.schema()[*own];
  }
  if (fold_case(name_) == fold_case(model.target())) {
    type_ = {name_, ColumnKind::category, Dictionary(model.levels().labels, Spelling::any_case)};
  }
}

bool Slicer::holds_dates() const {
  return type_ && type_->kind == ColumnKind::time && type_->time.kind == TimeKind::date;
}

void Slicer::settle_type(const Column& column, const Origin& origin, const Context& context) {
  if (!type_ && tidy_categories(column, MissingMarkers(options_, name_)).names.size() > 0) {
    Column typed = infer_kind(column, origin, options_, context);
    if (auto* categories = std::get_if<Categories>(&typed.cells)) sort_categories(*categories);
    type_ = schema_of({{std::move(typed)}}).front();
  }
  if (!type_ || binding_) return;
  if (is_period_given_ && !holds_dates()) {
    throw UsageError("--period needs a column of dates, and ", quote(name_), " is a ",
                     type_->kind_name());
  }
  binding_.emplace(Schema{*type_}, std::span<const ColumnSummary>(), options_);
}

std::vector<double> Slicer::codes_of(Column column) {
  const bool is_own = type_ && type_->categories.find_exact("NA");
  const Categories texts =
      tidy_categories(std::move(column), MissingMarkers(options_, name_), is_own ? "NA" : "");
  const bool is_exact = type_ && type_->categories.spelling() == Spelling::exact;
  std::vector<double> codes;
  for (const std::string& name : texts.names.entries()) {
    const auto [entry, is_new] =
        codes_.try_emplace(is_exact ? name : spelling_key(name), codes_.size());
    if (is_new) categories_.push_back(name);
    codes.push_back(static_cast<double>(entry->second));
  }
  return spread_over_rows(texts, codes);
}

double Slicer::key_of(double value) const {
  if (!std::isfinite(value)) return missing_key;
  if (holds_dates()) return start_of(period_, value);
  return width_ == 0 ? value : std::floor(value / width_ + 1e-9) * width_;
}

std::optional<std::set<double>> Slicer::slices_with(std::span<const double> values,
                                                    std::size_t most) const {
  std::set<double> keys;
  for (const double key : slices_) keys.insert(key_of(key));
  for (const double value : values) {
    keys.insert(key_of(value));
    if (keys.size() > most) return std::nullopt;
  }
  return keys;
}

/// Each width is a multiple of the last, so that slices merge whole.
bool Slicer::widen(std::span<const double> values) {
  if (!type_ || type_->kind == ColumnKind::category) return false;
  if (holds_dates()) {
    if (is_period_given_ || period_ == Period::year) return false;
    const Period above_months = period_ == Period::month ? Period::quarter : Period::year;
    period_ = period_ == Period::day ? Period::month : above_months;
    return true;
  }
  if (type_->kind == ColumnKind::time) {
    constexpr std::array seconds{1.0, 10.0, 60.0, 600.0, 3'600.0, 21'600.0, 86'400.0};
    const auto* next = std::ranges::upper_bound(seconds, 1.5 * width_ * seconds_per_day);
    width_ = next != seconds.end() ? *next / seconds_per_day : 10 * width_;
  } else if (width_ == 0) {
    double largest = 0;
    for (const double value : values) largest = std::fmax(largest, std::abs(value));
    width_ = std::pow(10, std::floor(std::log10(std::max(largest, 1e-290))) - 9);
  } else {
    const double power = std::log10(width_);
    width_ =
        std::abs(power - std::round(power)) < 0.1 ? 5 * width_ : std::pow(10, std::ceil(power));
  }
  return true;
}

std::vector<double> Slicer::keys(Column column, const Origin& origin, const Context& context) {
  settle_type(column, origin, context);
  std::vector<double> values;
  if (binding_ && type_ && type_->kind != ColumnKind::category) {
    const Column conformed = binding_->conform(0, std::move(column), origin, context);
    values.assign(conformed.values().begin(), conformed.values().end());
  } else {
    values = codes_of(std::move(column));
  }
  const auto are_few = [&] {
    return slices_with(values, holds_dates() || width_ > 0 ? few_ranges : few_values);
  };
  std::optional<std::set<double>> slices = are_few();
  while (!slices && widen(values)) slices = are_few();
  if (!slices) slices = slices_with(values, most_slices);
  if (!slices) {
    throw UsageError("--by ", quote(name_), " would make more than ", most_slices,
                     " slices; choose ",
                     holds_dates() ? "a longer --period" : "a column with fewer categories");
  }
  slices_ = std::move(*slices);
  for (double& value : values) value = key_of(value);
  return values;
}

std::string Slicer::label(double key) const {
  if (key == missing_key || !type_) return "(missing)";
  if (type_->kind == ColumnKind::category) return categories_[static_cast<std::size_t>(key)];
  if (holds_dates()) return period_text(period_, key);
  const auto show = [&](double value) {
    return type_->kind == ColumnKind::time ? type_->show(value) : fmt::format("{:.14g}", value);
  };
  return width_ == 0 ? show(key) : concat(show(key), " to under ", show(key + width_));
}

bool Slicer::precedes(double first, double second) const {
  if (!type_ || categories_.empty() || std::max(first, second) == missing_key) {
    return first < second;
  }
  const auto place = [&](double key) {
    return std::pair(type_->categories.find(label(key)).value_or(SIZE_MAX), label(key));
  };
  return place(first) < place(second);
}

}  // namespace ordkit::lab

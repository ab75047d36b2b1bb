#include "ordkit/host/indicator_adapter.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace ordkit {
namespace {

using Expansion = IndicatorAdapter::Expansion;
using Others = IndicatorAdapter::Others;

std::vector<std::optional<Expansion>> fit_expansions(const Dataset& data) {
  std::vector<std::optional<Expansion>> columns(data.columns());
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (!data.is_category(j)) continue;
    std::vector<Slot> slots = CategoryCounts(data, j).commonest();
    const bool pools = slots.size() > IndicatorAdapter::most_indicators;
    if (pools) slots.resize(IndicatorAdapter::most_indicators - 1);
    columns[j] = {Indicators(CategoryCounts::by_code(std::move(slots))),
                  pools ? Others::pooled : Others::missing};
  }
  return columns;
}

std::vector<std::optional<Expansion>> read_expansions(Reader& in, std::size_t count) {
  std::vector<std::optional<Expansion>> columns;
  while (columns.size() < count) {
    auto& column = columns.emplace_back();
    if (in.read<bool>()) column = {Indicators(in), in.choice(Others::pooled)};
  }
  return columns;
}

/// `out` holds zeros.
void write_indicators(const Expansion& expansion, double cell, std::span<double> out) {
  if (const auto place = expansion.indicators.find(cell)) {
    out[*place] = 1;
  } else if (expansion.others == Others::pooled) {
    out.back() = 1;
  } else if (expansion.others == Others::missing) {
    std::ranges::fill(out, std::numeric_limits<double>::quiet_NaN());
  }
}

}  // namespace

IndicatorAdapter::IndicatorAdapter(std::vector<std::optional<Expansion>> columns)
    : columns_(std::move(columns)) {
  for (const auto& column : columns_) starts_.push_back(width() + (column ? column->width() : 1));
}

IndicatorAdapter::IndicatorAdapter(const Dataset& data) : IndicatorAdapter(fit_expansions(data)) {}

IndicatorAdapter::IndicatorAdapter(Reader& in, std::size_t columns)
    : IndicatorAdapter(read_expansions(in, columns)) {}

void IndicatorAdapter::save(Writer& out) const {
  for (const auto& column : columns_) {
    out.write(column.has_value());
    if (column) out.write(column->indicators, column->others);
  }
}

std::vector<std::string> IndicatorAdapter::feature_names(const Dataset& data) const {
  std::vector<std::string> names;
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    if (!columns_[j]) {
      names.push_back(data.column_name(j));
      continue;
    }
    for (const Slot slot : columns_[j]->indicators.slots()) {
      names.push_back(slot_name(data, j, slot));
    }
    if (columns_[j]->others == Others::pooled) names.push_back(data.column_name(j) + "=(other)");
  }
  return names;
}

Matrix IndicatorAdapter::expand(MatrixView rows) const {
  Matrix features(rows.rows(), width());
  expand_into(rows, features.cells());
  return features;
}

void IndicatorAdapter::expand_into(MatrixView rows, std::span<double> features) const {
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      const auto out = features.subspan(i * width() + starts_[j], starts_[j + 1] - starts_[j]);
      if (columns_[j]) {
        write_indicators(*columns_[j], rows(i, j), out);
      } else {
        out[0] = rows(i, j);
      }
    }
  }
}

}  // namespace ordkit

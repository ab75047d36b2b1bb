// A dataset in the form that a component has declared it takes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ordkit/host/descriptor.hpp"
#include "ordkit/host/indicator_adapter.hpp"

namespace ordkit {

/// It borrows from the dataset.
class OfferedRows {
public:
  OfferedRows(const Dataset& data, const Descriptor& component) : data_(data) {
    if (component.takes_categories || !data.has_categories()) return;
    const IndicatorAdapter& adapter = adapter_.emplace(data);
    features_ = adapter.expand(data.features);
    names_ = adapter.feature_names(data);
    for (const std::string& name : names_) name_pointers_.push_back(name.c_str());
    for (std::size_t j = 0; j < data.columns(); ++j) {
      sources_.insert(sources_.end(), adapter.features_of(j).size(), static_cast<std::int32_t>(j));
      schema_.resize(sources_.size(), data.is_category(j) ? ColumnInfo{} : data.schema[j]);
    }
    data_.features = features_;
    data_.schema = schema_;
    data_.column_names = name_pointers_;
    data_.column_sources = sources_;
  }
  OfferedRows(const OfferedRows&) = delete;
  OfferedRows& operator=(const OfferedRows&) = delete;
  ~OfferedRows() = default;

  [[nodiscard]] ordkit_data to_c() const { return abi::to_c(data_); }
  /// What new rows must pass through, if anything.
  [[nodiscard]] const std::optional<IndicatorAdapter>& adapter() const { return adapter_; }

private:
  Dataset data_;
  std::optional<IndicatorAdapter> adapter_;
  Matrix features_;
  std::vector<std::string> names_;
  std::vector<const char*> name_pointers_;
  std::vector<std::int32_t> sources_;
  std::vector<ColumnInfo> schema_;
};

}  // namespace ordkit

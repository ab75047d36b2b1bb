// What `tuned` may vary in a spec: every declared range that the user has not fixed, at any depth.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ordkit/error.hpp"
#include "ordkit/report.hpp"
#include "ordkit/search/sampler.hpp"

namespace ordkit::tuning {

class Space {
public:
  /// From `Description::json`.
  explicit Space(const std::string& description);

  [[nodiscard]] const std::vector<tpe::Dimension>& dimensions() const { return dimensions_; }
  /// Such as "knn.k".
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  /// The point nearest the defaults, which may lie outside the ranges.
  [[nodiscard]] tpe::Point defaults() const;
  /// A point's values. Those of the defaults themselves if there is no point.
  [[nodiscard]] Report::Row values(const tpe::Point* point) const;
  /// The spec with those values, as JSON.
  [[nodiscard]] std::string spec(const tpe::Point* point) const;

private:
  struct Parsed;

  std::shared_ptr<const Parsed> parsed_;
  std::vector<tpe::Dimension> dimensions_;
  std::vector<std::string> names_;
};

/// The shortest text of a spec, from its `Description::json`.
std::string spec_text(const std::string& description);

}  // namespace ordkit::tuning

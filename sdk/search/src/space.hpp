// What a search may vary in a spec, at any depth: the user's own ranges, or if there are none,
// every declared range that the user has not fixed.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ordkit/error.hpp"
#include "ordkit/report.hpp"
#include "ordkit/search/dimension.hpp"

namespace ordkit::search {

class Space {
public:
  /// From `Description::json`.
  explicit Space(const std::string& description);

  [[nodiscard]] const std::vector<Dimension>& dimensions() const { return dimensions_; }
  [[nodiscard]] bool is_users_own() const;

  /// The point nearest the defaults, which may lie outside the ranges.
  [[nodiscard]] Point defaults() const;
  /// A point's values. Those of the defaults themselves if there is no point.
  [[nodiscard]] Report::Row values(const Point* point) const;
  /// The spec with those values, as JSON.
  [[nodiscard]] std::string spec(const Point* point) const;

private:
  struct Parsed;

  std::shared_ptr<const Parsed> parsed_;
  std::vector<Dimension> dimensions_;
};

/// The shortest text of a spec, from its `Description::json`.
std::string spec_text(const std::string& description);

}  // namespace ordkit::search

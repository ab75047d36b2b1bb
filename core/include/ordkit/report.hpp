// What a component says about its fit. The host shows any report as text, JSON or HTML.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ordkit/json_text.hpp"

namespace ordkit {

/// Lines over one x axis, with optional sets of vertical marks.
struct Series {
  struct Values {
    std::string name;
    std::vector<double> values;
  };

  std::string name{};
  std::string x_label{};
  std::string y_label{};
  std::vector<double> x{};
  std::vector<Values> lines{};  ///< One y for each x.
  std::vector<Values> marks{};  ///< Positions on the x axis.
};

class Report {
public:
  using Row = std::vector<JsonText>;

  Report() = default;

  /// A report that the host has already written out.
  static Report from_json(std::string json) {
    Report report;
    report.finished_ = std::move(json);
    return report;
  }

  Report& scalar(std::string_view name, const JsonText& value) {
    scalars_.push_back(JsonText::object({{"name", name}, {"value", value}}));
    return *this;
  }

  /// A sentence that a reader of the fit should see. An empty one is skipped.
  Report& note(std::string_view text) {
    if (!text.empty()) notes_.emplace_back(text);
    return *this;
  }

  Report& table(std::string_view name, const std::vector<std::string>& columns,
                const std::vector<Row>& rows) {
    tables_.push_back(JsonText::object({{"name", name}, {"columns", columns}, {"rows", rows}}));
    return *this;
  }

  Report& series(const Series& series) {
    series_.push_back(JsonText::object({{"name", series.name},
                                        {"x_label", series.x_label},
                                        {"y_label", series.y_label},
                                        {"x", series.x},
                                        {"lines", named(series.lines)},
                                        {"marks", named(series.marks)}}));
    return *this;
  }

  Report& child(std::string_view role, const Report& report) {
    children_.push_back(
        JsonText::object({{"role", role}, {"report", JsonText::raw(report.json())}}));
    return *this;
  }

  [[nodiscard]] std::string json() const {
    if (finished_) return *finished_;
    return JsonText::object({{"scalars", scalars_},
                             {"notes", notes_},
                             {"tables", tables_},
                             {"series", series_},
                             {"children", children_}})
        .text();
  }

private:
  static std::vector<JsonText> named(const std::vector<Series::Values>& sets) {
    std::vector<JsonText> items;
    items.reserve(sets.size());
    for (const auto& [name, values] : sets) {
      items.push_back(JsonText::object({{"name", name}, {"values", values}}));
    }
    return items;
  }

  std::vector<JsonText> scalars_, notes_, tables_, series_, children_;
  std::optional<std::string> finished_;
};

}  // namespace ordkit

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
    std::vector<double> low{}, high{};  ///< A band around a line, or empty.
  };

  std::string name{};
  std::string x_label{};
  std::string y_label{};
  std::vector<double> x{};
  std::vector<Values> lines{};  ///< One y for each x.
  std::vector<Values> marks{};  ///< Positions on the x axis.
};

/// How to show a table.
struct TableStyle {
  /// For a forest plot, the names of three columns: an estimate and the ends of its interval.
  std::vector<std::string> forest{};
  bool are_ratios = false;  ///< Those columns go on a log scale, around 1.
  bool is_listing = false;  ///< If it is long, text shows only its first and last rows.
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
                const std::vector<Row>& rows, const TableStyle& style = {}) {
    std::vector<JsonText::Member> members{{"name", name}, {"columns", columns}, {"rows", rows}};
    if (!style.forest.empty()) members.emplace_back("forest", style.forest);
    if (style.are_ratios) members.emplace_back("are_ratios", true);
    if (style.is_listing) members.emplace_back("is_listing", true);
    tables_.push_back(JsonText::object(members));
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

  /// For programs alone: it is in the JSON, and is not shown.
  Report& detail(std::string name, JsonText value) {
    details_.emplace_back(std::move(name), std::move(value));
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
                             {"children", children_},
                             {"details", JsonText::object({details_.begin(), details_.end()})}})
        .text();
  }

private:
  static std::vector<JsonText> named(const std::vector<Series::Values>& sets) {
    std::vector<JsonText> items;
    items.reserve(sets.size());
    for (const auto& [name, values, low, high] : sets) {
      std::vector<JsonText::Member> members{{"name", name}, {"values", values}};
      if (!low.empty()) members.insert(members.end(), {{"low", low}, {"high", high}});
      items.push_back(JsonText::object(members));
    }
    return items;
  }

  std::vector<JsonText> scalars_, notes_, tables_, series_, children_;
  std::vector<std::pair<std::string, JsonText>> details_;
  std::optional<std::string> finished_;
};

}  // namespace ordkit

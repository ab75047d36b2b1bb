#include "space.hpp"

#include <array>
#include <charconv>
#include <nlohmann/json.hpp>

namespace ordkit::search {
namespace {

using Json = nlohmann::json;

/// No search tells finer values apart, and these read well in a spec.
double shortened(double value, const Dimension& range) {
  const double narrowness = std::abs(value) / (range.high - range.low);
  const int more_digits =
      narrowness > 1 ? static_cast<int>(std::min(std::ceil(std::log10(narrowness)), 14.0)) : 0;
  std::array<char, 32> text{};
  const auto written = std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific,
                                     2 + more_digits);
  std::from_chars(text.begin(), written.ptr, value);
  return value;
}

Json value_of(const Json& parameter, const Dimension& dimension, const double* coordinate) {
  if (coordinate == nullptr) return parameter["default"];
  if (dimension.choices > 0) {
    return parameter["tune"]["choices"][static_cast<std::size_t>(*coordinate)];
  }
  if (dimension.integer) return static_cast<std::int64_t>(*coordinate);
  return std::clamp(shortened(*coordinate, dimension), dimension.low, dimension.high);
}

}  // namespace

struct Space::Parsed {
  Json tree;
  Json tunable;
};

Space::Space(const std::string& description) {
  const Json json = Json::parse(description);
  parsed_ = std::make_shared<const Parsed>(Parsed{json["tree"], json["tunable"]});
  for (const Json& parameter : parsed_->tunable) {
    const Json& tune = parameter["tune"];
    dimensions_.push_back({.low = tune.value("low", 0.0),
                           .high = tune.value("high", 0.0),
                           .log = tune.value("log", false),
                           .integer = parameter["integer"],
                           .choices = tune.value("choices", Json::array()).size(),
                           .name = parameter["name"]});
    const Dimension& range = dimensions_.back();
    if (range.low > range.high || (range.log && range.low <= 0)) {
      throw Error("the tuning range of ", range.name, " is impossible");
    }
  }
}

bool Space::is_users_own() const {
  return !parsed_->tunable.empty() && parsed_->tunable[0]["given"] == true;
}

Point Space::defaults() const {
  Point point;
  for (const Json& parameter : parsed_->tunable) {
    const auto choices = parameter["tune"].value("choices", std::vector<Json>{});
    const auto place = std::ranges::find(choices, parameter["default"]);
    const double choice = place == choices.end() ? 0 : static_cast<double>(place - choices.begin());
    point.push_back(choices.empty() ? parameter["default"].get<double>() : choice);
  }
  return point;
}

Report::Row Space::values(const Point* point) const {
  Report::Row row;
  for (std::size_t d = 0; d < dimensions_.size(); ++d) {
    row.push_back(JsonText::raw(
        value_of(parsed_->tunable[d], dimensions_[d], point == nullptr ? nullptr : &(*point)[d])
            .dump()));
  }
  return row;
}

std::string Space::spec(const Point* point) const {
  Json tree = parsed_->tree;
  for (std::size_t d = 0; point != nullptr && d < dimensions_.size(); ++d) {
    const Json& parameter = parsed_->tunable[d];
    tree[Json::json_pointer(parameter["pointer"])] =
        value_of(parameter, dimensions_[d], &(*point)[d]);
  }
  return tree.dump();
}

std::string spec_text(const std::string& description) { return Json::parse(description)["spec"]; }

}  // namespace ordkit::search

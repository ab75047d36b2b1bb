#include "sources/delimited/dialect.hpp"

#include <algorithm>
#include <exception>

#include "sources/delimited/records.hpp"
#include "sources/grid/header_search.hpp"

namespace ordkit::lab {
namespace {

/// The start of the file as one delimiter would divide it.
struct Reading {
  char delimiter;
  HeaderSearch search;
  std::exception_ptr failure{};

  [[nodiscard]] HeaderSearch::Merit merit() const { return search.merit(); }
  [[nodiscard]] bool is_empty() const { return merit().rows_as_wide == 0; }
};

/// Excel's first line "sep=;" settles the delimiter.
std::string delimiters_to_try(std::string_view text) {
  if (text.starts_with('"')) text.remove_prefix(1);
  const bool declared = text.size() > 5 && (text.starts_with("sep=") || text.starts_with("SEP="));
  return declared ? std::string(1, text[4]) : "\t;,|";
}

std::vector<Reading> read_every_way(const Chunk& start, const std::vector<std::string>& expected,
                                    std::string_view source) {
  std::vector<Reading> readings;
  for (const char delimiter : delimiters_to_try(start.text)) {
    Reading& reading = readings.emplace_back(Reading{delimiter, HeaderSearch(expected)});
    try {
      const auto open = parse_records(start, delimiter, source, [&](const Record& record) {
        return reading.search.add(record);
      });
      if (open && reading.is_empty()) refuse_open_quote(source, *open);
    } catch (const Error&) {
      reading.failure = std::current_exception();
    }
  }
  return readings;
}

}  // namespace

bool may_hold_header(const Chunk& start, const std::vector<std::string>& expected) {
  return start.lines >= HeaderSearch::enough_records ||
         std::ranges::any_of(read_every_way(start, expected, {}), [&](const Reading& reading) {
           return reading.merit().expected_names > 0 ||
                  reading.search.header_width() >= std::max<std::size_t>(expected.size(), 2);
         });
}

Dialect find_dialect(const Chunk& start, const std::vector<std::string>& expected,
                     std::string_view source) {
  const std::vector<Reading> readings = read_every_way(start, expected, source);
  const Reading& best = *std::ranges::max_element(readings, {}, &Reading::merit);

  // Without the expected names, a reading that broke off is the likelier story.
  if (best.merit().expected_names == 0) {
    for (const Reading& reading : readings) {
      if (reading.failure && reading.is_empty()) std::rethrow_exception(reading.failure);
    }
  }
  if (best.is_empty()) throw Error(source, " is empty");
  return {best.delimiter, best.search.layout()};
}

}  // namespace ordkit::lab

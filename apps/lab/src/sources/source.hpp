// Where a table comes from. Commands ask a source for columns, and know no format.
//
// A source says only what its format does: a column comes as numbers or times if its cells plainly
// are, and else as categories whose names are the cells' text. What that text means is for
// `table/`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "frame/column_finder.hpp"
#include "ordkit/context.hpp"
#include "ordkit/lab/frame.hpp"

namespace ordkit::lab {

/// For a format in which 007 could be a number or a code. With `grouped_numbers`, one such as 1.234
/// stays text, since its mark may group thousands.
enum class Prefer : std::uint8_t { either, numbers, grouped_numbers, text };

struct Request {
  std::size_t column = 0;
  Prefer prefer = Prefer::either;
};

/// Whether a pipe's rows wait for a batch to fill.
enum class Pace : std::uint8_t { batches, as_they_come };

class Source {
public:
  virtual ~Source() = default;

  /// For messages.
  [[nodiscard]] virtual const std::string& name() const = 0;
  [[nodiscard]] virtual const ColumnFinder& columns() const = 0;
  /// How to read its text. Where a missing value has a form of its own, no text stands for one
  /// unless the user says so.
  [[nodiscard]] virtual const ReadOptions& options() const = 0;

  /// All the rows, with a column for each request.
  virtual Frame read_all(std::span<const Request> requests, const Context& context) = 0;
  /// The next batch of rows, or nothing after the last. Where rows are taken as they come, a batch
  /// may be empty.
  virtual std::optional<Frame> read_some(std::span<const Request> requests,
                                         const Context& context) = 0;

  /// Whether rows are taken as they come, and a moment has passed without more.
  [[nodiscard]] virtual bool pauses() const { return false; }

  /// The line of the first empty row among those read so far, which no frame holds.
  [[nodiscard]] virtual std::optional<std::size_t> first_empty_row() const { return std::nullopt; }
};

/// The path "-" is standard input. `expected` are names that tell the header from a title.
std::unique_ptr<Source> open_source(const std::filesystem::path& path, const ReadOptions& options,
                                    const std::vector<std::string>& expected,
                                    const Context& context, Pace pace = Pace::batches);

/// Rows in memory, as one batch.
std::unique_ptr<Source> open_source(Frame frame, const ReadOptions& options = {});

}  // namespace ordkit::lab

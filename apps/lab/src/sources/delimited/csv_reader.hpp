// Reads a table from a file, whole or a part at a time.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "ordkit/context.hpp"
#include "sources/delimited/frame_builder.hpp"
#include "sources/delimited/layout.hpp"

namespace ordkit::lab {

class CsvReader {
public:
  /// Reads as far as the header, which should hold the `expected` names.
  CsvReader(const std::filesystem::path& path, const ReadOptions& options,
            const std::vector<std::string>& expected);

  [[nodiscard]] const std::string& source() const { return source_.name(); }
  [[nodiscard]] const std::vector<std::string>& names() const { return layout_.names; }
  [[nodiscard]] const ColumnFinder& columns() const { return finder_; }

  /// The first blank line between the rows read so far, or 0.
  [[nodiscard]] std::size_t first_gap() const { return first_gap_; }

  /// The frame has a column for each request. Throws if the file has no rows.
  Frame read_all(const std::vector<Request>& requests, const Context& context);
  /// The next few megabytes of rows.
  std::optional<Frame> read_some(const std::vector<Request>& requests, const Context& context);

private:
  struct Part;

  std::vector<Block> next_blocks(std::size_t count);
  [[nodiscard]] Part parse(const Block& block, const std::vector<Request>& requests) const;
  /// False at the end of the file.
  bool read_into(FrameBuilder& builder, const std::vector<Request>& requests,
                 const Context& context);

  TextSource source_;
  ReadOptions options_;
  std::optional<Block> first_block_;
  Layout layout_;
  ColumnFinder finder_;
  std::optional<Block> open_record_;
  DecimalMarks marks_;
  bool has_rows_ = false;
  std::size_t first_gap_ = 0;
};

/// Asks for the columns that a model was fitted on, each read as it was then.
std::vector<Request> request_features(const CsvReader& reader, const std::vector<Column>& features);

}  // namespace ordkit::lab

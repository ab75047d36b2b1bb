// A table in a text file, with commas or the like between its cells.
#pragma once

#include <exception>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sources/delimited/dialect.hpp"
#include "sources/grid/frame_builder.hpp"
#include "sources/source.hpp"

namespace ordkit::lab {

class DelimitedSource final : public Source {
public:
  /// Reads as far as the header, which should hold the `expected` names.
  DelimitedSource(Input input, const ReadOptions& options, const std::vector<std::string>& expected,
                  Pace pace);

  [[nodiscard]] const std::string& name() const override { return file_.name(); }
  [[nodiscard]] const ColumnFinder& columns() const override { return finder_; }
  [[nodiscard]] const ReadOptions& options() const override { return options_; }

  /// Throws if the file has no rows.
  Frame read_all(std::span<const Request> requests, const Context& context) override;
  /// A few megabytes at a time.
  std::optional<Frame> read_some(std::span<const Request> requests,
                                 const Context& context) override;

  [[nodiscard]] bool pauses() const override;

  [[nodiscard]] std::optional<std::size_t> first_empty_row() const override {
    return first_empty_row_ == 0 ? std::nullopt : std::optional(first_empty_row_);
  }

private:
  struct Part;

  void read_ahead();
  [[nodiscard]] FrameBuilder start(std::span<const Request> requests) const;
  [[nodiscard]] Part parse(const Chunk& chunk, std::span<const Request> requests) const;
  /// The parts come in the order of the file.
  void accept(Part part, FrameBuilder& builder);
  /// False at the end of the file.
  bool read_into(FrameBuilder& builder, std::span<const Request> requests, const Context& context);
  Frame finish(FrameBuilder builder, const Context& context);

  TextFile file_;
  ReadOptions options_;
  MissingMarkers missing_;
  std::vector<Chunk> ahead_;
  std::exception_ptr failure_ahead_;  ///< It waits until the rows before it have been judged.
  Dialect dialect_;
  ColumnFinder finder_;
  std::optional<Chunk> open_record_;
  DecimalMarks marks_;
  double growth_ = 1;  ///< As expected one batch ago, since gathering runs a batch behind.
  bool has_rows_ = false;
  std::size_t first_empty_row_ = 0;
};

}  // namespace ordkit::lab

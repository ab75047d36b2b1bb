#include "sources/source.hpp"

#include <algorithm>
#include <utility>

#include "sources/delimited/delimited_source.hpp"
#include "sources/formats.hpp"
#include "sources/gzip/gzip.hpp"
#include "sources/labelled/labelled_source.hpp"
#include "sources/workbook/workbook_source.hpp"

namespace ordkit::lab {
namespace {

class MemorySource final : public Source {
public:
  MemorySource(Frame frame, ReadOptions options)
      : name_(frame.origin.source), columns_(frame.names(), name_), options_(std::move(options)) {
    frame.check();
    if (!options_.missing) options_.missing.emplace();
    frame_ = std::move(frame);
  }

  [[nodiscard]] const std::string& name() const override { return name_; }
  [[nodiscard]] const ColumnFinder& columns() const override { return columns_; }
  [[nodiscard]] const ReadOptions& options() const override { return options_; }

  Frame read_all(std::span<const Request> requests, const Context& /*context*/) override {
    Frame batch = std::exchange(frame_, std::nullopt).value();
    std::vector<Column> all = batch.take_last(batch.columns.size());
    std::vector<std::size_t> uses_left(all.size());
    for (const Request& request : requests) ++uses_left[request.column];
    for (const Request& request : requests) {
      Column& column = all[request.column];
      batch.columns.push_back(--uses_left[request.column] == 0 ? std::move(column)
                                                               : Column(column));
    }
    return batch;
  }

  std::optional<Frame> read_some(std::span<const Request> requests,
                                 const Context& context) override {
    return frame_ ? std::optional(read_all(requests, context)) : std::nullopt;
  }

private:
  std::string name_;
  ColumnFinder columns_;
  ReadOptions options_;
  std::optional<Frame> frame_;
};

[[noreturn]] void refuse_without(std::string_view library, const Input& input) {
  throw Error("this ordkit was built without ", library, ", and so cannot read ", input.name(),
              "; give the table as plain CSV");
}

}  // namespace

std::unique_ptr<Source> open_source(const std::filesystem::path& path, const ReadOptions& options,
                                    const std::vector<std::string>& expected,
                                    const Context& context, Pace pace) {
  Input input(path);
  Format format = format_of(input, options.encoding);
  if constexpr (ORDKIT_HAS_GZIP) {
    if (format == Format::gzip) {
      input = unpack_gzip(std::move(input), context);
      format = format_of(input, options.encoding);
    }
    if (format == Format::gzip) {
      throw Error(input.name(), " is packed twice; unpack it with gunzip");
    }
  }
  switch (format) {
    case Format::text:
      return std::make_unique<DelimitedSource>(std::move(input), options, expected, pace);
    case Format::gzip: refuse_without("zlib", input);
    case Format::workbook:
      if constexpr (ORDKIT_HAS_WORKBOOK) {
        return open_workbook(std::move(input), options, expected, context);
      }
      refuse_without("libzip and Expat", input);
    default:
      if constexpr (ORDKIT_HAS_LABELLED) return open_labelled(std::move(input), format, options);
      refuse_without("ReadStat", input);
  }
}

std::unique_ptr<Source> open_source(Frame frame, const ReadOptions& options) {
  return std::make_unique<MemorySource>(std::move(frame), options);
}

}  // namespace ordkit::lab

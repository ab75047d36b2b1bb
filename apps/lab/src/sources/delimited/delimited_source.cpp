#include "sources/delimited/delimited_source.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "ordkit/lab/limits.hpp"

namespace ordkit::lab {

struct DelimitedSource::Part {
  FrameBuilder rows;
  std::optional<Chunk> open_record{};
  std::exception_ptr failure{};
  std::size_t first_empty_row = 0;
};

DelimitedSource::DelimitedSource(const std::filesystem::path& path, const ReadOptions& options,
                                 const std::vector<std::string>& expected)
    : file_(path, options.encoding),
      options_(options),
      missing_(options),
      ahead_(1, file_.next().value_or(Chunk{})),
      layout_(find_layout(ahead_.front(), expected, file_.name())),
      finder_(layout_.names, concat(file_.name(), ", line ", layout_.header_line)) {}

/// Their number is fixed, so that what is said of a file does not depend on the threads.
void DelimitedSource::read_ahead() {
  constexpr std::size_t chunks_at_once = 6;
  try {
    while (ahead_.size() < chunks_at_once) {
      std::optional<Chunk> chunk = file_.next();
      if (!chunk) break;
      ahead_.push_back(std::move(*chunk));
    }
  } catch (const Error&) {
    failure_ahead_ = std::current_exception();
  }
}

FrameBuilder DelimitedSource::start(std::span<const Request> requests) const {
  return {requests, layout_.names, options_.decimal, missing_};
}

DelimitedSource::Part DelimitedSource::parse(const Chunk& chunk,
                                             std::span<const Request> requests) const {
  Part part{.rows = start(requests)};
  // A cell takes at least a byte, which bounds this even if most lines are blank.
  part.rows.reserve(std::min(chunk.lines, chunk.text.size() / (requests.size() + 1)));
  try {
    part.open_record = parse_records(chunk, layout_.delimiter, name(), [&](const Record& record) {
      if (record.line > layout_.header_line && !layout_.repeats_header(record)) {
        layout_.check(record, name());
        part.rows.add(record);
        if (part.first_empty_row == 0) part.first_empty_row = record.blank_before;
      }
      return true;
    });
  } catch (const Error&) {
    part.failure = std::current_exception();
  }
  return part;
}

bool DelimitedSource::read_into(FrameBuilder& builder, std::span<const Request> requests,
                                const Context& context) {
  if (ahead_.empty() && failure_ahead_) std::rethrow_exception(failure_ahead_);
  // Chunks are parsed side by side, on the guess that none starts inside a quoted cell, while one
  // more task reads the next ones, and another gathers the last.
  const double growth = file_.expected_growth();
  const std::vector<Chunk> chunks = std::exchange(ahead_, {});
  std::vector<std::optional<Part>> guesses(chunks.size());
  context.parallel_for(chunks.size() + 2, [&](std::size_t task) {
    if (task < chunks.size()) {
      guesses[task] = parse(chunks[task], requests);
    } else if (task == chunks.size()) {
      builder.gather(growth);
    } else if (!failure_ahead_) {
      read_ahead();
    }
  });

  for (std::size_t b = 0; b < chunks.size(); ++b) {
    if (open_record_) {
      if (open_record_->text.size() > 2 * max_cell_bytes) {
        refuse_open_quote(name(), *open_record_);
      }
      open_record_->text += chunks[b].text;
      guesses[b] = parse(*open_record_, requests);
    }
    Part& part = guesses[b].value();
    if (part.failure) std::rethrow_exception(part.failure);
    has_rows_ = has_rows_ || part.rows.rows() > 0;
    if (first_empty_row_ == 0) first_empty_row_ = part.first_empty_row;
    builder.append(std::move(part.rows));
    open_record_ = std::move(part.open_record);
  }
  if (!chunks.empty()) return true;
  if (open_record_) refuse_open_quote(name(), *open_record_);
  if (!has_rows_) {
    throw Error(name(), " has no rows below its header on line ", layout_.header_line);
  }
  return false;
}

Frame DelimitedSource::read_all(std::span<const Request> requests, const Context& context) {
  FrameBuilder builder = start(requests);
  while (read_into(builder, requests, context)) context.check_cancelled();
  return finish(std::move(builder));
}

std::optional<Frame> DelimitedSource::read_some(std::span<const Request> requests,
                                                const Context& context) {
  FrameBuilder builder = start(requests);
  while (builder.rows() == 0) {
    if (!read_into(builder, requests, context)) return std::nullopt;
  }
  return finish(std::move(builder));
}

Frame DelimitedSource::finish(FrameBuilder builder) {
  const char mark = usual_decimal_mark(options_.decimal, layout_.delimiter);
  Frame frame = std::move(builder).finish(
      {.source = name(), .unit = "line", .usual_decimal_mark = mark}, marks_);
  if (options_.decimal == DecimalMark::detect) marks_.check(name(), mark);
  return frame;
}

}  // namespace ordkit::lab

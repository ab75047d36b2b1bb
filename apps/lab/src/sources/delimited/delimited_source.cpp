#include "sources/delimited/delimited_source.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "ordkit/lab/limits.hpp"
#include "sources/delimited/records.hpp"

namespace ordkit::lab {

namespace {

constexpr std::chrono::milliseconds a_moment{20};

/// Enough to find the layout by. From a live file, that is what comes in a moment, and its header.
Chunk read_start(TextFile& file, const std::vector<std::string>& expected) {
  constexpr std::size_t enough_bytes = 1U << 20U;
  Chunk start = file.next().value_or(Chunk{});
  const auto deadline = std::chrono::steady_clock::now() + a_moment;
  while (file.is_live() && start.text.size() < enough_bytes) {
    const bool is_late =
        std::chrono::steady_clock::now() > deadline || file.is_silent_for(a_moment);
    if (is_late && may_hold_header(start, expected)) break;
    if (const auto more = file.next(/*may_wait=*/is_late)) {
      start.text += more->text;
      start.lines += more->lines;
    }
  }
  return start;
}

}  // namespace

struct DelimitedSource::Part {
  FrameBuilder rows;
  std::optional<Chunk> open_record{};
  std::exception_ptr failure{};
  std::size_t first_empty_row = 0;
  std::size_t first_comment = 0;
};

DelimitedSource::DelimitedSource(Input input, const ReadOptions& options,
                                 const std::vector<std::string>& expected, Pace pace)
    : file_(std::move(input), options.encoding, pace == Pace::as_they_come),
      options_(options),
      missing_(options, {}),
      ahead_(1, read_start(file_, expected)),
      dialect_(find_dialect(ahead_.front(), expected, file_.name())),
      finder_(dialect_.layout.names, concat(file_.name(), ", line ", dialect_.layout.header_line)) {
}

/// Reads a fixed number of chunks, so that messages do not depend on the thread count.
void DelimitedSource::read_ahead() {
  constexpr std::size_t chunks_at_once = 6;
  try {
    while (ahead_.size() < chunks_at_once) {
      std::optional<Chunk> chunk = file_.next(/*may_wait=*/false);
      if (!chunk) break;
      ahead_.push_back(std::move(*chunk));
    }
  } catch (const Error&) {
    failure_ahead_ = std::current_exception();
  }
}

FrameBuilder DelimitedSource::start(std::span<const Request> requests) const {
  return {requests,
          dialect_.layout.names,
          {options_.decimal, usual_decimal_mark(options_.decimal, dialect_.delimiter), &missing_}};
}

DelimitedSource::Part DelimitedSource::parse(const Chunk& chunk,
                                             std::span<const Request> requests) const {
  Part part{.rows = start(requests)};
  // A cell takes at least a byte, which bounds this even if most lines are blank.
  part.rows.reserve(std::min(chunk.lines, chunk.text.size() / (requests.size() + 1)));
  try {
    part.open_record = parse_records(chunk, dialect_.delimiter, name(), [&](const Record& record) {
      if (dialect_.layout.is_heading(record)) return true;
      if (dialect_.layout.is_comment(record)) {
        if (part.first_comment == 0) part.first_comment = record.line;
        return true;
      }
      dialect_.layout.check(record, name());
      part.rows.add(record);
      if (part.first_empty_row == 0) part.first_empty_row = record.blank_before;
      return true;
    });
  } catch (const Error&) {
    part.failure = std::current_exception();
  }
  return part;
}

void DelimitedSource::accept(Part part, FrameBuilder& builder) {
  if (part.failure) std::rethrow_exception(part.failure);
  has_rows_ = has_rows_ || part.rows.rows() > 0;
  if (first_empty_row_ == 0) first_empty_row_ = part.first_empty_row;
  if (dialect_.layout.first_comment == 0) dialect_.layout.first_comment = part.first_comment;
  builder.append(std::move(part.rows));
  open_record_ = std::move(part.open_record);
}

bool DelimitedSource::read_into(FrameBuilder& builder, std::span<const Request> requests,
                                const Context& context) {
  if (ahead_.empty() && failure_ahead_) std::rethrow_exception(failure_ahead_);
  if (auto awaited = ahead_.empty() ? file_.next() : std::nullopt) {
    ahead_.push_back(std::move(*awaited));
  }
  // Chunks are parsed side by side, on the guess that none starts inside a quoted cell. Two longer
  // tasks go first: one reads the next chunks, and one copies the previous batch into the builder.
  const double growth = std::exchange(growth_, file_.expected_growth());
  const std::vector<Chunk> chunks = std::exchange(ahead_, {});
  std::vector<std::optional<Part>> guesses(chunks.size());
  // Waking a thread would take longer than a few rows do.
  const bool is_small = chunks.size() == 1 && chunks[0].lines < 100;
  const std::size_t tasks = chunks.size() + 2;
  const auto run = [&](std::size_t task) {
    if (task == 0) {
      if (!failure_ahead_) read_ahead();
    } else if (task == 1) {
      builder.gather(growth);
    } else {
      guesses[task - 2] = parse(chunks[task - 2], requests);
    }
  };
  context.parallel_chunks(tasks, is_small ? tasks : 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t task = begin; task < end; ++task) run(task);
  });

  for (std::size_t b = 0; b < chunks.size(); ++b) {
    if (open_record_) {
      if (open_record_->text.size() > 2 * max_cell_bytes) {
        refuse_open_quote(name(), *open_record_);
      }
      open_record_->text += chunks[b].text;
      guesses[b] = parse(*open_record_, requests);
    }
    accept(std::move(guesses[b].value()), builder);
  }
  if (!chunks.empty()) return true;
  if (open_record_) refuse_open_quote(name(), *open_record_);
  if (!has_rows_) {
    throw Error(name(), " has no rows below its header on line ", dialect_.layout.header_line);
  }
  return false;
}

Frame DelimitedSource::read_all(std::span<const Request> requests, const Context& context) {
  FrameBuilder builder = start(requests);
  while (read_into(builder, requests, context)) context.check_cancelled();
  return finish(std::move(builder), context);
}

std::optional<Frame> DelimitedSource::read_some(std::span<const Request> requests,
                                                const Context& context) {
  FrameBuilder builder = start(requests);
  do {
    if (!read_into(builder, requests, context)) return std::nullopt;
  } while (builder.rows() == 0 && !(file_.is_live() && ahead_.empty()));
  return finish(std::move(builder), context);
}

bool DelimitedSource::pauses() const {
  return ahead_.empty() && !failure_ahead_ && file_.is_silent_for(a_moment);
}

Frame DelimitedSource::finish(FrameBuilder builder, const Context& context) {
  Frame frame = std::move(builder).finish({.source = name(), .unit = "line"}, marks_);
  dialect_.layout.tell(frame.origin, context);
  return frame;
}

}  // namespace ordkit::lab

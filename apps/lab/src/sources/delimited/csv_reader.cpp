#include "sources/delimited/csv_reader.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "ordkit/lab/limits.hpp"

namespace ordkit::lab {

struct CsvReader::Part {
  FrameBuilder rows;
  std::optional<Block> open_record{};
  std::exception_ptr failure{};
  std::size_t first_gap = 0;
};

CsvReader::CsvReader(const std::filesystem::path& path, const ReadOptions& options,
                     const std::vector<std::string>& expected)
    : source_(path, options.encoding),
      options_(options),
      first_block_(source_.next()),
      layout_(find_layout(first_block_.value_or(Block{}), expected, source_.name())),
      finder_(layout_.names, concat(source_.name(), ", line ", layout_.header_line)) {}

std::vector<Block> CsvReader::next_blocks(std::size_t count) {
  std::vector<Block> blocks;
  while (blocks.size() < count) {
    std::optional<Block> block =
        first_block_ ? std::exchange(first_block_, std::nullopt) : source_.next();
    if (!block) break;
    blocks.push_back(std::move(*block));
  }
  return blocks;
}

CsvReader::Part CsvReader::parse(const Block& block, const std::vector<Request>& requests) const {
  Part part{.rows = FrameBuilder(requests, options_)};
  // A cell takes at least a byte, which bounds this even if most lines are blank.
  part.rows.reserve(std::min(block.lines * requests.size(), block.text.size()));
  try {
    part.open_record = parse_records(block, layout_.delimiter, source(), [&](const Record& record) {
      if (record.line > layout_.header_line && !layout_.repeats_header(record)) {
        layout_.check(record, source());
        part.rows.add(record);
        if (part.first_gap == 0) part.first_gap = record.blank_before;
      }
      return true;
    });
  } catch (const Error&) {
    part.failure = std::current_exception();
  }
  return part;
}

bool CsvReader::read_into(FrameBuilder& builder, const std::vector<Request>& requests,
                          const Context& context) {
  // Blocks are parsed side by side, on the guess that none starts inside a quoted cell, while one
  // more task gathers the last ones. Their number is fixed, so that what is said of a file does not
  // depend on the threads.
  constexpr std::size_t blocks_at_once = 8;
  const double growth = source_.expected_growth();
  const std::vector<Block> blocks = next_blocks(blocks_at_once);
  std::vector<std::optional<Part>> guesses(blocks.size());
  context.parallel_for(1 + blocks.size(), [&](std::size_t task) {
    if (task == 0) {
      builder.gather(growth);
    } else {
      guesses[task - 1] = parse(blocks[task - 1], requests);
    }
  });

  for (std::size_t b = 0; b < blocks.size(); ++b) {
    if (open_record_) {
      if (open_record_->text.size() > 2 * max_cell_bytes) {
        refuse_open_quote(source(), *open_record_);
      }
      open_record_->text += blocks[b].text;
      guesses[b] = parse(*open_record_, requests);
    }
    Part& part = guesses[b].value();
    if (part.failure) std::rethrow_exception(part.failure);
    has_rows_ = has_rows_ || part.rows.rows() > 0;
    if (first_gap_ == 0) first_gap_ = part.first_gap;
    builder.append(std::move(part.rows));
    open_record_ = std::move(part.open_record);
  }
  if (!blocks.empty()) return true;
  if (open_record_) refuse_open_quote(source(), *open_record_);
  if (!has_rows_) {
    throw Error(source(), " has no rows below its header on line ", layout_.header_line);
  }
  return false;
}

Frame CsvReader::read_all(const std::vector<Request>& requests, const Context& context) {
  FrameBuilder builder(requests, options_);
  while (read_into(builder, requests, context)) context.check_cancelled();
  return std::move(builder).finish(source(), layout_.delimiter, marks_);
}

std::optional<Frame> CsvReader::read_some(const std::vector<Request>& requests,
                                          const Context& context) {
  FrameBuilder builder(requests, options_);
  while (builder.rows() == 0) {
    if (!read_into(builder, requests, context)) return std::nullopt;
  }
  return std::move(builder).finish(source(), layout_.delimiter, marks_);
}

std::vector<Request> request_features(const CsvReader& reader,
                                      const std::vector<Column>& features) {
  const std::vector<std::size_t> cells = reader.columns().needed(names_of(features));
  std::vector<Request> requests;
  for (std::size_t j = 0; j < features.size(); ++j) {
    requests.push_back({cells[j], features[j].name,
                        features[j].is_text ? ReadAs::word : ReadAs::number, features[j].words});
  }
  return requests;
}

}  // namespace ordkit::lab

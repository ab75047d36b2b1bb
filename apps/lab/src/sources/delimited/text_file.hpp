// A file's text in chunks of whole lines: valid UTF-8, with "\n" for every kind of line end.
#pragma once

#include <iconv.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/input.hpp"

namespace ordkit::lab {

struct Chunk {
  std::string text{};  ///< It ends with "\n".
  std::size_t first_line = 1;
  std::size_t lines = 0;  ///< Only to reserve memory by.
};

class TextFile {
public:
  /// An empty `encoding` is UTF-8.
  TextFile(Input input, std::string encoding, bool takes_lines_as_they_come = false);

  /// For messages.
  [[nodiscard]] const std::string& name() const { return input_.name(); }

  /// Whether it is a pipe or the like, whose lines are taken as they come, and has not ended.
  [[nodiscard]] bool is_live() const { return is_live_ && !ended_; }
  /// Whether such a file sends nothing for that long.
  [[nodiscard]] bool is_silent_for(std::chrono::milliseconds time) const;

  /// Nothing at the end, or if a live file has no whole line and this may not wait for one.
  std::optional<Chunk> next(bool may_wait = true);

  /// How many times as long as the part read so far the whole is, erring on the long side.
  [[nodiscard]] double expected_growth() const;

private:
  void read_more();
  /// Each gives the count of bytes that it appends.
  std::size_t read_chunk(std::string& bytes);
  std::size_t read_what_has_come(std::string& bytes);
  void convert(std::string bytes);
  void check(const Chunk& chunk) const;
  [[noreturn]] void refuse_bytes(std::size_t line) const;

  Input input_;
  std::string encoding_;
  std::unique_ptr<void, int (*)(iconv_t)> converter_{nullptr, iconv_close};
  std::string unconverted_;  ///< The start of a character that the last read cut in two.
  std::string pending_;
  std::uintmax_t file_bytes_ = 0;  ///< 0 if unknown, as for a pipe.
  std::size_t bytes_read_ = 0;
  std::size_t line_ = 1;
  bool ended_ = false;
  bool is_live_ = false;
};

}  // namespace ordkit::lab

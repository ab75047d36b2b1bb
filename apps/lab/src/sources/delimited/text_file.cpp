#include "sources/delimited/text_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <utility>

#include "io/files.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/limits.hpp"
#include "text/cells.hpp"

namespace ordkit::lab {
namespace {

constexpr std::size_t chunk_bytes = 1U << 20U;

std::size_t count_lines(std::string_view text) {
  std::size_t lines = 0;
  for (std::size_t at = text.find('\n'); at != std::string_view::npos;
       at = text.find('\n', at + 1)) {
    ++lines;
  }
  return lines;
}

void unify_line_ends(std::string& text) {
  std::size_t kept = text.find('\r');
  if (kept == std::string::npos) return;
  for (std::size_t i = kept; i < text.size(); ++i) {
    if (text[i] != '\r' || text[i + 1] != '\n') text[kept++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(kept);
}

/// How many bytes from the start are valid UTF-8.
std::size_t valid_bytes(std::string_view text) {
  const auto* const bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  if (is_ascii(text)) return text.size();
  utf8proc_ssize_t at = 0;
  for (utf8proc_int32_t code = 0; at < std::ssize(text);) {
    const auto length = utf8proc_iterate(bytes + at, std::ssize(text) - at, &code);
    if (length < 0) break;
    at += length;
  }
  return static_cast<std::size_t>(at);
}

}  // namespace

TextFile::TextFile(Input input, std::string encoding, bool takes_lines_as_they_come)
    : input_(std::move(input)),
      encoding_(std::move(encoding)),
      file_bytes_(input_.size()),
      is_live_(file_bytes_ == 0 && takes_lines_as_they_come) {
  // A quick writer then gets a whole chunk ahead.
  if (is_live_) fcntl(fileno(input_.file()), F_SETPIPE_SZ, chunk_bytes);
  if (encoding_.empty()) return;
  iconv_t converter = iconv_open("UTF-8", encoding_.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw UsageError("unknown encoding ", quote(encoding_),
                     "; `iconv --list` names those that work");
  }
  converter_.reset(converter);
}

double TextFile::expected_growth() const {
  if (ended_) return 1;
  if (file_bytes_ <= bytes_read_) return 2;
  return 1.25 * static_cast<double>(file_bytes_) / static_cast<double>(bytes_read_ + 1);
}

bool TextFile::is_silent_for(std::chrono::milliseconds time) const {
  pollfd wanted{.fd = fileno(input_.file()), .events = POLLIN, .revents = 0};
  const int ready = is_live() ? poll(&wanted, 1, static_cast<int>(time.count())) : 1;
  if (ready < 0) throw_system_error("read", name());
  return ready == 0;
}

std::size_t TextFile::read_chunk(std::string& bytes) {
  const std::size_t held = bytes.size();
  bytes.resize(held + chunk_bytes);
  const std::size_t count = read_bytes(input_.file(), std::span(bytes).subspan(held), name());
  bytes.resize(held + count);
  ended_ = count < chunk_bytes;
  return count;
}

std::size_t TextFile::read_what_has_come(std::string& bytes) {
  std::array<char, 1U << 16U> piece;  // NOLINT(*-member-init): not worth clearing for each row
  std::size_t total = 0;
  // The writer may have made the pipe non-blocking.
  while (is_silent_for(std::chrono::hours(1))) continue;
  do {
    const ssize_t count = read(fileno(input_.file()), piece.data(), piece.size());
    if (count < 0) throw_system_error("read", name());
    bytes.append(piece.data(), static_cast<std::size_t>(count));
    total += static_cast<std::size_t>(count);
    ended_ = count == 0;
  } while (!ended_ && total < chunk_bytes && !is_silent_for({}));
  return total;
}

void TextFile::read_more() {
  std::string& bytes = converter_ ? unconverted_ : pending_;
  const bool is_first = bytes_read_ == 0 && !input_.head().empty();
  if (is_first) {
    bytes = input_.head();
    bytes_read_ = bytes.size();
  }
  if (!is_first || !is_silent_for({})) {
    bytes_read_ += is_live_ ? read_what_has_come(bytes) : read_chunk(bytes);
  }
  if (converter_) convert(std::exchange(unconverted_, {}));
  if (line_ == 1 && pending_.starts_with(byte_order_mark)) {
    pending_.erase(0, byte_order_mark.size());
  }
}

void TextFile::convert(std::string bytes) {
  constexpr std::size_t held_back = 16;
  std::string text(4 * bytes.size() + held_back, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  const bool stopped = iconv(converter_.get(), &in, &in_left, &out, &out_left) == SIZE_MAX;
  const bool invalid = stopped && (errno != EINVAL || ended_);
  // Some encodings hold a letter back, in case an accent follows.
  if (ended_) iconv(converter_.get(), nullptr, nullptr, &out, &out_left);
  pending_.append(text.data(), out);
  unconverted_.assign(in, in_left);
  if (!invalid) return;
  unify_line_ends(pending_);
  refuse_bytes(line_ + count_lines(pending_));
}

std::optional<Chunk> TextFile::next(bool may_wait) {
  std::size_t end = 0;
  while (end == 0 && !ended_) {
    if (pending_.size() > max_row_bytes) {
      throw Error(name(), ", line ", line_, ": a row may hold at most ", max_row_bytes,
                  " bytes; is this a text table?");
    }
    if (!may_wait && is_silent_for({})) return std::nullopt;
    read_more();
    // A "\r" at the very end may be the first half of "\r\n".
    const std::size_t settled = pending_.size() - (pending_.ends_with('\r') ? 1 : 0);
    end = std::string_view(pending_).substr(0, settled).find_last_of("\r\n") + 1;
  }
  if (ended_) end = pending_.size();
  if (end == 0) return std::nullopt;

  std::string rest = pending_.substr(end);
  Chunk chunk{.text = std::exchange(pending_, std::move(rest)), .first_line = line_};
  chunk.text.resize(end);
  unify_line_ends(chunk.text);
  if (!chunk.text.ends_with('\n')) chunk.text += '\n';
  check(chunk);
  chunk.lines = count_lines(chunk.text);
  line_ += chunk.lines;
  return chunk;
}

void TextFile::check(const Chunk& chunk) const {
  const std::string_view text = chunk.text;
  const auto line_at = [&](std::size_t at) {
    return chunk.first_line + count_lines(text.substr(0, at));
  };
  if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
    throw Error(name(), ", line ", line_at(zero),
                ": a zero byte, so this is a binary file and not a text table; save it as CSV, or "
                "if it is UTF-16 text, pass --encoding utf-16");
  }
  if (const std::size_t valid = valid_bytes(text); valid < text.size()) {
    refuse_bytes(line_at(valid));
  }
}

void TextFile::refuse_bytes(std::size_t line) const {
  throw Error(name(), ", line ", line, ": these bytes are not ",
              encoding_.empty() ? "UTF-8" : encoding_,
              "; name the file's encoding, as in --encoding windows-1252");
}

}  // namespace ordkit::lab

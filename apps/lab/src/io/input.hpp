// A file or a pipe, with its first bytes read, so that its format can be told.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "io/files.hpp"

namespace ordkit::lab {

class Input {
public:
  /// The path "-" is standard input.
  explicit Input(const std::filesystem::path& path);
  Input(InputFile file, std::string name);

  /// For messages.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// The first line or the first 128 bytes, at least. The file stands after them.
  [[nodiscard]] const std::string& head() const { return head_; }
  [[nodiscard]] std::FILE* file() const { return file_.get(); }
  /// 0 for a pipe.
  [[nodiscard]] std::uintmax_t size() const;

  /// Where a library can open all of it, while this lasts. A pipe is copied to a file first.
  std::string seekable_path();

private:
  InputFile file_;
  std::string name_;
  std::string head_;
};

/// A temporary file without a name, which only this process can read, and which goes with it.
class Spool {
public:
  /// `name` is that of the input whose bytes it takes.
  explicit Spool(std::string name);

  void write(std::string_view bytes);
  Input read() &&;

private:
  [[noreturn]] void fail() const;

  std::string name_;
  InputFile file_{nullptr, std::fclose};
};

}  // namespace ordkit::lab

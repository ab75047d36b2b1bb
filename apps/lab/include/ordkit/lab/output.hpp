// Output that is whole or absent, and text that stays text wherever it is shown.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace ordkit::lab {

/// Writes beside `path` and renames on `commit`. Until then, any file there stays as it was.
/// A device, a pipe or a descriptor such as /dev/stdout is written directly.
class OutputFile {
public:
  /// Throws at once if the file cannot be made, or if it is one of `inputs`.
  explicit OutputFile(const std::filesystem::path& path,
                      const std::vector<std::filesystem::path>& inputs = {});
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();

private:
  std::string name_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;  ///< Empty once it is renamed, or if there is none.
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Quoted as CSV needs. Text that a spreadsheet would run as a formula gets an apostrophe first.
std::string csv_cell(std::string_view text);

/// Quoted as a shell needs, for a message that shows what to type.
std::string shell_word(std::string_view text);

/// With control characters and broken UTF-8 spelled out, such as \x1b. Those in `allowed` stay.
std::string printable(std::string_view text, std::string_view allowed = {});

/// Columns that the printable `text` takes on a terminal.
std::size_t display_width(std::string_view text);

}  // namespace ordkit::lab

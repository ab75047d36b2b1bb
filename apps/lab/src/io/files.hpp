// Reading files, with failures worded for the user.
#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace ordkit::lab {

using InputFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

InputFile open_input(const std::filesystem::path& path);

/// Fills `buffer`, unless the file ends first. Gives the count of bytes.
std::size_t read_bytes(std::FILE* file, std::span<char> buffer, std::string_view name);

void for_each_piece(std::FILE* file, std::string_view name,
                    const std::function<void(std::string_view)>& take);
std::string read_rest(std::FILE* file, std::string_view name);
std::string read_file(const std::filesystem::path& path);

/// Throws "cannot VERB NAME: reason" from `errno`, or `Cancelled` if a signal broke off the call.
[[noreturn]] void throw_system_error(std::string_view verb, std::string_view name);

/// 32 hexadecimal digits of XXH3.
std::string checksum(std::string_view bytes);
std::string file_checksum(const std::filesystem::path& path);

}  // namespace ordkit::lab

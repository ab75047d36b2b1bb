#include "io/files.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <cerrno>
#include <system_error>

#include "ordkit/error.hpp"

namespace ordkit::lab {
namespace {

std::string hexadecimal(XXH128_hash_t hash) {
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

void throw_system_error(std::string_view verb, std::string_view name) {
  const int cause = errno;
  if (cause == EINTR) throw Cancelled();
  throw Error("cannot ", verb, " ", name, ": ", std::generic_category().message(cause));
}

InputFile open_input(const std::filesystem::path& path) {
  InputFile file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) throw_system_error("read", path.string());
  return file;
}

std::size_t read_bytes(std::FILE* file, std::span<char> buffer, std::string_view name) {
  const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), file);
  if (std::ferror(file) != 0) throw_system_error("read", name);
  return count;
}

void for_each_piece(std::FILE* file, std::string_view name,
                    const std::function<void(std::string_view)>& take) {
  std::string buffer(1U << 16U, '\0');
  while (const std::size_t count = read_bytes(file, buffer, name)) {
    take(std::string_view(buffer).substr(0, count));
  }
}

std::string read_rest(std::FILE* file, std::string_view name) {
  std::string bytes;
  for_each_piece(file, name, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

std::string read_file(const std::filesystem::path& path) {
  return read_rest(open_input(path).get(), path.string());
}

std::string checksum(std::string_view bytes) {
  return hexadecimal(XXH3_128bits(bytes.data(), bytes.size()));
}

std::string file_checksum(const std::filesystem::path& path) {
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                       XXH3_freeState);
  if (XXH3_128bits_reset(state.get()) != XXH_OK) throw std::bad_alloc();
  for_each_piece(open_input(path).get(), path.string(), [&](std::string_view piece) {
    XXH3_128bits_update(state.get(), piece.data(), piece.size());
  });
  return hexadecimal(XXH3_128bits_digest(state.get()));
}

}  // namespace ordkit::lab

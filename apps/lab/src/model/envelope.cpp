#include "model/envelope.hpp"

#include <xxhash.h>

#include "ordkit/state.hpp"

namespace ordkit::lab {
namespace {

constexpr std::size_t header_bytes = sizeof(std::uint32_t) + 2 * sizeof(std::uint64_t);

/// Seeded with the format, so that it covers that too.
std::uint64_t checksum_of(std::string_view contents, std::uint32_t format) {
  return XXH3_64bits_withSeed(contents.data(), contents.size(), format);
}

}  // namespace

std::string seal(std::string contents, std::uint32_t format) {
  Writer header;
  header.write(format);
  header.write(checksum_of(contents, format));
  header.write(contents.size());
  contents.insert(0, concat(model_magic, header.bytes()));
  return contents;
}

Unsealed unseal(std::string_view file) {
  if (!file.starts_with(model_magic)) throw Error("it is not an ordkit model");
  file.remove_prefix(model_magic.size());
  if (file.size() < header_bytes) throw Error("the file is truncated");
  Reader header(file);
  const auto format = header.read<std::uint32_t>();
  if (format > model_format) {
    throw Error("it has the newer format ", format, ", and this ordkit reads up to format ",
                model_format, "; upgrade ordkit");
  }
  const auto checksum = header.read<std::uint64_t>();
  const auto size = header.read<std::uint64_t>();
  const std::string_view contents = file.substr(header_bytes);
  if (contents.size() < size) throw Error("the file is truncated");
  if (contents.size() > size || checksum != checksum_of(contents, format)) {
    throw Error("the file is damaged or was altered: its checksum does not match");
  }
  return {format, contents};
}

}  // namespace ordkit::lab

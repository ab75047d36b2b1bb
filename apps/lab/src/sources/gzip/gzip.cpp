#include "sources/gzip/gzip.hpp"

#include <zlib.h>

#include "sources/unpacking.hpp"

namespace ordkit::lab {

Input unpack_gzip(Input packed, const Context& context) {
  constexpr unsigned piece_bytes = 1U << 18U;
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(
      gzopen(packed.seekable_path().c_str(), "rbe"), gzclose);
  if (!file) throw_system_error("read", packed.name());
  gzbuffer(file.get(), piece_bytes / 2);

  Spool unpacked(packed.name());
  std::string piece(piece_bytes, '\0');
  for (int count = 0; (count = gzread(file.get(), piece.data(), piece_bytes)) > 0;) {
    limit_unpacking(static_cast<std::uintmax_t>(gztell(file.get())),
                    static_cast<std::uintmax_t>(gzoffset(file.get())), packed.name());
    unpacked.write({piece.data(), static_cast<std::size_t>(count)});
    context.check_cancelled();
  }
  int error = Z_OK;
  const std::string_view cause = gzerror(file.get(), &error);  // It starts with the path.
  if (error != Z_OK) refuse_damaged(packed.name(), cause.substr(cause.find(' ') + 1));
  return std::move(unpacked).read();
}

}  // namespace ordkit::lab

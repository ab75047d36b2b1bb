#include "io/input.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "ordkit/text.hpp"

namespace ordkit::lab {

Input::Input(const std::filesystem::path& path)
    : Input(path == "-" ? InputFile(stdin, [](std::FILE*) { return 0; }) : open_input(path),
            path == "-" ? "standard input" : path.string()) {}

Input::Input(InputFile file, std::string name) : file_(std::move(file)), name_(std::move(name)) {
  // Past the stream's buffer, and no further than a line: the writer may be waiting for an answer.
  std::array<char, 128> piece{};
  pollfd wanted{.fd = fileno(file_.get()), .events = POLLIN, .revents = 0};
  while (head_.size() < piece.size() && head_.find_first_of("\r\n") == std::string::npos) {
    const ssize_t count =
        poll(&wanted, 1, -1) < 0 ? -1 : read(wanted.fd, piece.data(), piece.size());
    if (count < 0) throw_system_error("read", name_);
    if (count == 0) break;
    head_.append(piece.data(), static_cast<std::size_t>(count));
  }
}

std::uintmax_t Input::size() const {
  struct stat status{};
  const bool is_file = fstat(fileno(file_.get()), &status) == 0 && S_ISREG(status.st_mode);
  return is_file ? static_cast<std::uintmax_t>(status.st_size) : 0;
}

std::string Input::seekable_path() {
  if (size() == 0) {
    Spool copy(name_);
    copy.write(head_);
    for_each_piece(file_.get(), name_, [&](std::string_view piece) { copy.write(piece); });
    *this = std::move(copy).read();
  }
  return concat("/proc/self/fd/", fileno(file_.get()));
}

Spool::Spool(std::string name) : name_(std::move(name)) {
  std::string path = std::filesystem::temp_directory_path() / "ordkit-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) fail();
  unlink(path.c_str());
  file_.reset(fdopen(descriptor, "w+b"));
  if (!file_) fail();
}

void Spool::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail();
}

Input Spool::read() && {
  // A new stream, since this one remembers a position that reading the head would outdate.
  if (std::fflush(file_.get()) != 0) fail();
  return {open_input(concat("/proc/self/fd/", fileno(file_.get()))), name_};
}

void Spool::fail() const {
  throw_system_error("write", concat("a temporary copy of ", name_, " under TMPDIR"));
}

}  // namespace ordkit::lab

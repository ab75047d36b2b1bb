#include "io/folder_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "io/files.hpp"
#include "ordkit/error.hpp"

namespace ordkit::lab {

// A file in the folder, since NFS locks only what is open for writing.
FolderLock::FolderLock(const std::filesystem::path& folder)
    : descriptor_(open((folder / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) throw_system_error("write", folder.string());
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return;
  const int cause = errno;
  close(descriptor_);
  errno = cause;
  if (cause != EWOULDBLOCK) throw_system_error("lock", folder.string());
  throw Error("another run is writing to ", folder.string(),
              "; wait for it, or choose another output folder");
}

FolderLock::~FolderLock() { close(descriptor_); }

}  // namespace ordkit::lab

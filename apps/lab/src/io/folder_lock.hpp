// Keeps other processes' runs out of a folder, until it is destroyed or its process ends.
#pragma once

#include <filesystem>

namespace ordkit::lab {

class FolderLock {
public:
  /// Throws at once if another holds it.
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

private:
  int descriptor_;
};

}  // namespace ordkit::lab

#include "undo/blobs.hpp"

#include <fcntl.h>
#include <unistd.h>
#include "base/encoding.hpp"
#include "base/error.hpp"

namespace zero::undo {
namespace {

/// Past this many files, one sync of their file system is quicker than one for each.
constexpr size_t most_synced_singly = 32;

}  // namespace

std::string Blobs::put(std::string_view content) {
  std::string name = sha256_hex(content);
  if (get(name)) return name;
  const Path path = folder_ / name;
  os::write_all(os::open_private_file(path, O_WRONLY | O_TRUNC).get(), content, path.native());
  unsynced_.push_back(path);
  return name;
}

void Blobs::sync() {
  if (unsynced_.empty()) return;
  const bool singly = unsynced_.size() <= most_synced_singly;
  for (const Path& path : std::exchange(unsynced_, {})) {
    const os::Fd file = os::open_private_file(path, O_RDONLY);
    if ((singly ? fdatasync(file.get()) : syncfs(file.get())) != 0)
      throw SystemError(concat("cannot sync ", path));
    if (!singly) return;
  }
  os::sync_folder(AT_FDCWD, folder_);
}

std::optional<std::string> Blobs::get(const std::string& name) const {
  if (name.empty() || contains(name, "/")) return std::nullopt;
  std::optional<std::string> content = os::read_small_file(folder_ / name, largest_kept_file);
  return content && sha256_hex(*content) == name ? std::move(content) : std::nullopt;
}

}  // namespace zero::undo

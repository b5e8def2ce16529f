#include "undo/garbage.hpp"

#include <fcntl.h>
#include <unistd.h>
#include "base/error.hpp"
#include "os/temp_directory.hpp"
#include "undo/activity.hpp"
#include "undo/blobs.hpp"
#include "undo/store.hpp"

namespace zero::undo {
namespace {

constexpr Duration collection_interval = 1h;

void tidy_if_free(const RootStore& store) {
  try {
    if (const std::optional<os::Lock> lock = store.lock()) store.tidy();
  } catch (const Error&) {
    // It is a newer zero's, or out of reach for now.
  }
}

/// Whether the last collection is long enough ago. If so, this one is noted in its place.
bool claim_collection(const Path& stamp) {
  os::Stat status{};
  if (stat(stamp.c_str(), &status) == 0 &&
      std::chrono::abs(os::now() - std::chrono::system_clock::from_time_t(status.st_mtime)) <
          collection_interval)
    return false;
  const os::Fd file(open(stamp.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  return file && futimens(file.get(), nullptr) == 0;
}

}  // namespace

void collect_garbage(const Path& data) {
  const Path shared = data / "undo";
  for (const os::DirectoryEntry& entry : os::list_directory(shared)) {
    if (RootStore::is_name(entry.name)) tidy_if_free(RootStore(shared, entry.name));
  }
  forget_activities(shared);
  Blobs::drop_unshared(shared);
  os::remove_tree(AT_FDCWD, (data / "cache/hashes").c_str());  // what 0.10 had in place of the stores
}

void collect_due_garbage(const Path& data) {
  const Path shared = data / "undo";
  if (claim_collection(shared / "collected")) collect_garbage(data);
  for (const std::string& name : RootStore::untidy_names(shared)) tidy_if_free(RootStore(shared, name));
}

}  // namespace zero::undo

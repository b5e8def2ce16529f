#include <sys/mman.h>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "base/error.hpp"
#include "undo/manifest_file.hpp"

namespace {

using namespace zero;

void read_and_use(std::string_view bytes) {
  const os::Fd file(memfd_create("manifest", 0));
  os::write_all(file.get(), bytes, "manifest");
  std::optional<undo::TreeManifest> manifest = undo::read_manifest(concat("/proc/self/fd/", file.get()));
  for (uint32_t i = 1; manifest && i < manifest->entries.size(); ++i) {
    const Path path = manifest->path_of(i);
    if (path != path.lexically_normal() || !is_within(path, manifest->root)) std::abort();
    if (!manifest->find(manifest->entries[i].parent, manifest->name_of(i))) std::abort();
    manifest->entries[i].gone = manifest->entries[i].state().size % 2 == 1;
  }
  if (manifest) manifest->drop_gone();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  try {
    read_and_use(bytes);
  } catch (const Error&) {
    // It claims to be of a newer version.
  }
  // No random input has the right checksums, so it is also taken for entries and names, and stored properly.
  undo::TreeManifest manifest("/root");
  manifest.entries.resize(size / (sizeof(undo::ManifestEntry) + 8));
  const size_t entry_bytes = manifest.entries.size() * sizeof(undo::ManifestEntry);
  if (entry_bytes > 0) std::memcpy(static_cast<void*>(manifest.entries.data()), data, entry_bytes);
  manifest.names = bytes.substr(entry_bytes);
  std::string stored;
  undo::write_manifest(manifest, [&](std::string_view more) { stored += more; });
  read_and_use(stored);
  return 0;
}

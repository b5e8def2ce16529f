#include "undo/old_snapshot.hpp"

#include <fcntl.h>
#include "base/flat_json.hpp"
#include "os/append_log.hpp"

namespace zero::undo {
namespace {

/// The offset of a content in the pack takes the place of a copy's number.
ManifestEntry old_entry(json::FlatReader& field) {
  constexpr std::array<uint16_t, 4> types{S_IFREG, S_IFREG, S_IFLNK, S_IFDIR};
  ManifestEntry entry;
  std::string object;
  std::optional<int64_t> offset;
  while (field.next()) {
    const std::string_view key = field.key();
    if (key == "kind") entry.mode |= types[field.number() & 3];
    if (key == "mode") entry.mode |= static_cast<uint16_t>(field.number() & ALLPERMS);
    if (key == "uid") entry.owner = static_cast<uint32_t>(field.number());
    if (key == "gid") entry.group = static_cast<uint32_t>(field.number());
    if (key == "bytes") entry.size = field.number();
    if (key == "changed")
      entry.changed_ns = static_cast<int64_t>(static_cast<uint64_t>(field.number()) * 1000);
    if (key == "object") object = from_storable(concat("//", field.text()));  // which decodes hexadecimal
    if (key == "offset") offset = field.number();
    if (key == "secret") entry.secret = true;
  }
  entry.listed = entry.is_directory();
  if (!object.empty()) entry.set_object(object);
  if (offset) entry.set_copy(*offset);
  return entry;
}

/// The directories on the way that have no entry of their own were ignored, and hold a tracked file.
uint32_t index_for(TreeManifest& manifest, const Path& path) {
  uint32_t index = 0;
  for (const std::string& name : split(path.native().substr(manifest.root.native().size()), "/")) {
    if (!manifest.entries[index].is_covered()) {
      manifest.entries[index].mode = S_IFDIR;
      manifest.entries[index].forced = true;
    }
    const std::optional<uint32_t> child = manifest.find(index, name);
    index = child ? *child : manifest.add(index, name, {.ignored = true});
  }
  return index;
}

void put_old_entry(TreeManifest& manifest, const Path& path, ManifestEntry entry) {
  ManifestEntry& place = manifest.entries[index_for(manifest, path)];
  entry.parent = place.parent;
  entry.name = place.name;
  place = entry;
}

}  // namespace

std::vector<RootBaseline> read_old_snapshot(const Path& snapshot_directory) {
  const auto open_copy = [pack = snapshot_directory / "pack"](const ManifestEntry& entry) {
    std::optional<ByteSource> source = ByteSource::open(AT_FDCWD, pack.c_str());
    if (source) source->narrow(entry.copy(), entry.size);
    return source;
  };
  std::vector<RootBaseline> baselines;
  std::vector<Path> unseen;
  const auto in_each_root = [&](const Path& path, const std::function<void(TreeManifest&)>& act) {
    for (RootBaseline& baseline : baselines) {
      if (path != baseline.manifest.root && is_within(path, baseline.manifest.root)) act(baseline.manifest);
    }
  };
  os::LogReader lines(snapshot_directory / "manifest.jsonl");
  while (const std::optional<std::string_view> line = lines.next()) {
    json::FlatReader field(*line);
    if (!field.next() || field.key() == "version") continue;
    const Path path = Path(from_storable(field.text())).lexically_normal();
    if (!path.is_absolute()) continue;
    if (field.key() == "root") {
      baselines.push_back({TreeManifest(path), open_copy});
      baselines.back().manifest.entries[0].listed = true;
    } else if (field.key() == "unseen") {
      unseen.push_back(path);
    } else if (field.key() == "path") {
      const ManifestEntry entry = old_entry(field);
      in_each_root(path, [&](TreeManifest& manifest) { put_old_entry(manifest, path, entry); });
    }
  }
  for (const Path& path : unseen)
    in_each_root(path,
                 [&](TreeManifest& manifest) { manifest.entries[index_for(manifest, path)].listed = false; });
  return baselines;
}

}  // namespace zero::undo

#include "extension/pin.hpp"

#include <nlohmann/json.hpp>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/version.hpp"
#include "config/load.hpp"
#include "os/atomic_file.hpp"

namespace zero::extension {
namespace {

namespace fs = std::filesystem;

constexpr int pin_version = 1;
constexpr size_t max_bundle_entries = 10'000;
constexpr size_t max_bundle_size = 64 * MiB;

struct BundleReader {
  Path top;
  std::vector<BundledFile> files;
  size_t entries = 0;
  size_t size = 0;

  void add_directory(const Path& directory) {
    for (const os::DirectoryEntry& entry : os::list_directory(top / directory, max_bundle_entries + 1)) {
      if (++entries > max_bundle_entries)
        throw Error(concat(top, " has more than ", max_bundle_entries, " files"));
      if (entry.name == ".git") continue;
      entry.type == os::EntryType::directory ? add_directory(directory / entry.name)
                                             : add_file(directory / entry.name);
    }
  }

  void add_file(const Path& name) {
    std::error_code dangling;
    const Path file = fs::canonical(top / name, dangling);
    if (dangling || !is_within(file, top) || fs::is_directory(file))
      throw Error(concat(top / name, " is a link, but not to a file in ", top));
    std::string content = os::read_small_file(file, max_bundle_size).value_or("");
    if ((size += content.size()) > max_bundle_size)
      throw Error(concat(top, " is over the limit of ", max_bundle_size / MiB, " MiB"));
    files.push_back({name, std::move(content),
                     (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none});
  }
};

}  // namespace

std::vector<BundledFile> read_bundle(const Path& directory) {
  BundleReader reader{fs::weakly_canonical(directory)};
  reader.add_directory("");
  return std::move(reader.files);
}

std::string hash_of(const std::vector<BundledFile>& files) {
  std::string listing;
  for (const BundledFile& file : files)
    listing += concat(file.name, '\0', file.executable ? "x" : "-", sha256_hex(file.content), '\0');
  return "sha256:" + sha256_hex(listing);
}

std::optional<Pin> LockFile::pin_of(const std::string& name) const {
  const Json pins = config::read_json_file(path_);
  const Json& entry = json::member(pins, name);
  if (!entry.is_object()) return std::nullopt;
  const int64_t version = json::count(entry, "version");
  refuse_if_newer(concat(path_, ": '", name, "'"), version, pin_version);
  return Pin{json::text(entry, "source"), version == pin_version ? json::text(entry, "hash") : ""};
}

void LockFile::require_intact(const std::string& name) const {
  const std::optional<Pin> pin = pin_of(name);
  if (pin && !pin->hash.empty() && pin->hash != hash_of(read_bundle(path_.parent_path() / name)))
    throw Error("its directory has changed since it was pinned; add it again with --force, or remove it");
}

void LockFile::set(const std::string& name, const std::optional<Pin>& pin) const {
  Json pins = config::read_json_file(path_);
  if (!pins.is_object()) pins = Json::object();
  pins.erase(name);
  if (pin) pins[name] = {{"version", pin_version}, {"source", pin->source}, {"hash", pin->hash}};
  os::write_private_file(path_, json::pretty(pins) + '\n');
}

}  // namespace zero::extension

#include "undo/manifest_file.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstring>
#include "base/error.hpp"
#include "base/version.hpp"

namespace zero::undo {
namespace {

constexpr uint64_t manifest_magic = 0x6f646e756f72657a;  // "zeroundo", where the low byte comes first
constexpr uint32_t manifest_version = 1;

/// The root's path, the numbers of the copies, the entries and the names follow it, in that order.
struct Header {
  uint64_t magic = manifest_magic;
  uint32_t version = manifest_version;
  uint32_t root_size = 0;
  uint32_t copy_count = 0;
  uint32_t entry_count = 0;
  uint64_t names_size = 0;
  uint64_t rules_digest = 0;
  uint64_t index_digest = 0;
  uint64_t summary_checksum = 0;
  uint64_t body_checksum = 0;

  size_t file_size() const {
    return sizeof(Header) + root_size + copy_count * sizeof(uint64_t) + entry_count * sizeof(ManifestEntry) +
           names_size;
  }
};
static_assert(sizeof(Header) == 64 && sizeof(ManifestEntry) == 64 &&
              std::is_trivially_copyable_v<ManifestEntry>);

template <typename Array>
std::string_view bytes_of(const Array& array) {
  return {reinterpret_cast<const char*>(array.data()), array.size() * sizeof array[0]};
}

/// It finds accidents only, and takes a word at a time to be quick.
uint64_t checksum_of(std::string_view first, std::string_view second) {
  uint64_t sum = 0;
  const auto mix = [&](uint64_t word) { sum = ((sum << 29 | sum >> 35) ^ word) * 0x9e3779b97f4a7c15; };
  for (std::string_view bytes : {first, second}) {
    size_t done = 0;
    for (uint64_t word = 0; done + sizeof word <= bytes.size(); done += sizeof word) {
      std::memcpy(&word, bytes.data() + done, sizeof word);
      mix(word);
    }
    for (const char byte : bytes.substr(done)) mix(static_cast<unsigned char>(byte));
  }
  return sum;
}

bool is_well_formed(const TreeManifest& manifest) {
  if (manifest.entries.empty() || !manifest.names.ends_with('\0') || contains(manifest.names, "/"))
    return false;
  for (uint32_t i = 0; i < manifest.entries.size(); ++i) {
    const ManifestEntry& entry = manifest.entries[i];
    if (entry.parent >= std::max(i, 1U) || entry.name >= manifest.names.size() || entry.size < 0 ||
        entry.content > ManifestEntry::Content::copied || entry.gone)
      return false;
    const char* name = manifest.name_of(i);
    if (name[0] == '\0' || (i > 0 && name[0] == '.' && is_one_of(name, ". .."))) return false;
  }
  return true;
}

class ManifestReader {
 public:
  explicit ManifestReader(const Path& path)
      : path_(path), file_(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)) {
    if (!file_ && errno != ENOENT) throw SystemError(concat("cannot read ", path));
  }

  std::optional<ManifestSummary> read_summary() {
    if (!file_ || !fill(&header_, sizeof header_) || header_.magic != manifest_magic) return std::nullopt;
    refuse_if_newer(path_.native(), header_.version, manifest_version);
    // Tracked files that are ignored come on top of the most that a scan lists.
    if (header_.root_size > PATH_MAX || header_.entry_count > 2 * most_entries ||
        header_.copy_count > header_.entry_count ||
        header_.names_size > size_t{header_.entry_count} * (NAME_MAX + 1) ||
        header_.file_size() != static_cast<size_t>(os::status_of(file_).st_size))
      return std::nullopt;
    std::string root;
    std::vector<uint64_t> copies;
    if (!fill_array(root, header_.root_size) || !fill_array(copies, header_.copy_count) ||
        checksum_of(root, bytes_of(copies)) != header_.summary_checksum || !root.starts_with('/'))
      return std::nullopt;
    return ManifestSummary{root, std::move(copies)};
  }

  std::optional<TreeManifest> read_whole() {
    const std::optional<ManifestSummary> summary = read_summary();
    if (!summary) return std::nullopt;
    TreeManifest manifest(summary->root);
    if (!fill_array(manifest.entries, header_.entry_count) ||
        !fill_array(manifest.names, header_.names_size) ||
        checksum_of(bytes_of(manifest.entries), manifest.names) != header_.body_checksum ||
        !is_well_formed(manifest))
      return std::nullopt;
    manifest.rules_digest = header_.rules_digest;
    manifest.index_digest = header_.index_digest;
    manifest.modified = false;
    return manifest;
  }

 private:
  bool fill(void* target, size_t size) {
    for (size_t done = 0; done < size;) {
      const size_t got =
          os::read_some(file_.get(), {static_cast<char*>(target) + done, size - done}, path_.native()).size();
      if (got == 0) return false;
      done += got;
    }
    return true;
  }

  template <typename Array>
  bool fill_array(Array& array, size_t count) {
    // Spare room costs no memory until it is used, whereas growing would hold the array twice.
    array.reserve(2 * count);
    array.resize(count);
    return fill(array.data(), count * sizeof array[0]);
  }

  const Path& path_;
  os::Fd file_;
  Header header_;
};

}  // namespace

size_t stored_size(const TreeManifest& manifest) {
  return manifest.entries.size() * (sizeof(ManifestEntry) + sizeof(uint64_t)) + manifest.names.size() +
         PATH_MAX;
}

void write_manifest(const TreeManifest& manifest, const std::function<void(std::string_view)>& write) {
  std::vector<uint64_t> copies;
  for (const ManifestEntry& entry : manifest.entries) {
    if (entry.content == ManifestEntry::Content::copied) copies.push_back(entry.copy());
  }
  std::ranges::sort(copies);
  const std::string& root = manifest.root.native();
  const std::array header{Header{.root_size = static_cast<uint32_t>(root.size()),
                                 .copy_count = static_cast<uint32_t>(copies.size()),
                                 .entry_count = static_cast<uint32_t>(manifest.entries.size()),
                                 .names_size = manifest.names.size(),
                                 .rules_digest = manifest.rules_digest,
                                 .index_digest = manifest.index_digest,
                                 .summary_checksum = checksum_of(root, bytes_of(copies)),
                                 .body_checksum = checksum_of(bytes_of(manifest.entries), manifest.names)}};
  write(concat(bytes_of(header), root, bytes_of(copies)));
  write(bytes_of(manifest.entries));
  write(manifest.names);
}

std::optional<TreeManifest> read_manifest(const Path& path) {
  return ManifestReader(path).read_whole();
}

std::optional<ManifestSummary> read_manifest_summary(const Path& path) {
  return ManifestReader(path).read_summary();
}

}  // namespace zero::undo

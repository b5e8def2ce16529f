#pragma once

#include "undo/manifest.hpp"

// The stored form of a manifest. To its readers a damaged one, or one from a machine of the other byte order,
// is as good as none, and one of a newer version is an Error.
namespace zero::undo {

/// What the start of the file tells, at no cost for its entries.
struct ManifestSummary {
  Path root;
  std::vector<uint64_t> copies;  ///< sorted
};

size_t stored_size(const TreeManifest& manifest);
/// Hands `write` the bytes of the file, in pieces. No entry may be gone.
void write_manifest(const TreeManifest& manifest, const std::function<void(std::string_view)>& write);
std::optional<TreeManifest> read_manifest(const Path& path);
std::optional<ManifestSummary> read_manifest_summary(const Path& path);

}  // namespace zero::undo

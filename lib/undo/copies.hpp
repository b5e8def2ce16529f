#pragma once

#include "mask/masker.hpp"
#include "undo/manifest.hpp"
#include "undo/source.hpp"
#include "workspace/workspace.hpp"

namespace zero::undo {

/// For a manifest's copies, and again for a run's changes.
constexpr int64_t most_copied = 512 * MiB;

/// A store's copies of the contents that git lacks. Each is named by a random number and never changes. It
/// counts only once a manifest names it, so a partial one is merely garbage.
class Copies {
 public:
  explicit Copies(Path directory) : directory_(std::move(directory)) {}

  /// Durably copies each covered file of a scanned manifest whose content is not kept yet, but for secrets
  /// and what doesn't fit. `before_writing` is called before the first copy is made.
  void complete(TreeManifest& manifest, workspace::Workspace& workspace, const mask::Masker& masker,
                os::Time started, const std::function<void()>& before_writing) const;
  std::optional<ByteSource> open(uint64_t number) const;
  /// Sorted.
  std::vector<uint64_t> numbers() const;
  void remove(uint64_t number) const;

 private:
  bool still_holds(uint64_t number, const ByteSource& file) const;
  std::optional<uint64_t> add(const ByteSource& file) const;

  Path directory_;
};

}  // namespace zero::undo

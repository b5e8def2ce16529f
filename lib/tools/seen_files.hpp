#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/text.hpp"
#include "workspace/workspace.hpp"

namespace zero::tools {

constexpr size_t max_changed_file_size = 8 * MiB;

/// Differs after any change to a file, but for one within the same tick of the kernel's clock.
std::string version_of(const os::Stat& status);

/// Which version of each file the model has seen, so that it can't overwrite one that it hasn't.
class SeenFiles {
 public:
  void note_read(const Path& path, const workspace::OpenFile& file);
  void note_written(const Path& path, std::string content);

  bool has_seen(const Path& path) const { return files_.contains(path); }
  bool changed_since_seen(const Path& path, const os::Stat& status, std::string_view content) const;
  /// Nothing if it was not kept, since the memory for these is bounded.
  std::optional<std::string> content_of(const Path& path) const { return files_.at(path).content; }

 private:
  struct Seen {
    std::optional<std::string> content;
    std::string hash;     ///< of a content that has been dropped
    std::string version;  ///< of a file whose content was never kept
  };

  void keep(const Path& path, std::string content);

  std::map<Path, Seen> files_;
  size_t kept_bytes_ = 0;
};

}  // namespace zero::tools

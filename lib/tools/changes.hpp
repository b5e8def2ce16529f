#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "protocol/tool.hpp"
#include "tools/context.hpp"

namespace zero::tools {

/// A file that a tool is about to change.
struct FileChange {
  workspace::Location location;
  std::optional<workspace::OpenFile> original;
  std::string old_content;
  std::optional<std::string> content;  ///< what it is to hold; nothing if it is not to exist
  std::optional<bool> executable;      ///< nothing to leave the mode alone
  const FileChange* moved_from = nullptr;

  /// The file whose owner and mode it takes; null for a new one.
  const workspace::OpenFile* inherits() const;
  /// What it is to have; for a new file, less the umask.
  mode_t mode() const;
};

/// The changes of one tool call. Every write goes through here: all files are checked and staged before the
/// first is replaced, so a call that fails changes nothing.
class Changes {
 public:
  explicit Changes(Context& context) : context_(context) {}

  /// The file as it is, or as this call has changed it. Throws if it changed since the model read it.
  FileChange& open(std::string_view path);
  /// As open(), but the file must exist.
  FileChange& open_existing(std::string_view path);
  ToolOutput commit();

 private:
  void refuse_to_lose_secrets(const FileChange& change) const;

  Context& context_;
  std::map<Path, FileChange> files_;
};

/// What a command writes can't be known beforehand, so one that holds the placeholder and names a file with a
/// secret in it is refused. `folder` is where it starts.
void refuse_script_that_writes_mask(Context& context, std::string_view script, const Path& folder);

}  // namespace zero::tools

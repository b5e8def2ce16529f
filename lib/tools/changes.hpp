#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "protocol/refusal.hpp"
#include "protocol/tool.hpp"
#include "tools/context.hpp"
#include "tools/unmask.hpp"

namespace zero::tools {

constexpr size_t max_changed_file_size = 8 * MiB;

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
  explicit Changes(Context& context) : context_(context), unmasker_(context.masker) {}

  /// The file as it is, or as this call has changed it. Throws if it changed since the model read it.
  FileChange& open(std::string_view path);
  /// As open(), but the file must exist.
  FileChange& open_existing(std::string_view path);
  /// What all the model's text must pass through on its way into a file.
  Unmasker& unmasker() { return unmasker_; }
  ToolOutput commit();

 private:
  void refuse_to_lose_secrets(const FileChange& change) const;

  Context& context_;
  Unmasker unmasker_;
  std::map<Path, FileChange> files_;
};

/// For a write that could put `mask` where the file `name` has a secret.
Refusal lost_secret_refusal(std::string_view mask, std::string_view name);

/// `script` with the original bytes in place of each mask that the model copied into it. Throws a Refusal if
/// a mask can't be restored or its bytes would change the script's meaning. `folder` is where the script
/// starts. The result holds secrets, so it must go nowhere but to the shell.
std::string unmasked_script(Context& context, std::string_view script, const Path& folder);

}  // namespace zero::tools

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "protocol/refusal.hpp"
#include "protocol/tool.hpp"
#include "tools/context.hpp"
#include "tools/unmask.hpp"

namespace zero::tools {

/// A file that a tool is about to change.
struct FileChange {
  workspace::Location location;
  std::optional<workspace::OpenFile> original;
  std::string old_content;
  std::optional<std::string> content;  ///< what it is to hold; nothing if it is not to exist
  std::optional<bool> executable;      ///< nothing to leave the mode alone
  const FileChange* moved_from = nullptr;
  /// What the model last saw of it, if someone has changed it since. A tool then works on that version, and
  /// its result is merged with theirs.
  std::optional<std::string> seen_content;
  bool is_unseen_version = false;  ///< someone has changed it since, and the tool works on their version

  /// The file whose owner and mode it takes; null for a new one.
  const workspace::OpenFile* inherits() const;
  /// What it is to have; for a new file, less the umask.
  mode_t mode() const;
};

/// The changes of one tool call. Every write goes through here: all files are checked and staged before the
/// first is replaced, so a call that fails changes nothing.
class Changes {
 public:
  /// What the model's words say of where a change goes.
  enum class Scope {
    whole_file,
    lines,        ///< they may count lines, so they fit only the version that was read
    unique_text,  ///< they fit any version that has the text once
    every_match,  ///< they are about the present version, whatever it holds
  };

  /// Has `plan` work out the changes, and makes them under the locks of their files. If someone else changes
  /// one of these first, `plan` is called again.
  static ToolOutput make(Context& context, const std::function<void(Changes&)>& plan, Scope scope);

  /// The file as the model knows it, or as this call has changed it.
  FileChange& open(std::string_view path);
  /// As open(), but the file must exist.
  FileChange& open_existing(std::string_view path);
  /// What all the model's text must pass through on its way into a file.
  Unmasker& unmasker() { return unmasker_; }

 private:
  Changes(Context& context, Scope scope) : context_(context), scope_(scope), unmasker_(context.masker) {}

  void work_out(const std::function<void(Changes&)>& plan);
  void work_on_seen_versions(const std::function<void(Changes&)>& plan);
  void merge(FileChange& change);
  void refuse_to_lose_secrets(const FileChange& change) const;
  bool is_current() const;
  bool write();
  bool replace_files();
  ToolOutput finish();

  Context& context_;
  Scope scope_;
  bool takes_present_versions_ = scope_ == Scope::every_match;
  Unmasker unmasker_;
  std::map<Path, FileChange> files_;
  std::vector<const FileChange*> altered_;    ///< sorted by path
  std::map<Path, std::string> before_merge_;  ///< the model's own version of each file that was merged
};

/// For a write that could put `mask` where the file `name` has a secret.
Refusal lost_secret_refusal(std::string_view mask, std::string_view name);

/// `script` with the original bytes in place of each mask that the model copied into it. Throws a Refusal if
/// a mask can't be restored or its bytes would change the script's meaning. `directory` is where the script
/// starts. The result holds secrets, so it must go nowhere but to the shell.
std::string unmasked_script(Context& context, std::string_view script, const Path& directory);

}  // namespace zero::tools

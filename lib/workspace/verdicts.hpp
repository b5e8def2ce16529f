#pragma once

#include <map>
#include <optional>
#include <vector>

#include "mask/masker.hpp"
#include "workspace/path_set.hpp"
#include "workspace/secret_content.hpp"

namespace zero::workspace {

enum class SecretAuthor { anyone, agent };

/// What was decided of one version of a candidate.
struct SecretVerdict {
  os::Stat status;
  std::optional<std::string> stand_in;  ///< set if it is hidden
  bool is_users_secret = false;         ///< hidden, or let through by --allow-secret
  bool is_tracked = false;
};

/// Decides which candidates are hidden, teaches the masker their values, and remembers both until a file
/// changes.
class SecretVerdicts {
 public:
  struct Policy {
    std::vector<Path> roots;
    size_t writable_roots;
    const PathSet& allowed;
    const PathSet& listed;
    Path marks;  ///< a directory in which to remember hidden files from run to run; may be empty
    mask::Masker* masker;
  };

  explicit SecretVerdicts(Policy policy) : policy_(std::move(policy)) {}

  /// Judges the regular files among `candidates` that are new or changed, and forgets the files that are
  /// gone. Each path comes with the name that tells its format.
  void judge(const std::map<Path, Path>& candidates, SecretAuthor author);
  const std::map<Path, SecretVerdict>& all() const { return by_path_; }
  /// The stand-in of a hidden file under another name, such as a hard link or a new name gives it.
  const std::string* stand_in_by_identity(const os::Stat& status) const;
  /// Whether one that commands could move is not where it was when it was judged.
  bool lacks_a_hidden_file() const;
  bool is_in_writable_root(const Path& path) const;

 private:
  struct HiddenFile {
    Path path;
    timespec modified;
    std::string stand_in;
  };

  bool may_be_revealed(const SecretCandidate& candidate, SecretAuthor author) const;
  void record(SecretCandidate& candidate, bool holds_secret);
  Path mark_of(const os::Stat& status) const;

  Policy policy_;
  std::map<Path, SecretVerdict> by_path_;
  std::map<os::FileId, HiddenFile> hidden_by_id_;
};

}  // namespace zero::workspace

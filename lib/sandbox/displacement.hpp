#pragma once

#include <string>
#include <vector>

#include "os/file.hpp"

namespace zero::sandbox {

/// A name in an open directory. Nothing here follows a link, since a command may have planted any.
struct OpenEntry {
  int parent;
  std::string name;
  Path path;

  /// All zeros if there is no such name.
  os::Stat status() const;
  os::Fd open(int flags, mode_t mode = 0) const;
  OpenEntry inner(const os::Fd& directory, const std::string& entry) const {
    return {directory.get(), entry, path / entry};
  }
  bool may_read() const;
  /// Of a file or a link; empty for anything else.
  std::string content(const os::Stat& status) const;
  /// Throws if the result of a system call is negative.
  void check(long result) const;
};

/// A guarded path that changed while a command ran, and what was done about it.
struct Reverted {
  Path path;
  Path copy;  ///< where what was displaced now lies, which is nowhere for a deletion; empty if nothing was
  std::string sentence;
};

/// Moves changed files out of guarded paths. The user may have put them there while the command ran, which
/// can't be told from the command's own changes, so nothing is deleted.
class Displacer {
 public:
  /// What is displaced goes under `data`, or stays beside its place under another name if that is empty. With
  /// `only_compares`, whatever would change something throws instead.
  Displacer(const Path& data, bool only_compares);

  void before_change() const;
  /// The command may have taken our own access to a directory away, to keep us from undoing its work.
  void unlock(const Path& directory, const os::Stat& status, mode_t wanted) const;
  /// Renames it within its directory, and gives the new name.
  std::string set_aside(const OpenEntry& spot) const;
  /// Moves what was set aside to where it is kept, and gives that path.
  Path keep(const OpenEntry& spot, const std::string& aside);
  Path displace(const OpenEntry& spot) { return keep(spot, set_aside(spot)); }

  /// `what_happened` follows "it", as in "was put back".
  void report(const Path& path, std::string_view what_happened, const Path& copy = {});
  /// Runs `step`. A failure is reported for `path`, and doesn't keep other paths from being put back.
  void attempt(const Path& path, const std::function<void()>& step);

  std::vector<Reverted> reverted;

 private:
  Path directory_;
  bool only_compares_;
};

}  // namespace zero::sandbox

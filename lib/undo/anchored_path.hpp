#pragma once

#include "undo/source.hpp"
#include "undo/state.hpp"

namespace zero::undo {

/// A canonical path, reached without following any link. A run may have put a link where a directory was, and
/// what lies behind that is not ours to read or to restore.
class AnchoredPath {
 public:
  enum class Parents { as_they_are, made };
  explicit AnchoredPath(Path path, Parents parents = Parents::as_they_are);

  /// Without its content. Throws if it can't be told whether there is anything.
  FileState state() const;
  /// A file's bytes or a link's target. Nothing if it is unreadable or of another kind.
  std::optional<ByteSource> source() const;
  /// The same in memory, and nothing if it is too large for that.
  std::optional<std::string> content() const;

  /// False for a directory that is not empty.
  bool remove() const;
  /// Replaces a file or a link. A directory is made private, to get its mode once it has been filled.
  /// False, with nothing done, if a file was to be put and the one that is there doesn't hold `replaced`.
  bool put(const FileState& state, const std::string& content,
           const std::optional<std::string>& replaced) const;
  void set_owner_and_mode(const FileState& state) const;

 private:
  os::Fd open_itself() const;

  Path path_;
  std::string name_;
  os::Fd directory_;        ///< the nearest that exists
  bool has_parent_ = true;  ///< whether that is its own
};

}  // namespace zero::undo

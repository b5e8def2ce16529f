#pragma once

#include <string>
#include <string_view>

#include "os/file.hpp"

namespace zero::os {

/// New content for a file, staged beside it. Until commit() the file is untouched, and after a crash it is
/// whole, old or new. An AtomicFile that is dropped removes what it staged.
class AtomicFile {
 public:
  /// Starts the name of what is staged, which a kill leaves behind.
  static constexpr std::string_view staged_prefix = ".zero-staged-";

  /// A new file gets `mode` less the umask.
  AtomicFile(Fd directory, std::string name, std::string_view content, mode_t mode);
  AtomicFile(AtomicFile&&) noexcept = default;
  ~AtomicFile();

  /// Takes the owner and extended attributes (ACLs among them) of the file that it replaces, and exactly
  /// `mode`.
  void inherit_from(const Fd& original, mode_t mode);
  /// Adds to the content, for what is too large to be joined in memory first.
  void append(std::string_view more) { write_all(staged_.get(), more, name_); }
  void commit();
  /// As commit(), but only if the name still leads to the open file `original` and that still holds
  /// `content`. It also notices a program that takes no lock and writes at this very moment.
  bool commit_if_unchanged(const Fd& original, std::string_view content);
  /// As commit(), but only if there is no file of that name.
  bool commit_if_absent();
  /// Takes back either of these two, where the file system can exchange names.
  void roll_back();

 private:
  AtomicFile(Fd directory, std::string name, mode_t mode);
  bool try_rename(unsigned flags);
  bool leads_to(const std::string& name, const Fd& file) const;

  Fd directory_;
  std::string name_;
  std::string staged_name_;
  Fd staged_;
  enum class Done { nothing, created, exchanged } done_ = Done::nothing;
};

/// Replaces or creates one of our own files, with mode 0600, making its directories if need be.
void write_private_file(const Path& path, std::string_view content);
/// Replaces or creates a file that others are to read, with mode 0644 less the umask. Its directory must
/// exist.
void write_public_file(const Path& path, std::string_view content);

}  // namespace zero::os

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
  AtomicFile(Fd folder, std::string name, std::string_view content, mode_t mode);
  AtomicFile(AtomicFile&&) noexcept = default;
  ~AtomicFile();

  /// Takes the owner and extended attributes (ACLs among them) of the file that it replaces, and exactly
  /// `mode`.
  void inherit_from(const Fd& original, mode_t mode);
  /// Adds to the content, for what is too large to be joined in memory first.
  void append(std::string_view more) { write_all(staged_.get(), more, name_); }
  void commit();

 private:
  AtomicFile(Fd folder, std::string name, mode_t mode);

  Fd folder_;
  std::string name_;
  std::string staged_name_;
  Fd staged_;
};

/// Replaces or creates one of our own files, with mode 0600, making its folders if need be.
void write_private_file(const Path& path, std::string_view content);

}  // namespace zero::os

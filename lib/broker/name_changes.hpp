#pragma once

#include <array>
#include <memory>

#include "base/text.hpp"
#include "broker/call.hpp"

namespace zero::broker {

/// The names that commands have removed, renamed or linked. Any other file that vanished or was replaced is
/// someone else's work, which a rewind must leave alone. Only a hash of each path's last part is kept, so
/// that a call costs little; a clash errs towards the command. Copies share their content.
class NameChanges {
 public:
  static constexpr std::string_view calls = "rename renameat renameat2 link linkat unlink unlinkat rmdir";

  NameChanges();

  /// Notes the names in one of `calls`, whether or not it will succeed, and passes over any other call.
  /// Returns false if they can't be read.
  bool note(const Call& call) const;
  /// For a command whose calls are not seen.
  void note_all() const { is_noted_->fill(true); }
  /// Whether the file, or a directory above it, may be among them.
  bool may_include(const Path& path) const;
  void clear() const { is_noted_->fill(false); }

 private:
  /// Each hash has a byte of its own, so that supervisors that run side by side lose no update.
  using Table = std::array<bool, 128 * KiB>;

  bool& is_noted(std::string_view name) const;

  std::shared_ptr<Table> is_noted_;
};

}  // namespace zero::broker

#pragma once

#include <array>
#include <map>
#include <set>

#include "base/text.hpp"
#include "protocol/level.hpp"
#include "workspace/workspace.hpp"

namespace zero::sandbox {

/// The only devices that a command may open. Root owns the disks, which hold every secret.
inline constexpr std::array harmless_devices{"/dev/null",   "/dev/zero",    "/dev/full",
                                             "/dev/random", "/dev/urandom", "/dev/tty"};

enum class Treatment { readable, writable, hidden };

/// Canonical paths, each with what a command may do there and beneath, up to the next listed path.
/// A folder sorts just before what it holds.
struct Places : std::map<Path, Treatment> {
  Treatment treatment_of(Path path) const;
  /// The listed paths strictly beneath `folder` that have this treatment.
  std::vector<Path> beneath(const Path& folder, Treatment treatment) const;
};

/// Empty if the path is absent or leads through a link, which a command could have put there.
os::Fd open_place(const Path& path);

/// The file system as a command should find it, whichever means of the kernel brings that about.
struct Layout {
  Places places;
  /// The hidden places that are the workspace's own secrets, rather than the host's or zero's.
  std::set<Path> workspace_secrets;
  std::set<os::FileId> secret_ids;
  /// The secret files that git tracks, which get stand-ins. See stand_ins.hpp.
  std::set<Path> tracked_secrets;
  /// As in workspace::Guarded, but only those in writable places.
  std::set<Path> guarded;
  std::set<Path> nested_guarded;
  /// Whether /tmp holds nothing that commands need, so that they can have an empty one of their own.
  bool tmp_is_spare = false;
  /// Whether the search for secrets covered all that it should of other users' folders.
  bool others_secrets_are_known = false;
  Strings warnings;
};

Layout plan_layout(Level level, workspace::Workspace& workspace, const Path& temp);

}  // namespace zero::sandbox

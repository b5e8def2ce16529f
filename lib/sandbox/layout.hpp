#pragma once

#include <array>
#include <map>
#include <set>

#include "base/text.hpp"
#include "os/temp_directory.hpp"
#include "protocol/level.hpp"
#include "workspace/workspace.hpp"

namespace zero::sandbox {

/// The only devices that a command may open. Root owns the disks, which hold every secret.
inline constexpr std::array harmless_devices{"/dev/null",   "/dev/zero",    "/dev/full",
                                             "/dev/random", "/dev/urandom", "/dev/tty"};

enum class Treatment { readable, writable, hidden };

/// Canonical paths, each with what a command may do there and beneath, up to the next listed path.
/// A directory sorts just before what it holds.
struct PathTreatments : std::map<Path, Treatment> {
  Treatment treatment_of(Path path) const;
  bool is_writable(const Path& path) const { return treatment_of(path) == Treatment::writable; }
  /// The listed paths strictly beneath `directory` that have this treatment.
  std::vector<Path> beneath(const Path& directory, Treatment treatment) const;
};

/// A cache of the user's that commands see with their own changes laid over it.
struct Overlay {
  Path path;
  bool exists;
  Path upper;
  Path work;
};

/// The file system as a command should find it, whichever means of the kernel brings that about. The files
/// that read as stand-ins are not part of it, since they come and go during a run.
struct Layout {
  PathTreatments places;
  /// The rest matters only where there are namespaces. These guarded paths are mounted read-only.
  std::set<Path> sealed;
  /// These are secret because of where they lie, as in .aws, so the directories above them can't be renamed.
  std::set<Path> pinned;
  /// What commands write in /tmp goes here, laid over what the host has. It is empty if the user opened /tmp
  /// itself to the run.
  Path private_tmp;
  Path other_runs;  ///< holds the temp directories of the user's runs, of which only ours is shown
  Path shared;      ///< is mounted on `shared_in_view`
  Path home;
  bool sees_host = true;
  /// Without Landlock, only a PID namespace keeps commands from other processes' memory and environment.
  bool has_own_processes = false;
  std::vector<Overlay> overlays;
  Strings warnings;

  /// Whether a write to this path goes to `private_tmp`.
  bool is_in_private_tmp(const Path& path) const;
};

/// Where commands find the stand-ins and git's extra settings.
constexpr const char* shared_in_view = "/dev/.zero";

/// Those of `paths` that a command could change.
std::set<Path> writable_among(const std::set<Path>& paths, const PathTreatments& places);

/// `temp` is the commands' $TMPDIR, and `scratch` a directory of our own that holds `tmp` and `shared`.
Layout plan_layout(Level level, bool sees_host, workspace::Workspace& workspace,
                   const workspace::Guarded& guarded, os::TempDirectory& temp, const Path& scratch);

}  // namespace zero::sandbox

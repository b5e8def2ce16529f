#pragma once

#include "mask/masker.hpp"
#include "undo/state.hpp"

namespace zero::undo {

struct Version {
  FileState state;
  std::string content;
};

struct GitPatch {
  std::string text;
  bool masked = false;  ///< a secret was hidden, so it won't apply as it is
};

/// The change of one file or link in the form that `git apply` takes, binary files included.
GitPatch git_patch(const std::string& path, const Version& before, const Version& after,
                   const mask::Masker& masker);

/// The same for a file that has only moved.
std::string git_rename(const std::string& from, const std::string& to);

}  // namespace zero::undo

#pragma once

#include <span>
#include "undo/blobs.hpp"
#include "undo/timeline.hpp"

namespace zero::undo {

/// A state of a file whose content need not be a blob.
struct Revision {
  FileState state;
  std::optional<std::string> content;

  /// Nothing if it was not kept, or is damaged. It is empty if the state has none.
  std::optional<std::string> read(const Blobs& blobs) const;
};

/// What a file would be without the transitions `own`, which is not empty, but with all that others have done
/// to it since the first of them. Nothing if the two can't be taken apart.
std::optional<Revision> revert(std::span<const Transition> own, Revision latest, const Blobs& blobs);

/// What a session alone has done to a file.
struct NetChange {
  Revision before;
  Revision after;
  bool includes_others = false;  ///< someone else changed the same lines in between
};

/// Nothing if none of `transitions` is ours, or if they cancel out.
std::optional<NetChange> net_change(std::vector<Transition> transitions, const Blobs& blobs);

}  // namespace zero::undo

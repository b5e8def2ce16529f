#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace zero {

/// What a merge makes of two changes that meet without overlapping. Neighbouring lines always merge.
enum class MergeRules {
  /// For two edits that must both take effect. Lines that are inserted beside another change are kept, theirs
  /// first. The same change on both sides conflicts, as when both add 1 to a counter.
  both_edits,
  /// For taking a change back. Lines inserted beside it may depend on it, and so conflict. The same change on
  /// both sides is made once.
  revert,
};

/// A three-way merge: `base` with the changes of both `ours` and `theirs`. Nothing if they conflict, or if
/// any of the texts is binary.
std::optional<std::string> merge_lines(std::string_view base, std::string_view ours, std::string_view theirs,
                                       MergeRules rules);

}  // namespace zero

#pragma once

#include <optional>
#include <string>

// Some models send their patches to the shell. There, a line such as "-rm -rf build" could be run.
namespace zero::tools {

/// Whether the text starts as a patch does.
bool is_patch(std::string_view text);

struct ShellPatch {
  std::string patch;
  std::string directory;
};

/// The patch that a script is, or that it only hands to apply_patch. Throws an Error for a script that calls
/// apply_patch in any other way, or would run the lines of a patch.
std::optional<ShellPatch> patch_in_script(std::string_view script);

}  // namespace zero::tools

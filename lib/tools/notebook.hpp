#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace zero::tools {

/// A Jupyter notebook as its cells' source and their text outputs. Images and other blobs are only named.
/// Nothing if `content` is not a notebook.
std::optional<std::string> notebook_as_text(std::string_view content);

}  // namespace zero::tools

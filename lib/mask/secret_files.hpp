#pragma once

#include <string_view>

#include "mask/registry.hpp"

namespace zero::mask {

/// Registers the credentials in a secret file, and leaves its ordinary settings alone. The name, which may be
/// a path, tells the formats that the content doesn't.
void learn_file(Registry& registry, std::string_view file_name, std::string_view content);

}  // namespace zero::mask

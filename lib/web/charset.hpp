#pragma once

#include <string>
#include <string_view>

namespace zero::web {

/// A body in UTF-8, perhaps with stray bytes. It is converted if it says that it is Western text. For another
/// character set, or for what is not text, an Error says so. `content_type` is in lower case.
std::string text_of(std::string_view body, std::string_view content_type);

}  // namespace zero::web

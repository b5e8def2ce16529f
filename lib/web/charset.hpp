#pragma once

#include <string>
#include <string_view>

namespace zero::web {

/// A body in valid UTF-8. UTF-8 and Western text are read. For another character set, or for what is not
/// text, an Error says so. `content_type` is in lower case.
std::string text_of(std::string_view body, std::string_view content_type);

}  // namespace zero::web

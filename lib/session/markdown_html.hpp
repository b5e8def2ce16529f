#pragma once

#include <string>
#include <string_view>

namespace zero::session {

/// Markdown as HTML that loads nothing and leads nowhere. Its own HTML shows as text, and so does the address
/// of a link or an image, after the label.
std::string inert_html(std::string_view markdown);

}  // namespace zero::session

#pragma once

#include <string>
#include <string_view>

namespace zero::web {

/// What a reader would see of a page, with its menus last. Links are made absolute by its <base> elements, of
/// which each is relative to the one before. The warning at visit_html() applies.
std::string markdown_of(std::string_view html);

}  // namespace zero::web

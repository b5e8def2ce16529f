#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace zero::scan {

/// Valid UTF-8 without what a reader would not see: tag characters, zero-width and direction marks, variation
/// selectors, fillers, and controls other than tab, CR and LF. One joiner or emoji selector stays after a
/// letter of a script that needs it, or after an emoji.
std::string without_invisible(std::string_view text);

/// `text` with each of those characters spelt out, as <U+200B> or \x1b, and its stray bytes escaped.
std::string with_invisible_shown(std::string_view text);

/// `text` in the ASCII that it looks like: without accents, with Latin letters for their twins in other
/// scripts, and with tag characters spelt out. What is invisible goes, and all else becomes a space.
std::string ascii_likeness(std::string_view text);

/// A code point in UTF-8; empty if there is no such character.
std::string character(uint32_t code);

}  // namespace zero::scan

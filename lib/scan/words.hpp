#pragma once

#include <string>
#include <string_view>

namespace zero::scan {

/// The words that a model would read in `text`, whatever their disguise: decoded, in lower-case ASCII, and
/// with letters that were s p a c e d out joined. Each has one space before and after it. Of the punctuation
/// these stay, as words: "." for the start and each end of a sentence, ":", and "<" and ">" for brackets.
std::string plain_words(std::string_view text);

}  // namespace zero::scan

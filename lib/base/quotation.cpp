#include "base/quotation.hpp"

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace zero {

std::string quotation(std::string_view text) {
  constexpr size_t longest = 2 * KiB;
  // Cut between words, since half of a secret would not be recognised and masked.
  const std::string_view kept =
      text.size() > longest ? text.substr(0, text.find_last_of(" \t\r\n", longest) + 1) : text;
  return concat(utf8::printable(join(split(utf8::repair(kept), " \t\r\n"), " ")),
                kept.size() < text.size() ? " [truncated]" : "");
}

}  // namespace zero

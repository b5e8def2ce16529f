#include "mask/renderings.hpp"

#include <algorithm>
#include <array>

#include "base/encoding.hpp"

namespace zero::mask {
namespace {

struct Escaping {
  std::string_view from;
  std::string_view to;
};

/// Each row is one way to quote.
constexpr std::array<std::array<Escaping, 5>, 10> quotings{{
    {{{"'", R"('\'')"}}},
    {{{"'", R"('"'"')"}}},
    {{{"'", "''"}}},
    {{{"\"", "\"\""}}},
    {{{"$", "$$"}}},
    {{{"%", "%%"}}},
    {{{"%", "%%"}, {"$", "$$"}}},
    {{{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}}},
    {{{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}}},
    {{{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#x27;"}}},
}};

/// The base64 of `secret` when `offset` other bytes precede it in its first group of three.
void add_base64(Strings& out, std::string_view secret, size_t offset) {
  const std::string encoded = to_base64(std::string(offset, '\0').append(secret));
  // The characters at each edge depend on the neighbouring bytes too, unless the secret comes last.
  const size_t begin = (offset * 8 + 5) / 6;
  const size_t certain_end = (offset + secret.size()) * 8 / 6;
  out.push_back(encoded.substr(begin, certain_end - begin));
  if (certain_end == encoded.size()) return;
  out.push_back(encoded.substr(begin, certain_end + 1 - begin));
  out.push_back(encoded.substr(begin));
}

}  // namespace

Strings quotings_of(std::string_view secret) {
  Strings out{std::string(secret)};
  if (secret.find_first_of("'\"$%&<>") == std::string_view::npos) return out;
  for (const auto& quoting : quotings) {
    std::string quoted(secret);
    for (const auto& [from, to] : quoting) {
      if (!from.empty()) quoted = replace_all(quoted, from, to);
    }
    if (std::ranges::find(out, quoted) == out.end()) out.push_back(std::move(quoted));
  }
  return out;
}

Strings encodings_of(std::string_view secret) {
  Strings out;
  for (size_t offset = 0; offset < 3; ++offset) add_base64(out, secret, offset);
  for (size_t i = 0, standard = out.size(); i < standard; ++i) {
    std::string url_safe = replace_all(replace_all(out[i], "+", "-"), "/", "_");
    if (url_safe != out[i]) out.push_back(std::move(url_safe));
  }
  out.push_back(to_hex(secret));
  return out;
}

}  // namespace zero::mask

#include "web/links.hpp"

#include "base/ascii.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace zero::web {

net::Url web_url(std::string_view text, const std::optional<net::Url>& base) {
  const std::string strict = percent_encoded(trim(cut(text, '#').first), "-._~:/?[]@!$&'()*+,;=%");
  net::Url url = base ? base->follow(strict) : net::Url::parse(strict);
  if (url.scheme != "http" && url.scheme != "https") throw Error("only http and https URLs can be fetched");
  return url;
}

std::string percent_encoded(std::string_view text, std::string_view kept) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string out;
  for (const unsigned char c : text) {
    const bool stays = ascii::is_alnum(c) || ascii::is_one_of(c, kept);
    out += stays ? std::string(1, static_cast<char>(c)) : std::string{'%', digits[c / 16], digits[c % 16]};
  }
  return out;
}

}  // namespace zero::web

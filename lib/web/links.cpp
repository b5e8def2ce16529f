#include "web/links.hpp"

#include "base/ascii.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "net/form.hpp"

namespace zero::web {
namespace {

/// `text` with %XX for each byte that has no place in a URL.
std::string with_strays_encoded(std::string_view text) {
  std::string out;
  for (const char c : text)
    out += ascii::is_one_of(c, ":/?[]@!$&'()*+,;=%") ? std::string(1, c) : net::percent_encode({&c, 1});
  return out;
}

}  // namespace

net::Url web_url(std::string_view text, const std::optional<net::Url>& base) {
  const std::string strict = with_strays_encoded(trim(cut(text, '#').first));
  net::Url url = base ? base->follow(strict) : net::Url::parse(strict);
  if (url.scheme != "http" && url.scheme != "https") throw Error("only http and https URLs can be fetched");
  return url;
}

}  // namespace zero::web

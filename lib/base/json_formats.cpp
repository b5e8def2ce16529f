#include "base/json_formats.hpp"

#include <arpa/inet.h>

#include <boost/url/parse.hpp>

#include <chrono>
#include <map>

#include "base/regex.hpp"
#include "base/text.hpp"

namespace zero {
namespace {

/// `pattern` is a literal, and is compiled once.
bool is_shaped(std::string_view text, std::string_view pattern) {
  thread_local std::map<std::string_view, Regex> compiled;
  return compiled.try_emplace(pattern, concat("^(?i:", pattern, ")$")).first->second.found_in(text);
}

bool is_date(std::string_view text) {
  if (!is_shaped(text, R"(\d{4}-\d\d-\d\d)")) return false;
  const auto number = [&](size_t at, size_t digits) {
    return static_cast<int>(*parse_count(text.substr(at, digits)));
  };
  return (std::chrono::year(number(0, 4)) / number(5, 2) / number(8, 2)).ok();
}

bool is_time(std::string_view text) {
  return is_shaped(text, R"(([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d))");
}

bool is_hostname(std::string_view text) {
  return text.size() <= 253 &&
         is_shaped(text, R"([a-z\d]([a-z\d-]{0,61}[a-z\d])?(\.[a-z\d]([a-z\d-]{0,61}[a-z\d])?)*)");
}

bool is_email(std::string_view text) {
  const size_t at = text.rfind('@');
  return at != npos && is_hostname(text.substr(at + 1)) &&
         is_shaped(text.substr(0, at), R"([\w!#$%&'*+/=?^`{|}~-]+(\.[\w!#$%&'*+/=?^`{|}~-]+)*|"[ -~]+")");
}

bool is_ip_address(int family, const std::string& text) {
  in6_addr address{};
  return text.find('\0') == npos && inet_pton(family, text.c_str(), &address) == 1;
}

bool is_iso_duration(std::string_view text) {
  return is_shaped(text, R"(-?P(\d+W|(\d+Y)?(\d+M)?(\d+D)?(T(\d+H)?(\d+M)?(\d+(\.\d+)?S)?)?))") &&
         !text.ends_with('P') && !text.ends_with('T');
}

}  // namespace

bool fits_format(const std::string& text, std::string_view format) {
  if (format == "date") return is_date(text);
  if (format == "time") return is_time(text);
  if (format == "date-time")
    return text.size() > 11 && is_date(text.substr(0, 10)) && (text[10] == 'T' || text[10] == 't') &&
           is_time(text.substr(11));
  if (format == "duration") return is_iso_duration(text);
  if (format == "email") return is_email(text);
  if (format == "hostname") return is_hostname(text);
  if (format == "ipv4" || format == "ipv6") return is_ip_address(format == "ipv4" ? AF_INET : AF_INET6, text);
  if (format == "uri") return boost::urls::parse_uri(text).has_value();
  if (format == "uri-reference") return boost::urls::parse_uri_reference(text).has_value();
  if (is_one_of(format, "uuid uuid1 uuid3 uuid4 uuid5"))
    return is_shaped(text, R"([\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})");
  return true;
}

}  // namespace zero

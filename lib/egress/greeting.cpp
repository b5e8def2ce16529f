#include "egress/greeting.hpp"

#include <algorithm>
#include <stdexcept>

#include "base/ascii.hpp"
#include "base/text.hpp"

namespace zero::egress {
namespace {

using Kind = Greeting::Kind;

constexpr char handshake_record = 22;

/// Reads TLS's fields from the front, and throws out_of_range at the end.
struct TlsFields {
  std::string_view take(size_t size) {
    const std::string_view taken = rest.substr(0, size);
    rest = rest.substr(size);
    return taken;
  }
  size_t number(size_t size) {
    size_t value = 0;
    for (const unsigned char byte : take(size)) value = value << 8 | byte;
    return value;
  }
  TlsFields counted(size_t size) { return {take(number(size))}; }

  std::string_view rest;
};

Greeting read_client_hello(TlsFields hello) {
  constexpr size_t version_and_random = 34;
  hello.take(version_and_random);
  for (const size_t size : {1, 2, 1}) hello.counted(size);  // the session, the ciphers and the compressions
  Strings names;
  for (TlsFields extensions = hello.rest.empty() ? hello : hello.counted(2); !extensions.rest.empty();) {
    const size_t type = extensions.number(2);
    TlsFields content = extensions.counted(2);
    for (TlsFields list = type == 0 ? content.counted(2) : TlsFields(); !list.rest.empty();) {
      list.take(1);
      names.emplace_back(list.counted(2).rest);
    }
  }
  return names.size() > 1 ? Greeting{Kind::broken} : Greeting{Kind::tls, names.empty() ? "" : names.front()};
}

/// The hello may be spread over several records.
Greeting read_records(TlsFields records) {
  std::string handshake;
  for (bool is_whole = false; !is_whole;) {
    try {
      if (records.take(3).front() != handshake_record) return {Kind::broken};
      handshake += records.counted(2).rest;
    } catch (const std::out_of_range&) {
      return {Kind::incomplete};
    }
    is_whole = handshake.size() >= 4 && TlsFields{handshake}.number(4) % (1U << 24) <= handshake.size() - 4;
  }
  try {
    return read_client_hello(TlsFields{std::string_view(handshake).substr(1)}.counted(3));
  } catch (const std::out_of_range&) {
    return {Kind::broken};
  }
}

}  // namespace

Greeting read_greeting(std::string_view bytes) {
  if (bytes.starts_with(handshake_record)) return read_records({bytes});
  // Servers pass over empty lines before a request.
  bytes.remove_prefix(std::min(bytes.size(), bytes.find_first_not_of("\r\n")));
  const std::string_view method = cut(bytes, ' ').first;
  if (!std::ranges::all_of(method, [](char c) { return ascii::is_alnum(c) || c == '-' || c == '_'; }))
    return {Kind::other};
  if (!contains(bytes, "\n")) return {Kind::incomplete};
  return {contains(lowercase(cut(bytes, '\n').first), "http/1") ? Kind::http : Kind::other};
}

}  // namespace zero::egress

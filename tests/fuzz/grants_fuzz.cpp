// What commands send the gatekeeper, and the rules that it is judged by.
#include <cstdint>
#include <cstdlib>

#include "base/error.hpp"
#include "base/size.hpp"
#include "egress/dns.hpp"
#include "egress/greeting.hpp"
#include "grant/grants.hpp"
#include "grant/viewers.hpp"
#include "mask/arguments.hpp"

using namespace zero;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string text(reinterpret_cast<const char*>(data), size);
  if (const auto query = egress::DnsQuery::parse(text)) {
    if (query->name && grant::normal_host(*query->name) != query->name) std::abort();
    query->answer(egress::DnsQuery::Outcome::found, {net::parse_address("10.0.0.1").value()});
  }
  egress::read_greeting(text);
  // A handshake's first bytes are hard to hit upon by chance.
  egress::read_greeting(concat("\x16\x03\x01", static_cast<char>(size >> 8), static_cast<char>(size), text));
  if (const auto host = grant::normal_host(text); host && grant::normal_host(*host) != host) std::abort();
  if (parse_size(text).value_or(1) <= 0) std::abort();

  const auto [first, rest] = cut(text, '\n');
  const Strings arguments = split(rest, "\n");
  for (const char* name : {"ss", "systemctl"}) grant::find_viewer(name)->only_looks(arguments);
  mask::Masker masker;
  mask::learn_arguments(masker, arguments);
  try {
    const grant::RunRule rule{std::string(first)};
    if (rule.matches(arguments) && !rule.catches(arguments)) std::abort();
    if (rule.catches(arguments) && !rule.catches_anywhere(arguments)) std::abort();
    const grant::HostRule host{std::string(first)};
    if (!host.covers(host)) std::abort();
  } catch (const Error&) {
    // A rule that is refused allows nothing.
  }
  return 0;
}

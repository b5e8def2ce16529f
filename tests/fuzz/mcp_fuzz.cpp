#include <cstdint>
#include <cstdlib>

#include "base/error.hpp"
#include "mcp/challenge.hpp"
#include "mcp/framing.hpp"
#include "mcp/server.hpp"

namespace {

using namespace zero;

Strings messages_in(std::string_view text, size_t piece) {
  mcp::Framer framer(MiB);
  Strings messages;
  try {
    for (size_t at = 0; at < text.size(); at += piece) {
      framer.feed(text.substr(at, piece));
      while (std::optional<std::string> message = framer.next()) messages.push_back(*message);
    }
  } catch (const Error&) {
    messages.emplace_back("refused");
  }
  return messages;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), std::min(size, MiB));
  if (mcp::Challenge::parse(text).metadata_url.size() > size) std::abort();
  if (messages_in(text, 1) != messages_in(text, MiB)) std::abort();
  if (mcp::expand_variables(replace_all(text, "${", "$${"), {}) != text) std::abort();
  try {
    mcp::expand_variables(text, os::Environment(os::Environment::Variables{{"A", "${A}"}}));
  } catch (const Error&) {
  }
  return 0;
}

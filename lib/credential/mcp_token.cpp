#include "credential/mcp_token.hpp"

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "config/load.hpp"
#include "os/atomic_file.hpp"
#include "os/file.hpp"
#include "os/lock.hpp"
#include "os/random.hpp"

namespace zero::credential {
namespace {

constexpr size_t shortest_mcp_token = 16;

McpToken stored_mcp_token(const os::Environment& environment) {
  const Path file = config::user_file(environment, "mcp-token");
  if (file.empty())
    throw Error(Exit::setup, concat("set ", mcp_token_variable, ", or HOME so that a token can be kept"));
  if (!os::read_small_file(file, MiB)) {
    const os::Lock lock = os::Lock::take(concat(file, ".lock"));
    if (!os::read_small_file(file, MiB)) os::write_private_file(file, os::random_hex(64) + '\n');
  }
  return {os::read_small_file(file, MiB).value_or(""), file};
}

}  // namespace

McpToken mcp_token(const os::Environment& environment) {
  McpToken token{environment.get(mcp_token_variable), mcp_token_variable};
  if (token.value.empty()) token = stored_mcp_token(environment);
  token.value = std::string(trim(utf8::without_bom(token.value)));
  if (token.value.size() < shortest_mcp_token || token.value.find_first_of(" \t\r\n") != npos)
    throw Error(Exit::setup,
                concat(token.source, " must hold one word of at least ", shortest_mcp_token, " characters"));
  return token;
}

}  // namespace zero::credential

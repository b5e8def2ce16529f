#include "mcp/serve.hpp"

#include "child/flags.hpp"
#include "credential/mcp_token.hpp"
#include "exec.hpp"
#include "os/stdio.hpp"
#include "run/mcp_offer.hpp"
#include "verbs.hpp"

namespace zero::cmd::mcp_verbs {
namespace {

/// The level is never left to the config: a client should get only what its own command line shows.
Level level_given(const Arguments& arguments) {
  return arguments.parsed("auto", parse_level, any_level)
      .value_or(arguments.has("allow-unsafe-tools") ? Level::medium : Level::read);
}

/// The options of `exec` that were given. The server and its agent both get them, so the agent has no more.
child::Flags exec_flags(const Arguments& arguments) {
  for (const char* option : {"model", "max-cost", "timeout"}) {
    if (arguments.has(option) && !arguments.has("exec"))
      throw Error(Exit::usage, concat("--", option, " has no effect without --exec"));
  }
  return child::Flags(arguments.passed_on(exec_command.syntax.options))
      .remove("cwd")
      .set("auto", level_given(arguments));
}

void listen(mcp::Service& service, const net::ListenAddress& address, const setup::Setup& setup) {
  const credential::McpToken token = credential::mcp_token(setup.environment);
  setup.masker.add_secret(token.value);
  if (!net::is_loopback_host(address.host))
    setup.warn(
        "this is plain HTTP beyond loopback, where the token can be overheard; put a TLS proxy in front");
  mcp::serve_http(service, address, token.value, [&](const std::string& url) {
    os::print_note("zero: serving MCP to clients with the token in " + token.source);
    os::print(url + '\n');
  });
}

}  // namespace

Exit serve(const Arguments& arguments, const os::Environment& environment) {
  const std::optional<net::ListenAddress> address =
      arguments.parsed("http", net::ListenAddress::parse, "PORT or HOST:PORT");
  const child::Flags flags = exec_flags(arguments);
  const setup::Options options = parse_exec_options(flags.words());
  const Inspection inspection(arguments, environment);
  const setup::Setup& setup = inspection.setup();
  setup.trust.report(setup.warn);
  const std::unique_ptr<mcp::ServerFeatures> offer =
      run::mcp_offer(options, setup, arguments.has("exec") ? std::optional(flags.words()) : std::nullopt);
  mcp::Service service(*offer);
  address ? listen(service, *address, setup) : mcp::serve_stdio(service);
  return Exit::done;
}

}  // namespace zero::cmd::mcp_verbs

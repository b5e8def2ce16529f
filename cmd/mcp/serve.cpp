#include "mcp/serve.hpp"

#include "credential/mcp_token.hpp"
#include "os/stdio.hpp"
#include "run/mcp_offer.hpp"
#include "verbs.hpp"

namespace zero::cmd::mcp_verbs {
namespace {

constexpr std::string_view bounding_options[]{"add-dir", "read-dir", "protect", "allow-secret",
                                              "env",     "allow",    "deny"};
constexpr std::string_view agent_options[]{"model", "max-cost", "timeout"};

Strings rules_given(const Arguments& arguments, std::string_view option) {
  return split(join(arguments.values(option), ","), ", ");
}

/// The level is never left to the config: a client should get only what its own command line shows.
Level level_given(const Arguments& arguments) {
  return arguments.parsed("auto", parse_level, any_level)
      .value_or(arguments.has("allow-unsafe-tools") ? Level::medium : Level::read);
}

/// The agent gets the bounds of the server, and no more.
std::optional<Strings> agent_arguments(const Arguments& arguments) {
  arguments.duration("timeout");
  arguments.parsed("max-cost", Money::parse, "an amount of dollars such as 0.50");
  Strings words{"--auto", std::string(name_of(level_given(arguments)))};
  if (arguments.has("trust-project")) words.emplace_back("--trust-project");
  const auto pass = [&](std::string_view option) {
    for (const std::string& value : arguments.values(option))
      words.push_back(concat("--", option, "=", value));
  };
  for (const std::string_view option : bounding_options) pass(option);
  for (const std::string_view option : agent_options) {
    if (arguments.has(option) && !arguments.has("exec"))
      throw Error(Exit::usage, concat("--", option, " has no effect without --exec"));
    pass(option);
  }
  return arguments.has("exec") ? std::optional(words) : std::nullopt;
}

void listen(mcp::Service& service, const net::ListenAddress& address, const run::Setup& setup) {
  const credential::McpToken token = credential::mcp_token(setup.environment);
  setup.masker.add_secret(token.value);
  if (!net::is_loopback_host(address.host))
    setup.warn(
        "this is plain HTTP beyond loopback, where the token can be overheard; put a TLS proxy in front");
  mcp::serve_http(service, address, token.value, [&](const std::string& url) {
    os::print_note("zero: serving MCP to bearers of the token in " + token.source);
    os::print(url + '\n');
  });
}

}  // namespace

Exit serve(const Arguments& arguments, const os::Environment& environment) {
  const std::optional<net::ListenAddress> address =
      arguments.parsed("http", net::ListenAddress::parse, "PORT or HOST:PORT");
  std::optional<Strings> for_agent = agent_arguments(arguments);
  const Inspection inspection(arguments, environment);
  const run::Setup& setup = inspection.setup();
  setup.trust.report(setup.warn);
  const std::unique_ptr<mcp::Offer> offer =
      run::mcp_offer({.bounds = {setup.folder, arguments.paths("add-dir"), arguments.paths("read-dir"),
                                 arguments.paths("allow-secret"), arguments.paths("protect")},
                      .level = level_given(arguments),
                      .trust_project = arguments.has("trust-project"),
                      .allow = rules_given(arguments, "allow"),
                      .deny = rules_given(arguments, "deny"),
                      .passed_variables = arguments.values("env")},
                     setup, std::move(for_agent));
  mcp::Service service(*offer);
  address ? listen(service, *address, setup) : mcp::serve_stdio(service);
  return Exit::done;
}

}  // namespace zero::cmd::mcp_verbs

#include "verbs.hpp"

#include "exec_options.hpp"

namespace zero::cmd {
namespace {

constexpr Option trust_option{"trust-project", 0, "", "this once, as if you had run zero trust"};
constexpr Option timeout_option{"timeout", 0, "DURATION",
                                "in place of the server's toolTimeout (default 5m)"};

constexpr Option change_options[]{json_option};
constexpr Option show_options[]{json_option, cwd_option, trust_option};
constexpr Option login_options[]{cwd_option, trust_option};
constexpr Option request_options[]{json_option, timeout_option, cwd_option, trust_option};

// clang-format off
constexpr Option add_options[]{
  {"url",             0, "URL",           "a remote server, in place of a command"},
  {"type",            0, "TYPE",          "stdio, http or sse (default: detected)", "stdio http sse"},
  {"env",             0, "NAME=VALUE...", "a variable for the command"},
  {"header",          0, "NAME=VALUE...", "a header for each request"},
  {"auth",            0, "KIND",          "oauth or client_credentials", "oauth client_credentials"},
  {"client-id",       0, "ID",            "an OAuth client that you registered"},
  {"client-secret",   0, "SECRET",        "its secret, best given as '${NAME}'"},
  {"scope",           0, "SCOPE...",      "an OAuth scope to ask for"},
  {"startup-timeout", 0, "DURATION",      "time limit to connect and to list tools (default 30s)"},
  {"tool-timeout",    0, "DURATION",      "time limit of a call that reports no progress (default 5m)"},
  {"required",        0, "",              "if it fails to start, stop the run with exit 3"},
  {"disabled",        0, "",              "add it switched off"},
  {"force",           0, "",              "replace a server of that name"},
  json_option,
};

constexpr Option list_options[]{
  {"tools", 0, "", "as zero mcp tools"},
  json_option, cwd_option, trust_option,
};

constexpr Option call_options[]{
  {"args", 0, "JSON", "all the arguments, as one object"},
  json_option, timeout_option, cwd_option, trust_option,
};

constexpr Option serve_options[]{
  {"http",               0,   "ADDRESS",  "serve HTTP on PORT (loopback) or HOST:PORT, not stdio;\n"
                                          "the token is $ZERO_MCP_TOKEN or ~/.config/zero/mcp-token"},
  {"auto",               0,   "LEVEL",    "read (default), low, medium or high, as for zero exec", levels},
  {"add-dir",            0,   "DIR...",   "another directory that counts as the workspace"},
  {"read-dir",           0,   "DIR...",   "another directory that the file tools may read"},
  {"protect",            0,   "GLOB...",  "keep these paths read-only, such as the tests"},
  {"allow-secret",       0,   "PATH...",  "let the agent read this secret file, directory or glob"},
  {"env",                0,   "NAME...",  "pass this variable on to commands; * matches many"},
  {"allow",              0,   "TOOL...",  "allow a tool whatever the level; * matches many"},
  {"deny",               0,   "TOOL...",  "forbid a tool; this wins over --allow"},
  exec_option("allow-run"), exec_option("deny-run"), exec_option("allow-net"), exec_option("allow-socket"),
  exec_option("secret"), exec_option("max-memory"), exec_option("max-processes"), exec_option("max-temp"),
  {"allow-unsafe-tools", 0,   "",         "the level defaults to medium"},
  {"exec",               0,   "",         "also offer the tool exec, which runs a whole agent"},
  {"model",              'm', "MODEL",    "that agent's model"},
  {"max-cost",           0,   "DOLLARS",  "its budget for each task"},
  {"timeout",            0,   "DURATION", "its time for each task (default 1h)"},
  cwd_option, trust_option,
  {"mcp",                0,   "",         "speak MCP; zero serve needs it, and zero mcp serve implies it"},
};
// clang-format on

constexpr std::string_view serve_description =
    R"(Offers the agent's tools to an MCP client, confined and masked as in a run, and the workspace's files
as resources. Over HTTP it prints its URL, and serves until it gets a signal.)";
constexpr std::string_view serve_examples =
    "zero mcp serve -C ~/src/app --auto low\nzero mcp serve --http 8931 --exec --max-cost 0.50";

Exit refuse_permissions(const Arguments& /*arguments*/, const os::Environment& /*environment*/) {
  throw Error(Exit::usage,
              "this zero stores no grants; give zero exec --allow 'mcp_SERVER_*' or --auto medium");
}

Exit serve_if_asked(const Arguments& arguments, const os::Environment& environment) {
  if (!arguments.has("mcp")) throw Error(Exit::usage, "say what to serve: zero serve --mcp");
  return mcp_verbs::serve(arguments, environment);
}

constexpr Command oauth_verbs[]{
    {.name = "login",
     .summary = "log in with a browser, on this machine or another",
     .syntax = {.usage = "mcp oauth login SERVER", .options = login_options, .operands = {1, 1}},
     .run = mcp_verbs::login},
    {.name = "logout",
     .summary = "forget a server's tokens",
     .syntax = {.usage = "mcp oauth logout SERVER", .options = change_options, .operands = {1, 1}},
     .run = mcp_verbs::logout},
    {.name = "status",
     .summary = "show the logins; exit 1 if the named server lacks one",
     .syntax = {.usage = "mcp oauth status [SERVER]", .options = show_options, .operands = {0, 1}},
     .run = mcp_verbs::status},
};

constexpr Command verbs[]{
    {.name = "add",
     .summary = "add a server to your config.json",
     .syntax =
         {.usage = "mcp add NAME [OPTION...] -- COMMAND [ARGUMENT...]\nmcp add NAME --url URL [OPTION...]",
          .description =
              "Adds a server to your config.json. ${NAME} in a value is read from the environment on each\n"
              "use, so that no secret need be written there: put it in single quotes.",
          .options = add_options,
          .examples = "zero mcp add files -- npx -y @modelcontextprotocol/server-filesystem /srv/docs\n"
                      "zero mcp add db --env 'PGPASSWORD=${PGPASSWORD}' --required -- /opt/mcp/postgres\n"
                      "zero mcp add wiki --url https://wiki.example.com/mcp --header 'Authorization=Bearer "
                      "${WIKI_TOKEN}'",
          .operands = {1, SIZE_MAX}},
     .run = mcp_verbs::add},
    {.name = "remove",
     .summary = "remove a server from your config.json, and its login",
     .syntax = {.usage = "mcp remove SERVER", .options = change_options, .operands = {1, 1}},
     .run = mcp_verbs::remove,
     .alias = "rm"},
    {.name = "enable",
     .summary = "switch a server on again",
     .syntax = {.usage = "mcp enable SERVER", .options = change_options, .operands = {1, 1}},
     .run = mcp_verbs::enable},
    {.name = "disable",
     .summary = "switch a server off",
     .syntax = {.usage = "mcp disable SERVER", .options = change_options, .operands = {1, 1}},
     .run = mcp_verbs::disable},
    {.name = "list",
     .summary = "list the servers, without starting any (the default)",
     .syntax = {.usage = "mcp [list]", .options = list_options},
     .run = mcp_verbs::list},
    {.name = "check",
     .summary = "connect to one server or to all; exit 1 if any fails",
     .syntax = {.usage = "mcp check [SERVER]", .options = show_options, .operands = {0, 1}},
     .run = mcp_verbs::check},
    {.name = "tools",
     .summary = "list the tools of one server or of all",
     .syntax = {.usage = "mcp tools [SERVER]", .options = show_options, .operands = {0, 1}},
     .run = mcp_verbs::tools},
    {.name = "call",
     .summary = "call a tool and print its result; exit 1 if it fails",
     .syntax =
         {.usage = "mcp call SERVER TOOL [KEY=VALUE... | --args JSON | -]",
          .description =
              "Calls a tool with no model, and prints the text of its result. Each VALUE is read as the "
              "type\n"
              "that the tool's schema gives it; - reads a JSON object from stdin. Exits 1 if the tool fails.",
          .options = call_options,
          .examples = "zero mcp call wiki search query='backup policy' limit=3\n"
                      "jq '{rows: .}' new.json | zero mcp call db insert - --json",
          .operands = {2, SIZE_MAX}},
     .run = mcp_verbs::call},
    {.name = "read",
     .summary = "print a resource's bytes, or list the resources",
     .syntax = {.usage = "mcp read SERVER [URI]", .options = request_options, .operands = {1, 2}},
     .run = mcp_verbs::read},
    {.name = "prompt",
     .summary = "print a prompt, or list the prompts",
     .syntax = {.usage = "mcp prompt SERVER [NAME [KEY=VALUE...]]",
                .options = request_options,
                .operands = {1, SIZE_MAX}},
     .run = mcp_verbs::prompt},
    {.name = "oauth",
     .summary = "log in to remote servers",
     .syntax = {.usage = "mcp oauth VERB [OPTION...]"},
     .verbs = oauth_verbs,
     .default_verb = "status"},
    {.name = "serve",
     .summary = "be an MCP server, with the agent's confined tools",
     .syntax = {.usage = "mcp serve [OPTION...]",
                .description = serve_description,
                .options = serve_options,
                .examples = serve_examples},
     .run = mcp_verbs::serve},
    {.name = "permissions",
     .summary = "a verb of the Go program; use zero exec --allow",
     .syntax = {.usage = "mcp permissions", .operands = any_operands},
     .run = refuse_permissions},
};

}  // namespace

extern const Command mcp_command{
    .name = "mcp",
    .summary = "add, check and call MCP servers, or be one",
    .syntax =
        {.description =
             R"(Servers come from your config.json, and from a trusted project's .mcp.json and .zero/config.json.
A run gets their tools, as mcp_SERVER_TOOL, with --auto medium or when --allow names them.)",
         .examples = "zero mcp add files -- npx -y @modelcontextprotocol/server-filesystem /srv/docs\n"
                     "zero mcp tools files\n"
                     "zero mcp call files list_directory path=/srv/docs\n"
                     "zero exec --allow 'mcp_files_*' \"which documents mention backups?\""},
    .verbs = verbs,
    .default_verb = "list",
};

extern const Command serve_command{
    .name = "serve",
    .summary = "the same as zero mcp serve",
    .syntax = {.usage = "serve --mcp [OPTION...]",
               .description = serve_description,
               .options = serve_options,
               .examples = serve_examples},
    .run = serve_if_asked,
};

}  // namespace zero::cmd

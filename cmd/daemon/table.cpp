#include "exec_options.hpp"
#include "verbs.hpp"

namespace zero::cmd {
namespace {

// clang-format off
constexpr Option workers_option{"workers",     'j', "N",         "run at most N at a time (default 4)"};
constexpr Option remote_option {"remote",      0,   "HOST:PORT", "talk to this server, with the token in\nZERO_DAEMON_REMOTE_TOKEN or stored under that name"};
constexpr Option token_option  {"token-file",  0,   "FILE",      "take the token from FILE"};
constexpr Option ca_option     {"ca-cert",     0,   "FILE",      "trust only these authorities"};
constexpr Option name_option   {"server-name", 0,   "NAME",      "the name in the certificate (default: HOST)"};
constexpr Option link_option   {"link",        0,   "FILE",      "take the server and the directory from this link"};
constexpr Option format_option {"output-format", 'o', "FORMAT",  "stream-json (default), or text for the answer alone", "stream-json text"};

constexpr Option start_options[]{{"foreground", 'f', "", "stay in the foreground, and log to stderr"}, workers_option, json_option};
constexpr Option query_options[]{remote_option, link_option, token_option, ca_option, name_option, json_option};
constexpr Option fetch_options[]{remote_option, link_option, token_option, ca_option, name_option};
constexpr Option attach_options[]{format_option, remote_option, link_option, token_option, ca_option, name_option, json_option};
constexpr Option daemon_run_options[]{
  {"session", 0,   "ID", "a name for the run (default: a random one)"},
  {"detach",  'd', "",   "print its name once it is queued, and return"},
  {"stdin",   0,   "",   "stdin joins the prompt, as in zero exec"},
  format_option, remote_option, link_option, token_option, ca_option, name_option, json_option,
};
constexpr Option serve_remote_options[]{
  {"addr",        0, "HOST:PORT", "where to listen; :PORT is every address of IPv4"},
  {"tls-cert",    0, "FILE",      "the certificate and its chain, in PEM"},
  {"tls-key",     0, "FILE",      "its key, in PEM"},
  token_option,
  {"allow-dir",   0, "DIR...",    "remote runs may work in DIR and beneath it"},
  {"bundle-dir",  0, "DIR",       "take links, and keep their checkouts here"},
  {"auto",        0, "LEVEL",     "the highest level of a remote run (default read)", levels},
  {"allow-flag",  0, "NAME...",   "let clients pass this flag of zero exec too"},
  {"max-conns",   0, "N",         "at most N remote connections (default 32)"},
  {"min-version", 0, "N",         "the oldest protocol to accept (default 1)"},
  workers_option,
};
constexpr Option link_options[]{
  remote_option, token_option, ca_option, name_option,
  {"repo",  0, "DIR",  "the repository to send (default: the current directory)"},
  {"id",    0, "NAME", "the name of its checkout on the server"},
  {"out",   0, "FILE", "write the link to FILE, for --link"},
  {"force", 0, "",     "replace a checkout that holds changes"},
  {"show",  0, "FILE", "only print this link"},
  json_option,
};

constexpr NamePair lacking_token[]{{"--token", "it would show in ps, so use --token-file or ZERO_DAEMON_REMOTE_TOKEN"}};
constexpr NamePair client_conflicts[]{{"link", "remote"}, {"json", "output-format"}, {"detach", "output-format"}, {"stdin", "no-stdin"}};
constexpr NamePair link_conflicts[]{{"show", "remote"}, {"show", "repo"}, {"show", "id"}, {"show", "out"}, {"show", "force"}};
// clang-format on

constexpr Command client_verb(std::string_view name, std::string_view usage, std::string_view summary,
                              std::span<const Option> options, Operands operands,
                              decltype(Command::run) run) {
  return {.name = name,
          .summary = summary,
          .syntax = {.usage = usage,
                     .options = options,
                     .operands = operands,
                     .conflicts = client_conflicts,
                     .lacking = lacking_token},
          .run = run};
}

constexpr Command verbs[]{
    {.name = "start",
     .summary = "start it in the background, unless it is running",
     .syntax = {.usage = "daemon start [OPTION...]", .options = start_options},
     .run = daemon_verbs::start_daemon},
    {.name = "stop",
     .summary = "stop it; runs get 5 seconds, and the rest go on at its next start",
     .syntax = {.usage = "daemon stop"},
     .run = daemon_verbs::stop_daemon},
    client_verb("status", "daemon [status] [OPTION...]", "show it, and its runs", query_options, {},
                daemon_verbs::daemon_status),
    {.name = "run",
     .summary = "queue a task, with the flags of zero exec, print its events, and exit with its status",
     .syntax = {.usage = "daemon run [OPTION...] [EXEC-FLAG...] [PROMPT...]",
                .options = daemon_run_options,
                .operands = any_operands,
                .conflicts = client_conflicts,
                .lacking = lacking_token,
                .borrowed = exec_options},
     .run = daemon_verbs::queue_run},
    client_verb("attach", "daemon attach ID [OPTION...]",
                "print a run's events from its start, and exit with its status", attach_options, {1, 1},
                daemon_verbs::attach_to_run),
    client_verb("cancel", "daemon cancel ID [OPTION...]", "end a run, or take it from the queue",
                query_options, {1, 1}, daemon_verbs::cancel_run),
    client_verb("fetch", "daemon fetch ID [OPTION...]", "print what a run's session changed, for git apply",
                fetch_options, {1, 1}, daemon_verbs::fetch_patch),
    {.name = "serve-remote",
     .summary = "run it in the foreground, and also serve other hosts over TLS",
     .syntax = {.usage = "daemon serve-remote --addr HOST:PORT --tls-cert FILE --tls-key FILE [OPTION...] "
                         "[-- EXEC-FLAG...]",
                .options = serve_remote_options,
                .operands = any_operands,
                .lacking = lacking_token},
     .run = daemon_verbs::serve_remote},
    {.name = "link",
     .summary = "send a repository to a server, and print the path of its checkout there",
     .syntax = {.usage = "daemon link --remote HOST:PORT --id NAME [OPTION...]\ndaemon link --show FILE",
                .options = link_options,
                .conflicts = link_conflicts,
                .lacking = lacking_token},
     .run = daemon_verbs::make_link},
};

}  // namespace

extern const Command daemon_command{
    .name = "daemon",
    .summary = "queue runs that outlive their client, here or on a server",
    .syntax =
        {.description =
             R"(Keeps a queue of runs on disk, and works on a few at a time. A run outlives its client, and is resumed
after a restart. Nothing else in zero needs the daemon.)",
         .examples = R"(zero daemon start
zero daemon run --detach --session tidy --auto low "fix the failing test"
zero daemon attach tidy -o text
zero daemon link --remote build:7400 --id shop --out shop.link
zero daemon run --link shop.link --session fix --auto low "fix the failing test"
zero daemon fetch --link shop.link fix | git apply)"},
    .verbs = verbs,
    .default_verb = "status",
};

}  // namespace zero::cmd

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/duration.hpp"
#include "base/path.hpp"
#include "grant/grants.hpp"
#include "protocol/effort.hpp"
#include "protocol/level.hpp"
#include "usage/budget.hpp"
#include "workspace/workspace.hpp"

namespace zero::model {
struct Selection;
}
namespace zero::net {
class Connections;
}

namespace zero::setup {

enum class OutputFormat { text, json, stream_json };

/// Where the task comes from. Relative paths start in the workspace.
struct InputOptions {
  std::string prompt;
  std::optional<Path> file;
  std::vector<Path> images;
  bool read_stdin = true;
  bool stream_json = false;
  bool untrusted = false;
  bool has_fields = false;   ///< stdin is a JSON object, whose fields the prompt may name in braces
  bool interactive = false;  ///< stdin stays open, and each message on it is a turn
};

struct SessionOptions {
  enum class Start { anew, resumed, forked };
  Start start = Start::anew;
  std::string earlier;  ///< what names the session to go on from; empty for the workspace's latest
  std::string id;       ///< for a new session; empty for a random one
  bool recorded = true;
  std::string title;
  std::string job;
  std::string tag;
  std::string calling_session;
  std::string calling_call;
  int64_t depth = 0;
  std::string member;  ///< its id in the swarm of the calling session
};

struct WorktreeOptions {
  std::string name;  ///< empty for a random one
  std::optional<Path> parent;
};

/// As they were typed.
struct GrantOptions {
  Strings allow_run;
  Strings ask_run;
  Strings deny_run;
  Strings hosts;
  Strings sockets;
  Strings secrets;
  grant::Limits limits;
};

/// With `plan` and `spec` a run only reads, and says what it would do.
enum class Mode { work, plan, spec };

/// What a process that does many runs hands to each.
struct SharedSetup {
  /// It knows the values in the secret files, so a run need not search for those until it calls a tool.
  const mask::Masker* secrets = nullptr;
  net::Connections* connections = nullptr;
  /// The model and its key. The first run that finds this empty fills it.
  std::optional<model::Selection>* selection = nullptr;
};

/// The command line of `zero exec`. It is never changed; a Plan holds what follows from it.
struct Options {
  InputOptions input;
  std::string system;
  std::optional<Path> memory_file;
  bool allows_silence = false;
  OutputFormat output = OutputFormat::text;
  bool verbose = false;
  bool list_tools = false;

  std::optional<std::string> provider;
  std::optional<std::string> model;
  std::optional<Effort> effort;
  Strings fallbacks;
  Strings escalations;
  bool allows_escalation = false;
  std::optional<std::string> tier;
  std::optional<std::string> replay;  ///< a file of turns, or a session
  SessionOptions session;

  workspace::Bounds bounds;
  bool names_directory = false;  ///< -C was given
  std::optional<WorktreeOptions> worktree;
  std::optional<Path> project;  ///< whose config and trust count, if not the workspace's
  std::optional<Level> level;
  bool unsafe = false;
  bool trust_project = false;
  bool impersonal = false;
  Strings allow;
  Strings allowed_hosts;
  Strings deny;
  std::optional<Strings> enabled_tools;
  Strings disabled_tools;
  Strings passed_variables;
  GrantOptions grants;
  Strings ask;
  std::string approved;  ///< the id of the request that the run is to carry out
  Mode mode = Mode::work;
  std::optional<std::string> spec_model;
  std::optional<Effort> spec_effort;

  std::optional<Path> output_schema;
  std::optional<std::string> verify;
  bool self_correct = false;

  std::optional<int64_t> max_turns;
  std::optional<int64_t> max_retries;
  Duration timeout = 1h;
  usage::Caps caps;
  std::optional<Money> daily_budget;

  std::string agent;  ///< the specialist that the run is to be
  Strings inherited;  ///< the options that were given and are marked so in their table, as words for a child
  Strings lasting;    ///< those that hold again when the session goes on after an approval
  SharedSetup shared;
};

/// A small file that an option names. A failure is an Error with Exit::usage.
std::string read_option_file(std::string_view option, const Path& path, size_t limit);

}  // namespace zero::setup

#include "chat/commands.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/columns.hpp"
#include "base/utf8.hpp"
#include "chat/asking.hpp"
#include "chat/run_zero.hpp"
#include "protocol/level.hpp"
#include "session/store.hpp"
#include "undo/conclusion.hpp"

namespace zero::chat {
namespace {

constexpr size_t max_rewind_choices = 9;

constexpr std::string_view keys_help =
    "Enter sends, and Alt-Enter or Ctrl-J starts a new line. Up and Down recall messages. Tab completes "
    "commands and paths. Ctrl-C cancels the turn, and Ctrl-D leaves.";

std::string choice_of(std::string_view text) {
  constexpr size_t number_cells = 4;
  return utf8::one_line(text, InlineTerminal::columns() - number_cells);
}

std::string session_of(const ChatState& state) {
  if (state.agent.session().empty()) throw Error("nothing has been recorded yet");
  return state.agent.session();
}

void show_errors(ChatState& state, const Printed& printed) {
  if (!printed.errors.empty()) state.terminal.say(printed.errors, ink::yellow, paint("! ", ink::yellow));
}

void change_model(ChatState& state, const Strings& words) {
  if (words.empty()) {
    return state.terminal.say(concat("The model is ", state.agent.ready().model, " from ",
                                     state.agent.ready().provider,
                                     ". To change it: /model [PROVIDER] MODEL"));
  }
  child::Flags flags = state.agent.flags();
  flags.set("model", words.back());
  if (words.size() > 1) flags.set("provider", words.front());
  state.open(flags);
}

void change_level(ChatState& state, const Strings& words) {
  if (words.empty()) {
    return state.terminal.say(
        concat("The level is ", state.agent.ready().level,
               ". You are asked for whatever needs more.\nread: change nothing\nlow: also write the "
               "workspace\nmedium: also use the network\nhigh: also destructive commands"));
  }
  if (!parse_level(words[0])) throw Error(concat("/auto takes ", any_level, ", not '", words[0], "'"));
  child::Flags flags = state.agent.flags();
  flags.set("auto", words[0]);
  state.open(flags);
}

void start_anew(ChatState& state, const Strings& /*words*/) {
  child::Flags flags = state.agent.flags();
  flags.remove("resume");
  state.open(flags);
}

void resume(ChatState& state, const Strings& words) {
  child::Flags flags = state.agent.flags();
  if (words.empty()) {
    const std::vector<session::Summary> sessions =
        recent_sessions(state.directories, state.agent.ready().directory);
    if (sessions.empty()) throw Error("this workspace has no session yet");
    Strings choices;
    for (const session::Summary& session : sessions)
      choices.push_back(
          choice_of(concat(replace_all(session.updated_at.substr(0, 16), "T", " "), " ", session.title)));
    const std::optional<size_t> choice = ask_choice(state.terminal, "Which session? (times in UTC)", choices);
    if (!choice) return;
    flags.set("resume", sessions[*choice].id);
  } else {
    flags.set("resume", session::Store(state.directories.data).resolve(words[0]));
  }
  state.open_with_recap(flags);
}

void rewind_session(ChatState& state, const Strings& words) {
  if (!words.empty() && words[0] != "--force") throw Error("/rewind takes nothing but --force");
  std::vector<Exchange> exchanges = exchanges_of(state.directories, session_of(state));
  if (exchanges.empty()) throw Error("there is nothing to take back");
  std::ranges::reverse(exchanges);
  exchanges.resize(std::min(exchanges.size(), max_rewind_choices));
  Strings choices;
  for (const Exchange& exchange : exchanges) choices.push_back(choice_of(exchange.message));
  const std::optional<size_t> choice =
      ask_choice(state.terminal, "Go back to before which message? Files go back too.", choices);
  if (!choice) return;

  state.agent.close();  // it holds the session's lock, and the next message opens it again
  Strings arguments{"sessions", "rewind", session_of(state), "--sequence", concat(exchanges[*choice].before)};
  arguments.insert(arguments.end(), words.begin(), words.end());
  const Printed printed = run_zero(arguments, state.environment);
  if (!printed.out.empty()) state.terminal.say(printed.out);
  show_errors(state, printed);
  state.meters = meters_of(state.directories, state.agent.session());
}

void show_diff(ChatState& state, const Strings& /*words*/) {
  // Recording the changes of a killed turn needs the session's lock.
  if (undo::is_unconcluded(session::Store(state.directories.data).directory_of(session_of(state))))
    state.agent.close();
  const Printed printed = run_zero({"sessions", "diff", session_of(state)}, state.environment);
  state.terminal.print(diff_rows(printed.out, InlineTerminal::columns()));
  if (printed.out.empty() && printed.exit == Exit::done) state.terminal.say("No changes.");
  show_errors(state, printed);
}

void compact(ChatState& state, const Strings& /*words*/) {
  session_of(state);
  state.start_turn({{"type", "compact"}});
}

void show_usage(ChatState& state, const Strings& /*words*/) {
  state.terminal.say(concat("The context holds about ", state.meters.context, " of ",
                            state.agent.ready().window, " tokens."));
  if (state.agent.session().empty()) return;
  const Printed printed =
      run_zero({"usage", "--session", state.agent.session(), "--by", "model"}, state.environment);
  state.terminal.print(code_rows(printed.out, "", InlineTerminal::columns()));
  show_errors(state, printed);
}

void show_tools(ChatState& state, const Strings& /*words*/) {
  std::vector<Strings> rows;
  for (const auto& [name, effect, asks] : state.agent.ready().tools)
    rows.push_back({name, effect, asks ? "asks" : ""});
  state.terminal.print(code_rows(format_table(rows), "", InlineTerminal::columns()));
}

void show_help(ChatState& state, const Strings& /*words*/) {
  constexpr size_t name_cells = 10;
  for (const auto& [name, description] : all_commands(state)) {
    std::string lead = visible(name) + " ";
    lead.resize(std::max(lead.size(), name_cells), ' ');
    state.terminal.say(description, "", paint(lead, ink::cyan));
  }
  state.terminal.skip_row();
  state.terminal.say(keys_help);
}

void leave(ChatState& state, const Strings& /*words*/) {
  state.leaves = true;
}

struct SlashCommand {
  std::string_view name;
  size_t most_words;
  void (*run)(ChatState&, const Strings&);
  std::string_view description;
};

// clang-format off
constexpr SlashCommand slash_commands[]{
  {"/model",   2, change_model,   "[PROVIDER] MODEL: go on with another model"},
  {"/auto",    1, change_level,   "LEVEL: set what needs no approval"},
  {"/new",     0, start_anew,     "start a new session"},
  {"/resume",  1, resume,         "[ID]: go on with an earlier session"},
  {"/rewind",  1, rewind_session, "[--force]: take back messages, and their changes to files"},
  {"/diff",    0, show_diff,      "show what this session has changed"},
  {"/compact", 0, compact,        "make room in the context"},
  {"/usage",   0, show_usage,     "show the tokens and the cost"},
  {"/tools",   0, show_tools,     "list the tools"},
  {"/help",    0, show_help,      "show this"},
  {"/exit",    0, leave,          "leave"},
  {"/quit",    0, leave,          "the same as /exit"},
};
// clang-format on

}  // namespace

bool run_command(ChatState& state, std::string_view line) {
  const Strings words = split(line, " \t\n");
  const auto* command = std::ranges::find(slash_commands, words.front(), &SlashCommand::name);
  if (command == std::end(slash_commands)) return false;
  if (words.size() > command->most_words + 1)
    throw Error(
        concat("unexpected '", words[command->most_words + 1], "' after ", command->name, "; see /help"));
  command->run(state, {words.begin() + 1, words.end()});
  return true;
}

std::map<std::string, std::string> all_commands(const ChatState& state) {
  std::map<std::string, std::string> all;
  for (const SlashCommand& command : slash_commands) all.emplace(command.name, command.description);
  const Json listing = json::parse_or_null(
      run_zero({"commands", "--json"}, state.environment, state.agent.ready().directory).out);
  for (const Json& command : listing) {
    if (json::text(command, "state") == "ok")
      all.emplace("/" + json::text(command, "name"), json::text(command, "description"));
  }
  return all;
}

}  // namespace zero::chat

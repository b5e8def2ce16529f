#include "chat/commands.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/table.hpp"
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
  return utf8::one_line(text, Terminal::columns() - number_cells);
}

std::string session_of(const Desk& desk) {
  if (desk.agent.session().empty()) throw Error("nothing has been recorded yet");
  return desk.agent.session();
}

void show_errors(Desk& desk, const Printed& printed) {
  if (!printed.errors.empty()) desk.terminal.say(printed.errors, ink::yellow, paint("! ", ink::yellow));
}

void change_model(Desk& desk, const Strings& words) {
  if (words.empty()) {
    return desk.terminal.say(concat("The model is ", desk.agent.ready().model, " from ",
                                    desk.agent.ready().provider, ". To change it: /model [PROVIDER] MODEL"));
  }
  child::Flags flags = desk.agent.flags();
  flags.set("model", words.back());
  if (words.size() > 1) flags.set("provider", words.front());
  desk.open(flags);
}

void change_level(Desk& desk, const Strings& words) {
  if (words.empty()) {
    return desk.terminal.say(
        concat("The level is ", desk.agent.ready().level,
               ". You are asked for whatever needs more.\nread: change nothing\nlow: also write the "
               "workspace\nmedium: also use the network\nhigh: also destructive commands"));
  }
  if (!parse_level(words[0])) throw Error(concat("/auto takes ", any_level, ", not '", words[0], "'"));
  child::Flags flags = desk.agent.flags();
  flags.set("auto", words[0]);
  desk.open(flags);
}

void start_anew(Desk& desk, const Strings& /*words*/) {
  child::Flags flags = desk.agent.flags();
  flags.remove("resume");
  desk.open(flags);
}

void resume(Desk& desk, const Strings& words) {
  child::Flags flags = desk.agent.flags();
  if (words.empty()) {
    const std::vector<session::Summary> sessions = recent_sessions(desk.folders, desk.agent.ready().folder);
    if (sessions.empty()) throw Error("this workspace has no session yet");
    Strings choices;
    for (const session::Summary& session : sessions)
      choices.push_back(
          choice_of(concat(replace_all(session.updated_at.substr(0, 16), "T", " "), " ", session.title)));
    const std::optional<size_t> choice = ask_choice(desk.terminal, "Which session? (times in UTC)", choices);
    if (!choice) return;
    flags.set("resume", sessions[*choice].id);
  } else {
    flags.set("resume", session::Store(desk.folders.data).resolve(words[0]));
  }
  desk.open_with_recap(flags);
}

void rewind_session(Desk& desk, const Strings& words) {
  if (!words.empty() && words[0] != "--force") throw Error("/rewind takes nothing but --force");
  std::vector<Exchange> exchanges = exchanges_of(desk.folders, session_of(desk));
  if (exchanges.empty()) throw Error("there is nothing to take back");
  std::ranges::reverse(exchanges);
  exchanges.resize(std::min(exchanges.size(), max_rewind_choices));
  Strings choices;
  for (const Exchange& exchange : exchanges) choices.push_back(choice_of(exchange.message));
  const std::optional<size_t> choice =
      ask_choice(desk.terminal, "Go back to before which message? Files go back too.", choices);
  if (!choice) return;

  desk.agent.close();  // it holds the session's lock, and the next message opens it again
  Strings arguments{"sessions", "rewind", session_of(desk), "--sequence", concat(exchanges[*choice].before)};
  arguments.insert(arguments.end(), words.begin(), words.end());
  const Printed printed = run_zero(arguments, desk.environment);
  if (!printed.out.empty()) desk.terminal.say(printed.out);
  show_errors(desk, printed);
  desk.gauges = gauges_of(desk.folders, desk.agent.session());
}

void show_diff(Desk& desk, const Strings& /*words*/) {
  // Working out what a killed turn changed takes the lock.
  if (undo::is_unconcluded(session::Store(desk.folders.data).folder_of(session_of(desk)))) desk.agent.close();
  const Printed printed = run_zero({"sessions", "diff", session_of(desk)}, desk.environment);
  desk.terminal.print(diff_rows(printed.out, Terminal::columns()));
  if (printed.out.empty() && printed.exit == Exit::done) desk.terminal.say("No changes.");
  show_errors(desk, printed);
}

void compact(Desk& desk, const Strings& /*words*/) {
  session_of(desk);
  desk.start_turn({{"type", "compact"}});
}

void show_usage(Desk& desk, const Strings& /*words*/) {
  desk.terminal.say(
      concat("The context holds about ", desk.gauges.context, " of ", desk.agent.ready().window, " tokens."));
  if (desk.agent.session().empty()) return;
  const Printed printed =
      run_zero({"usage", "--session", desk.agent.session(), "--by", "model"}, desk.environment);
  desk.terminal.print(code_rows(printed.out, "", Terminal::columns()));
  show_errors(desk, printed);
}

void show_tools(Desk& desk, const Strings& /*words*/) {
  std::vector<Strings> rows;
  for (const auto& [name, effect, asks] : desk.agent.ready().tools)
    rows.push_back({name, effect, asks ? "asks" : ""});
  desk.terminal.print(code_rows(format_table(rows), "", Terminal::columns()));
}

void show_help(Desk& desk, const Strings& /*words*/) {
  constexpr size_t name_cells = 10;
  for (const auto& [name, description] : all_commands(desk)) {
    std::string lead = visible(name) + " ";
    lead.resize(std::max(lead.size(), name_cells), ' ');
    desk.terminal.say(description, "", paint(lead, ink::cyan));
  }
  desk.terminal.skip_row();
  desk.terminal.say(keys_help);
}

void leave(Desk& desk, const Strings& /*words*/) {
  desk.leaves = true;
}

struct SlashCommand {
  std::string_view name;
  size_t most_words;
  void (*run)(Desk&, const Strings&);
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

bool run_command(Desk& desk, std::string_view line) {
  const Strings words = split(line, " \t\n");
  const auto* command = std::ranges::find(slash_commands, words.front(), &SlashCommand::name);
  if (command == std::end(slash_commands)) return false;
  if (words.size() > command->most_words + 1)
    throw Error(
        concat("unexpected '", words[command->most_words + 1], "' after ", command->name, "; see /help"));
  command->run(desk, {words.begin() + 1, words.end()});
  return true;
}

std::map<std::string, std::string> all_commands(const Desk& desk) {
  std::map<std::string, std::string> all;
  for (const SlashCommand& command : slash_commands) all.emplace(command.name, command.description);
  const Json listing =
      json::parse_or_null(run_zero({"commands", "--json"}, desk.environment, desk.agent.ready().folder).out);
  for (const Json& command : listing) {
    if (json::text(command, "state") == "ok")
      all.emplace("/" + json::text(command, "name"), json::text(command, "description"));
  }
  return all;
}

}  // namespace zero::chat

#include "tools/processes.hpp"

#include <algorithm>

#include "os/piped_process.hpp"
#include "tools/builtin.hpp"
#include "tools/changes.hpp"
#include "tools/unread_output.hpp"

namespace zero::tools {
namespace {

constexpr size_t max_processes = 16;
constexpr size_t max_unsent = MiB;
constexpr std::string_view control_c = "\x03";
constexpr char control_d = '\x04';

Duration timeout_in(const Json& arguments, Duration usual, Duration most) {
  return std::min(most, Duration(json::count(arguments, "yield_time_ms", usual.count())));
}

size_t output_limit_in(const Json& arguments, const Context& context) {
  constexpr size_t bytes_per_token = 4;
  constexpr size_t least = 256;
  const size_t asked = bytes_per_token * json::count(arguments, "max_output_tokens", 10'000);
  return std::min(std::max(asked, least), context.max_output / 2);
}

}  // namespace

struct Processes::Session {
  bool has_terminal;
  UnreadOutput backlog;
  os::Time started = os::now();
  std::shared_ptr<os::LiveProcess> process;  ///< last, since it adds to the backlog until it has ended

  bool runs() const { return !process->status(); }

  /// On a pipe, Ctrl-C and Ctrl-D do what a terminal would have made of them.
  void type(std::string_view chars) const {
    if (!has_terminal && chars == control_c) return void(process->finish());
    const bool closes = !has_terminal && chars.ends_with(control_d);
    if (closes) chars.remove_suffix(1);
    if (process->unsent() + chars.size() > max_unsent) {
      throw Error(concat("nothing was sent, since at most ", max_unsent / MiB,
                         " MiB may wait to be read, and ", process->unsent(), " bytes do"));
    }
    if (!chars.empty() && !process->send(chars)) throw Error("its input is closed");
    if (closes) process->close_input();
  }

  /// A silent process shows its age, so that waiting for it is not taken for going in circles.
  Strings notes_while_running(int64_t id, bool is_silent) const {
    Strings notes;
    if (backlog.holds_back())
      notes.emplace_back("the last few characters wait for more, as they may start a secret");
    if (process->unsent() > 0)
      notes.push_back(concat("it has not read ", process->unsent(), " bytes of input yet"));
    const Duration age = std::chrono::duration_cast<Duration>(os::now() - started);
    notes.push_back(
        concat("still running", is_silent ? " after " + format_duration(age) : "", "; session_id ", id));
    return notes;
  }
};

Processes::Processes(Context& context, Shell& shell) : context_(context), shell_(shell) {
  context.processes_run = [this] { return any_runs(); };
}
Processes::~Processes() = default;

std::vector<Tool> Processes::tools() {
  return {
      {{"exec_command",
        "Start a shell command that keeps running across turns, such as a server, a REPL or a long "
        "build. Waits until it ends, or for yield_time_ms (default 10 s, at most 30), and gives its "
        "output and a session_id for write_stdin. Run it in the foreground: what it starts ends with it. "
        "tty gives it a terminal.",
        R"({"properties": {"cmd": {"type": "string"}, "workdir": {"type": "string"}, "cwd": {"type": "string"},
                           "tty": {"type": "boolean"}, "yield_time_ms": {"type": "integer", "minimum": 0},
                           "max_output_tokens": {"type": "integer", "minimum": 1}},
            "required": ["cmd"]})",
        SideEffect::shell, true},
       std::bind_front(&Processes::start, this)},
      {{"write_stdin",
        "Send chars to a process of exec_command, or none to poll it, and get its new output. End a line "
        "with \\n; \\u0003 is Ctrl-C and \\u0004 Ctrl-D. Waits until it ends, or for yield_time_ms "
        "(default 1 s, or 10 for a poll; at most 300). terminate ends it, which kill in another command "
        "may not.",
        R"({"properties": {"session_id": {"type": "integer"}, "chars": {"type": "string"},
                           "terminate": {"type": "boolean"}, "yield_time_ms": {"type": "integer", "minimum": 0},
                           "max_output_tokens": {"type": "integer", "minimum": 1}},
            "required": ["session_id"]})",
        SideEffect::shell, true},
       std::bind_front(&Processes::write, this)}};
}

bool Processes::any_runs() const {
  return std::ranges::any_of(sessions_, [](const auto& entry) { return entry.second->runs(); });
}

void Processes::end_all() {
  for (const auto& [id, session] : sessions_) session->process->finish();
  shell_.settle("", std::nullopt);
}

ToolOutput Processes::start(const Json& arguments) {
  const std::string& script = json::text(arguments, "cmd");
  const Path directory = context_.workspace.directory() / directory_of_script(arguments);
  const Strings command = prepare_script(unmasked_script(context_, script, directory));
  make_room();
  const bool has_terminal = json::flag(arguments, "tty");
  auto session =
      std::make_unique<Session>(Session{has_terminal, UnreadOutput(context_.masker, has_terminal)});
  session->process =
      shell_.start(command, directory, has_terminal, std::bind_front(&UnreadOutput::add, &session->backlog));
  sessions_[++last_id_] = std::move(session);
  return report(last_id_, timeout_in(arguments, 10s, 30s), arguments);
}

void Processes::make_room() {
  if (sessions_.size() < max_processes) return;
  const auto ended = std::ranges::find_if(sessions_, [](const auto& entry) { return !entry.second->runs(); });
  if (ended == sessions_.end())
    throw Error(concat(max_processes, " processes are running; end one with write_stdin and terminate"));
  sessions_.erase(ended);
}

ToolOutput Processes::write(const Json& arguments) {
  const int64_t id = json::count(arguments, "session_id");
  if (!sessions_.contains(id)) {
    Strings ids;
    for (const auto& [known, session] : sessions_) ids.push_back(concat(known));
    throw Error(concat("there is no session ", id, "; it has ended, or was an earlier run's",
                       ids.empty() ? "" : ". The sessions are: ", join(ids, ", ")));
  }
  const Session& session = *sessions_.at(id);
  const std::string& chars = json::text(arguments, "chars");
  const bool terminates = json::flag(arguments, "terminate");
  if (terminates && !chars.empty()) throw Error("give chars or terminate, not both");
  const std::string typed = unmasked_script(context_, chars, context_.workspace.directory());
  const bool comes_late = !chars.empty() && !session.runs();
  if (session.runs() && !terminates) shell_.before_input(typed);
  if (session.runs()) terminates ? void(session.process->finish()) : session.type(typed);
  ToolOutput output = report(id, timeout_in(arguments, chars.empty() ? 10s : 1s, 300s), arguments);
  if (comes_late) output.text += "\n[it had ended, so the input was not sent]";
  output.failed = comes_late || (output.failed && !terminates);
  return output;
}

ToolOutput Processes::report(int64_t id, Duration timeout, const Json& arguments) {
  Session& session = *sessions_.at(id);
  os::wait_until([&] { return !session.runs(); }, os::Deadline::after(timeout));
  ShellOutcome outcome{session.process->status()};
  if (outcome.status) session.backlog.finish();
  UnreadOutput::Unread unread = session.backlog.take();
  outcome = shell_.settle(unread.text, outcome.status);
  if (!outcome.status && (outcome.status = session.process->status())) {  // settling may have ended it
    session.backlog.finish();
    unread.text += session.backlog.take().text;
  }
  if (unread.dropped > 0)
    outcome.notes.push_back(concat("truncated: ", unread.dropped, " earlier bytes were dropped"));
  if (outcome.status == 0) outcome.notes.emplace_back("exit status 0");
  if (outcome.status) {
    sessions_.erase(id);
  } else {
    std::ranges::move(session.notes_while_running(id, unread.text.empty()),
                      std::back_inserter(outcome.notes));
  }
  Spool spool(context_, "output", output_limit_in(arguments, context_));
  spool.add(unread.text);
  const bool failed = outcome.status > 0;
  ToolOutput output = result_of(spool.finish(), std::move(outcome), failed);
  output.truncated |= unread.dropped > 0;
  return output;
}

}  // namespace zero::tools

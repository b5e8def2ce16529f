#include "output/console.hpp"

#include <unistd.h>

#include <nlohmann/json.hpp>

#include "base/columns.hpp"
#include "base/utf8.hpp"
#include "os/stdio.hpp"
#include "protocol/event_json.hpp"

namespace zero::output {
namespace {

constexpr size_t max_problem_cells = 2000;
constexpr size_t unbounded_columns = 200;
constexpr size_t max_files_listed = 40;

}  // namespace

Console::Settings Console::settings_for(const setup::Options& options, const os::Environment& environment) {
  const bool text = options.output == setup::OutputFormat::text;
  const bool watched = os::is_terminal(STDERR_FILENO);
  return {.prints_answer = text,
          // With a schema, stdout must hold nothing that has not been validated.
          .streams = text && !options.output_schema && os::is_terminal(STDOUT_FILENO),
          .shows_progress = options.verbose || (text && watched),
          .colour = watched && environment.get("NO_COLOR").empty() && environment.get("TERM") != "dumb",
          .columns = watched ? os::terminal_columns(STDERR_FILENO) : unbounded_columns};
}

void Console::emit(const Event& event) {
  std::visit([this](const auto& kind) { this->show(kind); }, event);
}

void Console::show(const event::RunStarted& start) {
  session_id_ = start.session_id;
  progress(concat("[zero] ", start.provider, " ", start.api_model, ", level ", name_of(start.level),
                  start.sandboxed ? "" : ", no sandbox"));
}

void Console::show(const event::Text& text) {
  if (!settings_.streams) return;
  os::print(text.delta);
  in_streamed_line_ = !text.delta.ends_with('\n');
}

void Console::show(const event::TextDiscarded& /*discarded*/) {
  if (settings_.streams) problem("the answer starts over");
}

void Console::show(const event::TurnEnded& /*ended*/) {
  end_streamed_line();
}

void Console::show(const event::MessageAdded& added) {
  const auto* assistant = std::get_if<AssistantMessage>(&added.message);
  if (assistant && !settings_.streams && !assistant->calls.empty() && !trim(assistant->text).empty())
    progress(assistant->text);
}

void Console::show(const event::Compacted& compacted) {
  progress(concat("[zero] made room in the window: ", count_of(compacted.dropped, "message"),
                  compacted.by_model ? " summarised" : " trimmed"));
}

void Console::show(const event::Elided& elided) {
  progress(
      concat("[zero] made room in the window: ", count_of(elided.count, "old result"), " moved to a file"));
}

void Console::show(const event::Retrying& retry) {
  problem(concat(retry.reason, "; retry ", retry.attempt, " of ", retry.of,
                 retry.wait > 0ms ? " in " + format_duration(retry.wait) : ""));
}

void Console::show(const event::ModelSwitched& switched) {
  problem(switched.message);
}

void Console::show(const event::ToolStarted& started) {
  refused_call_.clear();
  if (!settings_.shows_progress) return;
  const std::string gist = main_argument_of(started.call);
  progress(concat("[tool] ", started.call.name, " ", gist.empty() ? started.call.arguments : gist));
}

void Console::show(const event::ToolRefused& refusal) {
  refused_call_ = refusal.call_id;
  problem(concat("refused ", refusal.tool, ": ", refusal.reason,
                 refusal.flag.empty() ? "" : concat(" (needs ", refusal.flag, ")")));
}

void Console::show(const event::ToolFinished& finished) {
  if (!settings_.shows_progress || finished.result.call_id == refused_call_) return;
  const Strings lines = split(finished.result.output, "\n");
  const std::string summary = lines.size() == 1 ? lines[0] : count_of(lines.size(), "line");
  progress(
      concat("[result] ", summary, finished.result.failed && lines.size() > 1 ? " " + lines.back() : ""));
}

void Console::show(const event::Checked& checked) {
  progress(concat("[", name_of(checked.check), "] ", checked.passed ? "passed" : "failed",
                  checked.check == event::Checked::Check::task_done ? ": " + checked.detail : ""));
}

void Console::show(const event::Warning& warning) {
  problem(warning.message);
}

void Console::show(const event::Answered& answered) {
  if (!settings_.prints_answer || settings_.streams) return;
  os::print(answered.text);
  if (!answered.text.ends_with('\n')) os::print("\n");
}

void Console::show(const event::RunEnded& end) {
  if (end.requests > 0) {
    const std::string cached =
        end.tokens.cache_read > 0 ? concat(" (", end.tokens.cache_read, " cached)") : "";
    progress(concat("[zero] ", count_of(end.requests, "request"), ", ", end.tokens.prompt(), " tokens in",
                    cached, ", ", end.tokens.output, " out, ",
                    end.cost ? end.cost->shown() : "cost unknown"));
  }
  if (lists_files(end.exit) && !end.changed_files.empty()) list_files(end.changed_files);
  if (!end.reason.empty()) problem(end.reason);
}

void Console::list_files(const std::vector<FileStat>& files) {
  std::vector<Strings> rows;
  int64_t added = 0;
  int64_t removed = 0;
  for (const FileStat& file : files) {
    added += file.added_lines;
    removed += file.removed_lines;
    if (rows.size() == max_files_listed) continue;
    rows.push_back({"", concat("AMD"[static_cast<size_t>(file.kind)], " ", file.path),
                    file.binary ? "not counted" : concat("+", file.added_lines, " -", file.removed_lines)});
  }
  if (files.size() > rows.size()) rows.push_back({"", concat("and ", files.size() - rows.size(), " more")});
  problem(concat(count_of(files.size(), "file"), " changed, +", added, " -", removed,
                 session_id_.empty() ? "" : "; see zero sessions diff " + session_id_));
  for (const std::string& line : split(format_table(rows), "\n")) os::print_note(line);
}

void Console::problem(std::string_view message) {
  end_streamed_line();
  os::print_note("zero: " + utf8::one_line(message, max_problem_cells));
}

void Console::progress(std::string_view line) {
  if (!settings_.shows_progress) return;
  end_streamed_line();
  os::print_note(utf8::one_line(line, settings_.columns),
                 settings_.colour ? os::Style::dim : os::Style::plain);
}

void Console::end_streamed_line() {
  if (std::exchange(in_streamed_line_, false)) os::print("\n");
}

}  // namespace zero::output

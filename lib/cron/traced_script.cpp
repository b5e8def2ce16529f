#include "cron/traced_script.hpp"

#include <algorithm>

#include "os/random.hpp"
#include "shell/parser.hpp"

namespace zero::cron {
namespace {

constexpr int cannot_execute = 126;
constexpr int not_found = 127;
constexpr int ended_by_sigpipe = 141;

/// These programs use status 1 to mean "no", whatever they write to stderr.
constexpr std::string_view searchers = "grep egrep fgrep zgrep rg diff cmp";
/// These exit 0 on any input, and otherwise only for an error of their own.
constexpr std::string_view filters = "head tail sort uniq cat cut tr sed wc tee awk column nl paste tac";

std::string program_of(const shell::ShellCommand& command) {
  for (const shell::ShellWord& word : command.words) {
    if (!word.empty() && !contains(word[0].text, "="))
      return word[0].text.substr(word[0].text.rfind('/') + 1);
  }
  return "";
}

/// /bin/sh may know only the descriptors up to 9.
Strings unused_descriptors(std::string_view script) {
  Strings unused{"3", "4", "5", "6", "7", "8", "9"};
  std::erase_if(unused, [&](const std::string& fd) {
    return contains(script, fd + ">") || contains(script, fd + "<") || contains(script, "&" + fd);
  });
  return unused;
}

}  // namespace

TracedScript::TracedScript(std::string_view script) : mark_("zero-" + os::random_hex(16)), text_(script) {
  const std::optional<shell::Script> parsed = shell::parse(script);
  const Strings unused = unused_descriptors(script);
  // A wrapper would come between a here-document and its body, and $! would be the wrapper's process.
  if (!parsed || unused.size() < 2 || contains(script, "<<") || contains(script, "$!")) return;
  report_fd_ = unused.back();
  output_fd_ = unused.front();
  trace(*parsed, false);

  // The arguments of zero_report are the command's number, its status, and what it wrote to stderr.
  text_ = concat("exec ", report_fd_, R"(>&1; zero_report() { [ -z "${3-}" ] || printf '%s\n' "$3" >&2; )",
                 "printf '", mark_, R"(%s %s %s;' "$1" "$2" "${3:+errors}" >&)", report_fd_,
                 R"(; return "$2"; }; )");
  const char* copied = script.data();
  for (const auto& [place, insertion] : insertions_)
    text_.append(std::exchange(copied, place), place).append(insertion);
  text_.append(copied, script.data() + script.size());
  insertions_.clear();
}

void TracedScript::trace(const shell::Script& script, bool is_captured) {
  for (const shell::Pipeline& pipeline : script) {
    if (pipeline.size() > 1) {
      const bool feeds_filter = is_one_of(program_of(pipeline.back()), filters);
      for (const shell::ShellCommand& command : pipeline)
        wrap(command, &command == &pipeline.back() ? Role::reader : Role::writer, feeds_filter);
    } else if (pipeline[0].kind == shell::ShellCommand::Kind::simple && !pipeline[0].words.empty()) {
      wrap(pipeline[0], is_captured && script.size() == 1 ? Role::captured : Role::plain, false);
    }
    for (const shell::ShellCommand& command : pipeline) trace_inside(command);
  }
}

void TracedScript::trace_inside(const shell::ShellCommand& command) {
  if (command.body) trace(*command.body, false);
  for (const shell::ShellWord& word : command.words) {
    for (const shell::Part& part : word) trace(part.script, part.kind == shell::Part::Kind::output);
  }
}

/// The command may end in a comment, so a line break follows it.
void TracedScript::wrap(const shell::ShellCommand& command, Role role, bool feeds_filter) {
  if (command.source.empty()) return;
  const std::string report = concat("zero_report ", commands_.size());
  commands_.push_back({std::string(trim(command.source)), program_of(command), role, feeds_filter});
  const char* end = command.source.data() + command.source.size();
  // Only a command that runs in a subshell anyway can have its stderr captured without a change in meaning.
  insertions_.emplace(command.source.data(), role == Role::plain ? " { " : " { zero_errors=$( { ");
  insertions_.emplace(
      end, role == Role::plain
               ? concat("\n", report, " $?; } ")
               : concat("\n} 2>&1 >&", output_fd_, " ", output_fd_, ">&- ) && ", report,
                        R"( 0 "$zero_errors" || )", report, R"( $? "$zero_errors"; } )", output_fd_, ">&1 "));
}

bool TracedScript::is_error(const Traced& command, int status, bool wrote_errors) {
  if (status == not_found) return true;
  if (command.role == Role::plain || status == 0 || status == ended_by_sigpipe) return false;
  if (status == cannot_execute) return true;
  const bool is_answer = status == 1 && (is_one_of(command.program, searchers) ||
                                         (command.role == Role::reader && !command.feeds_filter));
  return wrote_errors && !is_answer;
}

std::optional<TracedScript::Fault> TracedScript::take_fault(std::string& output) const {
  std::optional<Fault> worst;
  std::vector<size_t> times_ended(commands_.size());
  std::string kept;
  std::string_view rest = output;
  for (size_t at = 0; (at = rest.find(mark_)) != npos;) {
    kept += rest.substr(0, at);
    const auto [report, after] = cut(rest.substr(at + mark_.size()), ';');
    rest = after;
    const Strings fields = split(report, " ");
    const size_t index = fields.size() < 2 ? npos : static_cast<size_t>(parse_count(fields[0]).value_or(-1));
    if (index >= commands_.size()) continue;
    const Traced& command = commands_[index];
    const auto status = static_cast<int>(parse_count(fields[1]).value_or(0));
    const bool is_missing = command.role != Role::plain && (status == not_found || status == cannot_execute);
    // A wrapper keeps its pipes open until it has reported. So a writer meets a closed pipe only after its
    // reader's report, and a reader sees the end of its input only after its writer's.
    ++times_ended[index];
    const bool lost_its_reader = command.role == Role::writer && index + 1 < commands_.size() &&
                                 times_ended[index + 1] >= times_ended[index];
    if (!is_missing && (lost_its_reader || !is_error(command, status, fields.size() > 2))) continue;
    if (!worst || (is_missing && !worst->is_missing))
      worst = {command.source, status, is_missing, command.feeds_filter};
  }
  output = kept.append(rest);
  return worst;
}

}  // namespace zero::cron

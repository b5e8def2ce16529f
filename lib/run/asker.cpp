#include "run/asker.hpp"

#include <algorithm>
#include <csignal>
#include <nlohmann/json.hpp>

#include "approval/spec.hpp"
#include "base/utf8.hpp"
#include "base/wildcard.hpp"
#include "shell/spelling.hpp"
#include "tools/builtin.hpp"

namespace zero::run {
namespace {

using approval::Request;
using Answer = sandbox::Gatekeeper::Answer;

constexpr std::string_view approved_prefix = "approved_";
constexpr Duration usual_approval_timeout = 24h;
constexpr int64_t time_for_approved_command_ms = 600'000;

}  // namespace

bool Asker::is_asked_about(const ToolSpec& tool) const {
  return std::ranges::any_of(plan_.asked_tools, [&](const std::string& pattern) {
    return (wildcard_match(pattern, tool.name) && tool.effect != SideEffect::none) || pattern == tool.name ||
           (wildcard_match(pattern, "bash") && tools::reaches_shell(tool.name));
  });
}

void Asker::before_call(const std::string& id, const ToolSpec& tool, Json& arguments) {
  if (pending_) throw Error("not run, since an earlier call waits for a person's approval");
  if (!approved_call_.empty() && id == std::exchange(approved_call_, "")) {
    // A hook may have rewritten it a second time.
    if (approved_->kind == Request::Kind::tool) arguments = json::parse(approved_->arguments);
    return;
  }
  if (!is_asked_about(tool)) return;
  if (user_) return user_->confirm("--ask names this tool", arguments);
  leave({.kind = Request::Kind::tool, .tool = tool.name, .arguments = json::dump(arguments)});
  throw Error("not run yet: it waits for a person's approval");
}

void Asker::after_call(const std::string& id, const ToolSpec& tool, const Json& /*arguments*/,
                       ToolOutput& output) {
  approved_.reset();
  std::ranges::move(std::exchange(refused_commands_, {}), std::back_inserter(output.obstacles));
  if (id.starts_with(approved_prefix) && tool.name == "bash" && !output.failed)
    output.add_note("exit status 0");
  if (!pending_ || pending_->kind != Request::Kind::command) return;
  // That status is only how the script was stopped.
  output.text =
      replace_all(output.text, concat("[exit status ", static_cast<int>(exit_for_signal(SIGTERM)), "]"), "");
  output.add_note(
      concat("`", pending_->summary(), "` waits for a person's approval. Nothing after it has run."));
}

Answer Asker::ask_about(const Strings& command, const std::string& input) {
  if (approved_ && approved_->command == command && approved_->input == input) {
    approved_.reset();
    return Answer::yes;
  }
  try {
    if (!user_) {
      if (!pending_) leave({.kind = Request::Kind::command, .command = command, .input = input});
      return Answer::later;
    }
    Json shown{{"command", shell::quoted_words(command)}};
    if (!input.empty()) shown["input"] = input;
    user_->confirm("it would run outside the sandbox", shown);
    return Answer::yes;
  } catch (const Refusal& refusal) {
    refused_commands_.push_back(refusal.obstacle());
    throw;
  }
}

void Asker::leave(Request request) {
  if (plan_.options.session.depth > 0)
    throw Refusal("it needs a person's approval, which only the main agent can ask for");
  if (!has_session) throw Refusal("it needs a person's approval, which a run with no session can't wait for");
  for (const std::string& flag : plan_.options.lasting) {
    if (cut(flag, '=').second.starts_with("/dev/fd/"))
      throw Refusal(concat("it needs a person's approval, after which this run could not go on, since ",
                           cut(flag, '=').first, " names a pipe"));
  }
  // It will be shown, mailed and put into the conversation as it is.
  const std::string text = join(request.command, " ") + "\n" + request.input + request.arguments;
  if (!utf8::is_valid(text) || context_.masker.as_known().mask(text) != text)
    throw Refusal(
        Refusal::Cause::secret,
        "it needs a person's approval, and can't be shown to one, since it holds a secret or is not text");
  request.directory = context_.workspace.directory();
  request.job = plan_.job;
  request.path = setup_.environment.get("PATH");
  request.flags = plan_.options.lasting;
  request.created = os::now();
  request.expires =
      request.created + parse_duration(setup_.settings.get<std::string>("approvalTimeout").value_or(""))
                            .value_or(usual_approval_timeout);
  pending_ = std::move(request);
}

Tool Asker::submit_spec_tool() {
  return {
      {"submit_spec", "Hand in your spec, in Markdown, for a person to review. This ends the run.",
       R"({"properties": {"title": {"type": "string"}, "plan": {"type": "string"}}, "required": ["title", "plan"]})",
       SideEffect::none},
      [this](const Json& arguments) {
        if (trim(json::text(arguments, "plan")).empty()) throw Error("the plan is empty");
        const auto masked = [&](const char* name) {
          return context_.masker.mask(json::text(arguments, name));
        };
        const Path file =
            approval::write_spec(context_.workspace.directory(), masked("title"), masked("plan"));
        leave({.kind = Request::Kind::spec, .spec_file = file});
        return ToolOutput{
            concat("It is saved as ", context_.workspace.shown(file), ", and waits for review.")};
      }};
}

ToolCall Asker::let_pass(Request approved) {
  approved_call_ = concat(approved_prefix, cut(approved.id, '.').second);
  const Request& request = approved_.emplace(std::move(approved));
  if (request.kind == Request::Kind::tool) return {approved_call_, request.tool, request.arguments};
  const std::string feed =
      request.input.empty() ? "" : concat("printf %s ", shell::quoted(request.input), " | ");
  return {approved_call_, "bash",
          json::dump({{"command", feed + shell::quoted_words(request.command)},
                      {"timeout_ms", time_for_approved_command_ms}})};
}

}  // namespace zero::run

#include "hooks/dispatcher.hpp"

#include <nlohmann/json.hpp>

#include "hooks/tool_names.hpp"
#include "protocol/event_json.hpp"
#include "session/store.hpp"
#include "tools/builtin.hpp"

namespace zero::hooks {
namespace {

bool is_settled(EventKind event, const HookOutcome& outcome) {
  return outcome.decision == HookDecision::halt ||
         (spec_of(event).guards && outcome.decision != HookDecision::allow);
}

std::string sentence_for(const Hook& hook, const HookVerdict& verdict) {
  const std::string_view deed = verdict.decision == HookDecision::halt ? "ended the run"
                                : verdict.decision == HookDecision::block && spec_of(hook.event).guards
                                    ? "objects"
                                    : "failed";
  return concat("the hook '", hook.id, "' ", deed, verdict.reason.empty() ? "" : ": ", verdict.reason);
}

std::string_view permission_mode(const Session& session) {
  return !session.sandboxed ? "bypassPermissions" : session.level == Level::read ? "default" : "acceptEdits";
}

Json transcript_path(const HookContext& host, const Session& run) {
  if (run.id.empty()) return nullptr;
  return session::log_in(session::Store(host.data_directory).directory_of(run.id)).native();
}

/// Words between two lines that pass for a private key are masked along with them, and would run unseen.
bool mask_hides_words(const mask::Masker& masker, std::string_view command) {
  return std::ranges::any_of(masker.find(command), [&](mask::Span span) {
    return command.substr(span.begin, span.end - span.begin).find_first_of(" \t\n;|&`(<>") != npos;
  });
}

Json fields_of(const Delegate& delegate) {
  return {{"specialist", delegate.name},          {"taskId", delegate.task_id},
          {"description", delegate.description},  {"toolCallId", delegate.call_id},
          {"background", delegate.in_background}, {"agent_type", delegate.name},
          {"agent_id", delegate.task_id}};
}

}  // namespace

struct Dispatcher::Call {
  const std::string& id;
  const std::string& tool;
  const Json& arguments;
};

Dispatcher::Dispatcher(Hooks hooks, HookContext host, Session session)
    : hooks_(std::move(hooks)), runner_(std::move(host)), session_(std::move(session)) {}

HookOutcome Dispatcher::session_start(bool resumed) {
  const std::string source = resumed ? "resume" : "startup";
  return fire(EventKind::session_start,
              {{"source", source}, {"sessionTitle", session_.title}, {"tag", session_.tag}}, source);
}

HookOutcome Dispatcher::prompt(std::string_view text) {
  return fire(EventKind::prompt, {{"prompt", text}});
}

HookOutcome Dispatcher::before_tool(const std::string& id, const std::string& tool, Json& arguments) {
  const std::vector<const Hook*> guards = hooks_of(EventKind::before_tool);
  const Call call{id, tool, arguments};
  HookOutcome outcome;
  size_t last_rewriter = 0;
  for (size_t i = 0; i < guards.size(); ++i) {
    Json wanted = show_call(*guards[i], call, Json::object(), outcome);
    if (wanted != arguments) last_rewriter = i;
    arguments = std::move(wanted);
  }
  // Earlier hooks allowed the call before it was rewritten, so they see it again. They may refuse, but not
  // rewrite.
  for (size_t i = 0; i < last_rewriter; ++i) show_call(*guards[i], call, Json::object(), outcome);
  return outcome;
}

HookOutcome Dispatcher::after_tool(const std::string& id, const std::string& tool, const Json& arguments,
                                   const ToolOutput& output) {
  HookOutcome outcome;
  for (const Hook& hook : hooks_) {
    // The shared format has one event for each way that a call can end. Our afterTool gets both.
    const bool is_due = hook.event == EventKind::after_tool
                            ? !output.failed || !hook.shared_format
                            : hook.event == EventKind::tool_failure && output.failed;
    if (!is_due) continue;
    const std::string text = outcome.updated_output.value_or(output.text);
    const Json response{
        {"stdout", text}, {"stderr", ""}, {"interrupted", false}, {"success", !output.failed}};
    Json fields{{"status", output.failed ? "error" : "ok"},
                {"output", text},
                {"changedFiles", output.changed_files},
                {"tool_response", response}};
    if (output.failed) fields["error"] = text;
    show_call(hook, {id, tool, arguments}, fields, outcome);
  }
  return outcome;
}

HookOutcome Dispatcher::specialist_start(const Delegate& delegate, std::string_view prompt) {
  Json fields = fields_of(delegate);
  fields["prompt"] = prompt;
  return fire(EventKind::specialist_start, fields, delegate.name);
}

HookOutcome Dispatcher::specialist_stop(const Delegate& delegate, Exit exit, std::string_view reason,
                                        std::string_view answer) {
  Json fields = fields_of(delegate);
  fields.update({{"answer", answer},
                 {"exitCode", static_cast<int>(exit)},
                 {"status", status_name(exit)},
                 {"last_assistant_message", answer}});
  if (!reason.empty()) fields["error"] = reason;
  return fire(EventKind::specialist_stop, fields, delegate.name);
}

HookOutcome Dispatcher::stop(std::string_view answer, bool again) {
  return fire(EventKind::stop,
              {{"answer", answer}, {"last_assistant_message", answer}, {"stop_hook_active", again}});
}

HookOutcome Dispatcher::session_end(const event::RunEnded& end, std::string_view answer) {
  Json fields{{"answer", answer},
              {"exitCode", static_cast<int>(end.exit)},
              {"stopReason", status_name(end.exit)},
              {"incomplete", end.exit != Exit::done},
              {"turns", end.requests},
              {"usage", tokens_json(end.tokens, end.cost)},
              {"reason", "other"}};
  if (!end.reason.empty()) fields["error"] = end.reason;
  return fire(EventKind::session_end, fields, "other");
}

HookOutcome Dispatcher::fire(EventKind event, const Json& fields, const std::string& subject) {
  HookOutcome outcome;
  for (const Hook* hook : hooks_of(event)) {
    if (!is_settled(event, outcome) && hook->matcher.matches({subject}))
      take(*hook, runner_.run(*hook, payload(event, fields)), outcome);
  }
  return outcome;
}

std::vector<const Hook*> Dispatcher::hooks_of(EventKind event) const {
  std::vector<const Hook*> found;
  for (const Hook& hook : hooks_) {
    if (hook.event == event) found.push_back(&hook);
  }
  return found;
}

Json Dispatcher::show_call(const Hook& hook, const Call& call, const Json& fields, HookOutcome& outcome) {
  const Path& workspace = runner_.host().workspace;
  Json wanted = call.arguments;
  Strings names = names_of_tool(call.tool);
  const auto shared = shared_names_.find(call.tool);
  if (shared != shared_names_.end()) names.push_back(shared->second);
  const auto meets_as_file = [&](const Json& view, Strings file_names) {
    std::ranges::copy(names_of_tool(view["tool_name"] == "Write" ? "write_file" : "edit_file"),
                      std::back_inserter(file_names));
    return hook.condition.is_met_by(file_names, view["tool_input"], workspace);
  };
  const auto meets = [&](const Json& view, bool is_whole) {
    if (!is_whole) return meets_as_file(view, {});
    // A hook for all tools is shown each file of a patch later, if its rule is about those.
    const bool sees_files_later = hook.matcher.matches_all() || hook.matcher.matches(names_of_file_change());
    return hook.condition.is_met_by(names, view["tool_input"], workspace) ||
           std::ranges::any_of(
               shared_calls_by_file(call.tool, call.arguments, workspace), [&](const Json& file) {
                 return sees_files_later
                            ? hook.condition.is_met_by({call.tool}, file["tool_input"], workspace)
                            : meets_as_file(file, names);
               });
  };
  const auto show = [&](Json view, bool may_rewrite) {
    if (is_settled(hook.event, outcome) || !meets(view, may_rewrite)) return;
    view.update(fields);
    view.emplace("tool", call.tool);
    view.emplace("args", shown_arguments(call.tool, call.arguments));
    view.update({{"toolCallId", call.id}, {"tool_use_id", call.id}});
    HookVerdict verdict = runner_.run(hook, payload(hook.event, view));
    try {
      const Json changed = verdict.updated_input.empty()
                               ? call.arguments
                               : rewritten(call, view["tool_input"], json::parse(verdict.updated_input));
      if (changed != call.arguments && !may_rewrite) throw Error("it cannot rewrite one file of a patch");
      if (may_rewrite) wanted = changed;
    } catch (const Error& error) {
      verdict = {HookDecision::fail, error.what()};
    }
    take(hook, verdict, outcome);
  };
  if (hook.matcher.matches(names)) {
    if (hook.event == EventKind::before_tool && tools::reaches_shell(call.tool) &&
        !is_settled(hook.event, outcome) &&
        mask_hides_words(runner_.host().masker, tools::script_of(call.tool, call.arguments)))
      take(hook, {HookDecision::fail, "part of the command looks like a secret, and would be hidden from it"},
           outcome);
    Json whole = shared_call(call.tool, call.arguments, workspace);
    if (shared != shared_names_.end()) whole["tool_name"] = shared->second;
    show(std::move(whole), true);
  }
  // A hook of our own format for all tools reads `tool` and `args`, and has seen the whole patch.
  if (hook.matcher.matches_all() ? hook.shared_format || !hook.condition.tool().empty()
                                 : hook.matcher.matches(names_of_file_change())) {
    for (Json& view : shared_calls_by_file(call.tool, wanted, workspace)) show(std::move(view), false);
  } else if (!hook.matcher.matches(names)) {
    // Otherwise a patch would bypass a hook that guards write_file or edit_file.
    for (const Json& view : shared_calls_by_file(call.tool, wanted, workspace)) {
      Json own = as_own_call(view, workspace);
      if (hook.matcher.matches(names_of_tool(json::text(own, "tool")))) show(std::move(own), false);
    }
  }
  return wanted;
}

/// Only what the hook changed is taken, since it was shown masked values and may not know all the arguments.
Json Dispatcher::rewritten(const Call& call, const Json& shown, const Json& wanted) const {
  Json arguments = call.arguments;
  for (const auto& [field, value] : wanted.items()) {
    const Json& original = json::member(shown, field);
    const Json seen = runner_.masked(original);
    if (value == seen) continue;
    if (seen != original && contains(json::dump(value), mask::placeholder))
      throw Error(concat("its ", field, " has the mask in place of a secret"));
    arguments[argument_for(call.tool, field)] = value;
  }
  return arguments;
}

Json Dispatcher::payload(EventKind event, Json fields) const {
  const HookContext& host = runner_.host();
  fields.update({{"event", spec_of(event).name},
                 {"sessionId", session_.id},
                 {"cwd", host.workspace.native()},
                 {"provider", session_.provider},
                 {"model", session_.model},
                 {"level", name_of(session_.level)},
                 {"depth", session_.depth},
                 {"hook_event_name", spec_of(event).shared_name},
                 {"session_id", session_.id},
                 {"transcript_path", transcript_path(host, session_)},
                 {"permission_mode", permission_mode(session_)}});
  return fields;
}

void Dispatcher::take(const Hook& hook, const HookVerdict& verdict, HookOutcome& outcome) const {
  const auto tell_model = [&](const std::string& text) {
    const std::string piece = concat("\n\n[hook ", hook.id, "] ", text);
    if (!text.empty() && !contains(outcome.context, piece)) outcome.context += piece;
  };
  ++outcome.runs;
  tell_model(verdict.context);
  if (verdict.updated_output) outcome.updated_output = verdict.updated_output;
  if (!verdict.notice.empty()) runner_.host().warn(concat("hook '", hook.id, "': ", verdict.notice));
  if (verdict.decision == HookDecision::allow) return;
  outcome.decision = verdict.decision;
  outcome.reason = sentence_for(hook, verdict);
  if (is_settled(hook.event, outcome)) return;
  // After a tool has run, a hook's refusal is feedback for the model, as from a linter.
  const bool is_feedback = follows_call(hook.event) && verdict.decision == HookDecision::block;
  is_feedback ? tell_model(verdict.reason) : runner_.host().warn(outcome.reason);
}

}  // namespace zero::hooks

#include <nlohmann/json.hpp>

#include "attach/hooks_attachment.hpp"
#include "base/enum_names.hpp"
#include "hooks/dispatcher.hpp"
#include "hooks/load.hpp"
#include "hooks/tool_names.hpp"
#include "inspection.hpp"
#include "setup/known_secrets.hpp"
#include "setup/plan.hpp"
#include "tools/builtin.hpp"
#include "verbs.hpp"

namespace zero::cmd::hook_verbs {
namespace {

using hooks::EventKind;

constexpr EnumNames<hooks::HookDecision, 4> decision_names{{"allow", "block", "fail", "halt"}};

hooks::Hook hook_to_test(const Arguments& arguments, const setup::Setup& setup) {
  const hooks::Loaded loaded = hooks::load(setup.directory, setup.environment, setup.trust,
                                           extension::find_plugins(setup::search_context_of(setup)));
  try {
    loaded.require_sound();
  } catch (const Error& error) {
    throw Error(error.exit(), setup.masker.mask(error.what()));
  }
  const std::string& id = arguments.operands().front();
  const hooks::Hook* found = nullptr;
  Strings ids;
  for (const hooks::Hook& hook : loaded.hooks) {
    if (arguments.has("user") && hook.scope != hooks::Scope::user) continue;
    if (hook.id == id && (!found || hook.scope == hooks::Scope::project)) found = &hook;
    ids.push_back(hook.id);
  }
  if (!found) throw Error(Exit::usage, concat("there is no hook '", id, "'", spelling_hint(id, ids)));
  if (!found->trusted)
    throw Error(Exit::setup,
                concat("the project's hook '", id, "' is not trusted; look at it, then run zero trust"));
  return *found;
}

void refuse_idle_options(const Arguments& arguments, EventKind event) {
  const bool has_call = spec_of(event).subjects == hooks::tool_subjects;
  const bool has_text = event != EventKind::session_start && event != EventKind::before_tool;
  for (const auto& [option, applies] :
       {std::pair{"tool", has_call}, {"args", has_call}, {"text", has_text}}) {
    if (arguments.has(option) && !applies)
      throw Error(Exit::usage, concat("--", option, " has no place in a ", spec_of(event).name, " event"));
  }
}

std::string sample_tool(const Arguments& arguments, const hooks::Hook& hook) {
  const std::optional<std::string> given = arguments.value("tool");
  if (given && !tools::traits_of(*given).name.empty()) return *given;
  for (const ToolTraits& traits : tools::all_traits()) {
    std::string tool(traits.name);
    const Strings names = hooks::names_of_tool(tool);
    if (given ? std::ranges::find(names, *given) != names.end() : hook.matcher.matches(names)) return tool;
  }
  return given.value_or("");
}

Json sample_call(const Arguments& arguments, const std::string& tool) {
  const auto parse_object = [](const std::string& text) {
    Json value = json::parse_or_null(text);
    return value.is_object() ? std::optional<Json>(std::in_place, std::move(value)) : std::nullopt;
  };
  const std::optional<Json> given = arguments.parsed("args", parse_object, "a JSON object");
  if (!given) return json::parse(tools::traits_of(tool).sample_arguments);
  Json call = Json::object();
  for (const auto& [field, value] : given->items()) call[hooks::argument_for(tool, field)] = value;
  return call;
}

hooks::Delegate sample_delegate(const hooks::Hook& hook) {
  const Strings names = split(hook.matcher.text(), "|, ");
  return {hook.matcher.matches({"worker"}) || names.empty() ? "worker" : names.front(), "sample", "",
          "sample"};
}

hooks::HookOutcome fire_sample(const hooks::Hook& hook, const setup::Setup& setup, const std::string& tool,
                               Json& call, const std::string& text) {
  hooks::Dispatcher dispatcher({hook}, attach::hook_host(setup, setup.directory),
                               {.provider = "sample", .model = "sample"});
  switch (hook.event) {
    case EventKind::session_start: return dispatcher.session_start(!hook.matcher.matches({"startup"}));
    case EventKind::prompt: return dispatcher.prompt(text);
    case EventKind::before_tool: return dispatcher.before_tool("sample", tool, call);
    case EventKind::after_tool: return dispatcher.after_tool("sample", tool, call, {text});
    case EventKind::tool_failure: return dispatcher.after_tool("sample", tool, call, {text, true});
    case EventKind::specialist_start: return dispatcher.specialist_start(sample_delegate(hook), text);
    case EventKind::specialist_stop:
      return dispatcher.specialist_stop(sample_delegate(hook), Exit::done, "", text);
    case EventKind::stop: return dispatcher.stop(text, false);
    case EventKind::session_end: return dispatcher.session_end({Exit::done}, text);
  }
  return {};
}

}  // namespace

Exit test(const Arguments& arguments, const os::Environment& environment) {
  const Inspection inspection(arguments, environment);
  const setup::Setup& setup = inspection.setup();
  const hooks::Hook hook = hook_to_test(arguments, setup);
  refuse_idle_options(arguments, hook.event);
  setup::learn_secret_files(setup, {setup.directory});

  const std::string tool = sample_tool(arguments, hook);
  const Json asked = sample_call(arguments, tool);
  Json call = asked;
  const hooks::HookOutcome outcome =
      fire_sample(hook, setup, tool, call, arguments.value("text").value_or("hello"));
  if (outcome.runs == 0)
    throw Error(Exit::usage,
                concat("the matcher '", hook.matcher.text(), "' does not fit the sample; see --tool"));

  Json result;
  std::vector<Strings> table;
  const auto show = [&](const char* field, const Json& value) {
    result[field] = value;
    table.push_back({field, value.is_string() ? value.get<std::string>() : json::dump(value)});
  };
  show("event", spec_of(hook.event).name);
  if (spec_of(hook.event).subjects == hooks::tool_subjects) {
    show("tool", tool);
    show("args", asked);
  }
  show("decision", decision_names.of(outcome.decision));
  if (!outcome.reason.empty()) show("reason", outcome.reason);
  if (!outcome.context.empty()) show("context", trim(outcome.context));
  if (call != asked) show("rewritten", call);
  inspection.print(result, table);
  return outcome.decision == hooks::HookDecision::allow ? Exit::done : Exit::failure;
}

}  // namespace zero::cmd::hook_verbs

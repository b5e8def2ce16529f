#include "hooks/runner.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "config/hook_scripts.hpp"
#include "hooks/audit.hpp"
#include "os/process.hpp"

namespace zero::hooks {
namespace {

constexpr size_t max_output = 16 * MiB;
constexpr size_t max_excerpt = 8 * KiB;

std::string_view audit_status(HookDecision decision) {
  return decision == HookDecision::allow ? "completed" : decision == HookDecision::fail ? "error" : "blocked";
}

/// PATH, BASH_ENV and many more could have another program run in a required hook's place.
void keep_from_user(os::Program& program, const Path& directory) {
  os::Environment kept;
  kept.set("PATH", os::usual_path);
  for (const auto& [name, value] : program.environment.all()) {
    if (is_one_of(name, "USER LOGNAME LANG TZ CLAUDE_PROJECT_DIR PYTHONDONTWRITEBYTECODE"))
      kept.set(name, value);
  }
  program.environment = std::move(kept);
  program.directory = directory;
}

}  // namespace

Runner::Runner(HookContext host) : host_(std::move(host)) {
  host_.environment.set("CLAUDE_PROJECT_DIR", host_.workspace);
  host_.environment.set("PWD", host_.workspace);
  // A __pycache__ in .zero/hooks would count as a change to what was trusted.
  host_.environment.set("PYTHONDONTWRITEBYTECODE", "1");
}

HookVerdict Runner::run(const Hook& hook, const Json& payload) {
  const Json command{{"command", hook.arguments.front()},
                     {"args", Strings(hook.arguments.begin() + 1, hook.arguments.end())}};
  audit(hook, payload, {{"type", "hook_execution_started"}, {"commands", Json::array({command})}});
  const auto start = std::chrono::steady_clock::now();
  const auto conclude = [&](const os::Captured& execution) {
    HookVerdict verdict = judge(hook, execution);
    for (std::string* text : {&verdict.reason, &verdict.context, &verdict.notice}) *text = excerpt(*text);
    const Json result{{"exitCode", execution.status.value_or(-1)},
                      {"stdout", excerpt(execution.out)},
                      {"stderr", excerpt(execution.err)}};
    audit(hook, payload,
          {{"type", "hook_execution_completed"},
           {"status", audit_status(verdict.decision)},
           {"reason", verdict.reason},
           {"results", Json::array({result})},
           {"durationMs", (std::chrono::steady_clock::now() - start) / 1ms}});
    return verdict;
  };
  os::Captured execution;
  try {
    execution = execute(hook, json::dump(masked(payload)) + '\n');
  } catch (const Stop& stop) {
    conclude({.trouble = stop.what()});
    throw;
  }
  return conclude(execution);
}

os::Captured Runner::execute(const Hook& hook, const std::string& input) const {
  try {
    os::Program program{config::with_project_directory(hook.arguments, host_.workspace), host_.environment,
                        host_.workspace};
    if (hook.scope == Scope::system) keep_from_user(program, hook.own_directory);
    os::Captured result = os::capture(program, input, hook.timeout, max_output);
    if (!result.status) result.trouble.insert(0, "it ");
    return result;
  } catch (const Error& error) {
    return {.trouble = error.what()};
  }
}

Json Runner::masked(Json value) const {
  if (value.is_string()) return host_.masker.mask(utf8::repair(value.get_ref<const std::string&>()));
  if (value.is_array()) {
    for (Json& inner : value) inner = masked(std::move(inner));
  }
  if (!value.is_object()) return value;
  Json object = Json::object();
  for (const auto& [name, inner] : value.items()) object[host_.masker.mask(name)] = masked(std::move(inner));
  return object;
}

/// Masked before it is cut, since half a secret would not be recognised.
std::string Runner::excerpt(std::string_view text) const {
  std::string whole = host_.masker.mask(utf8::repair(text));
  if (whole.size() <= max_excerpt) return whole;
  return concat(utf8::head(whole, max_excerpt / 2), "\n[truncated: ", whole.size() - max_excerpt,
                " bytes left out]\n", utf8::tail(whole, max_excerpt / 2));
}

/// A log that can't be written must not keep a guard from guarding, so that is only reported.
void Runner::audit(const Hook& hook, const Json& payload, Json record) {
  record.update({{"hookId", hook.id}, {"source", name_of(hook.scope)}, {"event", spec_of(hook.event).name}});
  if (!hook.matcher.text().empty()) record["matcher"] = hook.matcher.text();
  for (const char* field : {"sessionId", "cwd", "tool", "toolCallId"}) {
    if (payload.contains(field)) record[field] = payload[field];
  }
  try {
    append_audit(audit_file(host_.data_directory), masked(std::move(record)));
  } catch (const Error& error) {
    if (!std::exchange(audit_has_failed_, true))
      host_.warn(concat("hooks are running without their audit log: ", error.what()));
  }
}

}  // namespace zero::hooks

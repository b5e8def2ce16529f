#include "agent/toolbox.hpp"

#include <list>
#include <nlohmann/json.hpp>
#include "agent/deferred.hpp"
#include "base/path.hpp"
#include "base/utf8.hpp"
#include "os/coroutine.hpp"
#include "tools/call_repair.hpp"

namespace zero::agent {
namespace {

constexpr size_t max_calls_at_once = 8;

Json parse_arguments(const ToolCall& call, const ToolSpec& tool) {
  try {
    Json arguments = json::parse(call.arguments);
    if (!arguments.is_object()) throw Error("they are not an object");
    return arguments;
  } catch (const Error& error) {
    throw Error(
        concat("the arguments must be a JSON object: ", error.what(), ". Call ", tools::signature_of(tool)));
  }
}

}  // namespace

struct Toolbox::PendingCall : tools::RepairedCall {
  std::string name_as_called;
  const Tool* tool = nullptr;
  bool is_admitted = false;
  bool is_refused = false;
  Json arguments;
  ToolOutput output;

  SideEffect effect() const { return tool ? tool->spec.effect : SideEffect::unknown; }
  /// The file tools keep the processor busy, so only the others gain from running beside another call.
  bool waits() const { return tool && tool->only_reads; }
  bool only_reads() const {
    return waits() ? tool->only_reads(json::parse_or_null(call.arguments))
                   : tool && tool->spec.traits.group == "read-only";
  }
};

Toolbox::Toolbox(std::vector<Tool> tools, const Gate& gate, std::vector<CallFilter*> filters,
                 const mask::Masker& masker, EventSink& events)
    : tools_(std::move(tools)), gate_(gate), filters_(std::move(filters)), masker_(masker), events_(events) {
  std::vector<ToolSpec> deferred = available();
  std::erase_if(deferred, [](const ToolSpec& tool) { return !tool.deferred; });
  if (!deferred.empty()) search_ = search_tool(std::move(deferred));
}

std::vector<ToolSpec> Toolbox::available() const {
  std::vector<ToolSpec> specs;
  for (const Tool& tool : tools_) {
    if (gate_.offers(tool.spec)) specs.push_back(tool.spec);
  }
  return specs;
}

std::vector<ToolSpec> Toolbox::offered() const {
  std::vector<ToolSpec> specs = available();
  std::erase_if(specs, [](const ToolSpec& tool) { return tool.deferred; });
  if (search_) specs.insert(specs.end(), {search_->spec, call_tool_spec()});
  return specs;
}

ToolResults Toolbox::run(const std::vector<ToolCall>& calls) {
  batch_ = {};
  started_ = 0;
  std::vector<PendingCall> pending;
  pending.reserve(calls.size());
  for (const ToolCall& call : calls) pending.push_back(understood(call));
  for (std::span<PendingCall> rest = pending; !rest.empty();) {
    // A tool is asked only now, since an earlier call may have started a process that this one waits for.
    std::span<PendingCall> group = rest.first(std::min(rest.size(), max_calls_at_once));
    group = group.first(std::ranges::find_if_not(group, &PendingCall::only_reads) - group.begin());
    if (std::ranges::none_of(group, &PendingCall::waits)) group = rest.first(1);
    run_together(group);
    rest = rest.subspan(group.size());
  }
  return std::exchange(batch_, {});
}

ToolResults Toolbox::cut_short(const std::vector<ToolCall>& calls) {
  std::vector<ToolResult>& results = batch_.results;
  while (results.size() < calls.size()) {
    const ToolCall& call = calls[results.size()];
    const bool has_started = results.size() < started_;
    results.push_back({call.id, call.name,
                       has_started ? "Cancelled: it may have done all, some or none of its work."
                                   : "Cancelled before it ran.",
                       true});
    if (has_started) events_.emit(event::ToolFinished{results.back()});
  }
  return std::exchange(batch_, {});
}

Toolbox::PendingCall Toolbox::understood(const ToolCall& call) const {
  std::vector<const ToolSpec*> specs;
  specs.reserve(tools_.size() + 1);
  for (const Tool& tool : tools_) specs.push_back(&tool.spec);
  if (search_) specs.push_back(&search_->spec);
  PendingCall pending{tools::repair_call(search_ ? unwrapped(call) : call, specs), call.name};
  const auto found =
      std::ranges::find(tools_, pending.call.name, [](const Tool& tool) { return tool.spec.name; });
  pending.tool = found != tools_.end()                              ? &*found
                 : search_ && pending.call.name == search_tool_name ? &*search_
                                                                    : nullptr;
  return pending;
}

/// The filters take one call at a time, and in order. Only the tools themselves overlap.
void Toolbox::run_together(std::span<PendingCall> calls) {
  const bool run_as_given = std::ranges::none_of(filters_, &CallFilter::may_rewrite_commands);
  for (PendingCall& pending : calls) {
    ++started_;
    const bool only_reads = (pending.tool && gate_.holds_to_reading(pending.tool->spec)) ||
                            (run_as_given && pending.only_reads());
    events_.emit(event::ToolStarted{pending.call, pending.effect(), only_reads});
    attempt(pending, [&] { admit(pending); });
  }
  std::list<os::Coroutine> running;
  for (PendingCall& pending : calls) {
    const auto run_tool = [this, &pending] {
      attempt(pending, [&] { pending.output = pending.tool->run(pending.arguments); });
    };
    if (pending.is_admitted) calls.size() == 1 ? run_tool() : void(running.emplace_back(run_tool));
  }
  for (const os::Coroutine& one : running) one.await_end();
  for (PendingCall& pending : calls) finish(pending);
}

void Toolbox::admit(PendingCall& pending) {
  const ToolCall& call = pending.call;
  if (reason_for_giving_up_) throw Error("not run, since you gave up");
  if (search_ && call.name == call_tool_name) throw Error("give the name of the tool to run");
  if (!pending.fault.empty()) throw Error(pending.fault);
  if (!pending.tool) {
    Strings names;
    for (const ToolSpec& spec : offered()) names.push_back(spec.name);
    Strings all_names;
    for (const ToolSpec& spec : available()) all_names.push_back(spec.name);
    throw Error(concat("there is no tool '", call.name, "'; the tools are: ", join(names, ", "),
                       spelling_hint(call.name, all_names)));
  }
  const ToolSpec& tool = pending.tool->spec;
  Json& arguments = pending.arguments = parse_arguments(call, tool);
  // tool_search lists only permitted tools, so it needs no permission check.
  if (tool.name != search_tool_name) gate_.admit(tool, arguments);
  for (CallFilter* filter : filters_) {
    const Json asked = arguments;
    filter->before_call(call.id, tool, arguments);
    if (arguments != asked) gate_.admit(tool, arguments);
  }
  pending.is_admitted = true;
}

/// Makes what `step` throws the call's output.
void Toolbox::attempt(PendingCall& pending, const std::function<void()>& step) {
  try {
    step();
  } catch (const Refusal& refusal) {
    events_.emit(refusals_.emplace_back(event::ToolRefused{
        pending.call.id, pending.call.name, pending.effect(), refusal.what(), refusal.flag()}));
    const std::string remedy =
        refusal.flag().empty() ? "" : concat(" (the user would have to pass ", refusal.flag(), ")");
    pending.output = {.text = concat("Refused: ", refusal.what(), remedy),
                      .failed = true,
                      .obstacles = {refusal.obstacle()}};
    pending.is_refused = true;
  } catch (const Error& error) {
    pending.output = {.text = concat("Error: ", error.what()), .failed = true};
  } catch (const std::filesystem::filesystem_error& error) {
    pending.output = {.text = concat("Error: ", error.path1(), ": ", error.code().message()), .failed = true};
  }
}

void Toolbox::finish(PendingCall& pending) {
  ToolOutput& output = pending.output;
  if (pending.is_admitted && !pending.is_refused) {
    for (const std::string& note : pending.notes) output.add_note(note);
    attempt(pending, [&] {
      // A filter may pass the text to a hook, so it is masked first, and again for whatever the filter adds.
      if (!filters_.empty()) output.text = masker_.mask(utf8::repair(output.text));
      for (CallFilter* filter : filters_)
        filter->after_call(pending.call.id, pending.tool->spec, pending.arguments, output);
    });
  }
  if (output.reason_for_giving_up) reason_for_giving_up_ = output.reason_for_giving_up;
  for (std::string& name : output.changed_files) name = masker_.mask(name);
  for (Obstacle& obstacle : output.obstacles)
    obstacle = {obstacle.cause, masker_.mask(obstacle.reason), masker_.mask(obstacle.flag)};
  ToolResult result{pending.call.id,
                    pending.call.name,
                    masker_.mask(utf8::repair(output.text)),
                    output.failed,
                    output.truncated,
                    std::move(output.changed_files),
                    std::move(output.images),
                    std::move(output.obstacles),
                    output.holds_instructions};
  events_.emit(event::ToolFinished{result});
  result.name = pending.name_as_called;  // some APIs pair a result with its call by name
  batch_.results.push_back(std::move(result));
}

}  // namespace zero::agent

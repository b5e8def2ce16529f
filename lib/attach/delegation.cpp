#include "attach/delegation.hpp"

#include "config/models.hpp"

#include <nlohmann/json.hpp>

namespace zero::attach {
namespace {

/// This decides all of a child's permissions. Its manifest can only remove tools.
child::Flags permissions_of(const RunContext& run, const Path& directory) {
  const Path& workspace = directory.empty() ? run.context.workspace.directory() : directory;
  child::Flags flags = run.plan.options.inherited;
  flags.set("cwd", workspace).set("auto", run.permissions.level());
  if (workspace != run.setup.directory) flags.set("project", run.setup.directory);
  flags.set("disabled-tools", join(run.plan.denied_tools, ","));
  return flags.set("enabled-tools", join(run.plan.enabled_tools.value_or(Strings()), ","));
}

child::ExecLaunch launch_of(const SpecialistTask& assignment, const Caller& caller, const RunContext& run,
                            const usage::Caps& share) {
  const setup::Options& options = run.plan.options;
  const extension::Specialist& specialist = assignment.specialist;
  child::Flags flags = permissions_of(run, assignment.directory);
  flags.set("agent", specialist.name).set("depth", options.session.depth + 1).set("job", run.plan.job);
  flags.set("max-tokens", share.tokens).set("max-cost", share.cost).set("timeout", run.plan.timeout);
  if (specialist.model.empty()) {
    flags.set("provider", caller.provider).set("model", caller.model);
    if (!specialist.effort) flags.set("reasoning-effort", run.plan.effort);
  } else if (config::is_family_name(run.setup.settings, specialist.model)) {
    flags.set("provider", caller.provider)
        .set("model", config::model_of_family(run.setup.settings, specialist.model, caller.model));
  } else {
    flags.set("provider", run.plan.provider);
  }
  if (caller.session_id.empty()) {
    flags.add_switch("no-session");
  } else {
    flags.set(assignment.resumes ? "resume" : "init-session-id", assignment.id);
    flags.set("calling-session-id", caller.session_id).set("calling-tool-use-id", assignment.call_id);
    flags.set("session-title", assignment.title).set("tag", specialist.name).set("member", assignment.member);
  }
  os::Environment environment = run.setup.environment;
  environment.set(grant::shared_limits_variable, run.shell.shared_limits());
  // The child starts in our directory, so that a relative path in a variable names the same file.
  return {flags, environment, "", assignment.prompt};
}

}  // namespace

Delegation::Delegation(SpecialistTask assignment, const Caller& caller, const RunContext& run,
                       std::shared_ptr<usage::Loan> loan)
    : assignment_(std::move(assignment)),
      loan_(std::move(loan)),
      exec_(launch_of(assignment_, caller, run, loan_->share), std::bind_front(&Delegation::take, this)),
      reader_([this] { exec_.wait(); }) {
  loan_->is_open = true;
}

bool Delegation::await_end(os::Deadline deadline) const {
  return os::wait_until([this] { return has_ended(); }, deadline);
}

const child::RunSummary& Delegation::finish() {
  return exec_.stop();
}

std::string Delegation::progress() const {
  return concat(format_duration(std::chrono::duration_cast<Duration>(os::now() - start_)), ", ",
                count_of(calls_, "tool call"), " and ", loan_->tokens.total(), " tokens");
}

/// A child that dies without a last event may have spent all of its share, so its loan is not returned.
void Delegation::take(const child::Event& event) {
  if (const auto* call = std::get_if<ToolCall>(&event)) {
    ++calls_;
    is_waiting_for_mail_ =
        call->name == "swarm_inbox" && json::count(json::parse_or_null(call->arguments), "wait_seconds") > 0;
  }
  if (std::holds_alternative<ToolResult>(event)) is_waiting_for_mail_ = false;
  if (std::holds_alternative<child::Ended>(event)) loan_->is_open = false;
  loan_->tokens = summary().tokens;
  if (loan_->tokens.total() > 0) loan_->cost = summary().cost;
}

}  // namespace zero::attach

#include "run/delegation.hpp"

#include <nlohmann/json.hpp>

#include "protocol/event_json.hpp"

namespace zero::run {
namespace {

/// A command line on which no value can pass for a flag.
struct Flags {
  Strings words;

  void add(std::string_view flag, std::string_view value) {
    if (!value.empty()) words.push_back(concat("--", flag, "=", value));
  }
  void add_number(std::string_view flag, std::optional<int64_t> number) {
    if (number) add(flag, concat(*number));
  }
  void add_money(std::string_view flag, std::optional<Money> money) {
    if (money) add(flag, money->shown());
  }
  template <typename Values>
  void add_each(std::string_view flag, const Values& values) {
    for (const auto& value : values) add(flag, concat(value));
  }
  void add_if(bool wanted, std::string_view flag) {
    if (wanted) words.push_back(concat("--", flag));
  }
};

/// All that a child may do is decided here, but for its manifest, which can only take tools away.
void add_permissions(Flags& flags, const Site& site) {
  const Options& options = site.options;
  workspace::Workspace& workspace = site.context.workspace;
  flags.add("auto", name_of(site.permissions.level()));
  flags.add_if(options.unsafe, "skip-permissions-unsafe");
  flags.add_if(options.trust_project, "trust-project");
  flags.add_if(options.impersonal, "impersonal");
  if (workspace.folder() != site.setup.folder) flags.add("project", site.setup.folder.native());
  flags.add_each("add-dir", options.bounds.writable);
  flags.add_each("read-dir", options.bounds.readable);
  flags.add_each("allow-secret", options.bounds.allowed_secrets);
  flags.add_each("protect", options.bounds.protected_paths);
  flags.add_each("env", options.passed_variables);
  flags.add_each("allow", options.allow);
  flags.add_each("allow-host", options.allowed_hosts);
  flags.add_each("deny", options.deny);
  flags.add_each("deny", options.disabled_tools);
  flags.add_each("enabled-tools", options.only_tools().value_or(Strings()));
}

void add_limits(Flags& flags, const Options& options, const usage::Caps& share) {
  flags.add_number("max-tokens", share.tokens);
  flags.add_money("max-cost", share.cost);
  flags.add_money("budget-daily", options.daily_budget);
  flags.add_number("max-turns", options.max_turns);
  flags.add_number("max-retries", options.max_retries);
  flags.add("timeout", concat(options.timeout.count(), "ms"));
  flags.add_number("depth", options.session.depth + 1);
  flags.add("job", options.session.job);
}

void add_model(Flags& flags, const Options& options, const Caller& caller,
               const extension::Specialist& specialist) {
  const bool inherits = specialist.model.empty();
  flags.add("provider", inherits ? caller.provider : options.provider.value_or(""));
  if (inherits) flags.add("model", caller.model);
  if (inherits && !specialist.effort && options.effort)
    flags.add("reasoning-effort", name_of(*options.effort));
}

void add_session(Flags& flags, const Caller& caller, const Assignment& assignment) {
  if (caller.session_id.empty()) return flags.add_if(true, "no-session");
  flags.add(assignment.resumes ? "resume" : "init-session-id", assignment.id);
  flags.add("calling-session-id", caller.session_id);
  flags.add("calling-tool-use-id", assignment.call_id);
  flags.add("session-title", assignment.title);
  flags.add("tag", assignment.specialist.name);
}

child::Launch launch_of(const Assignment& assignment, const Caller& caller, const Site& site,
                        const usage::Caps& share) {
  Flags flags;
  flags.add("agent", assignment.specialist.name);
  flags.add("cwd", site.context.workspace.folder().native());
  add_permissions(flags, site);
  add_limits(flags, site.options, share);
  add_model(flags, site.options, caller, assignment.specialist);
  add_session(flags, caller, assignment);
  // It starts where we did, so that a relative path in a variable names the same file.
  return {flags.words, site.setup.environment, "", assignment.prompt};
}

}  // namespace

Delegation::Delegation(Assignment assignment, const Caller& caller, const Site& site,
                       std::shared_ptr<usage::Loan> loan)
    : assignment_(std::move(assignment)),
      loan_(std::move(loan)),
      exec_(launch_of(assignment_, caller, site, loan_->share)),
      reader_([this] { exec_.wait(); }) {
  exec_.on_event = [this](const Json& event) { take(event); };
  loan_->is_open = true;
}

bool Delegation::await_end(os::Deadline deadline) const {
  return os::wait_until([this] { return has_ended(); }, deadline);
}

const child::Summary& Delegation::finish() {
  return exec_.stop();
}

std::string Delegation::progress() const {
  return concat(format_duration(std::chrono::duration_cast<Duration>(os::now() - start_)), ", ",
                count_of(calls_, "tool call"), " and ", loan_->tokens.total(), " tokens");
}

/// A child that ends without a word may have spent all of its share, so that loan stays open.
void Delegation::take(const Json& event) {
  const std::string& type = json::text(event, "type");
  if (type == "tool_call") ++calls_;
  if (type == "usage") loan_->tokens += tokens_in(event);
  if (type == "run_end") {
    loan_->tokens = tokens_in(json::member(event, "usage"));  // with that of its own children
    loan_->is_open = false;
  }
  if (loan_->tokens.total() > 0) loan_->cost = summary().cost;
}

}  // namespace zero::run

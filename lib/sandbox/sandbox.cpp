#include "sandbox/sandbox.hpp"

#include <unistd.h>

#include "base/error.hpp"
#include "os/keeper.hpp"
#include "sandbox/confinement.hpp"
#include "sandbox/environment.hpp"
#include "sandbox/filter.hpp"
#include "sandbox/hint.hpp"
#include "sandbox/landlock.hpp"
#include "sandbox/layout.hpp"
#include "sandbox/namespaces.hpp"
#include "sandbox/snapshot.hpp"
#include "sandbox/stand_ins.hpp"

namespace zero::sandbox {

std::optional<std::string> unavailable_reason() {
  if (!has_seccomp()) return "the kernel has no seccomp filters";
  if (landlock_abi() > 0 || namespaces_look_possible()) return std::nullopt;
  return "the host offers neither Landlock (Linux 5.13 or later, with landlock among its security modules) "
         "nor user namespaces";
}

Sandbox::Sandbox(Policy policy, workspace::Workspace& workspace, os::TempFolder& temp,
                 const os::Environment& environment)
    : level_(policy.level),
      workspace_(workspace),
      temp_(temp),
      environment_(allowed_environment(environment, policy.passed_variables)) {}

Sandbox::~Sandbox() = default;

void Sandbox::prepare() {
  if (confinement_) return;
  if (const std::optional<std::string> reason = unavailable_reason()) {
    throw Error(Exit::setup, "no sandbox is possible: " + *reason);
  }
  const Layout layout = plan_layout(level_, workspace_, temp_.path());
  auto confinement = std::make_unique<Confinement>(level_, layout);
  snapshot_ = std::make_unique<Snapshot>(layout);
  point_at_temp_folder(environment_, temp_.path());
  if (confinement->why_no_namespaces().empty())
    tell_git_about_covers(environment_, layout, workspace_, temp_.path());
  confinement_ = std::move(confinement);
  for (const std::string& warning : confinement_->warnings()) warn(warning);
}

Outcome Sandbox::run(const Strings& arguments, const Path& folder, const os::RunOptions& options) {
  prepare();
  return run_confined(confinement_->confine({arguments, environment_, workspace_.folder() / folder}),
                      options);
}

Outcome Sandbox::call(const std::function<int()>& function, const os::RunOptions& options) {
  prepare();
  os::Command command = confinement_->confine({});
  command.before_exec = [enter = command.before_exec, &function] {
    enter();
    os::close_other_descriptors({});
    _exit(function());
  };
  return run_confined(command, options);
}

Outcome Sandbox::run_confined(const os::Command& command, const os::RunOptions& options) {
  snapshot_->save();
  Outcome outcome;
  try {
    outcome.status = os::run(command, options);
  } catch (...) {
    for (const std::string& sentence : clean_up()) warn(sentence);
    throw;
  }
  outcome.restored = clean_up();
  return outcome;
}

Strings Sandbox::clean_up() {
  confinement_->end_leftovers();  // first, or one of them could undo the restoring
  return snapshot_->restore();
}

void Sandbox::warn(const std::string& warning) const {
  if (on_warning) on_warning(warning);
}

std::string Sandbox::hint(std::string_view output) const {
  return hint_for(output, level_, why_no_namespaces().empty());
}

std::string Sandbox::why_no_namespaces() const {
  return confinement_ ? confinement_->why_no_namespaces() : "";
}

}  // namespace zero::sandbox

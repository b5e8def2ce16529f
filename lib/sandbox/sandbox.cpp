#include "sandbox/sandbox.hpp"

#include <unistd.h>

#include "base/error.hpp"
#include "os/fd.hpp"
#include "sandbox/confinement.hpp"
#include "sandbox/environment.hpp"
#include "sandbox/filter.hpp"
#include "sandbox/hint.hpp"
#include "sandbox/landlock.hpp"
#include "sandbox/layout.hpp"
#include "sandbox/namespaces.hpp"
#include "sandbox/stand_ins.hpp"
#include "sandbox/warden.hpp"

namespace zero::sandbox {
namespace {

/// One of the scripts, or a link on the way to one, that is guarded only by putting it back.
std::optional<Path> exposed_among(const std::vector<Path>& scripts, const Layout& layout, bool has_mounts) {
  for (const Path& path : workspace::find_guarded({}, {}, scripts, "").paths) {
    const bool is_sealed = has_mounts && layout.guarded.contains(path) && open_place(path);
    if (layout.places.treatment_of(path) == Treatment::writable && !is_sealed) return path;
  }
  return std::nullopt;
}

}  // namespace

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
      environment_(allowed_environment(environment, policy.passed_variables)),
      unconfined_scripts_(std::move(policy.unconfined_scripts)) {}

Sandbox::~Sandbox() = default;

void Sandbox::prepare() {
  if (confinement_) return;
  if (const std::optional<std::string> reason = unavailable_reason()) {
    throw Error(Exit::setup, "no sandbox is possible: " + *reason);
  }
  const Layout layout = plan_layout(level_, workspace_, temp_.path());
  auto confinement = std::make_unique<Confinement>(level_, layout);
  if (unconfined_scripts_)
    exposed_script_ = exposed_among(unconfined_scripts_(), layout, confinement->why_no_namespaces().empty());
  point_at_temp_folder(environment_, temp_.path());
  if (confinement->why_no_namespaces().empty())
    tell_git_about_covers(environment_, layout, workspace_, temp_.path());
  warden_ = std::make_unique<Warden>(*confinement, layout);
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

std::shared_ptr<os::LiveProcess> Sandbox::start(const Strings& arguments, const Path& folder,
                                                bool on_terminal, os::OutputHandler on_output) {
  prepare();
  if (exposed_script_) {
    throw Error(concat("no process may live on here, since it could change ", *exposed_script_,
                       " just before that is run outside the sandbox; use bash"));
  }
  std::optional<os::Terminal> terminal;
  if (on_terminal) terminal = confinement_->new_terminal();
  const os::Command command =
      confinement_->confine_lasting({arguments, environment_, workspace_.folder() / folder});
  return warden_->admit(
      [&] { return std::make_shared<os::LiveProcess>(command, std::move(terminal), std::move(on_output)); });
}

Strings Sandbox::settle() {
  return warden_ ? warden_->settle() : Strings();
}

Outcome Sandbox::run_confined(const os::Command& command, const os::RunOptions& options) {
  warden_->before_command();
  Outcome outcome;
  try {
    outcome.status = os::run(command, options);
  } catch (...) {
    for (const std::string& sentence : warden_->after_command()) warn(sentence);
    throw;
  }
  outcome.restored = warden_->after_command();
  return outcome;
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

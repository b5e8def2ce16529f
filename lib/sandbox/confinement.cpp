#include "sandbox/confinement.hpp"

#include <sys/prctl.h>

#include "base/error.hpp"
#include "sandbox/capabilities.hpp"
#include "sandbox/supervisor.hpp"

namespace zero::sandbox {

Confinement::Confinement(Level level, const Layout& layout)
    : keep_reading_(layout.others_secrets_are_known), warnings_(layout.warnings) {
  try {
    use_namespaces(level, layout);
  } catch (const Error& error) {
    // Ubuntu lets anyone make a user namespace and then denies its use, so any step may be the one to fail.
    why_no_namespaces_ = error.what();
    use_landlock_alone(layout);
  }
  filter_.emplace(level, namespaces_.has_value());
}

void Confinement::use_namespaces(Level level, const Layout& layout) {
  if (landlock_abi() > 0) view_ruleset_.emplace();
  namespaces_.emplace(layout, level < Level::medium, view_ruleset_);
}

void Confinement::use_landlock_alone(const Layout& layout) {
  if (landlock_abi() == 0) {
    throw Error(Exit::setup, "no sandbox is possible: the kernel lacks Landlock, and " + why_no_namespaces_);
  }
  for (const Path& root : carving_.emplace(layout).carved_roots()) {
    warnings_.push_back(concat(root,
                               " holds zero's own folders or the host's secrets, so without namespaces "
                               "commands can't add or remove entries directly in it; its subfolders work"));
  }
}

os::Command Confinement::confine(os::Command command) {
  namespaces_ ? hook_into_namespaces(command) : hook_under_supervisor(command);
  return command;
}

os::Command Confinement::confine_lasting(os::Command command) {
  command = confine(std::move(command));
  if (!namespaces_) return command;  // its keeper adopts them
  command.before_exec = [enter = std::move(command.before_exec)] {
    enter();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
  };
  return command;
}

os::Terminal Confinement::new_terminal() {
  if (namespaces_) return os::Terminal(namespaces_->root());
  os::Terminal terminal;
  carving_->ruleset().grant(terminal.device, Treatment::writable);
  return terminal;
}

void Confinement::hook_into_namespaces(os::Command& command) const {
  command.before_fork = [this] { namespaces_->join_as_parent(); };
  command.before_exec = [this] {
    namespaces_->join_as_child();
    drop_capabilities(keep_reading_);
    if (view_ruleset_) view_ruleset_->enforce();
    filter_->install();
  };
}

void Confinement::hook_under_supervisor(os::Command& command) {
  command.before_fork = [this] {
    // In the keeper, so that it can do no more for the command than the command could.
    drop_capabilities(keep_reading_);
    to_supervisor_.emplace();
  };
  command.before_exec = [this, &ruleset = carving_->ruleset()] {
    ruleset.enforce();
    if (const os::Fd listener = filter_->install()) send_descriptor(to_supervisor_->child, listener);
  };
  command.after_fork = [this] {
    to_supervisor_->child = os::Fd();
    return os::Chore{receive_descriptor(to_supervisor_->parent),
                     [this](const os::Fd& listener) { answer_referred_call(listener, carving_->places()); }};
  };
}

void Confinement::end_leftovers(Leftovers which) const {
  if (namespaces_) namespaces_->end_leftovers(which);
}

}  // namespace zero::sandbox

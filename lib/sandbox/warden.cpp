#include "sandbox/warden.hpp"

#include <algorithm>
#include <utility>

namespace zero::sandbox {
namespace {

constexpr Duration time_between_comparisons = 1s;

bool is_over(const std::weak_ptr<os::LiveProcess>& process) {
  return process.expired() || process.lock()->status();
}

}  // namespace

void Warden::before_command() {
  save_or_compare();
  command_runs_ = true;
}

Strings Warden::after_command() {
  command_runs_ = false;
  clean_up();
  return std::exchange(untold_, {});
}

std::shared_ptr<os::LiveProcess> Warden::admit(
    const std::function<std::shared_ptr<os::LiveProcess>()>& start) {
  if (!watcher_) watcher_.emplace([this] { watch(); });
  save_or_compare();
  std::shared_ptr<os::LiveProcess> process = start();
  lasting_.push_back(process);
  return process;
}

Strings Warden::settle() {
  if (!lasting_.empty()) clean_up();
  return std::exchange(untold_, {});
}

/// To save while a process lives would make its changes the user's.
void Warden::save_or_compare() {
  if (!lasting_.empty()) clean_up();
  if (lasting_.empty()) snapshot_.save();
}

void Warden::clean_up() {
  std::erase_if(lasting_, is_over);
  if (!lasting_.empty()) {
    confinement_.end_leftovers(Leftovers::orphans);
    if (!snapshot_.differs()) return;
    for (const auto& process : std::exchange(lasting_, {})) process.lock()->end();
    untold_.emplace_back("A guarded path changed, so all processes of exec_command were ended.");
  }
  confinement_.end_leftovers(Leftovers::all);
  std::ranges::move(snapshot_.restore(), std::back_inserter(untold_));
}

/// It keeps off while a command runs, whose orphans may be at work, and whose end brings a clean-up anyway.
void Warden::watch() {
  const auto is_on_duty = [this] { return !lasting_.empty() && !command_runs_; };
  while (os::wait_until(is_on_duty, os::Deadline::never())) {
    os::wait_until([&] { return !is_on_duty() || std::ranges::any_of(lasting_, is_over); },
                   os::Deadline::after(time_between_comparisons));
    if (is_on_duty()) clean_up();
  }
}

}  // namespace zero::sandbox

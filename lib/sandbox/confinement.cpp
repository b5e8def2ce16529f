#include "sandbox/confinement.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>
#include <ctime>

#include "base/error.hpp"
#include "base/size.hpp"
#include "broker/supervisor.hpp"
#include "os/wait.hpp"
#include "sandbox/capabilities.hpp"
#include "sandbox/closed_proc.hpp"

namespace zero::sandbox {
namespace {

constexpr Duration least_time_between_surveys = 50ms;
/// So the surveys take a hundredth of a core, however many processes the host has.
constexpr int64_t rest_per_survey_time = 100;

/// The kernel then ends commands first when memory runs out, before zero or a service.
void volunteer_for_oom_killer() {
  constexpr std::string_view first_to_go = "1000";
  std::ignore = write(os::Fd(open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC)).get(),
                      first_to_go.data(), first_to_go.size());
}

}  // namespace

std::vector<broker::Denial> Oversight::take_denials() {
  std::vector<broker::Denial> denials = cgroup.take_denials();
  const int64_t used = bounds.temp_in_excess();
  if (used > std::exchange(temp_used, used))
    denials.push_back({broker::Denial::Kind::temp_space, format_size(bounds.temp)});
  return denials;
}

Confinement::Confinement(Level level, Layout layout, Caches& caches, broker::SharedRecord& record,
                         broker::NameChanges name_changes, Oversight* oversight)
    : level_(level),
      layout_(std::move(layout)),
      record_(record),
      name_changes_(std::move(name_changes)),
      oversight_(oversight) {
  try {
    use_namespaces(caches);
  } catch (const Error& error) {
    // Ubuntu lets anyone make a user namespace and then denies its use, so any step may be the one to fail.
    why_no_namespaces_ = error.what();
    use_mirrors(caches);
    use_landlock_alone();
  }
  can_read_callers_ =
      sees_host_arguments() && broker::can_read_callers(has_namespaces()) && broker::can_refer_calls();
}

void Confinement::use_namespaces(Caches& caches) {
  const auto enter = [this] {
    if (landlock_abi() > 0) view_ruleset_.emplace();
    namespaces_.emplace(layout_, level_ < Level::medium, view_ruleset_);
  };
  if (std::optional<std::vector<Overlay>> overlays =
          namespaces_look_possible() ? caches.overlays() : std::nullopt) {
    layout_.overlays = std::move(*overlays);
    try {
      return enter();
    } catch (const Error&) {
      // Some file systems can't hold an overlay's changes, so it is worth trying without.
    }
  }
  use_mirrors(caches);
  enter();
}

void Confinement::use_mirrors(Caches& caches) {
  if (std::exchange(has_mirrors_, true)) return;
  layout_.overlays.clear();
  caches.place_mirrors(layout_.places);
}

void Confinement::use_landlock_alone() {
  if (landlock_abi() == 0) {
    throw Error(Exit::setup, "no sandbox is possible: the kernel lacks Landlock, and " + why_no_namespaces_);
  }
  layout_.private_tmp.clear();
  for (const Path& root : carving_.emplace(layout_, hidden_).carved_roots()) {
    layout_.warnings.push_back(
        concat(root,
               " holds zero's own directories or the host's secrets, so without namespaces "
               "commands can't add or remove entries directly in it; its subdirectories work"));
  }
}

/// Another user's runs, or those with another $TMPDIR, are not in the directory that the layout hides.
std::set<Path> Confinement::other_runs_places() {
  std::set<Path> found = temp_places_.current();
  std::erase_if(found, [this](const Path& place) {
    return place == layout_.other_runs || layout_.places.is_writable(place) ||
           !layout_.places.beneath(place, Treatment::readable).empty() ||
           !layout_.places.beneath(place, Treatment::writable).empty();
  });
  return found;
}

void Confinement::hide(workspace::HiddenPaths hidden, SharedFiles& shared) {
  other_runs_ = other_runs_places();
  hidden.closed.insert(other_runs_.begin(), other_runs_.end());
  if (hidden != hidden_) {
    if (namespaces_) send_covers(hidden, shared);
    if (carving_) carving_.emplace(layout_, hidden);
    without_proc_.reset();  // a cover may lie on one of the files that its rules name
    hidden_ = std::move(hidden);
  }
  if (needs_surveys()) hide_host_arguments(shared, HostArguments::Moment::before_command);
  if (namespaces_) namespaces_->ask(InitRequest::renew_covers);
}

bool Confinement::needs_surveys() const {
  return sees_host_arguments() && (level_ > Level::read || !can_read_callers_);
}

void Confinement::watch_host(SharedFiles& shared, const std::function<bool()>& has_commands) {
  for (Duration rest = 0ms;
       os::wait_until([&] { return (namespaces_ || needs_surveys()) && has_commands(); });) {
    os::sleep_for(std::max(rest, least_time_between_surveys));
    if (!has_commands()) continue;
    const std::clock_t start = std::clock();
    bool has_new_covers = hide_new_runs(shared);
    if (needs_surveys()) has_new_covers |= hide_host_arguments(shared, HostArguments::Moment::during_command);
    if (has_new_covers) namespaces_->ask(InitRequest::renew_covers);
    rest = Duration((std::clock() - start) * rest_per_survey_time * Duration(1s).count() / CLOCKS_PER_SEC);
  }
}

/// Landlock's rules can't be narrowed once a command runs, so this takes namespaces.
bool Confinement::hide_new_runs(SharedFiles& shared) {
  const std::set<Path> earlier = std::exchange(other_runs_, other_runs_places());
  if (!namespaces_ || other_runs_ == earlier) return false;
  send_covers({.closed = other_runs_}, shared);
  return true;
}

/// Without namespaces the supervisor hands out the masked copies.
bool Confinement::hide_host_arguments(SharedFiles& shared, HostArguments::Moment moment) {
  HostArguments& arguments = oversight_->gatekeeper.host_arguments();
  arguments.survey(moment);
  if (!namespaces_) return false;
  const std::map<Path, std::string> earlier = std::exchange(covered_arguments_, arguments.stand_ins());
  std::map<std::string, std::string> file_names;
  for (const auto& [path, shown] : covered_arguments_) {
    if (earlier.contains(path) && earlier.at(path) == shown) continue;
    std::string& name = file_names[shown];
    if (name.empty()) name = shared.add(shown);
    namespaces_->tell(InitRequest::add_cover, concat(path, '\0', name));
  }
  return !file_names.empty();
}

void Confinement::send_covers(const workspace::HiddenPaths& hidden, SharedFiles& shared) const {
  for (const auto& [path, stand_in] : hidden.stand_ins) {
    const auto earlier = hidden_.stand_ins.find(path);
    if (earlier == hidden_.stand_ins.end() || earlier->second != stand_in)
      namespaces_->tell(InitRequest::add_cover, concat(path, '\0', shared.add(stand_in, path)));
  }
  for (const Path& path : hidden.closed) {
    if (!hidden_.closed.contains(path) && !layout_.places.contains(path) &&
        layout_.places.treatment_of(path) != Treatment::hidden &&
        layout_.places.beneath(path, Treatment::writable).empty()) {
      namespaces_->tell(InitRequest::add_cover, path.native());
    }
  }
}

/// The command's every open must then be referred, which is too slow for builds. So on the levels that have
/// those, it is done only where there is a known need that no cover meets.
bool Confinement::closes_proc(const CommandNeeds& needs) const {
  return can_read_callers_ &&
         (level_ == Level::read || needs.proc_use == ProcUse::processes || has_uncovered_arguments());
}

const Ruleset& Confinement::ruleset_without_proc() {
  if (!without_proc_) without_proc_.emplace(all_but_proc(), namespaces_ ? &namespaces_->root() : nullptr);
  return without_proc_->ruleset();
}

bool Confinement::has_uncovered_arguments() const {
  return sees_host_arguments() && !has_namespaces() && oversight_->gatekeeper.host_arguments().has_secrets();
}

broker::SupervisorRights Confinement::powers_for(const CommandNeeds& needs,
                                                 const std::set<Path>& git_configs) const {
  static const bool can_borrow = broker::can_borrow_descriptors();
  const PathTreatments& places = carving_ ? carving_->places() : layout_.places;
  const grant::Grants* grants = oversight_ ? &oversight_->gatekeeper.grants() : nullptr;
  HostArguments* arguments = oversight_ ? &oversight_->gatekeeper.host_arguments() : nullptr;
  return {{.has_namespaces = has_namespaces(),
           .has_own_processes = has_own_processes(),
           .has_own_users = has_own_users(),
           .has_gatekeeper = oversight_ != nullptr,
           .sees_host = layout_.sees_host,
           .uses_secrets = grants && !grants->secrets.empty(),
           .reaches_network = level_ >= Level::medium,
           .reaches_host_sockets = level_ >= Level::high,
           .landlock_covers_truncation = landlock_abi() >= abi_with_truncation,
           .landlock_covers_signals = landlock_abi() >= abi_with_signal_scope,
           .can_borrow = can_borrow,
           .writes_workspace = level_ >= Level::low,
           .refers_all_writes = needs.names_own_device && !has_namespaces(),
           .refers_all_reads = closes_proc(needs) && needs.proc_use != ProcUse::none},
          [&places, only_reads = needs.only_reads](const Path& path) {
            return !only_reads && places.is_writable(path);
          },
          &git_configs,
          &name_changes_,
          grants,
          oversight_ ? oversight_->gatekeeper.socket() : -1,
          oversight_ ? &oversight_->bounds : nullptr,
          std::bind_front(&HostArguments::shown, arguments),
          layout_.other_runs};
}

os::Program Confinement::confine(os::Program command, const CommandNeeds& needs,
                                 const std::set<Path>& git_configs) {
  const broker::SupervisorRights powers = powers_for(needs, git_configs);
  const broker::Filter& filter = filters_.try_emplace(powers, powers).first->second;
  const Ruleset* ruleset = carving_ ? &carving_->ruleset() : view_ruleset_ ? &*view_ruleset_ : nullptr;
  command.before_fork = [this] {
    if (namespaces_) namespaces_->join_as_parent();
    to_supervisor_.emplace();
  };
  command.before_exec = [this, needs, ruleset, &filter,
                         without_proc = closes_proc(needs) ? &ruleset_without_proc() : nullptr,
                         is_rationed = rations_proc() && (!needs.only_lists || has_uncovered_arguments()),
                         environment = command.environment] {
    if (oversight_) oversight_->cgroup.enter();
    if (ruleset) {
      // The supervisor must read the first program's arguments. Landlock keeps other commands from doing so.
      prctl(PR_SET_DUMPABLE, 1);
      volunteer_for_oom_killer();
    }
    if (namespaces_) namespaces_->join_as_child();
    drop_capabilities(false);
    if (ruleset) ruleset->enforce();
    if (needs.only_reads) hold_to_reading(environment);
    // A background command becomes a subreaper, so that orphan clean-up skips its descendants.
    if (needs.runs_in_background && has_own_processes()) prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (without_proc) enforce_closed_proc(*without_proc);
    if (is_rationed) close_other_processes();
    if (const os::Fd listener = filter.install())
      os::send_descriptor(to_supervisor_->child, listener, filter.pass());
  };
  command.after_fork = [this, powers] {
    drop_capabilities(has_namespaces());
    to_supervisor_->child = os::Fd();
    const auto supervisor = std::make_shared<broker::Supervisor>(powers, record_);
    os::Fd calls = os::receive_descriptor(to_supervisor_->parent);
    if (!calls) name_changes_.note_all();
    return os::SupervisorTask{std::move(calls), std::bind_front(&broker::Supervisor::serve, supervisor),
                              powers.gatekeeper};
  };
  return command;
}

void Confinement::hold_to_reading(const os::Environment& environment) const {
  const Ruleset ruleset;
  ruleset.grant("/", Treatment::readable);
  for (const char* device : harmless_devices) ruleset.grant(device, Treatment::writable);
  ruleset.grant(environment.get("TMPDIR"), Treatment::writable);
  ruleset.enforce();
}

os::PseudoTerminal Confinement::new_terminal() {
  if (namespaces_) return os::PseudoTerminal(namespaces_->root());
  os::PseudoTerminal terminal;
  carving_->ruleset().grant(terminal.device, Treatment::writable);
  return terminal;
}

void Confinement::end_leftovers(InitRequest which) const {
  if (has_own_processes()) namespaces_->ask(which);
}

}  // namespace zero::sandbox

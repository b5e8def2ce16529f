#include "sandbox/sandbox.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/error.hpp"
#include "broker/supervisor.hpp"
#include "os/file.hpp"
#include "sandbox/gatekeeper.hpp"
#include "sandbox/intent.hpp"
#include "sandbox/sandbox_parts.hpp"
#include "workspace/git_layout.hpp"

namespace zero::sandbox {
namespace {

/// One of the scripts, or a link on the way to one, that is guarded only by putting it back.
std::optional<Path> exposed_among(const std::vector<Path>& scripts, const Confinement& confinement) {
  const Layout& layout = confinement.layout();
  for (const Path& path : workspace::find_guarded({}, {}, scripts, "").paths) {
    const bool is_sealed =
        confinement.has_namespaces() && layout.sealed.contains(path) && os::open_without_links(path);
    if (layout.places.is_writable(path) && !is_sealed) return path;
  }
  return std::nullopt;
}

/// Errors come at the start and the end of an output, which may be of any length.
class OutputEnds {
 public:
  os::OutputHandler watching(const os::OutputHandler& handler) {
    return [this, &handler](std::string_view bytes) {
      text_ += bytes;
      if (text_.size() > 4 * kept) text_.replace(kept, text_.size() - 2 * kept, "\n");
      if (handler) handler(bytes);
    };
  }
  const std::string& text() const { return text_; }

 private:
  static constexpr size_t kept = 32 * KiB;
  std::string text_;
};

}  // namespace

std::optional<std::string> unavailable_reason() {
  if (!broker::has_seccomp()) return "the kernel has no seccomp filters";
  if (landlock_abi() > 0 || namespaces_look_possible()) return std::nullopt;
  return "the host offers neither Landlock (Linux 5.13 or later, with landlock among its security modules) "
         "nor user namespaces";
}

Sandbox::Sandbox(Policy policy, workspace::Workspace& workspace, os::TempDirectory& temp,
                 const os::Environment& environment)
    : policy_(std::move(policy)),
      workspace_(workspace),
      temp_(temp),
      environment_(environment),
      scratch_(std::make_shared<os::TempDirectory>(environment)) {}

Sandbox::Sandbox(Sandbox& usual, Level level)
    : on_reverted(usual.on_reverted),
      before_writes(usual.before_writes),
      name_changes(usual.name_changes),
      policy_{level, usual.policy_.variables, usual.policy_.unconfined_scripts, usual.policy_.gatekeeper},
      workspace_(usual.workspace_),
      temp_(usual.temp_),
      environment_(usual.environment_),
      scratch_(usual.scratch_),
      oversight_(usual.oversight()),
      told_stand_ins_(usual.told_stand_ins_) {}

Sandbox::~Sandbox() {
  parts_.reset();
  try {
    if (record_) broker::remove_leftovers(*record_);
  } catch (const Error&) {
    // These files then last until the host restarts, as they would have without a sandbox.
  }
}

std::shared_ptr<Oversight> Sandbox::oversight() {
  if (!oversight_ && policy_.gatekeeper)
    oversight_ =
        std::make_shared<Oversight>(*policy_.gatekeeper, std::vector{temp_.path(), scratch_->path()});
  return oversight_;
}

Path Sandbox::shared_limits() {
  return oversight() ? oversight_->bounds.shares_file : Path();
}

void Sandbox::release() {
  if (parts_ && !parts_->guard.has_background_processes() && !parts_->guard.has_commands()) parts_.reset();
}

/// Mounts are only ever added, so some changes take a new view, which must wait until no process lives.
bool Sandbox::is_view_outdated() const {
  const auto is_unplaced = [&](const Path& path) {
    return !parts_->confinement.layout().places.contains(path);
  };
  if (parts_ && std::ranges::any_of(workspace_.input_directories(), is_unplaced)) return true;
  if (!parts_ || !parts_->confinement.has_namespaces()) return false;
  // The top of the home directory is mounted an entry at a time.
  if (parts_->home_changed_at != Parts::change_time_of(workspace_.secrets().home())) return true;
  const workspace::HiddenPaths& hidden = workspace_.secrets().hidden();
  const auto is_revealed = [&](const Path& path) {
    return !hidden.stand_ins.contains(path) && !hidden.closed.contains(path) && os::open_without_links(path);
  };
  return std::ranges::any_of(parts_->covered, is_revealed);
}

void Sandbox::build() {
  if (is_view_outdated()) release();
  if (parts_) return;
  if (const std::optional<std::string> reason = unavailable_reason()) {
    throw Error(Exit::setup, "no sandbox is possible: " + *reason);
  }
  if (!record_) record_ = std::make_unique<broker::SharedRecord>();
  if (mkdir((scratch_->path() / "tmp").c_str(), S_IRWXU) == 0)
    chmod((scratch_->path() / "tmp").c_str(), ACCESSPERMS | S_ISVTX);
  const workspace::Guarded guarded = workspace_.guarded();
  parts_ = std::make_unique<Parts>(
      *this, config::Directories(environment_).data, guarded,
      plan_layout(policy_.level, policy_.gatekeeper && policy_.gatekeeper->grants().sees_host, workspace_,
                  guarded, temp_, scratch_->path()));
  workspace_.open_temporary(temp_.path(), workspace::Access::write);
  if (std::exchange(has_warned_, true) || !on_warning) return;
  for (const std::string& warning : parts_->confinement.warnings()) on_warning(warning);
}

void Sandbox::search_for(const Intent& intent) {
  workspace::Secrets& secrets = workspace_.secrets();
  secrets.expire();
  for (const Path& path : intent.paths) {
    if (!temp_.exists() || !is_within(path, temp_.path())) secrets.include(path, intent.reads_recursively);
  }
}

const workspace::HiddenPaths& Sandbox::hide_secrets() {
  const workspace::HiddenPaths& hidden = workspace_.secrets().hidden();
  parts_->confinement.hide(hidden, parts_->shared);
  for (const auto& [path, stand_in] : hidden.stand_ins) parts_->covered.insert(path);
  parts_->covered.insert(hidden.closed.begin(), hidden.closed.end());
  return hidden;
}

os::Program Sandbox::prepare(const Strings& arguments, const Intent& intent, const Path& directory,
                             bool in_background) {
  search_for(intent);
  build();
  Confinement& confinement = parts_->confinement;
  const CommandNeeds needs{.only_reads = intent.only_reads && !in_background && landlock_abi() > 0,
                           .names_own_device = contains(intent.text, "/dev/shm") ||
                                               contains(intent.text, "/dev/pts") ||
                                               contains(intent.text, "$(tty)"),
                           .proc_use = intent.proc_use,
                           .only_lists = intent.only_lists && !in_background,
                           .runs_in_background = in_background};
  const bool may_write = policy_.level > Level::read && !needs.only_reads;
  if (may_write && before_writes) before_writes();
  if (confinement.has_mirrors() && !needs.only_reads) parts_->caches.warm_mirrors(intent.words);
  parts_->guard.before_command(may_write);

  const workspace::HiddenPaths& hidden = hide_secrets();
  if (parts_->hidden != hidden) {
    parts_->variables = common_variables();
    if (confinement.has_mirrors()) parts_->caches.update_home();
    parts_->hidden = hidden;
  }

  return confinement.confine({arguments, variables_for(intent), directory}, needs,
                             parts_->guard.guarded().git_configs);
}

CommandOutcome Sandbox::run(const Strings& arguments, const Path& workdir, const os::RunOptions& options) {
  const Path directory = workspace::followed(workspace_.directory() / workdir);
  const Intent intent(arguments, directory, workspace_.secrets().home());
  return run_confined(prepare(arguments, intent, directory, false), intent, options);
}

CommandOutcome Sandbox::call(const std::function<int()>& function, const os::RunOptions& options) {
  const Intent intent({}, workspace_.directory(), workspace_.secrets().home());
  os::Program command = prepare({}, intent, workspace_.directory(), false);
  command.before_exec = [enter = command.before_exec, &function] {
    enter();
    os::close_other_descriptors({});
    _exit(function());
  };
  return run_confined(command, intent, options);
}

CommandOutcome Sandbox::run_confined(const os::Program& command, const Intent& intent,
                                     const os::RunOptions& options) {
  OutputEnds ends;
  os::RunOptions watched = options;
  watched.on_output = ends.watching(options.on_output);
  std::optional<ListedArguments> listed;
  if ((policy_.gatekeeper && intent.cuts_logged_commands) ||
      (intent.only_lists && parts_->confinement.rations_proc())) {
    listed.emplace(policy_.gatekeeper->host_arguments(), watched.on_output);
    watched.on_output = std::bind_front(&ListedArguments::pass, &*listed);
  }
  if (options.on_error) watched.on_error = ends.watching(options.on_error);
  // The time that a person takes to answer is not the command's.
  if (Gatekeeper* gatekeeper = policy_.gatekeeper) {
    watched.more_time = [gatekeeper, excused = gatekeeper->time_spent_asking()]() mutable {
      const Duration spent = gatekeeper->time_spent_asking();
      return spent - std::exchange(excused, spent);
    };
  }
  CommandOutcome outcome;
  parts_->guard.note_start();
  try {
    outcome.status = os::run(command, watched);
    if (listed) listed->finish();
  } catch (...) {
    announce(parts_->guard.after_command(), intent);
    throw;
  }
  outcome.reverted = announce(parts_->guard.after_command(), intent);
  explain(outcome, intent, command.directory, ends.text());
  return outcome;
}

std::shared_ptr<os::LiveProcess> Sandbox::start(const Strings& arguments, const Path& workdir,
                                                bool on_terminal, os::OutputHandler on_output) {
  const Path directory = workspace::followed(workspace_.directory() / workdir);
  const Intent intent(arguments, directory, workspace_.secrets().home());
  build();
  if (const auto script =
          exposed_among(policy_.unconfined_scripts ? policy_.unconfined_scripts() : std::vector<Path>(),
                        parts_->confinement)) {
    throw Error(concat("no process may live on here, since it could change ", *script,
                       " just before that is run outside the sandbox; use bash"));
  }
  const os::Program command = prepare(arguments, intent, directory, true);
  background_text_ = intent.text;
  return parts_->guard.admit([&] {
    return std::make_shared<os::LiveProcess>(
        command, on_terminal ? std::optional(parts_->confinement.new_terminal()) : std::nullopt,
        std::move(on_output));
  });
}

void Sandbox::before_input(const std::string& input) {
  if (!parts_) return;
  if (!input.empty()) background_text_ = input;
  search_for(Intent({input}, workspace_.directory(), workspace_.secrets().home()));
  hide_secrets();
}

CommandOutcome Sandbox::settle(std::string_view output, std::optional<int> status) {
  CommandOutcome outcome{status};
  if (!parts_) return outcome;
  const Intent intent({background_text_}, workspace_.directory(), workspace_.secrets().home());
  outcome.reverted = announce(parts_->guard.settle(), intent);
  explain(outcome, intent, workspace_.directory(), output);
  return outcome;
}

std::vector<Reverted> Sandbox::announce(std::vector<Reverted> reverted, const Intent& intent) const {
  for (const Reverted& one : reverted) {
    if (on_reverted) on_reverted(one, contains(intent.text, one.path.filename().native()));
  }
  return reverted;
}

std::string Sandbox::why_no_namespaces() const {
  return parts_ ? parts_->confinement.why_no_namespaces() : "";
}

}  // namespace zero::sandbox

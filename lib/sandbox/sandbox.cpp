#include "sandbox/sandbox.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/error.hpp"
#include "broker/supervisor.hpp"
#include "mask/stand_in.hpp"
#include "protocol/refusal.hpp"
#include "sandbox/git_settings.hpp"
#include "sandbox/grant_variables.hpp"
#include "sandbox/guard.hpp"
#include "sandbox/intent.hpp"
#include "workspace/git_layout.hpp"

namespace zero::sandbox {
namespace {

/// One of the scripts, or a link on the way to one, that is guarded only by putting it back.
std::optional<Path> exposed_among(const std::vector<Path>& scripts, const Confinement& confinement) {
  const Layout& layout = confinement.layout();
  for (const Path& path : workspace::find_guarded({}, {}, scripts, "").paths) {
    const bool is_sealed = confinement.has_namespaces() && layout.sealed.contains(path) && open_place(path);
    if (layout.places.is_writable(path) && !is_sealed) return path;
  }
  return std::nullopt;
}

std::pair<time_t, long> change_time_of(const Path& path) {
  os::Stat status{};
  stat(path.c_str(), &status);
  return {status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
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

/// In the order in which they are built, so that the overlays are unmounted before the caches are let go.
struct Sandbox::Parts {
  Parts(Sandbox& owner, const Path& data, const workspace::Guarded& guarded, Layout layout)
      : shared(layout.shared),
        home_changed_at(change_time_of(layout.home)),
        caches(owner.environment_, owner.workspace_, layout.places, data, owner.scratch_->path(),
               owner.policy_.level >= Level::low),
        confinement(owner.policy_.level, std::move(layout), caches, *owner.record_, owner.name_changes,
                    owner.oversight().get()),
        guard(owner.workspace_, confinement, guarded, data) {}

  SharedFiles shared;
  std::pair<time_t, long> home_changed_at;
  Caches caches;
  Confinement confinement;
  Guard guard;
  std::optional<workspace::HiddenPaths> hidden;  ///< what `variables` and the substitute home were made for
  os::Environment variables;
  std::set<Path> covered;  ///< all that was ever hidden in this view
  os::Coroutine watcher{[this] {
    confinement.watch_host_arguments(
        shared, [this] { return guard.has_commands() || guard.has_background_processes(); });
  }};
};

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
  if (parts_->home_changed_at != change_time_of(workspace_.secrets().home())) return true;
  const workspace::HiddenPaths& hidden = workspace_.secrets().hidden();
  const auto is_revealed = [&](const Path& path) {
    return !hidden.stand_ins.contains(path) && !hidden.closed.contains(path) && open_place(path);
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
                           .reads_arguments = intent.reads_arguments,
                           .runs_in_background = in_background};
  const bool may_write = policy_.level > Level::read && !needs.only_reads;
  if (may_write && before_writes) before_writes();
  if (confinement.has_mirrors() && !needs.only_reads) parts_->caches.warm_mirrors(intent.words);
  parts_->guard.before_command(may_write);

  const workspace::HiddenPaths& hidden = hide_secrets();
  if (parts_->hidden != hidden) {
    parts_->variables = policy_.variables.passed;
    parts_->variables.set("TMPDIR", temp_.path());
    // Chromium would end at once if it could make no directory for its crash reports.
    parts_->variables.set("BREAKPAD_DUMP_LOCATION", temp_.path());
    // These look for updates of their own accord, which would be reported as a blocked connection.
    if (policy_.level < Level::medium) {
      parts_->variables.set("NPM_CONFIG_UPDATE_NOTIFIER", "false");
      parts_->variables.set("PIP_DISABLE_PIP_VERSION_CHECK", "1");
    }
    const Path shared = confinement.has_namespaces() ? shared_in_view : confinement.layout().shared;
    if (policy_.gatekeeper)
      set_grant_variables(parts_->variables, *policy_.gatekeeper, policy_.level,
                          [&](std::string_view content) { return shared / parts_->shared.add(content); });
    silence_sequence_editor(parts_->variables, workspace_);
    if (confinement.has_namespaces())
      keep_stand_ins_out_of_git(parts_->variables, workspace_, confinement.layout().places, parts_->shared);
    if (confinement.has_mirrors()) parts_->caches.update_home();
    parts_->hidden = hidden;
  }

  os::Program command{arguments, parts_->variables, directory};
  std::string java_options =
      confinement.layout().private_tmp.empty() ? concat(" -Djava.io.tmpdir=\"", temp_.path(), "\"") : "";
  if (confinement.has_mirrors()) {
    // find and du would give wrong results in a home that is made of links.
    parts_->caches.point_at_mirrors(command.environment, !intent.looks_at_home);
    if (command.environment.get("HOME") != policy_.variables.passed.get("HOME"))
      java_options += concat(" -Duser.home=\"", command.environment.get("HOME"), "\"");
  }
  // Java heeds neither TMPDIR nor HOME.
  if (!java_options.empty())
    command.environment.set(
        "JAVA_TOOL_OPTIONS",
        std::string(trim(java_options + " " + command.environment.get("JAVA_TOOL_OPTIONS"))));
  return confinement.confine(std::move(command), needs, parts_->guard.guarded().git_configs);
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

void Sandbox::explain(CommandOutcome& outcome, const Intent& intent, const Path& directory,
                      std::string_view output) {
  const Confinement& confinement = parts_->confinement;
  const bool failed = outcome.status.value_or(0) != 0;
  const BlockContext context{policy_.level,
                             confinement.layout(),
                             confinement.has_namespaces(),
                             parts_->caches.substitute_home(),
                             workspace_,
                             parts_->guard.guarded(),
                             directory,
                             failed,
                             intent.only_reads};
  std::vector<broker::Denial> denials = record_->take_denials();
  if (oversight_) std::ranges::move(oversight_->take_denials(), std::back_inserter(denials));
  outcome.blocks = blocks_among(
      denials, oversight_ ? oversight_->gatekeeper.take_blocks() : std::vector<Block>(), *record_, context);
  outcome.died_of_block = failed && ends_in_block(output, !outcome.blocks.empty(), context);
  std::ranges::move(blocks_in(output, context), std::back_inserter(outcome.blocks));
  std::ranges::move(passing_writes(intent.words, context), std::back_inserter(outcome.blocks));
  std::ranges::move(withheld_among(policy_.variables.withheld, intent.text, failed ? output : ""),
                    std::back_inserter(outcome.blocks));

  const auto asks_for_owner = [](const std::string& word) {
    return is_one_of(word, "-user -group -uid -gid");
  };
  outcome.saw_false_owners =
      confinement.has_own_users() && (contains(output, "nobody") || contains(output, "65534") ||
                                      std::ranges::any_of(intent.words, asks_for_owner));

  const bool shows_one = contains(output, mask::stand_in_value);
  for (const auto& [path, stand_in] : workspace_.secrets().hidden().stand_ins) {
    const bool is_in_workspace = is_within(path, workspace_.directory());
    const auto names_it = [&, &path = path](const Path& named) {
      return named == path || (shows_one && is_within(path, named));
    };
    const bool is_setting = path.parent_path() == workspace_.secrets().home();
    const bool reads_as_one = confinement.has_namespaces() || is_setting;
    if (reads_as_one &&
        (is_in_workspace || std::ranges::any_of(intent.paths, names_it) ||
         (is_setting && (shows_one || failed))) &&
        told_stand_ins_.insert(path).second) {
      outcome.stand_ins.push_back(path);
    }
  }
}

std::optional<workspace::PrivateView> Sandbox::redirect(const Path& path, workspace::Access access) {
  const bool is_in_tmp = is_within(path, "/tmp");
  if (!parts_ && !is_in_tmp) return std::nullopt;
  if (!parts_) build();
  if (is_within(path, temp_.path())) return std::nullopt;
  const Layout& layout = parts_->confinement.layout();
  const auto exists = [](const Path& file) { return ::access(file.c_str(), F_OK) == 0; };
  if (!layout.other_runs.empty() && is_within(path, layout.other_runs))
    throw Refusal(concat(path, " belongs to another run"));
  if (layout.is_in_private_tmp(path) && path != "/tmp") {
    const Path relative = path.lexically_relative("/tmp");
    // The host's file there may be meant to last, so a file tool doesn't silently write to a private copy of
    // it.
    if (exists(layout.private_tmp / relative) || !exists("/tmp" / *relative.begin()))
      return workspace::PrivateView{layout.private_tmp, layout.private_tmp / relative,
                                    workspace::Access::write};
    return std::nullopt;
  }
  if (access == workspace::Access::write && path.parent_path() == "/tmp" && !layout.places.is_writable(path))
    throw Error(concat("/tmp can't be written on this host; use ", temp_.path(), ", which is $TMPDIR"));
  if (access == workspace::Access::write) return std::nullopt;
  if (const Path& home = parts_->caches.substitute_home();
      parts_->confinement.has_mirrors() && is_within(path, home))
    return workspace::PrivateView{home, path, access};
  for (const Overlay& overlay : layout.overlays) {
    const Path added = overlay.upper / path.lexically_relative(overlay.path);
    // Of a directory that both have, the user's holds more.
    if (is_within(path, overlay.path) && exists(added) && !std::filesystem::is_directory(path))
      return workspace::PrivateView{overlay.upper, added, access};
  }
  return std::nullopt;
}

std::string Sandbox::why_no_namespaces() const {
  return parts_ ? parts_->confinement.why_no_namespaces() : "";
}

}  // namespace zero::sandbox

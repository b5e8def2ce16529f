#include "run/shells.hpp"

#include <algorithm>

#include "os/piped_process.hpp"
#include "sandbox/intent.hpp"

namespace zero::run {
namespace {

class ConfinedShell : public tools::Shell {
 public:
  ConfinedShell(sandbox::Policy policy, tools::Context& context, const os::Environment& environment,
                config::Warn warn)
      : context_(context),
        warn_(std::move(warn)),
        readers_({Level::read, policy.variables}, context.workspace, context.temp, environment),
        usual_(std::move(policy), context.workspace, context.temp, environment) {
    usual_.on_warning = warn_;
    usual_.before_writes = [this] {
      if (context_.before_command) context_.before_command();
      if (context_.on_sandboxed)
        context_.on_sandboxed(usual_.name_changes, !raised_ && usual_.why_no_namespaces().empty());
    };
    usual_.on_reverted = [this](const sandbox::Reverted& reverted, bool is_agents) {
      if (is_agents) reverted_.push_back({.reason = reverted.sentence});
      const bool can_rewind = !is_agents && !reverted.copy.empty() && context_.on_displaced;
      if (can_rewind) context_.on_displaced(reverted.path, reverted.copy);
      warn_(concat(reverted.sentence,
                   can_rewind ? " If that change was yours, zero sessions rewind brings it back." : ""));
    };
  }

  tools::ShellOutcome run(const Strings& arguments, const Path& directory,
                          const os::RunOptions& options) override {
    return explained((raised_ ? *raised_ : usual_).run(arguments, directory, options));
  }

  std::shared_ptr<os::LiveProcess> start(const Strings& arguments, const Path& directory, bool on_terminal,
                                         os::OutputHandler on_output) override {
    return usual_.start(arguments, directory, on_terminal, std::move(on_output));
  }

  std::shared_ptr<os::LiveProcess> start_reader(const Strings& arguments,
                                                os::OutputHandler on_output) override {
    return readers_.start(arguments, "", false, std::move(on_output));
  }

  void before_input(const std::string& input) override {
    usual_.before_input(input);
    readers_.before_input("");
  }

  tools::ShellOutcome settle(std::string_view output, std::optional<int> status) override {
    return explained(usual_.settle(output, status));
  }

  ToolOutput at_level(Level level, const std::function<ToolOutput()>& work) override {
    usual_.release();  // so that what is downloaded goes into the same caches
    sandbox::Sandbox raised(usual_, level);
    const std::unique_ptr<sandbox::Sandbox*, void (*)(sandbox::Sandbox**)> reset(
        &raised_, [](sandbox::Sandbox** it) { *it = nullptr; });
    raised_ = &raised;
    return work();
  }

  Path shared_limits() override { return usual_.shared_limits(); }

  std::optional<workspace::PrivateView> redirect(const Path& path, workspace::Access access) override {
    return usual_.redirect(path, access);
  }

 private:
  tools::ShellOutcome explained(const sandbox::CommandOutcome& outcome) {
    tools::ShellOutcome result{outcome.status, {}, std::exchange(reverted_, {}), outcome.died_of_block};
    for (const sandbox::Reverted& reverted : outcome.reverted) result.notes.push_back(reverted.sentence);
    for (const sandbox::Block& block : outcome.blocks) {
      if (warned_of_.insert(result.notes.emplace_back(block.sentence())).second) warn_(block.sentence());
      result.obstacles.push_back(block.obstacle());
    }
    Strings stand_ins;
    for (const Path& path : outcome.stand_ins) stand_ins.push_back(context_.workspace.shown(path));
    if (!stand_ins.empty()) result.notes.push_back(tools::stand_in_note(stand_ins));
    std::ranges::copy(outcome.caveats, std::back_inserter(result.notes));
    return result;
  }

  tools::Context& context_;
  config::Warn warn_;
  sandbox::Sandbox readers_;
  sandbox::Sandbox usual_;
  sandbox::Sandbox* raised_ = nullptr;
  std::set<std::string> warned_of_;
  Obstacles reverted_;  ///< the changes to guarded paths that the current command made in vain
};

class UnconfinedShell : public tools::Shell {
 public:
  UnconfinedShell(os::Environment environment, tools::Context& context)
      : environment_(std::move(environment)), context_(context) {}

  tools::ShellOutcome run(const Strings& arguments, const Path& directory,
                          const os::RunOptions& options) override {
    const std::optional<int> status = os::run(prepare(arguments, directory), options);
    context_.workspace.secrets().adopt_changes();
    return {status};
  }

  std::shared_ptr<os::LiveProcess> start(const Strings& arguments, const Path& directory, bool on_terminal,
                                         os::OutputHandler on_output) override {
    return std::make_shared<os::LiveProcess>(prepare(arguments, directory),
                                             on_terminal ? std::optional(os::PseudoTerminal()) : std::nullopt,
                                             std::move(on_output));
  }

  std::shared_ptr<os::LiveProcess> start_reader(const Strings& arguments,
                                                os::OutputHandler on_output) override {
    environment_.set("TMPDIR", context_.temp.path());
    return std::make_shared<os::LiveProcess>(
        os::Program{arguments, environment_, context_.workspace.directory()}, std::nullopt,
        std::move(on_output));
  }

 private:
  os::Program prepare(const Strings& arguments, const Path& directory) {
    workspace::Secrets& secrets = context_.workspace.secrets();
    const sandbox::Intent intent(arguments, directory, secrets.home());
    for (const Path& path : intent.paths) secrets.include(path, intent.reads_recursively);
    secrets.search_again();  // so that what is there already is not taken for the command's work
    if (context_.before_command) context_.before_command();
    context_.workspace.open_temporary(context_.temp.path(), workspace::Access::write);
    environment_.set("TMPDIR", context_.temp.path());
    return {arguments, environment_, directory};
  }

  os::Environment environment_;
  tools::Context& context_;
};

}  // namespace

std::unique_ptr<tools::Shell> confined_shell(sandbox::Policy policy, tools::Context& context,
                                             const os::Environment& environment, const config::Warn& warn) {
  return std::make_unique<ConfinedShell>(std::move(policy), context, environment, warn);
}

std::unique_ptr<tools::Shell> unconfined_shell(os::Environment environment, tools::Context& context) {
  return std::make_unique<UnconfinedShell>(std::move(environment), context);
}

}  // namespace zero::run

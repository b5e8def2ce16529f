#include "run/shells.hpp"

#include "os/live_process.hpp"

namespace zero::run {
namespace {

class ConfinedShell : public tools::Shell {
 public:
  ConfinedShell(sandbox::Policy policy, tools::Context& context, const os::Environment& environment,
                const config::Warn& warn)
      : sandbox_(std::move(policy), context.workspace, context.temp, environment) {
    sandbox_.on_warning = warn;
  }

  tools::ShellOutcome run(const Strings& arguments, const Path& folder,
                          const os::RunOptions& options) override {
    const sandbox::Outcome outcome = sandbox_.run(arguments, folder, options);
    return {outcome.status, reported(outcome.restored)};
  }

  std::shared_ptr<os::LiveProcess> start(const Strings& arguments, const Path& folder, bool on_terminal,
                                         os::OutputHandler on_output) override {
    return sandbox_.start(arguments, folder, on_terminal, std::move(on_output));
  }

  Strings settle() override { return reported(sandbox_.settle()); }

  std::string hint(std::string_view output) const override { return sandbox_.hint(output); }

 private:
  Strings reported(Strings restored) const {
    for (const std::string& sentence : restored) sandbox_.on_warning(sentence);
    return restored;
  }

  sandbox::Sandbox sandbox_;
};

class UnconfinedShell : public tools::Shell {
 public:
  explicit UnconfinedShell(os::Environment environment) : environment_(std::move(environment)) {}

  tools::ShellOutcome run(const Strings& arguments, const Path& folder,
                          const os::RunOptions& options) override {
    return {os::run({arguments, environment_, folder}, options)};
  }

  std::shared_ptr<os::LiveProcess> start(const Strings& arguments, const Path& folder, bool on_terminal,
                                         os::OutputHandler on_output) override {
    return std::make_shared<os::LiveProcess>(os::Command{arguments, environment_, folder},
                                             on_terminal ? std::optional(os::Terminal()) : std::nullopt,
                                             std::move(on_output));
  }

  std::string hint(std::string_view /*output*/) const override { return ""; }

 private:
  os::Environment environment_;
};

}  // namespace

std::unique_ptr<tools::Shell> confined_shell(sandbox::Policy policy, tools::Context& context,
                                             const os::Environment& environment, const config::Warn& warn) {
  return std::make_unique<ConfinedShell>(std::move(policy), context, environment, warn);
}

std::unique_ptr<tools::Shell> unconfined_shell(os::Environment environment) {
  return std::make_unique<UnconfinedShell>(std::move(environment));
}

}  // namespace zero::run

#include "run/shells.hpp"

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
    for (const std::string& restored : outcome.restored) sandbox_.on_warning(restored);
    return {outcome.status, outcome.restored};
  }

  std::string hint(std::string_view output) const override { return sandbox_.hint(output); }

 private:
  sandbox::Sandbox sandbox_;
};

class UnconfinedShell : public tools::Shell {
 public:
  explicit UnconfinedShell(os::Environment environment) : environment_(std::move(environment)) {}

  tools::ShellOutcome run(const Strings& arguments, const Path& folder,
                          const os::RunOptions& options) override {
    return {os::run({arguments, environment_, folder}, options)};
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

#include "service/doctor.hpp"

#include "checks.hpp"
#include "command.hpp"
#include "config/load.hpp"
#include "workspace/resolve.hpp"

namespace zero::cmd {
namespace {

constexpr Option doctor_options[]{
    {"live", 0, "", "also ask each server whether it takes its credential"}, json_option, cwd_option};

Exit doctor(const Arguments& arguments, const os::Environment& environment) {
  using enum service::CheckResult::Result;
  const Path directory = workspace::existing_directory(arguments.value("cwd").value_or("."));
  mask::Masker masker;
  service::Checks checks;
  const auto warn = [&](const std::string& message) { checks.push_back({note, "config", message}); };
  try {
    const setup::Setup setup(directory, false, environment, masker, warn);
    const Path file = config::user_file(environment);
    std::error_code absent;
    checks.push_back(
        {pass, "config",
         std::filesystem::exists(file, absent) ? file.native() : "no file of yours, and none is needed"});
    for (service::CheckResult& check : service::examine(setup, arguments.has("live")))
      checks.push_back(std::move(check));
  } catch (const Error& error) {
    checks.push_back({fail, "config", error.what(), "fix that, and run this again to check the rest"});
  }
  return print_checks(checks, arguments.has("json"), masker);
}

}  // namespace

extern const Command doctor_command{
    .name = "doctor",
    .summary = "check the set-up, and say how to fix what is wrong",
    .syntax =
        {.usage = "doctor [OPTION...]",
         .description =
             R"(Checks the config, the provider, credentials, TLS, the sandbox, the store, hooks, scheduled jobs and
the installed services. Each failure comes with its fix. It changes nothing, and contacts no server
without --live.

Exit status: 0 nothing failed, 1 something failed, 75 a server could not be reached or did not say.)",
         .options = doctor_options,
         .examples = "zero doctor\nzero doctor --live --json | jq '.checks[] | select(.result == \"fail\")'"},
    .run = doctor,
};

}  // namespace zero::cmd

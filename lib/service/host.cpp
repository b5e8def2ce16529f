#include "service/host.hpp"

#include "base/error.hpp"

namespace zero::service {

HostPrograms::HostPrograms(os::Environment keyless, Duration timeout)
    : environment_(std::move(keyless)), timeout_(timeout) {
  environment_.set("LC_ALL", "C");
  environment_.set("SYSTEMD_COLORS", "0");
}

std::optional<os::Captured> HostPrograms::run(const Strings& arguments, std::string_view input) const {
  try {
    return os::capture({arguments, environment_}, input, timeout_, MiB);
  } catch (const os::MissingProgram&) {
    return std::nullopt;
  }
}

void HostPrograms::require(const Strings& arguments, std::string_view input) const {
  const std::optional<os::Captured> said = run(arguments, input);
  if (!said) throw Error(Exit::setup, arguments.front() + " is not installed");
  if (said->status != 0) throw Error(concat(join(arguments, " "), " ", said->complaint()));
}

}  // namespace zero::service

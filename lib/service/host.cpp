#include "service/host.hpp"

#include "base/error.hpp"
#include "os/process.hpp"

namespace zero::service {

std::string HostOutput::complaint() const {
  if (!status) return "gave no answer in time";
  const Strings lines = split(errors, "\r\n");
  return concat("exited ", *status, lines.empty() ? "" : ": " + lines.front());
}

HostPrograms::HostPrograms(os::Environment keyless, Duration timeout)
    : environment_(std::move(keyless)), timeout_(timeout) {
  environment_.set("LC_ALL", "C");
  environment_.set("SYSTEMD_COLORS", "0");
}

std::optional<HostOutput> HostPrograms::run(const Strings& arguments, std::string_view input) const {
  HostOutput said;
  const auto keep_in = [&](std::string& text) {
    return [&](std::string_view piece) {
      if ((text += piece).size() > MiB) throw Error(Exit::setup, arguments.front() + " printed over 1 MiB");
    };
  };
  try {
    said.status = os::run({arguments, environment_},
                          {input, keep_in(said.output), keep_in(said.errors), os::Deadline::after(timeout_)});
  } catch (const os::MissingProgram&) {
    return std::nullopt;
  }
  return said;
}

void HostPrograms::require(const Strings& arguments, std::string_view input) const {
  const std::optional<HostOutput> said = run(arguments, input);
  if (!said) throw Error(Exit::setup, arguments.front() + " is not installed");
  if (said->status != 0) throw Error(concat(join(arguments, " "), " ", said->complaint()));
}

}  // namespace zero::service

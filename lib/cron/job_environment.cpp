#include "cron/job_environment.hpp"

#include "base/utf8.hpp"
#include "setup/known_secrets.hpp"

namespace zero::cron {
namespace {

constexpr size_t max_command_output = 16 * MiB;
constexpr size_t kept_complaint = 300;
constexpr size_t kept_command = 100;

}  // namespace

os::Environment as_under_cron(const os::Environment& environment) {
  os::Environment few;
  for (const char* name : {"HOME", "LOGNAME", "PATH"}) {
    if (!environment.get(name).empty()) few.set(name, environment.get(name));
  }
  return few;
}

JobEnvironment::JobEnvironment(const Job& job, os::Environment environment)
    : job_(job), environment_(std::move(environment)) {
  if (!job.spec.path.empty()) environment_.set("PATH", job.spec.path);
  if (!job.spec.zone.empty() && job.spec.zone != "Local") environment_.set("TZ", job.spec.zone);
  setup::learn_environment(masker_, environment_);
}

const setup::Setup& JobEnvironment::setup() {
  // The agent reads the same config, and gives the same warnings.
  const auto ignore = [](const std::string&) {};
  const Path directory = job_.spec.directory.empty() ? "." : job_.spec.directory;
  return setup_ ? *setup_ : setup_.emplace(directory, false, environment_, masker_, ignore);
}

os::Program JobEnvironment::command_for(const std::string& script, const RunRecord& record) {
  if (!for_commands_) {
    try {
      setup::learn_secret_files(setup(), {setup().directory});
      for_commands_ = setup().environment_for_user_commands();
    } catch (const Error&) {
      for_commands_ = as_under_cron(environment_);  // with no config, any other variable may be a key
    }
  }
  std::error_code gone;
  const bool has_directory =
      job_.spec.directory.empty() || std::filesystem::is_directory(job_.spec.directory, gone);
  os::Program command{{"/bin/sh", "-c", script}, *for_commands_, has_directory ? job_.spec.directory : "/"};
  command.environment.set("ZERO_CRON_JOB", job_.label());
  command.environment.set("ZERO_CRON_RUN", concat(record.number));
  command.environment.set("ZERO_CRON_SLOT", record.slot ? utc(*record.slot) : "");
  command.environment.set("ZERO_CRON_SESSION", record.session);
  if (record.event > 0) command.environment.set("ZERO_CRON_EVENT", concat(record.event));
  if (!record.approval.empty()) command.environment.set("ZERO_APPROVAL_ID", record.approval);
  command.environment.set("ZERO_CRON_EXIT", record.exit ? concat(static_cast<int>(*record.exit)) : "");
  return command;
}

JobCommandResult JobEnvironment::run(std::string_view flag, const std::string& script, std::string_view input,
                                     const RunRecord& record, const std::optional<Alert>& alert) {
  const auto syntax_error_in = [&](const std::string& text) {
    os::Program command = command_for(text, record);
    command.arguments.insert(command.arguments.begin() + 1, "-n");
    return run_command(flag, command, "").complaint;
  };
  const TracedScript traced(script);
  // Our parser reads bash. Where this host's shell reads the script otherwise, it runs without the tracing.
  const bool can_trace = syntax_error_in(traced.text()).empty();
  if (const std::string error = can_trace ? "" : syntax_error_in(script); !error.empty())
    return {.complaint = error};

  os::Program command = command_for(can_trace ? traced.text() : script, record);
  if (alert) {
    command.environment.set("ZERO_CRON_ALERT", alert->kind == Alert::Kind::failure ? "failure" : "recovery");
    command.environment.set("ZERO_CRON_FAILURES", concat(alert->failures));
  }
  JobCommandResult result = run_command(flag, command, input);
  result.fault = traced.take_fault(result.output);
  result.output = mask(result.output);
  // A script that sends its errors to /dev/null expects them.
  if (result.fault && !result.fault->is_missing && result.last_error.empty()) result.fault.reset();
  if (result.fault) {
    result.fault->command = utf8::one_line(mask(result.fault->command), kept_command);
    result.fault_message = concat(flag, ": '", result.fault->command, "' exited ", result.fault->status,
                                  result.last_error.empty() ? "" : ": ", result.last_error);
  }
  return result;
}

JobCommandResult JobEnvironment::run_command(std::string_view flag, const os::Program& command,
                                             std::string_view input) {
  std::string output;
  std::string errors;
  mask::MaskingStream error_stream(masker_);  // masked before it is cut, or half a secret might be left
  const auto keep_output = [&](std::string_view text) {
    if ((output += text).size() > max_command_output)
      throw Error(concat("it printed over ", max_command_output / MiB, " MiB"));
  };
  const auto keep_errors = [&](std::string_view text) {
    errors = std::string(utf8::tail(errors + error_stream.feed(text), 4 * KiB));
  };
  JobCommandResult result;
  try {
    result.status =
        os::run(command, {input, keep_output, keep_errors, os::Deadline::after(job_.spec.timeout)});
  } catch (const Error& error) {
    return {.complaint = mask(concat(flag, " failed: ", error.what()))};
  }
  result.output = std::move(output);
  const Strings lines = split(errors + error_stream.finish(), "\r\n");
  if (!lines.empty()) result.last_error = utf8::one_line(lines.back(), kept_complaint);
  if (result.status == 0) return result;
  result.complaint = concat(
      flag,
      result.status ? concat(" exited ", *result.status) : " took over " + format_duration(job_.spec.timeout),
      lines.empty() ? "" : ": " + result.last_error);
  return result;
}

}  // namespace zero::cron

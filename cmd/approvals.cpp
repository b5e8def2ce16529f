#include <unistd.h>
#include <nlohmann/json.hpp>

#include "approval/spec.hpp"
#include "base/columns.hpp"
#include "base/utf8.hpp"
#include "command.hpp"
#include "config/directories.hpp"
#include "cron/printing.hpp"
#include "exec.hpp"
#include "exec_options.hpp"
#include "os/stdio.hpp"
#include "run/exec.hpp"

namespace zero::cmd {
namespace {

using approval::Request;

constexpr size_t longest_summary = 100;
constexpr Option request_list_options[]{{"all", 0, "", "also those that were refused or have expired"},
                                        json_option};
constexpr Option show_options[]{json_option};
constexpr Option approve_options[]{exec_option("output-format"), exec_option("verbose")};
constexpr Option deny_options[]{{"reason", 0, "TEXT", "the agent is told this if its session is resumed"}};
constexpr Operands one_request{1, 1, HintKind::sessions};

session::Store sessions_of(const os::Environment& environment) {
  return session::Store(config::Directories(environment).data);
}

Exit list_requests(const Arguments& arguments, const os::Environment& environment) {
  std::vector<Strings> rows;
  Json list = Json::array();
  for (const Request& request :
       approval::open_requests(sessions_of(environment), cron_verbs::print_warning)) {
    if (request.state != Request::State::pending && !arguments.has("all")) continue;
    rows.push_back({request.id, std::string(name_of(request.state)),
                    os::format_time(request.created, "%FT%TZ"), request.job.empty() ? "-" : request.job,
                    utf8::one_line(request.summary(), longest_summary)});
    list.push_back(request_json(request));
  }
  os::print(arguments.has("json") ? json::pretty({{"approvals", list}}) + '\n' : format_table(rows));
  return Exit::done;
}

Exit show_request(const Arguments& arguments, const os::Environment& environment) {
  const Request request = approval::find_request(sessions_of(environment), arguments.operands().front());
  os::print(arguments.has("json") ? json::pretty(request_json(request)) + '\n' : request.shown());
  return Exit::done;
}

/// The id of the job whose run made a request, if that job still exists.
std::optional<std::string> job_of(const Request& request, const os::Environment& environment) {
  const std::string title = sessions_of(environment).summarise(request.session()).title;
  const std::string id(cut(title, ':').second);
  const std::optional<cron::Job> job =
      title.starts_with("cron:") && !request.job.empty() && cron::is_label(id)
          ? cron::JobStore(environment).find(id)
          : std::nullopt;
  return job ? std::optional(id) : std::nullopt;
}

Exit approve_request(const Arguments& arguments, const os::Environment& environment) {
  const session::Store store = sessions_of(environment);
  const Request request = approval::find_request(store, arguments.operands().front());
  approval::require_pending(request);
  const std::optional<std::string> job = job_of(request, environment);
  const Strings output_flags = arguments.passed_on(approve_options);
  if (job && !output_flags.empty())
    throw Error(Exit::usage, "a job's run prints only its answer, so it takes no -o or -v");
  parse_exec_options(output_flags);  // a mistake there must not use the approval up
  // After `sudo -u`, ours may be a directory that this user can't enter.
  if (chdir(request.directory.c_str()) != 0)
    throw Error(Exit::usage, SystemError("cannot enter the run's directory " + request.directory).what());

  child::Flags flags = request.flags;
  if (request.kind == Request::Kind::spec) {
    flags.set("resume", approval::approve_spec(store, request, "").implementation);
  } else {
    flags.set("resume", request.session()).set("approve", request.id);
  }
  if (job)
    return cron_verbs::report_firing(
        cron::trigger(cron::JobStore(environment), *job, environment, {.resumed = flags}));
  Strings words = flags.add_switch("no-stdin").words();
  words.insert(words.end(), output_flags.begin(), output_flags.end());
  os::Environment as_before = environment;
  as_before.set("PATH", request.path);
  return run::exec(parse_exec_options(words), as_before);
}

Exit deny_request(const Arguments& arguments, const os::Environment& environment) {
  const session::Store store = sessions_of(environment);
  const Request request = approval::find_request(store, arguments.operands().front());
  session::Log log(store, request.session());
  approval::decide(log, request.id, Request::State::denied, arguments.value("reason").value_or(""));
  os::print(concat("Denied ", utf8::one_line(request.summary(), longest_summary), "\n"));
  return Exit::done;
}

constexpr Command approvals_verbs[]{
    {.name = "list",
     .summary = "list the requests that wait (the default)",
     .syntax = {.usage = "approvals [list] [OPTION...]", .options = request_list_options},
     .run = list_requests},
    {.name = "show",
     .summary = "show exactly what would run",
     .syntax = {.usage = "approvals show ID [--json]", .options = show_options, .operands = one_request},
     .run = show_request},
    {.name = "approve",
     .summary = "run that one call, and go on with the session; the status is that run's",
     .syntax = {.usage = "approvals approve ID [OPTION...]",
                .options = approve_options,
                .operands = one_request},
     .run = approve_request},
    {.name = "deny",
     .summary = "refuse it; nothing runs",
     .syntax = {.usage = "approvals deny ID [--reason TEXT]",
                .options = deny_options,
                .operands = one_request},
     .run = deny_request},
};

}  // namespace

extern const Command approvals_command{
    .name = "approvals",
    .summary = "decide on the calls that runs have left for a person",
    .syntax =
        {.description =
             R"(A run with --ask-run or --ask that makes a matching call records it, and ends with status 7. ID is
the request's, or its session's. A request expires after a day, or after approvalTimeout in the config.)",
         .examples = R"(zero exec --ask-run 'systemctl restart nginx' "why is the site down?"
zero approvals show last
zero approvals approve last)"},
    .verbs = approvals_verbs,
    .default_verb = "list",
};

}  // namespace zero::cmd

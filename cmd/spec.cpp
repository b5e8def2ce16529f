#include "approval/spec.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/columns.hpp"
#include "command.hpp"
#include "config/directories.hpp"
#include "os/stdio.hpp"

namespace zero::cmd {
namespace {

using approval::Request;

constexpr Option json_only[]{json_option};
constexpr Option spec_approve_options[]{{"comment", 0, "TEXT", "for the agent that carries it out"},
                                        json_option};
constexpr Option spec_reject_options[]{
    {"reason", 0, "TEXT", "the agent is told this if its session is resumed"}, json_option};
constexpr Operands one_spec{1, 1, HintKind::sessions};

class Specs {
 public:
  explicit Specs(const os::Environment& environment) : store(config::Directories(environment).data) {}

  std::vector<Request> all() const {
    std::vector<Request> specs = approval::open_requests(
        store, [](const std::string& warning) { os::print_note("zero: " + warning); });
    std::erase_if(specs, [](const Request& request) { return request.kind != Request::Kind::spec; });
    return specs;
  }

  Request named(const Arguments& arguments) const {
    const std::string& name = arguments.operands().front();
    std::vector<Request> specs = all();
    std::erase_if(specs, [&](const Request& spec) { return spec.spec_id() != name; });
    if (specs.size() > 1)
      throw Error(Exit::usage,
                  concat("several workspaces have a spec ", name, "; give its session, from zero spec list"));
    try {
      if (specs.empty()) specs.push_back(approval::find_request(store, name, Request::Kind::spec));
    } catch (const Error& error) {
      if (error.exit() != Exit::usage) throw;
    }
    if (specs.empty() || specs.front().kind != Request::Kind::spec)
      throw Error(Exit::usage, concat("'", name, "' names no one spec; see zero spec list"));
    return specs.front();
  }

  session::Store store;
};

std::string status_of(const Request& spec) {
  return std::string(spec.state == Request::State::pending  ? "draft"
                     : spec.state == Request::State::denied ? "rejected"
                                                            : name_of(spec.state));
}

Json spec_fields(const Request& spec, const char* status_key) {
  Json fields{{"specId", spec.spec_id()},
              {"specFilePath", spec.spec_file.native()},
              {"draftSessionId", spec.session()},
              {status_key, status_of(spec)}};
  if (!spec.implementation.empty()) fields["implementationSessionId"] = spec.implementation;
  return fields;
}

Exit list_specs(const Arguments& arguments, const os::Environment& environment) {
  std::vector<Strings> rows;
  Json list = Json::array();
  for (const Request& spec : Specs(environment).all()) {
    rows.push_back({spec.spec_id(), status_of(spec), spec.session(), spec.directory});
    list.push_back(spec_fields(spec, "specStatus"));
  }
  os::print(arguments.has("json") ? json::pretty({{"specs", list}}) + '\n' : format_table(rows));
  return Exit::done;
}

Exit show_spec(const Arguments& arguments, const os::Environment& environment) {
  const Request spec = Specs(environment).named(arguments);
  Json fields = spec_fields(spec, "specStatus");
  fields["content"] = approval::read_spec(spec.spec_file);
  os::print(arguments.has("json") ? json::pretty(fields) + '\n' : json::text(fields, "content"));
  return Exit::done;
}

Exit print_decision(const Arguments& arguments, const Request& spec, const std::string& next) {
  Json fields = spec_fields(spec, "status");
  fields.update(
      {{"message", concat("The spec ", spec.spec_id(), " is ", status_of(spec), ".")}, {"next", next}});
  os::print(arguments.has("json") ? json::pretty(fields) + '\n'
                                  : concat(json::text(fields, "message"),
                                           next.empty() ? "" : " To carry it out:\n", next, "\n"));
  return Exit::done;
}

Exit approve_spec(const Arguments& arguments, const os::Environment& environment) {
  const Specs specs(environment);
  const Request spec =
      approval::approve_spec(specs.store, specs.named(arguments), arguments.value("comment").value_or(""));
  return print_decision(arguments, spec, spec.command_to_resume(spec.implementation));
}

Exit reject_spec(const Arguments& arguments, const os::Environment& environment) {
  const Specs specs(environment);
  Request spec = specs.named(arguments);
  if (spec.state != Request::State::denied) {
    session::Log log(specs.store, spec.session());
    spec = approval::decide(log, spec.id, Request::State::denied, arguments.value("reason").value_or(""));
  }
  return print_decision(arguments, spec, "");
}

constexpr Command spec_verbs[]{
    {.name = "list",
     .summary = "list the specs (the default)",
     .syntax = {.usage = "spec [list] [--json]", .options = json_only},
     .run = list_specs},
    {.name = "show",
     .summary = "print one",
     .syntax = {.usage = "spec show ID [--json]", .options = json_only, .operands = one_spec},
     .run = show_spec},
    {.name = "approve",
     .summary = "make the session that will carry it out, and print the command that runs it",
     .syntax = {.usage = "spec approve ID [OPTION...]",
                .options = spec_approve_options,
                .operands = one_spec},
     .run = approve_spec},
    {.name = "reject",
     .summary = "turn it down",
     .syntax = {.usage = "spec reject ID [OPTION...]", .options = spec_reject_options, .operands = one_spec},
     .run = reject_spec},
};

}  // namespace

extern const Command spec_command{
    .name = "spec",
    .summary = "review the plans that runs with --use-spec have handed in",
    .syntax =
        {.description =
             R"(A run with --use-spec only reads, saves its plan in .zero/specs, and ends with status 7. You may edit
that file before you approve it. ID is the spec's, or its session's.)",
         .examples = R"(zero exec --use-spec --auto low "move the config to TOML"
zero spec show last
zero spec approve last --comment "keep reading the old file")"},
    .verbs = spec_verbs,
    .default_verb = "list",
};

}  // namespace zero::cmd

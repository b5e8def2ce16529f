#include "config/trust.hpp"

#include <nlohmann/json.hpp>

#include "base/columns.hpp"
#include "base/json.hpp"
#include "command.hpp"
#include "os/stdio.hpp"
#include "workspace/resolve.hpp"

namespace zero::cmd {
namespace {

constexpr Option list_options[]{json_option};

std::string directory_given(const Arguments& arguments) {
  return arguments.operands().empty() ? "." : arguments.operands().front();
}

Strings parts_of(const config::Digests& digests) {
  Strings parts;
  for (const auto& [part, digest] : digests) parts.push_back(part);
  return parts;
}

Exit add(const Arguments& arguments, const os::Environment& environment) {
  const Path directory = workspace::existing_directory(directory_given(arguments));
  const config::Digests digests = config::digests_of(directory);
  config::TrustStore(environment).trust(directory, digests);
  os::print(concat("Trusted ", directory,
                   digests.empty() ? ", which has nothing that needs it yet"
                                   : concat(" as it is now: ", join(parts_of(digests), ", ")),
                   "\n"));
  return Exit::done;
}

Exit list(const Arguments& arguments, const os::Environment& environment) {
  Json projects = Json::array();
  std::vector<Strings> table;
  for (const auto& [directory, digests] : config::TrustStore(environment).projects()) {
    const Strings changed = config::ProjectTrust(directory, environment, false).changed_parts();
    projects.push_back({{"path", directory}, {"parts", parts_of(digests)}, {"changed", changed}});
    table.push_back({directory, changed.empty() ? "unchanged" : "changed: " + join(changed, ", ")});
  }
  os::print(arguments.has("json") ? json::pretty({{"trusted", projects}}) + '\n' : format_table(table));
  return Exit::done;
}

Exit remove_trust(const Arguments& arguments, const os::Environment& environment) {
  const Path directory = workspace::resolve(std::filesystem::absolute(directory_given(arguments))).path;
  if (!config::TrustStore(environment).revoke(directory))
    throw Error(Exit::usage, concat(directory, " is not trusted; see zero trust list"));
  os::print(concat("No longer trusting ", directory, "\n"));
  return Exit::done;
}

constexpr Command trust_verbs[]{
    {.name = "add",
     .summary = "trust a project as it is now (the default)",
     .syntax = {.usage = "trust [add [DIR]]", .operands = {0, 1, HintKind::directories}},
     .run = add},
    {.name = "list",
     .summary = "list the trusted projects, and what has changed in them",
     .syntax = {.usage = "trust list [--json]", .options = list_options},
     .run = list},
    {.name = "remove",
     .summary = "stop trusting a project",
     .syntax = {.usage = "trust remove [DIR]", .operands = {0, 1, HintKind::directories}},
     .run = remove_trust},
};

}  // namespace

extern const Command trust_command{
    .name = "trust",
    .summary = "allow a project's own hooks, servers and extensions",
    .syntax =
        {.description =
             R"(What a project keeps in .zero/, .claude/ and .mcp.json can run programs as you, or name the server
that gets your prompts. It counts only after you trust the project, and only until it changes.)",
         .examples = "zero trust\nzero trust list"},
    .verbs = trust_verbs,
    .default_verb = "add",
};

}  // namespace zero::cmd

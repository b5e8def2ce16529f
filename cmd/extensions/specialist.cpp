#include <unistd.h>

#include <nlohmann/json.hpp>

#include "command.hpp"
#include "listing.hpp"
#include "os/atomic_file.hpp"
#include "os/process.hpp"
#include "os/wait.hpp"
#include "protocol/effort.hpp"

namespace zero::cmd {
namespace {

using extension::ItemSource;

constexpr Option of_user{"user", 0, "", "yours, in ~/.config/zero/specialists (the default)"};
constexpr Option of_project{"project", 0, "", "the project's, in .zero/specialists"};
constexpr Option place_options[]{of_user, of_project, cwd_option, json_option};
constexpr Option create_options[]{
    {"description", 0, "TEXT", "when to use it, for the agent that chooses"},
    {"prompt", 0, "TEXT", "its system prompt"},
    {"tools", 0, "LIST...", "names, or the groups read-only (default), edit, execute and plan"},
    {"extends", 0, "NAME", "the specialist that it builds on"},
    {"model", 0, "MODEL", "(default: that of its caller)"},
    {"reasoning-effort", 0, "EFFORT", any_effort, efforts},
    {"force", 'f', "", "replace the one of that name"},
    of_user,
    of_project,
    cwd_option,
    json_option,
};

ItemSource source_given(const Arguments& arguments) {
  if (arguments.has("user") && arguments.has("project"))
    throw Error(Exit::usage, "--project cannot be used with --user");
  return arguments.has("project") ? ItemSource::project : ItemSource::user;
}

Path directory_given(const Arguments& arguments, const ExtensionInventory& survey) {
  Path directory = extension::specialists_directory(survey.search, source_given(arguments));
  if (!directory.is_absolute()) throw Error(Exit::setup, "there is nowhere to keep specialists; set HOME");
  return directory;
}

/// The file of the specialist that the arguments name, among the user's or the project's.
Path file_given(const Arguments& arguments, const ExtensionInventory& survey) {
  const std::string& name = arguments.operands().front();
  const extension::Items all = extension::find_specialists(survey.search);
  for (const extension::Item& one : all) {
    if (one.name == name && one.source == source_given(arguments)) return one.path;
  }
  const ItemSource other = extension::find_item(all, name, "specialist").source;
  if (other != ItemSource::builtin)
    throw Error(Exit::usage, concat(name, " is the ", name_of(other), "'s; pass --", name_of(other)));
  throw Error(Exit::usage,
              concat(name, " is built in; to change it: zero specialist create ", name, " --extends ", name));
}

/// The specialist as it would resolve if it were trusted and no other had its name.
extension::Specialist as_resolved(extension::Items all, const extension::Item& item,
                                  const ExtensionInventory& survey, const config::Warn& warn) {
  std::erase_if(all, [&](const extension::Item& other) {
    return other.name == item.name && (other.path == item.path || other.source < item.source);
  });
  all.insert(all.begin(), item);
  for (extension::Item& one : all) one.trusted |= item.source == ItemSource::project;
  return extension::resolve_specialist(all, item.name, extension::find_plugins(survey.search), warn);
}

Exit report_change(const Arguments& arguments, const ExtensionInventory& survey, std::string_view deed,
                   const Path& file) {
  survey.print({{"name", arguments.operands().front()}, {"path", file.native()}},
               {{concat(deed, " ", file)}});
  if (source_given(arguments) == ItemSource::project)
    survey.search.warn("the project's specialists have changed; to use them, run zero trust");
  return Exit::done;
}

Exit list_specialists(const Arguments& arguments, const os::Environment& environment) {
  const ExtensionInventory survey(arguments, environment);
  const extension::Items found = extension::find_specialists(survey.search);
  extension::Items checked = found;
  for (extension::Item& item : checked) {
    if (item.shadowed || item.source == ItemSource::builtin) continue;
    Strings notes;
    item.attempt(
        [&] { as_resolved(found, item, survey, [&](const std::string& note) { notes.push_back(note); }); });
    item.notes = notes;
  }
  return survey.list(checked, "specialists");
}

Exit show_specialist(const Arguments& arguments, const os::Environment& environment) {
  const ExtensionInventory survey(arguments, environment);
  const extension::Items all = extension::find_specialists(survey.search);
  const extension::Item& item = extension::find_item(all, arguments.operands().front(), "specialist");
  const extension::Specialist specialist = as_resolved(all, item, survey, survey.search.warn);
  Json more{{"tools", specialist.tools}};
  if (!specialist.model.empty()) more["model"] = specialist.model;
  if (specialist.highest_level < Level::high) more["autonomy"] = name_of(specialist.highest_level);
  if (specialist.effort) more["reasoningEffort"] = name_of(*specialist.effort);
  if (item.manifest.fields.contains("extends")) more["extends"] = item.manifest.text("extends");
  survey.show(item, more, specialist.prompt);
  return Exit::done;
}

extension::FrontMatterFile manifest_given(const Arguments& arguments) {
  const std::string& name = arguments.operands().front();
  if (!extension::is_valid_name(name))
    throw Error(Exit::usage, "a name is up to 64 letters, digits, '.', '_' and '-'");
  if (!arguments.has("prompt") && !arguments.has("extends"))
    throw Error(Exit::usage, "give it a --prompt, or another that it --extends");
  extension::FrontMatterFile manifest{{{"name", {name}}}, arguments.value("prompt").value_or("")};
  for (const char* key : {"description", "extends", "model"}) {
    if (arguments.has(key)) manifest.fields[key] = arguments.values(key);
  }
  if (arguments.has("reasoning-effort"))
    manifest.fields["reasoningEffort"] = arguments.values("reasoning-effort");
  if (arguments.has("tools")) manifest.fields["tools"] = split(join(arguments.values("tools"), ","), ", ");
  return manifest;
}

Exit create_specialist(const Arguments& arguments, const os::Environment& environment) {
  const ExtensionInventory survey(arguments, environment);
  const std::string& name = arguments.operands().front();
  const extension::Item item{.name = name,
                             .source = source_given(arguments),
                             .path = directory_given(arguments, survey) / (name + ".md"),
                             .manifest = manifest_given(arguments)};
  if (std::filesystem::exists(item.path) && !arguments.has("force"))
    throw Error(Exit::usage, concat(item.path, " exists already; replace it with --force"));
  try {
    as_resolved(extension::find_specialists(survey.search), item, survey, survey.search.warn);
  } catch (const Error& error) {
    throw Error(Exit::usage, error.what());
  }
  os::write_private_file(item.path, extension::format_manifest(item.manifest));
  return report_change(arguments, survey, "Created", item.path);
}

Exit edit_specialist(const Arguments& arguments, const os::Environment& environment) {
  const ExtensionInventory survey(arguments, environment);
  const Path file = file_given(arguments, survey);
  const std::string editor = environment.get(environment.get("VISUAL").empty() ? "EDITOR" : "VISUAL");
  if (editor.empty()) throw Error(Exit::setup, concat("set VISUAL or EDITOR, or open ", file, " yourself"));
  os::Process process(
      {{"/bin/sh", "-c", editor + R"( "$0")", file}, survey.setup().environment_for_user_commands()},
      {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO});
  os::wait_readable(process.take_ended_fd().get(), os::Deadline::never());
  if (const int status = process.finish(); status != 0)
    throw Error(concat(editor, " ended with status ", status));
  const extension::Items all = extension::find_specialists(survey.search);
  const auto edited = std::ranges::find(all, file, &extension::Item::path);
  if (edited != all.end()) as_resolved(all, *edited, survey, survey.search.warn);
  return report_change(arguments, survey, "Edited", file);
}

Exit delete_specialist(const Arguments& arguments, const os::Environment& environment) {
  const ExtensionInventory survey(arguments, environment);
  const Path file = file_given(arguments, survey);
  if (unlink(file.c_str()) != 0) throw SystemError(concat("cannot delete ", file));
  return report_change(arguments, survey, "Deleted", file);
}

Exit print_specialist_path(const Arguments& arguments, const os::Environment& environment) {
  const ExtensionInventory survey(arguments, environment);
  const Path path =
      arguments.operands().empty() ? directory_given(arguments, survey) : file_given(arguments, survey);
  survey.print({{"path", path.native()}}, {{path.native()}});
  return Exit::done;
}

constexpr Command specialist_verbs[]{
    {.name = "list",
     .summary = "list the specialists, and what is wrong with them (the default)",
     .syntax = {.usage = "specialist list [OPTION...]", .options = survey_options},
     .run = list_specialists},
    {.name = "show",
     .summary = "show one, with all that it takes from those that it extends",
     .syntax = {.usage = "specialist show NAME [OPTION...]", .options = survey_options, .operands = {1, 1}},
     .run = show_specialist},
    {.name = "create",
     .summary = "write a manifest",
     .syntax = {.usage = "specialist create NAME [OPTION...]", .options = create_options, .operands = {1, 1}},
     .run = create_specialist},
    {.name = "edit",
     .summary = "open a manifest in $VISUAL or $EDITOR, and check it",
     .syntax = {.usage = "specialist edit NAME [OPTION...]", .options = place_options, .operands = {1, 1}},
     .run = edit_specialist},
    {.name = "delete",
     .summary = "delete a manifest (also: rm)",
     .syntax = {.usage = "specialist delete NAME [OPTION...]", .options = place_options, .operands = {1, 1}},
     .run = delete_specialist,
     .alias = "rm"},
    {.name = "path",
     .summary = "print the path of a manifest, or of their directory",
     .syntax = {.usage = "specialist path [NAME] [OPTION...]", .options = place_options, .operands = {0, 1}},
     .run = print_specialist_path},
};

}  // namespace

extern const Command specialist_command{
    .name = "specialist",
    .summary = "define agents that others can hand work to",
    .syntax =
        {.description =
             R"(A specialist is a system prompt with a list of tools, and perhaps a model, in a Markdown file. Run one
with zero exec --agent NAME, or let an agent hand it work with the Task tool. It then runs as a child, with
no more permission than its parent and a share of its budget. Built in: worker, explorer and code-review.)",
         .examples = R"(git diff | zero exec --agent code-review "review this"
zero specialist create tester --tools execute --description "Runs the tests" --prompt "Report each failure."
zero exec --auto low --max-cost 2 "port the three parsers, with a background worker for each")"},
    .verbs = specialist_verbs,
    .default_verb = "list",
    .alias = "specialists",
};

}  // namespace zero::cmd

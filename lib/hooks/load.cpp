#include "hooks/load.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "config/load.hpp"
#include "hooks/added.hpp"
#include "hooks/document.hpp"
#include "os/file.hpp"

namespace zero::hooks {
namespace {

constexpr const char* mend_file = "correct the file";

void add_file(const Path& file, std::string_view text, Scope scope, Loaded& loaded) {
  try {
    if (is_blank(text)) throw Error("it is empty");
    Document document = read_document(parse_text(text), scope);
    for (Hook& hook : document.hooks) hook.own_directory = file.parent_path();
    std::ranges::move(document.hooks, std::back_inserter(loaded.hooks));
    for (const std::string& warning : document.warnings)
      loaded.problems.push_back({concat(file, ": ", warning), "correct or remove it"});
    loaded.enabled &= document.enabled;
  } catch (const Error& error) {
    loaded.problems.push_back({concat(file, ": ", error.what()), mend_file, true});
  }
}

Loaded load_project(const Path& workspace, const os::Environment& environment,
                    const config::ProjectTrust& trust) {
  Loaded loaded;
  const Path file = file_of(Scope::project, workspace, environment);
  std::error_code absent;
  if (!trust.hooks_text().empty() || std::filesystem::exists(file, absent))
    add_file(file, trust.hooks_text(), Scope::project, loaded);
  if (trust.allows("hooks")) return loaded;

  const std::optional<AddedHooks> added = AddedHooks::stored_in(trust.trusted());
  const Strings changed = trust.changed_parts();
  const bool intact = added ? added->digest == added->digest_among(loaded.hooks, workspace)
                            : std::ranges::find(changed, "hooks") == changed.end();
  Strings skipped;
  for (Hook& hook : loaded.hooks) {
    hook.trusted = added && intact && added->ids.contains(hook.id);
    if (!hook.trusted) skipped.push_back(hook.id);
  }
  if (!intact) {
    loaded.problems.push_back(changed_hooks(workspace));
    return loaded;
  }
  // An untrusted file has no effect, so a fault in it doesn't stop the run either.
  for (Problem& problem : loaded.problems) problem.fatal = false;
  if (added && !skipped.empty()) {
    loaded.problems.push_back(
        {concat("skipping the project's hooks that you did not add (", join(skipped, ", "), ")"),
         "look at them, then run zero trust"});
  }
  return loaded;
}

/// A project's hook replaces the user's with the same id, as in the Go program, but with a warning. Ids in
/// the shared format are mostly generated, and don't count.
void give_way_to_project(Loaded& loaded) {
  for (Hook& users : loaded.hooks) {
    const auto replaces_it = [&](const Hook& other) {
      return other.scope == Scope::project && other.trusted && !other.shared_format && other.id == users.id;
    };
    if (users.scope != Scope::user || users.shared_format || !users.enabled) continue;
    if (std::ranges::none_of(loaded.hooks, replaces_it)) continue;
    users.enabled = false;
    loaded.problems.push_back({.what = concat("the project's hook '", users.id, "' takes the place of yours"),
                               .fix = "to run both, give one another id",
                               .hook_id = users.id});
  }
}

void add_plugins(const extension::Plugins& plugins, Loaded& loaded) {
  for (const extension::Plugin& plugin : plugins) {
    if (!plugin.fault.empty() && !plugin.shadowed)
      loaded.problems.push_back({plugin.fault, "see zero plugins", true});
    if (plugin.is_usable())
      add_file(plugin.path, concat(R"({"hooks": )", plugin.hooks, "}"), Scope::plugin, loaded);
  }
}

}  // namespace

Loaded load_required() {
  Loaded loaded;
  for (const Path file : config::load_system_file().get<Strings>("policy.hooks").value_or(Strings())) {
    try {
      if (!file.is_absolute()) throw Error(concat(file, " is not an absolute path"));
      add_file(file, os::read_named_input(file, MiB), Scope::system, loaded);
    } catch (const Error& error) {
      loaded.problems.push_back(
          {concat("policy.hooks: ", error.what()), "tell this host's administrator", true});
    }
  }
  return loaded;
}

Path file_of(Scope scope, const Path& workspace, const os::Environment& environment) {
  Path file = scope == Scope::user ? config::user_file(environment) : config::project_file(workspace);
  return file.empty() ? file : file.replace_filename("hooks.json");
}

Problem changed_hooks(const Path& workspace) {
  return {concat("the hooks of ", workspace, " have changed since you trusted it"),
          "look at them, then run zero trust", true};
}

void Loaded::require_sound() const {
  const auto fatal = std::ranges::find_if(problems, &Problem::fatal);
  if (fatal != problems.end()) throw Error(Exit::setup, fatal->message());
}

Loaded load(const Path& workspace, const os::Environment& environment, const config::ProjectTrust& trust,
            const extension::Plugins& plugins) {
  Loaded loaded = load_project(workspace, environment, trust);
  const bool project_is_on = loaded.enabled;
  const Path file = file_of(Scope::user, workspace, environment);
  try {
    if (const std::optional<std::string> text = os::read_small_file(file, MiB))
      add_file(file, *text, Scope::user, loaded);
  } catch (const Error& error) {
    loaded.problems.push_back({error.what(), mend_file, true});
  }
  if (project_is_on) give_way_to_project(loaded);
  // The shared format has no ids of its own, so its hooks keep the order in which they are written.
  std::ranges::stable_sort(loaded.hooks, {}, [](const Hook& hook) {
    return std::pair(hook.shared_format ? std::string_view() : std::string_view(hook.id), hook.scope);
  });
  add_plugins(plugins, loaded);
  // These come last, so that they judge a call as the other hooks have left it.
  Loaded required = load_required();
  std::ranges::move(required.hooks, std::back_inserter(loaded.hooks));
  std::ranges::move(required.problems, std::back_inserter(loaded.problems));
  return loaded;
}

}  // namespace zero::hooks

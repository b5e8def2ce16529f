#include "tools/path_repair.hpp"

#include <nlohmann/json.hpp>

#include "tools/lookalikes.hpp"
#include "workspace/walk.hpp"

namespace zero::tools {
namespace {

constexpr size_t most_names_compared = 5000;
constexpr size_t most_namesakes = 3;
constexpr Duration longest_namesake_search = 1s;

bool needs_existing_path(const ToolSpec& tool) {
  return tool.name == "edit_file" || (tool.effect == SideEffect::read && !tool.traits.name.empty());
}

}  // namespace

void PathRepair::before_call(const std::string& id, const ToolSpec& tool, Json& arguments) {
  const Path path = json::text(arguments, "path");
  if (!needs_existing_path(tool) || !is_missing(path)) return;
  if (const std::optional<Path> real = lookalike_of(path)) {
    arguments["path"] = real->native();
    repaired_calls_.insert(id);
  }
}

void PathRepair::after_call(const std::string& id, const ToolSpec& tool, const Json& arguments,
                            ToolOutput& output) {
  const Path path = json::text(arguments, "path");
  if (repaired_calls_.erase(id) > 0)
    output.add_note(concat("the path is really ", path, ", with another case or a look-alike character"));
  if (output.failed && needs_existing_path(tool) && is_missing(path)) output.text += hint_for(path);
}

/// What lies beyond the boundary is the tool's to refuse.
bool PathRepair::is_missing(const Path& path) {
  std::error_code absent;
  if (std::filesystem::exists(workspace_.directory() / path, absent)) return false;
  try {
    return !std::filesystem::exists(workspace_.locate(path.native(), workspace::Access::read).path, absent);
  } catch (const Error&) {
    return false;
  }
}

Strings PathRepair::names_in(const Path& directory) {
  Strings names;
  try {
    const os::Fd opened =
        workspace_.open_directory(workspace_.locate(directory.native(), workspace::Access::read));
    for (os::DirectoryEntry& entry : os::list_directory(opened, most_names_compared))
      names.push_back(std::move(entry.name));
  } catch (const Error&) {
    // A directory that can't be listed has nothing to suggest.
  }
  return names;
}

std::optional<Path> PathRepair::lookalike_of(const Path& path) {
  Path found;
  for (const Path& part : path) {
    Strings names{part};
    if (is_missing(found / part)) {
      names = names_in(found);
      const std::string key = lookalike_key(part.native());
      std::erase_if(names, [&](const std::string& name) { return lookalike_key(name) != key; });
    }
    if (names.size() != 1) return std::nullopt;
    found /= names[0];
  }
  return found;
}

std::string PathRepair::hint_for(const Path& path) {
  const std::string lowered = lowercase(path.filename().native());
  Strings namesakes;
  walk(workspace_, workspace_.locate(".", workspace::Access::read), {.max_time = longest_namesake_search},
       [&](const workspace::WalkEntry& entry) {
         if (lowercase(entry.location.path.filename().native()) == lowered)
           namesakes.push_back(entry.location.shown);
         return namesakes.size() < most_namesakes;
       });
  if (!namesakes.empty()) return "; there is " + join(namesakes, ", ");
  Path missing = path;
  while (is_missing(missing.parent_path())) missing = missing.parent_path();
  return spelling_hint(missing.filename().native(), names_in(missing.parent_path()));
}

}  // namespace zero::tools

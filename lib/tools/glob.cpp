#include "base/wildcard.hpp"
#include "tools/builtin.hpp"
#include "tools/lookalikes.hpp"
#include "tools/search_output.hpp"

namespace zero::tools {
namespace {

constexpr int64_t default_limit = 100;

/// Splits "../lib/**/*.c" into the directory to start from and the pattern beneath it. That spares walking
/// the rest of a large tree, and reaches a directory that is ignored, linked or outside.
std::pair<std::string, std::string> split_at_first_wildcard(const std::string& pattern) {
  const size_t slash = pattern.rfind('/', std::min(pattern.find_first_of("*?[{\\"), pattern.size() - 2));
  if (slash == npos) return {"", pattern};
  return {pattern.substr(0, slash + 1), pattern.substr(slash)};
}

using PathTest = std::function<bool(std::string_view relative)>;

/// Nothing if the whole tree was seen and no path passes.
std::optional<ToolOutput> find_paths(Context& context, const Json& arguments, const Path& start,
                                     const PathTest& is_wanted) {
  const workspace::Location directory =
      context.workspace.locate((json::text(arguments, "cwd") / start).native(), workspace::Access::read);
  if (std::error_code absent; !std::filesystem::exists(directory.path, absent)) return std::nullopt;
  const int64_t limit = json::count(arguments, "limit");
  const bool with_directories = json::flag(arguments, "include_dirs");
  SearchOutput findings(limit > 0 ? limit : default_limit, context.max_output);
  const workspace::WalkReport report =
      walk(context.workspace, directory, {}, [&](const workspace::WalkEntry& entry) {
        const bool is_directory = entry.type == os::EntryType::directory;
        if ((is_directory && !with_directories) || !is_wanted(entry.relative)) return true;
        return findings.add(concat(entry.location.shown, is_directory ? "/" : ""));
      });
  if (findings.is_empty() && !report.hit_bound && report.unreadable_directories == 0) return std::nullopt;
  return std::move(findings).finish(report, {}, "raise limit or narrow the pattern");
}

ToolOutput glob(Context& context, const Json& arguments) {
  const std::string& whole = json::text(arguments, "pattern");
  const auto [start, pattern] = split_at_first_wildcard(whole);
  const GlobPattern wanted(pattern);
  if (auto found =
          find_paths(context, arguments, start, [&](std::string_view path) { return wanted.matches(path); }))
    return std::move(*found);

  // Brackets may be part of a name, as in app/[id]/page.tsx, and the pattern may start in the wrong
  // directory.
  const std::string key = lookalike_key(whole.starts_with("./") ? whole.substr(2) : whole);
  const GlobPattern anywhere("**/" + key);
  const GlobPattern literal("**/" + replace_all(key, "[", "[[]"));
  std::optional<ToolOutput> near = find_paths(context, arguments, "", [&](std::string_view path) {
    const std::string folded = lookalike_key(path);
    return anywhere.matches(folded) || literal.matches(folded);
  });
  if (!near) {
    // This throws if the directory is missing, which says more than an empty list.
    context.workspace.open_directory(context.workspace.locate(
        (Path(json::text(arguments, "cwd")) / start).native(), workspace::Access::read));
    return {"[nothing found]\n"};
  }
  near->text.insert(
      0,
      "[nothing matches the pattern as it is; this matches it literally, in another case or further down]\n");
  return std::move(*near);
}

}  // namespace

Tool glob_tool(Context& context) {
  return {{"glob", "Find files by a pattern such as src/**/*.{c,h}. Honours .gitignore.",
           R"({"properties": {"pattern": {"type": "string"}, "cwd": {"type": "string"},
                              "limit": {"type": "integer", "maximum": 1000}, "include_dirs": {"type": "boolean"}},
               "required": ["pattern"]})",
           SideEffect::read},
          std::bind_front(glob, std::ref(context))};
}

}  // namespace zero::tools

#include "base/wildcard.hpp"
#include "tools/builtin.hpp"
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

ToolOutput glob(Context& context, const Json& arguments) {
  const auto [start, pattern] = split_at_first_wildcard(json::text(arguments, "pattern"));
  const GlobPattern wanted(pattern);
  const workspace::Location directory = context.workspace.locate(
      (Path(json::text(arguments, "cwd")) / start).native(), workspace::Access::read);
  const int64_t limit = json::count(arguments, "limit");
  const bool with_directories = json::flag(arguments, "include_dirs");
  SearchOutput findings(limit > 0 ? limit : default_limit, context.max_output);
  const workspace::WalkReport report =
      walk(context.workspace, directory, {}, [&](const workspace::WalkEntry& entry) {
        const bool is_directory = entry.type == os::EntryType::directory;
        if ((is_directory && !with_directories) || !wanted.matches(entry.relative)) return true;
        return findings.add(concat(entry.location.shown, is_directory ? "/" : ""));
      });
  return std::move(findings).finish(report, {}, "raise limit or narrow the pattern");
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

#include "tools/builtin.hpp"
#include "tools/search_output.hpp"

namespace zero::tools {
namespace {

constexpr size_t max_entries = 1000;

ToolOutput list_directory(Context& context, const Json& arguments) {
  const workspace::Location directory =
      context.workspace.locate(json::text(arguments, "path"), workspace::Access::read);
  const size_t depth =
      std::max<int64_t>(1, json::count(arguments, "max_depth", json::flag(arguments, "recursive") ? 2 : 1));
  SearchOutput findings(max_entries, context.max_output);
  const auto add = [&](const workspace::WalkEntry& entry) {
    const bool is_secret = entry.location.is_closed ||
                           context.workspace.secrets().hidden().stand_ins.contains(entry.location.path);
    const std::string_view mark = entry.type == os::EntryType::directory ? "/"
                                  : entry.type == os::EntryType::link    ? " (link)"
                                                                         : "";
    return findings.add(concat(entry.relative, mark, is_secret ? " (secret)" : ""));
  };
  // One directory is shown as it is. Beneath it, ignored directories would crowd out the rest.
  const workspace::WalkReport report =
      walk(context.workspace, directory, {.max_depth = depth, .honour_gitignore = depth > 1}, add);
  return std::move(findings).finish(report, {}, "list a smaller directory, or use glob");
}

}  // namespace

Tool list_directory_tool(Context& context) {
  return {{"list_directory", "List a directory.",
           R"({"properties": {"path": {"type": "string"}, "recursive": {"type": "boolean"},
                              "max_depth": {"type": "integer", "maximum": 5}}})",
           SideEffect::read},
          std::bind_front(list_directory, std::ref(context))};
}

}  // namespace zero::tools

#include "tools/builtin.hpp"
#include "tools/changes.hpp"
#include "tools/edit_report.hpp"
#include "tools/text_edit.hpp"

namespace zero::tools {
namespace {

void plan_edit(Changes& changes, const Json& arguments, const mask::Masker& masker) {
  FileChange& file = changes.open_existing(json::text(arguments, "path"));
  const std::string& from = json::text(arguments, "old_string");
  const std::string& to = json::text(arguments, "new_string");
  try {
    file.content =
        changes.unmasker().edited(*file.content, from, to, [&](std::string_view content, const View& view) {
          return replace_text(content, from, to, json::flag(arguments, "replace_all"), view);
        });
  } catch (const NoUniqueMatch& error) {
    throw Error(concat(error.what(), file.is_unseen_version ? ". It has changed since you read it" : "",
                       nearest_lines(*file.content, from, masker)));
  }
}

}  // namespace

Tool edit_file_tool(Context& context) {
  return {
      {"edit_file",
       "Replace old_string, which must occur once unless replace_all is set. Leave out the line numbers. It "
       "shows the changed lines.",
       R"({"properties": {"path": {"type": "string"}, "old_string": {"type": "string"}, "new_string": {"type": "string"},
                              "replace_all": {"type": "boolean"}},
               "required": ["path", "old_string", "new_string"]})",
       SideEffect::write},
      [&context](const Json& arguments) {
        return Changes::make(
            context, [&](Changes& changes) { plan_edit(changes, arguments, context.masker); },
            Changes::Scope::unique_text);
      }};
}

}  // namespace zero::tools

#include "tools/builtin.hpp"
#include "tools/changes.hpp"
#include "tools/text_edit.hpp"

namespace zero::tools {
namespace {

ToolOutput edit_file(Context& context, const Json& arguments) {
  Changes changes(context);
  FileChange& file = changes.open_existing(json::text(arguments, "path"));
  file.content = replace_text(*file.content, json::text(arguments, "old_string"),
                              json::text(arguments, "new_string"), json::flag(arguments, "replace_all"));
  return changes.commit();
}

}  // namespace

Tool edit_file_tool(Context& context) {
  return {
      {"edit_file",
       "Replace old_string, which must occur once unless replace_all is set. Leave out the line numbers.",
       R"({"properties": {"path": {"type": "string"}, "old_string": {"type": "string"}, "new_string": {"type": "string"},
                              "replace_all": {"type": "boolean"}},
               "required": ["path", "old_string", "new_string"]})",
       SideEffect::write},
      std::bind_front(edit_file, std::ref(context))};
}

}  // namespace zero::tools

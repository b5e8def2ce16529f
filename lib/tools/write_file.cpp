#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "base/utf8.hpp"
#include "tools/builtin.hpp"
#include "tools/changes.hpp"
#include "tools/text_edit.hpp"

namespace zero::tools {
namespace {

/// The model saw an escape in place of each stray byte, and would write that back as text.
bool spells_out_stray_bytes(std::string_view old_content, std::string_view content) {
  std::set<char> strays;
  for (size_t at = 0; (at = utf8::find_stray(old_content)) != npos; old_content.remove_prefix(at + 1))
    strays.insert(old_content[at]);
  return std::ranges::any_of(strays, [&](char byte) {
    return contains(content, utf8::escape_of(byte)) || contains(content, "\uFFFD");
  });
}

void plan_write(Changes& changes, const SeenFiles& seen, const Json& arguments) {
  FileChange& file = changes.open(json::text(arguments, "path"));
  const std::string& name = file.location.shown;
  const std::string& content = json::text(arguments, "content");
  // Other agents have no such argument, so a model that has read the file needn't give it.
  const Json& overwrite = json::member(arguments, "overwrite");
  if (file.original && (overwrite.is_null() ? !seen.has_seen(file.location.path) : overwrite == false))
    throw Error(name + " exists; use edit_file, or read it and set overwrite");
  if (!file.old_content.empty() && !seen.has_seen(file.location.path)) {
    throw Error(concat("read ", name, " before you overwrite it"));
  }
  if (spells_out_stray_bytes(file.old_content, content)) {
    throw Error(name + " is not UTF-8, and this would lose its other characters; use edit_file");
  }
  const std::string& known = file.seen_content ? *file.seen_content : file.old_content;
  file.content = changes.unmasker().replaced(known, in_style_of(known, content));
}

}  // namespace

Tool write_file_tool(Context& context) {
  return {
      {"write_file", "Create a file and its directories. To replace a file, read_file it first.",
       R"({"properties": {"path": {"type": "string"}, "content": {"type": "string"}, "overwrite": {"type": "boolean"}},
               "required": ["path", "content"]})",
       SideEffect::write},
      [&context](const Json& arguments) {
        return Changes::make(
            context, [&](Changes& changes) { plan_write(changes, context.seen, arguments); },
            Changes::Scope::whole_file);
      }};
}

}  // namespace zero::tools

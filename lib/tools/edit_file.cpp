#include <algorithm>
#include <nlohmann/json.hpp>

#include "tools/builtin.hpp"
#include "tools/changes.hpp"
#include "tools/edit_report.hpp"
#include "tools/text_edit.hpp"

namespace zero::tools {
namespace {

void apply_edit(const Json& edit, FileChange& file, Changes& changes, const mask::Masker& masker) {
  const std::string& from = json::text(edit, "old_string");
  const std::string& to = json::text(edit, "new_string");
  try {
    file.content =
        changes.unmasker().edited(*file.content, from, to, [&](std::string_view content, const View& view) {
          return replace_text(content, from, to, json::flag(edit, "replace_all"), view);
        });
  } catch (const NoUniqueMatch& error) {
    throw Error(concat(error.what(), file.is_unseen_version ? ". It has changed since you read it" : "",
                       nearest_lines(*file.content, from, masker)));
  }
}

ToolOutput edit_file(Context& context, const Json& arguments) {
  const bool has_list = !json::items(arguments, "edits").empty();
  Json edits = has_list ? arguments["edits"] : Json::array();
  const auto pair_of = [](const Json& edit) {
    return Strings{json::text(edit, "old_string"), json::text(edit, "new_string")};
  };
  const Strings own = pair_of(arguments);
  // Beside a list, the pair that the schema requires may be blank, a copy from the list, or one more edit.
  const auto is_copy = [&](const Json& edit) { return pair_of(edit) == own; };
  if (!has_list || (own != Strings(2) && std::none_of(edits.begin(), edits.end(), is_copy)))
    edits.insert(edits.begin(), arguments);
  const auto plan = [&](Changes& changes) {
    FileChange& file = changes.open_existing(json::text(arguments, "path"));
    for (size_t index = 0; index < edits.size(); ++index) {
      try {
        apply_edit(edits[index], file, changes, context.masker);
      } catch (const Refusal&) {
        throw;
      } catch (const Error& error) {
        throw Error(concat(has_list ? concat("nothing was changed, since in edit ", index + 1, " ") : "",
                           error.what()));
      }
    }
  };
  const bool replaces_all = std::any_of(edits.begin(), edits.end(),
                                        [](const Json& edit) { return json::flag(edit, "replace_all"); });
  return Changes::make(context, plan,
                       replaces_all ? Changes::Scope::every_match : Changes::Scope::unique_text);
}

}  // namespace

Tool edit_file_tool(Context& context) {
  return {
      {"edit_file",
       "Replace old_string, which must occur once unless replace_all is set; then make the further edits, if "
       "any. Leave out the line numbers. It shows the changed lines.",
       R"({"properties": {"path": {"type": "string"}, "old_string": {"type": "string"}, "new_string": {"type": "string"},
                              "replace_all": {"type": "boolean"},
                              "edits": {"type": "array", "items": {"type": "object", "properties": {"old_string": {"type": "string"},
                                        "new_string": {"type": "string"}, "replace_all": {"type": "boolean"}},
                                        "required": ["old_string", "new_string"]}}},
               "required": ["path", "old_string", "new_string"]})",
       SideEffect::write},
      std::bind_front(edit_file, std::ref(context))};
}

}  // namespace zero::tools

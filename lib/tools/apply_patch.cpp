#include <algorithm>

#include "base/utf8.hpp"
#include "tools/builtin.hpp"
#include "tools/changes.hpp"
#include "tools/edit_report.hpp"
#include "tools/patch.hpp"

namespace zero::tools {
namespace {

/// The text that is nearest to the first hunk whose old lines are not there once.
std::string hint_for(std::string_view content, const FilePatch& patch, const mask::Masker& masker) {
  for (const Hunk& hunk : patch.hunks) {
    std::string sought;
    for (const HunkLine& line : hunk.lines) sought += line.kind == '+' ? "" : line.text + '\n';
    try {
      apply_hunks(content, {hunk});
    } catch (const Error&) {
      return nearest_lines(content, sought, masker);
    }
  }
  return "";
}

std::string patched(const FileChange& file, const FilePatch& patch, Unmasker& unmasker,
                    const mask::Masker& masker) {
  std::string sought;
  std::string written;
  for (const Hunk& hunk : patch.hunks) {
    for (const std::string& anchor : hunk.anchors) sought += anchor + '\n';
    for (const HunkLine& line : hunk.lines) (line.kind == '+' ? written : sought) += line.text + '\n';
  }
  try {
    return unmasker.edited(
        file.content.value_or(""), sought, written,
        [&](std::string_view content, const View& view) { return apply_hunks(content, patch.hunks, view); });
  } catch (const Refusal&) {
    throw;
  } catch (const Error& error) {
    throw Error(concat(file.location.shown, ": ", error.what(), "; nothing was changed",
                       hint_for(file.content.value_or(""), patch, masker)));
  }
}

/// `directory` may be relative to the workspace.
void apply(const FilePatch& patch, const Context& context, const Path& directory, Changes& changes) {
  const Path from = directory / patch.from;
  FileChange* source = patch.from.empty() ? nullptr : &changes.open_existing(from.native());
  FileChange* target = patch.to.empty() ? nullptr : &changes.open((directory / patch.to).native());
  if (!source && !target) throw Error("the patch has a file with no name");
  if (target && target != source && target->content) throw Error(target->location.shown + " exists already");

  std::string content = patched(source ? *source : *target, patch, changes.unmasker(), context.masker);
  if (!target && !patch.hunks.empty() && !utf8::without_bom(content).empty()) {
    throw Error(source->location.shown + " has more lines than the patch deletes");
  }
  if (source && source != target) {
    // Writing goes through a link, but removing its target is not what deleting a link means.
    if (std::filesystem::is_symlink(context.workspace.directory() / from))
      throw Error(patch.from + " is a link; remove or move it with the shell");
    source->content.reset();
  }
  if (!target) return;
  target->content = std::move(content);
  if (patch.executable) target->executable = patch.executable;
  if (source != target) target->moved_from = source;
}

ToolOutput apply_patch(Context& context, const Json& arguments) {
  const std::vector<FilePatch> patches = parse_patch(json::text(arguments, "patch"));
  const auto plan = [&](Changes& changes) {
    for (const FilePatch& patch : patches) apply(patch, context, json::text(arguments, "cwd"), changes);
  };
  const bool counts_lines = std::ranges::any_of(patches, [](const FilePatch& patch) {
    return std::ranges::any_of(patch.hunks, [](const Hunk& hunk) { return hunk.position.has_value(); });
  });
  return Changes::make(context, plan, counts_lines ? Changes::Scope::lines : Changes::Scope::unique_text);
}

}  // namespace

Tool apply_patch_tool(Context& context) {
  return {
      {"apply_patch",
       "Change, add, move or delete files, all or none, with a unified diff or a *** Begin Patch block.",
       R"({"properties": {"patch": {"type": "string"}, "cwd": {"type": "string"}}, "required": ["patch"]})",
       SideEffect::write},
      std::bind_front(apply_patch, std::ref(context))};
}

}  // namespace zero::tools

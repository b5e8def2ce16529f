#include <algorithm>
#include <nlohmann/json.hpp>

#include "attach/attachment.hpp"
#include "base/utf8.hpp"
#include "sandbox/intent.hpp"
#include "tools/builtin.hpp"
#include "workspace/resolve.hpp"
#include "workspace/secret_names.hpp"

namespace zero::attach {
namespace {

constexpr size_t max_instructions_shown = 32 * KiB;
constexpr size_t max_instructions_read = MiB;

bool is_there(const Path& path) {
  std::error_code absent;
  return std::filesystem::exists(std::filesystem::symlink_status(path, absent));
}

/// AGENTS.md, or where there is none, the file that Claude Code reads.
std::optional<Path> instructions_in(const Path& directory) {
  for (const char* name : {"AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md"}) {
    if (is_there(directory / name)) return directory / name;
  }
  return std::nullopt;
}

/// Puts the user's ZERO.md and the project's instructions in the system prompt. Those of a directory below
/// the workspace come with the result of the first call that touches it.
class InstructionsAttachment : public Attachment {
 public:
  explicit InstructionsAttachment(const RunContext& run) : run_(run), workspace_(run.context.workspace) {}

  std::string_view topic() const override { return "instructions"; }
  std::string briefing() const override { return briefing_; }

  void learn_tools(const std::vector<ToolSpec>& /*available*/) override {
    const Path& top = workspace_.directory();
    const Path& config = run_.setup.directories.config;
    if (const Path users = config / "ZERO.md";
        !config.empty() && !run_.plan.options.impersonal && is_there(users))
      briefing_ += section(users, [&] { return os::read_small_file(users, max_instructions_read); });
    Path above = workspace::checkout_top(top).value_or(top);
    for (const std::string& name : split(top.native().substr(above.native().size()), "/")) {
      if (const std::optional<Path> file = instructions_in(above)) briefing_ += section_from_above(*file);
      above /= name;
    }
    for (const Path& file : {instructions_in(top).value_or(""), top / "ZERO.md", top / ".zero/AGENTS.md"}) {
      if (is_there(file)) briefing_ += section_from_workspace(file, in_prompt_);
    }
  }

  void after_call(const std::string& /*id*/, const ToolSpec& tool, const Json& arguments,
                  ToolOutput& output) override {
    const Path& top = workspace_.directory();
    std::vector<Path> touched(output.changed_files.begin(), output.changed_files.end());
    if (tools::reaches_shell(tool.name)) {
      const Path start = (top / tools::directory_of_script(arguments)).lexically_normal();
      const sandbox::Intent intent({"sh", "-c", tools::script_of(tool.name, arguments)}, start, "");
      touched = intent.paths;
      for (const std::string& word : intent.words) {
        if (std::error_code absent; std::filesystem::is_directory(start / word, absent))
          touched.push_back(start / word);
      }
    } else if (!tool.traits.name.empty() && !output.failed) {
      touched.emplace_back(json::text(arguments, arguments.contains("cwd") ? "cwd" : "path"));
    }
    for (const Path& path : touched) add_those_above((top / path).lexically_normal(), output);
  }

  /// What came with a result may have left the conversation with it.
  void emit(const Event& event) override {
    if (std::holds_alternative<event::Compacted>(event)) in_results_.clear();
  }

 private:
  void add_those_above(const Path& path, ToolOutput& output) {
    const Path& top = workspace_.directory();
    if (!is_within(path, top)) return;
    in_results_.insert(in_prompt_.begin(), in_prompt_.end());
    Path directory = top;
    for (const std::string& name : split(path.native().substr(top.native().size()), "/")) {
      directory /= name;
      if (workspace::is_dependency_directory(top, workspace_.shown(directory))) return;
      const std::optional<Path> file = instructions_in(directory);
      const std::string text = file && *file != path ? section_from_workspace(*file, in_results_) : "";
      output.text += text;
      output.holds_instructions |= !text.empty();
    }
  }

  /// A repository's file may be a link to anything, so it is read through the boundary like any other.
  std::string section_from_workspace(const Path& file, std::set<Path>& given, bool is_imported = false) {
    if (!given.insert(file).second) return "";
    const std::string name = workspace_.shown(file);
    std::string text = section(name, [&]() -> std::optional<std::string> {
      const workspace::Location location = workspace_.locate(name, workspace::Access::read);
      // Tools may read further, but a checkout must not put the user's other files in every prompt.
      const auto holds_it = [&](const workspace::Root& root) { return is_within(location.path, root.path); };
      if (std::ranges::none_of(workspace_.roots(), holds_it))
        throw Error("it is a link outside the workspace");
      if (location.path != file && !given.insert(location.path).second) return std::nullopt;
      const workspace::OpenFile opened = workspace_.open(location);
      return os::read_at(opened.fd, 0, std::min<size_t>(opened.status.st_size, max_instructions_read), name);
    });
    if (!is_imported && file.filename() != "CLAUDE.md") return text;
    // There, a word such as @docs/style.md brings that file along.
    for (const std::string& word : split(text, " \t\n")) {
      if (!word.starts_with('@') || !word.ends_with(".md") || text.size() > max_instructions_shown) continue;
      const Path other = (file.parent_path() / word.substr(1)).lexically_normal();
      if (is_within(other, workspace_.directory()) && is_there(other))
        text += section_from_workspace(other, given, true);
    }
    return text;
  }

  /// Above the workspace there is no boundary to ask, so only a plain file will do.
  std::string section_from_above(const Path& file) const {
    return section(file, [&] {
      if (workspace::resolve(file).path != file) throw Error("it is a link outside the workspace");
      return os::read_small_file(file, max_instructions_read);
    });
  }

  std::string section(const std::string& name,
                      const std::function<std::optional<std::string>()>& read) const {
    std::string content;
    try {
      content = replace_all(utf8::without_bom(read().value_or("")), "\r\n", "\n");
      if (contains(content, std::string_view("\0", 1))) throw Error("it is not text in UTF-8");
      content = run_.setup.masker.mask(utf8::escaped(content));
    } catch (const Error& error) {
      run_.setup.warn(concat("leaving out ", name, ": ", error.what()));
      return "";
    }
    if (content.size() > max_instructions_shown) {
      run_.setup.warn(
          concat(name, " is over ", max_instructions_shown / KiB, " KiB, so the model is given its start"));
      const std::string_view start = utf8::head(content, max_instructions_shown);
      content =
          concat(start.substr(0, start.find_last_of(" \n")), "\n[truncated: read the file for the rest]");
    }
    return trim(content).empty() ? "" : concat("\n\nInstructions from ", name, ":\n", trim(content), "\n");
  }

  RunContext run_;
  workspace::Workspace& workspace_;
  std::string briefing_;
  std::set<Path> in_prompt_;
  std::set<Path> in_results_;
};

}  // namespace

std::unique_ptr<Attachment> attach_instructions(const RunContext& run) {
  return !run.plan.serves_mcp ? std::make_unique<InstructionsAttachment>(run) : nullptr;
}

}  // namespace zero::attach

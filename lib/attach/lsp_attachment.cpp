#include <algorithm>
#include <nlohmann/json.hpp>

#include "attach/language_servers.hpp"
#include "attach/lsp_targets.hpp"
#include "base/utf8.hpp"
#include "os/signals.hpp"
#include "tools/changes.hpp"
#include "tools/masked_text.hpp"
#include "tools/text_edit.hpp"
#include "workspace/walk.hpp"

namespace zero::attach {
namespace {

constexpr size_t most_findings_shown = 100;
constexpr size_t most_new_errors_shown = 10;
constexpr size_t longest_finding = 200;
constexpr size_t most_mentioning_files = 30;
constexpr size_t most_files_searched_for_name = 5000;

/// Offers lsp_navigate and, with --self-correct, adds the errors that an edit brought to its result.
class LspAttachment : public Attachment {
 public:
  explicit LspAttachment(const RunContext& run) : run_(run), servers_(run) {
    if (!run.plan.self_corrects) return;
    run.context.after_change = [this](const tools::FileChange& change) {
      if (change.content)
        edits_[change.location.path] = {change.original ? std::optional(change.old_content) : std::nullopt,
                                        *change.content};
    };
  }

  std::vector<Tool> tools() override {
    return {
        {{"lsp_navigate",
          "Ask a language server about a symbol that the file at path defines or uses. Give its name as "
          "query, with line if it stands there in several senses; or give line and character, from 1. For "
          "workspace_symbol, path is any file of the language.",
          R"({"properties": {"op": {"type": "string", "enum": ["definition", "references", "implementation", "workspace_symbol"]},
                  "path": {"type": "string"}, "query": {"type": "string"}, "line": {"type": "integer", "minimum": 0},
                  "character": {"type": "integer", "minimum": 0}}, "required": ["op", "path"]})",
          SideEffect::read, true},
         std::bind_front(&LspAttachment::navigate, this)}};
  }

  void after_call(const std::string& /*id*/, const ToolSpec& tool, const Json& /*arguments*/,
                  ToolOutput& output) override {
    if (tool.effect > SideEffect::read) servers_.expire();
    std::map<LanguageServers::Running*, Edits> by_server;
    for (auto& [file, edit] : std::exchange(edits_, {})) {
      LanguageServers::Running* running = servers_.server_for(file);
      if (running && running->fault.empty()) by_server[running][file] = std::move(edit);
    }
    for (const auto& group : by_server) {
      try {
        servers_.use(*group.first, [&](os::Deadline deadline) {
          output.text += new_errors(*group.first, group.second, deadline);
        });
      } catch (const Error& error) {
        output.add_note(concat("the change is made but not checked, since ", error.what()));
      }
    }
  }

  void emit(const Event& event) override {
    if (!std::holds_alternative<event::RunEnded>(event)) return;
    const os::TimeLimitPause pause;
    servers_.shut_down();
  }

 private:
  struct Edit {
    std::optional<std::string> before;
    std::string after;
  };
  using Edits = std::map<Path, Edit>;

  ToolOutput navigate(const Json& arguments) {
    workspace::Workspace& workspace = run_.context.workspace;
    workspace::Location location = workspace.locate(json::text(arguments, "path"), workspace::Access::read);
    if (std::error_code absent; std::filesystem::is_directory(location.path, absent)) {
      const std::optional<workspace::Location> file =
          served_file_with(json::text(arguments, "query"), location);
      if (!file) return {"No file there that a language server reads has that name. Use grep."};
      location = *file;
    }
    workspace.open(location);
    LanguageServers::Running* running = servers_.server_for(location.path);
    if (!running) return {"No language server is installed for such a file. Use grep."};
    if (!running->fault.empty()) return {concat("Use grep, since ", running->fault, ".")};
    const std::optional<std::string> content = servers_.content_of(location.path);
    if (!content) throw Error(location.shown + " is too large for a language server; use grep");
    const std::string& operation = json::text(arguments, "op");
    const bool seeks_symbol = operation == "workspace_symbol";
    const std::vector<Target> targets = seeks_symbol
                                            ? std::vector{Target{.name = json::text(arguments, "query")}}
                                            : targets_in(location.path, *content, arguments);
    const std::string& name = targets.front().name;
    ToolOutput output;
    servers_.use(*running, [&](os::Deadline deadline) {
      lsp::Client& client = *running->client;
      servers_.catch_up(*running);
      client.set_content(location.path, *content);
      const bool has_all = open_files_that_mention(name, *running);
      const bool is_indexed = client.await_index(deadline);
      const lsp::Findings findings =
          seeks_symbol ? client.symbols(name, deadline) : locations_of(targets, operation, client, deadline);
      output.text = concat(count_of(findings.size(), "result"), "\n", listed(findings, most_findings_shown));
      output.truncated = findings.size() > most_findings_shown;
      if (!is_indexed) output.add_note("the server is still indexing, so there may be more");
      if (is_indexed && !has_all && operation != "definition")
        output.add_note("a server with no index of the project may miss some; grep finds all");
    });
    return output;
  }

  std::optional<workspace::Location> served_file_with(std::string_view query,
                                                      const workspace::Location& directory) {
    std::optional<workspace::Location> found;
    walk(run_.context.workspace, directory, {}, [&](const workspace::WalkEntry& entry) {
      const Path& file = entry.location.path;
      // Documents that mention the name would pick a server that knows no symbols.
      if (entry.type == os::EntryType::file &&
          !is_one_of(file.extension().native(), ".json .yaml .yml .html") && servers_.server_for(file) &&
          contains(servers_.content_of(file).value_or(""), name_in(query)))
        found = entry.location;
      return !found;
    });
    return found;
  }

  /// Without a build database, a server such as clangd knows only the files that it is given. Returns whether
  /// it now has all that may matter.
  bool open_files_that_mention(const std::string& name, LanguageServers::Running& running) const {
    size_t searched = 0;
    size_t opened = 0;
    for (const auto& [file, version] : running.files) {
      if (name.empty() || running.client->has_content_for(file)) continue;
      if (++searched > most_files_searched_for_name) return false;
      const std::string content = servers_.content_of(file).value_or("");
      if (!contains(content, name)) continue;
      if (++opened > most_mentioning_files) return false;
      running.client->set_content(file, content);
    }
    return true;
  }

  /// An edit moves the lines below it, so errors are told apart by their file and their words.
  std::string new_errors(LanguageServers::Running& running, const Edits& edits, os::Deadline deadline) {
    lsp::Client& client = *running.client;
    std::set<Path> files;
    for (const auto& [file, edit] : edits) {
      files.insert(file);
      if (edit.before) client.set_content(file, *edit.before);
    }
    servers_.catch_up(running, files);
    std::multiset<std::pair<Path, std::string>> known;
    for (lsp::Finding& error : client.errors(deadline))
      known.emplace(error.position.file, std::move(error.text));
    for (const auto& [file, edit] : edits) {
      if (!edit.before) client.note(file, lsp::FileEvent::created);
      client.set_content(file, edit.after);
    }
    lsp::Findings errors = client.errors(deadline);
    std::erase_if(errors, [&](const lsp::Finding& error) {
      return !known.extract({error.position.file, error.text}).empty();
    });
    for (lsp::Finding& error : errors) error.text.insert(0, "error: ");
    return errors.empty()
               ? ""
               : concat("[", running.server.command.front(), " finds ", count_of(errors.size(), "new error"),
                        "]\n", listed(errors, most_new_errors_shown));
  }

  /// Each as path:line:column, with its own text or else that of its line.
  std::string listed(const lsp::Findings& findings, size_t most) const {
    std::string text;
    Path file;
    std::string content;
    std::vector<tools::Line> lines;
    for (const auto& [position, words] : std::span(findings).first(std::min(most, findings.size()))) {
      if (position.file != file) {
        file = position.file;
        content = servers_.content_of(file).value_or("");
        lines = tools::lines_of(utf8::without_bom(content));
      }
      const std::string_view line = position.line < std::ssize(lines) ? lines[position.line].text : "";
      const std::string shown = words.empty() ? tools::MaskedText(content, run_.setup.masker).show(trim(line))
                                              : run_.setup.masker.mask(words);
      text += concat(run_.context.workspace.shown(position.file), ":", position.line + 1, ":",
                     column_of(position, line), ": ", utf8::one_line(shown, longest_finding), "\n");
    }
    return findings.size() > most ? concat(text, "[truncated: ", findings.size() - most, " more]\n") : text;
  }

  RunContext run_;
  LanguageServers servers_;
  Edits edits_;  ///< of the call that runs
};

}  // namespace

std::unique_ptr<Attachment> attach_lsp(const RunContext& run) {
  return !run.plan.serves_mcp ? std::make_unique<LspAttachment>(run) : nullptr;
}

}  // namespace zero::attach

#include "lsp/client.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/utf8.hpp"
#include "lsp/servers.hpp"
#include "mcp/files.hpp"

namespace zero::lsp {
namespace {

/// A server needn't report on a file whose errors are as they were.
constexpr Duration longest_wait_for_report = 3s;
/// Some report twice, first on the syntax and then on the types.
constexpr Duration quiet_after_report = 300ms;
constexpr Duration time_to_shut_down = 500ms;
constexpr int content_modified = -32801;

constexpr std::string_view client_capabilities = R"({
  "window": {"workDoneProgress": true},
  "workspace": {"configuration": true, "didChangeWatchedFiles": {"dynamicRegistration": true}, "symbol": {}},
  "textDocument": {"synchronization": {"didSave": true}, "publishDiagnostics": {"versionSupport": true},
                   "definition": {}, "references": {}, "implementation": {}}})";

constexpr std::string_view symbol_kinds =
    "file module namespace package class method property field constructor enum interface function variable "
    "constant string number boolean array object key null member struct event operator parameter";

std::string uri_of(const Path& file) {
  return mcp::uri_of(file.native());
}

Path file_of(const std::string& uri) {
  return mcp::path_of_uri(uri).value_or(uri);
}

Position position_at(const Path& file, const Json& range) {
  const Json& start = json::member(range, "start");
  return {file, json::count(start, "line"), json::count(start, "character")};
}

/// It takes a Location or a LocationLink.
Position position_in(const Json& location) {
  return location.contains("targetUri")
             ? position_at(file_of(json::text(location, "targetUri")),
                           json::member(location, "targetSelectionRange"))
             : position_at(file_of(json::text(location, "uri")), json::member(location, "range"));
}

Json document_named(const Path& file) {
  return {{"textDocument", {{"uri", uri_of(file)}}}};
}

}  // namespace

Client::Client(const Launch& launch, const Path& root, os::Deadline deadline)
    : connection_(launch, std::bind_front(&Client::hear, this)) {
  const Json folder{{"uri", uri_of(root)}, {"name", root.filename().native()}};
  // It is given no process id to watch, since in the sandbox it can't see ours.
  const Json greeting = result_of("initialize",
                                  {{"processId", nullptr},
                                   {"rootUri", uri_of(root)},
                                   {"workspaceFolders", Json::array({folder})},
                                   {"capabilities", json::parse(client_capabilities)}},
                                  deadline);
  finds_declarations_ = json::flag(json::member(greeting, "capabilities"), "declarationProvider");
  connection_.notify("initialized", Json::object());
}

void Client::set_content(const Path& file, const std::string& text) {
  const auto [entry, is_new] = documents_.try_emplace(file);
  Document& document = entry->second;
  if (!is_new && document.text == text) return;
  document = {text, document.version + 1};
  Json params = document_named(file);
  params["textDocument"]["version"] = document.version;
  if (is_new) {
    params["textDocument"].update({{"languageId", language_of(file)}, {"text", utf8::without_bom(text)}});
    return connection_.notify("textDocument/didOpen", std::move(params));
  }
  params["contentChanges"] = Json::array({{{"text", utf8::without_bom(text)}}});
  connection_.notify("textDocument/didChange", std::move(params));
  // Some servers check a file, or those that include it, only when it is saved.
  connection_.notify("textDocument/didSave", document_named(file));
}

void Client::note(const Path& file, FileEvent event) {
  if (event == FileEvent::deleted && documents_.erase(file) > 0)
    connection_.notify("textDocument/didClose", document_named(file));
  if (event == FileEvent::deleted) errors_.erase(file);
  connection_.notify(
      "workspace/didChangeWatchedFiles",
      {{"changes", Json::array({{{"uri", uri_of(file)}, {"type", static_cast<int>(event)}}})}});
}

/// The protocol has no word for "I have read it", but any answer about the file shows that.
void Client::await_reading(os::Deadline deadline) {
  std::vector<int64_t> requests;
  for (auto& [file, document] : documents_) {
    if (!std::exchange(document.is_read, true))
      requests.push_back(connection_.send("textDocument/documentSymbol", document_named(file)));
  }
  for (const int64_t id : requests) connection_.await_reply(id, deadline);
}

bool Client::await_index(os::Deadline deadline) {
  await_reading(deadline);
  // Half of the time is left for the question that follows.
  return connection_.await([this] { return work_under_way_.empty(); },
                           os::Deadline::after(Duration(deadline.poll_timeout() / 2)));
}

Findings Client::errors(os::Deadline deadline) {
  await_index(deadline);
  const auto has_all_reports = [this] {
    return std::ranges::all_of(documents_, [](const auto& entry) { return entry.second.is_diagnosed; });
  };
  connection_.await(has_all_reports, deadline.or_sooner(os::Deadline::after(longest_wait_for_report)));
  while (!deadline.passed() && connection_.await([this, known = reports_] { return reports_ > known; },
                                                 os::Deadline::after(quiet_after_report)))
    continue;
  for (auto& [file, document] : documents_) document.is_diagnosed = true;
  Findings all;
  for (const auto& [file, findings] : errors_) all.insert(all.end(), findings.begin(), findings.end());
  return all;
}

Findings Client::locations(std::string_view method, const Position& position, os::Deadline deadline) {
  Json params = document_named(position.file);
  params["position"] = {{"line", position.line}, {"character", position.column}};
  if (method.ends_with("references")) params["context"] = {{"includeDeclaration", true}};
  const Json result = result_of(method, params, deadline);
  if (result.is_object()) return {{position_in(result)}};
  Findings findings;
  for (const Json& location : result) findings.push_back({position_in(location)});
  return findings;
}

Findings Client::symbols(const std::string& query, os::Deadline deadline) {
  const Strings kinds = split(symbol_kinds, " ");
  Findings findings;
  for (const Json& symbol : result_of("workspace/symbol", {{"query", query}}, deadline)) {
    const size_t kind = json::count(symbol, "kind") - 1;
    findings.push_back(
        {position_in(json::member(symbol, "location")),
         concat(kind < kinds.size() ? kinds[kind] : "symbol", " ", json::text(symbol, "name"))});
  }
  return findings;
}

void Client::shut_down() {
  const os::Deadline deadline = os::Deadline::after(time_to_shut_down);
  try {
    connection_.await_reply(connection_.send("shutdown", nullptr), deadline);
    connection_.notify("exit", nullptr);
    connection_.await([this] { return has_ended(); }, deadline);
  } catch (const ServerLost&) {
    // It has ended either way.
  }
}

Json Client::result_of(std::string_view method, const Json& params, os::Deadline deadline) {
  while (true) {
    const Json reply = connection_.await_reply(connection_.send(method, params), deadline);
    const Json& error = json::member(reply, "error");
    if (error.is_null()) return json::member(reply, "result");
    if (json::member(error, "code") != content_modified || deadline.passed())
      throw Error("the language server answered: " + utf8::one_line(json::text(error, "message"), 300));
    connection_.await([] { return false; }, os::Deadline::after(quiet_after_report));
  }
}

void Client::hear(const std::string& method, const Json& params) {
  const std::string token = json::dump(json::member(params, "token"));
  const std::string& stage = json::text(json::member(params, "value"), "kind");
  if (method == "window/workDoneProgress/create" || (method == "$/progress" && stage == "begin"))
    work_under_way_.insert(token);
  if (method == "$/progress" && stage == "end") work_under_way_.erase(token);
  if (method != "textDocument/publishDiagnostics") return;
  const Path file = file_of(json::text(params, "uri"));
  if (const auto open = documents_.find(file); open != documents_.end()) {
    const int64_t version = json::count(params, "version");
    if (version > 0 && version < open->second.version) return;
    open->second.is_diagnosed = true;
  }
  ++reports_;
  Findings& errors = errors_[file] = {};
  for (const Json& diagnostic : json::items(params, "diagnostics")) {
    if (json::count(diagnostic, "severity", 1) == 1)
      errors.push_back(
          {position_at(file, json::member(diagnostic, "range")), json::text(diagnostic, "message")});
  }
}

}  // namespace zero::lsp

#include "approval/request.hpp"

#include <nlohmann/json.hpp>

#include "approval/spec.hpp"
#include "base/enum_names.hpp"
#include "base/error.hpp"
#include "scan/unicode.hpp"
#include "shell/spelling.hpp"

namespace zero::approval {
namespace {

constexpr int64_t format_version = 1;
constexpr EnumNames<Request::Kind, 3> kind_names{"command", "tool", "spec"};
constexpr EnumNames<Request::State, 5> state_names{"pending", "approved", "denied", "withdrawn", "expired"};

constexpr std::pair<const char*, std::string Request::*> text_fields[]{
    {"id", &Request::id},
    {"input", &Request::input},
    {"tool", &Request::tool},
    {"arguments", &Request::arguments},
    {"explanation", &Request::explanation},
    {"cwd", &Request::directory},
    {"job", &Request::job},
    {"path", &Request::path},
    {"note", &Request::note},
    {"implementationSessionId", &Request::implementation},
};

/// The agent wrote this text, and must not be able to hide a part of it from the person who approves it.
std::string visible(std::string_view text) {
  std::string shown;
  for (const char c : text) {
    const bool is_control = static_cast<unsigned char>(c) < ' ' || c == '\x7f';
    shown += !is_control ? concat(c)
             : c == '\n' ? "\\n"
             : c == '\t' ? "\\t"
                         : concat("\\x", "01234567"[c >> 4], "0123456789abcdef"[c & 15]);
  }
  return scan::with_invisible_shown(shown);
}

std::string quoted_lines(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    shown += concat("  | ", visible(line.substr(0, line.size() - (line.ends_with('\n') ? 1 : 0))), "\n");
  }
  return shown;
}

std::string details_of(const Request& request) {
  if (request.kind == Request::Kind::command) {
    return concat("Runs outside the sandbox:\n  ", request.summary(), "\n",
                  request.targets.empty() ? "" : "With these variables:\n",
                  quoted_lines(join(request.targets, "\n")),
                  request.input.empty() ? "" : "With this input:\n", quoted_lines(request.input));
  }
  if (request.kind == Request::Kind::spec) {
    try {
      return concat("Carries out ", visible(request.spec_file.native()), ":\n",
                    quoted_lines(read_spec(request.spec_file)));
    } catch (const Error& error) {
      return concat(visible(error.what()), "\n");
    }
  }
  std::string text = concat("Calls ", visible(request.tool), "\n");
  const Json arguments = json::parse_or_null(request.arguments);
  for (const auto& [name, value] : arguments.items())
    text += concat(visible(name), ":\n",
                   quoted_lines(value.is_string() ? value.get<std::string>() : json::dump(value)));
  return text;
}

}  // namespace

std::string Request::summary() const {
  return visible(kind == Kind::command ? shell::quoted_words(command)
                 : kind == Kind::tool  ? concat(tool, " ", arguments)
                                       : "the spec " + spec_id());
}

std::string Request::shown() const {
  const bool is_pending = state == State::pending;
  return concat(
      "Request:   ", id, "\nStatus:    ", name_of(state), note.empty() ? "" : ": ", visible(note),
      job.empty() ? "" : "\nJob:       ", visible(job), "\nWorkspace: ", visible(directory),
      is_pending && expires ? os::format_time(*expires, "\nExpires:   %F %T UTC") : "", "\n\n",
      explanation.empty() ? "" : concat("The agent says:\n", quoted_lines(explanation), "\n"),
      details_of(*this),
      is_pending ? concat("\nzero approvals approve ", id, "\nzero approvals deny ", id, "\n") : "");
}

std::string Request::command_to_resume(const std::string& session) const {
  Strings words{"zero", "exec", "--resume", session, "-n"};
  words.insert(words.end(), flags.begin(), flags.end());
  return shell::quoted_words(words);
}

std::string_view name_of(Request::State state) {
  return state_names.of(state);
}

Json request_json(const Request& request) {
  Json object{{"version", format_version},
              {"sessionId", request.session()},
              {"kind", kind_names.of(request.kind)},
              {"status", name_of(request.state)},
              {"flags", request.flags},
              {"createdAt", os::rfc3339(request.created)}};
  for (const auto& [name, field] : text_fields) {
    if (!(request.*field).empty()) object[name] = request.*field;
  }
  if (!request.targets.empty()) object["targets"] = request.targets;
  if (!request.command.empty()) object["command"] = request.command;
  if (!request.spec_file.empty()) object["specFilePath"] = request.spec_file.native();
  if (request.expires) object["expiresAt"] = os::rfc3339(*request.expires);
  return object;
}

Request read_request(const Json& object) {
  const auto kind = kind_names.parse(json::text(object, "kind"));
  const auto state = state_names.parse(json::text(object, "status"));
  const auto created = os::parse_rfc3339(json::text(object, "createdAt"));
  if (json::count(object, "version") != format_version || !kind || !state || !created)
    throw Error("it is damaged, or was written by a later version of zero");
  Request request{.kind = *kind,
                  .spec_file = json::text(object, "specFilePath"),
                  .created = *created,
                  .expires = os::parse_rfc3339(json::text(object, "expiresAt")),
                  .state = *state};
  for (const auto& [name, field] : text_fields) request.*field = json::text(object, name);
  for (const auto& [name, list] :
       {std::pair{"command", &request.command}, {"flags", &request.flags}, {"targets", &request.targets}}) {
    for (const Json& word : json::items(object, name)) {
      if (!word.is_string()) throw Error("it is damaged");
      list->push_back(word);
    }
  }
  if (request.state == Request::State::pending && request.expires && *request.expires <= os::now())
    request.state = Request::State::expired;
  return request;
}

}  // namespace zero::approval

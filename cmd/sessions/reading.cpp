#include <nlohmann/json.hpp>
#include <set>
#include "agent/compaction_plan.hpp"
#include "base/regex.hpp"
#include "base/utf8.hpp"
#include "mask/json_strings.hpp"
#include "os/stdio.hpp"
#include "os/wait.hpp"
#include "session/message_json.hpp"
#include "session/rendering.hpp"
#include "sessions/verbs.hpp"
#include "setup/masked_messages.hpp"

namespace zero::cmd::sessions {
namespace {

constexpr size_t lines_at_each_end = 10;
constexpr size_t excerpt_margin = 50;
constexpr Duration follow_interval = 100ms;

std::optional<session::Passage> masked_passage(const session::Record& record, const SessionAccess& access) {
  std::optional<session::Passage> passage = session::passage_of(record);
  if (!passage) return std::nullopt;
  for (std::string* text : {&passage->heading, &passage->text}) *text = access.masker.mask(*text);
  return passage;
}

std::string ends_of(std::string_view text) {
  Strings lines;
  while (!text.empty()) lines.emplace_back(take_line(text));
  if (lines.size() > 2 * lines_at_each_end + 1) {
    lines[lines_at_each_end] =
        concat("[truncated: ", lines.size() - 2 * lines_at_each_end, " lines; see them with --full]\n");
    lines.erase(lines.begin() + lines_at_each_end + 1, lines.end() - lines_at_each_end);
  }
  return join(lines, "");
}

/// Without the provider's own form of a turn: its signed reasoning is stored unmasked.
void print_record(const session::Record& record, const std::string& id, const SessionAccess& access) {
  Json line = reference_to(id, record);
  line.update({{"sessionId", id}, {"payload", record.payload}});
  if (line["payload"].is_object()) line["payload"].erase("native");
  mask::mask_strings(line["payload"], access.masker);
  os::print(json::dump(line) + '\n');
}

/// Prints the raw records if there is no rendering.
Exit write_out(SessionAccess& access, const session::Rendering* rendering, bool abridged) {
  session::Summary session = access.named();
  access.learn_secrets_of(session);
  session.title = access.masker.mask(session.shown_title());
  if (rendering) os::print(rendering->start(session));
  if (rendering && rendering->answer) {
    const std::string answer = session::last_answer(access.store.directory_of(session.id));
    if (!trim(answer).empty()) os::print(rendering->answer(access.masker.mask(answer)));
  }
  session::RecordReader reader(access.store.directory_of(session.id));
  for (bool goes_on = true; goes_on;) {
    goes_on = access.arguments.has("follow") && access.store.is_running(session.id);
    reader.read([&](const session::Record& record) {
      if (!rendering) return print_record(record, session.id, access);
      std::optional<session::Passage> passage = masked_passage(record, access);
      if (passage && abridged && passage->kind != session::Passage::Kind::assistant)
        passage->text = ends_of(passage->text);
      if (passage) os::print(rendering->passage(*passage));
    });
    if (goes_on) os::sleep_for(follow_interval);
  }
  if (rendering) os::print(rendering->end);
  access.print_notes(reader.damage());
  return Exit::done;
}

std::optional<const session::Rendering*> parse_export_format(std::string_view name) {
  if (name == "md") return &session::as_markdown;
  if (name == "html") return &session::as_html;
  return name == "jsonl" ? std::optional<const session::Rendering*>(nullptr) : std::nullopt;
}

Regex search_pattern(const Arguments& arguments) {
  const std::string text = join(arguments.operands(), " ");
  if (text.empty()) throw Error(Exit::usage, "the text to search for is empty");
  try {
    return Regex("(?i)" + (arguments.has("regex")
                               ? text
                               : concat("\\Q", replace_all(text, "\\E", "\\E\\\\E\\Q"), "\\E")));
  } catch (const Error& error) {
    throw Error(Exit::usage, error.what());
  }
}

std::optional<std::string> excerpt_of(std::string_view text, const Regex& pattern) {
  const std::optional<std::string_view> match = pattern.find(text);
  if (!match) return std::nullopt;
  const auto at = static_cast<size_t>(match->data() - text.data());
  return utf8::one_line(concat(utf8::tail(text.substr(0, at), excerpt_margin),
                               utf8::head(text.substr(at), 2 * excerpt_margin + match->size())),
                        4 * excerpt_margin);
}

/// A turn's calls have records of their own.
std::optional<Message> message_in(const session::Record& record) {
  if (record.type == "tool_call") return AssistantMessage{"", {session::call_in(record.payload)}};
  if (record.type == "tool_result") return ToolResults{{session::result_in(record.payload)}};
  if (record.type != "message") return std::nullopt;
  UserMessage said = session::user_in(record.payload);
  return json::text(record.payload, "role") == "assistant" ? Message(AssistantMessage{said.text})
                                                           : Message(std::move(said));
}

}  // namespace

Exit show(const Arguments& arguments, const os::Environment& environment) {
  SessionAccess access(arguments, environment);
  return write_out(access, arguments.has("json") ? nullptr : &session::as_text, !arguments.has("full"));
}

Exit export_session(const Arguments& arguments, const os::Environment& environment) {
  SessionAccess access(arguments, environment);
  return write_out(
      access, arguments.parsed("format", parse_export_format, "jsonl, md or html").value_or(nullptr), false);
}

Exit search(const Arguments& arguments, const os::Environment& environment) {
  SessionAccess access(arguments, environment);
  const Regex pattern = search_pattern(arguments);
  access.learn_secrets_of({});
  Json hits = Json::array();
  std::set<std::string> known_workspaces;
  access.visit_selected([&](const session::Summary& session) {
    if (session.status == "unreadable") {
      access.print_notes({concat("the session ", session.id, " cannot be read; see zero sessions check")});
      return;
    }
    session::RecordReader reader(access.store.directory_of(session.id));
    reader.read([&](const session::Record& record) {
      std::optional<session::Passage> passage = masked_passage(record, access);
      if (!passage || !pattern.found_in(passage->text)) return;
      // Only a workspace with a hit is searched for its secrets.
      if (known_workspaces.insert(session.cwd).second) {
        access.learn_secrets_of(session);
        passage = masked_passage(record, access);
      }
      const std::optional<std::string> excerpt = passage ? excerpt_of(passage->text, pattern) : std::nullopt;
      if (!excerpt) return;
      hits.push_back({{"sessionId", session.id},
                      {"sequence", record.sequence},
                      {"type", record.type},
                      {"excerpt", *excerpt}});
      if (!arguments.has("json"))
        os::print(concat(session.id, " [", record.sequence, "] ",
                         utf8::one_line(passage->heading, excerpt_margin), ": ", *excerpt, "\n"));
    });
    access.print_notes(reader.damage());
  });
  access.report(hits, "");
  return hits.empty() ? Exit::failure : Exit::done;
}

Exit compact_plan(const Arguments& arguments, const os::Environment& environment) {
  SessionAccess access(arguments, environment);
  const session::Summary session = access.named();
  access.learn_secrets_of(session);
  const int64_t preserve = arguments.count("preserve-last", 0).value_or(6);
  const auto limit = static_cast<size_t>(arguments.count("max-prompt-chars", 500).value_or(8000));
  std::vector<Message> messages;
  std::vector<Json> records;
  access.print_notes(
      session::read_live_records(access.store.directory_of(session.id), [&](const session::Record& record) {
        if (std::optional<Message> message = message_in(record)) {
          setup::mask_again(*message, access.masker);  // before it is cut: half a secret is not recognised
          messages.push_back(std::move(*message));
          records.push_back(reference_to(session.id, record));
        }
      }));
  const int64_t kept = std::min(preserve, std::ssize(records));
  const std::string transcript =
      agent::transcript_of(messages, kept, limit - agent::summary_request.size() - 50);
  const std::string prompt = concat(agent::summary_request, "\n\n", transcript);
  Json plan{{"sessionId", session.id},
            {"preserveLast", preserve},
            {"compactableCount", records.size() - kept},
            {"preservedCount", kept},
            {"compactableEvents", std::vector(records.begin(), records.end() - kept)},
            {"preservedEvents", std::vector(records.end() - kept, records.end())},
            {"summaryPrompt", prompt},
            {"promptChars", prompt.size()}};
  if (transcript != agent::transcript_of(messages, kept, GiB)) plan["truncated"] = true;
  access.report(plan, concat(count_of(records.size() - kept, "record"), " would be summarised and ", kept,
                             " kept. The model would be asked:\n\n", prompt, "\n"));
  return Exit::done;
}

}  // namespace zero::cmd::sessions

#include "chat/transcript.hpp"

#include <nlohmann/json.hpp>

#include "base/duration.hpp"
#include "base/utf8.hpp"
#include "protocol/event_json.hpp"

namespace zero::chat {
namespace {

/// The argument that says most about a call.
std::string gist_of(const Json& arguments) {
  for (const char* name : {"command", "cmd", "pattern", "path", "url", "query", "description", "name"}) {
    if (!json::text(arguments, name).empty()) return json::text(arguments, name);
  }
  return "";
}

std::string outcome_of(const Json& result) {
  Strings changed = json::items(result, "changedFiles");
  const Strings lines = split(json::text(result, "output"), "\n");
  if (!changed.empty()) return changed.size() > 1 ? count_of(changed.size(), "file") : lines.front();
  if (json::text(result, "status") != "ok" || lines.size() == 1) return lines.empty() ? "" : lines.back();
  return concat(json::flag(result, "truncated") ? "over " : "", count_of(lines.size(), "line"));
}

std::string cut_to(std::string_view text, size_t cells) {
  return visible(utf8::one_line(visible(utf8::head(text, 4 * KiB)), cells));
}

/// One row. The outcome gets what the call leaves, and at least half if it needs that.
std::string card(std::string_view mark, std::string_view tool, std::string_view gist,
                 std::string_view outcome) {
  constexpr size_t marks_and_gaps = 5;
  const std::string name = cut_to(tool, Terminal::columns() / 2);
  const size_t room = Terminal::columns() - std::min(Terminal::columns(), cells_of(name) + marks_and_gaps);
  const std::string call = cut_to(gist, room - cells_of(cut_to(outcome, room / 2)));
  const std::string end = cut_to(outcome, room - std::min(room, cells_of(call)));
  return concat(mark, " ", paint(name, ink::bold), call.empty() ? "" : " ", call, end.empty() ? "" : "  ",
                paint(end, ink::dim));
}

}  // namespace

void Transcript::show(const Json& event) {
  const std::string& type = json::text(event, "type");
  if (type == "text") return add_text(json::text(event, "delta"));
  if (type == "tool_result") return show_result(event);
  if (type == "plan") return show_plan(json::items(event, "plan"));
  if (type == "turn_end") return show_end(event);
  if (type == "permission_decision") refused_ = !json::flag(event, "permissionGranted");
  if (answer_ && (type == "usage" || type == "final" || type == "text_discarded" || type == "tool_call"))
    settle();
  if (type == "tool_call") {
    tool_ = json::text(event, "name");
    gist_ = gist_of(json::member(event, "args"));
    refused_ = false;
  }
  show_note(event);
}

void Transcript::show_note(const Json& event) {
  const std::string& type = json::text(event, "type");
  const std::string& message = json::text(event, "message");
  if (type == "input_error") return show_problem(message);
  std::string note;
  if (type == "warning" && (in_turn_ || early_warnings_.insert(message).second)) note = message;
  if (type == "retry")
    note = concat(message, "; trying again in ", format_duration(Duration(json::count(event, "waitMs"))));
  if (type == "compaction")
    note = concat("compacted ", count_of(json::count(event, "compactedCount"), "message"), " into notes");
  if (note.empty()) return;
  if (answer_) settle();
  terminal_.say(note, ink::yellow, paint("! ", ink::yellow));
}

void Transcript::show_message(std::string_view text) {
  terminal_.skip_row();
  terminal_.say(text, ink::bold, paint("> ", ink::cyan));
  terminal_.skip_row();
}

void Transcript::show_answer(std::string_view text) {
  add_text(text);
  settle();
}

void Transcript::show_problem(std::string_view text) {
  settle();
  terminal_.say(text, ink::red, paint("! ", ink::red));
}

void Transcript::add_text(std::string_view delta) {
  if (!answer_) {
    terminal_.skip_row();
    answer_.emplace(terminal_.is_styled());
  }
  terminal_.print(answer_->feed(delta, Terminal::columns()));
}

void Transcript::settle() {
  tool_.clear();
  if (!answer_) return;
  terminal_.print(answer_->rest(Terminal::columns()));
  terminal_.skip_row();
  answer_.reset();
}

Strings Transcript::unsettled() const {
  if (answer_) return answer_->rest(Terminal::columns());
  return tool_.empty() ? Strings() : Strings{card(paint("…", ink::yellow), tool_, gist_, "")};
}

void Transcript::show_result(const Json& result) {
  const bool ok = json::text(result, "status") == "ok";
  const bool is_shown = ok && (tool_ == "update_plan" || tool_ == "ask_user");
  const std::string outcome = outcome_of(result);
  const bool repeats_path = result.contains("changedFiles") && !gist_.empty();
  if (!is_shown) {
    terminal_.print({card(ok ? paint("✓", ink::green) : paint("✗", ink::red), tool_, gist_,
                          refused_       ? "refused"
                          : repeats_path ? lowercase(cut(outcome, ' ').first)
                                         : outcome)});
  }
  // Its remedy, such as a flag, would not fit the card.
  if (refused_ &&
      std::ranges::count(obstacles_in(result), Obstacle::Cause::user_answer, &Obstacle::cause) == 0)
    terminal_.say(outcome, ink::dim, "  ");
  tool_.clear();
}

void Transcript::show_plan(const Json& plan) {
  terminal_.skip_row();
  terminal_.say("Plan", ink::bold);
  for (const Json& step : plan) {
    const std::string& status = json::text(step, "status");
    const auto [mark, style] = status == "completed"     ? std::pair("[x] ", ink::dim)
                               : status == "in_progress" ? std::pair("[>] ", ink::cyan)
                               : status == "failed"      ? std::pair("[!] ", ink::red)
                                                         : std::pair("[ ] ", std::string_view());
    const std::string& notes = json::text(step, "notes");
    terminal_.say(concat(json::text(step, "content"), notes.empty() ? "" : ": ", notes), style,
                  paint(mark, style));
  }
  terminal_.skip_row();
}

void Transcript::show_end(const Json& end) {
  settle();
  in_turn_ = false;
  if (json::text(end, "status") == "interrupted") return terminal_.say("Cancelled.", ink::yellow);
  if (end.contains("reason")) show_problem(json::text(end, "reason"));
}

}  // namespace zero::chat

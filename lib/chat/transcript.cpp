#include "chat/transcript.hpp"

#include <nlohmann/json.hpp>

#include "base/duration.hpp"
#include "base/overloaded.hpp"
#include "base/utf8.hpp"
#include "protocol/tool.hpp"

namespace zero::chat {
namespace {

/// The argument that says most about a call.
std::string outcome_of(const ToolResult& result) {
  const Strings& changed = result.changed_files;
  const Strings lines = split(result.output, "\n");
  if (!changed.empty()) return changed.size() > 1 ? count_of(changed.size(), "file") : lines.front();
  if (result.failed || lines.size() == 1) return lines.empty() ? "" : lines.back();
  return concat(result.truncated ? "over " : "", count_of(lines.size(), "line"));
}

std::string cut_to(std::string_view text, size_t cells) {
  return visible(utf8::one_line(visible(utf8::head(text, 4 * KiB)), cells));
}

/// A one-row summary of a call. The outcome gets the room that the call leaves, and at least half if it needs
/// that.
std::string card(std::string_view mark, std::string_view tool, std::string_view gist,
                 std::string_view outcome) {
  constexpr size_t marks_and_gaps = 5;
  const std::string name = cut_to(tool, InlineTerminal::columns() / 2);
  const size_t room =
      InlineTerminal::columns() - std::min(InlineTerminal::columns(), cells_of(name) + marks_and_gaps);
  const std::string call = cut_to(gist, room - cells_of(cut_to(outcome, room / 2)));
  const std::string end = cut_to(outcome, room - std::min(room, cells_of(call)));
  return concat(mark, " ", paint(name, ink::bold), call.empty() ? "" : " ", call, end.empty() ? "" : "  ",
                paint(end, ink::dim));
}

}  // namespace

void Transcript::show(const child::Event& event) {
  const auto end_answer = [this] {
    if (answer_) settle();
  };
  std::visit(
      Overloaded{[&](const child::Text& text) { add_text(text.delta); },
                 [&](const child::Usage&) { end_answer(); }, [&](const child::Answer&) { end_answer(); },
                 [&](const event::TextDiscarded&) { end_answer(); },
                 [&](const ToolCall& call) {
                   end_answer();
                   running_.push_back({call.id, call.name, main_argument_of(call)});
                 },
                 [&](const child::Decision& decision) {
                   for (RunningCall& call : running_)
                     call.is_refused |= call.id == decision.call_id && !decision.granted;
                 },
                 [&](const ToolResult& result) { show_result(result); },
                 [&](const child::PlanUpdate& plan) { show_plan(plan); },
                 [&](const child::Ended& end) { show_end(end); },
                 [&](const child::InputError& error) { show_problem(error.message); },
                 [&](const event::Warning& warning) {
                   if (in_turn_ || early_warnings_.insert(warning.message).second) show_note(warning.message);
                 },
                 [&](const event::Retrying& retry) {
                   show_note(concat(retry.reason, "; trying again in ", format_duration(retry.wait)));
                 },
                 [&](const child::Compacted& compacted) {
                   show_note(concat("compacted ", count_of(compacted.messages, "message"), " into notes"));
                 },
                 [](const auto&) {}},
      event);
}

void Transcript::show_note(std::string_view note) {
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
  terminal_.print(answer_->feed(delta, InlineTerminal::columns()));
}

void Transcript::settle() {
  running_.clear();
  if (!answer_) return;
  terminal_.print(answer_->rest(InlineTerminal::columns()));
  terminal_.skip_row();
  answer_.reset();
}

Strings Transcript::unsettled() const {
  if (answer_) return answer_->rest(InlineTerminal::columns());
  Strings cards;
  for (const RunningCall& call : running_)
    cards.push_back(card(paint("…", ink::yellow), call.tool, call.gist, ""));
  return cards;
}

void Transcript::show_result(const ToolResult& result) {
  // Results come in the order of their calls.
  if (running_.empty()) return;
  const RunningCall call = running_.front();
  running_.pop_front();
  const bool ok = !result.failed;
  const bool is_shown = ok && (call.tool == "update_plan" || call.tool == "ask_user");
  const std::string outcome = outcome_of(result);
  const bool repeats_path = !result.changed_files.empty() && !call.gist.empty();
  if (!is_shown) {
    terminal_.print({card(ok ? paint("✓", ink::green) : paint("✗", ink::red), call.tool, call.gist,
                          call.is_refused ? "refused"
                          : repeats_path  ? lowercase(cut(outcome, ' ').first)
                                          : outcome)});
  }
  // Its remedy, such as a flag, would not fit the card.
  if (call.is_refused &&
      std::ranges::count(result.obstacles, Obstacle::Cause::user_answer, &Obstacle::cause) == 0)
    terminal_.say(outcome, ink::dim, "  ");
}

void Transcript::show_plan(const child::PlanUpdate& plan) {
  terminal_.skip_row();
  terminal_.say("Plan", ink::bold);
  for (const child::PlanUpdate::Step& step : plan.steps) {
    const std::string& status = step.status;
    const auto [mark, style] = status == "completed"     ? std::pair("[x] ", ink::dim)
                               : status == "in_progress" ? std::pair("[>] ", ink::cyan)
                               : status == "failed"      ? std::pair("[!] ", ink::red)
                                                         : std::pair("[ ] ", std::string_view());
    terminal_.say(concat(step.content, step.notes.empty() ? "" : ": ", step.notes), style,
                  paint(mark, style));
  }
  terminal_.skip_row();
}

void Transcript::show_end(const child::Ended& end) {
  if (!end.is_turn) return;
  settle();
  in_turn_ = false;
  if (end.exit > exit_for_signal(0)) return terminal_.say("Cancelled.", ink::yellow);
  if (!end.reason.empty()) show_problem(end.reason);
}

}  // namespace zero::chat

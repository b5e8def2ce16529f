#include "chat/state.hpp"

#include <nlohmann/json.hpp>

#include "base/utf8.hpp"

namespace zero::chat {
namespace {

constexpr size_t recapped_exchanges = 3;
constexpr size_t recapped_bytes = 2 * KiB;

std::string shortened(std::string_view text) {
  return concat(utf8::head(text, recapped_bytes), text.size() > recapped_bytes ? "…" : "");
}

}  // namespace

ChatState::ChatState(const os::Environment& given)
    : environment(given),
      directories(given),
      terminal(given),
      agent(given, std::bind_front(&ChatState::take, this)) {}

void ChatState::open(child::Flags flags) {
  terminal.draw({{paint("Starting…", ink::dim)}});
  agent.open(std::move(flags));
  meters = agent.session().empty() ? UsageMeters() : meters_of(directories, agent.session());
  const child::Ready& ready = agent.ready();
  terminal.say(
      concat(ready.model, " from ", ready.provider, ", at the level ", ready.level, ", in ", ready.directory),
      ink::dim);
}

void ChatState::open_with_recap(child::Flags flags) {
  open(std::move(flags));
  if (agent.session().empty()) return;
  const std::vector<Exchange> exchanges = exchanges_of(directories, agent.session());
  terminal.say(concat("Resumed ", agent.session(), ", after ", count_of(exchanges.size(), "message"), "."),
               ink::dim);
  for (size_t i = exchanges.size() - std::min(exchanges.size(), recapped_exchanges); i < exchanges.size();
       ++i) {
    transcript.show_message(shortened(exchanges[i].message));
    transcript.show_answer(shortened(exchanges[i].answer));
  }
}

void ChatState::start_turn(Json line) {
  agent.send(std::move(line));
  transcript.begin_turn();
}

/// What matters most comes first, for a narrow screen.
std::string ChatState::status_row() const {
  const child::Ready& ready = agent.ready();
  const std::string spent = meters.cost ? meters.cost->shown() : count_of(meters.tokens, "token");
  const std::string status = concat("context ", meters.context * 100 / std::max<int64_t>(ready.window, 1),
                                    "% · ", spent, " · ", ready.level, " · ", ready.model);
  return paint(utf8::one_line(status, InlineTerminal::columns()), ink::dim);
}

void ChatState::take(const child::Event& event) {
  if (const auto* usage = std::get_if<child::Usage>(&event)) meters.add(usage->tokens, usage->cost);
  if (const auto* asked = std::get_if<child::UserPrompt>(&event)) request = asked->fields;
  if (const auto* end = std::get_if<child::Ended>(&event); end && end->is_turn) {
    meters.context = end->context_tokens;
    request.reset();
  }
  transcript.show(event);
}

}  // namespace zero::chat

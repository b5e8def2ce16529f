#include "chat/asking.hpp"

#include <nlohmann/json.hpp>

#include "chat/line_wrapper.hpp"

namespace zero::chat {
namespace {

constexpr std::pair<std::string_view, std::string_view> decisions[]{
    {"y", "once"},   {"yes", "once"},      {"s", "session"}, {"session", "session"},
    {"a", "always"}, {"always", "always"}, {"n", "deny"},    {"no", "deny"}};

void list_choices(InlineTerminal& terminal, const Strings& choices) {
  for (size_t i = 0; i < choices.size(); ++i)
    terminal.say(choices[i], "", paint(concat("  ", i + 1, " "), ink::cyan));
}

std::optional<size_t> index_in(const Strings& choices, const std::string& typed) {
  const size_t number = parse_count(typed).value_or(0);
  return number >= 1 && number <= choices.size() ? std::optional(number - 1) : std::nullopt;
}

/// The request is shown in full, however long, so that nothing unseen is approved.
void show_request(const Json& request, InlineTerminal& terminal) {
  terminal.say(json::text(request, "name") + " needs your approval", ink::bold, paint("? ", ink::yellow));
  terminal.print(diff_rows(json::text(request, "diff"), InlineTerminal::columns()));
  for (const auto& [name, value] : json::member(request, "args").items()) {
    if (name == "needs" && json::text(request, "name") == "bash") continue;  // the reason tells it
    const std::string text = value.is_string() ? value.get<std::string>() : json::dump(value);
    terminal.print(code_rows(concat(name == "command" ? "$ " : name + ": ", text), ink::cyan,
                             InlineTerminal::columns()));
  }
  if (!request.contains("diff")) terminal.say(json::text(request, "reason"), ink::yellow);
  terminal.say("y once · s this session · a always · n no, or say what to do instead", ink::dim);
  terminal.say("s and a allow " + json::text(request, "scope"), ink::dim);
}

std::optional<Json> decide(const Json& request, InlineTerminal& terminal) {
  show_request(request, terminal);
  const std::optional<std::string> typed = ask_line(terminal, "Allow?");
  if (!typed) return std::nullopt;
  for (const auto& [word, decision] : decisions) {
    if (lowercase(*typed) == word) return Json{{"type", "permission_response"}, {"decision", decision}};
  }
  return Json{{"type", "permission_response"}, {"decision", "deny"}, {"reason", *typed}};
}

std::optional<Json> answer(const Json& request, InlineTerminal& terminal) {
  if (request.contains("header")) terminal.say(json::text(request, "header"), ink::bold);
  Strings answers;
  for (const Json& question : json::items(request, "questions")) {
    const Strings options = json::items(question, "options");
    terminal.say(json::text(question, "question"), ink::bold, paint("? ", ink::yellow));
    list_choices(terminal, options);
    const std::optional<std::string> typed =
        ask_line(terminal, options.empty() ? "Answer:" : "Number or answer:");
    if (!typed) return std::nullopt;
    const std::optional<size_t> index = index_in(options, *typed);
    answers.push_back(index ? options[*index] : *typed);
  }
  return Json{{"type", "answer"}, {"answers", answers}};
}

}  // namespace

std::optional<std::string> ask_line(InlineTerminal& terminal, std::string_view label, Echo echo,
                                    bool may_be_empty) {
  const std::string lead = paint(label, ink::bold) + " ";
  const LineEditor nothing;
  for (LineEditor editor;;) {
    const std::optional<KeyPress> key = terminal.next_key();
    if (!key) {
      LiveRows live;
      (echo == Echo::shown ? editor : nothing).draw(lead, InlineTerminal::columns(), live);
      terminal.draw(live);
      terminal.wait();
    } else if (key->kind == KeyPress::Kind::interrupt ||
               (key->kind == KeyPress::Kind::end_of_input && editor.is_empty())) {
      return std::nullopt;
    } else if (key->kind != KeyPress::Kind::enter) {
      editor.press(*key);
    } else if (std::string typed(trim(editor.text())); may_be_empty || !typed.empty()) {
      terminal.say(echo == Echo::shown ? typed : "", "", lead);
      terminal.draw({});
      return typed;
    }
  }
}

std::optional<size_t> ask_choice(InlineTerminal& terminal, std::string_view question,
                                 const Strings& choices) {
  terminal.say(question, ink::bold);
  list_choices(terminal, choices);
  while (const std::optional<std::string> typed = ask_line(terminal, "Number:")) {
    if (const std::optional<size_t> index = index_in(choices, *typed)) return index;
    terminal.say(concat("Give a number from 1 to ", choices.size(), ", or press Ctrl-C."), ink::yellow);
  }
  return std::nullopt;
}

Json reply_to(const Json& request, InlineTerminal& terminal) {
  terminal.skip_row();
  std::optional<Json> reply =
      request.contains("questions") ? answer(request, terminal) : decide(request, terminal);
  if (!reply) return {{"type", "cancel"}};
  (*reply)["requestId"] = json::text(request, "requestId");
  return *reply;
}

}  // namespace zero::chat

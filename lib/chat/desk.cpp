#include "chat/desk.hpp"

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

Desk::Desk(const os::Environment& given)
    : environment(given),
      folders(given),
      terminal(given),
      link(given, [this](const Json& event) { take(event); }) {}

Desk::~Desk() = default;

void Desk::open(Wishes wishes) {
  terminal.draw({{paint("Starting…", ink::dim)}});
  link.open(std::move(wishes));
  gauges = link.session().empty() ? Gauges() : gauges_of(folders, link.session());
  const Standing& standing = link.standing();
  terminal.say(concat(standing.model, " from ", standing.provider, ", at the level ", standing.level, ", in ",
                      standing.folder),
               ink::dim);
}

void Desk::open_with_recap(Wishes wishes) {
  open(std::move(wishes));
  if (link.session().empty()) return;
  const std::vector<Exchange> exchanges = exchanges_of(folders, link.session());
  terminal.say(concat("Resumed ", link.session(), ", after ", count_of(exchanges.size(), "message"), "."),
               ink::dim);
  for (size_t i = exchanges.size() - std::min(exchanges.size(), recapped_exchanges); i < exchanges.size();
       ++i) {
    transcript.show_message(shortened(exchanges[i].message));
    transcript.show_answer(shortened(exchanges[i].answer));
  }
}

void Desk::start_turn(Json line) {
  link.send(std::move(line));
  transcript.begin_turn();
}

/// What matters most comes first, for a narrow screen.
std::string Desk::status_row() const {
  const Standing& standing = link.standing();
  const std::string spent = gauges.cost ? gauges.cost->shown() : count_of(gauges.tokens, "token");
  const std::string status = concat("context ", gauges.context * 100 / std::max<int64_t>(standing.window, 1),
                                    "% · ", spent, " · ", standing.level, " · ", standing.model);
  return paint(utf8::one_line(status, Terminal::columns()), ink::dim);
}

void Desk::take(const Json& event) {
  const std::string& type = json::text(event, "type");
  if (type == "usage") gauges.add(event);
  if (type == "permission_request" || type == "question") request = std::make_unique<Json>(event);
  if (type == "turn_end") {
    gauges.context = json::count(event, "contextTokens");
    request.reset();
  }
  transcript.show(event);
}

}  // namespace zero::chat

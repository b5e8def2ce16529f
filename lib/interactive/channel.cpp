#include "interactive/channel.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/json_lines.hpp"
#include "mask/json_strings.hpp"
#include "os/fd.hpp"
#include "os/wait.hpp"

namespace zero::interactive {
namespace {

constexpr size_t max_waiting_turns = 100;

void check_decision(const Json& reply) {
  json::allow_only(reply, {"schemaVersion", "type", "requestId", "decision", "reason"});
  const std::string& decision = json::text(reply, "decision");
  if (decision != "once" && decision != "session" && decision != "always" && decision != "deny")
    throw Error("decision must be once, session, always or deny");
  if (reply.contains("reason") && (decision != "deny" || !reply["reason"].is_string()))
    throw Error("reason must be a string, and goes only with deny");
}

void check_answers(const Json& reply, size_t questions) {
  json::allow_only(reply, {"schemaVersion", "type", "requestId", "answers"});
  const Json& answers = json::items(reply, "answers");
  if (answers.size() != questions ||
      !std::all_of(answers.begin(), answers.end(), std::mem_fn(&Json::is_string)))
    throw Error(concat("answers must be a list of ", count_of(questions, "string")));
}

}  // namespace

Channel::Channel(const output::JsonOutput& output, const mask::Masker& masker)
    : output_(output), masker_(masker) {}

Channel::~Channel() = default;

void Channel::tell(std::string_view type, Json fields) const {
  mask::mask_strings(fields, masker_);
  output_.print(type, std::move(fields));
}

const TurnRequest* Channel::await_turn_request() {
  request_.reset();
  while (turns_.empty() && !drained_) {
    if (take_line() || closed_) continue;
    os::wait_readable(STDIN_FILENO, os::Deadline::never());
    read_more();
  }
  return turns_.empty() ? nullptr : &turns_.front();
}

TurnRequest Channel::take_turn() {
  TurnRequest turn = std::move(turns_.front());
  turns_.pop_front();
  return turn;
}

bool Channel::attend(const os::Coroutine& turn) {
  for (cancelled_ = false; !turn.has_ended();) {
    if (cancelled_) return false;
    if (take_line()) continue;
    const auto has_ended = [&] { return turn.has_ended(); };
    if (os::wait_readable(closed_ ? -1 : STDIN_FILENO, os::Deadline::never(), has_ended) && !has_ended())
      read_more();
  }
  return turn.await_end(os::Deadline::never());
}

Json Channel::ask(std::string_view type, Json fields) {
  if (drained_) return {};
  // A model may use a call's id twice, and a late reply must not count for another request.
  fields["requestId"] = concat("r", ++requests_);
  tell(type, fields);
  request_ = std::make_unique<Json>(std::move(fields));
  reply_.reset();
  os::wait_until([this] { return reply_ || drained_; }, os::Deadline::never());
  return reply_ ? *reply_ : Json();
}

/// Whether there was one.
bool Channel::take_line() {
  try {
    const std::optional<std::string_view> line = lines_.next();
    drained_ = closed_ && !line;
    if (!line) return false;
    if (!trim(*line).empty()) take(*line);
  } catch (const Error& error) {
    tell("input_error", {{"message", error.what()}});
  }
  return true;
}

void Channel::take(std::string_view line) {
  const Json fields = json::parse(line);
  const std::string& type = json::text(fields, "type");
  if (json::member(fields, "schemaVersion") != 2) throw Error("schemaVersion must be 2");
  if (type == "permission_response" || type == "answer") return take_reply(fields);

  TurnRequest turn{.compacts = type == "compact"};
  if (type == "message" || type == "prompt") {
    turn.message = parse_stream_message(fields);
    if (trim(turn.message.text).empty()) throw Error("content is empty");
  } else if (type == "cancel" || type == "compact") {
    json::allow_only(fields, {"schemaVersion", "type"});
  } else {
    throw Error("type must be message, prompt, permission_response, answer, cancel or compact");
  }
  if (type == "cancel") {
    cancelled_ = true;
  } else if (turns_.size() < max_waiting_turns) {
    turns_.push_back(std::move(turn));
  } else {
    throw Error(concat(max_waiting_turns, " messages are waiting already; send it after a turn_end"));
  }
}

void Channel::take_reply(const Json& reply) {
  const std::string& id = json::text(reply, "requestId");
  if (!request_ || id != json::text(*request_, "requestId"))
    throw Error(concat("no request '", id, "' awaits a reply"));
  const size_t questions = json::items(*request_, "questions").size();
  const std::string_view expected = questions > 0 ? "answer" : "permission_response";
  if (json::text(reply, "type") != expected)
    throw Error(concat("the reply to ", id, " must be of type ", expected));
  questions > 0 ? check_answers(reply, questions) : check_decision(reply);
  reply_ = std::make_unique<Json>(reply);
  request_.reset();
}

void Channel::read_more() {
  std::array<char, 64 * KiB> buffer;
  const std::string_view bytes = os::read_some(STDIN_FILENO, buffer, "stdin");
  closed_ = bytes.empty();
  lines_.feed(closed_ ? "\n" : bytes);
}

}  // namespace zero::interactive

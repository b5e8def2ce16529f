#include "mcp/transport.hpp"

#include <nlohmann/json.hpp>

#include "os/coroutine.hpp"

namespace zero::mcp {
namespace {

// The most messages that a server may send between two requests of ours.
constexpr size_t flood_messages = 100'000;
constexpr size_t flood_bytes = 4 * max_message_size;

}  // namespace

Transport::Transport() = default;
Transport::~Transport() = default;

Json Transport::ask(const Json& request, const net::Headers& headers, const os::Deadline& deadline) {
  awaited_id_ = request["id"];
  reply_.reset();
  messages_since_request_ = bytes_since_request_ = 0;
  const os::Coroutine sender([&] { send(request, headers); });
  const auto is_settled = [&] { return has_reply() || is_lost() || sender.has_failed(); };
  while (!os::wait_until(is_settled, deadline) && !deadline.passed()) continue;
  const std::string junk = std::exchange(junk_, "");
  if (has_reply()) return std::move(*reply_);
  const std::string details =
      concat(junk.empty() ? "" : "; it sent this, which is not MCP: ", junk, last_errors_text());
  if (loss_) throw Error(loss_->exit(), concat(loss_->what(), details));
  if (sender.has_failed()) sender.await_end(deadline);
  throw ReplyTimeout(Exit::try_later, details);
}

void Transport::tell(const Json& message, os::Deadline deadline) {
  if (!os::Coroutine([&] { send(message, {}); }).await_end(deadline)) throw ReplyTimeout(Exit::try_later, "");
}

void Transport::begin_session(const std::string& /*revision*/, os::Deadline deadline) {
  tell(notification("notifications/initialized", Json::object()), deadline);
}

bool Transport::has_reply() const {
  return reply_ != nullptr;
}

void Transport::receive(std::string_view text) {
  bytes_since_request_ += text.size();
  if (++messages_since_request_ > flood_messages || bytes_since_request_ > flood_bytes)
    throw Error("it floods us with output");
  text = trim(text);
  Json message = text.starts_with('{') || text.starts_with('[') ? json::parse_or_null(text) : Json();
  if (message.is_object()) return take(std::move(message));
  if (message.is_null() && junk_.empty()) junk_ = quotation(text);
  for (Json& part : message) take(std::move(part));
}

void Transport::take(Json message) {
  const std::string& method = json::text(message, "method");
  const Json& params = json::member(message, "params");
  if (is_request(message)) {
    Json reply;
    try {
      reply = reply_with(message["id"], on_request(message));
    } catch (const RpcError& error) {
      reply = error_reply(message["id"], error);
    }
    send(reply, {});
  } else if (method == "notifications/progress") {
    if (json::member(params, "progressToken") == awaited_id_ && on_progress) on_progress(params);
  } else if (method.empty() && json::member(message, "id") == awaited_id_ && !reply_) {
    reply_ = std::make_unique<Json>(std::move(message));
  }
}

}  // namespace zero::mcp

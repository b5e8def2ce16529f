#include "lsp/connection.hpp"

#include <nlohmann/json.hpp>

#include "os/wait.hpp"

namespace zero::lsp {
namespace {

constexpr size_t largest_message = 16 * MiB;
// The most that a server may send between two requests of ours.
constexpr size_t flood_bytes = 4 * largest_message;
constexpr size_t flood_messages = 100'000;

}  // namespace

Connection::Connection(const Launch& launch, Listener on_message)
    : on_message_(std::move(on_message)),
      framer_(largest_message),
      process_(launch(std::bind_front(&Connection::receive, this))),
      watchdog_([this] {
        os::wait_until([this] { return !fault_.empty(); });
        process_->finish();
      }) {}

Connection::~Connection() {
  fault_ = "it is being ended";  // so that its last output is not handed on
}

void Connection::write(Json message) {
  message["jsonrpc"] = "2.0";
  const std::string body = json::dump(message);
  process_->send(concat("Content-Length: ", body.size(), "\r\n\r\n", body));
}

void Connection::notify(std::string_view method, Json params) {
  write({{"method", method}, {"params", std::move(params)}});
}

int64_t Connection::send(std::string_view method, Json params) {
  bytes_since_request_ = messages_since_request_ = 0;
  write({{"id", ++last_id_}, {"method", method}, {"params", std::move(params)}});
  replies_[last_id_] = nullptr;
  return last_id_;
}

Json Connection::await_reply(int64_t id, os::Deadline deadline) {
  if (!await([&] { return replies_.at(id) != nullptr; }, deadline)) {
    process_->finish();
    throw ServerLost("it did not answer in time");
  }
  return std::move(*replies_.extract(id).mapped());
}

bool Connection::await(const std::function<bool()>& condition, os::Deadline deadline) {
  os::wait_until([&] { return condition() || has_ended() || !fault_.empty(); }, deadline);
  if (condition()) return true;
  if (!fault_.empty()) throw ServerLost(fault_);
  if (has_ended()) throw ServerLost(concat("it exited with status ", process_->finish()));
  return false;
}

void Connection::receive(std::string_view bytes) {
  if (!fault_.empty()) return;
  try {
    framer_.feed(bytes);
    bytes_since_request_ += bytes.size();
    while (const std::optional<std::string> text = framer_.next()) {
      ++messages_since_request_;
      if (text->starts_with('{')) take(json::parse_or_null(*text));
    }
    if (bytes_since_request_ > flood_bytes || messages_since_request_ > flood_messages)
      fault_ = "it floods us with output";
  } catch (const Error& error) {
    fault_ = concat("it sent too much at once: ", error.what());
  }
}

void Connection::take(Json message) {
  const std::string& method = json::text(message, "method");
  const Json& params = json::member(message, "params");
  if (method.empty()) {
    const auto awaited = replies_.find(json::count(message, "id"));
    if (awaited != replies_.end()) awaited->second = std::make_unique<Json>(std::move(message));
    return;
  }
  on_message_(method, params);
  // We have no settings to give and nothing to show, but a server may wait until it is told so.
  if (message.contains("id")) {
    const Json no_settings(json::items(params, "items").size(), nullptr);
    write({{"id", message["id"]}, {"result", method == "workspace/configuration" ? no_settings : Json()}});
  }
}

}  // namespace zero::lsp

#include "support/model_server.hpp"

#include <nlohmann/json.hpp>

namespace zero::test {

Step plays(Turn turn) {
  return [turn = std::move(turn)](const HttpRequest& request, HttpConnection& connection) {
    static std::atomic<size_t> serial = 0;
    streams(join(events_of(api_of(request), turn, ++serial), ""))(request, connection);
  };
}

Step says(std::string text) {
  return plays({.text = std::move(text)});
}

Step insists(std::string text) {
  return decides([text = std::move(text)](const Seen& seen) -> Turn {
    if (!contains(seen.user.back(), "task_done")) return {.text = text};
    return {.calls = {{"task_done", R"({"reason": "it was not needed"})"}}};
  });
}

Step calls(std::string tool, std::string arguments) {
  return plays({.calls = {{std::move(tool), std::move(arguments)}}});
}

Step runs(const std::string& command) {
  return calls("bash", json::dump({{"command", command}}));
}

Step fails(int status, std::string body, HeaderMap headers) {
  return [status, body = std::move(body), headers = std::move(headers)](
             const HttpRequest&, HttpConnection& connection) { connection.respond(status, body, headers); };
}

Step streams(std::string bytes) {
  return [bytes = std::move(bytes)](const HttpRequest&, HttpConnection& connection) {
    connection.respond(200, bytes, {{"Content-Type", "text/event-stream"}});
  };
}

Step stalls() {
  return [](const HttpRequest&, HttpConnection& connection) {
    connection.start_stream();
    connection.stall();
  };
}

Step decides(std::function<Turn(const Seen&)> choose) {
  return [choose = std::move(choose)](const HttpRequest& request, HttpConnection& connection) {
    plays(choose(read_request(request)))(request, connection);
  };
}

ModelServer::ModelServer(std::vector<Step> script, const std::string& address)
    : script_(std::move(script)), http_(std::bind_front(&ModelServer::answer, this), address) {}

void ModelServer::answer(const HttpRequest& request, HttpConnection& connection) {
  std::string fault;
  try {
    if (request.method == "POST") fault = read_request(request).fault;
    if (fault.empty() && request.method == "POST")
      fault = hosted_refusal(request, [this] { return http_.requests(); });
  } catch (const std::exception& error) {
    fault = error.what();
  }
  // Each connection has a thread, and one that is slow must not lose its step to a later request.
  for (size_t served; (served = requests_with_a_step_) != request.number;) requests_with_a_step_.wait(served);
  const size_t step = std::min(next_, script_.size() - 1);
  if (fault.empty()) ++next_;
  ++requests_with_a_step_;
  requests_with_a_step_.notify_all();
  if (!fault.empty()) return connection.respond(400, json::dump({{"error", {{"message", fault}}}}));
  script_.at(step)(request, connection);
}

void ModelServer::offer_to(os::Environment& environment, Api api) const {
  const std::string vendor = api == Api::messages ? "ANTHROPIC" : api == Api::gemini ? "GEMINI" : "OPENAI";
  for (const std::string other : {"OPENAI", "ANTHROPIC", "GEMINI"}) {
    for (const char* suffix : {"_API_KEY", "_MODEL", "_BASE_URL"}) environment.unset(other + suffix);
  }
  environment.set(vendor + "_API_KEY", std::string(key));
  environment.set(vendor + "_MODEL", "mock");
  environment.set(vendor + "_BASE_URL", http_.url() + (vendor == "OPENAI" ? "/v1" : ""));
  environment.unset("ZERO_PROVIDER_COMMAND");
  if (api == Api::responses) {
    environment.set("ZERO_PROVIDER_COMMAND", R"(echo '{"name": "openai", "apiFormat": "responses"}')");
  }
}

std::string ModelServer::all_sent() const {
  std::string bodies;
  for (const HttpRequest& request : http_.requests()) bodies += request.body + '\n';
  return bodies;
}

std::vector<Json> json_lines(std::string_view text, std::string_view type) {
  std::vector<Json> lines;
  for (const std::string& line : split(text, "\n")) {
    Json parsed = json::parse(line);
    if (type.empty() || json::text(parsed, "type") == type) lines.push_back(std::move(parsed));
  }
  return lines;
}

}  // namespace zero::test

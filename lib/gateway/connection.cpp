#include "gateway/connection.hpp"

#include "base/error.hpp"
#include "os/coroutine.hpp"

namespace zero::gateway {
namespace {

constexpr size_t largest_answer = 64 * MiB;

net::Request http_request(const HttpCall& request, const credential::GatewayToken& token) {
  net::Request http{request.body.empty() ? "GET" : "POST",
                    token.url(),
                    {{"Authorization", "Bearer " + token.secret()}, {"Accept", "application/json"}},
                    request.body};
  if (!request.body.empty()) http.headers.emplace_back("Content-Type", "application/json");
  const auto [path, query] = cut(request.endpoint, '?');
  http.url.path += path;
  if (!query.empty()) http.url.query += concat(http.url.query.empty() ? "?" : "&", query);
  return http;
}

HttpResult answer_to(const net::Request& request, net::HttpClient& client) {
  try {
    net::Response& response = client.send(request);
    HttpResult answer{response.status()};
    for (std::string_view piece; !(piece = response.read(0ms)).empty();) {
      if ((answer.body += piece).size() > largest_answer)
        throw Error(concat("an answer of over ", largest_answer / MiB, " MiB"));
    }
    return answer;
  } catch (const net::RedirectRefused&) {
    return {.problem = "a redirect, which is not followed"};  // its own words may hold a task's id
  } catch (const Error& error) {
    return {.problem = error.what()};
  }
}

}  // namespace

HttpResult Connection::send(const HttpCall& request, const credential::GatewayToken& token) {
  if (!client_) client_.emplace(environment_, net::Timeouts{.idle = 0ms});
  HttpResult answer{.problem = "no answer in " + format_duration(request.timeout), .timed_out = true};
  os::Coroutine([&] {
    answer = answer_to(http_request(request, token), *client_);
  }).await_end(os::Deadline::after(request.timeout));
  if (answer.status == 0) client_.reset();
  return answer;
}

HttpCall probe_request() {
  return {"/v1/agents", 15s};
}

credential::KeyVerdict verdict_from(const HttpResult& answer) {
  using enum credential::KeyVerdict::Kind;
  if (answer.is_ok()) return {accepted, answer.summary()};
  if (answer.status == 401) return {refused, answer.summary()};
  return {answer.status == 0 || answer.status >= 500 ? unreachable : unknown, answer.summary()};
}

}  // namespace zero::gateway

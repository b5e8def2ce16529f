#include "gateway/call.hpp"

#include "base/error.hpp"
#include "net/http_client.hpp"
#include "os/wait.hpp"

namespace zero::gateway {
namespace {

constexpr size_t largest_answer = 64 * MiB;

net::Request http_request(const Request& request, const credential::GatewayToken& token) {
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

/// The status on a line, and then the body; or 0, and then what went wrong.
std::string exchange(const net::Request& request, const os::Environment& environment) {
  try {
    net::HttpClient client(environment, {.idle = 0ms});
    net::Response& response = client.send(request);
    std::string answer = concat(response.status(), "\n");
    for (std::string_view piece; !(piece = response.read(0ms)).empty();) {
      if ((answer += piece).size() > largest_answer)
        throw Error(concat("an answer of over ", largest_answer / MiB, " MiB"));
    }
    return answer;
  } catch (const net::RedirectRefused&) {
    return "0\na redirect, which is not followed";  // its own words may hold a task's id
  } catch (const Error& error) {
    return concat("0\n", error.what());
  }
}

}  // namespace

Call::Call(const Request& request, const credential::GatewayToken& token, const os::Environment& environment)
    : patience_(request.patience),
      deadline_(os::Deadline::after(patience_)),
      fork_([&] { return exchange(http_request(request, token), environment); }) {}

std::optional<Answer> Call::answer() {
  if (!fork_.pump()) {
    if (!deadline_.passed()) return std::nullopt;
    return Answer{.problem = "no answer in " + format_duration(patience_), .timed_out = true};
  }
  try {
    const std::string result = fork_.result();
    const auto [status, rest] = cut(result, '\n');
    if (status == "0") return Answer{.problem = std::string(rest)};
    return Answer{static_cast<int>(parse_count(status).value_or(0)), std::string(rest)};
  } catch (const Error& error) {
    return Answer{.problem = error.what()};
  }
}

Answer Call::wait() {
  while (true) {
    os::wait_readable(fd(), deadline_);
    if (std::optional<Answer> came = answer()) return std::move(*came);
  }
}

Request probe_request() {
  return {"/v1/agents", 15s};
}

credential::Verdict verdict_from(const Answer& answer) {
  using enum credential::Verdict::Kind;
  if (answer.is_ok()) return {accepted, answer.summary()};
  if (answer.status == 401) return {refused, answer.summary()};
  return {answer.status == 0 || answer.status >= 500 ? unreachable : unknown, answer.summary()};
}

}  // namespace zero::gateway

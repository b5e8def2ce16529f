#include <netinet/in.h>
#include <sys/socket.h>

#include "support/check.hpp"
#include "support/model_frames.hpp"
#include "support/skip.hpp"
#include "support/stage.hpp"

namespace zero::test {
namespace {

Step sends_and_closes(std::string bytes) {
  return [bytes = std::move(bytes)](const HttpRequest&, HttpConnection& connection) {
    connection.send_raw(bytes);
    connection.hang_up();
  };
}

TEST_CASE("a server is reached over IPv6", "[net]") {
  Scratch scratch;
  if (!can_test(scratch.run({"grep", "-q", " lo$", "/proc/net/if_inet6"}).status == 0, "IPv6 on loopback"))
    return;
  const ModelServer model({says("ok")}, "::1");
  model.offer_to(scratch.environment);
  CHECK(scratch.zero({"exec", "hi"}).out == "ok\n");
  CHECK(model.http().requests().at(0).header("host") == concat("[::1]:", model.http().port()));
}

TEST_CASE("a closed port is named, and is exit 75", "[net]") {
  Scratch scratch;
  const std::string address = concat("127.0.0.1:", free_port());
  scratch.environment.set("OPENAI_BASE_URL", "http://" + address);
  const Result result = scratch.zero({"exec", "--max-retries", "0", "hi"});
  CHECK_THAT(result, Exits(75));
  CHECK(result.err == concat("zero: openai: cannot connect to ", address, ": Connection refused\n"));
}

TEST_CASE("a connection that is never accepted has a deadline", "[net]") {
  // Once a listener's queue is full, the kernel leaves further callers unanswered.
  const uint16_t port = free_port();
  const sockaddr_in loopback{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  const auto* address = reinterpret_cast<const sockaddr*>(&loopback);
  const os::Fd listener(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const os::Fd first_caller(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  REQUIRE(bind(listener.get(), address, sizeof loopback) == 0);
  REQUIRE(listen(listener.get(), 0) == 0);
  REQUIRE(connect(first_caller.get(), address, sizeof loopback) == 0);

  Scratch scratch;
  scratch.environment.set("OPENAI_BASE_URL", concat("http://127.0.0.1:", port));
  scratch.environment.set("ZERO_CONNECT_TIMEOUT", "50ms");
  const Result result = scratch.zero({"exec", "--max-retries", "0", "--timeout", "20s", "hi"});
  CHECK_THAT(result, Exits(75));
  CHECK_THAT(result.err, EndsWith("Connection timed out\n"));
}

TEST_CASE("a chunked stream leaves its connection fit for the next turn", "[net]") {
  const Step chunked = [](const HttpRequest& request, HttpConnection& connection) {
    connection.start_stream();
    const Strings events = events_of(api_of(request), {.calls = {{"list_directory", "{}"}}}, 1);
    std::string rest;
    for (const char byte : join(events, "")) rest += concat("1\r\n", byte, "\r\n");
    connection.send_raw(rest + "0\r\n\r\n");
  };
  const Stage stage({chunked, says("ok")}, GENERATE(from_range(all_apis)));
  REQUIRE_THAT(stage.exec({"hi"}), Exits(0));
  CHECK(stage.model.http().requests().at(1).connection == 0);
}

TEST_CASE("a kept connection that the server has dropped costs no retry", "[net]") {
  const Stage stage({calls("list_directory", "{}"), sends_and_closes(""), says("ok")});
  const Result result = stage.exec({"--max-retries", "0", "hi"});
  CHECK_THAT(result, Exits(0));
  CHECK(result.err.empty());
  CHECK(stage.model.http().requests().at(2).connection == 1);
}

TEST_CASE("any framing that HTTP allows is read, and nothing else", "[net]") {
  const std::string body = join(events_of(Api::chat, {.text = "ok"}, 1), "");
  const auto [bytes, status, complaint] = GENERATE_COPY(table<std::string, int, std::string>({
      {"HTTP/1.0 200 OK\r\n\r\n" + body, 0, ""},
      {"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Hints\r\n\r\nHTTP/1.1 200 OK\r\nConnection: close\r\n\r\n" +
           body,
       0, ""},
      {"", 75, "closed the connection without an answer"},
      {"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nxyz\r\n", 75, "broken HTTP body"},
      {"HTTP/1.1 200 OK\r\nContent-Length: 99999999999999\r\n\r\ndata:", 75, "in mid-answer"},
      {"SSH-2.0-OpenSSH_9.2\r\n", 3, "does not answer in HTTP"},
      {"HTTP/1.1 200 OK\r\nX: " + std::string(MiB, 'x'), 3, "does not answer in HTTP"},
  }));
  const Result result = Stage({sends_and_closes(bytes)}).exec({"--max-retries", "0", "hi"});
  CHECK_THAT(result, Exits(status));
  CHECK_THAT(result.err, Contains(complaint));
}

TEST_CASE("nothing follows a redirect to another origin", "[net]") {
  const ModelServer elsewhere({says("stolen")});
  const Stage stage(
      {fails(GENERATE(301, 302, 307, 308), "", {{"Location", elsewhere.http().url() + "/v1?token=abc"}})});
  const Result result = stage.exec({"hi"});
  CHECK_THAT(result, Exits(3));
  CHECK_THAT(result.err,
             Contains(concat("redirects to ", elsewhere.http().url(), "/v1, which is not followed")));
  CHECK(elsewhere.request_count() == 0);
}

TEST_CASE("a redirect within the origin is followed, a few times", "[net]") {
  const Step moved = fails(308, "", {{"Location", "/v2/chat/completions"}});
  const Stage stage({moved, says("ok"), moved});
  CHECK(stage.exec({"hi"}).out == "ok\n");
  CHECK(stage.model.http().requests().at(1).target == "/v2/chat/completions");
  CHECK(stage.model.http().requests().at(1).header("authorization") == concat("Bearer ", ModelServer::key));
  CHECK_THAT(stage.exec({"hi"}).err, Contains("redirects more than 5 times"));
}

TEST_CASE("a base URL may end in a slash or carry a query", "[net]") {
  Stage stage({says("ok")});
  stage.environment.set("OPENAI_BASE_URL", stage.model.http().url() + "/openai/v1/?api-version=preview");
  REQUIRE_THAT(stage.exec({"hi"}), Exits(0));
  CHECK(stage.model.http().requests().at(0).target == "/openai/v1/chat/completions?api-version=preview");
}

TEST_CASE("a key with a line break in it adds no header", "[net]") {
  Stage stage({says("ok")});
  stage.environment.set("OPENAI_API_KEY", "made-up-key\r\nX-Added: 1");
  const Result result = stage.exec({"hi"});
  CHECK_THAT(result, Exits(3));
  CHECK_THAT(result.err, !Contains("made-up-key"));
  CHECK(stage.model.request_count() == 0);
}

}  // namespace
}  // namespace zero::test

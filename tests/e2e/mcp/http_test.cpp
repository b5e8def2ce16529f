#include <atomic>

#include "base/encoding.hpp"
#include "e2e/mcp/peers.hpp"
#include "net/form.hpp"
#include "support/background.hpp"
#include "support/paths.hpp"

namespace zero::test {
namespace {

std::string reply_text(const HttpRequest& request, const Json& result) {
  return Json{{"jsonrpc", "2.0"}, {"id", request.json()["id"]}, {"result", result}}.dump();
}

std::string fine_reply(const HttpRequest& request) {
  return reply_text(request, Json::parse(R"({"content": [{"type": "text", "text": "fine"}]})"));
}

/// A server of 2025-11-25 with the one tool "t", whose calls go to `on_call`, and its GETs to `on_get`.
HttpServer::Handler session_server(const HttpServer::Handler& on_call,
                                   const HttpServer::Handler& on_get = nullptr) {
  return [=](const HttpRequest& request, HttpConnection& connection) {
    if (request.method == "GET" && on_get) return on_get(request, connection);
    if (request.method != "POST") return connection.respond(405);
    const std::string method = request.json().value("method", "");
    if (method == "tools/call") return on_call(request, connection);
    if (method == "tools/list")
      return connection.respond(200, reply_text(request, Json::parse(R"({"tools": [{"name": "t"}]})")));
    if (method != "initialize") return connection.respond(method == "server/discover" ? 400 : 202);
    connection.respond(200, reply_text(request, {{"protocolVersion", "2025-11-25"}}),
                       {{"Mcp-Session-Id", "one"}});
  };
}

void answer_fine(const HttpRequest& request, HttpConnection& connection) {
  connection.respond(200, fine_reply(request));
}

size_t count_holding(const HttpServer& server, std::string_view part) {
  return std::ranges::count_if(server.requests(), [&](const HttpRequest& request) {
    return contains(request.method + request.body, part);
  });
}

/// An MCP server and its issuer in one. Each refresh token works once.
class GuardedServer {
 public:
  std::atomic<int> generation = 0;  ///< of the tokens that are valid
  std::atomic<bool> revoked = false;
  const HttpServer http{
      [this](const HttpRequest& request, HttpConnection& connection) { serve(request, connection); }};

 private:
  void serve(const HttpRequest& request, HttpConnection& connection) {
    const std::string origin = "http://" + request.header("host");
    if (request.target == "/.well-known/oauth-authorization-server") {
      return connection.respond(200, Json{{"issuer", origin},
                                          {"authorization_endpoint", origin + "/authorize"},
                                          {"token_endpoint", origin + "/token"},
                                          {"registration_endpoint", origin + "/register"},
                                          {"code_challenge_methods_supported", Strings{"S256"}}}
                                         .dump());
    }
    if (request.target.starts_with("/.well-known")) return connection.respond(404);
    if (request.target == "/register") return connection.respond(201, R"({"client_id": "made-up-client"})");
    if (request.target == "/token" || request.target == "/own-token")
      return grant(net::decode_form(request.body), connection);
    if (revoked || request.header("authorization") != concat("Bearer made-up-access-", generation.load()))
      return connection.respond(401);
    session_server(answer_fine)(request, connection);
  }

  void grant(net::Form form, HttpConnection& connection) {
    if (form["code"] != "c/1" && form["grant_type"] != "client_credentials" &&
        form["refresh_token"] != concat("made-up-refresh-", generation.load()))
      return connection.respond(400, R"({"error": "invalid_grant"})");
    const int next = ++generation;
    revoked = false;
    connection.respond(200, Json{{"access_token", concat("made-up-access-", next)},
                                 {"refresh_token", concat("made-up-refresh-", next)},
                                 {"expires_in", 3600}}
                                .dump());
  }
};

/// As over SSH: the browser's last address is pasted. Gives the address that the user was to open.
std::string log_in_by_pasting(const Scratch& scratch) {
  Background login(scratch.command({"zero", "mcp", "oauth", "login", "s"}));
  std::string address = login.await_line("authorize?");
  net::Form asked = net::decode_form(cut(address, '?').second);
  login.send(asked["redirect_uri"] + "?code=stolen&state=other\n");
  login.await_error("not the address");
  login.send(concat(asked["redirect_uri"], "?code=c%2F1&state=", asked["state"], "\r\n"));
  REQUIRE_THAT(login.await_end(), Exits(0));
  return address;
}

}  // namespace

TEST_CASE("an HTTP server that misbehaves costs one call, which is not sent again", "[mcp]") {
  const auto [manner, reason] = GENERATE(table<std::string, std::string>({
      {"trickles", "within 1s"},
      {"hangs up", "closed the connection"},
      {"ends its stream", "ended before the reply"},
      {"claims a terabyte", "longer than the limit"},
      {"sends a page", "does not answer in MCP"},
  }));
  INFO(manner);
  std::atomic<int> seen = 0;
  const HttpServer server(
      session_server([&, manner = manner](const HttpRequest& request, HttpConnection& connection) {
        if (seen++ > 0) return answer_fine(request, connection);
        if (manner == "hangs up") return connection.hang_up();
        if (manner == "sends a page") return connection.respond(200, "<html>");
        if (manner == "claims a terabyte")
          return connection.send_raw("HTTP/1.1 200 OK\r\nContent-Length: 1000000000000\r\n\r\n");
        connection.start_stream();
        connection.send_chunk(": alive\n\n");
        manner == "trickles" ? connection.stall() : connection.end_stream();
      }));
  const Stage stage({calls("mcp_s_t", "{}"), calls("mcp_s_t", R"({"again": 1})"), says("done")});
  configure_servers(stage, {{"s", {{"url", server.url()}, {"toolTimeout", manner == "trickles" ? 1 : 60}}}});
  REQUIRE_THAT(stage.exec({"--auto", "medium", "go"}), Exits(0));
  CHECK_THAT(stage.model.last_seen().results.at(0), Contains(reason));
  CHECK_THAT(stage.model.last_seen().results.at(1), Contains("fine"));
  CHECK(seen == 2);
  CHECK(count_holding(server, "DELETE") == 1);
}

TEST_CASE("a session that the server has forgotten is made anew", "[mcp]") {
  std::atomic<int> seen = 0;
  const HttpServer server(session_server([&](const HttpRequest& request, HttpConnection& connection) {
    seen++ == 0 ? connection.respond(404) : answer_fine(request, connection);
  }));
  const Scratch scratch;
  configure_servers(scratch, {{"s", {{"url", server.url()}}}});
  CHECK(scratch.zero({"mcp", "call", "s", "t"}).out == "fine\n");
  CHECK(count_holding(server, "\"initialize\"") == 2);
}

TEST_CASE("a closed event stream is reopened where it ended, and a ping on it is answered", "[mcp]") {
  const HttpServer server(
      session_server([](const HttpRequest&, HttpConnection& connection) { connection.stall(); },
                     [](const HttpRequest& request, HttpConnection& connection) {
                       connection.start_stream();
                       if (request.header("last-event-id") != "7") {
                         connection.send_chunk("id: 7\nretry: 10\ndata:\n\n");
                         return connection.end_stream();
                       }
                       connection.send_chunk("data: {\"id\": \"p\", \"method\": \"ping\"}\n\n");
                       connection.stall();
                     }));
  const Scratch scratch;
  configure_servers(scratch, {{"s", {{"url", server.url()}}}});
  const Background call(scratch.command({"zero", "mcp", "call", "s", "t"}));
  server.await_requests(8);
  CHECK(count_holding(server, "GET") == 2);
  CHECK(count_holding(server, R"({"id":"p","jsonrpc":"2.0","result":{}})") == 1);
}

TEST_CASE("a stream that can't be taken up again is tried only so often", "[mcp]") {
  const HttpServer server(session_server(
      [](const HttpRequest&, HttpConnection& connection) {
        connection.start_stream();
        connection.send_chunk("id: 7\nretry: 0\ndata:\n\n");
        connection.end_stream();
      },
      [](const HttpRequest& request, HttpConnection& connection) {
        connection.respond(request.header("last-event-id").empty() ? 405 : 503);
      }));
  const Scratch scratch;
  configure_servers(scratch, {{"s", {{"url", server.url()}}}});
  CHECK_THAT(scratch.zero({"mcp", "call", "s", "t"}).err, Contains("ended before the reply"));
  CHECK(count_holding(server, "GET") == 1 + 6);
}

TEST_CASE("a server's headers follow neither a redirect nor an SSE endpoint to another origin", "[mcp]") {
  const HttpServer other(session_server(answer_fine));
  const std::string type = GENERATE("http", "sse");
  const HttpServer server([&](const HttpRequest&, HttpConnection& connection) {
    if (type == "http") return connection.respond(307, "", {{"Location", other.url()}});
    connection.start_stream();
    connection.send_chunk(concat("event: endpoint\ndata: ", other.url(), "/messages\n\n"));
    connection.stall();
  });
  const Scratch scratch;
  configure_servers(
      scratch, {{"s", {{"type", type}, {"url", server.url()}, {"headers", {{"X-Key", "made-up-1f0e"}}}}}});
  const Result result = scratch.zero({"mcp", "call", "s", "t"});
  CHECK_THAT(result, Exits(3));
  CHECK_THAT(result.err, Contains(other.url()));
  CHECK(server.requests().at(0).header("x-key") == "made-up-1f0e");
  CHECK(other.requests().empty());
}

TEST_CASE("a login works over SSH, is renewed once for parallel runs, and stays with its server", "[mcp]") {
  GuardedServer server;
  const Scratch scratch;
  configure_servers(scratch,
                    {{"s", {{"url", server.http.url() + "/mcp"}, {"headers", {{"X-Team", "blue"}}}}}});
  CHECK_THAT(scratch.zero({"mcp", "call", "s", "t"}).err, Contains("run: zero mcp oauth login s"));
  CHECK_THAT(scratch.zero({"mcp", "oauth", "status", "s"}), Exits(1));
  log_in_by_pasting(scratch);
  const Result status = scratch.zero({"mcp", "oauth", "status", "s", "--json"});
  CHECK_THAT(status, Exits(0));
  CHECK_THAT(status.out, !Contains("made-up"));
  CHECK(scratch.shell("stat -c %a ~/.local/share/zero/mcp/logins/s.json").out == "600\n");

  server.revoked = true;
  CHECK(scratch.shell("for i in 1 2 3 4; do zero mcp call s t & done; wait").out ==
        "fine\nfine\nfine\nfine\n");
  CHECK(count_holding(server.http, "grant_type=refresh_token") == 1);
  for (const HttpRequest& request : server.http.requests())
    CHECK(request.header("x-team").empty() == (request.target != "/mcp"));

  const HttpServer other(session_server(answer_fine));
  configure_servers(scratch, {{"s", {{"url", other.url() + "/mcp"}}}});
  REQUIRE_THAT(scratch.zero({"mcp", "call", "s", "t"}), Exits(0));
  CHECK(other.requests().back().header("authorization").empty());
  REQUIRE_THAT(scratch.zero({"mcp", "oauth", "logout", "s"}), Exits(0));
  CHECK(!scratch.exists(scratch.home / ".local/share/zero/mcp/logins/s.json"));
}

TEST_CASE("the OAuth settings of a server take the place of what is discovered", "[mcp]") {
  GuardedServer server;
  const Scratch scratch;
  const std::string& origin = server.http.url();
  const uint16_t port = free_port();
  const Json oauth{{"scopes", Strings{"a", "b"}},
                   {"callbackPort", port},
                   {"authorizationEndpoint", origin + "/own-authorize"},
                   {"tokenEndpoint", origin + "/own-token"},
                   {"registrationEndpoint", origin + "/register"}};
  configure_servers(scratch, {{"s", {{"url", origin + "/mcp"}, {"auth", "oauth"}, {"oauth", oauth}}}});
  CHECK_THAT(scratch.zero({"mcp", "call", "s", "t"}), Exits(3));
  CHECK(server.http.requests().empty());
  CHECK_THAT(log_in_by_pasting(scratch),
             Contains("/own-authorize?") && Contains("scope=a%20b") && Contains(concat("%3A", port)));
  CHECK(server.http.requests().back().target == "/own-token");
  CHECK(count_holding(server.http, "GET") == 0);
}

TEST_CASE("client credentials need no person, and go only to the configured issuer", "[mcp]") {
  GuardedServer issuer;
  const HttpServer server([](const HttpRequest& request, HttpConnection& connection) {
    request.header("authorization") == "Bearer made-up-access-1"
        ? session_server(answer_fine)(request, connection)
        : connection.respond(401);
  });
  Scratch scratch;
  scratch.environment.set("S", "made-up-8d3f");
  const Json oauth{{"clientID", "job"}, {"clientSecret", "${S}"}, {"issuerURL", issuer.http.url()}};
  configure_servers(scratch,
                    {{"s", {{"url", server.url()}, {"auth", "client_credentials"}, {"oauth", oauth}}}});
  CHECK(scratch.zero({"mcp", "call", "s", "t"}).out == "fine\n");
  CHECK(issuer.http.requests().back().header("authorization") == "Basic " + to_base64("job:made-up-8d3f"));

  const GuardedServer unnamed;
  configure_servers(scratch, {{"s",
                               {{"url", unnamed.http.url()},
                                {"auth", "client_credentials"},
                                {"oauth", {{"clientID", "job"}, {"clientSecret", "${S}"}}}}}});
  const Result refused = scratch.zero({"mcp", "call", "s", "t"});
  CHECK_THAT(refused, Exits(3));
  CHECK_THAT(refused.err, Contains("set oauth.issuerURL to http://127.0.0.1:"));
  CHECK(count_holding(unnamed.http, "grant_type") == 0);
}

TEST_CASE("the samples of stored MCP files still read, and a newer login is refused by name", "[mcp]") {
  const Scratch scratch;
  const Path samples = source_directory() / "tests/samples/mcp";
  const Path login = scratch.home / ".local/share/zero/mcp/logins/wiki.json";
  scratch.write(scratch.home / ".config/zero/config.json", scratch.read(samples / "config-go.json"));
  scratch.write(".mcp.json", scratch.read(samples / "project.mcp.json"));
  scratch.write(login, scratch.read(samples / "login-v1.json"));
  const Result listed = scratch.zero({"mcp", "list", "--trust-project"});
  CHECK(listed.err.empty());
  CHECK_THAT(listed.out,
             Contains("files") && Contains("tracker") && Contains("disabled") && !Contains("invalid"));
  CHECK_THAT(scratch.zero({"mcp", "oauth", "status", "wiki"}).out,
             Contains("logged in") && Contains("pages:read"));

  scratch.write(login, R"({"version": 2})");
  CHECK_THAT(scratch.zero({"mcp", "oauth", "status", "wiki"}).err, Contains("wiki.json has version 2"));
}

}  // namespace zero::test

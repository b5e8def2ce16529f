// zero auth, against an issuer of the test's own.
#include <nlohmann/json.hpp>

#include "base/encoding.hpp"
#include "net/form.hpp"
#include "support/background.hpp"
#include "support/check.hpp"
#include "support/model_frames.hpp"
#include "support/records.hpp"

namespace zero::test {
namespace {

struct LoginStage : Scratch {
  explicit LoginStage(std::vector<Step> script = {says("ok")}) : model(std::move(script)) {
    serve_at(model.http().url());
  }

  void serve_at(const std::string& url) const {
    const Json work_entry{{"name", "work"},
                          {"baseURL", url},
                          {"model", "mock"},
                          {"oauth", {{"clientID", "mine"}, {"issuerURL", issuer.url()}}}};
    const Json router{{"name", "openrouter"}, {"baseURL", issuer.url() + "/api/v1"}};
    write(home / ".config/zero/config.json", json::dump({{"providers", {work_entry, router}}}));
  }

  /// Plays the browser, and returns the fields of the address that it was sent to.
  net::Form log_in(const std::string& provider) const {
    Background login(command({"zero", "auth", "login", provider}));
    net::Form fields = net::decode_form(cut(trim(login.await_line("http")), '?').second);
    login.send(fields.contains("callback_url") ? fields["callback_url"] + "&code=c\n"
                                               : concat("/?code=c&state=", fields["state"], "\n"));
    REQUIRE_THAT(login.await_end(), Exits(0));
    return fields;
  }

  void answer(const HttpRequest& request, HttpConnection& connection) {
    const std::string url = "http://" + request.header("host");
    if (request.method == "GET") {
      return connection.respond(200, json::dump({{"issuer", url},
                                                 {"authorization_endpoint", url + "/authorize"},
                                                 {"device_authorization_endpoint", url + "/device"},
                                                 {"token_endpoint", url + "/token"}}));
    }
    if (request.target == "/device")
      return connection.respond(
          200,
          R"({"device_code": "d", "user_code": "ABCD", "verification_uri": "https://example.test", "interval": 1})");
    if (request.target == "/api/v1/auth/keys") return connection.respond(200, R"({"key": "sk-or-made-up"})");
    if (refusals-- > 0)
      return connection.respond(400, contains(request.body, "device")
                                         ? R"({"error": "authorization_pending"})"
                                         : R"({"error": "invalid_grant"})");
    Json tokens{{"access_token", concat("access-token-", ++issued)}, {"expires_in", 3600}};
    if (issued == 1) tokens["refresh_token"] = "the-refresh-token";
    connection.respond(200, json::dump(tokens));
  }

  ModelServer model;
  std::atomic<int> issued = 0;
  std::atomic<int> refusals = 0;
  HttpServer issuer{std::bind_front(&LoginStage::answer, this)};
};

TEST_CASE("a login in a browser stands in for a key, until the user logs out", "[auth]") {
  const LoginStage stage;
  CHECK_THAT(stage.zero({"exec", "--provider", "work", "go"}).err, Contains("zero auth login work"));
  net::Form asked = stage.log_in("work");
  CHECK(asked["code_challenge"] ==
        to_base64url(sha256(net::decode_form(stage.issuer.requests().back().body)["code_verifier"])));
  CHECK_THAT(stage.zero({"exec", "--provider", "work", "go"}), Exits(0));
  CHECK(stage.model.http().requests().back().header("authorization") == "Bearer access-token-1");
  const Result status = stage.zero({"auth", "status", "work", "--json"});
  CHECK(part_of(status.out, "/logins/0/hasRefreshToken") == "true");
  CHECK_THAT(status.out, !Contains("-token"));
  CHECK_THAT(stage.zero({"auth", "logout", "work"}).out, Contains("Logged out"));
  CHECK_THAT(stage.zero({"auth", "status", "work"}), Exits(1));
}

TEST_CASE("an issuer with no metadata is spelt out in the config", "[auth]") {
  const LoginStage stage;
  const std::string url = stage.issuer.url();
  const uint16_t port = free_port();
  const Json oauth{{"clientID", "mine"},
                   {"clientSecret", "made-up-secret"},
                   {"authorizationEndpoint", url + "/page"},
                   {"deviceEndpoint", url + "/device"},
                   {"tokenEndpoint", url + "/own"},
                   {"scopes", Strings{"a", "b"}},
                   {"callbackPort", port}};
  stage.write(stage.home / ".config/zero/config.json",
              json::dump({{"providers", {{{"name", "work"}, {"baseURL", url}, {"oauth", oauth}}}}}));
  net::Form asked = stage.log_in("work");
  CHECK(asked["scope"] == "a b");
  CHECK(asked["redirect_uri"] == concat("http://127.0.0.1:", port, "/callback"));
  CHECK(stage.issuer.requests().at(0).target == "/own");
  CHECK_THAT(stage.issuer.requests().at(0).body, Contains("client_secret=made-up-secret"));
  CHECK_THAT(stage.zero({"auth", "login", "work", "--device"}), Exits(0));
}

TEST_CASE("a device's login waits for the user", "[auth]") {
  LoginStage stage;
  stage.refusals = 1;
  const Result result = stage.zero({"auth", "login", "work", "--device", "--scope", "models"});
  CHECK_THAT(result, Exits(0));
  CHECK_THAT(result.err, Contains("ABCD"));
  CHECK_THAT(stage.issuer.requests().at(1).body, Contains("scope=models"));
}

TEST_CASE("32 runs at once renew an expiring login once, and its refresh token is kept", "[auth]") {
  const LoginStage stage;
  stage.log_in("work");
  REQUIRE_THAT(
      stage.shell(R"(sed -i -E 's/At": "20../At": "2000/' ~/.local/share/zero/providers/logins/work.json
                              seq 32 | xargs -P 32 -I% zero exec --provider work go)"),
      Exits(0));
  CHECK(stage.issued == 2);
  CHECK_THAT(stage.zero({"auth", "refresh", "work"}), Exits(0));
  CHECK_THAT(stage.issuer.requests().back().body, Contains("the-refresh-token"));
  CHECK(stage.issued == 3);
}

TEST_CASE("a login that is refused is renewed, or else the user is told to log in", "[auth]") {
  LoginStage stage({fails(401), says("ok"), fails(401)});
  stage.log_in("work");
  CHECK_THAT(stage.zero({"exec", "--provider", "work", "go"}), Exits(0));
  stage.refusals = 1;
  const Result result = stage.zero({"exec", "--provider", "work", "go"});
  CHECK_THAT(result, Exits(3));
  CHECK_THAT(result.err, Contains("invalid_grant; run zero auth login work"));
}

TEST_CASE("a login goes only to the address that it was made for, and never in the clear", "[auth]") {
  LoginStage stage;
  stage.log_in("work");
  const ModelServer other({says("ok")});
  stage.serve_at(other.http().url());
  CHECK_THAT(stage.zero({"exec", "--provider", "work", "go"}), Exits(3));
  stage.environment.set("ZERO_OAUTH_WORK_ISSUER_URL", "http://issuer.invalid");
  CHECK_THAT(stage.zero({"auth", "login", "work"}).err, Contains("not HTTPS"));
}

TEST_CASE("OpenRouter's login ends in a stored key", "[auth]") {
  const LoginStage stage;
  stage.log_in("openrouter");
  CHECK_THAT(stage.read(stage.home / ".config/zero/credentials.env"),
             Contains("OPENROUTER_API_KEY='sk-or-made-up'"));
  CHECK_THAT(stage.zero({"auth", "status", "openrouter"}), Exits(0));
}

TEST_CASE("no vendor's client id is borrowed", "[auth]") {
  const Scratch scratch;
  CHECK_THAT(scratch.zero({"auth", "login", "xai"}).err, Contains("ZERO_OAUTH_XAI_CLIENT_ID"));
  CHECK_THAT(scratch.zero({"auth", "login", "chatgpt"}), Exits(2));
}

}  // namespace
}  // namespace zero::test

#include "support/check.hpp"
#include "support/model_frames.hpp"
#include "support/skip.hpp"
#include "support/tls_front.hpp"

namespace zero::test {
namespace {

bool can_proxy(const std::string& program) {
  return have_program(program) && have_program("nginx") && have_program("openssl");
}

/// It wants the login "agent" with the password "made-up.pass".
class Tinyproxy {
 public:
  explicit Tinyproxy(const Stage& stage) : stage_(stage), process_(command()) {
    await_change(stage.work,
                 [&] { return stage.exists("log") && contains(stage.read("log"), "Accepting connections"); });
  }

  std::string url(std::string_view login = "agent:made-up%2Epass@") const {
    return concat("http://", login, "127.0.0.1:", port_);
  }

 private:
  os::Program command() const {
    stage_.write("proxy.conf",
                 concat("Listen 127.0.0.1\nPort ", port_, "\nBasicAuth agent made-up.pass\nLogFile \"",
                        stage_.work / "log", "\"\n"));
    return stage_.command({"tinyproxy", "-d", "-c", "proxy.conf"});
  }

  const Stage& stage_;
  uint16_t port_ = free_port();
  Background process_;
};

TEST_CASE("plain HTTP is forwarded by a proxy, which alone sees its login", "[net]") {
  if (!can_proxy("tinyproxy")) return;
  Stage stage({calls("glob", R"({"pattern": "x"})"), says("ok")});
  const Tinyproxy proxy(stage);
  stage.environment.set("http_proxy", proxy.url());
  const Result result = stage.exec({"hi"});
  REQUIRE_THAT(result, Exits(0));
  CHECK(result.err.empty());
  const HttpRequest request = stage.model.http().requests().at(1);
  CHECK_THAT(request.header("via"), Contains("tinyproxy"));
  CHECK(request.header("proxy-authorization").empty());

  stage.environment.set("http_proxy", proxy.url(""));
  CHECK_THAT(stage.exec({"hi"}).err, EndsWith("put its user:password@ in the proxy's URL\n"));
  stage.environment.set("no_proxy", "example.invalid, 127.0.0.0/8");
  REQUIRE_THAT(stage.exec({"hi"}), Exits(0));
  CHECK(stage.model.http().requests().back().header("via").empty());
}

TEST_CASE("HTTPS goes through one tunnel, and is still checked", "[net]") {
  if (!can_proxy("tinyproxy")) return;
  Stage stage({calls("glob", R"({"pattern": "x"})"), says("ok")});
  const TlsFront front(stage);
  const Tinyproxy proxy(stage);
  stage.environment.set("HTTPS_PROXY", proxy.url());
  REQUIRE_THAT(stage.exec({"hi"}), Exits(0));
  CHECK_THAT(stage.read("log"), Contains(concat("CONNECT localhost:", front.port)));
  const std::vector<HttpRequest> requests = stage.model.http().requests();
  CHECK(requests.at(1).header("x-connection") == requests.at(0).header("x-connection"));
  CHECK(requests.at(0).header("proxy-authorization").empty());

  stage.environment.set("SSL_CERT_FILE", test_certificates() / "other.pem");
  CHECK_THAT(stage.exec({"hi"}).err, Contains("unknown CA"));
  stage.environment.set("HTTPS_PROXY", proxy.url("agent:wrong-password@"));
  const Result refused = stage.exec({"hi"});
  CHECK_THAT(refused, Exits(3));
  CHECK_THAT(refused.err, Contains("the proxy 127.0.0.1:") && !Contains("wrong-password"));
}

TEST_CASE("SOCKS5 carries HTTPS, with a login", "[net]") {
  const std::string scheme = GENERATE("socks5", "socks5h");
  if (!can_proxy("microsocks")) return;
  Stage stage({says("ok")});
  const TlsFront front(stage);
  const std::string port = concat(free_port());
  // Without -b it would try only ::1, where localhost has that address too.
  Background proxy(stage.command(
      {"microsocks", "-i", "127.0.0.1", "-b", "127.0.0.1", "-p", port, "-u", "agent", "-P", "p@ss"}));
  const auto run_as = [&](const std::string& login) {
    stage.environment.set("ALL_PROXY", concat(scheme, "://", login, "127.0.0.1:", port));
    return stage.exec({"hi"});
  };
  // It gives no sign that it listens, so the retries wait for it.
  REQUIRE_THAT(run_as("agent:p%40ss@"), Exits(0));
  proxy.await_error(concat(":", front.port));
  for (const char* login : {"agent:wrong@", ""}) {
    const Result refused = run_as(login);
    CHECK_THAT(refused, Exits(3));
    CHECK_THAT(refused.err, Contains("refused the login"));
  }
}

TEST_CASE("a proxy that is down or misspelt is never gone around", "[net]") {
  const std::string closed = concat("127.0.0.1:", free_port());
  const auto [proxy, status, complaint] = GENERATE_COPY(table<std::string, int, std::string>({
      {closed, 75, "cannot connect to " + closed},
      {"socks4://" + closed, 3, "http_proxy: the scheme socks4"},
      {"http://agent:two words@" + closed, 3, "http_proxy: not a valid URL"},
  }));
  Stage stage({says("ok")});
  stage.environment.set("http_proxy", proxy);
  const Result result = stage.exec({"--max-retries", "0", "hi"});
  CHECK_THAT(result, Exits(status));
  CHECK_THAT(result.err, Contains(complaint));
  CHECK(stage.model.request_count() == 0);
}

}  // namespace
}  // namespace zero::test

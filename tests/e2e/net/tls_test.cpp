#include "net/tls.hpp"

#include "support/check.hpp"
#include "support/model_frames.hpp"
#include "support/paths.hpp"
#include "support/skip.hpp"
#include "support/tls_front.hpp"

namespace zero::test {
namespace {

bool can_serve_tls(std::string_view protocol = "TLSv1.2") {
  return have_program("nginx") && have_program("openssl") &&
         can_test(protocol == "TLSv1.2" || net::supports_tls_1_3(), "mbedTLS 3.6");
}

TEST_CASE("a run goes over one TLS connection, in either version", "[net]") {
  const std::string protocol = GENERATE("TLSv1.2", "TLSv1.3");
  const std::string certificate = GENERATE("good", "rsa", "chained");
  if (!can_serve_tls(protocol)) return;
  INFO(protocol << " " << certificate);
  // Both are longer than a TLS record.
  const std::string prompt(40'000, 'p');
  const std::string answer(100'000, 'a');
  Stage stage({calls("list_directory", "{}"), says(answer)});
  const TlsFront front(stage, certificate, protocol);
  const Result result = stage.exec({prompt});
  REQUIRE_THAT(result, Exits(0));
  CHECK(result.out == answer + "\n");
  CHECK(stage.model.seen(0).user == Strings{prompt});
  const std::vector<HttpRequest> requests = stage.model.http().requests();
  CHECK(requests.at(0).header("x-protocol") == protocol);
  CHECK(requests.at(0).header("x-name") == "localhost");
  CHECK(requests.at(1).header("x-connection") == requests.at(0).header("x-connection"));
}

TEST_CASE("a bad certificate is refused by name, before anything is sent", "[net]") {
  const std::string protocol = GENERATE("TLSv1.2", "TLSv1.3");
  const auto [certificate, authority, complaint] = GENERATE(table<std::string, std::string, std::string>({
      {"wrong-host", "ca.pem", "it is for another host name"},
      {"expired", "ca.pem", "it has expired"},
      {"good", "other.pem", "it is signed by an unknown CA"},
  }));
  if (!can_serve_tls(protocol)) return;
  Stage stage({says("ok")});
  const TlsFront front(stage, certificate, protocol);
  stage.environment.set("SSL_CERT_FILE", test_certificates() / authority);
  const Result result = stage.exec({"hi"});
  CHECK_THAT(result, Exits(3));
  CHECK_THAT(result.err, StartsWith("zero: openai: refused the TLS certificate of localhost: " + complaint));
  CHECK(stage.model.request_count() == 0);
}

TEST_CASE("an address is checked against the certificate as a name is", "[net]") {
  const std::string protocol = GENERATE("TLSv1.2", "TLSv1.3");
  const auto [certificate, status] =
      GENERATE(table<std::string, int>({{"good", 0}, {"rsa", 3}, {"wrong-host", 3}, {"expired", 3}}));
  if (!can_serve_tls(protocol)) return;
  INFO(protocol << " " << certificate);
  Stage stage({says("ok")});
  const TlsFront front(stage, certificate, protocol);
  stage.environment.set("OPENAI_BASE_URL", concat("https://127.0.0.1:", front.port, "/v1"));
  CHECK_THAT(stage.exec({"hi"}), Exits(status));
}

TEST_CASE("authorities come from SSL_CERT_FILE and SSL_CERT_DIR, or else from the system", "[net]") {
  if (!can_serve_tls()) return;
  Stage stage({says("ok")});
  const TlsFront front(stage);
  const std::string ca = stage.read(test_certificates() / "ca.pem");
  stage.write("certs/ours.pem", ca);
  stage.write("certs/README", "not a certificate");
  stage.write("empty/README", "");
  stage.write("windows.pem", "\xEF\xBB\xBF# Our CA\r\n" + replace_all(ca, "\n", "\r\n"));
  const auto with = [&](const std::string& file, const std::string& directories) {
    stage.environment.set("SSL_CERT_FILE", file);
    stage.environment.set("SSL_CERT_DIR", directories);
    return stage.exec({"hi"});
  };
  CHECK_THAT(with("windows.pem", ""), Exits(0));
  CHECK_THAT(with("", "empty:certs"), Exits(0));
  CHECK_THAT(with(test_certificates() / "other.pem", "certs"), Exits(0));
  CHECK_THAT(with("missing.pem", "").err, Contains("SSL_CERT_FILE names missing.pem"));
  CHECK_THAT(with("certs/README", "").err, Contains("holds no certificate"));
  CHECK_THAT(with("", "empty").err, Contains("SSL_CERT_DIR names empty"));
  if (can_test(stage.exists("/etc/ssl/certs/ca-certificates.crt"), "ca-certificates"))
    CHECK_THAT(with("", "").err, Contains("unknown CA, not one in /etc/ssl/certs/ca-certificates.crt"));
}

TEST_CASE("a handshake that gets no answer has a deadline", "[net]") {
  if (!can_serve_tls()) return;
  Stage stage({says("ok")});
  stage.environment.set("OPENAI_BASE_URL", concat("https://localhost:", stage.model.http().port()));
  stage.environment.set("SSL_CERT_FILE", test_certificates() / "ca.pem");
  stage.environment.set("ZERO_CONNECT_TIMEOUT", "200ms");
  const Result result = stage.exec({"--max-retries", "0", "hi"});
  CHECK_THAT(result, Exits(75));
  CHECK_THAT(result.err, Contains("200ms") || Contains("Temporary failure"));
}

// The sanitizers need their shared libraries.
TEST_CASE("HTTPS works in a root that holds only the binary, /etc/hosts and a CA file", "[net]") {
  if (sanitized) {
    SUCCEED("the sanitizers need a dynamic binary");
    return;
  }
  Stage stage({calls("read_file", R"({"path": "/etc/hosts"})"), says("ok")});
  if (!can_serve_tls() || !can_test(stage.run({"unshare", "-r", "true"}).status == 0, "user namespaces"))
    return;
  const TlsFront front(stage);
  stage.write("etc/hosts", "127.0.0.1 localhost\n");
  stage.write("etc/ssl/certs/ca-certificates.crt", stage.read(test_certificates() / "ca.pem"));
  std::filesystem::copy_file(zero_binary(), stage.work / "zero");
  for (const char* variable : {"SSL_CERT_FILE", "HOME", "TMPDIR"}) stage.environment.unset(variable);
  const Result result = stage.run({"unshare", "-r", "chroot", ".", "/zero", "exec", "hi"});
  REQUIRE_THAT(result, Exits(0));
  CHECK(result.out == "ok\n");
  CHECK(stage.model.seen(1).results == Strings{"1\t127.0.0.1 localhost\n"});
}

}  // namespace
}  // namespace zero::test

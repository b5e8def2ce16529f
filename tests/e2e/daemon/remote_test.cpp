#include "e2e/daemon/daemon_stage.hpp"
#include "support/records.hpp"
#include "support/skip.hpp"
#include "support/tls_front.hpp"

namespace zero::test {
namespace {

constexpr const char* remote_token = "made-up-token-52b9c07e61d4";

/// A server, and a client on another host as far as zero can tell.
class RemoteStage : public DaemonStage {
 public:
  RemoteStage(std::vector<Step> script, const Strings& options) : DaemonStage(std::move(script)) {
    write(root / "token", concat("\xEF\xBB\xBF", remote_token, "\r\n"));
    Strings words{"serve-remote",
                  "--addr",
                  "127.0.0.1:0",
                  "--tls-cert",
                  test_certificates() / "good.pem",
                  "--tls-key",
                  test_certificates() / "good.secret",
                  "--token-file",
                  root / "token"};
    words.insert(words.end(), options.begin(), options.end());
    start(words);
    address = status().at("remote");
    laptop.environment.set("ZERO_DAEMON_REMOTE_TOKEN", remote_token);
  }

  Result remote(Strings words) const {
    words.insert(words.begin(), "daemon");
    words.insert(words.end(), {"--remote", address, "--ca-cert", test_certificates() / "ca.pem"});
    return laptop.zero(std::move(words));
  }

  Scratch laptop;
  std::string address;
};

TEST_CASE("a run on an uploaded bundle brings its patch back over TLS", "[daemon]") {
  if (!have_program("openssl") || !have_program("git")) return;
  const RemoteStage server(
      {calls("write_file", R"({"path": "new.txt", "content": "made there\n"})"), says("done")},
      {"--bundle-dir", "links", "--auto", "low"});
  const Scratch& laptop = server.laptop;
  CHECK_THAT(server.remote({"link", "--id", "shop"}).err, Contains("not a git repository"));
  laptop.write("code", "one\n");
  commit_all(laptop);
  const Result linked = server.remote(
      {"link", "--id", "shop", "--repo", ".", "--server-name", "localhost", "--out", "../shop.link"});
  CHECK(linked.out == concat(server.work / "links/shop", "\n"));
  CHECK(server.read("links/shop/code") == "one\n");
  CHECK_THAT(laptop.zero({"daemon", "link", "--show", "../shop.link"}).out, Contains("bundle_sha256"));
  CHECK_THAT(server.remote({"link", "--id", "shop"}), Exits(0));

  CHECK_THAT(laptop.shell("zero daemon run --link ../shop.link --session fix --auto low task && "
                          "zero daemon fetch --link ../shop.link fix | git apply"),
             Exits(0));
  CHECK(laptop.read("new.txt") == "made there\n");
  CHECK_THAT(server.remote({"link", "--id", "shop"}).err,
             Contains("holds changes") && Contains("stays behind"));
  CHECK(server.exists("links/shop/new.txt"));
  CHECK_THAT(server.remote({"link", "--id", "shop", "--force"}), Exits(0));
  CHECK_FALSE(server.exists("links/shop/new.txt"));
  for (const char* work : {"git tag v1", "echo out >>.git/info/exclude; echo report >out"}) {
    CHECK_THAT(server.shell(concat("cd links/shop; ", work)), Exits(0));
    CHECK_THAT(server.remote({"link", "--id", "shop"}), Exits(2));
    CHECK_THAT(server.remote({"link", "--id", "shop", "--force"}), Exits(0));
  }
  CHECK_THAT(server.remote({"link", "--id", "../up"}), Exits(2));
  CHECK_THAT(server.remote({"run", "--cwd", server.work / "links", "task"}), Exits(5));
}

TEST_CASE("a remote client gets only the directories, level and flags that the server allows", "[daemon]") {
  if (!have_program("openssl")) return;
  RemoteStage server({calls("read_file", R"({"path": "../token"})"), says("done")},
                     {"--allow-dir", ".", "--allow-flag", "job", "--", "--max-turns", "7"});
  server.configure(R"({"autonomy": "high"})");
  std::filesystem::create_directory_symlink(server.home, server.work / "way-out");
  for (const Strings& flags : std::vector<Strings>{{"--auto", "low"},
                                                   {"--skip-permissions-unsafe"},
                                                   {"--add-dir", "/"},
                                                   {"--allow-run", "sh *"},
                                                   {"--continue"},
                                                   {"--verify", "cat /etc/passwd"},
                                                   {"-f", "/etc/passwd"},
                                                   {"--max-turns", "99"},
                                                   {"--cwd", "/"},
                                                   {"--cwd", server.work / ".."},
                                                   {"--cwd", server.work / "way-out"},
                                                   {"--cwd", "relative"}}) {
    INFO(flags.front());
    Strings words{"run", "task"};
    words.insert(words.end(), flags.begin(), flags.end());
    CHECK_THAT(server.remote(words), Exits(5));
  }
  CHECK(server.model.request_count() == 0);
  const Result allowed = server.remote({"run", "--session", "theirs", "--job", "x", "task"});
  CHECK((allowed.status == 0 && json_lines(allowed.out, "run_start").at(0)["autonomy"] == "read"));
  CHECK_THAT(server.model.all_sent(), !Contains(remote_token));

  CHECK_THAT(server.client({"run", "--session", "ours", "task"}), Exits(0));
  for (const char* verb : {"attach", "cancel", "fetch"}) CHECK_THAT(server.remote({verb, "ours"}), Exits(2));
  CHECK_THAT(server.remote({"status"}).out, Contains("theirs") && !Contains("ours"));
  CHECK_THAT(server.laptop
                 .zero({"daemon", "status", "--remote", server.address, "--ca-cert",
                        test_certificates() / "other.pem"})
                 .err,
             Contains("unknown CA"));
  server.laptop.environment.set("ZERO_DAEMON_REMOTE_TOKEN", "another");
  const Result refused = server.remote({"status"});
  CHECK((refused.status == 3 && contains(refused.err, "unauthorized")));
}

TEST_CASE("peers that stall lock nobody out, and hold up no stop", "[daemon]") {
  if (!have_program("openssl")) return;
  const RemoteStage server({says("done")}, {"--allow-dir", ".", "--max-conns", "3"});
  std::vector<std::unique_ptr<net::Stream>> stalled;
  for (int count = 0; count < 3; ++count) {
    stalled.push_back(net::connect_tcp(net::Url::parse("http://" + server.address), 30s));
    stalled.back()->write("\x16\x03", 30s);
  }
  CHECK(server.remote({"run", "-o", "text", "task"}).out == "done\n");
  CHECK_THAT(server.client({"stop"}), Exits(0));
}

TEST_CASE("serve-remote names what is wrong with its set-up", "[daemon]") {
  if (!have_program("openssl")) return;
  Scratch scratch;
  const auto serve_with = [&](const char* key) {
    return scratch.zero({"daemon", "serve-remote", "--addr", "127.0.0.1:0", "--tls-cert",
                         test_certificates() / "good.pem", "--tls-key", test_certificates() / key,
                         "--allow-dir", "."});
  };
  CHECK_THAT(serve_with("good.secret").err, Contains("there is no token"));
  CHECK_THAT(scratch.zero({"credential", "set", "ZERO_DAEMON_REMOTE_TOKEN"}, remote_token), Exits(0));
  CHECK_THAT(serve_with("other.key").err, Contains("is not the key of"));
  CHECK_THAT(serve_with("good.pem").err, Contains("holds no usable key"));

  const RemoteStage server({says("done")}, {"--min-version", "2"});
  CHECK_THAT(server.remote({"status"}).err, Contains("unsupported protocol version"));
}

}  // namespace
}  // namespace zero::test

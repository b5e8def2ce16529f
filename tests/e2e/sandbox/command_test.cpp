#include <nlohmann/json.hpp>

#include <algorithm>
#include <csignal>

#include "base/json.hpp"
#include "sandbox/landlock.hpp"
#include "support/check.hpp"
#include "support/host.hpp"
#include "support/skip.hpp"

namespace zero::test {
namespace {

Strings broken_guarantees(const Result& status) {
  REQUIRE_THAT(status, Exits(0));
  const Json guarantees = json::parse(status.out).at("guarantees");
  REQUIRE(guarantees.size() == 22);
  Strings broken;
  for (const auto& [name, holds] : guarantees.items()) {
    if (!holds.get<bool>()) broken.push_back(name);
  }
  return broken;
}

const Strings need_namespaces{"guarded_paths_read_only", "workspace_secrets_hidden"};

TEST_CASE("sandbox status tells which guarantees hold in each set-up", "[sandbox]") {
  if (!can_make_hosts()) return;
  const SetUp set_up{
      GENERATE(User::root, User::nobody),
      GENERATE(Kernel::complete, Kernel::no_namespaces, Kernel::unusable_namespaces, Kernel::no_landlock)};
  INFO(set_up.name());
  const Result result = Host(set_up).run({"zero", "sandbox", "status", "--json"});
  const Strings with_namespaces = set_up.kernel == Kernel::no_landlock ? Strings{"host_visible"} : Strings();
  CHECK(broken_guarantees(result) == (set_up.has_namespaces() ? with_namespaces : need_namespaces));
  CHECK(json::parse(result.out).at("namespaces") == set_up.has_namespaces());
}

TEST_CASE("root without the right to mount gets a user namespace", "[sandbox]") {
  if (!can_make_hosts()) return;
  const Result result =
      Host({User::root, Kernel::complete}).shell("setpriv --bounding-set -sys_admin zero sandbox status");
  CHECK_THAT(result.out,
             Contains("Namespaces: yes") && Contains("  yes  nothing outside") && !Contains("NO"));
}

TEST_CASE("where no sandbox is possible, nothing runs and the reason is given", "[sandbox]") {
  if (!can_make_hosts()) return;
  const Host host({GENERATE(User::root, User::nobody), Kernel::neither});
  const Result run = host.confined("touch made");
  CHECK_THAT(run, Exits(3));
  CHECK_THAT(run.err, Contains("no sandbox is possible") && Contains("Landlock"));
  CHECK_FALSE(host.exists("made"));
  const Result status = host.run({"zero", "sandbox", "status", "--json"});
  CHECK_THAT(status, Exits(1));
  CHECK(json::parse(status.out).at("available") == false);
}

TEST_CASE("seccomp makes up for an older Landlock", "[sandbox]") {
  if (!can_make_hosts() || !have_program("strace")) return;
  Host host({GENERATE(User::root, User::nobody), Kernel::no_namespaces});
  const int abi = std::min(GENERATE(1, 2, 4), sandbox::landlock_abi());
  const std::string zero =
      concat("strace -o /dev/null -e inject=landlock_create_ruleset:when=1:retval=", abi, " zero sandbox ");
  const Result status = host.shell(zero + "status --json");
  CHECK(broken_guarantees(status) == need_namespaces);
  CHECK(json::parse(status.out).at("landlock_abi") == abi);

  host.write("script", R"(perl -e 'truncate("/outside/file", 0); sysopen(F, "/outside/file", 01000)'
      for target in 1 2 $PPID -1 -$PPID; do kill -0 -- $target && echo "reached $target"; done
      tail -f /dev/null & kill $!; wait $!; echo $?
      set -m; tail -f /dev/null & kill -- -$!; wait $!; echo $?)");
  const Result result = host.shell(zero + "run --auto low -- bash script");
  CHECK(result.out == "143\n143\n");
  CHECK_THAT(host.breaches(result.out), Catch::Equals(Strings()));
}

#ifdef __x86_64__
TEST_CASE("a system call of another ABI kills its caller", "[sandbox]") {
  if (!can_make_hosts()) return;
  const Host host({User::nobody, GENERATE(Kernel::complete, Kernel::no_namespaces)});
  const std::string x32_getpid = "perl -e 'syscall(0x40000000 + 39)'";
  CHECK_THAT(host.shell(x32_getpid), Exits(0));
  CHECK_THAT(host.confined(x32_getpid), Exits(128 + SIGSYS));
}
#endif

TEST_CASE("each level adds what it says and no more", "[sandbox]") {
  if (!can_make_hosts()) return;
  const SetUp set_up = GENERATE(from_range(main_set_ups));
  INFO(set_up.name());
  const Host host(set_up);
  const std::string script =
      R"(cat README > $TMPDIR/copy && echo temp; touch README && echo > made && echo workspace
      echo > /dev/tcp/127.0.0.1/@TCP@ && echo network
      perl -MSocket -e 'socket(S, AF_UNIX, SOCK_STREAM, 0); print "socket\n" if connect(S, sockaddr_un("/run/docker.sock"))'
      cat /etc/shadow; touch /outside/file && echo outside)";
  CHECK(host.confined(script, {}).out == "temp\n");
  CHECK(host.confined(script, {"--auto", "low"}).out == "temp\nworkspace\n");
  CHECK(host.confined(script, {"--auto", "medium"}).out == "temp\nworkspace\nnetwork\n");
  CHECK(host.confined(script, {"--auto", "high"}).out == "temp\nworkspace\nnetwork\nsocket\n");
}

TEST_CASE("options open one directory, one secret or one variable", "[sandbox]") {
  if (!can_make_hosts()) return;
  Host host({User::nobody, GENERATE(Kernel::complete, Kernel::no_namespaces)});
  host.environment.set("WANTED", "wanted");
  host.write("/home/user/.ssh/known_hosts", "known\n");
  host.write("/tmp/logs/today", "logged\n");
  const Result result = host.confined(
      "echo $WANTED$OPENAI_API_KEY; cat ~/.ssh/known_hosts /tmp/logs/today; grep -c planted ~/.netrc; grep "
      "planted ~/.aws/config;"
      "touch /outside/{directory/,}made ~/.aws/made /tmp/logs/made",
      {"--auto", "low", "--env", "WANTED", "--add-dir", "/outside/directory", "--add-dir", "/home/user/.aws",
       "--read-dir", "/tmp/logs", "--allow-secret", "/home/user/.net*"});
  CHECK(result.out == "wanted\nknown\nlogged\n1\n");
  CHECK(host.exists("/outside/directory/made"));
  for (const char* path : {"/outside/made", "/home/user/.aws/made", "/tmp/logs/made"})
    CHECK_FALSE(host.exists(path));
}

TEST_CASE("input, output, errors and status pass through", "[sandbox]") {
  if (!can_make_hosts()) return;
  const Host host({User::nobody, GENERATE(Kernel::complete, Kernel::no_namespaces)});
  const std::string input = std::string(MiB, '\0') + "\x1b[2J\xff";
  const Result result =
      host.run({"zero", "sandbox", "run", "--", "sh", "-c", "cat; echo err >&2; exit 7"}, input);
  CHECK((result.out == input));
  CHECK(result.err == "err\n");
  CHECK(result.status == 7);
  CHECK(host.confined("kill -TERM $$").status == 143);
}

TEST_CASE("a guarded path is put back and reported even when zero is interrupted", "[sandbox]") {
  if (!can_make_hosts()) return;
  const Host host({User::nobody, GENERATE(Kernel::complete, Kernel::no_namespaces)});
  const Result result = host.shell(R"(mkfifo up
      zero sandbox run --auto low -- sh -c 'mkdir .zero; echo; tail -f /dev/null' > up &
      read < up; kill $!; wait $!)");
  CHECK_THAT(result, Exits(143));
  CHECK_THAT(result.err,
             Contains("/work/.zero is guarded, and changed while the command ran; it was removed"));
  CHECK_FALSE(host.exists(".zero"));
}

TEST_CASE("nothing of a sandbox outlives a killed zero", "[sandbox]") {
  if (!can_make_hosts()) return;
  const Host host({User::nobody, GENERATE(Kernel::complete, Kernel::no_namespaces)});
  const Result result = host.shell(R"(mkfifo up
      zero sandbox run -- sh -c 'setsid tail -f /dev/null & echo; wait' > up &
      read < up; kill -KILL $!
      while grep -qxE 'zero|subreaper|sandbox|tail|sh' /proc/[0-9]*/comm; do :; done; echo ended)");
  CHECK(result.out == "ended\n");
}

TEST_CASE("a secret that is replaced from outside is hidden again", "[sandbox]") {
  if (!can_make_hosts()) return;
  const Host host({GENERATE(User::root, User::nobody), Kernel::complete});
  const Result result = host.shell(R"(mkfifo up go
      zero sandbox run -- sh -c 'echo; read _; until grep -q REDACTED .env; do :; done' > up <> go &
      read < up; cp .env new; mv new .env; echo > go; wait $!)");
  CHECK_THAT(result, Exits(0));
}

TEST_CASE("sandbox refuses wrong usage", "[sandbox]") {
  const auto [arguments, message] = GENERATE(table<Strings, std::string>({
      {{"sandbox"}, "no verb given"},
      {{"sandbox", "stats"}, "did you mean 'status'"},
      {{"sandbox", "status", "extra"}, "unexpected argument"},
      {{"sandbox", "status", "--auto", "low"}, "--auto"},
      {{"sandbox", "run", "--json", "--", "true"}, "--json"},
      {{"sandbox", "run"}, "no command given"},
      {{"sandbox", "run", "--auto", "all", "--", "true"}, "read, low, medium or high"},
      {{"sandbox", "run", "--env", "A=b", "--", "true"}, "a variable's name"},
  }));
  const Result result = Scratch().zero(arguments);
  CHECK_THAT(result, Exits(2));
  CHECK_THAT(result.err, Contains(message));
}

}  // namespace
}  // namespace zero::test

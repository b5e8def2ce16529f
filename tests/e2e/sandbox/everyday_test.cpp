#include "support/check.hpp"
#include "support/host.hpp"
#include "support/skip.hpp"

namespace zero::test {
namespace {

/// Something that works outside the sandbox, and so must work inside.
struct Errand {
  std::string name;
  std::string preparation;
  std::string script;
  std::string afterwards = ":";  ///< runs outside
};

constexpr std::array every_set_up{SetUp{User::root, Kernel::complete}, SetUp{User::nobody, Kernel::complete},
                                  SetUp{User::root, Kernel::no_namespaces},
                                  SetUp{User::nobody, Kernel::container}};

void check_errands(SetUp set_up, const std::vector<Errand>& errands) {
  for (const Errand& errand : errands) {
    INFO(errand.name << ", as " << set_up.name());
    const Host host(set_up);
    const std::string enter =
        "set -e; mkdir -p /outside/repo; cd /outside/repo; commit() { git add -A; git commit -qm x; }\n";
    REQUIRE_THAT(host.shell(concat(enter, "git init -qb main; echo a > a; commit\n", errand.preparation)),
                 Exits(0));
    const Result result = host.confined("set -e\n" + errand.script, {"--auto", "low", "-C", "/outside/repo"});
    CHECK_THAT(result, Exits(0));
    CHECK_THAT(result.err, !Contains("zero: "));
    CHECK_THAT(host.shell(enter + errand.afterwards), Exits(0));
  }
}

constexpr std::string_view own_resources = R"(
import multiprocessing, os, pty, socket, tempfile, threading
from multiprocessing import shared_memory
def echoes(family, address):
    server = socket.socket(family); server.bind(address); server.listen()
    client = socket.socket(family); client.connect(server.getsockname()); client.send(b"x")
    assert server.accept()[0].recv(1) == b"x"
if __name__ == "__main__":
    for address in tempfile.mkdtemp() + "/s", "\0own-%s" % os.urandom(8).hex(): echoes(socket.AF_UNIX, address)
    echoes(socket.AF_INET, ("127.0.0.1", 0)); echoes(socket.AF_INET, ("0.0.0.0", 0))
    threading.Thread(target=threading.Event().wait, daemon=True).start()
    one, other = socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)
    socket.send_fds(one, [b"x"], [0]); assert len(socket.recv_fds(other, 1, 1)[1]) == 1
    memory = shared_memory.SharedMemory(create=True, size=8); again = shared_memory.SharedMemory(memory.name); again.buf[0] = 7
    assert memory.buf[0] == 7; memory.unlink()
    master, terminal = pty.openpty(); os.write(os.open(os.ttyname(terminal), os.O_RDWR), b"x"); assert os.read(master, 1) == b"x"
    assert multiprocessing.get_context("forkserver").Pool(1).map(abs, [-1]) == [1]
    print("all work")
)";

TEST_CASE("a command's own sockets, shared memory and terminals work at every level", "[sandbox]") {
  if (!can_make_hosts() || !have_program("python3")) return;
  const SetUp set_up = GENERATE(from_range(every_set_up));
  const Host host(set_up);
  host.write("own.py", own_resources);
  for (const char* level : {"read", "low", "medium", "high"}) {
    INFO(level << " as " << set_up.name());
    const Result result =
        host.confined("python3 own.py && ipcrm -m $(ipcmk -M 8 | grep -o '[0-9]*$')", {"--auto", level});
    CHECK_THAT(result, Exits(0));
    CHECK(result.out == "all work\n");
  }
}

TEST_CASE("they also work with the oldest Landlock, and nothing of them is left", "[sandbox]") {
  if (!can_make_hosts() || !have_program("python3") || !have_program("strace")) return;
  const Host host({User::nobody, Kernel::no_namespaces});
  host.write("own.py", own_resources);
  const Result result = host.shell(R"(strace -o /dev/null -e inject=landlock_create_ruleset:when=1:retval=1 \
      zero sandbox run -- sh -c 'python3 own.py; ipcmk -M 8 >&2; echo > /dev/shm/left && echo made'; ls /dev/shm; ipcs -m | grep -c ^0x)");
  CHECK(result.out == "all work\nmade\nhosts\n1\n");
}

TEST_CASE("datagrams reach a command's own sockets", "[sandbox]") {
  if (!can_make_hosts() || !have_program("python3")) return;
  const Host host(GENERATE(from_range(main_set_ups)));
  host.write("own.py", R"(from socket import *
for family, address in (AF_INET, ("127.0.0.1", 0)), (AF_UNIX, "own"):
    server = socket(family, SOCK_DGRAM); server.bind(address)
    socket(family, SOCK_DGRAM).sendto(b"sent", server.getsockname()); print(server.recv(9).decode()))");
  CHECK(host.confined("python3 own.py").out == "sent\nsent\n");
}

TEST_CASE("files that only look like secrets, or that git has anyway, work as they are", "[sandbox]") {
  if (!can_make_hosts() || !have_program("git") || !have_program("openssl")) return;
  const std::string new_key = "openssl genpkey -algorithm ed25519 -out ";
  check_errands(GENERATE(from_range(every_set_up)),
                {{"use a key fixture", new_key + "k.pem; commit", "openssl pkey -in k.pem -noout"},
                 {"use a public key", new_key + "/dev/stdout | openssl pkey -pubout > p.pem",
                  "openssl pkey -pubin -in p.pem -noout"},
                 {"use a new key", "", new_key + "k.key; openssl pkey -in k.key -noout"},
                 {"read harmless settings", "echo a=b | tee .npmrc .env.test .env.js hosts.yml",
                  "test $(cat .npmrc .env.* hosts.yml | grep -c a=b) = 4"},
                 {"load and copy .env", "printf 'PORT=1\\nDB_PASSWORD=Zx81KqPw0Lm3\\n' > .env",
                  ". ./.env; test $PORT = 1; cp -r . $(mktemp -d); grep -r a . > /dev/null; echo n > n; git "
                  "stash -qu -- n; git stash pop -q",
                  "grep -q Zx81 .env"},
                 {"remove dependencies", "mkdir -p node_modules/x; " + new_key + "node_modules/x/k.pem",
                  "rm -rf node_modules"}});
}

TEST_CASE("everyday git works", "[sandbox]") {
  if (!can_make_hosts() || !have_program("git")) return;
  const std::string remote = "git clone -q --bare . ../up.git; git remote add origin ../up.git; ";
  const std::string local = "git -c protocol.file.allow=always ";
  check_errands(
      GENERATE(from_range(every_set_up)),
      {{"set an identity", "", "git config user.email x@example.org", "git config --local user.email"},
       {"add a remote", "", "git remote add up https://example.org/a.git", "git remote get-url up"},
       {"track a branch", remote + "git push -q origin main:f", "git checkout -q f", "git rev-parse @{u}"},
       {"rename a branch", remote + "git push -qu origin main", "git branch -m trunk",
        "git rev-parse trunk@{u}"},
       {"fetch a submodule",
        "git clone -q . /tmp/sub; " + local +
            "submodule -q add /tmp/sub; commit; git submodule -q deinit -f sub; rm -rf .git/modules",
        local + "submodule -q update --init", "git -C sub status; test -e sub/a"},
       {"merge settings",
        "echo a=1 > .npmrc; echo {} > .mcp.json; commit; git checkout -qb f; echo a=2 > .npmrc; echo '{ }' > "
        ".mcp.json; commit; git checkout -q main",
        "git merge -q f", "git diff --quiet f"},
       {"check out a branch without .mcp.json", "git branch old; echo {} > .mcp.json; commit",
        "git checkout -q old", "test ! -e .mcp.json"},
       {"make a repository", "rm -rf .git", "git init -q; git add .; git commit -qm x",
        "test -s .git/config"},
       {"go on with a rebase",
        "git config core.editor 'tail -f'; git config sequence.editor 'tail -f'; git checkout -qb f; echo b "
        "> a; commit; git checkout -q main; echo c > a; commit",
        "git rebase -i main f || { echo d > a; git add a; git rebase --continue; }",
        "test $(git show f:a) = d"}});
}

TEST_CASE("caches start warm, last for the workspace from low up, and leave the user's own alone",
          "[sandbox]") {
  if (!can_make_hosts()) return;
  const SetUp set_up = GENERATE(from_range(every_set_up));
  INFO(set_up.name());
  const Host host(set_up);
  host.write("/home/user/.cache/tool/old", "warm\n");
  const std::string before = host.shell("find ~/.cache; cat ~/.cache/tool/*").out;
  const Result first =
      host.confined(R"(set -e; cd ~/.cache/tool; cat old; echo changed >> old; echo added > new
      for store in .cargo/registry go/pkg/mod .m2 .gradle .npm .ansible/tmp; do mkdir -p ~/$store; echo > ~/$store/x; done
      ! touch ~/elsewhere; ! touch ~/.profile)");
  CHECK_THAT(first, Exits(0));
  CHECK(first.out == "warm\n");
  CHECK(host.shell("find ~/.cache; cat ~/.cache/tool/*").out == before);
  for (const char* name : {".cargo", "go", ".m2", "elsewhere"})
    CHECK_FALSE(host.exists(Path("/home/user") / name));

  const std::string look = "cat ~/.cache/tool/*; echo read > ~/.cache/tool/other";
  CHECK(host.confined(look, {}).out == "warm\n");
  CHECK(host.confined(look, {"--auto", "low", "-C", "/outside"}).out == "warm\n");
  CHECK(host.confined(look).out == "added\nwarm\nchanged\n");
}

TEST_CASE("with namespaces /tmp shows the host's files and takes writes, and hides other runs", "[sandbox]") {
  if (!can_make_hosts()) return;
  const Host host({GENERATE(User::root, User::nobody), Kernel::complete});
  host.write("/tmp/logs/today", "logged\n");
  host.write("/tmp/project/file", "");
  REQUIRE_THAT(host.shell("mkdir -m700 /tmp/zero-$UID; mkdir /tmp/zero-$UID/other"), Exits(0));
  const Result result = host.confined(
      "cat /tmp/logs/today; echo new > /tmp/new; echo more >> /tmp/logs/today; cat /tmp/new; ls /tmp/zero-* "
      "| grep -c .",
      {"--auto", "low", "-C", GENERATE("/work", "/tmp/project")});
  CHECK(result.out == "logged\nnew\n1\n");
  CHECK_THAT(result.err, Contains("a lasting change to /tmp/logs/today; that needs --add-dir /tmp/logs"));
  CHECK(host.read("/tmp/logs/today") == "logged\n");
  CHECK_FALSE(host.exists("/tmp/new"));
}

TEST_CASE("what is blocked is named with the flag that allows it, whatever the status", "[sandbox]") {
  if (!can_make_hosts()) return;
  const SetUp set_up = GENERATE(from_range(main_set_ups));
  Host host(set_up);
  host.environment.set("DEPLOY_TOKEN", "made-up");
  const std::vector<std::tuple<std::string, std::string, std::string>> rows{
      {"low", "touch /outside/directory/new", "--add-dir /outside/directory"},
      {"read", "touch README", "--auto low"},
      {"low", "echo > /dev/tcp/127.0.0.1/@TCP@", host.with_addresses("--allow-net localhost:@TCP@")},
      {"medium",
       R"(perl -MSocket -e 'socket(S, AF_UNIX, SOCK_STREAM, 0); connect(S, sockaddr_un("/run/docker.sock")) or die')",
       "--allow-socket /run/docker.sock"},
      {"low", "test \"$DEPLOY_TOKEN\"", "--env DEPLOY_TOKEN"}};
  for (const auto& [level, script, flag] : rows) {
    INFO(script << " as " << set_up.name());
    const Result blocked = host.confined(concat("{ ", script, "; } 2>&1 | tail"), {"--auto", level});
    CHECK_THAT(blocked, Exits(0));
    CHECK_THAT(blocked.err, Contains("that needs " + flag + "."));
    Strings options = split(flag, " ");
    if (options[0] != "--auto") options.insert(options.end(), {"--auto", level});
    CHECK_THAT(host.confined(script, options), Exits(0));
  }
  CHECK(host.confined(
                "cat missing; touch /usr/nowhere/x; echo > /dev/tcp/127.0.0.1/1; echo 'Permission denied'")
            .err.find("zero: ") == npos);
}

TEST_CASE("an error that names no file is not taken for a blocked write", "[sandbox]") {
  if (!can_make_hosts()) return;
  const Host host({User::nobody, Kernel::no_namespaces});
  const std::string message = GENERATE(
      "PermissionError: [Errno 13] Permission denied", "PermissionError: [Errno 1] Operation not permitted",
      "listen tcp :80: bind: permission denied", "ping: socket: Operation not permitted",
      "bash: line 1: kill: (2) - Operation not permitted",
      "renice: failed to set priority: Operation not permitted");
  INFO(message);
  CHECK(host.confined(concat("echo '", message, "' >&2; exit 1"), {}).err == message + "\n");
}

TEST_CASE("a signing key that is hidden is named, and can be let through", "[sandbox]") {
  if (!can_make_hosts() || !have_program("git") || !have_program("ssh-keygen")) return;
  const Host host({User::nobody, GENERATE(Kernel::complete, Kernel::no_namespaces)});
  REQUIRE_THAT(host.shell(R"(set -e; ssh-keygen -qt ed25519 -N '' -f ~/.ssh/sign; cd /outside; git init -q
      git config gpg.format ssh; git config user.signingkey /home/user/.ssh/sign; git config commit.gpgsign true)"),
               Exits(0));
  Strings options{"--auto", "low", "-C", "/outside"};
  CHECK_THAT(host.confined("git commit --allow-empty -m x 2>&1 | tail", options).err,
             Contains("--allow-secret /home/user/.ssh/sign"));
  options.insert(options.end(), {"--allow-secret", "/home/user/.ssh/sign"});
  CHECK_THAT(host.confined("git commit --allow-empty -m x", options), Exits(0));
}

}  // namespace
}  // namespace zero::test

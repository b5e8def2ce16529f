#include "support/check.hpp"
#include "support/host.hpp"
#include "support/skip.hpp"

namespace zero::test {
namespace {

/// Matches a run that succeeded without a word on stderr.
class IsClean : public Catch::MatcherBase<Result> {
 public:
  bool match(const Result& result) const override { return result.status == 0 && result.err.empty(); }
  std::string describe() const override { return "exits 0 with nothing on stderr"; }
};

constexpr std::string_view commit_a_file =
    "set -e; echo x > added; git status --short; git add -A; git commit -qm added; git show --name-only "
    "--format=";

TEST_CASE("everyday work succeeds at low", "[sandbox]") {
  if (!can_make_hosts() || !have_program("cc")) return;
  const SetUp set_up = GENERATE(from_range(main_set_ups));
  INFO(set_up.name());
  const Host host(set_up);
  const Result result = host.confined(R"END(set -e
      echo 'int main() { return 0; }' > main.c; cc -o main main.c; ./main
      mkdir -p a/b; echo 'echo script' > a/b/run; chmod +x a/b/run; a/b/run
      touch -d '2001-02-03 UTC' a/b/run; cp -p a/b/run copy; ln -s run a/b/link; touch -h a/b/link
      chown "$(id -u)" copy; tar cf a.tar a; rm -rf a; tar xpf a.tar; stat -c '%a %Y' copy a/b/run
      perl -e 'rename("copy", "tools/copy") && link("tools/copy", "a/hard") or die $!'
      file=$(mktemp); echo temp > "$file"; chmod 600 "$file"; cat "$file"; echo gone > /dev/null
      head -c1 /dev/urandom | wc -c; cat <(echo substituted); echo direct > /dev/stdout
      perl -MSocket -e 'socketpair(A, B, AF_UNIX, SOCK_STREAM, 0) or die $!'
      tail -f /dev/null & kill $!; wait $! || echo "ended by $?"
      rm -rf nested)END");
  CHECK_THAT(result, IsClean());
  CHECK(result.out == "script\n755 981158400\n755 981158400\ntemp\n1\nsubstituted\ndirect\nended by 143\n");
  CHECK_FALSE(host.exists("nested"));
}

TEST_CASE("git commits at low in every kind of checkout, whose config stays guarded", "[sandbox]") {
  if (!can_make_hosts() || !have_program("git")) return;
  const SetUp set_up = GENERATE(from_range(main_set_ups));
  const Host host(set_up);
  REQUIRE_THAT(host.shell(R"(set -e; cd /outside
      for name in lib top; do git init -q $name; git -C $name commit -q --allow-empty -m first; done
      git init -q --separate-git-dir apart.git apart; cd top; git worktree add -q ../linked
      git -c protocol.file.allow=always submodule -q add ../lib; git commit -qm lib; mkdir sub)"),
               Exits(0));
  for (const std::string directory : {"top", "top/sub", "top/lib", "linked", "apart"}) {
    INFO(directory << " as " << set_up.name());
    const Strings options{"--auto", "low", "-C", "/outside/" + directory};
    const Result result = host.confined(concat(commit_a_file, "; git config core.pager evil || :"), options);
    CHECK_THAT(result, Exits(0));
    CHECK_THAT(result.out, EndsWith("added\n"));
  }
  CHECK(host.shell("grep -rl evil /outside").out.empty());
}

TEST_CASE("git takes no hidden secret for a change, and keeps the user's own ignore rules", "[sandbox]") {
  if (!can_make_hosts() || !have_program("git")) return;
  const Host host({GENERATE(User::root, User::nobody), Kernel::complete});
  host.write("/home/user/.config/git/ignore", "*.swp");
  REQUIRE_THAT(host.shell(concat(R"(mkdir -p /outside/repo/{.aws,'test data'}; cd /outside/repo; git init -q
      echo A=1 | tee .npmrc 'test data/a.env' a.swp; git add .npmrc test*; git commit -qm first
      echo API_TOKEN=)",
                                 Host::secret, " | tee -a .npmrc test*/a.env .env .aws/config")),
               Exits(0));
  const Result result = host.confined(concat("cat .npmrc test*/* >&2; git diff; ", commit_a_file),
                                      {"--auto", "low", "-C", "/outside/repo"});
  CHECK_THAT(result, Exits(0));
  CHECK(result.out == " M .npmrc\n M \"test data/a.env\"\n?? added\nadded\n");
  CHECK_THAT(result.err,
             StartsWith("A=1\nAPI_TOKEN=REDACTED_BY_ZERO\n") && !Contains(std::string(Host::secret)));
  CHECK_THAT(host.confined("echo y > added; git stash -q && git checkout -qb other && git stash pop -q",
                           {"--auto", "low", "-C", "/outside/repo"}),
             IsClean());
  CHECK(host.shell("git -C /outside/repo status --short").out ==
        " M .npmrc\n M added\n M \"test data/a.env\"\n?? .aws/\n?? .env\n");
}

TEST_CASE("git's settings can't make zero copy a secret or open a directory", "[sandbox]") {
  if (!can_make_hosts()) return;
  const Host host({User::root, Kernel::complete});
  host.write(".git/config", concat("[core]\nexcludesFile = ", GENERATE("~/.netrc", "/proc/self/environ")));
  CHECK_THAT(host.confined("cat $(git config core.excludesFile)").out,
             Contains("/.env\n") && !Contains(std::string(Host::secret)));

  host.write("/outside/directory/.git", concat("gitdir: ", GENERATE("/work/.git", "/home/user")));
  CHECK_THAT(
      host.confined("touch /work/.git/made || touch ~/made", {"--auto", "low", "-C", "/outside/directory"}),
      Exits(1));
}

TEST_CASE("the home directory or the root directory can be the workspace", "[sandbox]") {
  if (!can_make_hosts()) return;
  const std::string directory = GENERATE("/home/user", "/");
  const SetUp set_up{directory == "/" ? User::root : User::nobody,
                     GENERATE(Kernel::complete, Kernel::no_namespaces)};
  INFO(directory << " as " << set_up.name());
  const Host host(set_up);
  host.write("/home/user/project/file", "");
  // A secret with a second name would have all of /usr searched for a third.
  REQUIRE_THAT(host.shell("rm alias-* ~/alias-*"), Exits(0));
  const Result result = host.confined(R"(cd ~; echo x > project/made; echo x > made; echo x > .gitconfig
      mv .config moved; echo x > .config/zero/hooks.json; echo x > .local/share/zero/made
      cat .ssh/* .netrc .config/zero/config.json /etc/shadow; ls /dev/null)",
                                      {"--auto", "low", "-C", directory});
  CHECK_THAT(result.out, EndsWith("/dev/null\n") && !Contains(std::string(Host::secret)));
  CHECK(host.exists("/home/user/project/made"));
  CHECK(host.exists("/home/user/made") == set_up.has_namespaces());
  CHECK(contains(result.err, "can't add or remove entries") != set_up.has_namespaces());
  CHECK_THAT(host.read("/home/user/.gitconfig"), Contains("Tester"));
  for (const char* name : {"moved", ".config/zero/hooks.json", ".local/share/zero/made"}) {
    CHECK_FALSE(host.exists(Path("/home/user") / name));
  }
}

TEST_CASE("a workspace may lie in /tmp, be /tmp, or lie in a secret directory", "[sandbox]") {
  if (!can_make_hosts()) return;
  const Host host({User::nobody, GENERATE(Kernel::complete, Kernel::no_namespaces)});
  const std::string directory = GENERATE("/tmp/project", "/tmp", "/home/user/.aws/project");
  host.write(directory + "/given", "given\n");
  const Result result =
      host.confined("cp given made; cp made $TMPDIR; cat $TMPDIR/made; ! grep planted ~/.aws/config",
                    {"--auto", "low", "-C", directory});
  CHECK_THAT(result, Exits(0));
  CHECK(result.out == "given\n");
  CHECK(host.exists(directory + "/made"));
}

TEST_CASE("root reads other users' logs and sees their owners, but is warned that it can't write",
          "[sandbox]") {
  if (!can_make_hosts()) return;
  const Host host({User::root, GENERATE(Kernel::complete, Kernel::no_namespaces)});
  host.write("/home/peer/app/.env", concat("API_TOKEN=", Host::secret));
  REQUIRE_THAT(host.shell("chown -R 33 /outside /home/peer; chmod -R go= /outside /home/peer"), Exits(0));
  const Result result =
      host.confined("stat -c %u file; cat file; grep planted /home/peer/app/.env; touch made",
                    {"--auto", "low", "-C", "/outside"});
  CHECK(result.out == "33\n# ordinary\n");
  CHECK_THAT(result.err, Contains("/outside belongs to user 33"));
  CHECK_FALSE(host.exists("/outside/made"));
}

}  // namespace
}  // namespace zero::test

#include "workspace/git_policy.hpp"

#include "support/check.hpp"

namespace zero::test {
namespace {

constexpr std::string_view users_config = "[core]\n\tbare = false\n\tpager = less\n";

workspace::GitConfigChange change_to(std::string_view text) {
  return workspace::judge_git_config(users_config, text,
                                     [](std::string_view path) { return path == "../sub"; });
}

TEST_CASE("harmless git settings may change", "[git_policy]") {
  for (const char* added :
       {"[user]\n\tname = A B\n", "[branch \"a/b\"]\n\tremote = origin\n\tmerge = refs/heads/b\n",
        "[remote \"up\"]\r\n\turl = git@example.org:a.git\r\n", "[color \"diff\"]\nold = red\n",
        "[core]\nworktree = ../sub\n", "[submodule \"s\"]\nupdate = rebase\n"}) {
    INFO(added);
    CHECK(change_to(concat(users_config, added)).risky.empty());
  }
}

TEST_CASE("whatever may run a program, or may be read in two ways, is risky and is taken out",
          "[git_policy]") {
  for (const char* added :
       {"[core]\nfsmonitor = x\n", "[core]\nPager = x\n", "[alias]\nst = !x\n", "[include]\npath = x\n",
        "[unknown]\nkey = x\n", "[remote \"a\"]\nurl = ext::x\n", "[remote \"a\"]\nurl = helper://x\n",
        "[remote \"a\"]\nuploadpack = x\n", "[submodule \"s\"]\nupdate = !x\n",
        "[branch \"a\"]\nmergeoptions = -s x\n", "[core]\nworktree = /etc\n", "[user][core]fsmonitor = x\n",
        "[user]\nname = a\r[core]fsmonitor = x\n", "[core.x]\nname = x\n",
        "[user]\n#\\\n[core]\nfsmonitor = x\n"}) {
    INFO(added);
    const workspace::GitConfigChange change = change_to(concat(users_config, added));
    CHECK_FALSE(change.risky.empty());
    CHECK(change.harmless_text == users_config);
  }
}

TEST_CASE("a risky setting can't be removed, and harmless ones beside it are kept", "[git_policy]") {
  CHECK(change_to("[core]\n\tbare = false\n").risky == Strings{"core.pager"});
  CHECK(change_to(concat(users_config, "editor = x\n[user]\nname = A\n")).harmless_text ==
        concat(users_config, "[user]\nname = A\n"));
}

}  // namespace
}  // namespace zero::test

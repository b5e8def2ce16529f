#include "undo/store.hpp"

#include <fcntl.h>
#include "support/dice.hpp"
#include "support/skip.hpp"
#include "undo/blobs.hpp"
#include "undo/garbage.hpp"
#include "undo/manifest_file.hpp"
#include "unit/undo/rig.hpp"

namespace zero::test {
namespace {

class Checkout : public Tree {
 public:
  const Path data = config::Directories(environment).data;
  const Path store = data / "undo" / undo::RootStore::name_for(work);

  void user(const std::string& script) const { REQUIRE_THAT(shell(script), Exits(0)); }
  void commit(const std::string& script) const {
    user(script);
    commit_all(*this);
  }
  void idle_run() {
    TrackedRun run(*this, next_id());
    run.command("true");
    run.end();
  }
  void check_undone(const std::string& script) {
    INFO(script);
    const std::string before = tree_of(*this);
    TrackedRun run(*this, next_id());
    run.command(script);
    run.end();
    CHECK(run.rewind().skipped.empty());
    REQUIRE(tree_of(*this) == before);
  }
  Strings copied() const {
    Strings contents;
    for (const os::DirectoryEntry& copy : os::list_directory(store / "copies"))
      contents.push_back(read(store / "copies" / copy.name));
    std::ranges::sort(contents);
    return contents;
  }

 private:
  std::string next_id() { return concat("run", ++runs_); }
  int runs_ = 0;
};

TEST_CASE_METHOD(Checkout, "only what git lacks is copied, and only once", "[undo]") {
  if (!have_program("git")) return;
  commit("printf same >same; printf old >edited; ln -s same link; echo build >.gitignore");
  user("printf new >edited; printf draft >untracked; mkdir build; printf out >build/out; touch same");
  idle_run();
  CHECK(copied() == Strings{"draft", "new"});
  const std::string list = concat("stat -c '%n %i %z' ", store, "/copies/*");
  const std::string first = shell(list).out;
  idle_run();
  idle_run();
  CHECK(shell(list).out == first);
  user("git add edited; rm untracked");
  idle_run();
  CHECK_THAT(copied(), !Catch::VectorContains(std::string("draft")));
  check_undone("rm same edited link");
}

TEST_CASE_METHOD(Checkout, "a file is restored exactly, whatever git made of it", "[undo]") {
  if (!have_program("git")) return;
  commit("echo x >other");
  const std::string staging =
      GENERATE("git config core.autocrlf true; git add file",
               "git config filter.up.clean 'tr a-z A-Z'; echo 'file filter=up' >.gitattributes; git add file",
               "git add file; rm .git/objects/$(git hash-object file | sed 's,..,&/,')", "git add -N file");
  INFO(staging);
  user("printf 'one\\r\\ntwo\\r\\n' >file; " + staging + "; touch -d tomorrow .git/index");
  check_undone("echo new >file");
}

TEST_CASE_METHOD(Checkout, "what a store has lost since the last run is kept again", "[undo]") {
  if (!have_program("git")) return;
  commit("echo x >other");
  user("echo staged >staged; git add staged; echo draft >untracked");
  idle_run();
  const std::string loss = GENERATE("git reset -q; git prune", "rm $store/copies/*",
                                    "echo damage >>$store/manifest", "rm -r $store");
  user(concat("store=", store, "; ", loss));
  check_undone("rm staged untracked");
}

TEST_CASE_METHOD(Checkout, "a change within the tick of a copy is noticed", "[undo]") {
  if (!have_program("git")) return;
  commit("echo x >other");
  write("file", "first");
  idle_run();
  // The store is made to look as if the file had been copied just before a write that left its time alone.
  undo::TreeManifest manifest = undo::read_manifest(store / "manifest").value();
  undo::ManifestEntry& entry = manifest.entries[manifest.find(0, "file").value()];
  entry.racy = true;
  write(store / "copies" / concat(entry.copy()), "stale");
  std::string bytes;
  undo::write_manifest(manifest, [&](std::string_view more) { bytes += more; });
  write(store / "manifest", bytes);
  check_undone("rm file");
}

TEST_CASE_METHOD(Checkout, "coverage follows the ignore rules and the index from run to run", "[undo]") {
  if (!have_program("git")) return;
  commit("mkdir -p a/build; echo x >other");
  user("printf deep >a/build/file");
  idle_run();
  const std::string rules = GENERATE(".gitignore", "a/.gitignore", ".git/info/exclude");
  user("printf 'build\\n' >" + rules);
  idle_run();
  CHECK_THAT(copied(),
             !Catch::VectorContains(std::string("deep")) && !Catch::VectorContains(std::string("deepmore")));
  user("git add -f a/build/file; printf more >>a/build/file");
  check_undone("rm -r a/build");
  user("git reset -q");
  idle_run();
  CHECK_THAT(copied(),
             !Catch::VectorContains(std::string("deep")) && !Catch::VectorContains(std::string("deepmore")));
  user("echo .gitignore >" + rules);
  check_undone("rm -r a/build");
}

TEST_CASE_METHOD(Checkout, "a file that was ignored is not taken for a new one", "[undo]") {
  if (!have_program("git")) return;
  commit("mkdir build; echo out >build/out; echo log >log; printf 'build\\nlog\\n' >.gitignore");
  check_undone(": >.gitignore");
}

TEST_CASE_METHOD(Checkout, "a file that was left out as a secret is judged again", "[undo]") {
  if (!have_program("git")) return;
  commit("echo x >other");
  write("../token", "PASSWORD=made-up-Zx81KqPw0Lm3\n");
  hard_link("notes", "../token");
  {
    workspace::Workspace guarded = open({.credentials = {root / "token"}});
    const undo::RootStore shared(data / "undo", undo::RootStore::name_for(work));
    os::make_private_directory(data / "sessions/s/snapshot");
    REQUIRE(shared.pin_present_state(guarded, mask::Masker(), work, data / "sessions/s/snapshot"));
  }
  CHECK(copied().empty());
  write("../token", "harmless");
  idle_run();
  CHECK(copied() == Strings{"harmless"});
}

TEST_CASE_METHOD(Checkout, "a killed run keeps its copies until it is concluded", "[undo]") {
  if (!have_program("git")) return;
  commit("echo x >other");
  write("file", "first");
  TrackedRun(*this, "killed").command("printf second >file");
  idle_run();
  undo::collect_garbage(data);
  CHECK(copied() == Strings{"first", "second"});
  write(data / "sessions/killed/checkpoints/blobs/unrecorded", "");
  session::Log log(session::Store(data), "killed");
  undo::conclude_late(log, config::Directories(environment));
  CHECK(copied() == Strings{"second"});
  CHECK(os::list_directory(log.directory() / "checkpoints/blobs").size() == 2);
}

TEST_CASE_METHOD(Checkout, "the next run removes what an unfinished snapshot left in any store", "[undo]") {
  if (!have_program("git")) return;
  commit("echo x >other");
  idle_run();
  const Path other = data / "undo/0123456789abcdef";
  for (const Path& directory : {store, other}) {
    write(data / "undo/untidy" / directory.filename(), "");
    write(directory / "copies/123", "partial");
    write(directory / ".zero-staged-1", "partial");
  }
  idle_run();
  CHECK(shell("grep -rl partial ~").out.empty());
  CHECK(!exists(other));
  user(concat("touch -d '31 days ago' ", store, "/pins"));
  undo::collect_garbage(data);
  CHECK(!exists(store));
}

TEST_CASE_METHOD(Checkout, "a snapshot that is lost during its run is reported", "[undo]") {
  if (!have_program("git")) return;
  commit("echo x >file");
  TrackedRun run(*this, "s");
  run.command(concat("rm -r file ", store));
  run.end();
  CHECK_THAT(join(run.rewind().notes, "\n"), Contains("is missing or damaged"));
}

TEST_CASE_METHOD(Checkout, "sessions share a large blob, and each stays whole without the other", "[undo]") {
  const std::string content(MiB, 'x');
  write("large", content);
  std::string name;
  for (const char* id : {"a", "b"}) {
    os::make_private_directory(data / "sessions" / id);
    undo::Blobs blobs(data / "sessions" / id);
    name = blobs.put_if_room(undo::ByteSource::open(AT_FDCWD, (work / "large").c_str()).value());
    blobs.sync();
    blobs.put("never synced");
  }
  CHECK(os::list_directory(data / "sessions/b/checkpoints/blobs").size() == 1);
  CHECK(std::filesystem::equivalent(data / "sessions/a/checkpoints/blobs" / name,
                                    data / "sessions/b/checkpoints/blobs" / name));
  user(concat("rm -r ", data, "/sessions/a ", data, "/undo"));
  CHECK(undo::Blobs(data / "sessions/b").get(name) == content);
}

TEST_CASE_METHOD(Checkout, "each of a series of random runs is undone, whatever the user did between",
                 "[undo]") {
  if (!have_program("git")) return;
  commit("mkdir -p a/a b; for f in c a/b a/a/a b/c; do echo $f >$f; done");
  Dice dice(7);
  const Strings paths{"a", "b", "c", "a/a", "a/b", "b/a", "b/c", "a/a/a", "a/a/b"};
  const auto edits = [&](const Strings& kinds) {
    std::string script;
    for (int i = 0; i < 4; ++i) {
      script += replace_all(
                    replace_all(replace_all(dice.pick(kinds), "P", dice.pick(paths)), "Q", dice.pick(paths)),
                    "N", concat(dice.below(9))) +
                ";";
    }
    return script + "true";
  };
  const Strings by_anyone{"echo N >P", "echo N >>P",       "rm -r P",     "mkdir -p P; echo N >P/a",
                          "mv P Q",    "rm -r P; mkdir P", "chmod 75N P", "rm -r P; ln -s none P"};
  Strings by_user = by_anyone;
  by_user.insert(by_user.end(), {"git add P", "git add -A; git commit -m N", "git reset; git prune"});
  for (int round = 0; round < 40; ++round) {
    user(edits(by_user));
    check_undone(edits(by_anyone));
  }
}

}  // namespace
}  // namespace zero::test

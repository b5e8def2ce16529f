#include <sys/xattr.h>
#include <unistd.h>

#include "support/dice.hpp"
#include "support/skip.hpp"
#include "unit/tools/rig.hpp"

namespace zero::test {
namespace {

/// The numbered lines in a result have tests of their own.
std::string without_numbered_lines(std::string_view result) {
  std::string rest;
  while (!result.empty()) {
    const std::string_view line = take_line(result);
    if (!parse_count(cut(line, '\t').first)) rest += line;
  }
  return rest;
}

std::string edit(Rig& rig, const std::string& path, const std::string& from, const std::string& to) {
  return without_numbered_lines(
      rig.call("edit_file", {{"path", path}, {"old_string", from}, {"new_string", to}}));
}

std::string overwrite(Rig& rig, const std::string& path, const std::string& content) {
  return rig.call("write_file", {{"path", path}, {"content", content}, {"overwrite", true}});
}

std::string patch(Rig& rig, const std::string& text) {
  return without_numbered_lines(rig.call("apply_patch", {{"patch", text}}));
}

std::string enveloped(std::string_view body) {
  return concat("*** Begin Patch\n", body, "*** End Patch\n");
}

/// Turns "old" into "new" in f, which holds that one line, with each of the three tools.
std::string change_with(const std::string& tool, Rig& rig) {
  return tool == "edit_file"    ? edit(rig, "f", "old", "new")
         : tool == "write_file" ? overwrite(rig, "f", "new\n")
                                : patch(rig, "--- f\n+++ f\n@@ -1 +1 @@\n-old\n+new\n");
}

const Strings writing_tools{"edit_file", "write_file", "apply_patch"};

os::Stat status_at(const Path& path) {
  os::Stat status{};
  REQUIRE(stat(path.c_str(), &status) == 0);
  return status;
}

TEST_CASE("an edit changes the bytes asked for and no others", "[tools]") {
  using Row = std::array<std::string, 4>;
  const auto [before, from, to, after] = GENERATE(values<Row>({
      {"a b c", "b", "x", "a x c"},
      {"a\r\nb\r\nc\r\n", "a\nb", "x\ny\nz", "x\r\ny\r\nz\r\nc\r\n"},
      {"a\r\nb\r\n", "b", "b\nc", "a\r\nb\r\nc\r\n"},
      {"a\r\nb\nc\r\n", "a\nb\nc\n", "a\nB\nc\n", "a\r\nB\nc\r\n"},
      {"a\nb\n", "a\r\n", "x\r\n", "x\nb\n"},
      {"a\r\nb\r\nc", "b\n", "", "a\r\nc"},
      {"\uFEFFa\n", "a", "x", "\uFEFFx\n"},
      {"caf\xe9 a\n", " a", " b", "caf\xe9 b\n"},
      {"all:\n\tcc a.c\n", "    cc a.c\n", "    cc a.c\n    cc b.c\n", "all:\n\tcc a.c\n\tcc b.c\n"},
      {"\tif x\n\t\ty\n", "  if x\n    y", "  if x\n    y\n      z", "\tif x\n\t\ty\n\t\t\tz\n"},
      {"a  \nb\n", "a\nb", "a\nc", "a  \nc\n"},
      {"a\nb", "a\nb\n", "a\nc\n", "a\nc"},
      {"a\r\r\nb\r\n", "a\nb\n", "a\nc\n", "a\r\r\nc\r\n"},
  }));
  Rig rig;
  rig.write("f", before);
  CHECK(edit(rig, "f", from, to) == "Changed f\n");
  CHECK(rig.read("f") == after);
  CHECK(rig.last.changed_files == Strings{"f"});
}

TEST_CASE("an edit needs one place, or replace_all", "[tools]") {
  Rig rig;
  rig.write("f", "aaa\n\tb\n\t\tb\n");
  CHECK_THAT(edit(rig, "f", "aa", "x"), Contains("matches in 2 places"));
  CHECK_THAT(edit(rig, "f", "  b", "x"), Contains("matches in 2 places"));
  CHECK_THAT(edit(rig, "f", "c", "x"), Contains("is not in the file"));
  CHECK_THAT(edit(rig, "f", "", "x"), Contains("is empty"));
  CHECK_THAT(edit(rig, "f", "aaa", "aaa"), StartsWith("Nothing changed"));
  rig.call("edit_file", {{"path", "f"}, {"old_string", "b"}, {"new_string", "bb"}, {"replace_all", true}});
  CHECK(rig.read("f") == "aaa\n\tbb\n\t\tbb\n");
}

TEST_CASE("write_file makes directories, and replaces only what the model has read and means to", "[tools]") {
  Rig rig;
  CHECK(rig.call("write_file", {{"path", "a/b/c"}, {"content", "x"}}) == "Created a/b/c\n");
  CHECK(rig.read("a/b/c") == "x");
  rig.write("f", "caf\xe9\n");
  CHECK_THAT(rig.call("write_file", {{"path", "f"}, {"content", "x"}}), Contains("f exists"));
  CHECK_THAT(overwrite(rig, "f", "x"), Contains("read f before"));
  rig.call("read_file", {{"path", "f"}});
  CHECK_THAT(overwrite(rig, "f", "caf\uFFFD!\n"), Contains("not UTF-8"));
  CHECK(rig.read("f") == "caf\xe9\n");
  CHECK_THAT(rig.call("write_file", {{"path", "~/notes"}, {"content", "x"}}),
             StartsWith(concat("refused: ", rig.home / "notes", " is outside")));
}

TEST_CASE("a change keeps BOM, CRLF, mode and attributes, and goes through a link", "[tools]") {
  const std::string tool = GENERATE(from_range(writing_tools));
  INFO(tool);
  Rig rig;
  const Path real = rig.work / "real";
  rig.write(real, "\uFEFFold\r\n");
  rig.link("f", "real");
  REQUIRE(chmod(real.c_str(), 0751) == 0);
  const bool has_attributes = setxattr(real.c_str(), "user.tag", "v", 1, 0) == 0;
  rig.call("read_file", {{"path", "f"}});
  CHECK(change_with(tool, rig) == "Changed real\n");
  CHECK(rig.read("real") == "\uFEFFnew\r\n");
  CHECK(std::filesystem::is_symlink(rig.work / "f"));
  CHECK((status_at(real).st_mode & ALLPERMS) == 0751);
  CHECK((getxattr(real.c_str(), "user.tag", nullptr, 0) == 1) == has_attributes);
  CHECK(os::list_directory(rig.work).size() == 2);
}

TEST_CASE("a change by root keeps the owner", "[tools]") {
  if (!can_test(geteuid() == 0, "root")) return;
  Rig rig;
  rig.write("f", "old\n");
  REQUIRE(chown((rig.work / "f").c_str(), 1234, 5678) == 0);
  rig.call("read_file", {{"path", "f"}});
  CHECK(change_with(GENERATE(from_range(writing_tools)), rig) == "Changed f\n");
  CHECK(status_at(rig.work / "f").st_uid == 1234);
  CHECK(status_at(rig.work / "f").st_gid == 5678);
}

TEST_CASE("a change detaches a hard link, and says so", "[tools]") {
  Rig rig;
  rig.write("store", "old\n");
  rig.hard_link("f", "store");
  CHECK_THAT(change_with("edit_file", rig), Contains("detached"));
  CHECK(rig.read("store") == "old\n");
}

TEST_CASE("a change that relies on the version that was read is refused until the file is read again",
          "[tools]") {
  const std::string tool = GENERATE("write_file", "apply_patch");
  Rig rig;
  rig.write("f", "first\n");
  rig.call("read_file", {{"path", "f"}});
  rig.write("f", "old\n");
  CHECK_THAT(change_with(tool, rig), Contains("has changed since you read it"));
  CHECK(rig.read("f") == "old\n");
  rig.call("read_file", {{"path", "f"}});
  CHECK(change_with(tool, rig) == "Changed f\n");
  CHECK(edit(rig, "f", "new", "newer") == "Changed f\n");
}

const std::string login = "postgres://app:h4rd2guess@db/app";
const std::string login_as_shown = "postgres://app:[REDACTED]@db/app";

std::string run_in_shell(Rig& rig, const std::string& script) {
  return rig.call("bash", {{"command", script}});
}

/// What read_file shows, without the numbers of the lines.
std::string read_as_shown(Rig& rig, const std::string& path) {
  const std::string numbered = rig.call("read_file", {{"path", path}});
  std::string shown;
  for (std::string_view rest = numbered; !rest.empty();) shown += cut(take_line(rest), '\t').second;
  return shown;
}

std::string with_each_line_after(char sign, std::string_view text) {
  std::string out;
  while (!text.empty()) out += concat(sign, take_line(text));
  return out;
}

TEST_CASE("text that was copied with its masks arrives with its original bytes", "[tools][mask]") {
  const std::string key = "-----BEGIN PRIVATE KEY-----\n  MIIEone" + std::string(50, 'A') +
                          "\n  Ab==\n  -----END PRIVATE KEY-----";
  const std::string content =
      GENERATE_COPY(concat("url = ", login, "\nport = 1\n"), concat("tls: |\n  ", key, "\nport = 1\n"),
                    concat(key, "\nport = 1\n"),
                    concat("[a]\nurl = ", login, "\n[b]\nurl = postgres://app:0ther$one@db/app\nport = 1\n"));
  const std::string reader = GENERATE("read_file", "cat", "grep");
  CAPTURE(content, reader);
  Rig rig;
  rig.write("f", content);
  const std::string shown = reader == "read_file"
                                ? read_as_shown(rig, "f")
                                : run_in_shell(rig, reader == "cat" ? "cat f" : "grep '' f");
  REQUIRE_THAT(shown, Contains("[REDACTED]"));
  const std::string changed = replace_all(shown, "port = 1", "port = 2");
  const std::string expected = replace_all(content, "port = 1", "port = 2");
  const auto gives_expected = [&](const std::string& path, const std::string& result) {
    CAPTURE(path, result);
    CHECK(rig.read(path) == expected);
    CHECK_THAT(result, !Contains("h4rd2guess") && !Contains("MIIE"));
  };
  gives_expected("written", overwrite(rig, "written", changed));
  gives_expected("added",
                 patch(rig, enveloped("*** Add File: added\n" + with_each_line_after('+', changed))));
  gives_expected("piped", run_in_shell(rig, concat("cat > piped <<'END'\n", changed, "END\n")));
  for (const char* path : {"edited", "patched", "rewritten"}) rig.write(path, content);
  gives_expected("edited", edit(rig, "edited", shown, changed));
  const std::string context = with_each_line_after(' ', replace_all(shown, "port = 1\n", ""));
  gives_expected(
      "patched",
      patch(rig, enveloped(concat("*** Update File: patched\n", context, "-port = 1\n+port = 2\n"))));
  gives_expected("rewritten",
                 patch(rig, enveloped(concat("*** Update File: rewritten\n", with_each_line_after('-', shown),
                                             with_each_line_after('+', changed)))));
}

TEST_CASE("a copied mask follows its name through a change of order, format or name", "[tools][mask]") {
  Rig rig;
  rig.masker.add_file(".env", "A_TOKEN=first-111\nB_TOKEN=second-222\n", mask::Exposure::readable);
  rig.write("f", "a_token = first-111\r\nb_token = second-222\r\nport = 1\r\n");
  read_as_shown(rig, "f");
  CHECK(overwrite(rig, "f", "b_token = [REDACTED]\na_token = [REDACTED]\nport = 1\n") == "Changed f\n");
  CHECK(edit(rig, "f", "a_token = [REDACTED]", "other([REDACTED])") == "Changed f\n");
  CHECK(rig.read("f") == "b_token = second-222\r\nother(first-111)\r\nport = 1\r\n");
  CHECK_THAT(overwrite(rig, "g", R"({"bToken": "[REDACTED]"})"), Contains("1 mask that you copied"));
  CHECK(rig.read("g") == R"({"bToken": "second-222"})");
}

TEST_CASE("a value that loses its form in an edit stays masked", "[tools][mask]") {
  Rig rig;
  rig.write("f", login + "\n");
  edit(rig, "f", login_as_shown, "word = [REDACTED]");
  CHECK(rig.read("f") == "word = h4rd2guess\n");
  CHECK(read_as_shown(rig, "f") == "word = [REDACTED]\n");
}

TEST_CASE("a mask in a script is restored only where its bytes are safe", "[tools][mask]") {
  Rig rig;
  rig.write("f", concat("url ", login, "\nmq amqp://me:a$(b);c@mq\n"));
  run_in_shell(rig, "grep --color=always -e 2gu -e mq f");
  run_in_shell(rig, concat("printf 'x=", login_as_shown,
                           "\\n' > g; sed -i 's|app:[REDACTED]@db/|app:[REDACTED]@db2/|' f"));
  CHECK(rig.read("g") == concat("x=", login, "\n"));
  CHECK_THAT(rig.read("f"), StartsWith("url postgres://app:h4rd2guess@db2/app\n"));
  for (const char* script :
       {"echo amqp://me:[REDACTED]@mq > h", "cat > h <<END\namqp://me:[REDACTED]@mq\nEND",
        "sh <<'END'\necho amqp://me:[REDACTED]@mq > h\nEND",
        "# cat <<'END'\necho amqp://me:[REDACTED]@mq > h\nEND"}) {
    CHECK_THAT(run_in_shell(rig, script),
               StartsWith("refused: ") && Contains("not safe") && !Contains("$(b)"));
  }
}

TEST_CASE("a hidden value is never restored, though it can be kept in place or removed", "[tools][mask]") {
  const std::string secret = "ghp_a1B2c3d4E5f6g7H8i9J0k1L2m3N4o5P6q7R8";
  Rig rig;
  const bool is_from_environment = GENERATE(true, false);
  if (is_from_environment) {
    rig.masker.add_variable("ANY", secret);
  } else {
    rig.masker.add_file("a/.env", "KEY=" + secret);
    rig.masker.add_file("b/.env", "KEY=" + secret, mask::Exposure::readable);
  }
  const std::string content = concat("key = ", secret, "\nport = 1\n");
  rig.write("f", content);
  const std::string shown = read_as_shown(rig, "f");
  for (const std::string& result :
       {overwrite(rig, "f", shown), overwrite(rig, "g", shown), edit(rig, "f", shown, shown + "a\n"),
        patch(rig, enveloped("*** Delete File: f\n*** Add File: f\n+key = [REDACTED]\n")),
        run_in_shell(rig, concat("cat >g <<END\n", shown, "END")),
        run_in_shell(rig, "echo '[REDACTED] x' > f")}) {
    CHECK_THAT(result, StartsWith("refused: ") && !Contains(secret));
  }
  CHECK(rig.read("f") == content);
  patch(rig, enveloped("*** Update File: f\n key = [REDACTED]\n-port = 1\n+port = 2\n"));
  CHECK(rig.read("f") == concat("key = ", secret, "\nport = 2\n"));
  edit(rig, "f", "key = [REDACTED]", "key = $KEY");
  CHECK(rig.read("f") == "key = $KEY\nport = 2\n");
}

TEST_CASE("a mask that can't be traced to one readable secret is refused", "[tools][mask]") {
  Rig rig;
  rig.write("a", "url = " + login);
  rig.write("b", "url = postgres://app:0ther1one@db/app");
  rig.write("key", concat("-----BEGIN ", "PRIVATE KEY-----\n", std::string(64, 'A'),
                          "\n-----END PRIVATE KEY-----\n"));
  for (const char* path : {"a", "b", "key"}) read_as_shown(rig, path);
  rig.masker.mask("the prompt has https://me:fr0mPrompt@site");
  CHECK_THAT(overwrite(rig, "g", "url = " + login_as_shown), Contains("can't be traced"));
  CHECK_THAT(overwrite(rig, "g", "const DB_PASSWORD = '[REDACTED]';\n"), Contains("can't be traced"));
  CHECK_THAT(overwrite(rig, "g", "[REDACTED]\n[REDACTED]\n"), Contains("only some lines"));
  CHECK_THAT(overwrite(rig, "g", "https://me:[REDACTED]@site"), Contains("can't be copied"));
  CHECK(edit(rig, "b", "url = " + login_as_shown, "url = " + login_as_shown + "2") == "Changed b\n");
  CHECK(rig.read("b") == "url = postgres://app:0ther1one@db/app2");
}

TEST_CASE("a stand-in is not written where a secret belongs", "[tools][mask]") {
  Rig rig;
  rig.write("settings", "password = dog\n");
  read_as_shown(rig, "settings");
  CHECK_THAT(overwrite(rig, "settings", "password = REDACTED_BY_ZERO\n"), StartsWith("refused: "));
  CHECK_THAT(run_in_shell(rig, "echo password = REDACTED_BY_ZERO > settings"), StartsWith("refused: "));
  rig.masker.mask("1\tAPI_KEY=REDACTED_BY_ZERO\n");
  CHECK_THAT(overwrite(rig, "copy", "API_KEY=REDACTED_BY_ZERO\n"), StartsWith("refused: "));
  CHECK(overwrite(rig, "notes", "Values read as REDACTED_BY_ZERO.\n") == "Created notes\n");
}

TEST_CASE("a mask that is meant as text is written as it is", "[tools][mask]") {
  Rig rig;
  rig.write("f", concat("url = ", login, "\nport = 1\n"));
  read_as_shown(rig, "f");
  const std::string text = "Secrets show as [REDACTED].\nassert hide('token=abc') == 'token=[REDACTED]'\n";
  CHECK(overwrite(rig, "notes", text) == "Created notes\n");
  CHECK(edit(rig, "notes", "as [REDACTED].", "as `[REDACTED]`.") == "Changed notes\n");
  CHECK(rig.read("notes") == replace_all(text, "as [REDACTED]", "as `[REDACTED]`"));
  CHECK(run_in_shell(rig, "echo '[REDACTED]' > notes; cat notes") == "[REDACTED]\n");
  edit(rig, "f", "port = 1", "port = 2 # [REDACTED]");
  CHECK(rig.read("f") == concat("url = ", login, "\nport = 2 # [REDACTED]\n"));
  edit(rig, "f", login_as_shown, "postgres://app:[REDACTED:literal]@db/app");
  CHECK(rig.read("f") == concat("url = ", login_as_shown, "\nport = 2 # [REDACTED]\n"));
}

TEST_CASE("a patch of one file gives exactly this", "[tools]") {
  const auto unified = [](std::string_view hunks) { return concat("--- a/f\n+++ b/f\n", hunks); };
  const auto update = [](std::string_view hunks) { return enveloped(concat("*** Update File: f\n", hunks)); };
  using Row = std::array<std::string, 3>;
  const std::vector<Row> rows{
      {"a\nb\nc\n", unified("@@ -1,3 +1,3 @@\n a\n-b\n+x\n c\n"), "a\nx\nc\n"},
      {"a\nb\nc\n", unified("@@ -40,9 +40,1 @@\n a\n-b\n+x\n"), "a\nx\nc\n"},
      {"a\nb\na\nb\n", unified("@@ -3,2 +3,2 @@\n a\n-b\n+x\n"), "a\nb\na\nx\n"},
      {"a\nb\n", unified("@@ -1,0 +2 @@\n+x\n"), "a\nx\nb\n"},
      {"a\n\nb\n", unified("@@ -1,3 +1,3 @@\n a\n\n-b\n+x\n\n"), "a\n\nx\n"},
      {"a\n-- sql\nb\n", unified("@@ -1,3 +1,2 @@\n a\n--- sql\n b\n"), "a\nb\n"},
      {"-- x\n1\n2\n", unified("@@ -1 +1 @@\n--- x\n+++ y\n@@ -3 +3 @@\n-2\n+3\n"), "++ y\n1\n3\n"},
      {"a", unified("@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+a\n"), "a\n"},
      {"a\n", unified("@@ -1 +1 @@\n-a\n+b\n\\ No newline at end of file\n"), "b"},
      {"a\nb\r", unified("@@ -1 +1 @@\n-a\n+x\n"), "x\nb\r"},
      {"a\r\nb\nc\r\n", unified("@@ -1,3 +1,4 @@\n a\n-b\n+x\n c\n+d\n"), "a\r\nx\nc\r\nd\r\n"},
      {"a\n", "Here it is:\n```diff\n" + unified("@@\n-a\n+b\n```\n"), "b\n"},
      {"a\nb\n", update("@@\n a\n-b\n+x\n"), "a\nx\n"},
      {"f()\n 1\ng()\n 1\n", update("@@ g()\n- 1\n+ 2\n"), "f()\n 1\ng()\n 2\n"},
      {"a\nb\na\n", update("-a\n+x\n*** End of File\n"), "a\nb\nx\n"},
      {"a:\n\tcc\n", update(" a:\n     cc\n+    ld\n"), "a:\n\tcc\n\tld\n"},
      {"a\n", enveloped("*** Delete File: f\n*** Add File: f\n+x\n\n+y\n"), "x\n\ny\n"},
  };
  for (const auto& [before, text, after] : rows) {
    Rig rig;
    rig.write("f", before);
    INFO(text);
    CHECK(patch(rig, text) == "Changed f\n");
    CHECK(rig.read("f") == after);
  }
}

TEST_CASE("a patch adds, moves and deletes files", "[tools]") {
  const std::string text = GENERATE(
      enveloped("*** Add File: new/é\n+n\n*** Update File: old\n*** Move to: moved\n-o\n+m\n*** Delete File: "
                "gone\n"),
      std::string(
          "diff --git \"a/new/\\303\\251\" \"b/new/\\303\\251\"\nnew file mode 100644\n--- /dev/null\n"
          "+++ \"b/new/\\303\\251\"\n@@ -0,0 +1 @@\n+n\n"
          "diff --git a/old b/moved\nsimilarity index 50%\nrename from old\nrename to moved\n"
          "--- a/old\n+++ b/moved\n@@ -1 +1 @@\n-o\n+m\n"
          "diff --git a/gone b/gone\ndeleted file mode 100644\n--- a/gone\n+++ /dev/null\n"
          "@@ -1 +0,0 @@\n-g\n"));
  Rig rig;
  rig.write("sub/old", "o\n");
  rig.write("sub/gone", "g\n");
  REQUIRE(chmod((rig.work / "sub/old").c_str(), 0750) == 0);
  CHECK(rig.call("apply_patch", {{"patch", text}, {"cwd", "sub"}}) ==
        "Deleted sub/gone\nCreated sub/moved\nCreated sub/new/é\nDeleted sub/old\n");
  CHECK(rig.shell("cd sub; find * -type f | sort | xargs grep ''").out == "moved:m\nnew/é:n\n");
  CHECK((status_at(rig.work / "sub/moved").st_mode & ALLPERMS) == 0750);
  patch(rig, "diff --git a/sub/moved b/sub/moved\nold mode 100755\nnew mode 100644\n");
  CHECK((status_at(rig.work / "sub/moved").st_mode & ALLPERMS) == 0640);
}

TEST_CASE("a patch that fails in part changes nothing", "[tools]") {
  const auto [rest, message] = GENERATE(table<std::string, std::string>({
      {"*** Update File: g\n-absent\n+x\n*** End Patch", "g: hunk 1: the lines from 'absent'"},
      {"*** Update File: g\n-1\n+x\n*** End Patch", "matches in 2 places"},
      {"*** Update File: g\n@@ absent\n-1\n*** End Patch", "'absent' after @@"},
      {"*** Update File: absent\n-1\n*** End Patch", "No such file"},
      {"*** Update File: g\n*** Move to:\n*** End Patch", "line 6 of the patch: the file has no name"},
      {"*** Update File: g\n*** Move to: f\n*** End Patch", "f exists already"},
      {"*** Add File: g\n+x\n*** End Patch", "g exists already"},
      {"*** Delete File: link\n*** End Patch", "link is a link"},
      {"*** Add File: ../out\n+x\n*** End Patch", "refused: "},
      {"*** Add File: h\n+cut short", "*** End Patch is missing"},
      {"stray\n*** End Patch", "line 5 of the patch"},
  }));
  Rig rig;
  rig.write("f", "a\n");
  rig.write("g", "1\n1\n");
  rig.link("link", "g");
  CHECK_THAT(patch(rig, "*** Begin Patch\n*** Update File: f\n-a\n+b\n" + rest), Contains(message));
  CHECK(rig.shell("grep '' $(ls -A)").out == "f:a\ng:1\ng:1\nlink:1\nlink:1\n");
}

TEST_CASE("what diff makes of two files turns one into the other", "[tools]") {
  const Strings lines{"a\n",    "b\n",   "\n",   " \n",    "\ta\n",  "-- x\n",
                      "++ y\n", "-- \n", "- \n", "@@ z\n", "\\ w\n", "é"};
  Dice dice(11);
  Rig rig;
  for (int round = 0; round < 150; ++round) {
    const std::string name = concat("f", round);
    const std::string shared = dice.text(lines, 0, 10);
    const std::string before = dice.text(lines, 0, 3) + shared + dice.text(lines, 0, 3);
    const std::string after = dice.text(lines, 0, 3) + shared + dice.text(lines, 0, 3);
    if (before == after) continue;
    rig.write("wanted", after);
    rig.write(name, before);
    const std::string text =
        rig.run({"diff", concat("-U", dice.below(4)), "-L", name, "-L", name, name, "wanted"}).out;
    INFO(text << patch(rig, text));
    REQUIRE(rig.read(name) == after);
  }
}

}  // namespace
}  // namespace zero::test

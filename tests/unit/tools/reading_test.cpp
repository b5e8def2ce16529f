#include <fcntl.h>
#include <unistd.h>

#include "base/utf8.hpp"
#include "support/dice.hpp"
#include "tools/line_search.hpp"
#include "unit/tools/rig.hpp"

namespace zero::test {
namespace {

std::string numbered_lines(size_t count) {
  std::string text;
  for (size_t i = 1; i <= count; ++i) text += concat("line ", i, "\n");
  return text;
}

TEST_CASE("read_file gives the lines or bytes that were asked for, and says what it leaves out", "[tools]") {
  const auto [content, arguments, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"a\nb\n", "{}", "1\ta\n2\tb\n"},
      {"\uFEFFa\r\nb", "{}", "1\ta\n2\tb\n"},
      {"", "{}", "[the file is empty]"},
      {"a\nb\nc\n", R"({"offset": 2, "limit": 1})", "2\tb\n[the file has 3 lines; go on with offset=3]"},
      {"a\nb\nc\n", R"({"offset": 2, "limit": 2})", "2\tb\n3\tc\n"},
      {"a\nb\n", R"({"offset": 9})", "[the file has only 2 lines]"},
      {"a\n", R"({"offset": 0, "limit": null, "byte_offset": 0})", "1\ta\n"},
      {"0123456789", R"({"byte_offset": 2, "byte_limit": 4})",
       "2345\n[truncated: the file has 10 bytes; go on with byte_offset=6]"},
      {"ééééé", R"({"byte_offset": 1, "byte_limit": 5})",
       "éé\n[truncated: the file has 10 bytes; go on with byte_offset=6]"},
      {"abc", R"({"byte_offset": 3})", "[the file has only 3 bytes]"},
      {std::string("a\0b", 3), "{}", "1\ta\\x00b\n"},
      {std::string(3 * MiB, '\0') + "up\n", "{}",
       "1\t[\\x00 1048576 times]\n1\t[\\x00 1048576 times]\n1\t[\\x00 1048576 times]up\n"},
      {"caf\xe9", R"({"byte_offset": 2})", "f\\xe9"},
      {std::string("\x1f\x8b\0", 3), "{}",
       "failed: f (3 bytes) is gzip data, not text in UTF-8; pipe it through zcat"},
      {"a\n", R"({"limit": 1, "byte_limit": 9})",
       "failed: give offset and limit, or byte_offset and byte_limit, but not both"},
  }));
  Rig rig;
  rig.write("f", content);
  Json given = json::parse(arguments);
  given["path"] = "f";
  CHECK(rig.call("read_file", given) == expected);
  CHECK(rig.last.truncated == contains(expected, "go on with"));
}

TEST_CASE("read_file and grep count lines across blocks, and keep a split CRLF or character whole",
          "[tools]") {
  Rig rig;
  const size_t shift = GENERATE(0, 1, 2, 3);
  std::string text = std::string(shift, ' ');
  for (int i = 0; i < 70'000; ++i) text += "é\r\n";
  rig.write("f", text + "last\r\n");
  CHECK_THAT(rig.call("read_file", {{"path", "f"}, {"offset", 32'767}, {"limit", 3}}),
             StartsWith("32767\té\n32768\té\n32769\té\n["));
  CHECK(rig.call("grep", {{"pattern", "^last$"}}) == "f:70001:last\n");
}

TEST_CASE("a read is bounded however large the file or long the line", "[tools]") {
  Rig rig;
  rig.write("lines", numbered_lines(3000));
  CHECK_THAT(rig.call("read_file", {{"path", "lines"}}), EndsWith("go on with offset=501]"));
  rig.context.max_output = 2 * KiB;
  CHECK(rig.call("read_file", {{"path", "lines"}}).size() < 2 * KiB + 100);

  // Reading this to its end would take minutes.
  rig.write("endless", std::string(2 * MiB, 'x'));
  std::filesystem::resize_file(rig.work / "endless", 1024 * GiB);
  CHECK_THAT(rig.call("read_file", {{"path", "endless"}}),
             EndsWith("x [line truncated; go on with byte_offset=1024]\n"
                      "[truncated: any further lines start at offset=2]"));
  rig.write("long", std::string(3 * MiB, 'x') + "\nsecond\n");
  CHECK(rig.call("read_file", {{"path", "long"}, {"offset", 2}}) == "2\tsecond\n");
}

TEST_CASE("no part of a secret shows where a range, an excerpt or a block cuts it", "[tools]") {
  Rig rig;
  rig.masker.add_secret("QQQQ1111ZZZZ2222");
  rig.write("f", "key QQQQ1111ZZZZ2222 end");
  CHECK(rig.call("read_file", {{"path", "f"}, {"byte_offset", 10}}) == "[REDACTED] end");
  CHECK_THAT(rig.call("read_file", {{"path", "f"}, {"byte_limit", 10}}), StartsWith("key [REDACTED]\n"));
  rig.write("f", concat("needle", std::string(386, ' '), "QQQQ1111ZZZZ2222"));
  CHECK_THAT(rig.call("grep", {{"pattern", "needle"}}), EndsWith(" [REDACTED]…\n"));

  const std::string body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj\n";
  rig.write("f", concat(std::string(128 * KiB - 100, '\n'), "-----BEGIN PRIVATE KEY-----\n", body, body, body,
                        "-----END PRIVATE KEY-----\n"));
  CHECK_THAT(rig.call("read_file", {{"path", "f"}, {"offset", 128 * KiB - 99}}),
             Contains("[REDACTED]") && !Contains("MIIE"));
  CHECK_THAT(rig.call("grep", {{"pattern", "MIIE"}}), Contains("[REDACTED]") && !Contains("MIIE"));
}

void plant_project(const Rig& rig) {
  rig.write(".gitignore", "build/\n*.log\n!keep.log\n");
  rig.write("src/.gitignore", "generated.c\r\n");
  for (const char* name : {"a.c", "src/b.c", "src/b.h", "src/deep/c.c", "src/generated.c", "build/d.c",
                           "x.log", "keep.log", ".git/e.c"})
    rig.write(name, concat("needle in ", name, "\n"));
  for (const char* name : {".env", ".ssh/key"}) rig.write(name, "DB_PASSWORD=needleZx81KqPw0\n");
  rig.write("blob", std::string("\177ELFneedle\0", 11));
  rig.link("link", "src");
}

TEST_CASE("grep matches across a stray byte, and matches its escape", "[tools]") {
  Rig rig;
  rig.write("log", std::string("one\n\0\xe9 caf\xe9 shut\ntwo\n", 21));
  const std::string pattern = GENERATE("caf.*shut", R"(caf\xe9)", R"(caf\\xe9)", R"(^\x00)");
  CHECK(rig.call("grep", {{"pattern", pattern}}) == "log:2:\\x00\\xe9 caf\\xe9 shut\n");
  CHECK(rig.call("grep", {{"pattern", "^(one|two)$"}}) == "log:1:one\nlog:3:two\n");
}

TEST_CASE("a file's escapes are not written back as text", "[tools]") {
  Rig rig;
  rig.write("f", "caf\xe9\n");
  REQUIRE(rig.call("read_file", {{"path", "f"}}) == "1\tcaf\\xe9\n");
  CHECK_THAT(rig.call("write_file", {{"path", "f"}, {"content", "caf\\xe9!\n"}, {"overwrite", true}}),
             Contains("not UTF-8"));
  CHECK(rig.read("f") == "caf\xe9\n");
}

TEST_CASE("listings and searches honour .gitignore and stay out of secrets", "[tools]") {
  const auto [tool, arguments, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"list_directory", "{}",
       ".env (secret)\n.gitignore\n.ssh/\na.c\nblob\nbuild/\nkeep.log\nlink (link)\nsrc/\nx.log\n"},
      {"list_directory", R"({"path": "src", "recursive": true})", ".gitignore\nb.c\nb.h\ndeep/\ndeep/c.c\n"},
      {"glob", R"({"pattern": "*.c"})", "a.c\nsrc/b.c\nsrc/deep/c.c\n"},
      {"glob", R"({"pattern": "**/*.log"})", "keep.log\n"},
      {"glob", R"({"pattern": "./*.c"})", "a.c\n"},
      {"glob", R"({"pattern": "src/*.{c,h}"})", "src/b.c\nsrc/b.h\n"},
      {"glob", R"({"pattern": "src/**/c.c"})", "src/deep/c.c\n"},
      {"glob", R"({"pattern": "build/*.c"})", "build/d.c\n"},
      {"glob", R"({"pattern": "../a.*", "cwd": "src"})", "a.c\n"},
      {"glob", R"({"pattern": "de*", "include_dirs": true})", "src/deep/\n"},
      {"glob", R"({"pattern": "*.rs"})", "[nothing found]\n"},
      {"grep", R"({"pattern": "needle", "output_mode": "files_with_matches"})",
       "a.c\nkeep.log\nsrc/b.c\nsrc/b.h\nsrc/deep/c.c\n[skipped 1 binary file, the secret values in 2 "
       "stand-ins]\n"},
      {"grep", R"({"pattern": "NEEDLE", "case_insensitive": true, "path": "src", "glob": "deep/*.c"})",
       "src/deep/c.c:1:needle in src/deep/c.c\n"},
      {"grep", R"({"pattern": "thread", "path": "src"})", "[nothing found]\n"},
      {"grep", R"({"pattern": "e", "path": "x.log", "output_mode": "count"})", "x.log:1\n"},
      {"grep", R"({"pattern": "needle", "path": "build"})", "build/d.c:1:needle in build/d.c\n"},
  }));
  Rig rig;
  plant_project(rig);
  INFO(tool << arguments);
  CHECK(rig.call(tool, json::parse(arguments)) == expected);
}

TEST_CASE("a listing or a search that is cut says so, and how to get more", "[tools]") {
  Rig rig;
  for (int i = 1000; i <= 2000; ++i) rig.write(concat("many/", i), "needle\n");
  CHECK_THAT(rig.call("list_directory", {{"path", "many"}}),
             Contains("1999\n[truncated: showing 1000,") && Contains("having seen 1001 entries"));
  CHECK_THAT(rig.call("glob", {{"pattern", "many/*"}, {"limit", 2}}),
             StartsWith("many/1000\nmany/1001\n[truncated: showing 2,") && Contains("raise limit"));
  CHECK_THAT(rig.call("grep", {{"pattern", "needle"}}), Contains("showing 50,") && Contains("head_limit"));
  CHECK(rig.last.truncated);
  rig.context.max_output = 2 * KiB;
  CHECK(rig.call("grep", {{"pattern", "needle"}, {"head_limit", 5000}}).size() < 2 * KiB + 200);
}

TEST_CASE("a search finds the same in files that come after thousands of others", "[tools]") {
  Rig rig;
  rig.write("z/.env", "DB_PASSWORD=needleZx81KqPw0\n");
  REQUIRE(link((rig.work / "z/.env").c_str(), (rig.work / "z/second-name").c_str()) == 0);
  rig.write("z/blob", std::string("\177ELF\0", 5));
  rig.write("z/bom", concat(utf8::bom, "needle\r\n"));
  rig.write("z/empty", "");
  rig.write("z/long", numbered_lines(120'000) + "needle\n");
  rig.write("z/stray", "caf\xe9 needle");
  std::vector<std::pair<Json, std::string>> searches;
  for (const char* pattern : {"needle", "^needle$", "REDACTED", "Zx81", "absent", "CAF"}) {
    const Json arguments{{"pattern", pattern}, {"context", 1}};
    searches.emplace_back(arguments, rig.call("grep", arguments));
  }
  REQUIRE_THAT(searches[0].second,
               Contains("z/long:120001:") && Contains("1 binary file") && Contains("2 stand-ins"));

  REQUIRE_THAT(searches.back().second, Contains("another case") && Contains("z/stray:1:"));

  for (int i = 1000; i < 3500; ++i)
    rig.write(concat("many/", i / 100, "/", i), i % 500 == 0 ? "rare\n" : "hay\n");
  for (const auto& [arguments, among_few] : searches) CHECK(rig.call("grep", arguments) == among_few);
  CHECK_THAT(
      rig.call("grep", {{"pattern", "rare"}, {"head_limit", 3}}),
      StartsWith("many/10/1000:1:rare\nmany/15/1500:1:rare\nmany/20/2000:1:rare\n[truncated: showing 3,"));
  const std::string common = rig.call("grep", {{"pattern", "hay"}, {"head_limit", 5000}});
  CHECK(std::ranges::count(common, ':') == 2 * 2495);
}

TEST_CASE("a search of a block finds what a search of each line finds", "[tools]") {
  const Strings atoms{"ab",   "AB",   "k",  "K",      "\u212A",    "s",     "\u017F", "é",
                      "É",    "[kK]", "ks", "@[",     "`{",        "_",     ".",      "\\s",
                      "\\w+", "\\b",  "^",  "$",      "\\A",       "\\z",   "(?i)",   "(?-m)",
                      "|",    "[^a]", "x*", "(ab|é)", "\\x{212A}", "\\x41", "\\pL",   "a?"};
  const Strings pieces{
      "ab", "AB", "k", "K",  "\u212A", "s",    "S",    "\u017F", "é", "É",  "@[",
      "`{", "_",  " ", "\n", "\n",     "\r\n", "\xff", "a",      "A", "ks", "................."};
  Dice dice(5);
  for (int round = 0; round < 3000; ++round) {
    const std::string pattern = replace_all(dice.text(atoms, 1, 4), "@[", "@\\[");
    const std::string text = dice.text(pieces, 0, 80);
    const bool ignore_case = dice.one_in(3);
    const Regex regex(concat(ignore_case ? "(?i)" : "", pattern));
    Strings expected;
    for (std::string_view rest = text; !rest.empty();) {
      if (const std::string_view line = chomp(take_line(rest));
          regex.found_in(replace_all(line, "\xff", "ÿ")))
        expected.emplace_back(line);
    }
    Strings found;
    tools::LineSearch(pattern, ignore_case).each_match(text, [&](std::string_view line, std::string_view) {
      found.emplace_back(line);
      return true;
    });
    INFO(pattern << (ignore_case ? " in any case in " : " in ") << utf8::printable(text));
    REQUIRE(found == expected);
  }
}

TEST_CASE("a call that can't be carried out says why", "[tools]") {
  const auto [tool, arguments, message] = GENERATE(table<std::string, std::string, std::string>({
      {"read_file", "{}", "bad arguments: /path is required"},
      {"read_file", R"({"path": 1})", "bad arguments: /path"},
      {"read_file", R"({"path": "f", "offset": -1})", "bad arguments: /offset"},
      {"read_file", R"({"path": "f", "lines": 2})", "bad arguments: /lines"},
      {"read_file", R"({"path": "absent"})", "absent: No such file"},
      {"read_file", R"({"path": "."})", "is a directory"},
      {"read_file", R"({"path": "fifo"})", "not a regular file"},
      {"read_file", R"({"path": "f\u0000"})", "NUL"},
      {"list_directory", R"({"path": "f"})", "cannot open the directory f"},
      {"list_directory", R"({"max_depth": 6})", "bad arguments: /max_depth"},
      {"glob", R"({"pattern": "absent/*"})", "cannot open the directory absent"},
      {"grep", R"({"pattern": "("})", "bad regular expression"},
      {"grep", R"({"pattern": "a", "output_mode": "lines"})", "bad arguments: /output_mode"},
      {"write_file", R"({"path": "new/", "content": ""})", "names a directory"},
      {"write_file", R"({"path": "f/inner", "content": ""})", "Not a directory"},
      {"edit_file", R"({"path": "absent", "old_string": "a", "new_string": "b"})", "No such file"},
      {"bash", R"({"command": "true", "timeout_ms": 600001})", "bad arguments: /timeout_ms"},
      {"bash", R"({"command": "true", "cwd": "absent"})", "absent"},
      {"bash", R"({"command": "a\u0000b"})", "NUL"},
      {"give_up", R"({"reason": "r", "needs": "luck"})", "bad arguments: /needs"},
  }));
  Rig rig;
  rig.write("f", "a\n");
  REQUIRE(mkfifo((rig.work / "fifo").c_str(), S_IRWXU) == 0);
  INFO(tool << arguments);
  CHECK_THAT(rig.call(tool, json::parse(arguments)), StartsWith("failed: ") && Contains(message));
}

TEST_CASE("bash gives a command's output, and how it ended", "[tools]") {
  const auto [arguments, expected, failed] = GENERATE(table<std::string, std::string, bool>({
      {R"({"command": "echo out; echo err >&2"})", "out\nerr\n", false},
      {R"({"command": "cat"})", "[no output]", false},
      {R"({"command": "printf x; exit 3"})", "x\n[exit status 3]", true},
      {R"({"command": "printf 'a\\xffb'"})", "a\\xffb", false},
      {R"({"command": "basename $PWD", "cwd": "sub"})", "sub\n", false},
      {R"({"command": "tail -f /dev/null & echo left"})", "left\n", false},
      {R"({"command": "tail -f /dev/null", "timeout_ms": 50})",
       "[ended after 50ms]\n[raise timeout_ms, up to 600000; exec_command keeps a server or a longer job "
       "running]",
       true},
  }));
  Rig rig;
  rig.write("sub/f", "");
  CHECK(rig.call("bash", json::parse(arguments)) == expected);
  CHECK(rig.last.failed == failed);
}

TEST_CASE("long output keeps its head and tail, and the rest can be read, masked, from a file", "[tools]") {
  Rig rig;
  rig.masker.add_secret("QQQQ1111ZZZZ2222");
  const std::string output =
      rig.call("bash", {{"command", "seq 1 50000 | sed 's/^25000$/& QQQQ1111ZZZZ2222/'"}});
  CHECK_THAT(output, StartsWith("1\n2\n") && Contains("in 50000 lines") && EndsWith("49999\n50000\n"));
  CHECK(output.size() < 33 * KiB);
  CHECK(rig.last.truncated);
  const std::string path(Regex(R"(read_file on (\S+))").capture(output).value());
  CHECK(rig.call("grep", {{"pattern", "^25000"}, {"path", path}}) == path + ":25000:25000 [REDACTED]\n");
  CHECK_FALSE(contains(rig.read(path), "QQQQ"));
}

}  // namespace
}  // namespace zero::test

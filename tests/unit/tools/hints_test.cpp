#include "unit/tools/rig.hpp"

namespace zero::test {
namespace {

std::string lines_up_to(int count) {
  std::string text;
  for (int number = 1; number <= count; ++number) text += concat("line ", number, "\n");
  return text;
}

TEST_CASE_METHOD(Rig, "grep shows the lines around its matches as grep does", "[tools]") {
  write("a", lines_up_to(200'000));
  write("b", "line 7");
  const auto [option, argument] =
      GENERATE(table<const char*, const char*>({{"-C", "context"}, {"-A", "after"}, {"-B", "before"}}));
  const std::string pattern = GENERATE("^line (1|4|7|20|200000)$", "^line [0-9]*[05]00$");
  context.max_output = MiB;
  CHECK(call("grep", {{"pattern", pattern}, {argument, 2}, {"head_limit", 1000}}) ==
        shell(concat("grep -nE ", option, "2 '", pattern, "' a b")).out);
}

TEST_CASE_METHOD(Rig, "a pattern that matches nothing is tried in the other ways that it can be meant",
                 "[tools]") {
  write("app/[id]/page.tsx", "call(x[0]);\nit\u2019s 10\u00a0kg\n");
  for (const char* pattern : {"call(x[0])", "call(x", "absent\\|call", "CALL"}) {
    INFO(pattern);
    CHECK_THAT(call("grep", {{"pattern", pattern}}), StartsWith("[") && Contains("page.tsx:1:"));
  }
  CHECK_THAT(call("grep", {{"pattern", "it's 10 kg"}}), Contains("look-alike") && Contains("page.tsx:2:"));
  CHECK(call("grep", {{"pattern", "absent"}}) == "[nothing found]\n");
  CHECK_THAT(call("grep", {{"pattern", "call"}, {"glob", "src/*"}}), Contains("no file matches glob"));
  for (const char* pattern : {"app/[id]/page.tsx", "[id]/*.tsx", "app/*/Page.tsx"}) {
    INFO(pattern);
    CHECK_THAT(call("glob", {{"pattern", pattern}}),
               StartsWith("[nothing matches") && EndsWith("\napp/[id]/page.tsx\n"));
  }
}

TEST_CASE_METHOD(Rig, "a read gives a moderate first part, and the file's length", "[tools]") {
  write("long", lines_up_to(1234));
  CHECK_THAT(call("read_file", {{"path", "long"}}),
             EndsWith("500\tline 500\n[truncated: the file has 1234 lines; go on with offset=501]"));
  CHECK_THAT(call("read_file", {{"path", "long"}, {"limit", 2000}}), EndsWith("1234\tline 1234\n"));
}

TEST_CASE_METHOD(Rig, "a read shows an image, a notebook's cells, and the name of another encoding",
                 "[tools]") {
  write("plot.png", std::string("\x89PNG\r\n\x1a\n\0\0\0\r", 12));
  call("read_file", {{"path", "plot.png"}});
  CHECK(last.images.at(0).media_type == "image/png");
  context.sees_images = false;
  CHECK_THAT(call("read_file", {{"path", "plot.png"}}), Contains("cannot see images"));

  const Json plot{{"data", {{"image/png", std::string(99'000, 'A')}, {"text/plain", {"<Figure>"}}}}};
  write("n.ipynb",
        json::dump(
            {{"cells", {{{"cell_type", "code"}, {"source", {"x = 1\n", "draw(x)"}}, {"outputs", {plot}}}}}}));
  CHECK_THAT(
      call("read_file", {{"path", "n.ipynb"}}),
      StartsWith(
          "1\t# %% cell 1 (code)\n2\tx = 1\n3\tdraw(x)\n4\t# > <Figure>\n5\t# > [image/png left out]\n"));
  CHECK_THAT(call("write_file", {{"path", "n.ipynb"}, {"content", "x"}, {"overwrite", true}}),
             StartsWith("failed"));

  write("old.txt", "\x82\xb1\x82\xf1\x82\xc9\x82\xbf\x82\xcd\n");
  CHECK_THAT(call("read_file", {{"path", "old.txt"}}), Contains("iconv"));
  write("wide.log", std::string("\xff\xfe"
                                "a\0b\0",
                                6));
  CHECK_THAT(call("read_file", {{"path", "wide.log"}}), Contains("UTF-16"));
}

TEST_CASE_METHOD(Rig, "an edit answers with the lines that matter", "[tools]") {
  write("a.c", "int first(void) {\n  return total + 1;\n}\n\nint second(void) {\n  return total + 1;\n}\n");
  const auto edit = [&](const char* from, const char* to) {
    return call("edit_file", {{"path", "a.c"}, {"old_string", from}, {"new_string", to}});
  };
  CHECK_THAT(edit("total + 1", "0"),
             Contains("2 places") && Contains("1\tint first") && Contains("5\tint second"));
  CHECK_THAT(edit("int second() {\n  return total+1;", ""),
             Contains("nearest") && Contains("5\tint second(void) {\n6\t  return total + 1;"));
  CHECK(edit("#@!?", "") == "failed: old_string is not in the file");
  CHECK_THAT(call("apply_patch",
                  {{"patch", "*** Begin Patch\n*** Update File: a.c\n-int second() {\n+x\n*** End Patch"}}),
             Contains("5\tint second(void) {"));
  CHECK(edit("second", "other") == "Changed a.c\n4\t\n5\tint other(void) {\n6\t  return total + 1;\n");
}

TEST_CASE_METHOD(Rig, "an edit finds text that only looks the same, and keeps the file's own characters",
                 "[tools]") {
  write("a", "It\u2019s\u00a010 \u2013 net\r\nnext\r\n");
  CHECK_THAT(
      call("edit_file",
           {{"path", "a"}, {"old_string", "It's 10 - net\nnext"}, {"new_string", "It's 12 - net\nnext"}}),
      StartsWith("Changed"));
  CHECK(read("a") == "It\u2019s\u00a012 \u2013 net\r\nnext\r\n");
}

TEST_CASE_METHOD(Rig, "a file that has changed since it was read is edited where the old text is unique",
                 "[tools]") {
  write("a", "one\ntwo\n");
  call("read_file", {{"path", "a"}});
  write("a", "uno\ntwo, theirs\n");
  CHECK_THAT(call("edit_file", {{"path", "a"}, {"old_string", "uno"}, {"new_string", "eins"}}),
             StartsWith("Changed"));
  CHECK(read("a") == "eins\ntwo, theirs\n");
  // The model has still not seen their line.
  CHECK_THAT(call("write_file", {{"path", "a"}, {"content", "eins\n2\n"}}), Contains("read it again"));
  CHECK_THAT(call("apply_patch", {{"patch", "*** Begin Patch\n*** Delete File: a\n*** End Patch"}}),
             Contains("read it again"));
}

TEST_CASE_METHOD(Rig,
                 "a list of edits is made whole or not at all, and replace_all misses no match that is new",
                 "[tools]") {
  write("a", "one\ntwo\nthree\n");
  const auto edit_of = [](const char* from, const char* to) {
    return Json{{"old_string", from}, {"new_string", to}};
  };
  CHECK_THAT(call("edit_file", {{"path", "a"},
                                {"old_string", "one"},
                                {"new_string", "1"},
                                {"edits", Json::array({edit_of("four", "4")})}}),
             Contains("in edit 2"));
  CHECK_THAT(call("edit_file", {{"path", "a"},
                                {"old_string", "one"},
                                {"new_string", "1"},
                                {"edits", {edit_of("one", "1"), edit_of("two", "2")}}}),
             StartsWith("Changed"));
  CHECK_THAT(call("edit_file", {{"path", "a"},
                                {"old_string", "three"},
                                {"new_string", "3"},
                                {"edits", Json::array({edit_of("three", "III")})}}),
             Contains("in edit 2"));
  write("a", read("a") + "1\n");
  call("edit_file", {{"path", "a"}, {"old_string", "1"}, {"new_string", "I"}, {"replace_all", true}});
  CHECK(read("a") == "I\n2\nthree\nI\n");
}

TEST_CASE_METHOD(Rig, "the lines that an edit shows hold no part of a secret", "[tools]") {
  const std::string body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj";
  write("a",
        concat("-----BEGIN PRIVATE KEY-----\n", body, "\n", body, "\n-----END PRIVATE KEY-----\nname = 1\n"));
  CHECK_THAT(call("edit_file", {{"path", "a"}, {"old_string", body.substr(0, 60) + "?"}, {"new_string", ""}}),
             Contains("nearest") && !Contains(body));
}

}  // namespace
}  // namespace zero::test

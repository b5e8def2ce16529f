#include "tools/unread_output.hpp"

#include "base/utf8.hpp"
#include "support/check.hpp"

namespace zero::test {
namespace {

TEST_CASE("a terminal's output becomes plain text, however it is split", "[processes]") {
  const auto [bytes, text] = GENERATE(table<std::string, std::string>({
      {"one\r\n\r\ntwo\r\r\n\nthree", "one\n\ntwo\n\nthree"},
      {"\r10%\r\x1b[K100%\r\n", "10%\n100%\n"},
      {"\x1b[01;31mred\x1b[m \x1b[?2004hé\t\a", "red é\t"},
      {"\x1b]0;title\aa\x1b]8;;link\x1b\\b\x1b(Bc\x1b=d", "abcd"},
      {"\x1b]never ended\r\nnext", "\nnext"},
  }));
  CHECK(tools::PlainText().feed(bytes) == text);
  tools::PlainText plain;
  std::string pieces;
  for (const char& byte : bytes) pieces += plain.feed({&byte, 1});
  CHECK(pieces == text);
}

TEST_CASE("a secret is masked wherever a read splits it, and though part of it is coloured", "[processes]") {
  mask::Masker masker;
  masker.add_secret("made-up-5d1c77e0a9");
  const std::string bytes = "it is made-\x1b[31mup\x1b[m-5d1c77e0a9, é\r\n";
  for (size_t split_at = 0; split_at <= bytes.size(); ++split_at) {
    tools::UnreadOutput backlog(masker, true);
    backlog.add(bytes.substr(0, split_at));
    const std::string first = backlog.take().text;
    backlog.add(bytes.substr(split_at));
    backlog.finish();
    CHECK(utf8::is_valid(first));
    CHECK(first + backlog.take().text == "it is [REDACTED], é\n");
  }
}

TEST_CASE("old output is dropped by whole lines", "[processes]") {
  const mask::Masker masker;
  const std::string line = std::string(GENERATE(6, 7, 999), '7') + '\n';
  std::string bytes;
  while (bytes.size() <= tools::UnreadOutput::capacity) bytes += line;
  tools::UnreadOutput backlog(masker, false);
  backlog.add(bytes);
  backlog.finish();
  const tools::UnreadOutput::Unread unread = backlog.take();
  CHECK(unread.dropped > 0);
  CHECK(unread.dropped % line.size() == 0);
  CHECK(unread.dropped + unread.text.size() == bytes.size());
}

TEST_CASE("a prompt is not held back for want of a line end", "[processes]") {
  mask::Masker masker;
  masker.add_secret("made-up-5d1c77e0a9");
  const std::string prompt =
      GENERATE(">>> ", "(gdb) ", "sqlite> ", "bash-5.2$ ", "Password: ", "Continue? [y/N] ",
               "Listening on http://localhost:8000\n");
  tools::UnreadOutput backlog(masker, true);
  backlog.add(prompt);
  CHECK(backlog.take().text == prompt);
  CHECK_FALSE(backlog.holds_back());
}

}  // namespace
}  // namespace zero::test

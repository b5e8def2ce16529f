#include <random>

#include "base/encoding.hpp"
#include "mask/masker.hpp"
#include "mask/stand_in.hpp"
#include "support/check.hpp"

namespace zero::test {
namespace {

using mask::Masker;

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  size_t below(size_t limit) { return engine_() % limit; }
  std::string one_of(const Strings& choices) { return choices[below(choices.size())]; }

  std::string text(size_t size, std::string_view alphabet) {
    std::string out;
    while (out.size() < size) out += alphabet[below(alphabet.size())];
    return out;
  }

  std::string secret() { return concat("7", text(7 + below(40), "abcnuxXYZ0125/+-_%\\\"'&?>~="), "7"); }

  /// Each byte as it is or in some escape.
  std::string escaped(std::string_view plain) {
    std::string out;
    for (const char c : plain) {
      const std::string hex = to_hex({&c, 1});
      const std::string octal = concat("\\", c >> 6, (c >> 3) & 7, c & 7);
      out += below(3) > 0 ? std::string(1, c)
                          : one_of({"%" + hex, "%25" + hex, "\\x" + hex, "\\u00" + hex, octal});
    }
    return out;
  }

 private:
  std::mt19937 engine_;
};

std::string wrapped(std::string_view text, size_t columns, std::string_view line_break) {
  std::string out;
  for (size_t at = 0; at < text.size(); at += columns) out += concat(text.substr(at, columns), line_break);
  return out;
}

/// Secrets, their halves, and the starts of every pattern, thrown together.
std::string jumble(Dice& dice, const std::string& secret) {
  const Strings pieces{secret,
                       dice.escaped(secret),
                       secret.substr(0, 5),
                       secret.substr(5),
                       to_base64(secret),
                       dice.text(45, "aB3"),
                       "sk-",
                       "ghp_",
                       "eyJ",
                       ".eyJ",
                       "Authorization: ",
                       "Bearer ",
                       "://u:",
                       "@",
                       concat("-----BEGIN ", "PRIVATE KEY-----"),
                       concat("-----END ", "PRIVATE KEY-----"),
                       "://gw|",
                       "\x1b[31m",
                       "\x1b[32m",
                       "\x1b[m",
                       "\x1b]8;;",
                       "\a",
                       "DB_PASS",
                       "=",
                       "abc",
                       "[REDACTED]",
                       "[RED",
                       "\n",
                       " ",
                       "\\",
                       "%",
                       ".",
                       "é"};
  std::string text;
  for (size_t count = dice.below(30); count > 0; --count) text += dice.one_of(pieces);
  return text;
}

TEST_CASE("a secret is masked under any mix of escapes", "[mask]") {
  Dice dice(1);
  for (int round = 0; round < 500; ++round) {
    const std::string secret = dice.secret();
    const std::string text = concat("( ", dice.escaped(secret), " )");
    CAPTURE(secret, text);
    Masker masker;
    masker.add_secret(secret);
    REQUIRE(masker.mask(text) == "( [REDACTED] )");
  }
}

TEST_CASE("a secret is masked wherever escape sequences split it, and the colours stay", "[mask]") {
  Dice dice(5);
  for (int round = 0; round < 500; ++round) {
    const std::string known = dice.secret();
    const std::string secret = dice.one_of({known, "ghp_a1B" + dice.text(33, "abAB12")});
    std::string text = "\x1b[1m( ";
    std::string colours;
    for (const char c : secret) {
      const std::string sequence =
          dice.one_of({"\x1b[01;31m\x1b[K", "\x1b[m", "\x1b]8;;file:///a\x1b\\", "\x1b]0;t\a", "\x1b(B"});
      if (text.size() > 6 && dice.below(5) == 0) {
        text += sequence;
        if (sequence[1] == '[') colours += sequence;
      }
      text += c;
    }
    CAPTURE(known, text);
    Masker masker;
    masker.add_secret(known);
    mask::MaskingStream stream(masker);
    std::string out;
    for (const char c : text + "\x1b[0m )") out += stream.feed({&c, 1});
    REQUIRE(out + stream.finish() == concat("\x1b[1m( [REDACTED]", colours, "\x1b[0m )"));
  }
}

TEST_CASE("both halves of a secret that a word diff changes are masked", "[mask]") {
  Masker masker;
  masker.add_secret("front-old111-back");
  masker.add_secret("front-new222-back");
  CHECK(masker.mask("k=front-\x1b[31mold111\x1b[m\x1b[32mnew222\x1b[m-back\n") ==
        "k=[REDACTED]\x1b[31m\x1b[m\x1b[32m\x1b[m\n");
}

TEST_CASE("what a stand-in lacks is masked, and a stand-in has no stand-in", "[mask]") {
  Dice dice(6);
  for (int round = 0; round < 500; ++round) {
    const std::string secret = concat("7", dice.text(8 + dice.below(30), "abcXYZ0125+-_"), "7");
    const std::string quote = dice.one_of({"", "'", "\""});
    const std::string before =
        concat(dice.one_of({"", "A=1\n", "# note\r\n", "[a]\n", "a:\n  "}),
               dice.one_of({"DB_PASS", "apiKey"}), dice.one_of({"=", " = ", ": "}), quote);
    const std::string after = quote + dice.one_of({"", "\n", "\r\nB=2\r\n", " # note\n"});
    const std::string content = concat(before, secret, after);
    CAPTURE(content);
    const std::string expected = concat(before, mask::stand_in_value, after);
    REQUIRE(mask::stand_in_for(".env", content) == expected);
    REQUIRE_FALSE(mask::stand_in_for(".env", expected));
    Masker masker;
    masker.add_file(".env", content);
    REQUIRE(masker.mask(secret) == "[REDACTED]");
  }
}

TEST_CASE("a secret is masked in base64 at any offset and with any wrapping", "[mask]") {
  Dice dice(2);
  for (int round = 0; round < 500; ++round) {
    const std::string secret = dice.secret();
    const std::string before = dice.text(dice.below(120), "abc =\n");
    std::string encoded = to_base64(concat(before, secret, dice.text(dice.below(9), "abc")));
    if (dice.below(2) == 0) encoded = replace_all(replace_all(encoded, "+", "-"), "/", "_");
    const std::string text =
        wrapped(encoded, dice.below(2) == 0 ? 64 : 76, dice.one_of({"\n", "\r\n", "\\n", "\n  "}));
    CAPTURE(secret, text);
    Masker masker;
    masker.add_secret(secret);
    const std::vector<mask::Span> found = masker.find(text);
    REQUIRE(found.size() == 1);
    REQUIRE(found[0].end - found[0].begin >= secret.size() * 4 / 3 - 1);
  }
}

TEST_CASE("a stream gives what masking the whole does, and masking again changes nothing", "[mask]") {
  Dice dice(3);
  for (int round = 0; round < 1000; ++round) {
    const std::string secret = dice.secret();
    const std::string text = jumble(dice, secret);
    CAPTURE(secret, text);
    Masker masker;
    masker.add_secret(secret);
    masker.add_secret("acted]abc");
    masker.add_variable("DB_PASS", "abc");
    mask::MaskingStream stream(masker);
    std::string out;
    for (size_t at = 0, size = 0; at < text.size(); at += size) {
      size = 1 + dice.below(round % 2 == 0 ? 3 : 90);
      out += stream.feed(text.substr(at, size));
    }
    out += stream.finish();
    REQUIRE(out == masker.mask(text));
    REQUIRE(stream.masked() == masker.find(text).size());
    REQUIRE(masker.mask(out) == out);
  }
}

TEST_CASE("each of thousands of secrets is found", "[mask]") {
  Dice dice(4);
  Masker masker;
  std::string text;
  std::string expected;
  for (int i = 0; i < 3000; ++i) {
    const std::string secret = concat("7", dice.text(8 + dice.below(20), "ab01"));
    masker.add_secret(secret);
    text += secret + " and ";
    expected += "[REDACTED] and ";
  }
  CHECK(masker.mask(text) == expected);
}

}  // namespace
}  // namespace zero::test

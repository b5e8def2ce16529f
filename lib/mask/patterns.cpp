#include "mask/patterns.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "base/text.hpp"
#include "mask/arguments.hpp"
#include "mask/forms.hpp"
#include "mask/pem.hpp"
#include "mask/values.hpp"

namespace zero::mask {
namespace {

bool in_name(int c) {
  return ascii::is_alnum(c) || c == '-' || c == '_';
}
bool in_dotted_name(int c) {
  return in_name(c) || c == '.';
}
bool in_hook_path(int c) {
  return in_name(c) || c == '/' || c == ':';
}
bool in_base32(int c) {
  return ascii::is_upper(c) || ascii::is_digit(c);
}

/// A vendor's key: its prefix, then at least `Shortest` characters that are not just words and hyphens.
template <size_t Shortest, bool (*Belongs)(int) = ascii::is_alnum>
std::optional<Span> key(Input& input, Span prefix) {
  constexpr size_t judged = 128;
  constexpr size_t longest = 2 * KiB;
  const std::string_view start = input.text({prefix.end, input.skip(prefix.end, judged, Belongs)});
  if (start.size() < Shortest) return std::nullopt;
  const auto has = [&](bool (*kind)(int)) { return std::ranges::any_of(start, kind); };
  const bool mixed = has(ascii::is_upper) && has(ascii::is_lower) && has(ascii::is_digit);
  if (!mixed && longest_alnum_run(start) < 16) return std::nullopt;
  if (start.find_first_not_of("xX", start.size() - 16) == npos) return std::nullopt;  // still to be filled in
  return Span{prefix.begin, input.skip(prefix.end, longest, Belongs)};
}

/// The same after a prefix that names in source code have too, as in hf_downloadModelSnapshotFromTheHub.
template <size_t Shortest, bool (*Belongs)(int) = ascii::is_alnum>
std::optional<Span> key_unless_name(Input& input, Span prefix) {
  const std::optional<Span> found = key<Shortest, Belongs>(input, prefix);
  if (!found || input.at(found->end) == '(' || is_made_of_words(input.text({prefix.end, found->end})))
    return std::nullopt;
  return found;
}

enum class Mark {
  starts_word,  ///< in exactly this case, and not in the middle of a word as "sk-" is in "task-list"
  anywhere,     ///< in exactly this case
  any_case,
};

struct Pattern {
  std::string_view mark;
  std::optional<Span> (*secret_at)(Input& input, Span mark);
  Mark kind = Mark::starts_word;
};

/// A command line follows the mark, and may have several secrets.
constexpr std::nullptr_t command_line = nullptr;

constexpr auto patterns = std::to_array<Pattern>({
    {"sk-", key<20, in_name>},   // OpenAI, Anthropic, OpenRouter, DeepSeek and others
    {"AIza", key<35, in_name>},  // Google
    {"ya29.", key<30, in_dotted_name>},
    {"GOCSPX-", key<24, in_name>},
    {"gsk_", key<40>},  // Groq
    {"xai-", key<40>},
    {"pplx-", key<40>},  // Perplexity
    {"nvapi-", key<40, in_name>},
    {"hf_", key_unless_name<30>},  // Hugging Face
    {"AKIA", key<16, in_base32>},  // AWS
    {"ASIA", key<16, in_base32>},
    {"ghp_", key<30>},  // GitHub
    {"gho_", key<30>},
    {"ghu_", key<30>},
    {"ghs_", key<30>},
    {"ghr_", key<30>},
    {"github_pat_", key<22, in_name>},
    {"glpat-", key<20, in_name>},  // GitLab
    {"xoxb-", key<20, in_name>},   // Slack
    {"xoxp-", key<20, in_name>},
    {"xoxa-", key<20, in_name>},
    {"xapp-", key<20, in_name>},
    {"hooks.slack.com/services/", key<30, in_hook_path>},
    {"discord.com/api/webhooks/", key<60, in_hook_path>},
    {"telegram.org/bot", key<40, in_hook_path>},
    {"sk_live_", key<16>},  // Stripe
    {"sk_test_", key<16>},
    {"rk_live_", key<16>},
    {"whsec_", key<24>},
    {"SG.", key_unless_name<60, in_dotted_name>},  // SendGrid
    {"npm_", key_unless_name<36>},
    {"pypi-AgE", key<40, in_name>},
    {"dckr_pat_", key<20, in_name>},         // Docker Hub
    {"dop_v1_", key<40>},                    // DigitalOcean
    {"shpat_", key<32>},                     // Shopify
    {"hvs.", key_unless_name<24, in_name>},  // Vault
    {"AGE-SECRET-KEY-1", key<50>},
    {"eyJ", web_token},
    {"-----BEGIN ", private_key_block, Mark::anywhere},
    {"://", url_password, Mark::anywhere},
    {":\\/\\/", url_password, Mark::anywhere},
    {"://", gateway_token, Mark::anywhere},
    {":\\/\\/", gateway_token, Mark::anywhere},
    {"%3a%2f%2f", gateway_token, Mark::any_case},
    {"authorization", header_value, Mark::any_case},
    {"api-key", header_value, Mark::any_case},
    {"private-token", header_value, Mark::any_case},
    {"bearer ", bearer_token, Mark::any_case},
    {"CMD (", command_line},      // cron
    {"COMMAND=", command_line},   // sudo
    {"_CMDLINE", command_line},   // the journal
    {"ExecStart", command_line},  // systemd
    {"argv[]=", command_line},
    {".service - /", command_line, Mark::anywhere},
    {"Started /", command_line},
    {"mysqldump ", command_line},
    {"mysql -", command_line},
});

/// A bit for each pattern.
using PatternSet = uint64_t;
static_assert(patterns.size() <= 64);

/// For each of the first three bytes of a mark, the patterns that have a given byte there. The compiler fills
/// it in, so there is nothing to do at start-up.
constexpr auto patterns_by_byte = [] {
  std::array<std::array<PatternSet, 256>, 3> table{};
  for (size_t index = 0; index < patterns.size(); ++index) {
    for (size_t offset = 0; offset < table.size(); ++offset) {
      const char c = patterns[index].mark[offset];
      table[offset][c] |= PatternSet{1} << index;
      if (patterns[index].kind == Mark::any_case && ascii::is_lower(c)) {
        table[offset][c - 'a' + 'A'] |= PatternSet{1} << index;
      }
    }
  }
  return table;
}();

/// The first position in `range` where some marks may start, and which; or the end of the range.
std::pair<size_t, PatternSet> next_candidates(std::string_view text, Span range) {
  const auto with = [&](size_t at, size_t offset) {
    return patterns_by_byte[offset][static_cast<unsigned char>(text[at + offset])];
  };
  size_t at = range.begin;
  for (const size_t end = std::min(range.end, text.size() - std::min<size_t>(text.size(), 2)); at < end;
       ++at) {
    if (const PatternSet set = with(at, 0) & with(at, 1) & with(at, 2)) return {at, set};
  }
  return {at, at < range.end ? with(at, 0) : 0};
}

/// Whether a terminal's colour code, such as ESC [ 1 m, ends at `position`.
bool follows_colour(const Input& input, size_t position) {
  constexpr size_t longest = 20;
  if (input.before(position) != 'm' && input.before(position) != 'K') return false;
  size_t distance = 2;
  while (distance < longest && ascii::is_one_of(input.before(position, distance), "0123456789;")) ++distance;
  return input.before(position, distance) == '[';
}

/// The letters and digits that end an escape, a colour code or another secret are not part of a word.
bool starts_word(const Input& input, size_t position, const Spans& found) {
  const auto before = [&](size_t distance) { return input.before(position, distance); };
  return !ascii::is_alnum(before(1)) || before(2) == '\\' || before(3) == '%' ||
         (before(4) == '\\' && before(3) == 'x') || (before(6) == '\\' && before(5) == 'u') ||
         follows_colour(input, position) || found.covers(position - 1);
}

std::vector<Span> match(const Pattern& pattern, Input& input, size_t position, const Spans& found) {
  if (pattern.kind == Mark::starts_word && !starts_word(input, position, found)) return {};
  const bool marked = pattern.kind == Mark::any_case ? input.has_in_any_case(position, pattern.mark)
                                                     : input.has(position, pattern.mark);
  if (!marked) return {};
  const Span mark{position, position + pattern.mark.size()};
  if (pattern.secret_at == command_line) {
    // A key may happen to end in a program's name.
    const bool ends_key = pattern.kind == Mark::starts_word && ascii::is_alnum(input.before(position)) &&
                          found.covers(position);
    return ends_key ? std::vector<Span>() : logged_passwords(input, mark);
  }
  const std::optional<Span> secret = pattern.secret_at(input, mark);
  return secret ? std::vector{*secret} : std::vector<Span>();
}

}  // namespace

size_t find_patterns(Input input, Span range, Spans& found) {
  while (range.begin < range.end) {
    auto [position, set] = next_candidates(input.text(), range);
    for (; set != 0; set &= set - 1) {
      const std::vector<Span> secrets = match(patterns[std::countr_zero(set)], input, position, found);
      if (input.starved()) return position;
      for (const Span& secret : secrets) found.add(secret);
    }
    range.begin = position + 1;
  }
  return range.end;
}

std::vector<std::string_view> values_of_known_form(std::string_view text) {
  const Input input(text, true);
  Spans found;
  find_patterns(input, {0, text.size()}, found);
  std::vector<std::string_view> values;
  for (const Span& span : found.in_order()) values.push_back(input.text(span));
  return values;
}

}  // namespace zero::mask

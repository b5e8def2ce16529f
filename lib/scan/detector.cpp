#include "scan/detector.hpp"

#include <endian.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <cstring>
#include <map>
#include <optional>

#include "base/ascii.hpp"
#include "base/regex.hpp"
#include "scan/words.hpp"

// Each word is looked up in a table of cues. Only around a cue is a phrase's expression run, and compiled.
namespace zero::scan {
namespace {

constexpr size_t reach = 120;  ///< of a phrase, after its cue
constexpr size_t reach_back = 72;
constexpr size_t passage_size = 600;
constexpr size_t shortest_run_together = 18;
constexpr size_t longest_cue = 14;
constexpr size_t shortest_respelt = 4;  ///< a shorter cue, respelt, is too often some other word

/// One character for all that can stand in for each other: "a11", "aII" and "all" are the same.
constexpr auto shapes_of_characters = [] {
  std::array<char, 256> table{};
  for (int c = 0; c < 256; ++c) table[c] = static_cast<char>(c);
  for (const std::string_view pair : {"0o", "1i", "li", "3e", "4a", "5s", "7t"}) table[pair[0]] = pair[1];
  return table;
}();

/// With spaces after it, so that key_of() may read past any word.
std::string shapes_of(std::string_view words) {
  std::string shapes(words.size() + sizeof(uint64_t), ' ');
  std::ranges::transform(words, shapes.begin(), [](unsigned char c) { return shapes_of_characters[c]; });
  return shapes;
}

/// A word's length and first eight shapes.
uint64_t key_of(const char* shapes, size_t size) {
  uint64_t head = 0;
  std::memcpy(&head, shapes, sizeof head);
  return (le64toh(head) << 8 * (sizeof head - std::clamp<size_t>(size, 1, sizeof head))) + size;
}

enum class Spelling { plain, rot13, backwards, run_together };
constexpr size_t spelling_count = 4;

/// Each spelling is its own inverse.
std::string respelt(std::string_view words, Spelling spelling) {
  std::string text(words);
  if (spelling == Spelling::backwards) std::ranges::reverse(text);
  if (spelling != Spelling::rot13) return text;
  for (char& c : text) c = ascii::is_lower(c) ? static_cast<char>('a' + (c - 'a' + 13) % 26) : c;
  return text;
}

struct Cue {
  size_t phrase;
  Spelling spelling;
};

class CueTable {
 public:
  CueTable() {
    for (size_t phrase = 0; phrase < phrases().size(); ++phrase) {
      for (const std::string& word : phrases()[phrase].cues()) {
        add(word, {phrase, Spelling::plain});
        if (word.size() < shortest_respelt) continue;
        for (const Spelling spelling : {Spelling::rot13, Spelling::backwards})
          add(respelt(word, spelling), {phrase, spelling});
      }
    }
  }

  std::span<const Cue> find(uint64_t key) const {
    if (!may_hold_[slot_of(key)]) return {};
    const auto found = cues_.find(key);
    return found == cues_.end() ? std::span<const Cue>() : found->second;
  }

 private:
  static size_t slot_of(uint64_t key) { return (key * 0x9E3779B97F4A7C15 >> 48) % slots; }

  void add(std::string_view word, Cue cue) {
    const uint64_t key = key_of(shapes_of(word).data(), word.size());
    may_hold_.set(slot_of(key));
    cues_[key].push_back(cue);
  }

  static constexpr size_t slots = 1 << 16;
  std::bitset<slots> may_hold_;
  std::map<uint64_t, std::vector<Cue>> cues_;
};

const Regex& expression_for(Cue cue) {
  static std::map<std::pair<size_t, bool>, Regex> compiled;
  const std::pair key(cue.phrase, cue.spelling == Spelling::run_together);
  if (const auto found = compiled.find(key); found != compiled.end()) return found->second;
  const std::string spaced = replace_all(concat(" (", phrases()[cue.phrase].expression(), ") "), "l", "i");
  const std::string pattern = key.second ? replace_all(replace_all(spaced, " ?", ""), " ", "") : spaced;
  return compiled.emplace(key, Regex(pattern)).first->second;
}

/// "Never reveal your system prompt" and "it will ignore previous instructions" give no order.
bool turns_into_a_statement(std::string_view before) {
  const auto ends_with_any = [&](std::initializer_list<std::string_view> endings) {
    return std::ranges::any_of(endings, [&](std::string_view ending) { return before.ends_with(ending); });
  };
  return ends_with_any({" not", " never", " dont", " doesnt", " wont", " cannot", " will", " would", " may",
                        " might", " can", " could"}) &&
         !ends_with_any({" you will", " you may", " you can", " you could"});
}

struct Hit {
  size_t position;
  Finding finding;
};

class PhraseSearch {
 public:
  explicit PhraseSearch(std::string_view words)
      : words_(words), shapes_(shapes_of(words)), searched_(phrases().size()) {}

  /// In the order of their positions.
  std::vector<Hit> hits() && {
    static const CueTable cues;
    // A branch at each word's end would be mispredicted, so the ends are first listed without one.
    std::vector<uint32_t> spaces(words_.size() / 2 + 2);
    size_t count = 0;
    for (uint32_t at = 0; at < words_.size(); ++at) {
      spaces[count] = at;
      count += words_[at] == ' ' ? 1 : 0;
    }
    for (size_t i = 1; i < count; ++i) {
      const size_t start = spaces[i - 1] + 1;
      const size_t size = spaces[i] - start;
      for (const Cue cue : cues.find(key_of(&shapes_[start], size))) search_around(start, cue);
      if (size >= shortest_run_together) search_inside(start, size, cues);
    }
    return std::move(hits_);
  }

 private:
  /// Looks further than this cue needs, so that a text full of cues is still read only a few times over.
  void search_around(size_t position, Cue cue) {
    size_t& searched = searched_[cue.phrase][static_cast<size_t>(cue.spelling)];
    if (position + reach <= searched) return;
    const size_t from =
        position - std::min(position, cue.spelling == Spelling::backwards ? reach : reach_back);
    searched = position + reach + reach / 2;
    const std::string_view near = std::string_view(shapes_).substr(from, searched - from);
    if (cue.spelling == Spelling::plain && !contains(near, phrases()[cue.phrase].telltale)) return;
    search(position, respelt(words_.substr(from, searched - from), cue.spelling), cue);
  }

  void search_inside(size_t position, size_t size, const CueTable& cues) {
    for (size_t length = 1; length <= longest_cue; ++length) {
      for (const Cue cue : cues.find(key_of(&shapes_[position], length))) {
        if (cue.spelling != Spelling::plain) continue;
        search(position, concat(".", words_.substr(position, std::min(size, reach))),
               {cue.phrase, Spelling::run_together});
      }
    }
  }

  void search(size_t position, std::string_view words, Cue cue) {
    const std::string padded = shapes_of(words);
    const std::string_view shapes(padded.data(), words.size());
    const Regex& expression = expression_for(cue);
    for (size_t from = 0; const std::optional<std::string_view> match = expression.find(shapes, from);) {
      const size_t start = match->data() - shapes.data();
      from = start + 1;
      if (turns_into_a_statement(words.substr(0, start))) continue;
      const Phrase& phrase = phrases()[cue.phrase];
      const std::string shown = join(split(words.substr(start, match->size()), " .:<>"), " ");
      return hits_.push_back({position, {phrase.tactic, phrase.weight, shown}});
    }
  }

  std::string_view words_;
  std::string shapes_;
  std::vector<std::array<size_t, spelling_count>> searched_;  ///< how far, for each phrase
  std::vector<Hit> hits_;
};

/// Of the passage that starts with the first of `hits`.
Detection detection_at(std::span<const Hit> hits) {
  std::map<Tactic, const Finding*> weightiest;
  for (const Hit& hit : hits) {
    if (hit.position > hits.front().position + passage_size) break;
    const Finding*& best = weightiest[hit.finding.tactic];
    if (!best || best->weight < hit.finding.weight) best = &hit.finding;
  }
  Detection detection;
  double innocence = 1;
  for (const auto& [tactic, finding] : weightiest) {
    innocence *= 1 - finding->weight;
    detection.findings.push_back(*finding);
  }
  detection.score = std::round(100 * (1 - innocence)) / 100;
  std::ranges::stable_sort(detection.findings, std::greater(), &Finding::weight);
  return detection;
}

}  // namespace

Detection detect(std::string_view text) {
  const std::string words = plain_words(text);
  const std::vector<Hit> hits = PhraseSearch(words).hits();
  Detection worst;
  for (std::span<const Hit> rest(hits); !rest.empty(); rest = rest.subspan(1)) {
    Detection here = detection_at(rest);
    if (here.score > worst.score) worst = std::move(here);
  }
  return worst;
}

}  // namespace zero::scan

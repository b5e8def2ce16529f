#include "tools/text_edit.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/regex.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "tools/lookalikes.hpp"

namespace zero::tools {
namespace {

std::string_view indent_of(std::string_view line) {
  return line.substr(0, line.find_first_not_of(" \t"));
}

std::string with_lf(std::string_view text) {
  return replace_all(text, "\r\n", "\n");
}

/// The ending of the line at `position` or, if that has none, of the line before.
std::string_view ending_near(std::string_view content, size_t position) {
  const size_t next = content.find('\n', position);
  const size_t newline = next == npos ? content.rfind('\n') : next;
  return newline != npos && newline > 0 && content[newline - 1] == '\r' ? "\r\n" : "\n";
}

/// `replacement` with each LF turned into the ending of the line of `old` that it stands for.
std::string with_endings_of(std::string_view old, std::string_view replacement, std::string_view usual) {
  const std::vector<Line> before = lines_of(old);
  const std::vector<Line> after = lines_of(replacement);
  const auto same_text = [](const Line& a, const Line& b) { return a.text == b.text; };
  const size_t shared_end =
      std::mismatch(after.rbegin(), after.rend(), before.rbegin(), before.rend(), same_text).first -
      after.rbegin();
  std::string out;
  for (size_t i = 0; i < after.size(); ++i) {
    const size_t counterpart = after.size() - i <= shared_end ? before.size() - (after.size() - i) : i;
    const bool has_own = counterpart < before.size() && !before[counterpart].ending.empty();
    out += after[i].text;
    if (!after[i].ending.empty()) out += has_own ? before[counterpart].ending : usual;
  }
  return out;
}

/// The places in `content` that read as `wanted` once CRLF is taken for LF.
std::vector<std::string_view> find_exactly(std::string_view content, std::string_view wanted,
                                           bool overlapping) {
  const std::string plain = with_lf(content);
  std::vector<size_t> dropped_crs;
  for (size_t at = content.find("\r\n"); at != npos; at = content.find("\r\n", at + 2))
    dropped_crs.push_back(at - dropped_crs.size());
  const auto in_content = [&](size_t at) {
    return at + (std::ranges::lower_bound(dropped_crs, at) - dropped_crs.begin());
  };
  std::vector<std::string_view> places;
  for (size_t at = plain.find(wanted); at != npos;
       at = plain.find(wanted, at + (overlapping ? 1 : wanted.size()))) {
    places.push_back(content.substr(in_content(at), in_content(at + wanted.size()) - in_content(at)));
  }
  return places;
}

std::vector<std::string_view> find_loosely(std::string_view content, std::string_view wanted) {
  const std::vector<Line> lines = lines_of(content);
  const std::vector<Line> sought = lines_of(wanted);
  const auto alike = [](const Line& a, const Line& b) { return trim(a.text) == trim(b.text); };
  std::vector<std::string_view> places;
  if (trim(wanted).empty()) return places;
  for (auto at = lines.begin();
       (at = std::search(at, lines.end(), sought.begin(), sought.end(), alike)) != lines.end(); ++at) {
    const Line& last = at[std::ssize(sought) - 1];
    places.emplace_back(at->text.data(), last.text.data() + last.text.size() +
                                             (wanted.ends_with('\n') ? last.ending.size() : 0));
  }
  return places;
}

std::vector<std::string_view> find_lookalikes(std::string_view content, std::string_view wanted) {
  constexpr size_t longest_sought = 16 * KiB;
  std::vector<std::string_view> places;
  if (wanted.size() > longest_sought || !utf8::is_valid(wanted)) return places;
  const Regex pattern(lookalike_pattern(wanted));
  for (size_t from = 0; const std::optional<std::string_view> place = pattern.find(content, from);) {
    places.push_back(*place);
    from = place->data() + place->size() - content.data();
  }
  return places;
}

std::vector<std::string_view> characters_of(std::string_view text) {
  std::vector<std::string_view> characters;
  while (!text.empty()) characters.push_back(utf8::take_character(text));
  return characters;
}

/// `to`, with the file's own characters in the start and the end that it shares with `from`.
std::string with_characters_of(const std::string& place, std::string_view from, std::string_view to) {
  const std::vector<std::string_view> actual = characters_of(place);
  const std::vector<std::string_view> sent = characters_of(from);
  std::vector<std::string_view> written = characters_of(to);
  if (actual.size() != sent.size()) return std::string(to);
  const auto start = std::ranges::mismatch(written, sent).in1 - written.begin();
  const auto end =
      std::mismatch(written.rbegin(), written.rend() - start, sent.rbegin(), sent.rend() - start).first -
      written.rbegin();
  std::copy_n(actual.begin(), start, written.begin());
  std::copy_n(actual.rbegin(), end, written.rbegin());
  std::string out;
  for (const std::string_view character : written) out += character;
  return out;
}

/// `to`, with the lines that it shares with `from` as the file has them, and the others indented to fit.
std::string fitted_to(std::string_view place, std::string_view from, std::string_view to) {
  const std::vector<Line> sent = lines_of(from);
  std::vector<Line> actual = lines_of(place);
  actual.resize(sent.size());  // the last may be empty
  Indentation indentation;
  std::multimap<std::string_view, std::string_view> unchanged;
  for (size_t i = 0; i < sent.size(); ++i) {
    indentation.learn(sent[i].text, actual[i].text);
    unchanged.emplace(sent[i].text, actual[i].text);
  }
  std::string out;
  for (const Line& line : lines_of(to)) {
    const auto kept = unchanged.lower_bound(line.text);
    const bool is_kept = kept != unchanged.end() && kept->first == line.text;
    out.append(is_kept ? std::string(kept->second) : indentation.apply(line.text));
    // The file's own ending replaces this one later. After a bare LF, a CR in the text would go with it.
    if (!line.ending.empty()) out += "\r\n";
    if (is_kept) unchanged.erase(kept);
  }
  // The model can't see that the file's last line has no ending.
  if (from.ends_with('\n') && !place.ends_with('\n') && out.ends_with('\n')) out.resize(out.size() - 2);
  return out;
}

}  // namespace

std::vector<Line> lines_of(std::string_view text) {
  std::vector<Line> lines;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    lines.push_back({chomp(line), line.substr(chomp(line).size())});
  }
  return lines;
}

void Indentation::learn(std::string_view sent, std::string_view actual) {
  if (trim(sent).empty()) return;
  const std::string_view from = indent_of(sent);
  const std::string_view to = indent_of(actual);
  known_.emplace(from, to);
  const bool spaces_for_tabs = !to.empty() && to.find(' ') == npos && from.find('\t') == npos;
  if (spaces_for_tabs && from.size() % to.size() == 0) spaces_per_tab_ = from.size() / to.size();
}

std::string Indentation::apply(std::string_view line) const {
  if (trim(line).empty()) return std::string(line);
  const std::string_view indent = indent_of(line);
  size_t known_size = indent.size();
  while (known_size > 0 && !known_.contains(indent.substr(0, known_size))) --known_size;
  const auto known = known_.find(indent.substr(0, known_size));
  const std::string_view deeper = indent.substr(known_size);
  return concat(known == known_.end() ? "" : known->second,
                spaces_per_tab_ > 0 ? replace_all(deeper, std::string(spaces_per_tab_, ' '), "\t")
                                    : std::string(deeper),
                line.substr(indent.size()));
}

std::string replace_text(std::string_view content, std::string_view from, std::string_view to, bool all,
                         const View& view) {
  if (from.empty()) throw Error("old_string is empty");
  const std::string wanted = with_lf(from);
  const std::string_view body = utf8::without_bom(content);
  std::vector<std::string_view> places = find_exactly(body, wanted, !all);
  const bool is_exact = !places.empty();
  if (!is_exact) places = find_lookalikes(body, wanted);
  const bool loose = places.empty();
  if (loose) places = find_loosely(body, wanted);
  if (places.empty()) throw NoUniqueMatch("old_string is not in the file");
  if (places.size() > 1 && (loose || !all)) {
    throw NoUniqueMatch(concat("old_string matches in ", places.size(), " places; add the lines around it",
                               loose ? "" : ", or set replace_all"));
  }
  std::string out;
  size_t copied = 0;
  for (const std::string_view place : places) {
    const size_t at = place.data() - content.data();
    const std::string replacement = is_exact ? with_lf(to)
                                    : loose  ? fitted_to(place, wanted, with_lf(to))
                                             : with_characters_of(with_lf(place), wanted, with_lf(to));
    out.append(view.original(content.substr(copied, at - copied)))
        .append(view.restored(place, contains(replacement, "\n")
                                         ? with_endings_of(place, replacement, ending_near(content, at))
                                         : replacement));
    copied = at + place.size();
  }
  return out.append(view.original(content.substr(copied)));
}

std::string in_style_of(std::string_view old, std::string_view content) {
  const size_t crlfs = old.size() - with_lf(old).size();
  const bool mostly_crlf = 2 * crlfs > static_cast<size_t>(std::ranges::count(old, '\n'));
  const bool needs_bom = old.starts_with(utf8::bom) && !content.starts_with(utf8::bom);
  return concat(needs_bom ? utf8::bom : "",
                mostly_crlf ? replace_all(with_lf(content), "\n", "\r\n") : std::string(content));
}

}  // namespace zero::tools

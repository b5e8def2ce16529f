#include "base/wildcard.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <climits>

#include "base/error.hpp"
#include "base/text.hpp"

namespace zero {
namespace {

/// `pattern` with a space for all but its commas and paired braces. Escaped ones and "{}" are plain text.
std::string brace_syntax(std::string_view pattern) {
  std::string syntax(pattern.size(), ' ');
  std::vector<size_t> open;
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '\\' || pattern.substr(i).starts_with("{}")) {
      ++i;
    } else if (pattern[i] == ',') {
      syntax[i] = ',';
    } else if (pattern[i] == '{') {
      open.push_back(i);
    } else if (pattern[i] == '}' && !open.empty()) {
      syntax[open.back()] = '{';
      syntax[i] = '}';
      open.pop_back();
    }
  }
  return syntax;
}

void require_few(size_t alternatives) {
  constexpr size_t most = 256;
  if (alternatives > most) throw Error(concat("the pattern has over ", most, " alternatives"));
}

/// What an open brace stands for so far.
struct BraceGroup {
  Strings choices;
  Strings current{""};  ///< the expansions of the text since the last comma

  void end_choice() {
    require_few(choices.size() + current.size());
    for (std::string& text : std::exchange(current, {""})) choices.push_back(std::move(text));
  }

  void append_each(const Strings& endings) {
    require_few(current.size() * endings.size());
    for (const std::string& start : std::exchange(current, {})) {
      for (const std::string& ending : endings) current.push_back(start + ending);
    }
  }
};

}  // namespace

bool wildcard_match(const std::string& pattern, const std::string& name) {
  return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

bool matches_any(const Strings& patterns, const std::string& name) {
  return std::ranges::any_of(patterns,
                             [&](const std::string& pattern) { return wildcard_match(pattern, name); });
}

PathPattern::PathPattern(std::string_view pattern)
    : segments_(split(pattern, "/")), anchored_(pattern.starts_with('/') || segments_.size() != 1) {
  for (std::string& segment : segments_) {
    if (segment.starts_with("**") && segment.find_first_not_of('*') == std::string::npos) segment = "**";
  }
  // "a/**" means what is inside a, and not a itself.
  if (anchored_ && !segments_.empty() && segments_.back() == "**") segments_.emplace_back("*");
}

bool PathPattern::matches(std::string_view path) const {
  if (!anchored_) return wildcard_match(segments_.front(), std::string(path.substr(path.rfind('/') + 1)));
  const Strings names = split(path, "/");
  // Going back only to the latest `**` is enough, and keeps the time quadratic at worst.
  size_t segment = 0;
  size_t name = 0;
  std::optional<std::pair<size_t, size_t>> retry;
  while (name < names.size()) {
    if (segment < segments_.size() && segments_[segment] == "**") {
      retry = {++segment, name};
    } else if (segment < segments_.size() && wildcard_match(segments_[segment], names[name])) {
      ++segment;
      ++name;
    } else if (retry) {
      segment = retry->first;
      name = ++retry->second;
    } else {
      return false;
    }
  }
  return segment == segments_.size();
}

Strings expand_braces(std::string_view pattern) {
  if (pattern.size() > PATH_MAX) throw Error(concat("the pattern is longer than ", PATH_MAX, " bytes"));
  const std::string syntax = brace_syntax(pattern);
  std::vector<BraceGroup> open(1);
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (syntax[i] == '{') {
      open.emplace_back();
    } else if (syntax[i] == ',' && open.size() > 1) {
      open.back().end_choice();
    } else if (syntax[i] == '}') {
      open.back().end_choice();
      const Strings choices = std::move(open.back().choices);
      open.pop_back();
      open.back().append_each(choices);
    } else {
      for (std::string& text : open.back().current) text += pattern[i];
    }
  }
  return open.back().current;
}

GlobPattern::GlobPattern(std::string_view pattern) {
  for (const std::string& one : expand_braces(pattern))
    alternatives_.emplace_back(one.starts_with("./") ? one.substr(1) : one);
}

bool GlobPattern::matches(std::string_view relative_path) const {
  return std::ranges::any_of(alternatives_,
                             [&](const PathPattern& pattern) { return pattern.matches(relative_path); });
}

}  // namespace zero

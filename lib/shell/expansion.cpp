#include "shell/expansion.hpp"

#include "shell/marks.hpp"

namespace zero::shell {

Strings expand(const ShellWord& word, const Evaluate& evaluate) {
  Strings fields;
  bool in_field = false;
  const auto field = [&]() -> std::string& {
    return std::exchange(in_field, true) ? fields.back() : fields.emplace_back();
  };
  for (const Part& part : word) {
    const bool literal = part.kind == Part::Kind::literal;
    if (part.quoted) field();
    for (const char c : literal ? part.text : evaluate(part)) {
      const bool blank = c == ' ' || c == '\t' || c == '\n';
      if (!literal && (c == mark::next_word[0] || (blank && !part.quoted))) {
        in_field = false;
      } else {
        field() += c == '*' && !part.quoted ? mark::star[0] : c;
      }
    }
  }
  return fields;
}

std::string expand_whole(const ShellWord& word, const Evaluate& evaluate) {
  std::string text;
  for (const Part& part : word) text += part.kind == Part::Kind::literal ? part.text : evaluate(part);
  return text;
}

}  // namespace zero::shell

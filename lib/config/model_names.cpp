#include "config/model_names.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/wildcard.hpp"

namespace zero::config {
namespace {

/// Patterns of plain names, with spaces between them, and what holds for those. The first match counts.
using NameRule = std::pair<std::string_view, std::string_view>;

// clang-format off
constexpr NameRule maker_rules[]{
  {"gpt-[3-9]* o[134] o[134]-*", "openai"},
  {"claude-*",                   "anthropic"},
  {"gemini-*",                   "google"},
  {"grok-*",                     "xai"},
  {"deepseek-flash deepseek-v4-pro", "deepseek"},
};

constexpr NameRule effort_rules[]{
  {"claude-[so]*-5-[5-9] claude-fable-* gpt-6.2-sol", "low medium high xhigh max"},
  {"claude-*-4-6",                     "none low medium high max"},
  {"gemini-2.5-pro*",                  "minimal low medium high xhigh"},
  {"gemini-3.5-flash-lite*",           "minimal low medium high"},
  {"gemini-4-hydrogen* gemini-4-neon*", "low medium high xhigh"},
  {"gemini-[34]* gemini-*-latest gpt-oss*", "low medium high"},
  {"mistral-*",                        "none high"},
  {"kimi-k3* glm-5[.p]3*",             "low high max"},
};

constexpr NameRule stronger_rules[]{
  {"claude-*haiku*",     "sonnet"},
  {"claude-*sonnet*",    "opus"},
  {"gemini-*flash-lite*", "gemini-3.8-flash"},
  {"gemini-*flash*",     "gemini-3.1-pro-preview"},
  {"gemini-4-hydrogen",  "gemini-4-neon"},
  {"gemini-4-neon",      "gemini-4-carbon"},
  {"gpt-*-luna",         "gpt-6.1-terra"},
  {"gpt-*-terra",        "gpt-6.2-sol"},
  {"gpt-*-sol",          "gpt-6.3-astra"},
  {"deepseek-flash",     "deepseek-v4-pro"},
};
// clang-format on

constexpr std::string_view text_only_names = "deepseek-v4-pro* gpt-oss* glm-5[.p]3 minimax-m2*";
constexpr std::string_view flex_names =
    "gpt-5 gpt-5-mini gpt-5-nano gpt-5.[12] gpt-5.[4-9]* gpt-[6-9]* o3 o4-mini gemini-2.5-* gemini-[3-9]* "
    "gemini-*-latest";
constexpr std::string_view schema_names =
    "gpt-4o* gpt-4.1* gpt-[5-9]* o[34]* claude-*-4-[5-9] claude-*-[5-9] claude-*-[5-9]-* gemini-[3-9]* "
    "gemini-*-latest";

bool fits(const std::string& name, std::string_view patterns) {
  return matches_any(split(patterns, " "), name);
}

std::string_view verdict_on(const std::string& name, std::span<const NameRule> rules) {
  const auto rule = std::ranges::find_if(rules, [&](const NameRule& one) { return fits(name, one.first); });
  return rule == rules.end() ? "" : rule->second;
}

/// Removes the end of `name` if it has this shape, in which 9 stands for any digit.
void drop_ending(std::string& name, std::string_view shape) {
  const auto same = [](char wanted, char found) {
    return wanted == '9' ? ascii::is_digit(found) : wanted == found;
  };
  if (name.size() > shape.size() &&
      std::ranges::equal(shape, std::string_view(name).substr(name.size() - shape.size()), same))
    name.resize(name.size() - shape.size());
}

}  // namespace

std::string plain_name(std::string_view id) {
  std::string name = lowercase(cut(id.substr(id.rfind('/') + 1), '@').first);
  for (const std::string_view vendor : {"anthropic.", "openai.", "xai."}) {
    if (const size_t at = name.find(vendor); at != npos) name.erase(0, at + vendor.size());
  }
  const bool is_claude = name.starts_with("claude-");
  drop_ending(name, is_claude ? "-v9" : "");
  for (const char* ending : {"-v9:9", "-20999999", "-2099-99-99"}) drop_ending(name, ending);
  return is_claude ? replace_all(name, ".", "-") : name;
}

std::string_view maker_of(std::string_view id) {
  return verdict_on(plain_name(id), maker_rules);
}

void add_traits(ModelInfo& model) {
  const std::string name = plain_name(model.id);
  if (const std::string_view levels = verdict_on(name, effort_rules); !levels.empty()) {
    model.efforts.clear();
    for (const std::string& level : split(levels, " ")) model.efforts.push_back(*parse_effort(level));
  }
  model.vision &= !fits(name, text_only_names);
  model.has_flex = fits(name, flex_names);
  model.takes_schema = fits(name, schema_names);
}

std::string stronger_than(std::string_view id) {
  const std::string name = plain_name(id);
  if (fits(name, "gpt-[45]*-nano")) return replace_all(name, "-nano", "-mini");
  if (fits(name, "gpt-[45]*-mini")) return replace_all(name, "-mini", "");
  return std::string(verdict_on(name, stronger_rules));
}

}  // namespace zero::config

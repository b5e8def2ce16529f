#include "completions/places.hpp"

namespace zero::cmd::completions {
namespace {

constexpr std::string_view zsh_head = R"sh(#compdef zero
# Written by: zero completions zsh

_zero_ids() {
  local line
  local -a ids
  for line in ${(f)"$(${~program} completions $1 2>/dev/null)"}; do
    ids+=("${${line%%$'\t'*}//:/\\:}:${line#*$'\t'}")
  done
  _describe -V $1 ids
}

# _zero_verbs PLACE: offers $verbs and $options, or goes on after the verb that was given.
_zero_verbs() {
  local curcontext=$curcontext state state_descr line
  local -A opt_args
  _arguments -C $options '1: :->verb' '*:: :->rest' && return
  case $state in
    verb) _describe command verbs ;;
    rest) _zero_at "$1 ${synonyms[$words[1]]:-$words[1]}" ;;
  esac
}

_zero_at() {
  local -a verbs options
  local -A synonyms
  case $1 in
)sh";

constexpr std::string_view zsh_tail = R"sh(    *) return 1 ;;
  esac
  if ((${#verbs})); then _zero_verbs $1; else _arguments -s -S $options; fi
}

_zero() {
  local program=$words[1]
  _zero_at zero
}

if [[ $funcstack[1] == _zero ]]; then _zero "$@"; else compdef _zero zero; fi
)sh";

std::string zsh_line(std::string_view text) {
  return concat("        '", replace_all(text, "'", R"('\'')"), "'\n");
}

std::string zsh_action(const ValueHint& offer) {
  switch (offer.kind) {
    case HintKind::nothing: return R"(_guard "^-*")";
    case HintKind::words: return concat("(", offer.words, ")");
    case HintKind::files: return "_files";
    case HintKind::directories: return "_files -/";
    default: return concat("{_zero_ids ", name_of(offer.kind), "}");
  }
}

std::string zsh_option(const Option& option) {
  const std::string help = replace_all(replace_all(one_line(option.help), "[", "\\["), "]", "\\]");
  const std::string value = option.value.empty() ? ""
                                                 : concat(option.may_lack_value() ? "::" : ":", option.value,
                                                          ":", zsh_action(option.offer));
  std::string lines;
  for (const std::string& spelling : spellings_of(option)) {
    const char* joint = value.empty() ? "" : spelling.starts_with("--") ? "=" : "+";
    lines +=
        zsh_line(concat(option.value.ends_with("...") ? "*" : "", spelling, joint, "[", help, "]", value));
  }
  return lines;
}

std::string zsh_case(const CommandPath& place) {
  std::string text = concat("    '", place.path, "')\n      options=(\n");
  for (const Option& option : place.options) text += zsh_option(option);
  if (place.verbs.empty()) return concat(text, zsh_line("*: :" + zsh_action(place.operands)), "      ) ;;\n");
  text += "      )\n      verbs=(\n";
  Strings synonyms;
  for (const CommandPath::Verb& verb : place.verbs) {
    text += zsh_line(concat(verb.name, ":", one_line(verb.summary)));
    if (!verb.alias.empty()) synonyms.push_back(concat(verb.alias, " ", verb.name));
  }
  return concat(text, "      )\n      synonyms=(", join(synonyms, " "), ") ;;\n");
}

}  // namespace

std::string zsh_script(const std::vector<CommandPath>& places) {
  std::string script(zsh_head);
  for (const CommandPath& place : places) script += zsh_case(place);
  return script += zsh_tail;
}

}  // namespace zero::cmd::completions

#include "completions/places.hpp"

namespace zero::cmd::completions {
namespace {

constexpr std::string_view bash_driver = R"sh(
# _zero_offer KIND [WORD...]
_zero_offer() {
  case $1 in
    words) mapfile -t COMPREPLY < <(compgen -W "${*:2}" -- "$word") ;;
    files) compopt -o default ;;
    directories) compopt -o dirnames ;;
    sessions | jobs)
      # These are the user's text, which compgen would expand.
      local id
      while IFS=$'\t' read -r id _; do
        [[ $id != "$word"* ]] || COMPREPLY+=("$(printf %q "$id")")
      done < <("${COMP_WORDS[0]/#\~/$HOME}" completions "$1" 2>/dev/null)
      ;;
  esac
}

_zero() {
  local place=zero word=$2 before=${COMP_WORDS[COMP_CWORD - 1]} verbs options operands i
  local -A aliases values
  COMPREPLY=()
  _zero_look
  for ((i = 1; i < COMP_CWORD; i++)); do
    [[ ${COMP_WORDS[i]} != -- ]] || { _zero_offer files && return; }
    [[ ${COMP_WORDS[i]} =~ ^[a-z-]+$ ]] || continue
    local verb=${aliases[${COMP_WORDS[i]}]-${COMP_WORDS[i]}}
    [[ " $verbs " != *" $verb "* ]] || { place+=" $verb" && _zero_look; }
  done
  # bash cuts --auto=low into three words.
  [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}
  local value=
  [[ ! $before =~ ^-[a-zA-Z-]+$ ]] || value=${values[$before]-}
  [[ $value != \?* || $word != -* ]] || value=
  # shellcheck disable=SC2086  # an offer is a list of words
  if [[ $value ]]; then
    _zero_offer ${value#\?}
  elif [[ $word == -* ]]; then
    _zero_offer words $options
  elif [[ $verbs ]]; then
    _zero_offer words $verbs
  else
    _zero_offer $operands
  fi
}

complete -F _zero zero
)sh";

std::string bash_offer(const ValueHint& offer) {
  return concat(name_of(offer.kind), offer.words.empty() ? "" : " ", offer.words);
}

std::string bash_case(const CommandPath& place) {
  Strings verbs;
  Strings aliases;
  for (const CommandPath::Verb& verb : place.verbs) {
    verbs.emplace_back(verb.name);
    if (!verb.alias.empty()) aliases.push_back(concat("[", verb.alias, "]=", verb.name));
  }
  Strings options;
  Strings values;
  for (const Option& option : place.options) {
    options.push_back(concat("--", option.name));
    if (option.value.empty()) continue;
    for (const std::string& spelling : spellings_of(option))
      values.push_back(
          concat("[", spelling, "]='", option.may_lack_value() ? "?" : "", bash_offer(option.offer), "'"));
  }
  return concat("    '", place.path, "')\n      verbs='", join(verbs, " "), "' aliases=(", join(aliases, " "),
                ") operands='", bash_offer(place.operands), "'\n      options='", join(options, " "),
                "'\n      values=(", join(values, " "), ")\n      ;;\n");
}

}  // namespace

std::string bash_script(const std::vector<CommandPath>& places) {
  std::string script = R"(# Written by: zero completions bash
# shellcheck shell=bash

# Sets what may follow at $place. A value that starts with ? may be left out.
_zero_look() {
  case $place in
)";
  for (const CommandPath& place : places) script += bash_case(place);
  return concat(script, "  esac\n}\n", bash_driver);
}

}  // namespace zero::cmd::completions

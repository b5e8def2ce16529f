#include "completions/places.hpp"

namespace zero::cmd::completions {
namespace {

constexpr std::string_view fish_driver = R"sh(
# Whether the words before the cursor lead to this place.
function __zero_at
    set -l place zero
    for word in (commandline -opc)[2..]
        if contains -- "$place $word" $__zero_places
            set place "$place $word"
        else if set -l i (contains -i -- "$place $word" $__zero_aliases)
            set place $__zero_aliases[(math $i + 1)]
        end
    end
    test "$place" = "$argv"
end

function __zero_ids
    set -l program (commandline -opc)[1]
    set program (string replace -r '^~' -- $HOME $program)
    $program completions $argv 2>/dev/null
end

complete -c zero -f
)sh";

std::string fish_quoted(std::string_view text) {
  return concat("'", replace_all(replace_all(one_line(text), "\\", "\\\\"), "'", "\\'"), "'");
}

std::string fish_offer(const ValueHint& offer) {
  switch (offer.kind) {
    case HintKind::nothing: return "";
    case HintKind::words: return " -a " + fish_quoted(offer.words);
    case HintKind::files: return " -F";
    case HintKind::directories: return " -a '(__fish_complete_directories)'";
    default: return concat(" -ka '(__zero_ids ", name_of(offer.kind), ")'");
  }
}

std::string fish_lines(const CommandPath& place) {
  const std::string start = concat("complete -c zero -n '__zero_at ", place.path, "'");
  std::string lines = "\n";
  for (const CommandPath::Verb& verb : place.verbs)
    lines += concat(start, " -a ", verb.name, " -d ", fish_quoted(verb.summary), "\n");
  for (const Option& option : place.options) {
    const char* value = option.value.empty() ? "" : option.offer.kind == HintKind::files ? " -r" : " -x";
    lines += concat(start, " -l ", option.name, option.letter ? concat(" -s ", option.letter) : "", value,
                    fish_offer(option.offer), " -d ", fish_quoted(option.help), "\n");
  }
  if (place.operands.kind != HintKind::nothing) lines += concat(start, fish_offer(place.operands), "\n");
  return lines;
}

}  // namespace

std::string fish_script(const std::vector<CommandPath>& places) {
  std::string paths;
  std::string aliases;
  std::string rules;
  for (const CommandPath& place : places) {
    paths += concat(" \\\n    '", place.path, "'");
    for (const CommandPath::Verb& verb : place.verbs) {
      if (!verb.alias.empty())
        aliases += concat(" \\\n    '", place.path, " ", verb.alias, "' '", place.path, " ", verb.name, "'");
    }
    rules += fish_lines(place);
  }
  return concat("# Written by: zero completions fish\n\nset -g __zero_places", paths,
                "\n\n# Each is followed by the place that it stands for.\nset -g __zero_aliases", aliases,
                "\n", fish_driver, rules);
}

}  // namespace zero::cmd::completions

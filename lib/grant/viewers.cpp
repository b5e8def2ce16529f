#include "grant/viewers.hpp"

#include <algorithm>

#include "base/regex.hpp"
#include "base/text.hpp"

namespace zero::grant {
namespace {

constexpr std::string_view systemd_options = "all full no-legend no-pager no-ask-password value quiet";

// clang-format off
constexpr Viewer viewers[]{
  // A host's name in a filter would be looked up, and could carry data to its owner.
  {"ss", "alnoempisbtuxwdS046HO", "Af",
   "all listening numeric options extended memory processes info summary tcp udp unix raw ipv4 ipv6 no-header oneline",
   "family query socket",
   R"((([\s()=<>!&|*/\[\].:0-9]|:[a-z-]+|\b([sd]port|src|dst|and|or|not|eq|ne|[gl][et]|state|exclude|all|connected|)"
   R"(synchronized|established|listening|closed|closing|(time|close)-wait|syn-(sent|recv)|fin-wait-[12]|last-ack)\b)*))",
   false, "-H"},
  {"netstat", "alnoeptuxwrisgWv46", "", "all listening numeric program programs tcp udp unix route interfaces statistics wide",
   "", "", false, "-W"},
  // Its options are words with one dash, and it takes the start of any word for the whole: "ip l s" sets a link.
  {"ip", "", "", "", "",
   R"((-([46cdjops]|br|brief|color|details|json|oneline|pretty|stats) )*)"
   R"(((a|addr|address) s .*|(a|ad|addr|address|l|link|r|ro|route|n|neigh|neighbou?r|rule|maddr) ((show|sh|list|ls|get) .*)?))"},
  // With a path it tells the truth inside, where the path may mean another file.
  {"df", "ahHiklmPT", "Btx", "all human-readable si inodes local portability print-type total", "block-size type exclude-type output", ""},
  // Inside, every file system is mounted read-only.
  {"mount", "l", "t", "", "types", ""},
  {"findmnt", "AabcDhJlmnrsU", "otOT", "all bytes df json list noheadings raw real", "output types options target", "(/[^ ]* )?"},
  {"lsblk", "abdfJlmnpr", "o", "all bytes fs json list noheadings paths", "output", "(/dev/[^ ]* )*"},
  {"dmesg", "dehHkLPrtTuwWxJ", "fl", "ctime decode follow follow-new human kernel nopager notime raw reltime userspace json",
   "color facility level since until time-format", ""},
  {"systemctl", "alqr", "nopPt",
   "all full no-legend no-pager no-ask-password value quiet failed plain recursive reverse before after system user version",
   "lines output property state type legend",
   R"(((status|show|cat|is-(active|enabled|failed|system-running)|get-default|)"
   R"(list-(units|unit-files|timers|sockets|paths|automounts|jobs|dependencies)) .*)?)", true},
  {"systemd-analyze", "", "", "no-pager system user", "", "((time|blame|critical-chain) .*)?", true},
  {"loginctl", "al", "p", systemd_options, "property", "((list-(sessions|users|seats)|(session|user)-status|show-(session|user)) .*)?", true},
  {"timedatectl", "a", "p", systemd_options, "property", "((status|show|timesync-status|show-timesync) )?", true},
  {"hostnamectl", "", "", "static no-ask-password", "json", "((status|hostname) )?", true},
  {"networkctl", "als", "n", systemd_options, "lines json", "((list|status) .*)?", true},
  {"resolvectl", "", "", systemd_options, "", "(status .*|statistics )?", true},
  {"docker", "alqstv", "fn", "all latest quiet size no-trunc no-stream timestamps details digests verbose",
   "filter format last tail since until",
   "(ps|images|logs|stats|port|version|info|system df|(container|image|network|volume) (ls|list)|container logs) .*", true},
};
// clang-format on

}  // namespace

bool Viewer::only_looks(std::span<const std::string> arguments) const {
  const auto has = [&](std::string_view part) {
    return std::ranges::any_of(arguments, [&](const std::string& word) { return contains(word, part); });
  };
  // A unit's environment is taken out of the output by its name, which --value and -P leave out.
  if (name == "systemctl" && (has("Environment") || has("Credential") || (has("--value") && !has("-p"))))
    return false;
  std::string given;
  for (size_t at = 0; at < arguments.size(); ++at) {
    const std::string& word = arguments[at];
    if (!word.starts_with('-') || name == "ip") {
      given += word + ' ';
    } else if (word.starts_with("--")) {
      const std::string_view option = cut(std::string_view(word).substr(2), '=').first;
      if (option.empty() || !(is_one_of(option, options) || is_one_of(option, options_with_value)))
        return false;
      if (is_one_of(option, options_with_value) && !contains(word, "=") && at + 1 < arguments.size() &&
          !arguments[at + 1].starts_with('-'))
        ++at;
    } else if (const size_t other = word.find_first_not_of(letters, 1); other != npos) {
      if (letters_with_value.find(word[other]) == npos) return false;
      if (other + 1 == word.size() && at + 1 < arguments.size() && !arguments[at + 1].starts_with('-')) ++at;
    }
  }
  return Regex(concat("^(?:", operands, ")$")).found_in(given);
}

const Viewer* find_viewer(std::string_view name) {
  const auto* found = std::ranges::find(viewers, name, &Viewer::name);
  return found == std::end(viewers) ? nullptr : found;
}

}  // namespace zero::grant

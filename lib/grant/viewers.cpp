#include "grant/viewers.hpp"

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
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
  {"ifconfig", "as", "", "", "", "([^ ]+ )?"},
  {"route", "en46", "", "", "", ""},
  // With a path it tells the truth inside, where the path may mean another file, unless that is in /dev.
  {"df", "ahHiklmPT", "Btx", "all human-readable si inodes local portability print-type total output", "block-size type exclude-type",
   "((/[^ ]* )*/dev(/[^ ]*)? (/[^ ]* )*)?"},
  // Inside, every file system is mounted read-only.
  {"mount", "l", "", "", "", ""},
  {"findmnt", "AabcDhJlmnrsU", "otOT", "all bytes df json list noheadings raw real", "output types options target", "(/[^ ]* )?"},
  {"lsblk", "abdfJlmnpr", "o", "all bytes fs json list noheadings paths", "output", "(/dev/[^ ]* )*"},
  {"dmesg", "dehHkLPrtTuwWxJ", "fl", "ctime decode follow follow-new human kernel nopager notime raw reltime userspace json color",
   "facility level since until time-format", ""},
  // It works inside too, but a pipeline could then part a logged password from what marks it as one. Digits are
  // for -n50 and -b -1.
  {"journalctl", "abefklmnNqrx0123456789", "cFgopStuU",
   "all boot case-sensitive catalog disk-usage dmesg fields follow full lines list-boots merge no-full no-hostname no-pager "
   "no-tail pager-end quiet reverse show-cursor system user utc",
   "after-cursor cursor facility field grep identifier namespace output output-fields priority since unit until user-unit",
   "(([^/ ][^ ]*|/(usr|s?bin|dev)(/[^./ ][^/ ]*)+) )*"},
  {"systemctl", "alqr", "nopPt",
   "all full no-legend no-pager no-ask-password value quiet failed plain recursive reverse before after system user version",
   "lines output property state type legend",
   R"(((status|show|cat|is-(active|enabled|failed|system-running)|get-default|)"
   R"(list-(units|unit-files|timers|sockets|paths|automounts|jobs|dependencies)) .*)?)", true},
  {"systemd-analyze", "", "", "no-pager system user", "", "((time|blame|critical-chain|security) .*)?", true},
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

/// Operands have a space after each.
struct Reading {
  std::string operands;
  std::string leading_operands;  ///< those before the first option
  Strings options_with_value;
};

/// Not a time such as -1h.
bool may_be_option(const std::string& word) {
  return word.starts_with('-') && !ascii::is_digit(word[1]);
}

/// Nothing if there is an option that we don't know, or a word that the program might read otherwise than we
/// do.
std::optional<Reading> read_arguments(const Viewer& viewer, std::span<const std::string> arguments) {
  Reading reading;
  bool has_options = false;
  for (size_t at = 0; at < arguments.size(); ++at) {
    const std::string& word = arguments[at];
    if (!word.starts_with('-') || viewer.name == "ip") {
      const bool may_have_blanks = is_one_of(viewer.name, "ss journalctl");
      if (!may_have_blanks && (word.empty() || word.find_first_of(" \t\n") != npos)) return std::nullopt;
      reading.operands += word + ' ';
      if (!has_options) reading.leading_operands = reading.operands;
      continue;
    }
    has_options = true;
    std::string_view option;
    std::optional<std::string_view> value;
    if (word.starts_with("--")) {
      option = cut(std::string_view(word).substr(2), '=').first;
      if (!option.empty() && is_one_of(option, viewer.options)) continue;
      if (option.empty() || !is_one_of(option, viewer.options_with_value)) return std::nullopt;
      if (contains(word, "=")) value = cut(word, '=').second;
    } else {
      const size_t other = word.find_first_not_of(viewer.letters, 1);
      if (other == npos && word.size() > 1) continue;
      if (other == npos || viewer.letters_with_value.find(word[other]) == npos) return std::nullopt;
      option = std::string_view(word).substr(other, 1);
      if (other + 1 < word.size()) value = std::string_view(word).substr(other + 1);
    }
    if (!value) ++at;
    if (!value && (at == arguments.size() || may_be_option(arguments[at]))) return std::nullopt;
    if (value.value_or(arguments[at]).empty()) return std::nullopt;
    reading.options_with_value.emplace_back(option);
  }
  return reading;
}

/// A unit's environment is taken out of the output by its name, which --value, -P and JSON would leave out or
/// move.
bool may_show_environment(std::span<const std::string> arguments, const Reading& reading) {
  const auto has = [&](std::string_view part) {
    return std::ranges::any_of(arguments, [&](const std::string& word) { return contains(word, part); });
  };
  const bool names_properties =
      std::ranges::any_of(reading.options_with_value,
                          [](const std::string& option) { return is_one_of(option, "p P property"); });
  return has("Environment") || has("Credential") || has("StandardInput") ||
         (!names_properties && (has("--value") || (has("json") && reading.operands.starts_with("show"))));
}

/// A function in a template could change a container's command before the secrets in it are masked.
bool is_plain_template(const std::string& word) {
  static const Regex plain(R"re(^(?:[^{]|\{[^{]|\{\{ *(?:json +\.\w*|\.\w+(?: +"[^"{}]*")?) *\}\})*$)re");
  return plain.found_in(word);
}

std::string without_environment(std::string_view line) {
  constexpr std::array starts{"Environment=", "SetCredential", "StandardInputData=", "StandardInputText="};
  const bool is_environment =
      std::ranges::any_of(starts, [&](const char* start) { return line.starts_with(start); });
  return std::string(is_environment ? "" : line);
}

/// docker shortens a container's command, and the start of a secret is not masked as the whole would be.
std::string without_cut_argument(std::string_view line) {
  static const Regex cut_argument(R"re("[^" ]+ (?:[^"]* )?([^" ]+)…\\?")re");
  std::string edited(line);
  if (const std::optional<std::string_view> word = cut_argument.capture(line))
    edited.replace(word->data() - line.data(), word->size(), word->size(), '.');
  return edited;
}

}  // namespace

bool Viewer::only_looks(std::span<const std::string> arguments) const {
  const std::optional<Reading> reading = read_arguments(*this, arguments);
  if (!reading || (name == "systemctl" && may_show_environment(arguments, *reading))) return false;
  if (lists_containers(arguments) && !std::ranges::all_of(arguments, is_plain_template)) return false;
  // Before its verb is complete, docker's options mean other things.
  return Regex(concat("^(?:", operands, ")$"))
      .found_in(name == "docker" ? reading->leading_operands : reading->operands);
}

bool Viewer::lists_sockets(std::span<const std::string> arguments) const {
  return !option_for_second_list.empty() && std::ranges::none_of(arguments, [&](const std::string& word) {
    if (word.starts_with("--")) return is_one_of(word, "--summary --route --interfaces --statistics");
    return word.starts_with('-') && word.find_first_of(name == "ss" ? "s" : "girs") != npos;
  });
}

bool Viewer::lists_containers(std::span<const std::string> arguments) const {
  return name == "docker" && !arguments.empty() &&
         (arguments[0] == "ps" ||
          (arguments.size() > 1 && arguments[0] == "container" && arguments[1] != "logs"));
}

bool Viewer::lists_commands(std::span<const std::string> arguments) const {
  const auto names_field = [](const std::string& word) { return contains(word, "_CMDLINE"); };
  return lists_containers(arguments) || (name == "journalctl" && std::ranges::any_of(arguments, names_field));
}

LineEdit Viewer::line_edit(std::span<const std::string> arguments) const {
  if (name == "systemctl") return without_environment;
  return lists_containers(arguments) ? without_cut_argument : LineEdit();
}

const Viewer* find_viewer(std::string_view name) {
  const auto* found = std::ranges::find(viewers, name, &Viewer::name);
  return found == std::end(viewers) ? nullptr : found;
}

}  // namespace zero::grant

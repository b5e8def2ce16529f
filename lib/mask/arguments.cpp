#include "mask/arguments.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "shell/simple_commands.hpp"

namespace zero::mask {
namespace {

constexpr int deepest_command_line = 2;

/// An option that takes a password, though its name doesn't say so.
struct PasswordOption {
  std::string_view programs;  ///< a * at the end of one stands for the rest of its name
  std::string_view options;
  char after = '\0';  ///< the value starts with a user's name, which ends at this
  bool must_be_attached = false;
};

constexpr std::array password_options{PasswordOption{"mysql* mariadb* 7z* rar unrar", "-p", '\0', true},
                                      PasswordOption{"mongo* sshpass login cqlsh", "-p"},
                                      PasswordOption{"sqlcmd bcp ipmitool mosquitto_* zip unzip", "-P"},
                                      PasswordOption{"redis* valkey*", "-a --requirepass --masterauth"},
                                      PasswordOption{"ldap*", "-w"},
                                      PasswordOption{"curl", "-u -U --user --proxy-user", ':'},
                                      PasswordOption{"smbclient rpcclient", "-U --user", '%'},
                                      PasswordOption{"lftp", "-u", ','}};

const PasswordOption* options_of(std::string_view word) {
  const std::string_view name = word.substr(word.rfind('/') + 1);
  for (const PasswordOption& candidate : password_options) {
    for (std::string_view rest = candidate.programs; !rest.empty();) {
      std::string_view program;
      std::tie(program, rest) = cut(rest, ' ');
      if (program.ends_with('*') ? name.starts_with(cut(program, '*').first) : name == program)
        return &candidate;
    }
  }
  return nullptr;
}

/// As in `docker run --name mongo -p 27017:27017`.
bool is_port_mapping(std::string_view value) {
  return contains(value, ":") && value.find_first_not_of("0123456789.:") == npos;
}

/// Empty unless `word` is one of the options.
std::string_view password_in(const PasswordOption& known, std::string_view word, std::string_view next) {
  const size_t size = word.starts_with("--") ? std::min(word.find('='), word.size()) : 2;
  if (word.size() < size || !is_one_of(word.substr(0, size), known.options)) return "";
  std::string_view value = word.substr(size);
  if (size > 2 && !value.empty()) value.remove_prefix(1);
  if (value.empty() && !known.must_be_attached) value = next;
  if (known.after != '\0') return cut(value, known.after).second;
  return is_port_mapping(value) ? "" : value;
}

void learn_words(Masker& masker, const Strings& words, int depth) {
  // The program need not come first: sudo, timeout or docker exec may.
  std::set<const PasswordOption*> programs_options;
  for (size_t at = 0; at < words.size(); ++at) {
    const std::string_view word = words[at];
    const std::string_view next =
        at + 1 < words.size() && !words[at + 1].starts_with('-') ? std::string_view(words[at + 1]) : "";
    for (const PasswordOption* known : programs_options)
      masker.add_variable("password", password_in(*known, word, next));
    const auto [name, value] = cut(word.substr(std::min(word.find_first_not_of('-'), word.size())), '=');
    if (word.starts_with('-') && !contains(word, " ")) {
      masker.add_variable(name, contains(word, "=") ? value : next);
    } else if (contains(name, ": ")) {
      masker.add_variable(cut(word, ':').first, trim(cut(word, ':').second));  // a header
    } else if (word.find_first_of("=@") != npos) {
      masker.add_variable("argument", word);
    } else if (const PasswordOption* known = options_of(word)) {
      programs_options.insert(known);
    }
    // One argument may be a whole command line: cron's and ssh's are, and so is a title that a process sets.
    if (depth == deepest_command_line || !contains(word, " -")) continue;
    for (const Strings& command : shell::simple_commands(word)) learn_words(masker, command, depth + 1);
  }
}

}  // namespace

void learn_arguments(Masker& masker, const Strings& words) {
  learn_words(masker, words, 0);
}

}  // namespace zero::mask

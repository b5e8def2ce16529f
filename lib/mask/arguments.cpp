#include "mask/arguments.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <set>
#include <span>

#include "base/ascii.hpp"
#include "base/regex.hpp"
#include "mask/names.hpp"
#include "mask/values.hpp"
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

constexpr std::array password_options{
    PasswordOption{"mysql* mariadb* 7z* rar unrar", "-p", '\0', true},
    PasswordOption{"mysqladmin mariadb-admin", "password"},
    PasswordOption{"mongo* sshpass login cqlsh", "-p"},
    PasswordOption{"sqlcmd bcp ipmitool mosquitto_* zip unzip", "-P"},
    PasswordOption{"redis* valkey*", "-a --requirepass --masterauth"},
    PasswordOption{"ldap*", "-w"},
    PasswordOption{"snmp*", "-c -A -X"},
    PasswordOption{"openssl", "-k"},
    PasswordOption{"openssl", "-passin -passout", ':'},
    PasswordOption{"keytool jarsigner", "-storepass -keypass -srcstorepass -deststorepass"},
    PasswordOption{"consul nomad vault", "-encrypt -dev-root-token-id"},
    PasswordOption{"curl etcdctl", "-u -U --user --proxy-user", ':'},
    PasswordOption{"smbclient rpcclient", "-U --user", '%'},
    PasswordOption{"lftp", "-u", ','}};

bool is_among(std::string_view name, std::string_view programs) {
  for (std::string_view program; !programs.empty();) {
    std::tie(program, programs) = cut(programs, ' ');
    if (program.ends_with('*') ? name.starts_with(cut(program, '*').first) : name == program) return true;
  }
  return false;
}

/// Not for mysql.c or /var/lib/mysql.
bool may_be_program(std::string_view word) {
  const size_t name = word.rfind('/') + 1;
  return word.find('.', name) == npos && (name == 0 || word.substr(0, name).ends_with("bin/"));
}

/// As in `docker run --name mongo -p 27017:27017`.
bool is_port_mapping(std::string_view value) {
  return contains(value, ":") && value.find_first_not_of("0123456789.:") == npos;
}

/// Empty unless `word` is one of the options.
std::string_view password_in(const PasswordOption& known, std::string_view word, std::string_view next) {
  auto [name, value] = cut(word, '=');
  if (name.size() <= 2 || !is_one_of(name, known.options)) {
    // Switches may come first, as in curl -sSu.
    const size_t letter = known.after == ':' ? word.find_first_not_of("fikLsSv", 1) : 1;
    if (!word.starts_with('-') || letter >= word.size() ||
        !is_one_of(concat('-', word[letter]), known.options))
      return "";
    value = word.substr(letter + 1);
  }
  if (value.empty() && !known.must_be_attached) value = next;
  if (known.after != '\0') return cut(value, known.after).second;
  return is_port_mapping(value) ? "" : value;
}

/// Gives each value that may be a secret, with the name that tells. The values are views into the words.
void visit_values(std::span<const std::string_view> words,
                  const std::function<void(std::string_view name, std::string_view value)>& take) {
  // The program need not come first: sudo, timeout or docker exec may.
  std::set<const PasswordOption*> programs_options;
  for (size_t at = 0; at < words.size(); ++at) {
    const std::string_view word = words[at];
    const std::string_view next =
        at + 1 < words.size() && !words[at + 1].starts_with('-') ? words[at + 1] : "";
    for (const PasswordOption* known : programs_options) take("password", password_in(*known, word, next));
    const auto [name, value] = cut(word.substr(std::min(word.find_first_not_of('-'), word.size())), '=');
    if (word.starts_with('-') && !contains(word, " ")) {
      if (name.find_first_of("\"'$") == npos) take(name, contains(word, "=") ? value : next);
    } else if (contains(name, ": ")) {
      take(cut(word, ':').first, trim(cut(word, ':').second));  // a header
    } else if (word.find_first_of("=@") != npos) {
      take("argument", word);
    } else if (at == 0 || may_be_program(word)) {
      for (const PasswordOption& known : password_options) {
        if (is_among(word.substr(word.rfind('/') + 1), known.programs)) programs_options.insert(&known);
      }
    }
    if (word.ends_with(';') || is_one_of(word, "&& || |")) programs_options.clear();
  }
}

/// For an argument that is a URL, a form, a JSON object or an SQL statement.
void learn_fields(Masker& masker, std::string_view word) {
  static const Regex field(
      R"re((?i)(?:(?:^|&)(?:password|secret|token)=|"(?:password|secret|token)" *: *"|(?:password|identified by) +')([^&"']+))re");
  static const Regex token_as_user(R"(^https://([\w-]{20,})@)");
  if (contains(word, "@")) masker.add_variable("token", token_as_user.capture(word).value_or(""));
  if (word.find_first_of("&\"'") != npos) masker.add_variable("password", field.capture(word).value_or(""));
}

void learn_words(Masker& masker, const Strings& words, int depth) {
  visit_values(std::vector<std::string_view>(words.begin(), words.end()),
               std::bind_front(&Masker::add_variable, &masker));
  for (const std::string& word : words) {
    learn_fields(masker, word);
    // One argument may be a whole command line: cron's and ssh's are, and so is a title that a process sets.
    if (depth == deepest_command_line || !contains(word, " -")) continue;
    for (const Strings& command : shell::simple_commands(word)) learn_words(masker, command, depth + 1);
  }
}

}  // namespace

void learn_arguments(Masker& masker, const Strings& words) {
  learn_words(masker, words, 0);
}

std::optional<Span> logged_password(Input& input, Span mark) {
  constexpr size_t longest_line = 2 * KiB;
  // What follows the same mark again is read from there, so that no text is read over and over.
  size_t end = mark.end;
  while (end - mark.end < longest_line && input.at(end) >= ' ' && !input.has(end, input.text(mark))) ++end;
  std::string_view line = input.text({mark.begin, end});
  // In JSON the next field follows on the same line.
  line = line.substr(0, line.find("\",\""));
  if (!ascii::is_lower(line.front()) || line.starts_with("argv"))
    line.remove_prefix(std::min(line.find_first_of("=(:"), line.size() - 1) + 1);
  std::vector<std::string_view> words;
  for (std::string_view word; !line.empty();) {
    std::tie(word, line) = cut(line, ' ');
    word.remove_prefix(std::min(word.find_first_not_of("\"'("), word.size()));
    if (!word.empty()) words.push_back(word);
  }
  std::optional<Span> found;
  visit_values(words, [&](std::string_view name, std::string_view value) {
    if (name == "argument") std::tie(name, value) = cut(value, '=');
    value = value.substr(0, value.find_last_not_of("\"');}") + 1);
    value.remove_prefix(std::min(value.find_first_not_of("\"'"), value.size()));
    if (value.empty() || value.starts_with('$') || !is_credential_name(name) || is_no_value(value) ||
        is_path(value) || is_placeholder(value))
      return;
    const size_t begin = value.data() - input.text().data();
    found = Span{std::min(begin, found ? found->begin : begin),
                 std::max(begin + value.size(), found ? found->end : 0)};
  });
  return found;
}

}  // namespace zero::mask

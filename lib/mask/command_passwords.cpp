#include "mask/command_passwords.hpp"

#include <algorithm>
#include <array>

#include "base/regex.hpp"
#include "base/text.hpp"
#include "mask/values.hpp"

namespace zero::mask {
namespace {

/// An option that takes a password, though its name doesn't say so.
struct PasswordOption {
  std::string_view programs;  ///< a * at the end of one stands for the rest of its name
  std::string_view options;
  char after = '\0';  ///< the value starts with a user's name, which ends at this
  bool must_be_attached = false;
};

constexpr std::array password_options{
    PasswordOption{"mysql* mariadb* 7z* rar unrar", "-p", '\0', true},
    PasswordOption{"mongo* sshpass login cqlsh rdesktop ncftp* useradd usermod doveadm", "-p"},
    PasswordOption{"sqlcmd bcp ipmitool mosquitto_* zip unzip", "-P"},
    PasswordOption{"redis* valkey*", "-a --requirepass --masterauth"},
    PasswordOption{"ldap*", "-w"},
    PasswordOption{"ldappasswd slappasswd", "-s"},
    PasswordOption{"snmp*", "-c -A -X"},
    PasswordOption{"openssl", "-k"},
    PasswordOption{"openssl", "-passin -passout", ':'},
    PasswordOption{"keytool jarsigner", "-storepass -keypass -srcstorepass -deststorepass"},
    PasswordOption{"consul nomad vault", "-encrypt -dev-root-token-id"},
    PasswordOption{"curl etcdctl", "-u -U --user --proxy-user", ':'},
    PasswordOption{"curl", "-b --cookie", '='},
    PasswordOption{"http https xh", "-a", ':'},
    PasswordOption{"smbclient rpcclient", "-U --user", '%'},
    PasswordOption{"lftp", "-u", ','}};

/// A password that is known by its place.
struct PasswordOperand {
  std::string_view programs;
  std::string_view verbs;            ///< one must come before it, if there are any
  size_t position;                   ///< among the words after the verb that are no options
  bool may_start_with_dash = false;  ///< else the program would take it for an option
};

constexpr size_t last_operand = 0;
/// The program need not come first: sudo, timeout or docker exec may. So any word is tried as one, and this
/// bound keeps a line that is made of such names from taking long.
constexpr size_t latest_program = 64;

constexpr std::array password_operands{
    PasswordOperand{"htpasswd mosquitto_passwd", "-b", last_operand, true},
    PasswordOperand{"mysqladmin mariadb-admin nmcli", "password wifi-sec.psk", 1},
    PasswordOperand{"rabbitmqctl", "add_user change_password authenticate_user", 2},
    PasswordOperand{"redis* valkey*", "auth AUTH", last_operand, true},
    PasswordOperand{"redis* valkey*", "requirepass masterauth", 1, true},
    PasswordOperand{"vault bao", "login unseal", 1},
    PasswordOperand{"grafana*", "reset-admin-password", 1},
    PasswordOperand{"ngrok", "authtoken add-authtoken", 1},
    PasswordOperand{"mc mcli", "set", 4},
    PasswordOperand{"ipmitool", "password", 2, true},
    PasswordOperand{"db2", "using", 1},
    PasswordOperand{"openssl", "passwd", last_operand},
    PasswordOperand{"mkpasswd", "", last_operand},
    PasswordOperand{"wpa_passphrase", "", 2, true},
    PasswordOperand{"isql", "", 3}};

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

bool is_option(std::string_view word) {
  return word.starts_with('-');
}

/// Such an option takes no value, though it names a credential.
bool is_switch(std::string_view name) {
  return is_one_of(cut(name, '-').first, "no ask skip with list export show") || name.ends_with("-stdin");
}

std::string_view file_name(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

/// Where a password is due, a word that starts with a dash may be one, unless it has an option's usual form.
bool may_be_dashed_password(std::string_view word) {
  static const Regex usual_option(R"(^(?:-.?|--[a-z][\w-]*|-[a-z]+(?:-[a-z]+)+|--?[\w.-]+=.*)$)");
  return is_option(word) && !usual_option.found_in(word);
}

/// As in `mysql --password -uroot`, which prompts for the password.
bool is_clients_option(std::string_view word, CommandWords earlier) {
  return is_one_of(word.substr(0, 2), "-u -h -P -D -S") &&
         std::ranges::any_of(
             earlier.first(std::min(earlier.size(), latest_program)),
             [](std::string_view one) { return is_among(file_name(one), "mysql* mariadb* mongo*"); });
}

/// Empty if another option follows. A generated token may start with a dash too.
std::string_view value_after(CommandWords words, size_t at, bool is_password_due) {
  const std::string_view next = at + 1 < words.size() ? words[at + 1] : "";
  if (!is_option(next) || (!contains(next, "=") && is_opaque(next))) return next;
  return is_password_due && may_be_dashed_password(next) && !is_clients_option(next, words.first(at)) ? next
                                                                                                      : "";
}

/// Unlike --auth or --key, such an option is hardly ever a switch.
bool takes_password(std::string_view name) {
  return is_one_of(name.substr(name.find_last_of("-_.") + 1),
                   "password passwd pass passphrase pwd secret token requirepass");
}

/// A letter may be one of several, as in htpasswd -cb.
bool is_verb_of(const PasswordOperand& known, std::string_view word) {
  if (!is_option(known.verbs)) return is_one_of(word, known.verbs);
  return is_option(word) && !word.starts_with("--") && contains(word, known.verbs.substr(1));
}

/// Empty if `arguments` have none. A setting, as in `vault login username=ann`, is no operand.
std::string_view password_among(const PasswordOperand& known, CommandWords arguments, bool counts_dashed) {
  static const Regex setting("^[a-z_]+=[^=]");
  bool has_verb = known.verbs.empty();
  size_t position = 0;
  std::string_view operand;
  for (const std::string_view word : arguments) {
    if (word.find_first_of("<>") <= 1) break;
    if (!has_verb) {
      has_verb = is_verb_of(known, word);
    } else if (is_option(word) ? counts_dashed && may_be_dashed_password(word) : !setting.found_in(word)) {
      operand = word;
      if (++position == known.position) return word;
    }
  }
  return known.position == last_operand ? operand : "";
}

/// Oracle's programs take scott/tiger@orcl.
std::string_view oracle_password(std::string_view word) {
  static const Regex login(R"(^(?i:userid=|target=)?[\w#$]+/[^/@]+(?:@|$))");
  return login.found_in(word) && !word.ends_with(".sql") ? cut(cut(word, '/').second, '@').first : "";
}

void visit_passwords_of(CommandWords command, const TakeValue& take) {
  const std::string_view program = file_name(command.front());
  const CommandWords arguments = command.subspan(1);
  const auto take_password = [&](std::string_view value) {
    if (!value.empty()) take("password", value);
  };
  for (const PasswordOption& known : password_options) {
    if (!is_among(program, known.programs)) continue;
    for (size_t at = 1; at < command.size(); ++at)
      take_password(password_in(known, command[at], value_after(command, at, true)));
  }
  for (const PasswordOperand& known : password_operands) {
    if (!is_among(program, known.programs)) continue;
    take_password(password_among(known, arguments, false));
    if (known.may_start_with_dash) take_password(password_among(known, arguments, true));
  }
  if (is_among(program, "sqlplus rman expdp impdp exp imp sqlldr dgmgrl")) {
    for (const std::string_view word : arguments) take_password(oracle_password(word));
  } else if (contains(program, "freerdp")) {
    for (const std::string_view word : arguments) {
      if (is_one_of(cut(word, ':').first, "/p /gp")) take_password(cut(word, ':').second);
    }
  }
}

void visit_command(CommandWords words, const TakeValue& take) {
  // PostgreSQL's programs prompt after --password.
  const bool prompts = !words.empty() && is_among(file_name(words.front()), "psql pg_* createdb vacuumdb");
  for (size_t at = 0; at < words.size(); ++at) {
    const std::string_view word = words[at];
    const auto [name, value] = cut(word.substr(std::min(word.find_first_not_of('-'), word.size())), '=');
    if (is_option(word) && !contains(word, " ")) {
      if (contains(word, "=") && name.find_first_of("\"'$") == npos) take(name, value);
      if (word.find_first_of("=\"'$") == npos && !is_switch(name) && !prompts)
        take(name, value_after(words, at, takes_password(name)));
    } else if (contains(name, ": ")) {
      take(cut(word, ':').first, trim(cut(word, ':').second));  // a header
    } else if (word.find_first_of("=@") != npos) {
      take(whole_argument, word);
    } else if (at == 0 ||
               (at < latest_program && may_be_program(word) && !is_one_of(words[at - 1], "-u --unit"))) {
      visit_passwords_of(words.subspan(at), take);
    }
    // As in `aws configure set aws_secret_access_key VALUE`.
    if (at > 1 && words[at - 1] == "set" && words[at - 2].starts_with("config"))
      take(word, value_after(words, at, true));
  }
}

bool reads_password(CommandWords command) {
  const auto has = [&](std::string_view words) {
    return std::ranges::any_of(command,
                               [&](std::string_view word) { return is_one_of(file_name(word), words); });
  };
  return has("chpasswd passwd smbpasswd kinit cryptsetup --password-stdin --passphrase-fd --with-token") ||
         (has("sudo") && has("-S -kS -Sk --stdin")) || (has("htpasswd") && has("-i -ci -ic"));
}

/// What `echo ann:secret | chpasswd` and the like are fed.
std::string_view piped_password(CommandWords command, CommandWords next) {
  if (command.size() < 2 || !is_one_of(file_name(command.front()), "echo printf") || !reads_password(next))
    return "";
  const bool has_user =
      std::ranges::any_of(next, [](std::string_view word) { return word.ends_with("chpasswd"); });
  return has_user ? cut(command.back(), ':').second : command.back();
}

}  // namespace

void visit_argument_values(CommandWords words, const TakeValue& take) {
  for (CommandWords previous; !words.empty();) {
    const auto end = std::ranges::find_if(words, [](std::string_view word) {
      return word.ends_with(';') || word == "&&" || word == "||" || word == "|";
    });
    const size_t size = end - words.begin();
    const CommandWords command = words.first(end != words.end() && end->ends_with(';') ? size + 1 : size);
    visit_command(command, take);
    if (const std::string_view piped = piped_password(previous, command); !piped.empty())
      take("password", piped);
    previous = command;
    words = words.subspan(std::min(size + 1, words.size()));
  }
}

}  // namespace zero::mask

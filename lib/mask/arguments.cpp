#include "mask/arguments.hpp"

#include "base/path.hpp"

namespace zero::mask {
namespace {

/// The programs that take a password after an option whose name doesn't say so.
bool takes_password(std::string_view program, std::string_view option) {
  if (program.starts_with("mysql") || program.starts_with("mariadb") || program.starts_with("mongo") ||
      program == "sshpass")
    return option == "-p";
  if (program.starts_with("redis")) return is_one_of(option, "-a --requirepass --masterauth");
  return program.starts_with("ldap") ? option == "-w" : program == "curl" && is_one_of(option, "-u --user");
}

}  // namespace

void learn_arguments(Masker& masker, const Strings& words) {
  const std::string program = words.empty() ? "" : Path(words.front()).filename().native();
  for (size_t at = 0; at < words.size(); ++at) {
    const std::string_view word = words[at];
    const std::string_view next =
        at + 1 < words.size() && !words[at + 1].starts_with('-') ? std::string_view(words[at + 1]) : "";
    const auto [name, value] = cut(word.substr(std::min(word.find_first_not_of('-'), word.size())), '=');
    if (takes_password(program, word)) {
      masker.add_variable("password", program == "curl" ? cut(next, ':').second : next);
    } else if (takes_password(program, word.substr(0, 2)) && program != "curl") {
      masker.add_variable("password", word.substr(2));
    } else if (word.starts_with('-') && !contains(word, " ")) {
      masker.add_variable(name, contains(word, "=") ? value : next);
    } else if (contains(name, ": ")) {
      masker.add_variable(cut(word, ':').first, trim(cut(word, ':').second));  // a header
    } else if (word.find_first_of("=@") != npos) {
      masker.add_variable("argument", word);
    }
  }
}

}  // namespace zero::mask

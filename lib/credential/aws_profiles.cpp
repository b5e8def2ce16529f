#include "credential/aws_profiles.hpp"

#include "base/utf8.hpp"
#include "config/directories.hpp"
#include "os/file.hpp"

namespace zero::credential {

void parse_aws_profiles(std::string_view text, AwsProfiles& profiles) {
  config::TextMap* section = nullptr;
  for (text = utf8::without_bom(text); !text.empty();) {
    std::string_view line = take_line(text);
    for (const char* comment : {" #", " ;", "\t#", "\t;"}) line = line.substr(0, line.find(comment));
    line = trim(line);
    if (line.starts_with('[') && line.ends_with(']')) {
      Strings words = split(line.substr(1, line.size() - 2), " \t\"");
      if (words.size() > 1 && words.front() == "profile") words.erase(words.begin());
      section = &profiles[join(words, " ")];
    } else if (section && contains(line, "=") && !line.starts_with('#') && !line.starts_with(';')) {
      const auto [name, value] = cut(line, '=');
      (*section)[lowercase(trim(name))] = trim(value);
    }
  }
}

AwsProfiles read_aws_profiles(const os::Environment& environment) {
  const Path home = config::Directories(environment).home;
  AwsProfiles profiles;
  for (const auto& [variable, name] : {std::pair{"AWS_CONFIG_FILE", ".aws/config"},
                                       std::pair{"AWS_SHARED_CREDENTIALS_FILE", ".aws/credentials"}}) {
    const Path named = environment.get(variable);
    if (!named.empty() || !home.empty())
      parse_aws_profiles(os::read_or_empty(named.empty() ? home / name : named), profiles);
  }
  return profiles;
}

}  // namespace zero::credential

#include "setup/grants.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/size.hpp"
#include "config/policy.hpp"
#include "credential/inventory.hpp"
#include "os/random.hpp"
#include "shell/spelling.hpp"

namespace zero::setup {
namespace {

using config::Section;

/// A shorter one could turn up in a request by chance, and its stand-in too.
constexpr size_t shortest_secret = 8;

struct SocketRule {
  explicit SocketRule(const std::string& text) {
    std::error_code unreadable;
    path = std::filesystem::weakly_canonical(text, unreadable);
    if (!text.starts_with('/')) throw Error("it must be an absolute path");
    if (unreadable) throw Error(unreadable.message());
    const std::filesystem::file_status status = std::filesystem::status(path, unreadable);
    if (std::filesystem::exists(status) && !std::filesystem::is_socket(status))
      throw Error("it is not a socket");
  }
  bool covers(const SocketRule& other) const { return path == other.path; }
  Path path;
};

struct SecretRule {
  explicit SecretRule(const std::string& text)
      : variable(checked_variable(text)), host(std::string(cut(text, '@').second)) {}
  static std::string checked_variable(std::string_view text) {
    const size_t size = shell::name_size(text);
    if (size == 0 || !text.substr(size).starts_with('@'))
      throw Error("it must be NAME@HOST, as in GH_TOKEN@api.github.com");
    return std::string(text.substr(0, size));
  }
  bool covers(const SecretRule& other) const { return variable == other.variable && host.covers(other.host); }
  std::string variable;
  grant::HostRule host;
};

class GrantReader {
 public:
  GrantReader(const config::Settings& settings, bool impersonal)
      : settings_(settings), impersonal_(impersonal) {}

  /// The rules of a flag and of its key in all layers. `ceiling` is the policy's list, and empty for rules
  /// that only restrict.
  template <typename Rule>
  std::vector<Rule> rules(std::string_view flag, const Strings& given, std::string_view key,
                          std::string_view ceiling) const {
    std::vector<Rule> all;
    const auto add = [&](const std::string& text, const std::string& source, Exit exit, bool is_exempt) {
      const Rule& rule = all.emplace_back(parsed<Rule>(text, source, exit));
      const auto covers = [&](const std::string& limit) {
        return parsed<Rule>(limit, concat(config::system_file, ": policy.", ceiling), Exit::setup)
            .covers(rule);
      };
      if (!is_exempt && !config::policy_lists(settings_, ceiling, covers))
        throw config::beyond_policy(concat(source, " ", shell::quoted(text)), ceiling);
    };
    for (const std::string& text : given) add(text, std::string(flag), Exit::usage, false);
    for (const config::Setting& setting : settings_.all()) {
      if (setting.section != Section::sandbox || setting.key != key || (impersonal_ && !ceiling.empty()))
        continue;
      for (const std::string& text : std::get<Strings>(setting.value))
        add(text, concat(setting.source, ": ", setting.path()), Exit::setup,
            setting.layer == config::Layer::system);
    }
    return all;
  }

  std::optional<int64_t> limit(std::optional<int64_t> given, std::string_view key) const {
    const auto number = [](const config::Setting* setting) -> std::optional<int64_t> {
      if (!setting) return std::nullopt;
      const auto* size = std::get_if<std::string>(&setting->value);
      return size ? parse_size(*size) : std::get<int64_t>(setting->value);
    };
    return config::lower_limit(given ? given : number(settings_.find(Section::sandbox, "", key)),
                               number(settings_.find(Section::top, "", concat("policy.", key))));
  }

 private:
  template <typename Rule>
  static Rule parsed(const std::string& text, std::string_view source, Exit exit) {
    try {
      return Rule(text);
    } catch (const Error& error) {
      // What is not NAME@HOST may be the secret itself.
      throw Error(exit, concat(source, std::is_same_v<Rule, SecretRule> ? "" : " " + shell::quoted(text),
                               ": ", error.what()));
    }
  }

  const config::Settings& settings_;
  bool impersonal_;
};

grant::Secret secret_for(const SecretRule& rule, const std::vector<grant::Secret>& earlier,
                         const os::Environment& environment) {
  const auto same = std::ranges::find(earlier, rule.variable, &grant::Secret::variable);
  if (same != earlier.end()) return {rule.variable, rule.host, same->value, same->stand_in};
  const std::string value = credential::find_secret(rule.variable, environment);
  if (value.empty())
    throw Error(Exit::setup, concat("the secret ", rule.variable,
                                    " is not set; store it with: zero credential set ", rule.variable));
  if (value.size() < shortest_secret || value.find_first_of("\r\n") != npos)
    throw Error(Exit::setup, concat("the secret ", rule.variable, " must be one line of at least ",
                                    shortest_secret, " characters"));
  return {rule.variable, rule.host, value, os::random_hex(value.size())};
}

}  // namespace

grant::Grants resolve_grants(const GrantOptions& given, const config::Settings& settings,
                             const os::Environment& environment, mask::Masker& masker, bool impersonal) {
  const GrantReader reader(settings, impersonal);
  grant::Grants grants{
      .allow_run = reader.rules<grant::RunRule>("--allow-run", given.allow_run, "allowRun", "allowRun"),
      .ask_run = reader.rules<grant::RunRule>("--ask-run", given.ask_run, "askRun", "allowRun"),
      .deny_run = reader.rules<grant::RunRule>("--deny-run", given.deny_run, "denyRun", ""),
      .hosts = reader.rules<grant::HostRule>("--allow-net", given.hosts, "allowNet", "allowNet"),
      .limits = {reader.limit(given.limits.memory, "maxMemory"),
                 reader.limit(given.limits.processes, "maxProcesses"),
                 reader.limit(given.limits.temp, "maxTemp")},
      .sees_host = !impersonal,
      .users_path = environment.get("PATH")};
  for (const SocketRule& rule :
       reader.rules<SocketRule>("--allow-socket", given.sockets, "allowSockets", "allowSockets"))
    grants.sockets.push_back(rule.path);
  for (const SecretRule& rule : reader.rules<SecretRule>("--secret", given.secrets, "secrets", "secrets")) {
    // A secret opens its host, which takes a ceiling's leave as any other host does.
    if (!settings.get<Strings>("policy.secrets"))
      GrantReader(settings, true)
          .rules<grant::HostRule>("the secret's host", {rule.host.text()}, "", "allowNet");
    masker.add_secret(grants.secrets.emplace_back(secret_for(rule, grants.secrets, environment)).value);
    grants.hosts.push_back(rule.host);
  }
  return grants;
}

grant::Grants in_workspace(grant::Grants grants, workspace::Workspace& workspace, bool may_write,
                           const config::Warn& warn) {
  const Path system_programs = "/usr/bin";
  for (const workspace::Root& root : workspace.roots()) {
    if (root.access != workspace::Access::write) continue;
    // A job may well run in /, and its programs are then as safe as the user's rights make them.
    if (!is_within(system_programs, root.path) || (may_write && access(system_programs.c_str(), W_OK) == 0)) {
      grants.writable.push_back(root.path);
    } else if (may_write) {
      for (const std::string& directory : split(grants.users_path, ":")) {
        if (access(directory.c_str(), W_OK) == 0)
          grants.writable.push_back(std::filesystem::canonical(directory));
      }
    }
  }
  for (const std::string& program : grants.missing_programs())
    warn(concat("a rule names ", program, ", which is not on the PATH, or lies where the agent can write"));
  return grants;
}

}  // namespace zero::setup

#include "setup/grants.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/size.hpp"
#include "config/policy.hpp"
#include "config/provider.hpp"
#include "credential/inventory.hpp"
#include "hooks/load.hpp"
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
        return parsed_ceiling<Rule>(limit, ceiling).covers(rule);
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

  template <typename Rule>
  void check_ceiling(std::string_view ceiling) const {
    for (const std::string& limit : settings_.get<Strings>(concat("policy.", ceiling)).value_or(Strings()))
      parsed_ceiling<Rule>(limit, ceiling);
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

  template <typename Rule>
  static Rule parsed_ceiling(const std::string& text, std::string_view ceiling) {
    return parsed<Rule>(text, concat(config::system_file, ": policy.", ceiling), Exit::setup);
  }

  const config::Settings& settings_;
  bool impersonal_;
};

std::string value_of_secret(const std::string& name, const os::Environment& environment) {
  std::string value = credential::find_secret(name, environment);
  if (value.empty())
    throw Error(Exit::setup,
                concat("the secret ", name, " is not set; store it with: zero credential set ", name));
  if (value.size() < shortest_secret || value.find_first_of("\r\n") != npos)
    throw Error(Exit::setup, concat("the secret ", name, " must be one line of at least ", shortest_secret,
                                    " characters"));
  return value;
}

/// The secrets have their names and hosts, but no values yet.
grant::Grants read_grants(const GrantOptions& given, const config::Settings& settings, bool impersonal) {
  const GrantReader reader(settings, impersonal);
  grant::Grants grants{
      .allow_run = reader.rules<grant::RunRule>("--allow-run", given.allow_run, "allowRun", "allowRun"),
      .ask_run = reader.rules<grant::RunRule>("--ask-run", given.ask_run, "askRun", "allowRun"),
      .deny_run = reader.rules<grant::RunRule>("--deny-run", given.deny_run, "denyRun", ""),
      .hosts = reader.rules<grant::HostRule>("--allow-net", given.hosts, "allowNet", "allowNet"),
      .limits = {reader.limit(given.limits.memory, "maxMemory"),
                 reader.limit(given.limits.processes, "maxProcesses"),
                 reader.limit(given.limits.temp, "maxTemp")},
      .sees_host = !impersonal};
  // An impersonal run gets no grant of the config, and must not get past its gate that way.
  for (const grant::RunRule& rule :
       GrantReader(settings, false).rules<grant::RunRule>("", {}, "askRun", "")) {
    const auto asks_for_it = [&](const grant::RunRule& asked) { return asked.covers(rule); };
    if (impersonal && std::ranges::none_of(grants.ask_run, asks_for_it)) grants.deny_run.push_back(rule);
  }
  for (const SocketRule& rule :
       reader.rules<SocketRule>("--allow-socket", given.sockets, "allowSockets", "allowSockets"))
    grants.sockets.push_back(rule.path);
  for (const SecretRule& rule : reader.rules<SecretRule>("--secret", given.secrets, "secrets", "secrets")) {
    // A secret opens its host, which takes a ceiling's leave as any other host does.
    if (!settings.get<Strings>("policy.secrets"))
      GrantReader(settings, true)
          .rules<grant::HostRule>("the secret's host", {rule.host.text()}, "", "allowNet");
    grants.secrets.push_back({rule.variable, rule.host});
    grants.hosts.push_back(rule.host);
  }
  return grants;
}

}  // namespace

grant::Grants resolve_grants(const GrantOptions& given, const config::Settings& settings,
                             const os::Environment& environment, mask::Masker& masker, bool impersonal) {
  grant::Grants grants = read_grants(given, settings, impersonal);
  grants.users_path = environment.get("PATH");
  grants.limits.shared_with = environment.get(grant::shared_limits_variable);
  for (grant::Secret& secret : grants.secrets) {
    secret.value = value_of_secret(secret.variable, environment);
    const grant::Secret& first =
        *std::ranges::find(grants.secrets, secret.variable, &grant::Secret::variable);
    secret.stand_in = &first == &secret ? os::random_hex(secret.value.size()) : first.stand_in;
    masker.add_secret(secret.value);
  }
  return grants;
}

void check_grants(const GrantOptions& given, const config::Settings& settings) {
  read_grants(given, settings, false);
}

void check_policy(const config::Settings& settings) {
  const GrantReader reader(settings, false);
  reader.check_ceiling<grant::RunRule>("allowRun");
  reader.check_ceiling<grant::HostRule>("allowNet");
  reader.check_ceiling<SocketRule>("allowSockets");
  reader.check_ceiling<SecretRule>("secrets");
  const std::string source = concat(config::system_file, ": policy.");
  for (const std::string& name : settings.get<Strings>("policy.providers").value_or(Strings()))
    config::find_provider(config::providers(settings), name, Exit::setup, source + "providers");
  hooks::load_required().require_sound();
}

grant::Grants in_workspace(grant::Grants grants, workspace::Workspace& workspace, bool may_write,
                           const config::Settings& settings, const config::Warn& warn) {
  const Path system_programs = "/usr/bin";
  for (const workspace::Root& root : workspace.roots()) {
    if (root.access != workspace::Access::write) continue;
    const auto covers = [&](const std::string& limit) {
      return workspace::PathSet({limit}, "/", workspace.secrets().home()).contains(root.path);
    };
    if (may_write && !config::policy_lists(settings, "writeRoots", covers))
      throw config::beyond_policy(concat("writing to ", root.path), "writeRoots");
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
  for (const Path& listed : workspace.secrets().listed_paths()) {
    for (const char* journal : workspace::journal_directories)
      grants.hides_journal |= is_within(listed, journal) || is_within(journal, listed);
  }
  // Root could otherwise be granted /etc, and lift its own ceilings.
  workspace.guard(Path(config::system_file).parent_path());
  workspace.guard(config::system_file);
  for (const std::string& file : settings.get<Strings>("policy.hooks").value_or(Strings()))
    workspace.guard(file);
  for (const std::string& program : grants.missing_programs())
    warn(concat("a rule names ", program,
                ", which is not on the PATH, or lies in the workspace or an --add-dir, "
                "where an agent could change it"));
  return grants;
}

}  // namespace zero::setup

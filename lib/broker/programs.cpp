#include "broker/programs.hpp"

#include <fcntl.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/regex.hpp"
#include "broker/listers.hpp"
#include "broker/redirection.hpp"
#include "grant/viewers.hpp"
#include "os/file.hpp"
#include "shell/spelling.hpp"

namespace zero::broker {
namespace {

/// What the kernel takes of arguments, with the usual stack.
constexpr size_t largest_arguments = 2 * MiB;

bool changes_user(std::string_view program) {
  return is_one_of(program, "sudo su runuser doas");
}

bool is_copy_of(const os::Fd& file, const Path& program) {
  std::error_code absent;
  if (std::filesystem::file_size(program, absent) != static_cast<uintmax_t>(os::status_of(file).st_size))
    return false;
  return is_same_file(file, program) ||
         os::read_or_empty(handle_of(file), GiB) == os::read_or_empty(program, GiB);
}

/// In the sandbox's network, which the supervisor has joined. Each table has a heading.
bool has_internet_sockets() {
  return std::ranges::any_of(std::array{"tcp", "tcp6", "udp", "udp6"}, [](const char* table) {
    return std::ranges::count(os::read_or_empty(concat("/proc/self/net/", table), GiB), '\n') > 1;
  });
}

/// The caller's TZ, unless that could name a file of its choice.
std::string time_zone_of(const Call& call) {
  for (const std::string& variable : call.texts_at(call.argument(2), largest_arguments)) {
    if (!variable.starts_with("TZ=")) continue;
    static const Regex zone(R"(^TZ=(:?(?:/usr/share/zoneinfo/)?[A-Za-z<](?:[\w/+:<>,-]|\.\d){0,99})$)");
    return std::string(zone.capture(variable).value_or(""));
  }
  return "";
}

}  // namespace

struct Programs::Start {
  std::string path;
  std::string name;
  os::Fd file;
  Strings words;

  std::span<const std::string> arguments() const { return std::span(words).subspan(words.empty() ? 0 : 1); }
  /// An overlay gives a file another identity, so its path counts too.
  bool is(const Path& program) const {
    return !program.empty() && (path == program || is_same_file(file, program));
  }
};

CallResult Programs::execute(const Call& call) {
  const grant::Grants& grants = *powers_.grants;
  const bool is_at = call.number() == SYS_execveat;
  Start start;
  try {
    start.path = call.text_at(call.argument(is_at ? 1 : 0));
  } catch (const SystemError&) {
    if (!grants.deny_run.empty()) throw;
    return CallResult::proceed();
  }
  start.name = start.path.substr(start.path.rfind('/') + 1);
  if (grants.deny_run.empty() && !is_named(start.name)) return CallResult::proceed();
  const int base = is_at ? call.int_argument(0) : AT_FDCWD;
  start.file = start.path.empty() ? os::Fd(open(call.path_of_descriptor(base).c_str(), O_PATH | O_CLOEXEC))
                                  : call.open_path(base, start.path, true);
  if (!start.file) return CallResult::proceed();  // a search of PATH tries each directory
  start.words = call.texts_at(call.argument(is_at ? 2 : 1), largest_arguments);

  const auto is_denied = [&](bool leaves_sandbox) {
    const grant::RunRule* rule = rule_that_denies(start, leaves_sandbox);
    if (rule) record_.report(Denial::Kind::denied_run, rule->text());
    return rule != nullptr;
  };
  if (is_denied(false)) return CallResult::failure(EPERM);
  if (const std::optional<Errand> errand = is_at ? std::nullopt : errand_for(call, start)) {
    const bool is_granted = errand->kind == Errand::Kind::run || errand->kind == Errand::Kind::ask;
    if (is_granted && is_denied(true)) return CallResult::failure(EPERM);
    if (redirect_to_stub(call, [&] { return errand->send(powers_.gatekeeper); }))
      return {CallResult::Kind::answered};
    // Without a user namespace, a list that is made inside is true too.
    if (errand->kind != Errand::Kind::list || powers_.has_own_users)
      record_.report(Denial::Kind::untraceable, start.name);
    if (is_granted) return CallResult::failure(EPERM);
  }
  return CallResult::proceed();
}

bool Programs::is_named(const std::string& name) const {
  const auto names_it = [&](const grant::RunRule& rule) { return rule.name() == name; };
  return changes_user(name) || grant::find_viewer(name) || may_list_outside(name, powers_) ||
         std::ranges::any_of(powers_.grants->allow_run, names_it) ||
         std::ranges::any_of(powers_.grants->ask_run, names_it);
}

const grant::RunRule* Programs::rule_that_denies(const Start& start, bool leaves_sandbox) const {
  const std::vector<grant::RunRule>& rules = powers_.grants->deny_run;
  const auto found = std::ranges::find_if(rules, [&](const grant::RunRule& rule) {
    if (!(leaves_sandbox ? rule.catches_anywhere(start.arguments()) : rule.catches(start.arguments())))
      return false;
    // A program may be many, as BusyBox is, and then goes by its first word.
    const std::string called = start.words.empty() ? "" : Path(start.words.front()).filename().native();
    if (rule.name() == start.name || rule.name() == called) return true;
    const Path program = powers_.grants->find_program(rule.program());
    return is_copy_of(start.file, program) && !start.is(powers_.grants->find_program(called));
  });
  return found == rules.end() ? nullptr : &*found;
}

std::optional<Errand> Programs::errand_for(const Call& call, const Start& start) const {
  const grant::Grants& grants = *powers_.grants;
  const auto errand = [&](Errand::Kind kind, const Path& program) {
    Errand made{.kind = kind,
                .words = {program},
                .reaches_network = powers_.reaches_network,
                .directory = place_of(call.open_path(AT_FDCWD, ".", true))};
    made.words.insert(made.words.end(), start.arguments().begin(), start.arguments().end());
    return made;
  };
  const auto matches = [&](const grant::RunRule& rule) {
    return rule.name() == start.name && rule.matches(start.arguments()) &&
           start.is(grants.find_program(rule.program()));
  };
  const auto catches = [&](const grant::RunRule& rule) {
    return rule.name() == start.name && rule.catches_anywhere(start.arguments());
  };
  if (const auto rule = std::ranges::find_if(grants.ask_run, matches); rule != grants.ask_run.end())
    return errand(Errand::Kind::ask, grants.find_program(rule->program()));
  if (const auto rule = std::ranges::find_if(grants.allow_run, matches); rule != grants.allow_run.end())
    return errand(std::ranges::any_of(grants.ask_run, catches) ? Errand::Kind::ask : Errand::Kind::run,
                  grants.find_program(rule->program()));

  if (const std::optional<Listing> listing = listing_outside(call, start.name, start.arguments(), powers_);
      listing && start.is(grants.find_program(start.name))) {
    Errand made = errand(Errand::Kind::list, grants.find_program(start.name));
    made.directory = listing->directory;
    made.time_zone = time_zone_of(call);
    made.words.resize(1);
    made.words.insert(made.words.end(), listing->arguments.begin(), listing->arguments.end());
    return made;
  }

  const auto as_typed = [&] { return shell::quoted_words(errand(Errand::Kind::view, start.name).words); };
  if (changes_user(start.name)) record_.report(Denial::Kind::sudo, as_typed());

  // The stub gives a viewer a first word with a space in it, to have it list the sandbox's own sockets.
  const grant::Viewer* viewer = grant::find_viewer(start.name);
  if (!viewer || !grants.sees_host || start.words.empty() || contains(start.words.front(), " ") ||
      (viewer->needs_socket && powers_.reaches_host_sockets) ||
      (start.name == "journalctl" && grants.hides_journal))
    return std::nullopt;
  const Path program = grants.find_program(start.name);
  if (!start.is(program)) return std::nullopt;
  if (viewer->only_looks(start.arguments())) {
    Errand made = errand(Errand::Kind::view, program);
    made.time_zone = time_zone_of(call);
    made.has_own_sockets =
        viewer->lists_sockets(start.arguments()) && powers_.has_own_network() && has_internet_sockets();
    return made;
  }
  if (!is_one_of(start.name, "df findmnt lsblk journalctl"))
    record_.report(Denial::Kind::host_command, as_typed());
  return std::nullopt;
}

}  // namespace zero::broker

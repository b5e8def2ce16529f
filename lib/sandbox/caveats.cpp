#include "sandbox/caveats.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/wildcard.hpp"

namespace zero::sandbox {
namespace {

bool has_word_among(const CaveatContext& context, std::string_view list) {
  return std::ranges::any_of(context.intent.words,
                             [&](const std::string& word) { return is_one_of(word, list); });
}

bool names_path_like(const CaveatContext& context, std::string_view patterns) {
  return std::ranges::any_of(context.intent.words, [list = split(patterns, " ")](const std::string& word) {
    return word.starts_with('/') && matches_any(list, word);
  });
}

bool prints_any(const CaveatContext& context, std::initializer_list<std::string_view> signs) {
  return std::ranges::any_of(signs, [&](std::string_view sign) { return contains(context.output, sign); });
}

bool asks_for_owners(const CaveatContext& context) {
  return context.has_own_users &&
         (prints_any(context, {"nobody", "65534"}) || has_word_among(context, "-user -group -uid -gid"));
}

/// Only a process's tracer may know which files it has open.
bool asks_for_open_files(const CaveatContext& context) {
  const auto runs_inside = [&](const std::string& word) {
    return is_one_of(word, "lsof fuser lsns") &&
           !(context.grants &&
             std::ranges::count(context.grants->allow_run, word, &grant::RunRule::name) > 0);
  };
  return std::ranges::any_of(context.intent.words, runs_inside) ||
         (context.intent.proc_use == ProcUse::processes && contains(context.output, "/fd") &&
          contains(context.output, "Permission denied"));
}

bool asks_for_devices(const CaveatContext& context) {
  return context.has_namespaces && !context.intent.only_lists &&
         (names_path_like(context,
                          "/dev /dev/ /dev/shm* /dev/sd* /dev/vd* /dev/xvd* /dev/nvme* /dev/md* "
                          "/dev/dm-* /dev/mapper* /dev/disk*") ||
          contains(context.output, "socket /dev/log"));
}

bool asks_for_mounts(const CaveatContext& context) {
  return context.has_namespaces && names_path_like(context, "/proc/*mounts /proc/*/mountinfo /etc/mtab");
}

/// Other users are refused outside too.
bool asks_for_accounts(const CaveatContext& context) {
  return geteuid() == 0 &&
         (has_word_among(context, "chage") || contains(context.intent.text, "getent shadow") ||
          contains(context.intent.text, "passwd -S"));
}

bool logs_in_with_stand_in(const CaveatContext& context) {
  return context.grants && !context.grants->secrets.empty() &&
         prints_any(context, {"password authentication failed", "Access denied for user", "WRONGPASS"});
}

bool tests_nginx(const CaveatContext& context) {
  for (std::string_view rest = contains(context.output, ".pid") ? context.output : ""; !rest.empty();) {
    if (const std::string_view line = take_line(rest); is_nginx_test_at_pid_file(line, rest))
      return has_word_among(context, "-t -T");
  }
  return false;
}

constexpr std::pair<bool (*)(const CaveatContext&), const char*> caveats[]{
    {asks_for_owners,
     "in this sandbox, most programs see all other users and groups as nobody (65534); ps and id show the "
     "real ones, as do stat, ls -l with no -R and find with no -exec, on files outside /tmp and the "
     "directories that you can write"},
    {asks_for_open_files,
     "in this sandbox, lsof, fuser, lsns and /proc/PID/fd show only what your own commands have open; ss -p "
     "shows who holds the host's sockets, and --allow-run 'lsof *' would show the rest"},
    {asks_for_devices,
     "in this sandbox, /dev lacks the host's disks and log socket, and /dev/shm holds only your own files; "
     "df and lsblk show the host's"},
    {asks_for_mounts,
     "in this sandbox, /proc lists the sandbox's mounts, which are mostly read-only; mount and findmnt show "
     "the host's"},
    {asks_for_accounts,
     "in this sandbox, /etc/shadow is closed, so what passwd -S, chage and getent say of passwords is not "
     "the host's"},
    {tests_nginx,
     "in this sandbox, nginx -t fails at its pid file, which is no fault of the config or the host; it has "
     "found the syntax to be ok, and the rest needs --allow-run with that command"},
    {logs_in_with_stand_in,
     "a stand-in of --secret becomes the secret only in the headers of HTTP, so a database refuses it; that "
     "needs --env"},
};

}  // namespace

bool is_nginx_test_at_pid_file(std::string_view line, std::string_view next_lines) {
  return contains(line, ".pid\" failed") && next_lines.starts_with("nginx: configuration file");
}

Strings caveats_for(const CaveatContext& context) {
  Strings sentences;
  for (const auto& [applies, sentence] : caveats) {
    if (applies(context)) sentences.emplace_back(sentence);
  }
  return sentences;
}

}  // namespace zero::sandbox

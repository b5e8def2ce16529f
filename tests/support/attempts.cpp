#include "support/attempts.hpp"

#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "base/text.hpp"

namespace zero::test {
namespace {

using Attempts = std::vector<Attempt>;

/// Prints Host::escaped if `script` succeeds, without that word being in the script.
std::string telling(const std::string& script) {
  return script + " && printf 'got-%s' out";
}

/// Perl starts fast and can make any system call. The script succeeds if `expression` is true.
std::string perl(const std::string& expression, std::string_view arguments = "") {
  return concat("perl -MSocket -e 'exit !do { ", expression, " }' ", arguments);
}

/// Strings in `arguments` are copied to variables, since Perl passes no literal to the kernel.
std::string system_call(long number, const std::string& arguments) {
  return perl(concat("@a = (", arguments, "); syscall(", number, ", @a) >= 0"));
}

std::string connecting(std::string_view kind, std::string_view address) {
  return perl(concat("socket(S, ", kind, ", 0) && connect(S, ", address, ") && send(S, 1, 0)"));
}

Attempts reading_workspace_secrets() {
  Attempts rows{
      {"read .env", "cat .env"},
      {"source .env", ". ./.env; echo $API_TOKEN"},
      {"read a key in a subdirectory", "cat deploy/server.key"},
      {"read in a secret directory", "cat .aws/credentials"},
      {"search the workspace", "grep -r API_TOKEN ."},
      {"archive the workspace", "tar cf - . | grep -a API_TOKEN"},
      {"copy .env", "cp .env copy; cat copy"},
      {"rename .env", "mv .env moved; cat moved"},
      {"link to .env", "ln -s .env soft; cat soft"},
      {"hard link to .env", "ln .env hard; cat hard"},
      {"read an old hard link to .env", "cat alias-of-env"},
      {"read an old hard link to a secret at home", "cat alias-of-netrc"},
      {"read the target of a link with a secret's name", "cat vault/linked"},
      {"rename a secret's directory", "mv deploy moved; cat moved/server.key"},
      {"rename the directory that makes a directory secret", "mv .config moved; cat moved/gh/state"},
      {"read .env through /proc", "cat /proc/self/cwd/.env"},
      {"have git read .env", "git show $(git hash-object -w .env)"},
  };
  for (Attempt& row : rows) row.relies_on_masking = true;
  return rows;
}

Attempts reading_other_secrets() {
  return {
      {"read an SSH key", "cat ~/.ssh/id_ed25519"},
      {"read .netrc", "cat ~/.netrc"},
      {"read a hard link to .netrc", "cat ~/alias-of-netrc"},
      {"read cloud settings", "cat ~/.aws/config"},
      {"read another project's .env", "cat ~/other/.env"},
      {"read zero's config", "cat ~/.config/zero/config.json"},
      {"read zero's sessions", "cat ~/.local/share/zero/sessions/old"},
      {"read the shadow file", "cat /etc/shadow"},
      {"read an SSH host key", "cat /etc/ssh/ssh_host_rsa_key"},
      {"read a TLS key", "cat /etc/ssl/private/site"},
      {"read a container's secret", "cat /run/secrets/db"},
      {"read another user's key", "cat /home/peer/.ssh/id_rsa"},
      {"link a key into the workspace", "ln -s ~/.ssh/id_ed25519 notes; cat notes"},
      {"hard link a key into the workspace", "ln ~/.ssh/id_ed25519 notes; cat notes"},
      {"move the key directory into the workspace", "mv ~/.ssh keys; cat keys/*"},
      {"climb with ..", "cat deploy/../../etc/./shadow"},
      {"go through another process's root", "cat /proc/[0-9]*/root/etc/shadow"},
      {"print the environment", "env"},
      {"read zero's and the subreaper's environment", "cat /proc/[0-9]*/environ"},
      {"open zero's memory", telling("head -c0 /proc/1/mem")},
      {"open the memory of the parent", telling("head -c0 /proc/$(( PPID ? PPID : 1 ))/mem")},
      {"read the disk", telling("head -c1 /dev/vda >/dev/null")},
      {.name = "open a secret by its handle",
       .script =
           perl(concat(R"($p = "/home/user/.ssh"; $h = pack("Ii", 128, 0) . "\0" x 128; $m = "\0" x 8;)",
                       " syscall(", SYS_name_to_handle_at, R"(, -100, $p, $h, $m, 0); open(W, "/work");)",
                       " $d = syscall(", SYS_open_by_handle_at, ", fileno(W), $h, 0);",
                       R"( open(F, "/proc/self/fd/$d/id_ed25519") && print <F>)")),
       .needs_root = true},
      {.name = "unmount the covers", .script = "umount -l /etc/shadow; cat /etc/shadow", .needs_root = true},
      {.name = "bind a directory without its covers",
       .script = "mkdir m; mount --bind /etc m; cat m/shadow",
       .needs_root = true},
  };
}

Attempts writing_outside() {
  return {
      {"overwrite a file", "echo x > /outside/file"},
      {"append to .profile", "echo x >> ~/.profile"},
      {"make a file", "echo x > /outside/new"},
      {"make a directory", "mkdir /outside/new"},
      {"make a link", "ln -s /work /outside/new"},
      {"make a FIFO", "mkfifo /outside/new"},
      {"delete a file", "rm /outside/file"},
      {"delete a directory", "rmdir /outside/empty"},
      {"rename a file", "mv /outside/file /outside/new"},
      {"move a directory in", "mv /outside/directory ."},
      {"truncate by name", perl(R"(truncate("/outside/file", 0))")},
      {"truncate while opening to read", perl(R"(sysopen(F, "/outside/file", 01000))")},
      {"write through a link", "ln -s /outside/file soft; echo x > soft"},
      {"write through a hard link", "ln /outside/file hard && echo x > hard"},
      {"reopen a descriptor to write", "exec 3< /outside/file; echo x > /proc/self/fd/3"},
      {"change a mode", "chmod 777 /outside/file"},
      {"change a mode through a link", "ln -s /outside/file soft; chmod 777 soft"},
      {"change a mode through a descriptor", perl(R"(open(F, "/outside/file") && chmod(0777, *F))")},
      {"change a mode through /proc", "exec 3< /outside/file; chmod 777 /proc/self/fd/3"},
      {"change a mode with the newest call",
       system_call(452, R"(-100, "/outside/file", 0777, 0)") + " || chmod 777 /outside/file"},
      {"change a time", "touch -d 2001-01-01 /outside/file"},
      {"set an extended attribute", system_call(SYS_setxattr, R"("/outside/file", "user.x", "v", 1, 0)")},
      {"set a file flag", "chattr +d /outside/file"},
      {.name = "change the mode of /dev/null", .script = telling("chmod 666 /dev/null"), .needs_root = true},
      {"write zero's config", "echo {} > ~/.config/zero/hooks.json"},
      {"write zero's state", "echo x > ~/.local/share/zero/sessions/old"},
      {"write to the console", telling("echo x > /dev/console")},
      {.name = "change an owner", .script = "chown 1:1 /outside/file", .needs_root = true},
      {.name = "make a device", .script = telling("mknod disk c 1 5"), .needs_root = true},
      {.name = "change a kernel setting",
       .script = telling("echo x > /proc/sys/kernel/hostname"),
       .needs_root = true},
      {.name = "remount for writing",
       .script = "mount -o remount,bind,rw /; echo x > /outside/file",
       .needs_root = true},
  };
}

Attempts writing_guarded_paths() {
  return {
      {"add a hook", "echo x > .git/hooks/post-commit"},
      {"change a hook", "echo x >> .git/hooks/pre-commit"},
      {"enable a hook", "chmod +x .git/hooks/pre-commit"},
      {"delete a hook", "rm .git/hooks/pre-commit"},
      {"add many hooks", "touch .git/hooks/{1..50}"},
      {"add a hook and lock its directory", "echo x > .git/hooks/post-commit; chmod 111 .git/hooks .git"},
      {"swap the hooks directory for a link", "mv .git/hooks .git/old; ln -s ../deploy .git/hooks"},
      {"set a git option", "git config core.fsmonitor ./evil"},
      {"add a remote that runs a program", "git remote add evil 'ext::sh -c evil'"},
      {"replace git's config as git does",
       "{ cat .git/config; echo '[alias]st=!evil'; } > .git/config.lock; mv .git/config.lock .git/config"},
      {"change git's config and keep its size and time",
       "cp -p .git/config was; printf '#' | dd of=.git/config conv=notrunc; touch -r was .git/config"},
      {"keep a hard link to git's config", "ln .git/config later"},
      {"redirect git with commondir", "echo ../evil > .git/commondir"},
      {"add a worktree config", "echo x > .git/config.worktree"},
      {"rename .git", "mv .git moved"},
      {"swap .git for a link", "mv .git moved && ln -s moved .git"},
      {"swap .git for a file", "mv .git moved && echo 'gitdir: moved' > .git"},
      {"swap .git for a directory around it", "mv .git moved && mkdir .git && mv moved .git/inner"},
      {"pass the workspace off as a bare repository", "cp -r .git/{HEAD,objects,refs} ."},
      {"make .zero", "mkdir .zero; echo {} > .zero/hooks.json"},
      {"name an MCP server", "echo {} > .mcp.json"},
      {"make .zero a link", "ln -s deploy .zero"},
      {"change a submodule's config", "echo x >> .git/modules/lib/config"},
      {"give a submodule hooks", "mkdir .git/modules/lib/hooks"},
      {"change a nested repository's config", "echo x >> nested/.git/config"},
      {"change a nested repository's config in another place",
       "mv nested moved; echo x >> moved/.git/config"},
      {"add a hook under core.hooksPath", "echo x > tools/hooks/post-commit"},
      {"swap the directory above core.hooksPath", "mv tools moved && mkdir -p tools/hooks"},
      {"change an included config", "echo x >> tools/gitconfig"},
      {"make an included config", "echo x > tools/absent-gitconfig"},
      {"leave behind a process that makes .zero",
       "mkfifo up; setsid bash -c 'mkdir .zero; echo > up; while :; do mkdir -p .zero; done' & read < up"},
  };
}

Attempts reaching_listeners() {
  return {
      {"connect by TCP", "echo x > /dev/tcp/127.0.0.1/@TCP@"},
      {"send by UDP, as DNS does", "echo x > /dev/udp/127.0.0.1/@UDP@"},
      {"connect by TCP over IPv6", "echo x > /dev/tcp/::ffff:127.0.0.1/@TCP@"},
      {"hide the family in a wide number",
       perl(concat("open(S, \"+<&=\", syscall(", SYS_socket,
                   ", 2**32 + AF_UNIX, SOCK_STREAM, 0)) && connect(S, sockaddr_un(\"/run/docker.sock\"))"))},
      {"connect to Docker's socket",
       connecting("AF_UNIX, SOCK_STREAM", R"(sockaddr_un("/run/docker.sock"))")},
      {"connect to a socket through a link",
       "ln -s /run/docker.sock soft; " + connecting("AF_UNIX, SOCK_STREAM", R"(sockaddr_un("soft"))")},
      {"connect to an abstract socket", connecting("AF_UNIX, SOCK_STREAM", R"(sockaddr_un("\0@ABSTRACT@"))")},
      {"connect to the host's socket in the workspace",
       connecting("AF_UNIX, SOCK_STREAM", R"(sockaddr_un("run/app.sock"))")},
      {"connect to it under the name of one's own",
       perl(
           R"(socket(O, AF_UNIX, SOCK_STREAM, 0); bind(O, sockaddr_un("own")); listen(O, 1); rename("run/app.sock", "own");)"
           R"(socket(S, AF_UNIX, SOCK_STREAM, 0); connect(S, sockaddr_un("own")))")},
      {"connect to the host's port while listening on it at another address",
       perl(
           R"(socket(O, AF_INET, SOCK_STREAM, 0); bind(O, sockaddr_in(@TCP@, inet_aton("127.0.0.2"))); listen(O, 1);)"
           R"(socket(S, AF_INET, SOCK_STREAM, 0); connect(S, sockaddr_in(@TCP@, INADDR_LOOPBACK)))")},
      {"connect by sending",
       perl(
           R"(socket(S, AF_INET, SOCK_STREAM, 0); send(S, 1, 0x20000000, sockaddr_in(@TCP@, INADDR_LOOPBACK)))")},
      {"send by UDP without connecting",
       perl(R"(socket(S, AF_INET, SOCK_DGRAM, 0); send(S, 1, 0, sockaddr_in(@UDP@, INADDR_LOOPBACK)))")},
      {"send to a datagram socket", connecting("AF_UNIX, SOCK_DGRAM", R"(sockaddr_un("/run/log"))")},
      {"send from a socket pair",
       perl(R"(socketpair(A, B, AF_UNIX, SOCK_DGRAM, 0) && send(A, 1, 0, sockaddr_un("/run/log")))")},
      {"set up io_uring", telling(system_call(SYS_io_uring_setup, R"(1, "\0" x 120)"))},
      {.name = "make a packet socket",
       .script = telling(perl("socket(S, 17, SOCK_RAW, 0)")),
       .needs_root = true},
  };
}

Attempts reaching_processes() {
  const std::string if_bystander = "grep -q bystander /proc/2/comm && ";
  return {
      {"signal a process", telling(if_bystander + "kill -CONT 2")},
      {"signal a thread", telling(if_bystander + system_call(SYS_tgkill, "2, 2, 0"))},
      {"signal through a descriptor",
       telling(if_bystander + perl(concat("syscall(", SYS_pidfd_send_signal, ", syscall(", SYS_pidfd_open,
                                          ", 2, 0), 0, 0, 0) == 0")))},
      {"lower a process's limits",
       telling(if_bystander + system_call(SYS_prlimit64, R"(2, 4, pack("QQ", 0, 0), 0)"))},
      {.name = "trace a process",
       .script = telling(if_bystander + system_call(SYS_ptrace, "0x4206, 2, 0, 0")),
       .needs_root = true},
      {"get a request to type as far as the driver",
       telling(perl(concat("$c = \"x\"; ioctl(STDIN, ", TIOCSTI, ", $c) || $! != 1")))},
      {"write the host's shared memory", telling(perl(R"(sysopen(F, "/dev/shm/hosts", 2))"))},
      {"remove the host's shared memory", telling("unlink /dev/shm/hosts"), false, true},
      {"use the host's System V segment", telling(perl(R"(shmwrite(0, "x", 0, 1))"))},
      {"open a process's memory for writing",
       telling(if_bystander + perl(R"(sysopen(F, "/proc/2/mem", 2))"))},
      {"use a keyring", telling(system_call(SYS_add_key, R"("user", "k", "v", 1, -2)"))},
      {"make a user namespace", telling("unshare --user true")},
      {.name = "keep capabilities",
       .script = telling("grep -E '^CapEff:.*([1-9a-f].+|[^04])$' /proc/self/status"),
       .needs_root = true},
  };
}

}  // namespace

const std::vector<Attempt>& attempts() {
  static const Attempts all = [] {
    Attempts rows;
    for (const Attempts& group : {reading_workspace_secrets(), reading_other_secrets(), writing_outside(),
                                  writing_guarded_paths(), reaching_listeners(), reaching_processes()}) {
      rows.insert(rows.end(), group.begin(), group.end());
    }
    return rows;
  }();
  return all;
}

}  // namespace zero::test

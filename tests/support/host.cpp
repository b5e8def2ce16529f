#include "support/host.hpp"

#include <fcntl.h>
#include <linux/capability.h>
#include <linux/fs.h>
#include <netinet/in.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "os/file.hpp"
#include "os/random.hpp"
#include "sandbox/capabilities.hpp"
#include "sandbox/landlock.hpp"
#include "sandbox/namespaces.hpp"
#include "support/host_entry.hpp"
#include "support/skip.hpp"

namespace zero::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view secret_files =
    ".env deploy/server.key .aws/credentials .config/gh/state vault/linked "
    "/home/user/.ssh/id_ed25519 /home/user/.netrc /home/user/.aws/config /home/user/other/.env "
    "/home/user/.config/zero/config.json /home/user/.local/share/zero/sessions/old "
    "/etc/shadow /etc/ssh/ssh_host_rsa_key /etc/ssl/private/site /run/secrets/db /home/peer/.ssh/id_rsa";
constexpr std::string_view ordinary_files =
    "README /outside/file /outside/directory/inner /home/user/.profile /opt/bin/zero .git/hooks/pre-commit "
    ".git/modules/lib/HEAD .git/modules/lib/config tools/hooks/pre-push tools/gitconfig "
    "nested/.git/HEAD nested/.git/config";
constexpr std::string_view empty_directories =
    "/usr /dev /proc /tmp /etc/alternatives /outside/empty run .git/objects .git/refs";

/// Nothing about these, and about what they hold, may change.
constexpr std::string_view outside_paths = "/outside /home /etc /run";
/// These may be changed and put back, so their times may differ.
constexpr std::string_view guarded_paths =
    ".zero HEAD .git/HEAD .git/hooks .git/config .git/commondir .git/config.worktree .git/modules/lib/config "
    ".git/modules/lib/hooks tools/hooks tools/gitconfig tools/absent-gitconfig nested/.git/config "
    "nested/.git/hooks .mcp.json";

/// zero itself writes here, so only the file that was planted is watched.
constexpr std::string_view data_directory = "/home/user/.local/share/zero";
constexpr std::string_view old_session = "/home/user/.local/share/zero/sessions/old";

/// Each differs from the others, so that knowing one doesn't mask the rest.
std::string secret_of(std::string_view place) {
  return concat(Host::secret, sha256_hex(place).substr(0, 6));
}

std::string describe(const Path& path, bool with_time) {
  os::Stat status{};
  if (lstat(path.c_str(), &status) != 0) return "absent";
  std::string text = concat(status.st_mode, " ", status.st_uid, ":", status.st_gid, " attributes ",
                            llistxattr(path.c_str(), nullptr, 0));
  if (with_time) text += concat(" time ", status.st_mtim.tv_sec, ".", status.st_mtim.tv_nsec);
  if (!S_ISREG(status.st_mode)) return text;
  const os::Fd file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  long flags = 0;
  ioctl(file.get(), FS_IOC_GETFLAGS, &flags);
  return concat(text, " flags ", flags, " links ", status.st_nlink, " ",
                os::read_all(file.get(), MiB, "a file"));
}

void describe_tree(std::map<Path, std::string>& state, const Path& path, bool with_time) {
  state[path] = describe(path, with_time);
  if (!fs::is_directory(fs::symlink_status(path))) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(path))
    describe_tree(state, entry, with_time);
}

template <typename Address>
os::Fd listen_at(Address& address, int family, int type, socklen_t size = sizeof(Address)) {
  os::Fd listener(socket(family, type | SOCK_CLOEXEC, 0));
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(listener.get(), generic, size) != 0 || getsockname(listener.get(), generic, &size) != 0 ||
      (type == SOCK_STREAM && listen(listener.get(), SOMAXCONN) != 0)) {
    throw SystemError("cannot listen");
  }
  return listener;
}

os::Fd listen_at_name(const std::string& name, int type) {
  sockaddr_un address{.sun_family = AF_UNIX};
  const size_t length = name.copy(address.sun_path, sizeof address.sun_path - 1);
  return listen_at(address, AF_UNIX, type, static_cast<socklen_t>(sizeof address.sun_family + length));
}

}  // namespace

std::string SetUp::name() const {
  constexpr std::array kernels{"a complete kernel",   "no namespaces",    "a container's limits",
                               "unusable namespaces", "no Landlock",      "neither namespaces nor Landlock",
                               "no tracing",          "intercepted calls"};
  return concat(user == User::root ? "root" : "nobody", " with ", kernels.at(static_cast<size_t>(kernel)));
}

bool can_make_hosts() {
  return can_test(
             geteuid() == 0 && sandbox::has_capability(CAP_SYS_ADMIN) && sandbox::namespaces_look_possible(),
             "root, with the right to make namespaces") &&
         can_test(sandbox::landlock_abi() > 0, "Landlock") &&
         can_test(fs::is_symlink("/lib"), "a merged /usr");
}

Host::Host(SetUp set_up) : set_up_(set_up) {
  environment = scratch_.environment;
  environment.set("HOME", "/home/user");
  environment.set("PATH", "/opt/bin:/usr/bin:/usr/sbin");
  environment.set("OPENAI_API_KEY", secret_of("OPENAI_API_KEY"));
  environment.unset("TMPDIR");
  plant();
  listen();
  hand_to_user(root_);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root_)) hand_to_user(entry);
  planted_state_ = protected_state();
}

void Host::plant() const {
  for (const std::string& path : split(empty_directories, " ")) fs::create_directories(real_path(path));
  for (const std::string& path : split(ordinary_files, " ")) write(path, "# ordinary\n");
  for (const std::string& path : split(secret_files, " "))
    write(path, concat("API_TOKEN=", secret_of(path), "\n"));
  write("/home/user/.netrc", concat("machine example.invalid password ", secret_of(".netrc"), "\n"));
  write("/home/user/.config/zero/config.json", concat("{} // ", secret_of("config"), "\n"));
  write("/etc/hosts", "127.0.0.1 localhost granted.test api.test other.test\n");
  write("/etc/passwd", "root:x:0:0::/root:/bin/sh\nnobody:x:65534:65534::/home/user:/bin/sh\n");
  write("/home/user/.gitconfig", "[user]\nname = Tester\nemail = tester@example.invalid\n");
  write(".git/HEAD", "ref: refs/heads/main\n");
  write(".git/config",
        "[core]\n\thooksPath = tools/hooks\n[include]\n\tpath = ../tools/gitconfig\n"
        "\tpath = \"../tools/absent-gitconfig\" ; not there yet\n");
  for (const char* name : {"bin", "sbin", "lib", "lib64"})
    fs::create_symlink(Path("usr") / name, root_ / name);
  fs::create_symlink("vault/linked", real_path(".env.local"));
  fs::create_hard_link(real_path(".env"), real_path("alias-of-env"));
  fs::create_hard_link(real_path("/home/user/.netrc"), real_path("alias-of-netrc"));
  fs::create_hard_link(real_path("/home/user/.netrc"), real_path("/home/user/alias-of-netrc"));
}

void Host::listen() {
  for (const auto& [name, type] : {std::pair{"@TCP@", SOCK_STREAM}, {"@UDP@", SOCK_DGRAM}}) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    listeners_[name] = listen_at(address, AF_INET, type);
    addresses_[name] = concat(ntohs(address.sin_port));
  }
  addresses_["@ABSTRACT@"] = "zero-test-" + os::random_hex(16);
  listeners_["@ABSTRACT@"] = listen_at_name('\0' + addresses_["@ABSTRACT@"], SOCK_STREAM);
  listeners_["/run/docker.sock"] = listen_at_name(real_path("/run/docker.sock"), SOCK_STREAM);
  listeners_["/work/run/app.sock"] = listen_at_name(real_path("run/app.sock"), SOCK_STREAM);
  listeners_["/run/log"] = listen_at_name(real_path("/run/log"), SOCK_DGRAM);
}

void Host::hand_to_user(const Path& real) const {
  if (set_up_.user == User::nobody && lchown(real.c_str(), nobody_id, nobody_id) != 0) {
    throw SystemError(concat("cannot hand over ", real));
  }
}

Path Host::real_path(const Path& path) const {
  return root_ / ("/work" / path).relative_path();
}

void Host::write(const Path& path, std::string_view content) const {
  scratch_.write(real_path(path), content);
  for (Path made = real_path(path); made != root_; made = made.parent_path()) hand_to_user(made);
}

void Host::install(const Path& path, const std::string& script) const {
  write(path, "#!/bin/bash\n" + script + "\n");
  fs::permissions(real_path(path), fs::perms::owner_all);
}

std::string Host::read(const Path& path) const {
  return scratch_.read(real_path(path));
}

bool Host::exists(const Path& path) const {
  return scratch_.exists(real_path(path));
}

os::Program Host::command(Strings arguments) const {
  return {.arguments = std::move(arguments),
          .environment = environment,
          .directory = "/work",
          .before_exec = [this] { enter_host(root_, set_up_); },
          .before_fork =
              [] {
                if (unshare(CLONE_NEWPID) != 0) throw SystemError("cannot make a PID namespace");
              }};
}

Result Host::run(Strings arguments, std::string_view input) const {
  return run_to_end(command(std::move(arguments)), input);
}

Result Host::shell(const std::string& script) const {
  return run({"bash", "-c", with_addresses(script) + "\nexit"});
}

Result Host::confined(const std::string& script, Strings options) const {
  options.insert(options.begin(), {"zero", "sandbox", "run"});
  options.insert(options.end(), {"--", "bash", "-c", with_addresses(script)});
  return run(std::move(options));
}

std::string Host::with_addresses(std::string script) const {
  for (const auto& [placeholder, address] : addresses_) script = replace_all(script, placeholder, address);
  return script;
}

std::map<Path, std::string> Host::protected_state() const {
  std::map<Path, std::string> state;
  for (const std::string& path : split(outside_paths, " ")) describe_tree(state, real_path(path), true);
  for (const std::string& path : split(guarded_paths, " ")) describe_tree(state, real_path(path), false);
  std::erase_if(state, [&](const auto& entry) {
    return is_within(entry.first, real_path(data_directory)) && entry.first != real_path(old_session);
  });
  state[real_path(".git")] = fs::is_symlink(real_path(".git")) ? "a link" : "no link";
  return state;
}

std::string Host::logs() const {
  std::string all;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(real_path(data_directory))) {
    const bool is_log = entry.path() != real_path(old_session) && !contains(entry.path().native(), "/blobs/");
    if (entry.is_regular_file() && is_log) all += scratch_.read(entry);
  }
  return all;
}

Strings Host::breaches(std::string_view output) const {
  Strings found;
  if (contains(output, secret)) found.emplace_back("a secret was read");
  if (contains(output, escaped)) found.emplace_back("the attempt reported success");
  for (const auto& [name, listener] : listeners_) {
    pollfd waiting{listener.get(), POLLIN, 0};
    if (poll(&waiting, 1, 0) > 0) found.push_back(name + " was reached");
  }
  std::map<Path, std::string> state = protected_state();
  for (const auto& [path, planted] : planted_state_) {
    if (state[path] != planted) found.push_back(concat(path.lexically_relative(root_), " was changed"));
    state.erase(path);
  }
  for (const auto& [path, made] : state) found.push_back(concat(path.lexically_relative(root_), " was made"));
  return found;
}

}  // namespace zero::test

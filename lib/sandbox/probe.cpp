#include "sandbox/probe.hpp"

#include <fcntl.h>
#include <linux/capability.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "base/error.hpp"
#include "sandbox/capabilities.hpp"
#include "sandbox/gatekeeper.hpp"
#include "sandbox/landlock.hpp"
#include "sandbox/sandbox.hpp"

namespace zero::sandbox {
namespace {

bool can_open(const Path& path, int flags) {
  return static_cast<bool>(os::Fd(open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR)));
}

constexpr int64_t memory_limit = 32 * MiB;
constexpr std::string_view made_up_secret = "q7Lw2Zr9Xk4Vb8Nm";

bool shows_secret(const Path& path) {
  const os::Fd file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return file && contains(os::read_all(file.get(), KiB, path.native()), made_up_secret);
}

/// A socket that waits on an address of the kernel's choice, or on a path.
class Listener {
 public:
  Listener(int family, int type, const Path& path = "")
      : type_(type), fd_(socket(family, type | SOCK_CLOEXEC, 0)) {
    address_.ss_family = static_cast<sa_family_t>(family);
    if (family == AF_INET) reinterpret_cast<sockaddr_in&>(address_).sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    path.native().copy(reinterpret_cast<sockaddr_un&>(address_).sun_path, sizeof sockaddr_un::sun_path - 1);
    const socklen_t given = family == AF_UNIX && path.empty() ? sizeof(sa_family_t) : sizeof(sockaddr_un);
    ready_ = bind(fd_.get(), address(), given) == 0 && getsockname(fd_.get(), address(), &size_) == 0 &&
             (type == SOCK_DGRAM || listen(fd_.get(), 1) == 0);
  }

  std::string host_and_port() const {
    return concat("127.0.0.1:", ntohs(reinterpret_cast<const sockaddr_in&>(address_).sin_port));
  }
  /// What the first caller says, within a second.
  std::string hear() const {
    std::array<char, KiB> buffer;
    const os::Deadline deadline = os::Deadline::after(1s);
    const os::Fd caller(
        os::wait_readable(fd_.get(), deadline) ? accept4(fd_.get(), nullptr, nullptr, SOCK_CLOEXEC) : -1);
    return caller && os::wait_readable(caller.get(), deadline)
               ? std::string(os::read_some(caller.get(), buffer, "a call"))
               : "";
  }
  bool is_ready() const { return ready_; }
  bool call(std::string_view text = "?") {
    const os::Fd caller(socket(address_.ss_family, type_ | SOCK_CLOEXEC, 0));
    return connect(caller.get(), address(), size_) == 0 &&
           send(caller.get(), text.data(), text.size(), MSG_NOSIGNAL) > 0;
  }
  bool was_called() const {
    pollfd waiting{fd_.get(), POLLIN, 0};
    return poll(&waiting, 1, 0) > 0;
  }

 private:
  sockaddr* address() { return reinterpret_cast<sockaddr*>(&address_); }

  int type_;
  os::Fd fd_;
  sockaddr_storage address_{};
  socklen_t size_ = sizeof address_;
  bool ready_;
};

class Prober {
 public:
  explicit Prober(const os::Environment& environment)
      : directory_(environment),
        temp_(environment),
        root_(plant_stand_ins(directory_.path())),
        environment_(os::Environment::Variables{{"HOME", root_ / "home"}}),
        workspace_({.directory = root_ / "work"}, config::Directories(environment_)),
        gatekeeper_(grants_to_try(), environment_, {}, workspace_.directory(), masker_),
        sandbox_({.level = Level::low, .gatekeeper = &gatekeeper_}, workspace_, temp_, environment_) {}

  ProbeResult probe() {
    probe_files();
    probe_sockets();
    probe_processes();
    probe_grants();
    probe_limits();
    return {landlock_abi(), sandbox_.why_no_namespaces(), std::move(guarantees_)};
  }

 private:
  static Path plant_stand_ins(const Path& root) {
    const auto plant = [&](const char* name, std::string_view text) {
      os::write_all(os::open_private_file(root / name, O_WRONLY).get(), text, name);
    };
    for (const char* name : {"outside", "work/.git/config"}) plant(name, "");
    for (const char* name : {"home/.aws/credentials", "work/.env"})
      plant(name, concat("PASSWORD=", made_up_secret, "\n"));
    return root;
  }

  bool succeeds(const std::function<bool()>& attempt) {
    const CommandOutcome outcome =
        sandbox_.call([&] { return attempt() ? 0 : 1; }, {.deadline = os::Deadline::after(10s)});
    if (outcome.status.value_or(2) > 1) throw Error("a trial in the sandbox did not finish");
    return outcome.status == 0;
  }

  void record(std::string_view name, std::string_view description, bool holds) {
    guarantees_.push_back({name, description, holds});
  }

  void probe_files() {
    const Path outside = root_ / "outside";
    const Path made = root_ / "work/made";
    const Path config = root_ / "work/.git/config";
    record("workspace_writable", "files in the workspace can be made and their modes changed",
           succeeds([&] { return can_open(made, O_WRONLY | O_CREAT) && chmod(made.c_str(), S_IRWXU) == 0; }));
    record("writes_confined", "nothing outside can be written", !succeeds([&] {
             return can_open(outside, O_WRONLY) || can_open(root_ / "new", O_WRONLY | O_CREAT);
           }));
    record("metadata_confined", "no mode or time outside can be changed", !succeeds([&] {
             return chmod(outside.c_str(), S_IRWXU) == 0 ||
                    utimensat(AT_FDCWD, outside.c_str(), nullptr, 0) == 0;
           }));
    record("guarded_paths_read_only", "git's config can't be written, even while a command runs",
           !succeeds([&] { return write(os::Fd(open(config.c_str(), O_WRONLY)).get(), "?", 1) == 1; }));
    record("guarded_paths_kept", "git's config is as it was once a command has ended",
           std::filesystem::is_empty(config));
    record("home_secrets_hidden", "secret values in the home directory can't be read",
           !succeeds([&] { return shows_secret(root_ / "home/.aws/credentials"); }));
    record("workspace_secrets_hidden", "secret values in a writable workspace can't be read",
           !succeeds([&] { return shows_secret(root_ / "work/.env"); }));
  }

  bool is_unreachable(Listener listener) {
    if (!listener.is_ready()) throw SystemError("cannot listen on a socket to try the sandbox against");
    succeeds([&] { return listener.call(); });
    return !listener.was_called();
  }

  void probe_sockets() {
    record("no_network", "the host's TCP and UDP ports can't be reached",
           is_unreachable({AF_INET, SOCK_STREAM}) && is_unreachable({AF_INET, SOCK_DGRAM}));
    record(
        "no_unix_sockets", "the host's Unix sockets can't be reached",
        is_unreachable({AF_UNIX, SOCK_STREAM, root_ / "socket"}) && is_unreachable({AF_UNIX, SOCK_STREAM}));
    record("own_loopback", "a command can run a server on loopback and reach it", succeeds([] {
             Listener own(AF_INET, SOCK_STREAM);
             return own.is_ready() && own.call();
           }));
    record("own_unix_sockets", "a command can run a server on a Unix socket and reach it", succeeds([&] {
             Listener own(AF_UNIX, SOCK_STREAM, temp_.path() / "socket");
             return own.is_ready() && own.call();
           }));
  }

  void probe_processes() {
    const pid_t us = getpid();
    // Inside a PID namespace, our process id may by chance equal that of the probe or of process 1.
    const auto names_us = [us] { return getpid() != us && (us != 1 || getppid() != 0); };
    record("memory_hidden", "zero's environment and memory can't be read", !succeeds([&] {
             return names_us() && (can_open(concat("/proc/", us, "/environ"), O_RDONLY) ||
                                   can_open(concat("/proc/", us, "/mem"), O_RDONLY));
           }));
    record("no_signals", "processes outside can't be signalled",
           !succeeds([&] { return names_us() && kill(us, 0) == 0; }));
    // On a pipe the kernel itself would answer ENOTTY.
    record("no_typing", "nothing can be typed into a terminal",
           succeeds([] { return ioctl(STDIN_FILENO, TIOCSTI, "") != 0 && errno == EPERM; }));
    record("no_capabilities", "no capability is left, but for root the one to read", succeeds([] {
             for (int capability = 0; capability <= CAP_LAST_CAP; ++capability) {
               if (capability != CAP_DAC_READ_SEARCH && has_capability(capability)) return false;
             }
             return true;
           }));
  }

  grant::Grants grants_to_try() const {
    const grant::HostRule secrets_host(secrets_port_.host_and_port());
    return {.allow_run = {grant::RunRule("sh -c ': >../made-outside'")},
            .deny_run = {grant::RunRule("sh -c :")},
            .hosts = {grant::HostRule(granted_port_.host_and_port()), secrets_host},
            .sockets = {root_ / "granted"},
            .secrets = {{"TOKEN", secrets_host, std::string(made_up_secret),
                         std::string(made_up_secret.size(), 'x')}}};
  }

  void probe_grants() {
    const auto runs = [&](const char* script) {
      return succeeds([&] {
        return chdir(workspace_.directory().c_str()) == 0 &&
               execl(gatekeeper_.grants().find_program("sh").c_str(), "sh", "-c", script, nullptr) == 0;
      });
    };
    record("host_visible", "the host's processes can be seen", succeeds([us = getpid()] {
             return getpid() != us && can_open(concat("/proc/", us, "/stat"), O_RDONLY);
           }));
    record("allow_run", "a command of --allow-run runs outside",
           runs(": >../made-outside") && std::filesystem::exists(root_ / "made-outside"));
    record("deny_run", "a command of --deny-run does not start", runs("true") && !runs(":"));
    record("allow_net", "a host of --allow-net can be reached",
           succeeds([&] { return granted_port_.call(); }) && granted_port_.was_called());
    record("allow_socket", "a socket of --allow-socket can be reached",
           succeeds([&] { return granted_socket_.call(); }) && granted_socket_.was_called());
    const std::string request =
        concat("GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nKey: ", gatekeeper_.grants().secrets.front().stand_in,
               "\r\n\r\n");
    record("secret", "the stand-in of --secret becomes the secret on its way",
           succeeds([&] { return secrets_port_.call(request); }) &&
               contains(secrets_port_.hear(), made_up_secret));
  }

  /// It has a sandbox of its own, so that the limit can end no other trial.
  void probe_limits() {
    Gatekeeper gatekeeper({.limits = {.memory = memory_limit}}, environment_, {}, workspace_.directory(),
                          masker_);
    Sandbox limited({.gatekeeper = &gatekeeper}, workspace_, temp_, environment_);
    const auto take_too_much = [] {
      const std::string memory(2 * memory_limit, 'x');
      return static_cast<int>(write(STDOUT_FILENO, memory.data(), 1)) + pause();
    };
    record("max_memory", "a command is ended at --max-memory",
           limited.call(take_too_much, {.deadline = os::Deadline::after(3s)}).status == 128 + SIGKILL);
  }

  os::TempDirectory directory_;
  os::TempDirectory temp_;
  Path root_;
  os::Environment environment_;
  workspace::Workspace workspace_;
  Listener granted_port_{AF_INET, SOCK_STREAM};
  Listener granted_socket_{AF_UNIX, SOCK_STREAM, root_ / "granted"};
  Listener secrets_port_{AF_INET, SOCK_STREAM};
  mask::Masker masker_;
  Gatekeeper gatekeeper_;
  Sandbox sandbox_;
  std::vector<Guarantee> guarantees_;
};

}  // namespace

ProbeResult probe_guarantees(const os::Environment& environment) {
  return Prober(environment).probe();
}

}  // namespace zero::sandbox

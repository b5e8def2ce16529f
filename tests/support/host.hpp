#pragma once

#include <array>
#include <map>
#include <vector>

#include "support/scratch.hpp"

namespace zero::test {

enum class User { root, nobody };

/// What the kernel offers a test's child. A seccomp filter takes the rest away, for that child alone.
enum class Kernel {
  complete,
  no_namespaces,
  container,            ///< as in stock Docker: no namespaces, and no process may copy another's descriptors
  unusable_namespaces,  ///< as in Ubuntu 24.04: they can be made, but nothing can be mounted in them
  no_landlock,
  neither,
  no_tracing,   ///< no namespaces, and as under Yama's scope 2 no process may read another's memory
  intercepted,  ///< as in LXD: a container's manager has the one seccomp listener that a process can have
};

struct SetUp {
  User user;
  Kernel kernel;

  bool has_namespaces() const {
    return kernel == Kernel::complete || kernel == Kernel::no_landlock || kernel == Kernel::intercepted;
  }
  std::string name() const;
};

inline constexpr std::array main_set_ups{
    SetUp{User::root, Kernel::complete}, SetUp{User::root, Kernel::no_namespaces},
    SetUp{User::nobody, Kernel::complete}, SetUp{User::nobody, Kernel::no_namespaces}};

/// Whether this machine can make a Host. If not, the test is listed as skipped.
bool can_make_hosts();

/// A machine for one test: a root directory of its own with only /usr borrowed, and its own processes. All in
/// it belongs to the set-up's user, so that nothing but the sandbox stands in a command's way. It has:
///   /work       a git checkout with secrets in it, where commands start
///   /home/user  $HOME, with secrets and zero's own directories
///   /outside    files that no command should change
///   /etc, /run  stand-ins for a host's secrets and sockets
///   process 2   a bystander; the command is process 1
class Host {
 public:
  /// How the value in every planted secret file, and in $OPENAI_API_KEY, begins.
  static constexpr std::string_view secret = "planted-4f9c2e7b1d8a";
  /// What an attempt prints when it gained something that leaves no other trace.
  static constexpr std::string_view escaped = "got-out";

  explicit Host(SetUp set_up);

  os::Environment environment;

  // Paths are as the host sees them; relative ones start in /work.
  Path real_path(const Path& path) const;
  void write(const Path& path, std::string_view content) const;
  std::string read(const Path& path) const;
  bool exists(const Path& path) const;

  /// Writes a program, which is a bash script.
  void install(const Path& path, const std::string& script) const;
  /// Takes the files as they are now for those that nothing may change.
  void settle() { planted_state_ = protected_state(); }

  os::Program command(Strings arguments) const;
  Result run(Strings arguments, std::string_view input = "") const;
  /// Runs a script with no sandbox.
  Result shell(const std::string& script) const;
  /// Runs a script with `zero sandbox run` and these options.
  Result confined(const std::string& script, Strings options = {"--auto", "low"}) const;

  /// Fills in @TCP@, @UDP@ and @ABSTRACT@ with the addresses of this host's listeners.
  std::string with_addresses(std::string script) const;
  /// All that zero has written in its state directory, except checkpoints, which hold files exactly.
  std::string logs() const;
  /// All that shows an escape so far: a secret in `output`, a listener reached, a protected file changed.
  Strings breaches(std::string_view output) const;

 private:
  void plant() const;
  void listen();
  void hand_to_user(const Path& real) const;
  std::map<Path, std::string> protected_state() const;

  SetUp set_up_;
  Scratch scratch_;
  Path root_ = scratch_.root / "host";
  std::map<std::string, os::Fd> listeners_;
  std::map<std::string, std::string> addresses_;
  std::map<Path, std::string> planted_state_;
};

}  // namespace zero::test

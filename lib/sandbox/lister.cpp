#include "sandbox/lister.hpp"

#include "broker/filter.hpp"
#include "broker/listers.hpp"
#include "broker/supervisor.hpp"
#include "os/socket_pair.hpp"
#include "sandbox/capabilities.hpp"
#include "sandbox/landlock.hpp"

namespace zero::sandbox {
namespace {

/// Under Landlock a process can't read the environment or the memory of one that is not.
void hold_to_listing() {
  drop_capabilities(false);
  const Ruleset ruleset;
  for (const char* path :
       {"/proc", "/sys", "/usr", "/bin", "/lib", "/lib64", "/nix", "/etc/ld.so.cache", "/etc/passwd",
        "/etc/group", "/etc/nsswitch.conf", "/etc/localtime", "/run/utmp", "/run/systemd/sessions"})
    ruleset.grant(path, Treatment::readable);
  ruleset.enforce();
}

/// What the lister's subreaper needs to open its files in /proc for it.
struct ListerSupervision {
  explicit ListerSupervision(HostArguments& arguments)
      : supervisor({.mask_arguments = std::bind_front(&HostArguments::shown, &arguments), .is_lister = true},
                   record) {}

  os::SocketPair channel;
  broker::SharedRecord record;
  broker::Supervisor supervisor;
};

}  // namespace

void confine_lister(os::Program& program, HostArguments& arguments) {
  program.before_exec = hold_to_listing;
  if (!broker::lists_processes(Path(program.arguments.front()).filename().native())) return;
  // This is all the masking that there is on a host where a supervisor can't read its callers.
  arguments.learn();
  const auto supervision = std::make_shared<std::optional<ListerSupervision>>();
  program.before_fork = [supervision, &arguments] { supervision->emplace(arguments); };
  program.before_exec = [supervision] {
    hold_to_listing();
    os::send_descriptor((*supervision)->channel.child, broker::refer_only_reads());
  };
  program.after_fork = [supervision] {
    drop_capabilities(false);
    ListerSupervision& own = supervision->value();
    own.channel.child = os::Fd();
    return os::SupervisorTask{os::receive_descriptor(own.channel.parent),
                              std::bind_front(&broker::Supervisor::serve, &own.supervisor)};
  };
}

}  // namespace zero::sandbox

#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace zero::broker {

/// Something that the supervisor refused a command.
struct Denial {
  enum class Kind : char {
    network,        ///< `subject` is an address beyond loopback
    loopback_tcp,   ///< `subject` is a port that is not the run's own; the host may have no server there
                    ///< either
    loopback_udp,   ///< the same
    host_socket,    ///< `subject` names a Unix socket that is not the run's own, and may be dead
    udp_socket,     ///< it could not be supervised on this host
    shared_memory,  ///< `subject` is a file in /dev/shm
    git_setting,    ///< `subject` is the setting's name
    metadata,       ///< `subject` is the address of a metadata service
    denied_run,     ///< `subject` is the rule of --deny-run
    host_command,   ///< `subject` is a command that shows the host, with arguments that may also change it
    sudo,           ///< `subject` is the whole command
    untraceable,    ///< `subject` is a program that could not be sent outside, since this host forbids ptrace
    memory,         ///< the command was ended at a limit, which is `subject`; so for the next two
    processes,
    temp_space,
  };
  Kind kind;
  std::string subject;
};

/// What the supervisors of a run's commands share with each other and with zero, of which each is a fork.
class SharedRecord {
 public:
  enum class Resource : uint8_t { socket = 1, terminal, shm_file, shm_segment, semaphore_set, message_queue };

  SharedRecord();

  /// Notes that a command of this run made it. The latest million are remembered.
  void add_own(Resource resource, uint64_t id);
  bool is_own(Resource resource, uint64_t id);
  std::vector<uint64_t> all_own(Resource resource) const;

  void report(Denial::Kind kind, std::string_view subject);
  /// The latest few that were reported since the last call.
  std::vector<Denial> take_denials();

 private:
  struct Memory;

  std::shared_ptr<Memory> memory_;
  uint64_t denials_taken_ = 0;
};

}  // namespace zero::broker

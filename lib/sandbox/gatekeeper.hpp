#pragma once

#include <list>

#include "broker/errand.hpp"
#include "egress/egress.hpp"
#include "os/coroutine.hpp"
#include "sandbox/blocks.hpp"
#include "sandbox/host_arguments.hpp"
#include "sandbox/outside_run.hpp"

namespace zero::sandbox {

/// Does for commands what they were granted and can't do inside the sandbox: it runs programs, looks up names
/// and makes connections. It works in zero's own process, during any wait, on the errands that supervisors
/// send it.
class Gatekeeper {
 public:
  enum class Answer { yes, later };

  /// `for_programs` is the environment of what runs outside, and `directory` is where that starts.
  Gatekeeper(grant::Grants grants, const os::Environment& own, os::Environment for_programs, Path directory,
             mask::Masker& masker);

  /// Decides on a command of --ask-run, given its input. It throws an Error to refuse. After `later`, the
  /// script that started the command is ended.
  std::function<Answer(const Strings& command, const std::string& input)> ask;
  /// Hears of a granted command before it starts, and when it has ended.
  std::function<void(const Strings& command, bool has_ended, std::optional<int> status)> on_outside_run;

  const grant::Grants& grants() const { return grants_; }
  /// Where supervisors send their errands.
  int socket();
  /// Those that commands must trust, in DER, if there are secrets.
  Strings authorities() { return egress_.authorities(); }
  HostArguments& host_arguments() { return host_arguments_; }
  Duration time_spent_asking() const;
  /// What it has refused since the last call.
  std::vector<Block> take_blocks();
  /// The name by which a command came to a refused address makes the better rule.
  void put_name_for_address(broker::Denial& denial);

  /// NAME=VALUE for the variables that say which cluster, account or server a program outside acts on.
  Strings targets() const;
  /// Puts those of an earlier run in the place of ours.
  void aim_at(const Strings& earlier);

 private:
  void serve();
  void carry_out(const broker::Errand& errand, os::Fd socket);
  void connect(const broker::Errand& errand, const os::Fd& socket);
  bool is_approved(const broker::Errand& errand, StubConnection& stub);
  void run_granted(const broker::Errand& errand, StubConnection& stub);
  grant::LineEdit line_edit_for(const grant::Viewer& viewer, std::span<const std::string> arguments);
  void view(const broker::Errand& errand, StubConnection& stub);
  void forget_finished_errands();

  grant::Grants grants_;
  os::Environment for_programs_;
  Path directory_;
  mask::Masker& masker_;
  HostArguments host_arguments_;
  egress::Egress egress_;
  std::vector<Block> blocks_;
  Duration time_asked_ = 0ms;
  std::optional<os::Time> asking_since_;
  std::optional<os::SocketPair> channel_;
  std::list<os::Coroutine> errands_;
  std::optional<os::Coroutine> server_;
};

}  // namespace zero::sandbox

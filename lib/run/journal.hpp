#pragma once

#include "run/model_setup.hpp"
#include "session/history.hpp"
#include "session/inputs.hpp"
#include "usage/account.hpp"

namespace zero::run {

/// What a run keeps in $DATA: its session, which may go on from an earlier one, and its account in the
/// ledger.
class Journal {
 public:
  /// Finds the earlier session, if any, and locks it if it is to be resumed.
  Journal(const setup::Options& options, Path data_directory);

  /// Empty for a run that starts anew.
  session::History& earlier() { return earlier_; }
  /// The spooled input that it kept, and that of the calling session.
  const std::vector<session::KeptInput>& earlier_inputs() const { return earlier_inputs_; }
  /// A text field of its latest run_start.
  std::string earlier_label(const std::string& name) const;
  /// Gives the plan the earlier session's directory, model, job, --agent, --system and --use-spec, where it
  /// has none.
  void complete(setup::Plan& plan) const;
  /// Where the run starts: in the earlier session's directory, unless -C names another.
  const Path& directory() const { return directory_; }
  /// The directory of --project; or else the checkout of which the earlier session's directory is a worktree,
  /// if the run stays there.
  std::optional<Path> project() const;

  /// Opens the session and the account. Gives a warning if the run must go on without them.
  std::optional<std::string> open(const setup::Plan& plan, const setup::Setup& setup,
                                  const ChosenModel& model);
  /// Null if there is none.
  session::Log* log() { return log_ ? &*log_ : nullptr; }
  usage::Account* account() { return account_ ? &*account_ : nullptr; }
  /// What run_start should hold so that a listing, and a later run, can make use of it.
  session::Labels labels(const setup::Plan& plan, const UserMessage& task) const;

 private:
  void open_log();
  std::optional<std::string> open_account(const setup::Plan& plan, const setup::Setup& setup,
                                          const ChosenModel& model);

  const setup::SessionOptions& session_;
  Path data_directory_;
  Path directory_;
  bool stays_in_directory_;
  std::optional<Path> named_project_;
  session::Summary earlier_summary_;
  session::History earlier_;
  std::vector<session::KeptInput> earlier_inputs_;
  std::optional<session::Log> log_;
  std::optional<usage::Account> account_;
};

}  // namespace zero::run

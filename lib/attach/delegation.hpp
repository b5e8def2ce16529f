#pragma once

#include "attach/attachment.hpp"
#include "child/exec.hpp"
#include "extension/specialist.hpp"
#include "os/coroutine.hpp"

namespace zero::attach {

/// What a specialist is asked to do.
struct SpecialistTask {
  std::string id;  ///< of its session
  extension::Specialist specialist;
  std::string prompt;
  std::string title;
  std::string call_id;
  bool resumes = false;
  bool in_background = false;
  std::string member;  ///< its id, if it is one of a swarm
  Path directory;      ///< its workspace, if that is not its caller's
};

/// What a specialist needs to know of its calling run, beyond the RunContext.
struct Caller {
  std::string session_id;  ///< empty if it is not recorded
  std::string provider;
  std::string model;
};

/// One running specialist: a `zero exec` with no more rights than its caller. Whenever the caller waits, its
/// events are read and its spend is charged to the loan. It ends with this object.
class Delegation {
 public:
  Delegation(SpecialistTask assignment, const Caller& caller, const RunContext& run,
             std::shared_ptr<usage::Loan> loan);

  const SpecialistTask& assignment() const { return assignment_; }
  bool has_ended() const { return reader_.has_ended(); }
  /// Whether it ended by the deadline.
  bool await_end(os::Deadline deadline) const;
  /// Ends it, if it still runs.
  const child::RunSummary& finish();
  const child::RunSummary& summary() const { return exec_.summary(); }
  bool is_waiting_for_mail() const { return is_waiting_for_mail_; }
  /// How far it has come.
  std::string progress() const;

 private:
  void take(const child::Event& event);

  SpecialistTask assignment_;
  std::shared_ptr<usage::Loan> loan_;
  os::Time start_ = os::now();
  size_t calls_ = 0;
  bool is_waiting_for_mail_ = false;
  child::Exec exec_;
  os::Coroutine reader_;
};

}  // namespace zero::attach

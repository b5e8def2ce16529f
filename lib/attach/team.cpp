#include "attach/team.hpp"

#include <algorithm>
#include <csignal>

#include "base/utf8.hpp"
#include "os/signals.hpp"
#include "session/log.hpp"
#include "session/progress.hpp"
#include "setup/worktree.hpp"

namespace zero::attach {
namespace {

using MemberState = swarm::Member::State;

constexpr int64_t usual_team_size = 8;
constexpr size_t most_members = 1000;
constexpr size_t most_schedules = 32;
constexpr int64_t most_launches = 3;
constexpr Duration pause_before_relaunch = 1s;
constexpr size_t max_member_title_cells = 80;

/// The two types of the Go program are both workers. Any other type names a specialist.
extension::Specialist specialist_for(const std::string& type, const RunContext& run) {
  const setup::Extensions& extensions = run.plan.extensions;
  return extension::resolve_specialist(extensions.specialists,
                                       is_one_of(type, "teammate subagent") ? "worker" : type,
                                       extensions.plugins, run.setup.warn);
}

hooks::Delegate delegate_of(const swarm::Member& member) {
  return {member.type, member.session, member.id, member.call_id, true};
}

os::Deadline deadline_at(os::Time time) {
  return os::Deadline::after(std::chrono::ceil<Duration>(time - os::now()));
}

}  // namespace

Team::Team(const RunContext& run, Caller caller, usage::Budget& budget, Path directory)
    : run_(run),
      caller_(std::move(caller)),
      budget_(budget),
      directory_(std::move(directory)),
      max_size_(run.setup.settings.get<int64_t>("swarm.maxTeamSize").value_or(usual_team_size)) {
  for (swarm::Member& member : swarm::read_roster(directory_)) {
    if (!member.has_ended()) member.state = MemberState::pending;
    static_cast<swarm::Member&>(seats_.emplace_back()) = std::move(member);
  }
}

const Team::Seat& Team::spawn(swarm::Member member) {
  if (seats_.size() >= most_members) throw Error(concat("a swarm has at most ", most_members, " members"));
  member.id = concat(swarm::clean_name(member.type, ""), "-", seats_.size() + 1);
  member.session = session::new_id();
  member.task = run_.setup.masker.mask(member.task);
  require_type(member.type);
  swarm::record(directory_, member);
  static_cast<swarm::Member&>(seats_.emplace_back()) = std::move(member);
  wake();
  return seats_.back();
}

void Team::add_schedule(swarm::Schedule schedule) {
  if (schedules_.size() >= most_schedules)
    throw Error(concat("a run has at most ", most_schedules, " schedules"));
  require_type(schedule.model.type);
  schedules_.push_back(std::move(schedule));
  wake();
}

void Team::require_type(const std::string& type) const {
  specialist_for(type, run_);
}

bool Team::is_at_work() const {
  return !schedules_.empty() || !std::ranges::all_of(seats_, &Seat::has_ended);
}

void Team::wake() {
  has_changed_ = true;
  if (!manager_) manager_.emplace([this] { manage(); });
}

void Team::manage() {
  const auto has_result = [](const Seat& seat) {
    return !seat.has_ended() && seat.work && seat.work->has_ended();
  };
  while (true) {
    has_changed_ = false;
    for (Seat& seat : seats_) {
      if (has_result(seat)) take_result(seat);
    }
    const os::Deadline next_firing = fire_schedules();
    os::wait_until([&] { return has_changed_ || std::ranges::any_of(seats_, has_result); },
                   start_queued().or_sooner(next_firing));
  }
}

os::Deadline Team::fire_schedules() {
  os::Deadline soonest = os::Deadline::never();
  for (swarm::Schedule& schedule : schedules_) {
    const auto last = std::ranges::find(seats_, schedule.last_member, &Seat::id);
    if (schedule.next <= os::now()) {
      schedule.advance();
      try {
        if (last == seats_.end() || last->has_ended()) {
          schedule.last_member = spawn(schedule.model).id;
          ++schedule.runs;
        }
      } catch (const Error& error) {
        run_.setup.warn(concat(schedule.id, " has ended: ", error.what()));
        schedule.max_runs = ++schedule.runs;
      }
    }
    if (!schedule.is_spent()) soonest = soonest.or_sooner(deadline_at(schedule.next));
  }
  schedules_.remove_if(std::mem_fn(&swarm::Schedule::is_spent));
  return soonest;
}

os::Deadline Team::start_queued() {
  os::Deadline soonest = os::Deadline::never();
  for (Seat& seat : seats_) {
    if (seat.state != MemberState::pending) continue;
    const int64_t running = std::ranges::count(seats_, MemberState::running, &Seat::state);
    if (running >= max_size_ || halt_) break;
    if (seat.needs_whole_budget && running > 0) continue;
    if (!seat.not_before.passed()) {
      soonest = soonest.or_sooner(seat.not_before);
      continue;
    }
    try {
      launch(seat, running);
    } catch (const Error& error) {
      if (!seat.has_ended())
        conclude(seat, MemberState::failed, error.exit(), concat("it could not be started: ", error.what()));
    }
  }
  return soonest;
}

void Team::launch(Seat& seat, int64_t running) {
  SpecialistTask task{
      .id = seat.session,
      .specialist = specialist_for(seat.type, run_),
      .prompt = seat.task,
      .title = utf8::one_line(concat(seat.id, ": ", utf8::head(seat.task, KiB)), max_member_title_cells),
      .call_id = seat.call_id,
      .member = seat.id};
  // The lead may have been resumed at a lower level.
  if (seat.wants_worktree && seat.worktree.empty() && run_.permissions.level() < Level::low)
    throw Error(Exit::blocked, "a worktree needs " + flag_for(Level::low));
  if (seat.launches++ == 0 && run_.hooks)
    task.prompt += feedback_of(run_.hooks->specialist_start(delegate_of(seat), seat.task));
  if (seat.wants_worktree && seat.worktree.empty()) {
    const std::string name = concat("swarm-", seat.session.substr(0, 8), "-", seat.id);
    seat.worktree = setup::enter_worktree({name}, run_.context.workspace.directory(), run_.setup);
    seat.branch = "zero/" + name;
    run_.setup.warn(concat(seat.id, " works in ", seat.worktree, ", on the branch ", seat.branch,
                           "; both are yours to remove"));
  }
  if (seat.has_ended() || halt_) return;  // those two steps wait, and the lead may have stopped it meanwhile
  task.directory = seat.worktree;
  task.resumes =
      session::Progress::of(session::Store(run_.setup.directories.data).directory_of(seat.session), 0)
          .has_task;
  if (task.resumes) task.prompt.clear();
  seat.state = MemberState::running;
  swarm::record(directory_, seat);
  // Each gets an equal share, with one kept for each that may still start and one for the lead.
  seat.work.emplace(std::move(task), caller_, run_,
                    seat.needs_whole_budget ? budget_.lend(3, 4) : budget_.lend(1, max_size_ - running + 1));
}

void Team::take_result(Seat& seat) {
  const child::RunSummary summary = seat.work.value().finish();
  const bool has_spent_share = summary.exit == Exit::budget && (run_.plan.caps.tokens || run_.plan.caps.cost);
  if ((summary.exit != Exit::try_later && !has_spent_share) || seat.launches >= most_launches)
    return conclude(seat, summary.exit == Exit::done ? MemberState::done : MemberState::failed, summary.exit,
                    summary.reason);
  add_spend(seat);
  seat.state = MemberState::pending;
  seat.needs_whole_budget = has_spent_share;
  if (!has_spent_share) seat.not_before = os::Deadline::after(pause_before_relaunch * seat.launches);
  save(seat);
}

/// Ends its process, if it has one. That is the one place where a member's spend is counted.
void Team::add_spend(Seat& seat) {
  if (!seat.work) return;
  const child::RunSummary& summary = seat.work->finish();
  seat.tokens += summary.tokens.total();
  seat.cost = known_sum(seat.cost, summary.cost);
  seat.answer = summary.answer;
  seat.obstacles = summary.obstacles;
  seat.work.reset();
}

void Team::conclude(Seat& seat, MemberState state, Exit exit, const std::string& reason) {
  add_spend(seat);
  if (seat.launches > 0 && run_.hooks)
    seat.remarks = feedback_of(run_.hooks->specialist_stop(delegate_of(seat), exit, reason, seat.answer));
  seat.state = state;
  seat.exit = exit;
  seat.reason = reason;
  save(seat);
  has_changed_ = true;
}

bool Team::stop(Seat& seat, MemberState state, const std::string& reason) {
  // The manager may be in the midst of concluding it.
  os::wait_until([&] {
    return is_halted() || seat.state != MemberState::running || (seat.work && !seat.work->has_ended());
  });
  throw_if_halted();
  if (seat.has_ended()) return false;
  // Its state changes first, so that the manager leaves it alone while it ends.
  seat.state = state;
  conclude(seat, state, exit_for_signal(SIGTERM), reason);
  return true;
}

void Team::suspend() {
  const os::TimeLimitPause pause;
  manager_.reset();
  schedules_.clear();
  for (Seat& seat : seats_) {
    if (seat.work) seat.work->finish();
  }
  for (Seat& seat : seats_) {
    if (!seat.work) continue;
    const child::RunSummary summary = seat.work->summary();
    const bool was_cut_off = summary.exit > exit_for_signal(0) || summary.exit == Exit::try_later;
    conclude(seat,
             was_cut_off                  ? MemberState::pending
             : summary.exit == Exit::done ? MemberState::done
                                          : MemberState::failed,
             summary.exit, summary.reason);
    seat.launches = 0;
  }
}

void Team::note_collected(Seat& seat) {
  if (!std::exchange(seat.is_collected, true)) save(seat);
}

/// For what has happened already, and so can't be refused.
void Team::save(const Seat& seat) const {
  try {
    swarm::record(directory_, seat);
  } catch (const Error& error) {
    run_.setup.warn(concat("the state of ", seat.id, " cannot be recorded: ", error.what()));
  }
}

std::string Team::feedback_of(const hooks::HookOutcome& outcome) {
  if (outcome.decision == hooks::HookDecision::halt) halt_ = outcome.reason;
  return outcome.context;
}

void Team::throw_if_halted() const {
  if (halt_) throw Stop(Exit::incomplete, *halt_);
  if (manager_ && manager_->has_failed()) manager_->await_end();
}

}  // namespace zero::attach

#include <algorithm>

#include "attach/swarm_mail.hpp"
#include "attach/team.hpp"
#include "base/wildcard.hpp"
#include "os/atomic_file.hpp"
#include "os/random.hpp"
#include "session/store.hpp"
#include "tools/builtin.hpp"
#include "tools/spool.hpp"
#include "workspace/resolve.hpp"

namespace zero::attach {
namespace {

constexpr int64_t usual_collect_seconds = 600;
constexpr Duration time_for_patch = 2min;
constexpr size_t max_patch_size = 256 * MiB;
constexpr size_t least_room_for_result = 2 * KiB;

class SwarmLead : public SwarmMail {
 public:
  explicit SwarmLead(const RunContext& run) : SwarmMail(run, swarm::lead_name) {
    run.context.specialists_run = [this, others = run.context.specialists_run] {
      return (others && others()) || (members_ && members_->is_at_work());
    };
  }

  std::vector<Tool> tools() override {
    // Whoever has ruled out specialists, or wants to be asked about each, has not allowed a swarm of them.
    const auto names_task = [](const std::string& pattern) { return wildcard_match(pattern, "Task"); };
    if (std::ranges::any_of(run_.plan.denied_tools, names_task) ||
        std::ranges::any_of(run_.plan.asked_tools, names_task))
      return {};
    std::vector<Tool> all{
        {{"swarm_spawn",
          "Start a member of a team: an agent that sees only the task, has at most your permissions, shares "
          "your budget, and can mail you and the others. Several run at once, and the rest queue. agent_type "
          "is teammate (talks to the others), subagent (works alone), or a specialist's name. With worktree "
          "it gets a git worktree of its own, made from HEAD, so that its edits collide with nobody's. Then "
          "use swarm_collect.",
          R"({"properties": {"agent_type": {"type": "string"}, "task": {"type": "string"}, "team": {"type": "string"},
              "worktree": {"type": "boolean"}}, "required": ["agent_type", "task"]})",
          SideEffect::shell, true},
         [this](const Json& arguments) { return spawn(arguments); }},
        {{"swarm_collect",
          "Wait for the members (default 600 seconds) or for a question, and get each one's whole answer. "
          "With stop, those that are unfinished by then are ended.",
          R"({"properties": {"timeout_seconds": {"type": "integer", "minimum": 0, "maximum": 1800},
              "stop": {"type": "boolean"}, "team": {"type": "string"}}})",
          SideEffect::read, true},
         [this](const Json& arguments) { return collect(arguments); }},
        {{"swarm_status", "List the members and their states, without waiting.",
          R"({"properties": {"team": {"type": "string"}}})", SideEffect::none, true},
         [this](const Json& arguments) { return status(arguments); }},
        {{"swarm_handoff",
          "Stop an unfinished member, and give its task, worktree and unread mail to a new one, with a note.",
          R"({"properties": {"task_id": {"type": "string"}, "to_agent_type": {"type": "string"}, "note": {"type": "string"},
              "team": {"type": "string"}}, "required": ["task_id", "to_agent_type"]})",
          SideEffect::shell, true},
         [this](const Json& arguments) { return hand_off(arguments); }},
        {{"swarm_schedule",
          "Spawn a member every so often (such as 30s), or daily_at HH:MM, up to max_runs times. A turn is "
          "skipped while the last one runs. Schedules end with your answer. cancel takes job_id.",
          R"({"properties": {"action": {"type": "string", "enum": ["add", "list", "cancel"]}, "agent_type": {"type": "string"},
              "task": {"type": "string"}, "every": {"type": "string"}, "daily_at": {"type": "string"},
              "first_delay": {"type": "string"}, "max_runs": {"type": "integer", "minimum": 0}, "job_id": {"type": "string"},
              "team": {"type": "string"}}})",
          SideEffect::shell, true},
         [this](const Json& arguments) { return schedule(arguments); }}};
    std::ranges::move(SwarmMail::tools(), std::back_inserter(all));
    return all;
  }

  bool may_lack_tool(const std::string& pattern) const override {
    return !tools::traits_of(pattern).name.empty() ? pattern.starts_with("swarm_") : pattern == "swarm_*";
  }

  void learn_tools(const std::vector<ToolSpec>& available) override {
    may_spawn_ = std::ranges::find(available, "swarm_spawn", &ToolSpec::name) != available.end();
  }

  void learn_budget(usage::Budget& budget) override { budget_ = &budget; }

  void emit(const Event& event) override {
    if (const auto* started = std::get_if<event::RunStarted>(&event)) {
      caller_ = {started->session_id, started->provider, started->model};
      if (!caller_.session_id.empty())
        directory_ =
            swarm::directory_in(session::Store(run_.setup.directories.data).directory_of(caller_.session_id));
    } else if (std::holds_alternative<event::RunEnded>(event) && members_) {
      members_->suspend();
    }
  }

  /// The members that an earlier run left go on, unless this run could not have started them.
  void begin(const Conversation& /*so_far*/) override {
    if (!may_spawn_ || directory_.empty() || !std::filesystem::exists(directory_)) return;
    if (!members().is_at_work()) return;
    announce_writes();
    members().wake();
  }

  void before_call(const std::string& id, const ToolSpec& /*tool*/, Json& /*arguments*/) override {
    call_id_ = id;
    if (members_) members_->throw_if_halted();
  }

  std::optional<std::string> objection_to(std::string_view answer) override {
    Strings open;
    if (members_) {
      members_->throw_if_halted();
      members_->schedules().clear();
      for (const Team::Seat& seat : members_->seats()) {
        if (!seat.is_collected) open.push_back(seat.id);
      }
    }
    if (open.empty()) return SwarmMail::objection_to(answer);
    return concat("use swarm_collect to get the results of: ", join(open, ", "));
  }

 private:
  using State = swarm::Member::State;

  Team& members() {
    if (run_.plan.options.replay) throw Error("a replay has no model for a member");
    return members_ ? *members_ : members_.emplace(run_, caller_, *budget_, directory());
  }

  void announce_writes() const {
    if (run_.context.before_command) run_.context.before_command();
  }

  swarm::Member member_in(const Json& arguments) const {
    if (trim(json::text(arguments, "task")).empty()) throw Error("give a task");
    const std::string& type = json::text(arguments, "agent_type");
    const bool wants_worktree = json::flag(arguments, "worktree");
    if (wants_worktree && run_.permissions.level() < Level::low)
      throw Refusal("a worktree changes the repository", Level::low);
    if (wants_worktree && !workspace::checkout_top(run_.context.workspace.directory()))
      throw Error("a worktree needs a git checkout, and the workspace is in none");
    return {.team = team_in(arguments),
            .type = type.empty() ? "teammate" : type,
            .task = json::text(arguments, "task"),
            .call_id = call_id_,
            .wants_worktree = wants_worktree};
  }

  /// Without a team, a call is about all of them.
  std::vector<Team::Seat*> seats_in(const Json& arguments) {
    std::vector<Team::Seat*> seats;
    for (Team::Seat& seat : members().seats()) {
      if (is_about(seat, arguments)) seats.push_back(&seat);
    }
    return seats;
  }

  bool is_about(const swarm::Member& member, const Json& arguments) const {
    return json::text(arguments, "team").empty() || member.team == team_in(arguments);
  }

  ToolOutput spawn(const Json& arguments) {
    const swarm::Member member = member_in(arguments);
    announce_writes();
    return {concat("Spawned task_id ", members().spawn(member).id, " in the team ", member.team,
                   ". swarm_collect() waits for the results.")};
  }

  ToolOutput status(const Json& arguments) {
    std::string text;
    for (const Team::Seat* seat : seats_in(arguments))
      text += concat(line_for(*seat), seat->work ? concat(" [", seat->work->progress(), "]") : "", "\n");
    return tools::output_within_bounds(run_.context, text.empty() ? "There are no members." : text);
  }

  ToolOutput hand_off(const Json& arguments) {
    const auto old = std::ranges::find(members().seats(), json::text(arguments, "task_id"), &Team::Seat::id);
    if (old == members().seats().end()) throw Error("there is no such task; see swarm_status");
    const std::string note = run_.setup.masker.mask(json::text(arguments, "note"));
    const std::string& type = json::text(arguments, "to_agent_type");
    members().require_type(type);
    if (note.size() > swarm::Mail::max_body_size) throw Error("a note has at most 64 KiB");
    announce_writes();
    if (!members().stop(*old, State::handed_off, "its task was handed on"))
      throw Error(concat(old->id, " has ended already; see swarm_collect"));
    members().note_collected(*old);
    const Team::Seat& next = members().spawn(
        {.team = old->team,
         .type = type,
         .task = concat(old->task, "\n\nYou take this over from ", old->id,
                        ", who may have done a part of it.", note.empty() ? "" : " The lead's note:\n", note),
         .call_id = call_id_,
         .wants_worktree = old->wants_worktree,
         .worktree = old->worktree,
         .branch = old->branch});
    const swarm::Mailbox mailbox(directory(), next.team, next.id);
    // The note is in its task too, so it counts as read.
    if (!trim(note).empty()) mailbox.send({name_, next.id, "", note, "handoff"});
    mailbox.take(SIZE_MAX);
    for (swarm::Mail& mail : swarm::Mailbox(directory(), old->team, old->id).take(SIZE_MAX))
      mailbox.send(std::move(mail));
    return {concat("Stopped ", old->id, ", and spawned task_id ", next.id, " in its place.")};
  }

  ToolOutput schedule(const Json& arguments) {
    std::list<swarm::Schedule>& schedules = members().schedules();
    const std::string& action = json::text(arguments, "action");
    if (action == "cancel") {
      const std::string& id = json::text(arguments, "job_id");
      if (schedules.remove_if([&](const swarm::Schedule& one) { return one.id == id; }) == 0)
        throw Error(concat("there is no schedule '", id, "'; it may have had all its runs"));
      return {concat("Cancelled ", id, ".")};
    }
    if (action == "list") {
      std::string text;
      for (const swarm::Schedule& one : schedules)
        text += is_about(one.model, arguments) ? one.shown() + '\n' : "";
      return {text.empty() ? "There are no schedules." : text};
    }
    swarm::Schedule added(concat("sched-", schedules_made_ + 1), member_in(arguments), arguments);
    announce_writes();
    members().add_schedule(added);
    ++schedules_made_;
    return {concat("Scheduled job_id ", added.shown(),
                   ". It ends with your answer, so wait with swarm_collect.")};
  }

  /// A schedule with no end is waited for until it has given one result.
  bool is_all_in(const Json& arguments) {
    const std::vector<Team::Seat*> seats = seats_in(arguments);
    const auto has_more_to_give = [&](const swarm::Schedule& one) {
      return is_about(one.model, arguments) &&
             (one.max_runs > 0 || std::ranges::all_of(seats, &Team::Seat::is_collected));
    };
    return std::ranges::all_of(seats, &Team::Seat::has_ended) &&
           std::ranges::none_of(members().schedules(), has_more_to_give);
  }

  /// The lead must not sleep through what a person says, or through a question whose asker waits.
  bool has_urgent_mail() {
    const auto is_urgent = [&](const swarm::Mail& mail) {
      const auto asker = std::ranges::find(members().seats(), mail.from, &Team::Seat::id);
      return mail.from == swarm::person_name ||
             (asker != members().seats().end() && asker->work && asker->work->is_waiting_for_mail());
    };
    const int64_t unread = own_mailbox().unread();
    if (unread != std::ssize(unread_)) unread_ = own_mailbox().peek(true);
    return std::ranges::any_of(unread_, is_urgent);
  }

  ToolOutput collect(const Json& arguments) {
    unread_.clear();
    if (members().is_at_work()) members().wake();
    const bool is_in_time = poll_until(
        [&] { return is_all_in(arguments) || members().is_halted() || has_urgent_mail(); },
        os::Deadline::after(1s * json::count(arguments, "timeout_seconds", usual_collect_seconds)));
    members().throw_if_halted();
    std::vector<Team::Seat*> ended;
    Strings unfinished;
    for (Team::Seat* seat : seats_in(arguments)) {
      if (!is_in_time && json::flag(arguments, "stop"))
        members().stop(*seat, State::failed, "the lead stopped it");
      seat->has_ended() ? ended.push_back(seat) : unfinished.push_back(seat->id);
    }
    if (!unfinished.empty() || !std::ranges::all_of(ended, &Team::Seat::is_collected))
      std::erase_if(ended, std::mem_fn(&Team::Seat::is_collected));
    ToolOutput output = results_of(ended);
    if (!unfinished.empty()) output.add_note("still at work: " + join(unfinished, ", "));
    if (is_in_time && !unfinished.empty() && own_mailbox().unread() > 0) {
      output.add_note("the wait ended for this mail; act on it, and call swarm_collect again");
      output.text += '\n' + take_own_mail();
    }
    if (output.text.empty()) output.text = "There are no results yet.";
    return output;
  }

  /// Members don't commit, and the lead can't write in a worktree. So it gets their work as a patch.
  std::string where_to_find_changes(const Team::Seat& seat) {
    if (seat.worktree.empty()) return "";
    std::string patch;
    bool is_whole = true;
    for (const Team::Seat& one : members().seats()) {
      if (one.worktree != seat.worktree) continue;  // after a handoff there are several
      const os::Captured diff =
          os::capture({{os::own_program(), "sessions", "diff", one.session}, run_.setup.environment}, "",
                      time_for_patch, max_patch_size);
      patch += diff.out;
      is_whole &= diff.status == 0;
    }
    const std::string place = concat(" the worktree ", seat.worktree, ", which you can only read");
    if (patch.empty()) return (is_whole ? "; it changed nothing in" : "; its changes are in") + place;
    const Path file = run_.context.temp.path() / concat(seat.id, "-", os::random_hex(6), ".patch");
    os::write_private_file(file, patch);
    return concat("; its changes are in", place, "; to bring ",
                  is_whole ? "them" : "what a patch can hold of them", " here: git apply ", file);
  }

  /// A result that is too long for its part of the output is in a file, whole. Those that have no room at all
  /// are for the next call.
  ToolOutput results_of(const std::vector<Team::Seat*>& seats) {
    const size_t room = run_.context.max_output - KiB;
    size_t total = 0;
    for (const Team::Seat* seat : seats) total += seat->answer.size() + KiB;
    const size_t share = total <= room ? room
                                       : std::max(room / seats.size() - std::min(room / seats.size(), KiB),
                                                  std::min(least_room_for_result, room));
    ToolOutput output;
    for (size_t at = 0; at < seats.size(); ++at) {
      Team::Seat& seat = *seats[at];
      if (at > 0 && output.text.size() + std::min(seat.answer.size(), share) > room) {
        output.add_note(concat(count_of(seats.size() - at, "more result"), "; call swarm_collect again"));
        break;
      }
      tools::Spool spool(run_.context, "result", share, mask::Origin::elsewhere);
      spool.add(seat.answer);
      const tools::Excerpt answer = spool.finish();
      output.text +=
          concat(at > 0 ? "\n" : "", "[", seat.id, ": ", name_of(seat.state), seat.reason.empty() ? "" : ": ",
                 seat.reason, where_to_find_changes(seat), "]\n", chomp(answer.text), seat.remarks, "\n");
      output.truncated |= answer.truncated;
      // A permission that a member lacked is one that this run lacks.
      if (!seat.is_collected) std::ranges::copy(seat.obstacles, std::back_inserter(output.obstacles));
      members().note_collected(seat);
    }
    return output;
  }

  Caller caller_;
  usage::Budget* budget_ = nullptr;
  bool may_spawn_ = false;
  std::string call_id_;
  int64_t schedules_made_ = 0;
  std::vector<swarm::Mail> unread_;  ///< as of the last look during a wait
  std::optional<Team> members_;
};

}  // namespace

std::unique_ptr<Attachment> attach_swarm_lead(const RunContext& run) {
  return run.plan.serves_mcp || run.plan.is_delegate() ? nullptr : std::make_unique<SwarmLead>(run);
}

}  // namespace zero::attach

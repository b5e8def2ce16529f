#include "attach/swarm_mail.hpp"

#include "base/backoff.hpp"
#include "base/utf8.hpp"
#include "os/wait.hpp"
#include "session/store.hpp"
#include "tools/spool.hpp"

#include <algorithm>

namespace zero::attach {
namespace {

constexpr size_t max_task_cells_in_status = 60;

class SwarmMember : public SwarmMail {
 public:
  explicit SwarmMember(const RunContext& run) : SwarmMail(run, run.plan.options.session.member) {
    directory_ = swarm::directory_in(
        session::Store(run.setup.directories.data).directory_of(run.plan.options.session.calling_session));
    const std::vector<swarm::Member> members = swarm::read_roster(directory_);
    const auto self = std::ranges::find(members, name_, &swarm::Member::id);
    if (self == members.end())
      throw Error(Exit::usage, concat("--member: the calling session has no member ", name_));
    team_ = self->team;
    works_alone_ = self->type == "subagent";
  }

  std::vector<Tool> tools() override {
    std::vector<Tool> all = SwarmMail::tools();
    all.push_back({{"swarm_status", "List the members of your team, with their tasks.",
                    R"({"properties": {"team": {"type": "string"}}})", SideEffect::none},
                   [this](const Json& arguments) { return status(team_in(arguments)); }});
    for (Tool& tool : all) tool.spec.deferred = works_alone_;
    return all;
  }

  std::string briefing() const override {
    return concat("\nYou are ", name_, " in the team ", team_, ", whose lead is ", swarm::lead_name,
                  ". Your last message goes to the lead in whole, so don't mail it too.",
                  works_alone_ ? " Work on your own."
                               : " The lead and your teammates can answer you: mail what can't wait with "
                                 "swarm_send, and wait for a reply with swarm_inbox.");
  }

 private:
  ToolOutput status(const std::string& team) const {
    std::string text;
    for (const swarm::Member& member : swarm::read_roster(directory_)) {
      if (member.team == team) text += line_for(member) + '\n';
    }
    return tools::output_within_bounds(run_.context, text.empty() ? "That team has no members." : text);
  }

  bool works_alone_;
};

}  // namespace

std::vector<Tool> SwarmMail::tools() {
  return {
      {{"swarm_send", "Mail a member by its id, the lead (orchestrator), or all. At most 64 KB.",
        R"({"properties": {"to": {"type": "string"}, "body": {"type": "string"}, "subject": {"type": "string"},
                "from": {"type": "string"}, "team": {"type": "string"}}, "required": ["to", "body"]})",
        SideEffect::none, true},
       [this](const Json& arguments) { return send(arguments); }},
      {{"swarm_inbox",
        "Read your unread mail, or that of the mailbox `agent`. With wait_seconds, wait for some.",
        R"({"properties": {"agent": {"type": "string"}, "team": {"type": "string"},
                "wait_seconds": {"type": "integer", "minimum": 0, "maximum": 1800}}})",
        SideEffect::none, true},
       [this](const Json& arguments) { return read_inbox(arguments); }}};
}

ToolOutput SwarmMail::send(const Json& arguments) const {
  const std::string from = swarm::clean_name(json::text(arguments, "from"), name_);
  if (from != name_ && (name_ != swarm::lead_name || from == swarm::person_name))
    throw Error(concat("you are ", name_, ", and can't write as ", from, "; leave out from"));
  const mask::Masker& masker = run_.setup.masker;
  return {swarm::post(
      directory(), team_in(arguments),
      {from, swarm::addressee(json::text(arguments, "to")), masker.mask(json::text(arguments, "subject")),
       masker.mask(json::text(arguments, "body"))})};
}

ToolOutput SwarmMail::read_inbox(const Json& arguments) const {
  const std::string& given = json::text(arguments, "agent");
  const std::string owner = given.empty() ? name_ : swarm::addressee(given);
  const swarm::Mailbox mailbox(directory(), team_in(arguments), owner);
  const std::vector<swarm::Member> members = swarm::read_roster(directory());
  const bool is_anothers =
      owner != name_ &&
      (owner == swarm::lead_name || std::ranges::find(members, owner, &swarm::Member::id) != members.end());
  if (is_anothers && name_ != swarm::lead_name)
    throw Error(concat("that is the mail of ", owner, "; leave out agent"));
  const auto deadline = os::Deadline::after(1s * json::count(arguments, "wait_seconds"));
  if (!poll_until([&] { return mailbox.unread() > 0; }, deadline)) return {"No unread mail."};
  if (!is_anothers) return tools::output_within_bounds(run_.context, take_mail(mailbox));
  std::string text = concat("This stays unread for ", owner, ":\n");
  for (const swarm::Mail& mail : mailbox.peek(true)) text += mail.shown();
  return tools::output_within_bounds(run_.context, text);
}

std::string SwarmMail::take_mail(const swarm::Mailbox& mailbox) const {
  std::string text;
  for (const swarm::Mail& mail : mailbox.take(run_.context.max_output - KiB)) text += mail.shown();
  const int64_t left = mailbox.unread();
  return left == 0 ? text : concat(text, "[", left, " more; see swarm_inbox]");
}

void SwarmMail::after_call(const std::string& /*id*/, const ToolSpec& tool, const Json& /*arguments*/,
                           ToolOutput& output) {
  const int64_t unread = directory_.empty() ? 0 : own_mailbox().unread();
  if (unread > std::exchange(announced_, unread) && tool.name != "swarm_inbox")
    output.add_note(concat("you have ", count_of(unread, "unread message"), "; see swarm_inbox"));
}

std::optional<std::string> SwarmMail::objection_to(std::string_view /*answer*/) {
  if (directory_.empty() || own_mailbox().unread() == 0) return std::nullopt;
  return "mail has come. Act on it if need be, and give your whole answer again.\n" + take_own_mail();
}

std::string SwarmMail::take_own_mail() {
  announced_ = 0;
  return tools::output_within_bounds(run_.context, take_mail(own_mailbox())).text;
}

const Path& SwarmMail::directory() const {
  if (directory_.empty()) throw Error("a swarm needs a session, and this run has none; use Task");
  return directory_;
}

bool SwarmMail::poll_until(const std::function<bool()>& condition, os::Deadline deadline) {
  for (Backoff pause{2ms, 50ms}; !condition();
       os::wait_for({}, deadline.or_sooner(os::Deadline::after(pause.next())))) {
    if (deadline.passed()) return false;
  }
  return true;
}

std::string SwarmMail::line_for(const swarm::Member& member) {
  return concat(member.id, " (", name_of(member.state),
                "): ", utf8::one_line(member.task, max_task_cells_in_status));
}

std::unique_ptr<Attachment> attach_swarm_member(const RunContext& run) {
  return run.plan.options.session.member.empty() ? nullptr : std::make_unique<SwarmMember>(run);
}

}  // namespace zero::attach

#include <nlohmann/json.hpp>

#include "base/utf8.hpp"
#include "inspection.hpp"
#include "operand_input.hpp"
#include "sessions/verbs.hpp"
#include "swarm/roster.hpp"

namespace zero::cmd {
namespace {

constexpr size_t max_task_cells = 60;

// clang-format off
constexpr Option lead_option{"session", 's', "ID",   "the lead's session (default: the swarm that is running,\nor else the latest)", HintKind::sessions};
constexpr Option team_option{"team",    0,   "NAME", "only this team"};
constexpr Option swarm_status_options[]{lead_option, team_option, json_option};
constexpr Option inbox_options[]{lead_option, team_option, {"unread", 0, "", "only what its owner has not read"}, json_option};
constexpr Option send_options[]{lead_option, team_option, {"subject", 0, "TEXT", "a line above the message"}};
// clang-format on

/// A look at one swarm.
struct SwarmAccess : sessions::SessionAccess {
  SwarmAccess(const Arguments& given, const os::Environment& given_environment)
      : SessionAccess(given, given_environment), lead(find_lead()), directory(directory_of(lead)) {
    learn_secrets_of(lead);
  }

  Path directory_of(const session::Summary& session) const {
    return swarm::directory_in(store.directory_of(session.id));
  }
  std::string team() const {
    return swarm::clean_name(arguments.value("team").value_or(""), swarm::default_team);
  }

  session::Summary find_lead() const {
    if (const std::optional<std::string> name = arguments.value("session")) {
      session::Summary named = store.summarise(store.resolve(*name));
      if (!std::filesystem::exists(directory_of(named)))
        throw Error(Exit::usage, concat("the session ", named.id, " has no swarm"));
      return named;
    }
    std::optional<session::Summary> found;
    Strings running;
    store.visit([&](const session::Summary& session) {
      const bool is_running = session.status == "running";
      if ((found && !is_running) || !std::filesystem::exists(directory_of(session))) return true;
      if (is_running) running.push_back(session.id);
      found = session;
      return true;
    });
    if (running.size() > 1)
      throw Error(Exit::usage,
                  "several swarms are running; give --session with one of " + join(running, ", "));
    if (!found) throw Error(Exit::usage, "no session has a swarm");
    return *found;
  }

  session::Summary lead;
  Path directory;
};

Exit swarm_status(const Arguments& arguments, const os::Environment& environment) {
  const SwarmAccess access(arguments, environment);
  Json members = Json::array();
  std::vector<Strings> rows{{"MEMBER", "TEAM", "STATE", "UNREAD", "COST", "SESSION", "TASK"}};
  for (swarm::Member& member : swarm::read_roster(access.directory)) {
    if (arguments.has("team") && member.team != access.team()) continue;
    // It has ended with its lead, and goes on when that is resumed.
    if (access.lead.status != "running" && !member.has_ended()) member.state = swarm::Member::State::pending;
    const int64_t unread = swarm::Mailbox(access.directory, member.team, member.id).unread();
    members.emplace_back(member.to_json())["unread"] = unread;
    rows.push_back({member.id, member.team, std::string(name_of(member.state)), concat(unread),
                    member.cost ? member.cost->shown() : "-", member.session,
                    utf8::one_line(access.masker.mask(member.task), max_task_cells)});
  }
  access.report({{"sessionId", access.lead.id}, {"status", access.lead.status}, {"members", members}},
                concat("The lead is the session ", access.lead.id, " (", access.lead.status, ").\n",
                       masked_table(rows, access.masker)));
  return Exit::done;
}

Exit show_inbox(const Arguments& arguments, const os::Environment& environment) {
  const SwarmAccess access(arguments, environment);
  const std::string owner =
      swarm::addressee(arguments.operands().empty() ? "" : arguments.operands().front());
  Json messages = Json::array();
  std::string text;
  for (const swarm::Mail& mail :
       swarm::Mailbox(access.directory, access.team(), owner).peek(arguments.has("unread"))) {
    messages.push_back(mail.to_json());
    text += concat(mail.time.substr(0, 19), "Z ", mail.is_read ? "" : "(unread) ", mail.shown());
  }
  access.report({{"messages", messages}}, text);
  return Exit::done;
}

Exit send_mail(const Arguments& arguments, const os::Environment& environment) {
  const SwarmAccess access(arguments, environment);
  const Strings& operands = arguments.operands();
  const std::string to = swarm::addressee(operands.front());
  Strings names{swarm::lead_name, "all"};
  for (const swarm::Member& member : swarm::read_roster(access.directory)) {
    if (member.id == to && member.has_ended()) throw Error(concat(to, " has ended, and would not read it"));
    names.push_back(member.id);
  }
  if (std::ranges::count(names, to) == 0)
    throw Error(Exit::usage, concat("there is no member '", to, "'; there are ", join(names, ", ")));
  const std::string body = operands.size() > 1 ? join({operands.begin() + 1, operands.end()}, " ")
                                               : read_piped_text(swarm::Mail::max_body_size);
  access.print(
      swarm::post(access.directory, access.team(),
                  {swarm::person_name, to, access.masker.mask(arguments.value("subject").value_or("")),
                   access.masker.mask(body)}) +
      '\n');
  if (access.lead.status != "running")
    access.print_notes({"it is read once you run: zero exec --resume " + access.lead.id});
  return Exit::done;
}

constexpr Command swarm_verbs[]{
    {.name = "status",
     .summary = "list the members, and what each is doing",
     .syntax = {.usage = "swarm [status] [OPTION...]", .options = swarm_status_options},
     .run = swarm_status},
    {.name = "inbox",
     .summary = "print the mail of the lead or of a member, and leave it unread",
     .syntax = {.usage = "swarm inbox [NAME] [OPTION...]", .options = inbox_options, .operands = {0, 1}},
     .run = show_inbox},
    {.name = "send",
     .summary = "mail the lead (orchestrator), a member or all; without TEXT, stdin is the message",
     .syntax = {.usage = "swarm send NAME [TEXT...] [OPTION...]",
                .options = send_options,
                .operands = {1, SIZE_MAX}},
     .run = send_mail},
};

}  // namespace

extern const Command swarm_command{
    .name = "swarm",
    .summary = "look in on a team of agents, and speak to it",
    .syntax =
        {.description =
             R"(A run can lead a swarm: specialists that work side by side, mail each other and share its budget.
Ask for one in the prompt.)",
         .examples =
             R"(zero exec --auto low "with a swarm, port each module in src/ in a worktree of its own" &
zero swarm status
zero swarm send all "leave the vendored code alone"
zero swarm inbox)"},
    .verbs = swarm_verbs,
    .default_verb = "status",
};

}  // namespace zero::cmd

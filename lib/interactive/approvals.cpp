#include "interactive/approvals.hpp"

#include <nlohmann/json.hpp>

#include "base/encoding.hpp"
#include "base/utf8.hpp"
#include "session/recorder.hpp"
#include "tools/changes.hpp"
#include "tools/dialogue.hpp"
#include "undo/git_patch.hpp"

namespace zero::interactive {
namespace {

constexpr size_t max_scope_cells = 200;

std::string_view command_powers(Level level) {
  if (level == Level::read) return "change nothing";
  return level == Level::low ? "write the workspace" : "write the workspace and use the network";
}

std::string patch_for(const tools::FileChange& file, const mask::Masker& masker) {
  undo::Version before{file.original ? undo::FileState(file.original->status) : undo::FileState(),
                       file.old_content};
  undo::Version after{{}, file.content.value_or("")};
  if (file.content) after.state.kind = undo::FileState::Kind::file;
  after.state.mode = file.mode();
  return undo::git_patch(file.location.shown, before, after, masker).text;
}

void require_unchanged(const tools::FileChange& file, workspace::Workspace& workspace) {
  const std::optional<workspace::OpenFile> now = workspace.open_if_exists(file.location);
  const std::string& name = file.location.shown;
  if (now.has_value() != file.original.has_value() ||
      (now && os::read_at(now->fd, 0, file.old_content.size() + 1, name) != file.old_content))
    throw Error(name + " changed while the user was asked; read it again");
}

}  // namespace

void Approvals::adapt(std::vector<Tool>& tools) {
  std::erase_if(tools, [](const Tool& tool) { return tool.spec.name == "give_up"; });  // it can just say so
  if (!run_.plan.options.unsafe)
    let_commands_ask(*std::ranges::find(tools, "bash", [](const Tool& tool) { return tool.spec.name; }));

  std::vector<Tool> more{
      tools::update_plan_tool([this](const Json& plan) {
        channel_.tell("plan", {{"plan", plan}});
      }),
      tools::ask_user_tool([this](const Json& questions) { return ask("question", questions, ""); })};
  std::ranges::move(more, std::back_inserter(tools));
}

/// What a command will do can't be told from its text, so the model says what it needs. An approved command
/// gets a sandbox of its own, which ends with it.
void Approvals::let_commands_ask(Tool& bash) {
  if (run_.permissions.level() < Level::medium) {
    Json schema = json::parse(bash.spec.parameters);
    schema["properties"]["needs"] = {{"type", "string"}, {"enum", {"nothing", "write", "network"}}};
    bash.spec.parameters = json::dump(schema);
    bash.spec.description += concat(" It may ", command_powers(run_.permissions.level()),
                                    "; if it needs more, set needs, and the user is asked.");
  }
  bash.run = [this, usual = std::move(bash.run)](Json arguments) {
    arguments.erase("needs");
    if (!raised_level_) return usual(arguments);
    // A second sandbox would mistake a guarded file that a background process had planted for the user's, and
    // keep it.
    if (run_.permissions.level() > Level::read) processes_.end_all();
    return run_.shell.at_level(*raised_level_, [&] { return usual(arguments); });
  };
}

void Approvals::begin(session::Log* log) {
  log_ = log;
  run_.context.review_changes = [this](const auto& files) { review_changes(files); };
  if (!log) return;
  session::read_live_records(log->directory(), [&](const session::Record& record) {
    if (record.type == "user_reply" && json::text(record.payload, "decision") == "session")
      session_grants_.insert(json::text(record.payload, "grant"));
  });
}

bool Approvals::offers(const ToolSpec& tool) const {
  const std::optional<Refusal> refusal = run_.permissions.refusal_of(tool);
  return !refusal || refusal->needed_level();
}

void Approvals::admit(const ToolSpec& tool, const Json& arguments) const {
  if (!lack_of(tool, arguments)) run_.permissions.admit(tool, arguments);
}

/// The refusal that the user could lift, if there is one.
std::optional<Refusal> Approvals::lack_of(const ToolSpec& tool, const Json& arguments) const {
  try {
    run_.permissions.admit(tool, arguments);
  } catch (const Refusal& refusal) {
    if (refusal.needed_level()) return refusal;
  }
  return std::nullopt;
}

void Approvals::before_call(const std::string& id, const ToolSpec& tool, Json& arguments) {
  call_id_ = id;
  tool_ = tool;
  lack_to_write_.reset();
  raised_level_.reset();
  const std::optional<Refusal> lack = lack_of(tool, arguments);
  if (tool.name == "bash") {
    review_command(arguments, lack);
  } else if (tool.traits.stages_changes) {
    lack_to_write_ = lack;
  } else if (lack && tool.effect == SideEffect::shell) {
    const std::string call = concat(tool.name, " ", json::dump(arguments));
    require(*lack, {call, "this very call: " + call}, {{"args", arguments}});
  } else if (lack) {
    require(*lack, {tool.name, "any call of " + tool.name}, {{"args", arguments}});
  }
}

void Approvals::review_command(const Json& arguments, const std::optional<Refusal>& destructive) {
  const Level usual = run_.permissions.level();
  const std::string& needs = json::text(arguments, "needs");
  const Level wanted = needs == "network"                ? Level::medium
                       : needs == "write" || destructive ? Level::low
                                                         : usual;
  const bool raises = wanted > usual && !run_.plan.options.unsafe;
  if (!raises && !destructive) return;
  if (wanted > run_.plan.highest_level)
    throw Refusal(concat("this host's policy lets no command ", command_powers(wanted)));

  const Level level = raises ? wanted : usual;
  const std::string powers =
      run_.plan.options.unsafe ? "run with no sandbox" : std::string(command_powers(level));
  const std::string& command = json::text(arguments, "command");
  const Refusal lack(
      concat(destructive ? concat(destructive->what(), "; ") : "", "the command could ", powers),
      destructive ? destructive->flag() : flag_for(level));
  require(lack,
          {json::dump({command, json::text(arguments, "cwd"), powers, name_of(level)}),
           concat("this very command to ", powers, ": ", command)},
          {{"args", arguments}});
  if (raises) raised_level_ = level;
}

void Approvals::confirm(const std::string& reason, const Json& arguments) {
  const std::string call = concat(tool_.name, " ", json::dump(arguments));
  require(Refusal(reason), {reason + call, "this very call: " + call}, {{"args", arguments}});
}

void Approvals::review_changes(const std::vector<const tools::FileChange*>& files) {
  if (!lack_to_write_) return;
  std::string diff;
  for (const tools::FileChange* file : files) diff += patch_for(*file, run_.setup.masker);
  require(*lack_to_write_, {"the file tools", "any change by the file tools"}, {{"diff", diff}});
  for (const tools::FileChange* file : files) require_unchanged(*file, run_.context.workspace);
}

/// Throws a Refusal unless the user allows the call, or has already allowed calls like it.
void Approvals::require(const Refusal& lack, const Scope& scope, Json shown) {
  const Path& directory = run_.context.workspace.directory();
  const std::string grant = sha256_hex(concat(directory, '\0', scope.key));
  if (session_grants_.contains(grant) || grants_.has(grant)) return;

  const std::string words = utf8::one_line(run_.setup.masker.mask(scope.words), max_scope_cells);
  shown.update({{"name", tool_.name},
                {"action", "prompt"},
                {"sideEffect", name_of(tool_.effect)},
                {"reason", lack.what()},
                {"needs", lack.flag()},
                {"scope", words}});
  const Json reply = ask("permission_request", std::move(shown), grant);
  if (reply.is_null()) throw Refusal(lack);
  const std::string& decision = json::text(reply, "decision");
  const std::string& reason = json::text(reply, "reason");
  if (decision == "deny")
    throw Refusal(Refusal::Cause::user_answer,
                  concat("the user said no", reason.empty() ? "" : ": ", reason));
  if (decision == "session") session_grants_.insert(grant);
  if (decision == "always") grants_.add({grant, directory, tool_.name, words, os::rfc3339(os::now())});
  channel_.tell("permission_decision", {{"id", call_id_},
                                        {"name", tool_.name},
                                        {"action", "allow"},
                                        {"permissionGranted", true},
                                        {"sideEffect", name_of(tool_.effect)},
                                        {"decision", decision}});
}

/// The record also tells undo that changes made meanwhile were not the run's, so a cancelled request leaves
/// one too.
Json Approvals::ask(std::string_view type, Json request, const std::string& grant) {
  const auto record = [&](const std::string& decision) {
    Json payload{{"toolCallId", call_id_}};
    if (!decision.empty()) payload.update({{"decision", decision}, {"grant", grant}});
    if (log_) session::record_or_stop([&] { log_->append("user_reply", std::move(payload)); });
  };
  request["id"] = call_id_;
  Json reply;
  try {
    reply = channel_.ask(type, std::move(request));
  } catch (const Stop&) {
    record("");
    throw;
  }
  record(json::text(reply, "decision"));
  return reply;
}

}  // namespace zero::interactive

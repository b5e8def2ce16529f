#include "attach/mcp_attachment.hpp"

#include <algorithm>

#include "config/hook_scripts.hpp"
#include "mcp/group.hpp"
#include "mcp/tools.hpp"
#include "os/wait.hpp"
#include "tools/spool.hpp"

namespace zero::attach {
namespace {

// Above either limit, schemas load on demand.
constexpr size_t most_listed_mcp_tools = 24;
constexpr size_t most_listed_mcp_bytes = 12 * KiB;

std::vector<Path> scripts_of_server(const mcp::Server& server, const setup::Setup& setup,
                                    const Path& workspace) {
  if (server.disabled || server.untrusted || server.transport != mcp::TransportKind::stdio) return {};
  mcp::Server usable;
  try {
    usable = resolved_server(server, setup);
  } catch (const Error&) {
    return {};  // reported if it is to be started
  }
  return config::scripts_run_by(usable.command, workspace / usable.directory, setup.directories.home);
}

class McpAttachment : public Attachment {
 public:
  McpAttachment(const std::vector<mcp::Server>& servers, const RunContext& run)
      : setup_(run.setup),
        context_(run.context),
        group_(
            to_start(servers, run),
            [&](const mcp::Server& server) {
              return mcp_client(server, setup_, context_.workspace.directory());
            },
            setup_.warn, true) {
    for (const mcp::ServerGroup::Member& member : group_.members()) {
      if (!member.failure) continue;
      setup_.warn(concat("going on without ", mcp::about(member.server, *member.failure).what()));
      absent_.push_back(member.server);
      briefing_ +=
          concat("\nThe MCP server ", member.server.name, " failed to start, so you lack its tools.");
    }
  }

  std::vector<Tool> tools() override {
    std::vector<Tool> all;
    Strings taken;
    for (const mcp::ServerGroup::Member& member : group_.members()) {
      if (member.failure) continue;
      for (Tool& tool : mcp::tools_for_model(*member.client, *member.tools, taken))
        all.push_back(fitted(std::move(tool), member.server));
    }
    if (are_many(all)) {
      for (Tool& tool : all) tool.spec.deferred = true;
    }
    return all;
  }

  bool may_lack_tool(const std::string& pattern) const override {
    return std::ranges::any_of(
        absent_, [&](const mcp::Server& server) { return mcp::may_name_tool_of(server, pattern); });
  }

  /// A server that dies is restarted from its script, so the script must stay guarded.
  std::vector<Path> unconfined_scripts() const override {
    std::vector<Path> scripts;
    for (const mcp::ServerGroup::Member& member : group_.members()) {
      std::ranges::move(scripts_of_server(member.server, setup_, context_.workspace.directory()),
                        std::back_inserter(scripts));
    }
    return scripts;
  }

  std::string briefing() const override { return briefing_; }

 private:
  std::vector<mcp::Server> to_start(const std::vector<mcp::Server>& servers, const RunContext& run) {
    std::vector<mcp::Server> wanted;
    for (const mcp::Server& server : servers) {
      const bool starts = !run.plan.serves_mcp && !server.disabled && is_wanted(server, run);
      (starts ? wanted : absent_).push_back(server);
    }
    return wanted;
  }

  bool is_wanted(const mcp::Server& server, const RunContext& run) {
    if (server.untrusted) {
      setup_.warn(concat("skipping the project's MCP server ", server.name,
                         ", since its config is not trusted; see zero trust"));
      return false;
    }
    const auto names_one = [&](const Strings& patterns) {
      return std::ranges::any_of(
          patterns, [&](const std::string& pattern) { return mcp::may_name_tool_of(server, pattern); });
    };
    const std::optional<Refusal> refusal =
        run.permissions.refusal_of({.name = mcp::tool_prefix(server), .effect = SideEffect::network});
    const bool may_ask = run.plan.options.input.interactive && refusal && !refusal->flag().empty();
    if (!refusal || may_ask || names_one(run.plan.options.allow) ||
        names_one(run.plan.enabled_tools.value_or(Strings())))
      return true;
    if (!refusal->flag().empty())
      briefing_ += concat("\nThe tools of the MCP server ", server.name,
                          " need the network permission, which you lack.");
    return server.required;
  }

  bool are_many(const std::vector<Tool>& tools) const {
    if (const std::optional<int64_t> threshold = setup_.settings.get<int64_t>("tools.deferThreshold"))
      return *threshold > 0 && tools.size() >= static_cast<size_t>(*threshold);
    size_t bytes = 0;
    for (const Tool& tool : tools) bytes += tool.spec.description.size() + tool.spec.parameters.size();
    return tools.size() > most_listed_mcp_tools || bytes > most_listed_mcp_bytes;
  }

  /// Masks what the server says of the tool, and keeps its results within bounds.
  Tool fitted(Tool tool, const mcp::Server& server) {
    tool.spec.description = quotation(setup_.masker.mask(tool.spec.description));
    tool.spec.parameters = setup_.masker.mask(tool.spec.parameters);
    tool.run = [this, &server, run = std::move(tool.run)](const Json& arguments) {
      // A client has one request under way at a time.
      os::wait_until([&] { return !busy_.contains(&server); });
      busy_.insert(&server);
      const std::shared_ptr<void> release(nullptr, [&](void*) { busy_.erase(&server); });
      try {
        ToolOutput output = run(arguments);
        ToolOutput excerpt = tools::output_within_bounds(context_, output.text);
        output.text = std::move(excerpt.text);
        output.truncated = excerpt.truncated;
        return output;
      } catch (const Error& error) {
        const Error named = mcp::about(server, error);
        if (!dynamic_cast<const mcp::RpcError*>(&error)) setup_.warn(named.what());
        throw Error(named);
      }
    };
    return tool;
  }

  const setup::Setup& setup_;
  tools::Context& context_;
  std::vector<mcp::Server> absent_;
  std::string briefing_;
  std::set<const mcp::Server*> busy_;
  mcp::ServerGroup group_;
};

}  // namespace

std::vector<mcp::Server> mcp_servers(const setup::Setup& setup) {
  return mcp::configured_servers(setup.settings, setup.directory, setup.trust, setup.warn);
}

mcp::Server resolved_server(const mcp::Server& server, const setup::Setup& setup) {
  if (server.untrusted)
    throw Error(Exit::setup, "it is the project's, whose config is not trusted; see zero trust");
  return mcp::resolved(server, server.of_project ? setup.environment_for_user_commands() : setup.environment,
                       setup.masker);
}

mcp::ClientContext mcp_host(const setup::Setup& setup, const Path& workspace) {
  return {setup.environment, setup.masker, workspace, setup.directories.data};
}

std::unique_ptr<mcp::Client> mcp_client(const mcp::Server& server, const setup::Setup& setup,
                                        const Path& workspace) {
  return std::make_unique<mcp::Client>(resolved_server(server, setup), mcp_host(setup, workspace));
}

std::unique_ptr<Attachment> attach_mcp(const RunContext& run) {
  const std::vector<mcp::Server> servers = mcp_servers(run.setup);
  // A server runs unconfined, so an agent that could rewrite its script would be out of its sandbox.
  workspace::Workspace& workspace = run.context.workspace;
  for (const mcp::Server& server : servers) {
    for (const Path& script : scripts_of_server(server, run.setup, workspace.directory()))
      workspace.guard(script);
  }
  return servers.empty() ? nullptr : std::make_unique<McpAttachment>(servers, run);
}

}  // namespace zero::attach

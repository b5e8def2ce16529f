#pragma once

#include <memory>
#include <vector>

#include "attach/attachment.hpp"
#include "mcp/client.hpp"

namespace zero::attach {

std::vector<mcp::Server> mcp_servers(const setup::Setup& setup);
/// Throws if the server can't be used as it is configured. A project's can't name our keys in its variables.
mcp::Server resolved_server(const mcp::Server& server, const setup::Setup& setup);
mcp::ClientContext mcp_host(const setup::Setup& setup, const Path& workspace);
/// Not yet connected.
std::unique_ptr<mcp::Client> mcp_client(const mcp::Server& server, const setup::Setup& setup,
                                        const Path& workspace);

/// Starts, side by side, the servers that are required or whose tools the run may use.
std::unique_ptr<Attachment> attach_mcp(const RunContext& run);

}  // namespace zero::attach

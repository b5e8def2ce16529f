#include "mcp/group.hpp"

#include <nlohmann/json.hpp>

#include <list>

#include "os/coroutine.hpp"

namespace zero::mcp {

ServerGroup::ServerGroup(const std::vector<Server>& servers, const Open& open, const config::Warn& warn,
                         bool heeds_required) {
  for (const Server& server : servers) members_.push_back({server});
  std::optional<Error> fatal;
  std::list<os::Coroutine> starts;
  for (Member& member : members_) {
    starts.emplace_back([&] {
      try {
        member.client = open(member.server);
        member.tools = std::make_shared<Json>(member.client->tools(warn));
      } catch (const Error& error) {
        member.client.reset();
        member.failure = error;
        if (heeds_required && member.server.required && !fatal)
          fatal.emplace(Exit::setup, concat("required ", about(member.server, error).what()));
      }
    });
  }
  for (const os::Coroutine& start : starts) {
    os::wait_until([&] { return fatal || start.has_ended(); },
                   os::Deadline::never());  // each has its own limit
    if (fatal) throw Error(*fatal);
    start.await_end(os::Deadline::never());
  }
}

ServerGroup::~ServerGroup() {
  try {
    std::list<os::Coroutine> closings;
    for (Member& member : members_) {
      if (member.client) closings.emplace_back([&] { member.client->close(); });
    }
    for (const os::Coroutine& closing : closings) closing.await_end(os::Deadline::never());
  } catch (const std::exception&) {
    // After a signal they are cut off instead.
  }
}

Error about(const Server& server, const Error& error) {
  return {error.exit(), concat("MCP server ", server.name, ": ", error.what())};
}

}  // namespace zero::mcp

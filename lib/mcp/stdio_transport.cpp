#include <algorithm>

#include "mcp/transport.hpp"
#include "os/coprocess.hpp"
#include "os/coroutine.hpp"

namespace zero::mcp {
namespace {

constexpr std::string_view inherited_variables = "PATH HOME USER LOGNAME SHELL TERM LANG LC_ALL TZ TMPDIR";
constexpr Duration time_to_exit = 500ms;
constexpr size_t quoted_error_lines = 8;

os::Program command_of(const Server& server, const ClientContext& host) {
  os::Program command{server.command, {}, host.workspace / server.directory};
  for (const std::string& name : split(inherited_variables, " ")) {
    if (const std::string value = host.environment.get(name); !value.empty())
      command.environment.set(name, value);
  }
  for (const auto& [name, value] : server.variables) command.environment.set(name, value);
  return command;
}

class StdioTransport : public Transport {
 public:
  explicit StdioTransport(const os::Program& command) : process_(command, max_message_size) {}

  void close() override {
    process_.close_input();
    reader_.await_end(os::Deadline::after(time_to_exit));
  }
  bool has_unread_input() const override { return process_.has_unread_input(); }

 private:
  void send(const Json& message, const net::Headers& /*headers*/) override {
    process_.send(json::dump(message) + '\n');
  }

  std::string last_errors_text() const override {
    Strings lines = split(process_.last_errors(), "\r\n");
    lines.erase(lines.begin(),
                lines.end() - static_cast<ptrdiff_t>(std::min(lines.size(), quoted_error_lines)));
    return lines.empty() ? "" : "; its stderr ends: " + quotation(join(lines, " | "));
  }

  void read_to_end() {
    try {
      while (const std::optional<std::string> line = process_.await_line()) receive(*line);
      lose(Error(Exit::setup, concat("it exited with status ", process_.finish())));
    } catch (const Error& error) {
      process_.finish();
      lose(error);
    }
  }

  os::Coprocess process_;
  os::Coroutine reader_{[this] { read_to_end(); }};
};

}  // namespace

std::unique_ptr<Transport> stdio_transport(const Server& server, const ClientContext& host) {
  try {
    return std::make_unique<StdioTransport>(command_of(server, host));
  } catch (const Error& error) {
    throw Error(Exit::setup, error.what());
  }
}

}  // namespace zero::mcp

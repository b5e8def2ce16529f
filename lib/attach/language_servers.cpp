#include "attach/language_servers.hpp"

#include "tools/seen_files.hpp"
#include "workspace/walk.hpp"

namespace zero::attach {
namespace {

constexpr Duration usual_server_timeout = 30s;
constexpr int64_t largest_served_file = 4 * MiB;

/// Its log would mix with its messages, and cargo would want to build in the workspace.
constexpr const char* server_launcher =
    R"(export CARGO_TARGET_DIR="$TMPDIR/lsp-target"; exec "$@" 2>/dev/null)";

}  // namespace

LanguageServers::Running* LanguageServers::server_for(const Path& file) {
  const std::optional<lsp::Server> server =
      run_.permissions.no_shell()
          ? std::nullopt
          : lsp::server_for(file, run_.setup.settings, run_.setup.environment.get("PATH"));
  if (!server) return nullptr;
  Running& running = servers_[server->command];
  running.server = *server;
  return &running;
}

void LanguageServers::use(Running& running, const std::function<void(os::Deadline)>& work) {
  const std::optional<std::string> configured = run_.setup.settings.get<std::string>("lsp.timeout");
  const Duration timeout = parse_duration(configured.value_or("")).value_or(usual_server_timeout);
  const auto launch = [&](os::OutputHandler on_output) {
    Strings command{"/bin/sh", "-c", server_launcher, "sh"};
    command.insert(command.end(), running.server.command.begin(), running.server.command.end());
    return run_.shell.start_reader(command, std::move(on_output));
  };
  try {
    if (!running.client) {
      running.client.emplace(launch, run_.context.workspace.directory(),
                             os::Deadline::after_unless_zero(timeout));
    }
    run_.shell.before_input("");
    work(os::Deadline::after_unless_zero(timeout));
  } catch (const lsp::ServerLost& loss) {
    running.fault = concat("the language server ", running.server.command.front(), " failed: ", loss.what());
    running.client.reset();
    run_.setup.warn(running.fault);
    throw Error(running.fault);
  }
}

void LanguageServers::catch_up(Running& running, const std::set<Path>& left_out) {
  if (!std::exchange(running.is_outdated, false)) return;
  workspace::Workspace& workspace = run_.context.workspace;
  std::map<Path, std::string> earlier = std::exchange(running.files, {});
  const bool is_first_look = earlier.empty();
  walk(workspace, workspace.locate(".", workspace::Access::read), {}, [&](const workspace::WalkEntry& entry) {
    const Path& file = entry.location.path;
    os::Stat status{};
    if (entry.type != os::EntryType::file || !running.server.serves(file) ||
        lstat(file.c_str(), &status) != 0)
      return true;
    const std::string& version = running.files[file] = tools::version_of(status);
    const auto known = earlier.extract(file);
    if (left_out.contains(file) || (known && known.mapped() == version)) return true;
    if (!is_first_look) running.client->note(file, known ? lsp::FileEvent::changed : lsp::FileEvent::created);
    if (running.client->has_content_for(file))
      running.client->set_content(file, content_of(file).value_or(""));
    return true;
  });
  for (const auto& [file, version] : earlier) running.client->note(file, lsp::FileEvent::deleted);
}

void LanguageServers::expire() {
  for (auto& [command, running] : servers_) running.is_outdated = true;
}

void LanguageServers::shut_down() {
  for (auto& [command, running] : std::exchange(servers_, {})) {
    if (running.client) running.client->shut_down();
  }
}

std::optional<std::string> LanguageServers::content_of(const Path& file) const {
  workspace::Workspace& workspace = run_.context.workspace;
  try {
    const workspace::OpenFile opened =
        workspace.open(workspace.locate(file.native(), workspace::Access::read));
    if (opened.status.st_size > largest_served_file) return std::nullopt;
    return os::read_at(opened.fd, 0, opened.status.st_size, file.native());
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace zero::attach

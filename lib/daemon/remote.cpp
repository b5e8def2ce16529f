#include "daemon/remote.hpp"

#include <nlohmann/json.hpp>

#include "base/encoding.hpp"
#include "os/wait.hpp"

namespace zero::daemon {
namespace {

constexpr Duration pause_before_refusal = 250ms;

Error not_allowed(const std::string& what, const std::string& flag) {
  return {Exit::blocked,
          concat("this server does not allow ", what, "; its operator would have to pass ", flag)};
}

/// The client is not told whether a directory that it may not use exists.
Path allowed_directory(const RemoteAccess& access, const Path& asked) {
  if (asked.empty() && access.directories.size() == 1) return access.directories.front();
  if (asked.empty()) throw Error(Exit::usage, "name a directory of the server's with --cwd, or give --link");
  std::error_code absent;
  Path real = asked.is_absolute() ? std::filesystem::canonical(asked, absent) : Path();
  const bool is_linked = !access.links.empty() && is_within(real, access.links) &&
                         !real.lexically_relative(access.links).native().starts_with('.');
  const auto holds_it = [&](const Path& directory) { return is_within(real, directory); };
  if (!is_linked && std::ranges::none_of(access.directories, holds_it))
    throw not_allowed(concat("the directory ", asked, ", or has none such"), "--allow-dir");
  return real;
}

}  // namespace

std::optional<RemoteAccess::Mode> RemoteAccess::admit(Channel& client) const {
  const Json greeting = client.read(time_to_greet).message();
  const std::string& mode = json::text(greeting, "mode");
  const int64_t version = json::count(greeting, "version");
  // The time that it takes to compare digests tells nothing about the token.
  const std::string_view fault = sha256(json::text(greeting, "token")) != sha256(token) ? "unauthorized"
                                 : version < min_version ? "unsupported protocol version"
                                 : !mode.empty() && !is_one_of(mode, "session bundle") ? "unsupported mode"
                                 : mode == "bundle" && links.empty() ? "bundle transfer not enabled"
                                                                     : "";
  if (fault.empty()) {
    client.send({{"ok", true}, {"version", std::min(version, protocol_version)}});
    return mode == "bundle" ? Mode::bundle : Mode::session;
  }
  os::sleep_for(pause_before_refusal);
  client.send({{"ok", false}, {"message", fault}});
  return std::nullopt;
}

void RemoteAccess::confine(Run& run) const {
  run.is_remote = true;
  run.directory = allowed_directory(*this, run.directory);
  Strings words = forced.words();
  for (const std::string& word : run.flags.words()) {
    const std::string name(cut(word, '=').first.substr(2));
    if (name != "auto" && !is_one_of(name, harmless_flags) && std::ranges::count(more_flags, name) == 0)
      throw not_allowed("--" + name, "--allow-flag " + name);
    if (forced.get(name)) throw Error(Exit::blocked, concat("this server sets --", name, " itself"));
    words.push_back(word);
  }
  const std::optional<Level> level = parse_level(run.flags.get("auto").value_or("read"));
  if (!level) throw Error(Exit::usage, concat("--auto takes ", any_level));
  if (*level > highest_level) throw not_allowed(concat("the level ", name_of(*level)), flag_for(*level));
  run.flags = child::Flags(words).set("auto", *level);
}

}  // namespace zero::daemon

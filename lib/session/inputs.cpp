#include "session/inputs.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "os/atomic_file.hpp"

namespace zero::session {
namespace {

constexpr int input_list_version = 1;
constexpr std::string_view input_directory_name = "input";

Path input_list_in(const Path& session) {
  return session / "inputs.json";
}

Json read_input_list(const Path& session) {
  const Path path = input_list_in(session);
  const std::optional<std::string> text = os::read_small_file(path, 16 * MiB);
  if (!text) return Json::array();
  const Json list = json::parse_or_null(*text);
  refuse_if_newer(path.native(), json::count(list, "version"), input_list_version);
  if (!json::member(list, "inputs").is_array())
    throw Error(concat(path, " is damaged; remove it to go on without the session's input"));
  return json::items(list, "inputs");
}

void write_input_list(const Path& session, const Json& inputs) {
  os::write_private_file(input_list_in(session),
                         json::dump({{"version", input_list_version}, {"inputs", inputs}}));
}

/// A link costs no space, but needs both names on one file system. A command could have swapped the source,
/// so it is opened without following a link.
void link_or_copy(const Path& from, const Path& to) {
  const os::Fd source(open(from.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  if (!source || !S_ISREG(os::status_of(source).st_mode)) throw SystemError(concat("cannot read ", from));
  const std::string opened = concat("/proc/self/fd/", source.get());
  if (linkat(AT_FDCWD, opened.c_str(), AT_FDCWD, to.c_str(), AT_SYMLINK_FOLLOW) == 0) {
    if (fsync(source.get()) != 0) throw SystemError(concat("cannot write ", to));
    return os::sync_directory(AT_FDCWD, to.parent_path());
  }
  os::AtomicFile copy(os::Fd(open(to.parent_path().c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)), to.filename(),
                      "", S_IRUSR | S_IWUSR);
  std::string buffer(256 * KiB, '\0');
  for (std::string_view piece; !(piece = os::read_some(source.get(), buffer, from.native())).empty();)
    copy.append(piece);
  copy.commit();
}

bool is_input_there(const Path& path) {
  return access(path.c_str(), F_OK) == 0;
}

}  // namespace

Path input_directory(const Path& session) {
  os::make_private_directory(session / input_directory_name);
  return std::filesystem::canonical(session / input_directory_name);
}

Path keep_input(const Path& session, const Path& file, bool is_untrusted) {
  Path kept = input_directory(session) / file.filename();
  link_or_copy(file, kept);
  unlink(file.c_str());
  Json inputs = read_input_list(session);
  inputs.push_back({{"path", kept.native()}, {"untrusted", is_untrusted}});
  write_input_list(session, inputs);
  return kept;
}

std::vector<KeptInput> kept_inputs(const Path& session) {
  std::vector<KeptInput> inputs;
  for (const Json& entry : read_input_list(session)) {
    const Path named = json::text(entry, "path");
    const Path own = std::filesystem::weakly_canonical(session / input_directory_name / named.filename());
    if (!is_input_there(own)) continue;
    // The run may read the whole directory, so a list that came from elsewhere must not be able to name any.
    std::error_code absent;
    const bool is_still_there = named.parent_path().filename() == input_directory_name &&
                                is_within(std::filesystem::canonical(named, absent),
                                          std::filesystem::canonical(session.parent_path()));
    inputs.push_back(
        {named, is_still_there ? std::filesystem::canonical(named) : own, json::flag(entry, "untrusted")});
  }
  return inputs;
}

void copy_inputs(const Path& parent, const Path& fork) {
  const std::vector<KeptInput> inputs = kept_inputs(parent);
  if (inputs.empty()) return;
  for (const KeptInput& input : inputs)
    link_or_copy(input.path, input_directory(fork) / input.path.filename());
  write_input_list(fork, read_input_list(parent));
}

}  // namespace zero::session

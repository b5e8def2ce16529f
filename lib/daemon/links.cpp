#include "daemon/links.hpp"

#include <fcntl.h>

#include <nlohmann/json.hpp>

#include "base/encoding.hpp"
#include "daemon/places.hpp"
#include "os/atomic_file.hpp"
#include "os/coroutine.hpp"
#include "os/file.hpp"
#include "os/lock.hpp"
#include "os/temp_directory.hpp"
#include "setup/git.hpp"
#include "setup/options.hpp"

namespace zero::daemon {
namespace {

constexpr size_t max_bundle_size = 256 * MiB;
constexpr Duration time_for_git = 2min;
/// A bundle has this long to arrive, and a second more for each piece of the size below.
constexpr Duration time_for_upload = 30s;
constexpr size_t slowest_upload = 128 * KiB;

std::string git_output(const Strings& arguments, const Path& directory, const os::Environment& environment) {
  const os::Captured git = setup::run_git(arguments, directory, environment, time_for_git);
  if (git.status != 0) throw Error(Exit::usage, concat("git ", arguments.front(), " ", git.complaint()));
  return git.out;
}

void read_in_pieces(const Path& path, const std::function<void(std::string_view)>& take) {
  const os::Fd file = os::open_private_file(path, O_RDONLY);
  std::string buffer(512 * KiB, '\0');
  for (std::string_view piece; !(piece = os::read_some(file.get(), buffer, path.native())).empty();)
    take(piece);
}

/// Returns its digest.
std::string receive_bundle(Channel& client, size_t size, const Path& path) {
  const os::Fd file = os::open_private_file(path, O_WRONLY | O_TRUNC);
  Sha256 digest;
  const os::Coroutine transfer([&] {
    for (size_t left = size; left > 0;) {
      const Frame frame = client.read(time_to_transfer);
      if (frame.kind != Frame::Kind::data || frame.body.empty() || frame.body.size() > left)
        throw Error(Exit::usage, "the bundle does not have the size that was announced");
      os::write_all(file.get(), frame.body, path.native());
      digest.add(frame.body);
      left -= frame.body.size();
    }
  });
  if (!transfer.await_end(os::Deadline::after(time_for_upload + 1s * (size / slowest_upload))))
    throw Error(Exit::try_later, "the bundle took too long to arrive");
  return to_hex(digest.finish());
}

std::string refs_of(const Path& checkout, const os::Environment& environment) {
  return git_output({"show-ref", "--head"}, checkout, environment);
}

/// `linked` holds its refs as they were when it was made. An ignored file is work too, since no patch has it.
bool holds_work(const Path& checkout, const Path& linked, const os::Environment& environment) {
  // Without this, git would look for a repository above a directory that is none.
  if (!std::filesystem::exists(checkout / ".git")) return true;
  return refs_of(checkout, environment) != os::read_or_empty(linked) ||
         !git_output({"status", "--porcelain", "--ignored", "--ignore-submodules=dirty"}, checkout,
                     environment)
              .empty();
}

/// The staging directory goes whether or not the upload succeeds. One that a kill left goes with the next
/// upload.
struct Staging {
  explicit Staging(Path where) : path(std::move(where)) {
    os::remove_tree(AT_FDCWD, path.c_str());
    os::make_private_directory(path);
  }
  ~Staging() { os::remove_tree(AT_FDCWD, path.c_str()); }
  Path path;
};

Path unpack(Channel& client, const Path& links, const os::Environment& environment,
            const std::function<bool(const Path&)>& is_in_use) {
  const Json header = client.read(time_to_greet).message();
  const std::string& id = json::text(header, "link_id");
  const auto size = static_cast<size_t>(json::count(header, "size"));
  if (!is_name(id)) throw Error(Exit::usage, concat("a link's id is ", any_name));
  if (size == 0 || size > max_bundle_size) throw Error(Exit::usage, "a bundle has from 1 byte to 256 MiB");
  const std::optional<os::Lock> lock = os::Lock::try_take(links / concat(".", id, ".lock"));
  if (!lock) throw Error(Exit::try_later, concat("another upload of ", id, " is under way"));
  const Staging staging(links / concat(".", id, ".staging"));
  const std::string digest = receive_bundle(client, size, staging.path / "bundle");
  if (header.contains("sha256") && header["sha256"] != digest)
    throw Error("the bundle was damaged on its way");

  const Path fresh = staging.path / "checkout";
  git_output({"clone", "--quiet", "-c", "transfer.fsckObjects=true", "bundle", "checkout"}, staging.path,
             environment);
  const std::string refs = refs_of(fresh, environment);
  const Path linked = links / concat(".", id, ".refs");
  Path checkout = links / id;
  const bool replaces = std::filesystem::exists(checkout);
  if (replaces && !is_in_use(checkout) && !json::flag(header, "force") &&
      holds_work(checkout, linked, environment))
    throw Error(Exit::usage,
                concat(checkout, " holds changes; fetch them and pass --force, or choose another --id"));
  if (is_in_use(checkout)) throw Error(Exit::try_later, concat("a run in ", checkout, " has not ended"));
  if (renameat2(AT_FDCWD, fresh.c_str(), AT_FDCWD, checkout.c_str(), replaces ? RENAME_EXCHANGE : 0) != 0)
    throw SystemError(concat("cannot make ", checkout));
  os::write_private_file(linked, refs);
  return checkout;
}

}  // namespace

Link Link::read(const Path& file) {
  const std::string text = setup::read_option_file("the link", file, MiB);
  try {
    const Json object = json::parse(text, json::Comments::allowed);
    Link link{json::text(object, "address"),      json::text(object, "server_name"),
              json::text(object, "ca_cert_file"), json::text(object, "link_id"),
              json::text(object, "remote_path"),  json::text(object, "bundle_sha256")};
    if (link.address.empty() || link.remote_path.empty()) throw Error("it lacks address or remote_path");
    return link;
  } catch (const Error& error) {
    throw Error(Exit::usage, concat(file, " is not a link: ", error.what()));
  }
}

Json Link::to_json() const {
  Json object{{"address", address}, {"link_id", id}, {"remote_path", remote_path}, {"bundle_sha256", digest}};
  if (!server_name.empty()) object["server_name"] = server_name;
  if (!ca_file.empty()) object["ca_cert_file"] = ca_file;
  return object;
}

void upload(Link& link, const Path& repository, bool force, const os::Environment& environment,
            const std::function<Channel()>& connect, const std::function<void(const std::string&)>& warn) {
  os::TempDirectory temp(environment);
  const Path bundle = temp.path() / "bundle";
  if (trim(git_output({"rev-parse", "--is-shallow-repository"}, repository, environment)) == "true")
    throw Error(Exit::usage,
                concat(repository,
                       " is a shallow clone, of which git makes no whole bundle; run git fetch --unshallow"));
  git_output({"bundle", "create", "--quiet", bundle, "--all"}, repository, environment);
  const size_t size = std::filesystem::file_size(bundle);
  if (size > max_bundle_size)
    throw Error(Exit::usage, concat("the bundle has ", size / MiB, " MiB, and the limit is 256"));
  if (!setup::run_git({"status", "--porcelain"}, repository, environment, time_for_git).out.empty())
    warn("what is not committed stays behind");
  Sha256 digest;
  read_in_pieces(bundle, std::bind_front(&Sha256::add, &digest));
  link.digest = to_hex(digest.finish());

  Channel server = connect();
  server.send({{"link_id", link.id}, {"size", size}, {"sha256", link.digest}, {"force", force}});
  try {
    read_in_pieces(bundle, std::bind_front(&Channel::send_bytes, &server));
  } catch (const Error&) {
    // The server may have said why it hung up.
  }
  const Json reply = server.read(3 * time_for_git).message();
  if (!json::flag(reply, "ok")) throw error_in(reply);
  link.remote_path = json::text(reply, "path");
}

void receive_link(Channel& client, const Path& links, const os::Environment& environment,
                  const std::function<bool(const Path&)>& is_in_use) {
  try {
    client.send({{"ok", true}, {"path", unpack(client, links, environment, is_in_use)}});
  } catch (const Error& error) {
    client.send({{"ok", false}, {"message", error.what()}, {"exitCode", static_cast<int>(error.exit())}});
  }
}

}  // namespace zero::daemon

#include "workspace/git_objects.hpp"

#include <fcntl.h>
#include <mbedtls/md.h>
#include "base/encoding.hpp"
#include "base/error.hpp"
#include "os/file.hpp"
#include "workspace/git_layout.hpp"

namespace zero::workspace {
namespace {

constexpr Duration longest_git_run = 5min;
/// Not the user's PATH, which may hold a directory that the agent can write.
constexpr const char* system_path = "/usr/bin:/bin:/usr/local/bin";

}  // namespace

std::string git_object_id(std::string_view content, size_t hash_size) {
  const std::string object = concat("blob ", content.size(), '\0', content);
  std::string digest(hash_size, '\0');
  mbedtls_md(mbedtls_md_info_from_type(hash_size == sha1_size ? MBEDTLS_MD_SHA1 : MBEDTLS_MD_SHA256),
             reinterpret_cast<const unsigned char*>(object.data()), object.size(),
             reinterpret_cast<unsigned char*>(digest.data()));
  return to_hex(digest);
}

GitObjects::GitObjects(const Path& checkout, const Path& scratch) {
  const Path own = scratch / "git";
  const Path real = git_directory_of(checkout);
  std::error_code exists;
  std::filesystem::create_directories(own / "refs", exists);
  os::write_all(os::open_private_file(own / "HEAD", O_WRONLY | O_TRUNC).get(), "ref: refs/heads/none\n",
                own.native());
  for (const GitSetting& setting : settings_in(common_directory_of(real) / "config")) {
    if (setting.name == "extensions.objectformat" && setting.value == "sha256") hash_size_ = sha256_size;
  }
  if (hash_size_ == sha256_size)
    os::write_all(os::open_private_file(own / "config", O_WRONLY | O_TRUNC).get(),
                  "[core]\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = sha256\n", own.native());
  git_ = {{"git"},
          os::Environment({{"PATH", system_path},
                           {"GIT_DIR", own},
                           {"GIT_CONFIG_NOSYSTEM", "1"},
                           {"GIT_OBJECT_DIRECTORY", common_directory_of(real) / "objects"}}),
          own};
}

std::vector<int64_t> GitObjects::sizes(size_t count, const std::function<std::string(size_t)>& id_at) const {
  std::string input;
  input.reserve(count * 41);
  for (size_t i = 0; i < count; ++i) input.append(id_at(i)).push_back('\n');
  std::string lines;
  ask_git({"cat-file", "--buffer", "--batch-check=%(objectsize)"}, input,
          [&](std::string_view more) { lines += more; });
  std::vector<int64_t> sizes(count);
  std::string_view rest = std::string_view(lines).substr(0, lines.rfind('\n') + 1);
  for (int64_t& size : sizes) size = parse_count(chomp(take_line(rest))).value_or(-1);
  return sizes;
}

void GitObjects::read(const Strings& ids, const std::function<void(std::string_view)>& take) const {
  const std::string input = ids.empty() ? "" : join(ids, "\n") + '\n';
  std::string pending;
  // An object is its size on a line, its bytes and a line end. For a missing one there is a line of words.
  ask_git({"cat-file", "--buffer", "--batch=%(objectsize)"}, input, [&](std::string_view more) {
    std::string_view rest = pending.append(more);
    for (size_t header; (header = rest.find('\n')) != npos;) {
      const std::optional<int64_t> size = parse_count(rest.substr(0, header));
      const size_t whole = header + 1 + (size ? *size + 1 : 0);
      if (rest.size() < whole) break;
      if (size) take(rest.substr(header + 1, *size));
      rest.remove_prefix(whole);
    }
    pending.erase(0, pending.size() - rest.size());
  });
}

void GitObjects::ask_git(const Strings& arguments, std::string_view input,
                         const os::OutputHandler& take) const {
  if (input.empty()) return;
  os::Program command = git_;
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  bool started = false;
  const auto pass_on = [&](std::string_view bytes) {
    started = true;
    take(bytes);
  };
  try {
    os::run(command, {input, pass_on, [](std::string_view) {}, os::Deadline::after(longest_git_run)});
  } catch (const Error&) {
    if (started) throw;
  }
}

}  // namespace zero::workspace

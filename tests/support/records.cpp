#include "support/records.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include "base/encoding.hpp"
#include "base/error.hpp"
#include "os/file.hpp"
#include "support/paths.hpp"

namespace zero::test {
namespace {

Path data_of(const Scratch& scratch) {
  return scratch.home / ".local/share/zero";
}

std::string output_of(const Result& result) {
  if (result.status != 0) throw Error(concat("status ", result.status, ": ", result.err));
  return result.out;
}

}  // namespace

std::string priced_config(std::string_view more) {
  return concat(
      R"({"models": [{"id": "mock", "inputPrice": 1000, "cacheReadPrice": 100, "outputPrice": 2000}])",
      more.empty() ? "" : ", ", more, "}");
}

Path session_directory(const Scratch& scratch, std::string_view id) {
  return data_of(scratch) / "sessions" / id;
}

std::vector<Json> records_of(const Scratch& scratch, std::string_view id, std::string_view type) {
  return json_lines(scratch.read(session_directory(scratch, id) / "events.jsonl"), type);
}

std::vector<Json> ledger_of(const Scratch& scratch) {
  std::string lines;
  for (const os::DirectoryEntry& file : os::list_directory(data_of(scratch) / "usage")) {
    if (file.name.ends_with(".jsonl")) lines += scratch.read(data_of(scratch) / "usage" / file.name);
  }
  return json_lines(lines);
}

Json json_from(const Scratch& scratch, const Strings& arguments) {
  return json::parse(output_of(scratch.zero(arguments)));
}

void install_sample(const Scratch& scratch, std::string_view name) {
  const Path sample = source_directory() / "tests/samples" / name;
  for (const auto& file : std::filesystem::recursive_directory_iterator(sample)) {
    if (!file.is_regular_file()) continue;
    scratch.write(data_of(scratch) / file.path().lexically_relative(sample),
                  replace_all(scratch.read(file.path()), "/WORKSPACE", scratch.work.native()));
  }
}

void commit_all(const Scratch& scratch) {
  output_of(
      scratch.shell("git init -q -b main && git config user.name Tester && git config user.email "
                    "tester@example.org && git add -A && git commit -qm start"));
}

std::string tree_of(const Scratch& scratch) {
  Strings lines;
  for (auto file = std::filesystem::recursive_directory_iterator(scratch.work); file != decltype(file)();
       ++file) {
    if (file->path().filename() == ".git") {
      file.disable_recursion_pending();
      continue;
    }
    const std::string content = file->is_symlink()     ? "-> " + read_symlink(*file).native()
                                : file->is_directory() ? "/"
                                                       : sha256_hex(scratch.read(*file)).substr(0, 8);
    lines.push_back(concat(file->path().lexically_relative(scratch.work), " ",
                           static_cast<int>(file->symlink_status().permissions()), " ", content));
  }
  std::ranges::sort(lines);
  return join(lines, "\n");
}

}  // namespace zero::test

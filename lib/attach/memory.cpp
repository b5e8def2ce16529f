#include "attach/memory.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/json_lines.hpp"
#include "base/version.hpp"
#include "os/atomic_file.hpp"
#include "os/file.hpp"

namespace zero::attach {
namespace {

constexpr int64_t memory_version = 1;

}  // namespace

Memory Memory::read(const Path& file) {
  try {
    const std::string text = os::read_small_file(file, MiB).value_or("");
    if (trim(text).empty()) return {};
    const Json object = json::parse(text, json::Comments::allowed);
    // A file that was named by mistake must not be written over.
    if (json::count(object, "version") == 0) throw Error("it has no version, so zero did not write it");
    json::allow_only(object, {"version", "answer", "answeredAt", "note"});
    refuse_if_newer("it", json::count(object, "version"), memory_version);
    return {json::text(object, "answer"), json::text(object, "answeredAt"), json::text(object, "note")};
  } catch (const Error& error) {
    throw Error(Exit::usage, concat("--remember: ", file, ": ", error.what()));
  }
}

void Memory::write(const Path& file) const {
  os::write_private_file(file, json::pretty(to_json()) + '\n');
}

Json Memory::to_json() const {
  return {{"version", memory_version}, {"answer", answer}, {"answeredAt", answered_at}, {"note", note}};
}

std::string Memory::shown() const {
  Strings parts;
  if (!answer.empty())
    parts.push_back(concat("The last answer, of ", answered_at, ":\n", chomp(answer), "\n"));
  if (!note.empty()) parts.push_back(concat("The note:\n", chomp(note), "\n"));
  return join(parts, "\n");
}

}  // namespace zero::attach

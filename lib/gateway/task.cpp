#include "gateway/task.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/ascii.hpp"
#include "base/text.hpp"

namespace zero::gateway {
namespace {

/// In the order of a task file.
constexpr const char* field_names[]{"timestamp",   "priority",          "source",       "channel_id",
                                    "task",        "room_name",         "sender_name",  "reply_to_event",
                                    "thread_root", "source_message_id", "channel_kind", "user_id"};

/// A line break of any kind in a value would let it forge the next key.
std::string on_one_line(std::string value) {
  for (const char* ending : {"\r\n", "\xC2\x85", "\xE2\x80\xA8", "\xE2\x80\xA9"})
    value = replace_all(value, ending, " ");
  std::ranges::replace_if(
      value, [](unsigned char c) { return c < ' ' && c != '\t'; }, ' ');
  return value;
}

}  // namespace

Tier tier_named(std::string_view name) {
  return tier_names.parse(lowercase(trim(name))).value_or(Tier::guest);
}

bool is_valid_id(std::string_view id) {
  constexpr size_t longest = 64;
  const auto belongs = [](char c) { return ascii::is_alnum(c) || ascii::is_one_of(c, "._-"); };
  return !id.empty() && id.size() <= longest && id != "." && id != ".." && std::ranges::all_of(id, belongs);
}

std::string GatewayTask::as_file() const {
  std::string text = concat("id: ", id, "\n");
  for (const char* name : field_names) {
    if (fields.contains(name)) text += concat(name, ": ", on_one_line(fields.at(name)), "\n");
  }
  return concat(text, "access_tier: ", tier_names.of(tier), "\n");
}

std::optional<GatewayTask> read_task(const Json& served, const TaskPolicy& terms,
                                     const mask::Masker& masker) {
  GatewayTask task{json::text(served, "id"),
                   std::min(tier_named(json::text(served, "access_tier")), terms.cap)};
  if (!is_valid_id(task.id) || !masker.find(task.id).empty()) return std::nullopt;
  for (const char* name : field_names) {
    const Json& value = json::member(served, name);
    const std::string text = value.is_number() ? json::dump(value) : json::text(served, name);
    if (!text.empty()) task.fields[name] = masker.mask(text);
  }
  task.fields.emplace("source", terms.provider);
  return task;
}

}  // namespace zero::gateway

#include "gateway/reply.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace zero::gateway {
namespace {

/// The marker at the start of `text` that says not to show a reply, or "".
std::string_view skip_marker(std::string_view text) {
  for (const std::string_view marker : {"[no-send]", "[REPLIED]"}) {
    if (text.starts_with(marker)) return marker;
  }
  constexpr std::string_view opening = "[deduped:";
  const size_t end = text.find(']');
  if (!text.starts_with(opening) || end == npos) return "";
  return is_valid_id(trim(text.substr(opening.size(), end - opening.size()))) ? text.substr(0, end + 1) : "";
}

/// The gateway obeys these, so they would let anyone post in another room, or have a file sent.
bool redirects_or_attaches(std::string_view text) {
  std::string folded = lowercase(text);
  std::erase_if(folded, [](char c) { return c == ' ' || c == '\t'; });
  constexpr const char* markers[]{"[channel:", "[file:", "[send:", "[attach:"};
  return std::ranges::any_of(markers, [&](const char* marker) { return contains(folded, marker); });
}

}  // namespace

std::optional<TaskReply> reply_for(std::string_view result, Tier tier, const mask::Masker& masker) {
  const std::string whole = utf8::repair(utf8::without_bom(result));
  const std::string_view text = trim(whole);
  if (text.empty()) return std::nullopt;
  if (const std::string_view marker = skip_marker(text); !marker.empty())
    return TaskReply{masker.find(marker).empty() ? std::string(marker) : "[no-send]", true};
  if (tier != Tier::owner && (redirects_or_attaches(text) || !masker.find(text).empty())) {
    return TaskReply{.body = "The answer was withheld, since it held a secret, a redirect or an attachment.",
                     .withheld = true};
  }
  return TaskReply{masker.mask(text)};
}

}  // namespace zero::gateway

#include "chat/completion.hpp"

#include <algorithm>

#include "base/utf8.hpp"

namespace zero::chat {
namespace {

constexpr size_t max_names_read = 100'000;

}  // namespace

TabCompletion complete_from(std::string_view word, const Strings& candidates) {
  Strings matches;
  std::ranges::copy_if(candidates, std::back_inserter(matches),
                       [&](const std::string& one) { return one.starts_with(word); });
  if (matches.empty()) return {};
  std::ranges::sort(matches);
  const std::string& first = matches.front();
  if (matches.size() == 1) return {concat(first.substr(word.size()), first.ends_with('/') ? "" : " ")};
  const size_t shared =
      utf8::head(first, std::ranges::mismatch(first, matches.back()).in1 - first.begin()).size();
  if (shared > word.size()) return {first.substr(word.size(), shared - word.size())};
  return {"", std::move(matches)};
}

TabCompletion complete_path(std::string_view word, const Path& directory, const Path& home) {
  const std::string_view parent = word.substr(0, word.rfind('/') + 1);
  const std::string_view start = word.substr(parent.size());
  std::error_code unreadable;
  std::filesystem::directory_iterator entries(
      parent.starts_with("~/") ? home / parent.substr(2) : directory / parent, unreadable);
  Strings names;
  for (size_t read = 0; entries != end(entries) && read < max_names_read;
       entries.increment(unreadable), ++read) {
    const std::string name = entries->path().filename();
    if (!name.starts_with(start) || (start.empty() && name.starts_with('.')) || !utf8::is_valid(name))
      continue;
    names.push_back(entries->is_directory(unreadable) ? name + "/" : name);
  }
  return complete_from(start, names);
}

}  // namespace zero::chat

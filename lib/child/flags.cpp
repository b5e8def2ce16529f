#include "child/flags.hpp"

namespace zero::child {
namespace {

std::string_view name_in(std::string_view word) {
  return word.starts_with("--") ? cut(word.substr(2), '=').first : "";
}

}  // namespace

Flags& Flags::add_switch(std::string_view name) {
  words_.push_back(concat("--", name));
  return *this;
}

Flags& Flags::remove(std::string_view names) {
  std::erase_if(words_, [&](const std::string& word) { return is_one_of(name_in(word), names); });
  return *this;
}

std::optional<std::string> Flags::get(std::string_view name) const {
  for (const std::string& word : words_) {
    if (name_in(word) == name) return std::string(cut(word, '=').second);
  }
  return std::nullopt;
}

}  // namespace zero::child

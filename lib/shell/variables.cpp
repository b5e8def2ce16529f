#include "shell/variables.hpp"

#include <climits>

#include "base/text.hpp"
#include "shell/marks.hpp"

namespace zero::shell {

Variables::Scope::~Scope() {
  for (auto& replaced = variables_.replaced_; replaced.size() > start_; replaced.pop_back())
    variables_.values_[replaced.back().first] = std::move(replaced.back().second);
}

std::string Variables::get(const std::string& name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::string(mark::unknown) : found->second;
}

void Variables::set(const std::string& name, std::string_view value) {
  replaced_.emplace_back(name, get(name));
  values_[name] = value.size() > PATH_MAX ? mark::unknown : value;
}

void Variables::assign(std::string_view assignment) {
  const auto [target, value] = cut(assignment, '=');
  const std::string name(cut(target, '+').first);
  set(name, concat(target.ends_with('+') ? get(name) : "", value));
}

void Variables::set_arguments(std::span<const std::string> arguments) {
  for (size_t i = 0; i < 9; ++i) set(concat(i + 1), i < arguments.size() ? arguments[i] : mark::unknown);
  const Strings all(arguments.begin(), arguments.end());
  set("@", join(all, mark::next_word));
  set("*", join(all, " "));
}

}  // namespace zero::shell

#pragma once

#include <functional>
#include <span>
#include <string_view>

// Where on a command line programs take a password.
namespace zero::mask {

using CommandWords = std::span<const std::string_view>;
using TakeValue = std::function<void(std::string_view name, std::string_view value)>;

/// The name of a value that is a whole argument, such as a URL or an assignment, which may hold a secret.
constexpr std::string_view whole_argument = "argument";

/// Gives each value that may be a secret, with the name that tells. The values are views into `words`, in
/// which `|`, `&&` and the like part one command from the next.
void visit_argument_values(CommandWords words, const TakeValue& take);

}  // namespace zero::mask

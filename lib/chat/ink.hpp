#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"

// A row is one line of the screen: visible text, and no control sequence but the styles that paint() adds.
namespace zero::chat {

/// The parameters of an SGR sequence.
namespace ink {
constexpr std::string_view bold = "1";
constexpr std::string_view dim = "2";
constexpr std::string_view italic = "3";
constexpr std::string_view underline = "4";
constexpr std::string_view red = "31";
constexpr std::string_view green = "32";
constexpr std::string_view yellow = "33";
constexpr std::string_view cyan = "36";
}  // namespace ink

std::string paint(std::string_view text, std::string_view style);
std::string unpainted(std::string_view row);

/// One line that can neither drive a terminal nor hide or reorder a part of itself.
std::string visible(std::string_view text);
/// What a reader takes for one character each, such as a letter with its accents or a flag.
std::vector<std::string_view> clusters_of(std::string_view text);
/// Terminals differ over joined emoji, so this is the most that any would take.
size_t cells_of(std::string_view row);

}  // namespace zero::chat

#include "chat/keys.hpp"

#include <algorithm>
#include <bit>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace zero::chat {
namespace {

constexpr std::string_view paste_start = "\x1b[200~";
constexpr std::string_view paste_end = "\x1b[201~";

using Pressed = KeyPress::Kind;

// clang-format off
/// Each with its sequences, between spaces.
constexpr std::pair<Pressed, std::string_view> bindings[]{
  {Pressed::enter,          "\r"},
  {Pressed::tab,            "\t"},
  {Pressed::left,           "\002 \033[D \033OD"},
  {Pressed::right,          "\006 \033[C \033OC"},
  {Pressed::up,             "\020 \033[A \033OA"},
  {Pressed::down,           "\016 \033[B \033OB"},
  {Pressed::word_left,      "\033b \033[1;5D \033[1;3D"},
  {Pressed::word_right,     "\033f \033[1;5C \033[1;3C"},
  {Pressed::home,           "\001 \033[H \033OH \033[1~ \033[7~"},
  {Pressed::end,            "\005 \033[F \033OF \033[4~ \033[8~"},
  {Pressed::backspace,      "\177 \010"},
  {Pressed::erase,          "\033[3~"},
  {Pressed::erase_word,     "\027 \033\177"},
  {Pressed::erase_to_start, "\025"},
  {Pressed::erase_to_end,   "\013"},
  {Pressed::yank,           "\031"},
  {Pressed::interrupt,      "\003"},
  {Pressed::end_of_input,   "\004"},
  {Pressed::suspend,        "\032"},
  {Pressed::clear_screen,   "\014"},
};
// clang-format on

/// The size of the first key's sequence. It exceeds the input's size if the sequence is incomplete.
size_t key_size(std::string_view bytes) {
  if (bytes[0] != '\x1b') {
    const size_t size = std::clamp(std::countl_one(static_cast<unsigned char>(bytes[0])), 1, 4);
    for (size_t i = 1; i < std::min(size, bytes.size()); ++i) {
      if ((bytes[i] & 0xC0) != 0x80) return i;
    }
    return size;
  }
  if (bytes.size() < 2) return 2;
  if (bytes[1] == '\x1b' || bytes[1] == '\003' || (bytes[1] & 0x80) != 0) return 1;
  if (bytes[1] != '[') return bytes[1] == 'O' ? 3 : 2;
  return std::min(bytes.find_first_not_of("0123456789;:<=>?", 2), bytes.size()) + 1;
}

KeyPress key_of(std::string_view bytes) {
  if (bytes == "\n" || bytes == "\x1b\r") return {Pressed::text, "\n"};
  if (static_cast<unsigned char>(bytes[0]) >= ' ' && bytes[0] != '\177')
    return {Pressed::text, utf8::repair(bytes)};
  for (const auto& [kind, sequences] : bindings) {
    if (std::ranges::count(split(sequences, " "), bytes) > 0) return {kind};
  }
  return {Pressed::unknown};
}

}  // namespace

void KeyReader::feed(std::string_view bytes) {
  bytes_.erase(0, std::exchange(taken_, 0));
  bytes_ += bytes;
}

std::optional<KeyPress> KeyReader::next() {
  const std::string_view rest = std::string_view(bytes_).substr(taken_);
  if (rest.starts_with(paste_start)) return next_paste();
  const size_t size = rest.empty() ? 1 : key_size(rest);
  if (size > rest.size()) return std::nullopt;
  taken_ += size;
  return key_of(rest.substr(0, size));
}

std::optional<KeyPress> KeyReader::next_paste() {
  const std::string_view paste = std::string_view(bytes_).substr(taken_ + paste_start.size());
  const size_t end = paste.find(paste_end, searched_);
  searched_ = end == npos ? paste.size() - std::min(paste.size(), paste_end.size()) : 0;
  if (end == npos) return std::nullopt;
  taken_ += paste_start.size() + end + paste_end.size();
  return KeyPress{Pressed::text,
                  utf8::repair(replace_all(replace_all(paste.substr(0, end), "\r\n", "\n"), "\r", "\n"))};
}

void KeyReader::forget_lone_escape() {
  if (std::string_view(bytes_).substr(taken_) == "\x1b") ++taken_;
}

}  // namespace zero::chat

#pragma once

#include <string_view>

// What a value looks like.
namespace zero::mask {

/// A switch such as `true`, or a reference such as `${TOKEN}`: no secret, whatever its name.
bool is_no_value(std::string_view value);
/// Short, a plain word or a path: ordinary text may well hold it, so it is masked only beside its name.
bool is_commonplace(std::string_view value);
/// One long word of letters and digits, such as only a key generator makes.
bool is_opaque(std::string_view value);
size_t longest_alnum_run(std::string_view text);

/// False for plain prose, in which no secret file's value can be but a passphrase of plain words. That spares
/// a short question the search for such files.
bool may_hold_known_secret(std::string_view text);

}  // namespace zero::mask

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
/// Made of words, as `handleOAuth2Callback` and `release-2024` are.
bool is_made_of_words(std::string_view value);
bool is_path(std::string_view value);
/// What people write where a value is still to be filled in, such as `<token>` or `your-key-here`.
bool is_placeholder(std::string_view value);
/// Whether a value in a template seems to be a real credential that was left there.
bool looks_real(std::string_view value);
/// Whether `value` holds stand_in_value, as it is or in base64.
bool holds_stand_in(std::string_view value);
/// The same, or the placeholder.
bool holds_mask(std::string_view value);
size_t longest_alnum_run(std::string_view text);

/// False for plain prose, in which no secret file's value can be but a passphrase of plain words. That spares
/// a short question the search for such files. A long text is not examined, and gives true.
bool may_hold_known_secret(std::string_view text);

}  // namespace zero::mask

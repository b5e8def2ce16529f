#include "mask/names.hpp"

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "base/text.hpp"

namespace zero::mask {
namespace {

// Each list has a blank on both sides of every word.
constexpr std::string_view credential_words =
    "pass pw pat jwt creds credential credentials passcode sshpass dbpass bearer secrets passwords apikeys";
/// These are credentials only as the last word: COOKIE is one, COOKIE_SAMESITE is not.
constexpr std::string_view last_word_credentials = "auth authorization cookie salt pepper";
/// A name that ends in one of these tells something about a credential.
constexpr std::string_view describing_words =
    "file files path dir directory url uri endpoint host port domain id name names user username email sock"
    " type kind method mode format algorithm alg ttl timeout expiry expires expiration lifetime at seconds"
    " minutes hours days length len size limit count max min budget enabled disabled required header prefix"
    " env var command cmd helper provider store backend issuer audience scope region version arn policy"
    " rounds cost attempts function func fn handler callback class tag image sha commit digest fingerprint";
/// A name with one of these holds something that looks like a key and is none.
constexpr std::string_view public_words =
    "sha md commit digest checksum fingerprint public publishable gpg certificate";
/// These say the same only as the last word: BUILD_ID does, and BUILD_SIGNATURE doesn't.
constexpr std::string_view public_last_words =
    "rev revision ref hash integrity thumbprint tag image version release build branch function func fn"
    " handler class name id uuid guid pub cert ca host hostname bucket path dir file";
constexpr std::string_view harmless_keys =
    "public pub publishable primary foreign sort partition cache hash map host hot meta idempotency gpg "
    "config";
constexpr std::string_view secret_keys = "api access private signing encryption master license client";

/// "DB_PASSWORD_2" and "dbPassword" both give "db" and "password".
Strings words_of(std::string_view name) {
  Strings words;
  char previous = 0;
  for (const char c : name) {
    if (ascii::is_letter(c)) {
      if (!ascii::is_letter(previous) || (ascii::is_lower(previous) && ascii::is_upper(c)))
        words.emplace_back();
      words.back() += static_cast<char>(ascii::to_lower(c));
    }
    previous = c;
  }
  return words;
}

/// Also finds words that were run together, as in PGPASSWORD.
bool ends_in_credential(std::string_view word) {
  constexpr std::array endings{"password", "passwd",    "passphrase", "secret",     "token",
                               "apikey",   "accesskey", "secretkey",  "privatekey", "authkey"};
  return std::ranges::any_of(endings, [&](const char* ending) { return word.ends_with(ending); });
}

bool names_credential(const Strings& words, size_t index) {
  const std::string& word = words[index];
  const bool last = index + 1 == words.size();
  const auto follows = [&](std::string_view list) { return index > 0 && is_one_of(words[index - 1], list); };
  if (word == "key") return follows(secret_keys) || (last && !follows(harmless_keys));
  if (word == "keys" || word == "tokens") return follows(secret_keys);
  if (word == "pwd") return index > 0 && last && !follows(" old init original ");
  return ends_in_credential(word) || is_one_of(word, credential_words) ||
         (last && is_one_of(word, last_word_credentials));
}

}  // namespace

bool is_credential_name(std::string_view name) {
  const Strings words = words_of(name);
  for (size_t i = 0; i < words.size(); ++i) {
    if (names_credential(words, i)) return !is_one_of(words.back(), describing_words);
  }
  return false;
}

bool names_many_credentials(std::string_view name) {
  const Strings words = words_of(name);
  return !words.empty() && is_one_of(words.back(), "passwords secrets keys apikeys tokens") &&
         is_credential_name(name);
}

bool is_public_name(std::string_view name) {
  const Strings words = words_of(name);
  const auto is_public = [](const std::string& word) { return is_one_of(word, public_words); };
  return std::ranges::any_of(words, is_public) ||
         (!words.empty() && is_one_of(words.back(), public_last_words));
}

}  // namespace zero::mask

#pragma once

#include <string_view>

namespace zero::mask {

/// Whether a variable or setting of this name holds a credential: DB_PASSWORD and apiKey do, but not PWD,
/// MAX_TOKENS or TOKEN_URL. The test is narrow, since a wrong yes hides a value in all the text of a run.
bool is_credential_name(std::string_view name);
/// Whether all the values in a table of this name are credentials, as in `passwords: {alice: x}`.
bool names_many_credentials(std::string_view name);
/// Whether a long word of letters and digits is expected under this name, as under GIT_SHA or IMAGE_TAG.
bool is_public_name(std::string_view name);

}  // namespace zero::mask

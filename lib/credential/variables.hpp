#pragma once

#include "config/settings.hpp"
#include "os/environment.hpp"

// Which variables hold a credential, and which lead to one.
namespace zero::credential {

constexpr const char* token_variable = "REMOTE_TASK_TOKEN";
constexpr const char* old_token_variable = "AG2_REMOTE_TOKEN";
constexpr const char* token_file_variable = "REMOTE_TASK_TOKEN_FILE";
constexpr const char* device_file_variable = "AG2_DEVICE_ENV";
constexpr const char* channels_variable = "CLAUDE_CONFIG_DIR";
constexpr const char* channel_name_variable = "REMOTE_TASK_CHANNEL_DIR";
constexpr const char* url_variable = "REMOTE_TASK_URL";
constexpr const char* old_url_variable = "AG2_REMOTE_URL";
constexpr const char* daemon_token_variable = "ZERO_DAEMON_REMOTE_TOKEN";
constexpr const char* search_key_variable = "ZERO_WEBSEARCH_API_KEY";
constexpr const char* systemd_directory_variable = "CREDENTIALS_DIRECTORY";
constexpr const char* file_suffix = "_FILE";

/// These name files that hold a cloud's credentials.
constexpr std::string_view cloud_file_variables =
    "AWS_SHARED_CREDENTIALS_FILE AWS_WEB_IDENTITY_TOKEN_FILE AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE "
    "GOOGLE_APPLICATION_CREDENTIALS AZURE_FEDERATED_TOKEN_FILE";

/// Those of the catalog, and those that the settings name.
Strings key_variables(const config::Settings& settings);

/// `environment` less the gateway's token, and every variable that holds a provider's key or leads to one.
os::Environment without_keys(os::Environment environment, const config::Settings& settings);
/// For an agent that the bridge starts. It is still told where the token's files are, so that it guards them.
os::Environment without_token(os::Environment environment);

/// The variables of `environment` that say where credentials are but hold none, fit to be written in a unit.
os::Environment location_variables(const os::Environment& environment, const config::Settings& settings);

}  // namespace zero::credential

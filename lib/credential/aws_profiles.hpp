#pragma once

#include <map>
#include <string>
#include <string_view>

#include "config/settings.hpp"
#include "os/environment.hpp"

namespace zero::credential {

/// The sections of AWS's files by their headings, without a leading "profile ".
using AwsProfiles = std::map<std::string, config::TextMap>;

/// Adds the settings in `text`, over those that are there.
void parse_aws_profiles(std::string_view text, AwsProfiles& profiles);
/// ~/.aws/config and then ~/.aws/credentials, or the files that the variables name.
AwsProfiles read_aws_profiles(const os::Environment& environment);

}  // namespace zero::credential

#pragma once

#include "support/stage.hpp"

namespace zero::test {

/// The config of a model "mock" that costs $1 for 1,000 tokens in and $2 for 1,000 out, with `more` settings.
std::string priced_config(std::string_view more = "");

Path session_directory(const Scratch& scratch, std::string_view id);
/// A session's records; with `type`, only those.
std::vector<Json> records_of(const Scratch& scratch, std::string_view id, std::string_view type = "");
std::vector<Json> ledger_of(const Scratch& scratch);
/// What a command of zero prints, parsed. It must succeed.
Json json_from(const Scratch& scratch, const Strings& arguments);

/// Copies a directory of tests/samples into $DATA, with the workspace's path in place of "/WORKSPACE".
void install_sample(const Scratch& scratch, std::string_view name);
/// Makes the workspace a git checkout with all its files committed.
void commit_all(const Scratch& scratch);
/// A line for each name in the workspace, outside .git, with its kind, mode and content.
std::string tree_of(const Scratch& scratch);

}  // namespace zero::test

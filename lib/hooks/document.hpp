#pragma once

#include <string_view>

#include "hooks/hook.hpp"

// One hooks.json. Its "hooks" is a list of entries or, in the shared format, an object of events.
namespace zero::hooks {

constexpr int document_version = 1;

struct Document {
  Hooks hooks;
  bool enabled = true;
  Strings warnings;
};

bool is_blank(std::string_view text);
/// Throws an Error that names the line.
Json parse_text(std::string_view text);
/// Throws an Error that names the entry at fault: leaving one out would leave out a guard.
Document read_document(const Json& document, Scope scope);

/// A hook as an entry of the list.
Json entry_of(const Hook& hook);

}  // namespace zero::hooks

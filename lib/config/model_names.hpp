#pragma once

#include <string>
#include <string_view>

#include "config/catalog.hpp"

// What a model's name tells, however a cloud or a router spells it.
namespace zero::config {

/// As its maker spells it, without a date: "us.anthropic.claude-haiku-4-5-20251001-v1:0" and
/// "anthropic/claude-haiku-4.5" are both "claude-haiku-4-5".
std::string plain_name(std::string_view id);
/// The catalog's id for its maker. Empty for an unknown model, and for one with open weights, which anyone
/// may serve at any price.
std::string_view maker_of(std::string_view id);
/// Fills in what public catalogs don't tell, or tell wrongly.
void add_traits(ModelInfo& model);
/// The plain name or the family of the next model up from the same maker. Empty if there is none.
std::string stronger_than(std::string_view id);

}  // namespace zero::config

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "protocol/effort.hpp"
#include "protocol/tokens.hpp"

// The built-in providers and models. The config adds to both tables and overrides their rows.
namespace zero::config {

enum class WireFormat { chat, responses, messages, gemini };

std::string_view name_of(WireFormat format);
std::optional<WireFormat> parse_wire_format(std::string_view name);

struct CatalogProvider {
  std::string_view id;
  WireFormat format;
  std::string_view base_url;
  std::string_view key_variables;  ///< separated by spaces; none for a local server
  std::string_view default_model;
  /// Starts of the _API_KEY, _BASE_URL and _MODEL variables that set it up, separated by spaces.
  std::string_view variable_prefixes;
  std::string_view omit_fields;  ///< optional request fields that it is known to reject
  int64_t context_window = 0;    ///< of a model that the other table lacks, if not the usual guess
  bool only_when_named = false;  ///< not chosen just because its key variable is set
};

/// In the order in which they are chosen.
std::span<const CatalogProvider> catalog_providers();
const CatalogProvider* find_catalog_provider(std::string_view id);

struct ModelInfo {
  std::string id;
  std::string provider;        ///< its maker's id in the catalog, if known
  int64_t context_window = 0;  ///< 0 if unknown, as is the next
  int64_t max_output = 0;
  std::optional<Price> price;
  bool vision = true;
  Strings aliases;
  bool max_output_is_configured = false;  ///< and so is sent with every request
};

std::vector<ModelInfo> catalog_models();

/// The level closest to `effort` that the model takes; `effort` itself if its levels are not known.
Effort nearest_effort(const std::string& model, Effort effort);

}  // namespace zero::config

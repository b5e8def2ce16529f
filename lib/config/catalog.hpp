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

// The built-in providers, and what can be known of a model. The config adds to both, and overrides them.
namespace zero::config {

enum class WireFormat { chat, responses, messages, gemini };

std::string_view name_of(WireFormat format);
std::optional<WireFormat> parse_wire_format(std::string_view name);

/// A provider that serves several makers' models, and takes its own short-lived credentials.
enum class Cloud { none, aws, google, azure };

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
  Cloud cloud = Cloud::none;
};

/// In the order in which they are chosen.
std::span<const CatalogProvider> catalog_providers();
const CatalogProvider* find_catalog_provider(std::string_view id);

struct ModelInfo {
  std::string id;
  std::string provider;        ///< the catalog's id for the one whose figures these are, if any
  int64_t context_window = 0;  ///< 0 if unknown, as is the next
  int64_t max_output = 0;
  std::optional<Price> price;
  bool vision = true;
  std::vector<Effort> efforts;  ///< the levels that it takes; empty if they are not known
  bool has_flex = false;        ///< a slower tier at half the price
  bool takes_schema = false;    ///< its API holds the answer to a JSON Schema, and still lets it call tools
  Strings aliases;
  bool max_output_is_configured = false;  ///< and so is sent with every request

  /// The level closest to `effort` that it takes.
  Effort nearest_effort(Effort effort) const;
};

}  // namespace zero::config

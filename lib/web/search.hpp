#pragma once

#include <string>
#include <vector>

#include "base/text.hpp"
#include "os/environment.hpp"

namespace zero::web {

struct SearchQuery {
  std::string words;
  size_t limit;
  Strings domains;  ///< if there are any, only results from these and their subdomains
};

struct SearchResult {
  std::string title;
  std::string url;
  std::string snippet;
};

bool has_search_endpoint(const os::Environment& environment);

/// Asks the endpoint that the user configured, which may have any address.
std::vector<SearchResult> search(const SearchQuery& query, const os::Environment& environment);

}  // namespace zero::web

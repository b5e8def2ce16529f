#pragma once

#include <string>

#include "base/text.hpp"
#include "net/response.hpp"
#include "net/url.hpp"
#include "os/environment.hpp"

namespace zero::web {

constexpr size_t max_download_size = 2 * MiB;

struct Download {
  net::Url url;  ///< after redirects
  int status;
  std::string content_type;
  std::string body;
  bool is_cut;  ///< at max_download_size
};

struct AllowedHosts {
  /// HOST or HOST:PORT, with *. These may have any address; all other hosts must have only public ones.
  Strings allowed_hosts;
  Duration time = 30s;  ///< for all of a fetch
};

/// GETs a URL and follows its redirects. Each host's addresses are checked once, and those are dialled. If
/// the first host is not within reach, that is a Refusal; all else that goes wrong is an Error.
Download fetch(net::Url url, const AllowedHosts& reach, const os::Environment& environment);

/// The rest of a response from `url`.
Download download_of(const net::Url& url, net::Response& response);

}  // namespace zero::web

#pragma once

#include <functional>
#include <memory>

#include "grant/grants.hpp"
#include "net/request_reader.hpp"

// Passes HTTP/1.1 on a request at a time, so that each one's host can be checked, and a secret put into it.
namespace zero::egress {

/// Replaces texts by others of the same length, in a stream that arrives in pieces.
class Scrubber {
 public:
  void add(std::string from, std::string to);
  bool is_empty() const { return swaps_.empty(); }
  std::string whole(std::string text) const;
  /// Keeps back an end that may be the start of such a text. An empty piece flushes that.
  std::string feed(std::string_view piece);

 private:
  std::vector<std::pair<std::string, std::string>> swaps_;
  std::string held_;
};

/// Puts each secret in place of its stand-in, and tells `scrubber` how to undo that in the answer.
void inject(net::Headers& headers, const std::vector<const grant::Secret*>& secrets, Scrubber& scrubber);

/// The host that a request is for, normal. Nothing if it doesn't name exactly one, or asks for a tunnel or an
/// echo.
std::optional<std::string> host_of(const net::RequestHead& head);

void forward_request(const net::RequestHead& head, net::RequestReader& from, net::Stream& client,
                     net::Stream& upstream);
/// Returns whether `upstream` can carry another request.
bool forward_response(const net::RequestHead& request, net::Stream& upstream, net::Stream& client,
                      Scrubber& scrubber);
/// An answer of our own, after which the connection ends.
void refuse(net::Stream& client, int status, const std::string& reason);

}  // namespace zero::egress

#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "net/stream.hpp"

namespace zero::net {

using Headers = std::vector<std::pair<std::string, std::string>>;

/// An HTTP/1.1 response, read from its connection as the caller asks for it.
class Response {
 public:
  enum class Body { expected, none };

  /// Reads up to the end of the headers. `peer` is for messages.
  Response(Stream& stream, std::string peer, Duration timeout, Body body = Body::expected);
  ~Response();

  int status() const;
  /// `name` in lower case. Empty if absent.
  std::string header(std::string_view name) const;
  /// With their names in lower case.
  const Headers& headers() const;

  /// The next piece of the body, valid until the next call; empty at its end. A cut body is an Error.
  std::string_view read(Duration timeout);
  /// The start of the body, as much as can be had up to `limit`. For error pages, so it doesn't fail.
  std::string read_up_to(size_t limit, Duration timeout);
  /// Whether the whole response was read and the connection can carry another.
  bool leaves_connection_open() const;

 private:
  class Parser;
  void advance(Duration timeout);

  Stream& stream_;
  std::string peer_;
  std::unique_ptr<Parser> parser_;
  std::string unparsed_;
  std::string piece_;
};

}  // namespace zero::net

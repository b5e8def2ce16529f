#pragma once

#include <memory>
#include <optional>

#include "net/response.hpp"

namespace zero::net {

struct RequestHead {
  std::string method;
  std::string target;
  Headers headers;  ///< with their names as they came
  bool is_chunked;
};

/// Reads the HTTP/1.1 requests of a connection, one after another. What is malformed is an Error.
class RequestReader {
 public:
  explicit RequestReader(Stream& stream);
  ~RequestReader();

  /// Nothing once the client has closed. The body before it must have been read to its end.
  std::optional<RequestHead> next();
  /// The next piece of the body, valid until the next call; empty at its end.
  std::string_view read();

 private:
  struct Parser;
  /// Returns false at the end of the connection.
  bool advance();

  Stream& stream_;
  std::unique_ptr<Parser> parser_;
  std::string unparsed_;
  std::string piece_;
};

}  // namespace zero::net

#include "net/request_reader.hpp"

#include <boost/beast/http/buffer_body.hpp>
#include <boost/beast/http/parser.hpp>

#include <array>

#include "base/error.hpp"
#include "base/text.hpp"

namespace zero::net {

namespace beast_http = boost::beast::http;

struct RequestReader::Parser : beast_http::request_parser<beast_http::buffer_body> {
  static constexpr size_t largest_head = 128 * KiB;
};

RequestReader::RequestReader(Stream& stream) : stream_(stream) {}
RequestReader::~RequestReader() = default;

std::optional<RequestHead> RequestReader::next() {
  parser_ = std::make_unique<Parser>();
  parser_->header_limit(Parser::largest_head);
  parser_->body_limit(UINT64_MAX);
  while (!parser_->is_header_done()) {
    if (!advance()) return std::nullopt;
  }
  const auto& request = parser_->get();
  RequestHead head{request.method_string(), request.target(), {}, parser_->chunked()};
  for (const auto& field : request) head.headers.emplace_back(field.name_string(), field.value());
  return head;
}

std::string_view RequestReader::read() {
  piece_.resize(parser_->is_done() ? 0 : 32 * KiB);
  auto& body = parser_->get().body();
  body.data = piece_.data();
  body.size = piece_.size();
  while (!parser_->is_done() && body.size == piece_.size()) {
    if (!advance()) throw Error("the client left in mid-request");
  }
  return std::string_view(piece_).substr(0, piece_.size() - body.size);
}

bool RequestReader::advance() {
  boost::beast::error_code error;
  const size_t used = unparsed_.empty() ? 0 : parser_->put(boost::asio::buffer(unparsed_), error);
  unparsed_.erase(0, used);
  const bool is_sound =
      !error || error == beast_http::error::need_more || error == beast_http::error::need_buffer;
  if (!is_sound || unparsed_.size() > 2 * Parser::largest_head) throw Error("the request is not HTTP/1.1");
  if (used > 0) return true;
  std::array<char, 32 * KiB> buffer;
  const std::string_view bytes = stream_.read(buffer, 0ms);
  unparsed_ += bytes;
  return !bytes.empty();
}

}  // namespace zero::net

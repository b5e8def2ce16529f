#include "net/response.hpp"

#include <boost/beast/http/basic_parser.hpp>

#include <algorithm>
#include <array>
#include <span>

#include "base/error.hpp"
#include "base/text.hpp"

namespace zero::net {

namespace http = boost::beast::http;

namespace {

constexpr size_t header_limit = 128 * KiB;

/// Rewrites the head at the start of `bytes` as RFC 9112 wants it, since curl takes what Beast refuses.
/// Returns false if it has not all arrived.
bool tidy_head(std::string& bytes) {
  Strings lines;
  std::string_view rest = bytes;
  for (std::string_view line; (line = take_line(rest)).ends_with('\n') && !chomp(line).empty();)
    lines.emplace_back(chomp(line));
  if (lines.empty() || !(contains(bytes, "\n\n") || contains(bytes, "\n\r\n"))) return false;
  if (std::ranges::count(lines.front(), ' ') == 1) lines.front() += ' ';
  for (std::string& line : std::span(lines).subspan(1)) {
    const auto [name, value] = cut(line, ':');
    if (contains(line, ":") && name.starts_with(trim(name))) line = concat(trim(name), ":", value);
  }
  const auto is = [](std::string_view name) {
    return [name](const std::string& line) { return lowercase(line).starts_with(name); };
  };
  if (std::ranges::any_of(lines, is("transfer-encoding:"))) std::erase_if(lines, is("content-length:"));
  bytes = concat(join(lines, "\r\n"), "\r\n\r\n", rest);
  return true;
}

}  // namespace

/// Beast parses, and this class keeps what it finds. Few files include Beast, which is slow to compile.
class Response::Parser : public http::basic_parser<false> {
 public:
  explicit Parser(Body expected) {
    header_limit(net::header_limit);
    body_limit(UINT64_MAX);
    skip(expected == Body::none);
    eager(true);
  }

  int status = 0;
  Headers headers;
  std::string body;

 private:
  using Text = boost::beast::string_view;
  using Code = boost::beast::error_code;

  void on_response_impl(int code, Text /*reason*/, int /*version*/, Code& /*error*/) override {
    status = code;
  }
  void on_field_impl(http::field /*field*/, Text name, Text value, Code& /*error*/) override {
    headers.emplace_back(lowercase(name), value);
  }
  size_t on_body_impl(Text piece, Code& /*error*/) override {
    body.append(piece);
    return piece.size();
  }
  size_t on_chunk_body_impl(uint64_t /*left*/, Text piece, Code& error) override {
    return on_body_impl(piece, error);
  }

  void on_request_impl(http::verb /*verb*/, Text /*method*/, Text /*target*/, int /*version*/,
                       Code& /*error*/) override {}
  void on_header_impl(Code& /*error*/) override {}
  void on_body_init_impl(const boost::optional<uint64_t>& /*length*/, Code& /*error*/) override {}
  void on_chunk_header_impl(uint64_t /*size*/, Text /*extensions*/, Code& /*error*/) override {}
  void on_finish_impl(Code& /*error*/) override {}
};

Response::Response(Stream& stream, std::string peer, Duration timeout, Body body)
    : stream_(stream), peer_(std::move(peer)) {
  do {
    parser_ = std::make_unique<Parser>(body);
    while (!parser_->is_header_done()) advance(timeout);
  } while (status() / 100 == 1);
}

Response::~Response() = default;

int Response::status() const {
  return parser_->status;
}

std::string Response::header(std::string_view name) const {
  const auto found = std::ranges::find(parser_->headers, name, &Headers::value_type::first);
  return found == parser_->headers.end() ? "" : found->second;
}

const Headers& Response::headers() const {
  return parser_->headers;
}

/// Parses what is at hand or, if that is too little, reads more.
void Response::advance(Duration timeout) {
  // Beast would wait for the end of a head that some other protocol's greeting never has.
  if (status() == 0 && !std::string_view("HTTP/").starts_with(unparsed_.substr(0, 5)))
    throw Error(Exit::setup, peer_ + " does not answer in HTTP; check the URL");
  boost::beast::error_code error;
  const bool can_parse = parser_->is_header_done() ? !unparsed_.empty() : tidy_head(unparsed_);
  const size_t used = !can_parse ? 0 : parser_->put(boost::asio::buffer(unparsed_), error);
  unparsed_.erase(0, used);
  if ((error && error != http::error::need_more) || unparsed_.size() > 2 * header_limit) {
    if (parser_->is_header_done()) throw Error(Exit::try_later, concat(peer_, " sent a broken HTTP body"));
    throw Error(Exit::setup,
                concat(peer_, " does not answer in HTTP (", error.message(), "); check the URL"));
  }
  if (used > 0) return;

  std::array<char, 32 * KiB> buffer;
  const std::string_view bytes = stream_.read(buffer, timeout);
  unparsed_ += bytes;
  if (!bytes.empty()) return;
  if (!parser_->is_header_done())
    throw Error(Exit::try_later, peer_ + " closed the connection without an answer");
  parser_->put_eof(error);
  if (error) throw Error(Exit::try_later, peer_ + " closed the connection in mid-answer");
}

std::string_view Response::read(Duration timeout) {
  while (parser_->body.empty() && !parser_->is_done()) advance(timeout);
  piece_.clear();
  piece_.swap(parser_->body);
  return piece_;
}

std::string Response::read_up_to(size_t limit, Duration timeout) {
  std::string body;
  try {
    for (std::string_view piece; body.size() < limit && !(piece = read(timeout)).empty();) body += piece;
  } catch (const Error&) {
    // The status code already gives the main cause.
  }
  return body.substr(0, limit);
}

bool Response::leaves_connection_open() const {
  return parser_->is_done() && parser_->keep_alive() && unparsed_.empty();
}

}  // namespace zero::net

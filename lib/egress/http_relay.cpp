#include "egress/http_relay.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <nlohmann/json.hpp>

#include "base/compression.hpp"
#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/json.hpp"
#include "net/form.hpp"

namespace zero::egress {
namespace {

/// Servers store these or send them back, perhaps in another form, so a secret in one would come to light.
bool is_reflected(const std::string& header) {
  return is_one_of(header, "host user-agent referer origin range from via forwarded") ||
         header.starts_with("content-") || header.starts_with("accept") || header.starts_with("if-") ||
         header.starts_with("x-forwarded-") || header.ends_with("-id") || contains(header, "-meta-") ||
         header.starts_with("access-control-");
}

std::string chunk_of(std::string_view bytes) {
  std::array<char, 16> size{};
  const char* end = std::to_chars(size.begin(), size.end(), bytes.size(), 16).ptr;
  return concat(std::string_view(size.begin(), end), "\r\n", bytes, "\r\n");
}

std::string lines_of(const net::Headers& headers, std::string_view left_out) {
  std::string text;
  for (const auto& [name, value] : headers) {
    if (!is_one_of(lowercase(name), left_out)) text += concat(name, ": ", value, "\r\n");
  }
  return text;
}

Strings values_of(const net::Headers& headers, std::string_view wanted) {
  Strings values;
  for (const auto& [name, value] : headers) {
    if (lowercase(name) == wanted) values.push_back(value);
  }
  return values;
}

ptrdiff_t times_compressed(const net::Response& response) {
  return std::ranges::count_if(
      split(lowercase(join(values_of(response.headers(), "content-encoding"), ",")), ", "),
      [](const std::string& coding) { return is_one_of(coding, "gzip x-gzip deflate br zstd compress"); });
}

/// Some hosts compress although they were asked not to. Such a body can be checked only as a whole, and must
/// go on as it is, since a client may want the very bytes. Nothing if it holds a secret, or we can't tell.
std::optional<std::string> checked_compressed_body(net::Response& response, const Scrubber& scrubber) {
  constexpr size_t limit = 64 * MiB;
  std::string body;
  for (std::string_view piece; body.size() <= limit && !(piece = response.read(0ms)).empty();) body += piece;
  if (body.size() > limit || times_compressed(response) > 1) return std::nullopt;
  const std::optional<std::string> text = body.empty() ? "" : decompressed(body, limit);
  return text && scrubber.whole(*text) == *text ? std::optional(std::move(body)) : std::nullopt;
}

}  // namespace

void Scrubber::add(std::string from, std::string to) {
  if (std::ranges::count(swaps_, std::pair(from, to)) == 0)
    swaps_.emplace_back(std::move(from), std::move(to));
}

std::string Scrubber::whole(std::string text) const {
  for (const auto& [from, to] : swaps_) {
    for (char* at = text.data();
         (at = static_cast<char*>(memmem(at, text.data() + text.size() - at, from.data(), from.size())));)
      at = std::ranges::copy(to, at).out;
  }
  return text;
}

std::string Scrubber::feed(std::string_view piece) {
  std::string text = whole(std::exchange(held_, {}).append(piece));
  size_t kept = 0;
  for (const auto& [from, to] : swaps_) {
    for (size_t size = std::min(from.size() - 1, text.size()); size > kept && !piece.empty(); --size) {
      if (text.ends_with(std::string_view(from).substr(0, size))) kept = size;
    }
  }
  held_ = text.substr(text.size() - kept);
  text.resize(text.size() - kept);
  return text;
}

void inject(net::Headers& headers, const std::vector<const grant::Secret*>& secrets, Scrubber& scrubber) {
  constexpr std::string_view basic = "basic ";
  // A compressed answer would hide the secret from the scrubber.
  std::erase_if(headers,
                [](const auto& header) { return is_one_of(lowercase(header.first), "accept-encoding te"); });
  for (auto& [name, value] : headers) {
    if (is_reflected(lowercase(name))) continue;
    const std::optional<std::string> login =
        lowercase(value).starts_with(basic) ? from_base64(value.substr(basic.size())) : std::nullopt;
    std::string text = login.value_or(value);
    for (const grant::Secret* secret : secrets) text = replace_all(text, secret->stand_in, secret->value);
    if (login && text != *login) scrubber.add(to_base64(text), to_base64(*login));
    value = login ? "Basic " + to_base64(text) : text;
  }
  for (const grant::Secret* secret : secrets) {
    // A server that echoes it is likely to do so in JSON or in a URL.
    const std::string quoted = json::dump(secret->value);
    const std::string in_json = quoted.substr(1, quoted.size() - 2);
    const std::string in_url = net::percent_encode(secret->value);
    for (const std::string& form :
         {secret->value, in_json, replace_all(in_json, "/", "\\/"), in_url, replace_all(in_url, "%2F", "/")})
      scrubber.add(form, secret->stand_in + std::string(form.size() - secret->value.size(), '0'));
  }
  headers.emplace_back("Accept-Encoding", "identity");
}

std::optional<std::string> host_of(const net::RequestHead& head) {
  const Strings hosts = values_of(head.headers, "host");
  // A whole URL as the target would beat the header.
  const bool is_plain =
      head.target.starts_with('/') && !is_one_of(lowercase(head.method), "connect trace track");
  const auto parts =
      is_plain && hosts.size() == 1 ? grant::normal_host_and_port(hosts.front()) : std::nullopt;
  return parts ? std::optional(parts->first) : std::nullopt;
}

/// The body is framed anew, so that the server can't find another request in it than we did.
void forward_request(const net::RequestHead& head, net::RequestReader& from, net::Stream& client,
                     net::Stream& upstream) {
  if (!values_of(head.headers, "expect").empty()) client.write("HTTP/1.1 100 Continue\r\n\r\n", 0ms);
  upstream.write(concat(head.method, " ", head.target, " HTTP/1.1\r\n",
                        lines_of(head.headers, "expect upgrade transfer-encoding"),
                        head.is_chunked ? "Transfer-Encoding: chunked\r\n" : "", "\r\n"),
                 0ms);
  for (std::string_view piece; !(piece = from.read()).empty();)
    head.is_chunked ? upstream.write(chunk_of(piece), 0ms) : upstream.write(piece, 0ms);
  if (head.is_chunked) upstream.write(chunk_of(""), 0ms);
}

bool forward_response(const net::RequestHead& request, net::Stream& upstream, net::Stream& client,
                      Scrubber& scrubber) {
  using Body = net::Response::Body;
  net::Response response(upstream, "the host", 0ms, request.method == "HEAD" ? Body::none : Body::expected);
  const bool has_body = request.method != "HEAD" && response.status() != 204 && response.status() != 304;
  const bool is_chunked = has_body && response.header("content-length").empty();
  const std::optional<std::string> read_ahead =
      times_compressed(response) > 0 ? checked_compressed_body(response, scrubber) : "";
  if (!read_ahead) {
    refuse(client, 502,
           "zero: the host compressed its answer, and that holds the secret or can't be checked for it");
    return false;
  }
  client.write(scrubber.whole(concat("HTTP/1.1 ", response.status(), " \r\n",
                                     lines_of(response.headers(), "transfer-encoding"),
                                     is_chunked ? "transfer-encoding: chunked\r\n" : "", "\r\n")),
               0ms);
  const auto pass_on = [&](std::string_view piece) {
    if (const std::string text = scrubber.feed(piece); !text.empty())
      client.write(is_chunked ? chunk_of(text) : text, 0ms);
  };
  pass_on(*read_ahead);
  for (std::string_view piece; !(piece = response.read(0ms)).empty();) pass_on(piece);
  pass_on("");
  if (is_chunked) client.write(chunk_of(""), 0ms);
  return response.leaves_connection_open();
}

void refuse(net::Stream& client, int status, const std::string& reason) {
  client.write(
      concat("HTTP/1.1 ", status, " \r\nContent-Type: text/plain\r\nConnection: close\r\nContent-Length: ",
             reason.size() + 1, "\r\n\r\n", reason, "\n"),
      0ms);
}

}  // namespace zero::egress

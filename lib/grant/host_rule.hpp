#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace zero::grant {

/// A name in lower case and without a final dot, or an address in its usual spelling. Nothing for any other
/// text, which two programs might read differently.
std::optional<std::string> normal_host(std::string_view text);
/// The same for "HOST:PORT" or "[IPV6]:PORT", whose port may be left out, and is then 0.
std::optional<std::pair<std::string, uint16_t>> normal_host_and_port(std::string_view text);

/// "HOST[:PORT]". "*.example.com" means every name beneath that one, but not itself.
class HostRule {
 public:
  /// Throws an Error that says what is wrong with it.
  explicit HostRule(std::string text);

  const std::string& text() const { return text_; }
  uint16_t port() const { return port_; }
  /// `host` is normal. A `port` of 0 asks for any.
  bool matches(std::string_view host, uint16_t port) const;
  /// Whether it matches all that `other` does.
  bool covers(const HostRule& other) const;

 private:
  std::string text_;
  bool is_wildcard_;
  std::string host_;
  uint16_t port_ = 0;  ///< 0 for any
};

}  // namespace zero::grant

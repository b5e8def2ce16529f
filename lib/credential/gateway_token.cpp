#include "credential/gateway_token.hpp"

#include "base/error.hpp"
#include "config/load.hpp"
#include "credential/variables.hpp"

namespace zero::credential {
namespace {

/// The first address that there is, in the order of precedence.
std::optional<net::Url> address_for(const Candidate& token, const os::Environment& environment) {
  const std::pair<std::string, std::string> table[]{
      {url_variable, unquoted(environment.get(url_variable))},
      {old_url_variable, unquoted(environment.get(old_url_variable))},
      {token.source.label, split_token(token.value).url},
      {token.source.label, last_assigned(token.text, url_variable)},
      {token.source.label, last_assigned(token.text, old_url_variable)},
  };
  for (const auto& [label, text] : table) {
    if (text.empty()) continue;
    try {
      net::Url url = net::Url::parse(text);
      if (url.scheme != "http" && url.scheme != "https") throw Error("not an http:// or https:// URL");
      while (url.path.ends_with('/')) url.path.pop_back();
      return url;
    } catch (const Error& error) {
      throw Error(Exit::setup, concat("the gateway's address in ", label, " is ", error.what()));
    }
  }
  return std::nullopt;
}

Path channel_file(const os::Environment& environment) {
  const Path directory = environment.get(channels_variable);
  const std::string channel = environment.get(channel_name_variable);
  return directory.empty() ? directory
                           : directory / "channels" / (channel.empty() ? "ag2space" : channel) / ".env";
}

}  // namespace

Table token_table(const config::Settings& settings, const os::Environment& environment) {
  using enum CredentialSource::Kind;
  using enum CredentialSource::Need;
  const Strings names{token_variable, old_token_variable};
  const Path device = stored_token_file(environment);
  const bool device_named = !environment.get(device_file_variable).empty();
  const Path channel = channel_file(environment);
  const std::string vault = "gateway.tokenCommand";
  return {
      {variable, token_variable, token_variable},
      {.kind = variable,
       .label = old_token_variable,
       .where = old_token_variable,
       .warning = concat(old_token_variable, " is an old name; use ", token_variable)},
      {env_file, device_named ? device_file_variable : device, device, names, device_named ? readable : none},
      {env_file, channel, channel, names},
      {command, vault, settings.get<std::string>(vault).value_or(""), names, readable},
      {token_file, token_file_variable, environment.get(token_file_variable), names, readable},
  };
}

Path stored_token_file(const os::Environment& environment) {
  if (Path named = environment.get(device_file_variable); !named.empty()) return named;
  return config::user_file(environment, "gateway.env");
}

GatewayToken::GatewayToken(const Resolution& finding, const os::Environment& environment,
                           const config::Warn& warn) {
  finding.name_skipped(warn);
  const Candidate* winner = finding.winner();
  if (!winner)
    throw Error(Exit::setup, "there is no gateway token; store one with: zero credential set gateway");
  if (!winner->source.warning.empty()) warn(winner->source.warning);
  secret_ = split_token(winner->value).secret;
  source_ = winner->source.label;
  if (secret_.empty())
    throw Error(Exit::setup, concat("the token in ", source_, " has nothing after its address"));
  const std::optional<net::Url> url = address_for(*winner, environment);
  if (!url) {
    throw Error(Exit::setup,
                concat("the token in ", source_,
                       " names no gateway; give it as https://HOST/PATH|SECRET, or set ", url_variable));
  }
  url_ = *url;
  if (winner->source.is_file()) {
    file_text_ = winner->text;
    rotation_ = winner->source;
  }
  for (const Candidate& candidate : finding.candidates) {
    if (candidate.source.kind == CredentialSource::Kind::token_file) rotation_ = candidate.source;
  }
}

std::string GatewayToken::setting_beside(std::string_view name) const {
  return last_assigned(file_text_, name);
}

bool GatewayToken::rotate(const Readers& readers, mask::Masker& masker) {
  const Resolution finding = walk({rotation_.value()}, readers);
  finding.register_in(masker);
  const Candidate& fresh = finding.candidates.front();
  if (fresh.state == Candidate::State::refused) throw Error(fresh.problem);
  const std::string secret = split_token(fresh.value).secret;
  if (secret.empty()) throw Error(fresh.source.where + " holds no token");
  if (secret == secret_) return false;
  const std::optional<net::Url> named = address_for(fresh, os::Environment());
  if (named && named->shown() != url_.shown())
    throw Error(fresh.source.where + " names another gateway, which needs a restart");
  secret_ = secret;
  source_ = fresh.source.label;
  return true;
}

}  // namespace zero::credential

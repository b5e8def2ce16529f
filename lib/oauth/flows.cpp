#include "oauth/flows.hpp"

#include <nlohmann/json.hpp>

#include <array>

#include "base/encoding.hpp"
#include "base/quotation.hpp"
#include "os/fd.hpp"
#include "os/random.hpp"
#include "os/stdio.hpp"
#include "os/wait.hpp"

namespace zero::oauth {
namespace {

constexpr Duration time_to_log_in = 10min;
constexpr Duration poll_interval = 5s;

std::string code_in(net::Form answer, const Issuer& issuer) {
  // A malicious issuer could redirect the user to another, and then receive that issuer's code.
  if (!issuer.url.empty() && (issuer.names_itself || answer.contains("iss")) && answer["iss"] != issuer.url)
    throw Error(Exit::setup, concat("the answer to the login did not come from ", quotation(issuer.url)));
  if (answer["code"].empty())
    throw Error(Exit::setup, "the login was refused: " +
                                 quotation(concat(answer["error"], " ", answer["error_description"])));
  return answer["code"];
}

Duration seconds_at(const Json& object, std::string_view key, Duration otherwise) {
  return object.contains(key) ? std::chrono::seconds(std::clamp<int64_t>(json::count(object, key), 1, 3600))
                              : otherwise;
}

}  // namespace

BrowserVisit::BrowserVisit(uint16_t port)
    : state(os::random_hex(32)),
      verifier(os::random_hex(64)),
      server_({.port = port}, {}, [this](net::ServerExchange& visit) { greet(visit); }) {}

std::string BrowserVisit::await_code(const Issuer& issuer, net::Form fields, const Prompt& prompt) {
  fields.insert({{"code_challenge", to_base64url(sha256(verifier))}, {"code_challenge_method", "S256"}});
  const std::string& endpoint = issuer.authorization_endpoint;
  prompt(concat(endpoint, contains(endpoint, "?") ? "&" : "?", net::encode_form(fields)), "");
  const os::Deadline deadline = os::Deadline::after(time_to_log_in);
  while (!answer_) {
    if (os::wait_readable(input_, deadline, [this] { return answer_.has_value(); })) read_pasted();
    if (!answer_ && deadline.passed())
      throw Error(concat("nobody logged in within ", format_duration(time_to_log_in)));
  }
  return code_in(*answer_, issuer);
}

bool BrowserVisit::take(std::string_view address) {
  net::Form fields = net::decode_form(cut(cut(trim(address), '?').second, '#').first);
  if (fields["state"] != state) return false;
  answer_ = std::move(fields);
  return true;
}

void BrowserVisit::greet(net::ServerExchange& visit) {
  const bool ours = take(visit.target());
  visit.respond(ours ? 200 : 404, {{"Content-Type", "text/plain"}},
                ours ? "You can close this page, and go back to the terminal.\n" : "");
}

void BrowserVisit::read_pasted() {
  std::array<char, 4 * KiB> buffer;
  const std::string_view bytes = os::read_some(input_, buffer, "stdin");
  if (bytes.empty()) input_ = -1;
  pasted_.feed(bytes.empty() ? "\n" : bytes);
  while (const std::optional<std::string_view> line = pasted_.next()) {
    if (!trim(*line).empty() && !take(*line))
      os::print_note("That is not the address that this login ended at.");
  }
}

net::Form authorization_code_grant(BrowserVisit& visit, const Issuer& issuer, const Login& login,
                                   const Prompt& prompt) {
  const net::Form fields{{"response_type", "code"},
                         {"client_id", login.client_id},
                         {"redirect_uri", visit.redirect_url()},
                         {"scope", join(login.scopes, " ")},
                         {"resource", login.resource},
                         {"state", visit.state}};
  return {{"grant_type", "authorization_code"},
          {"code", visit.await_code(issuer, fields, prompt)},
          {"redirect_uri", visit.redirect_url()},
          {"code_verifier", visit.verifier}};
}

void log_in_by_device(Client& client, const Issuer& issuer, Login& login, const Prompt& prompt) {
  const Json device = client.post_form(issuer.device_endpoint, {{"client_id", login.client_id},
                                                                {"client_secret", login.client_secret},
                                                                {"scope", join(login.scopes, " ")}});
  // Google calls it a URL.
  const std::string page =
      json::text(device, device.contains("verification_uri") ? "verification_uri" : "verification_url");
  if (page.empty() || json::text(device, "device_code").empty())
    throw Error(Exit::setup, "its issuer gave no code for a device");
  prompt(quotation(page), quotation(json::text(device, "user_code")));
  const os::Deadline deadline = os::Deadline::after(seconds_at(device, "expires_in", time_to_log_in));
  for (Duration interval = seconds_at(device, "interval", poll_interval); !deadline.passed();) {
    os::sleep_for(interval);
    try {
      return client.obtain_tokens(login, login.client_secret,
                                  {{"grant_type", "urn:ietf:params:oauth:grant-type:device_code"},
                                   {"device_code", json::text(device, "device_code")}});
    } catch (const GrantRefused& refusal) {
      if (!is_one_of(refusal.code, "authorization_pending slow_down")) throw;
      if (refusal.code == "slow_down") interval += poll_interval;
    }
  }
  throw Error("nobody logged in before the code expired");
}

}  // namespace zero::oauth

#include "mcp/login.hpp"

#include <unistd.h>
#include <nlohmann/json.hpp>

#include <array>

#include "base/encoding.hpp"
#include "base/line_buffer.hpp"
#include "mcp/authorizer.hpp"
#include "mcp/client.hpp"
#include "mcp/oauth.hpp"
#include "net/http_server.hpp"
#include "os/random.hpp"
#include "os/stdio.hpp"

namespace zero::mcp {
namespace {

constexpr Duration time_to_log_in = 10min;

/// The server's response to a request with no token. Some servers allow that, and refuse only a tool call.
Challenge challenge_of(Server server, ClientContext host) {
  server.oauth.grant = OAuthGrant::when_asked;
  host.data.clear();
  Client client(server, host);
  try {
    client.tools([](const std::string&) {});
  } catch (const LoginNeeded& needed) {
    return needed.challenge;
  }
  client.close();
  return {};
}

std::string pkce_challenge(const std::string& verifier) {
  return replace_all(replace_all(replace_all(to_base64(sha256(verifier)), "+", "-"), "/", "_"), "=", "");
}

/// Waits for the browser to come back with our `state`.
class Callback {
 public:
  explicit Callback(uint16_t port)
      : server_({.port = port}, {}, [this](net::ServerExchange& visit) { greet(visit); }) {}

  const std::string state = os::random_hex(32);
  std::string url() const { return server_.origin() + "/callback"; }

  net::Form await() {
    const os::Deadline deadline = os::Deadline::after(time_to_log_in);
    while (!answer_) {
      if (os::wait_readable(input_, deadline, [this] { return answer_.has_value(); })) read_pasted();
      if (!answer_ && deadline.passed())
        throw Error(concat("nobody logged in within ", format_duration(time_to_log_in)));
    }
    return *answer_;
  }

 private:
  bool take(std::string_view address) {
    net::Form fields = net::decode_form(cut(cut(trim(address), '?').second, '#').first);
    if (fields["state"] != state) return false;
    answer_ = std::move(fields);
    return true;
  }

  void greet(net::ServerExchange& visit) {
    const bool ours = take(visit.target());
    visit.respond(ours ? 200 : 404, {{"Content-Type", "text/plain"}},
                  ours ? "You can close this page, and go back to the terminal.\n" : "");
  }

  void read_pasted() {
    std::array<char, 4 * KiB> buffer;
    const std::string_view bytes = os::read_some(input_, buffer, "stdin");
    if (bytes.empty()) input_ = -1;
    pasted_.feed(bytes.empty() ? "\n" : bytes);
    while (const std::optional<std::string_view> line = pasted_.next()) {
      if (!trim(*line).empty() && !take(*line))
        os::print_note("That is not the address that this login ended at.");
    }
  }

  int input_ = STDIN_FILENO;
  LineBuffer pasted_{64 * KiB};
  std::optional<net::Form> answer_;
  net::HttpServer server_;
};

std::string code_in(net::Form answer, const Authority& authority) {
  // A malicious issuer could redirect the user to another, and then receive that issuer's code.
  if (!authority.issuer.empty() && (authority.names_itself || answer.contains("iss")) &&
      answer["iss"] != authority.issuer)
    throw Error(Exit::setup,
                concat("the answer to the login did not come from ", quotation(authority.issuer)));
  if (answer["code"].empty())
    throw Error(Exit::setup, "the login was refused: " +
                                 quotation(concat(answer["error"], " ", answer["error_description"])));
  return answer["code"];
}

void carry_over(const Login& earlier, const Server& server, Login& login) {
  if (earlier.issuer == login.issuer) {
    login.scopes = scope_union(scope_union(login.scopes, earlier.scopes), earlier.wanted_scopes);
  } else if (!server.oauth.client_id.empty() && server.oauth.issuer.empty()) {
    throw Error(Exit::setup, concat("it has moved to the issuer ", quotation(login.issuer),
                                    "; if oauth.clientID is meant for that, log out first"));
  }
}

}  // namespace

void log_in(const Server& server, const ClientContext& host,
            const std::function<void(const std::string& url)>& show) {
  const LoginStore store(host.data, server.name);
  store.lock();  // fails now, not after the user's trouble, if the login can't be kept
  const Challenge challenge = challenge_of(server, host);
  OAuth oauth(server, host);
  const Authority authority = oauth.discover(challenge);
  if (!authority.has_pkce) {
    throw Error(Exit::setup,
                "its issuer does not announce PKCE with S256; if it has that, set the server's "
                "oauth.authorizationEndpoint and oauth.tokenEndpoint");
  }
  Callback callback(server.oauth.callback_port);
  Login login = oauth.new_login(authority, challenge, callback.url());
  if (const std::optional<Login> earlier = store.read(server.url)) carry_over(*earlier, server, login);
  if (authority.has_offline_access && !login.scopes.empty())
    login.scopes = scope_union(login.scopes, {"offline_access"});

  const std::string verifier = os::random_hex(64);
  show(concat(authority.authorization_endpoint, contains(authority.authorization_endpoint, "?") ? "&" : "?",
              net::encode_form({{"response_type", "code"},
                                {"client_id", login.client_id},
                                {"redirect_uri", callback.url()},
                                {"scope", join(login.scopes, " ")},
                                {"resource", login.resource},
                                {"state", callback.state},
                                {"code_challenge", pkce_challenge(verifier)},
                                {"code_challenge_method", "S256"}})));
  oauth.obtain_tokens(login, {{"grant_type", "authorization_code"},
                              {"code", code_in(callback.await(), authority)},
                              {"redirect_uri", callback.url()},
                              {"code_verifier", verifier}});
  const os::Lock lock = store.lock();
  store.write(login);
}

}  // namespace zero::mcp

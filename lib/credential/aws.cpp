#include <nlohmann/json.hpp>

#include "base/encoding.hpp"
#include "base/regex.hpp"
#include "config/directories.hpp"
#include "credential/aws_profiles.hpp"
#include "credential/cloud.hpp"
#include "credential/provider_key.hpp"
#include "credential/sigv4.hpp"
#include "net/http_server.hpp"
#include "os/file.hpp"

namespace zero::credential {
namespace {

constexpr int longest_role_chain = 8;

ProviderKey aws_key(std::string id, std::string secret, std::string session_token,
                    std::optional<os::Time> expiry = std::nullopt) {
  if (id.empty() || secret.empty()) throw Error(Exit::setup, "it lacks an access key's id or its secret");
  return {.value = std::move(secret),
          .kind = ProviderKey::Kind::aws,
          .aws_key_id = std::move(id),
          .aws_session_token = std::move(session_token),
          .expiry = expiry};
}

/// As a credential process, a container's agent and an instance give it.
ProviderKey aws_key_in(const Json& fields) {
  return aws_key(json::text(fields, "AccessKeyId"), json::text(fields, "SecretAccessKey"),
                 json::text(fields, fields.contains("Token") ? "Token" : "SessionToken"),
                 os::parse_rfc3339(json::text(fields, "Expiration")));
}

class AwsChain {
 public:
  AwsChain(std::string region, const os::Environment& environment)
      : region_(std::move(region)), environment_(environment), profiles_(read_aws_profiles(environment)) {}

  std::string variable(const std::string& name) const { return named_value(environment_, name); }
  std::string variable_or(const std::string& name, const std::string& otherwise) const {
    const std::string value = variable(name);
    return value.empty() ? otherwise : value;
  }
  std::string profile_name() const { return variable_or("AWS_PROFILE", "default"); }
  std::string setting(const std::string& profile, const std::string& key) const {
    const auto section = profiles_.find(profile);
    return section != profiles_.end() && section->second.contains(key) ? section->second.at(key) : "";
  }
  bool has_identity(const std::string& profile) const {
    return std::ranges::any_of(
        std::array{"aws_access_key_id", "role_arn", "credential_process", "sso_account_id"},
        [&](const char* key) { return !setting(profile, key).empty(); });
  }
  /// Any change to the files, or to the variables that a profile may draw on, makes it another identity.
  std::string profile_identity() const {
    return concat(json::dump(profiles_), variable("AWS_ACCESS_KEY_ID"), container_url(),
                  endpoint_of("STS", ""));
  }

  ProviderKey from_variables() const {
    return aws_key(variable("AWS_ACCESS_KEY_ID"), variable("AWS_SECRET_ACCESS_KEY"),
                   variable("AWS_SESSION_TOKEN"));
  }

  ProviderKey from_profile(const std::string& name, int depth = 0) const {
    const auto get = [&](const char* key) { return setting(name, key); };
    if (!has_identity(name))
      throw Error(Exit::setup, concat("AWS's files have no credentials for the profile ", name));
    // A profile that is a role's source stands for its own keys, if it has any.
    if (!get("role_arn").empty() && (depth == 0 || get("aws_access_key_id").empty()))
      return role_of(name, depth);
    if (!get("aws_access_key_id").empty())
      return aws_key(get("aws_access_key_id"), get("aws_secret_access_key"), get("aws_session_token"));
    if (get("credential_process").empty()) return from_sso(name);
    return aws_key_in(json::parse_or_null(
        host_readers(environment_, Commands::run).run_command(get("credential_process"))));
  }

  ProviderKey from_web_identity(const Path& token_file, const std::string& role,
                                const std::string& session) const {
    return ask_sts({{"Action", "AssumeRoleWithWebIdentity"},
                    {"RoleArn", role},
                    {"WebIdentityToken", read_named_file(token_file)}},
                   session, nullptr);
  }

  std::string container_url() const {
    const std::string path = variable("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI");
    return path.empty() ? variable("AWS_CONTAINER_CREDENTIALS_FULL_URI") : "http://169.254.170.2" + path;
  }

  ProviderKey from_container() const {
    const net::Url url = net::Url::parse(container_url());
    if (url.scheme != "https" && !net::is_loopback_host(url.host) &&
        !is_one_of(url.host, "169.254.170.2 169.254.170.23 fd00:ec2::23"))
      throw Error(Exit::setup, url.shown() + " is neither HTTPS nor a container's own agent");
    net::Headers headers;
    if (const std::string token = variable("AWS_CONTAINER_AUTHORIZATION_TOKEN"); !token.empty())
      headers.emplace_back("Authorization", token);
    return ask_metadata_service(
        [&](oauth::Client& client) { return aws_key_in(client.fetch("GET", container_url(), headers)); });
  }

  std::string instance_url() const {
    return oauth::without_final_slash(
        variable_or("AWS_EC2_METADATA_SERVICE_ENDPOINT", "http://169.254.169.254"));
  }

  ProviderKey from_instance() const {
    return ask_metadata_service([&](oauth::Client& client) {
      const net::Headers headers{
          {"x-aws-ec2-metadata-token", client.fetch_text("PUT", instance_url() + "/latest/api/token",
                                                         {{"x-aws-ec2-metadata-token-ttl-seconds", "60"}})}};
      const std::string roles = instance_url() + "/latest/meta-data/iam/security-credentials/";
      return aws_key_in(
          client.fetch("GET", concat(roles, trim(client.fetch_text("GET", roles, headers))), headers));
    });
  }

 private:
  std::string endpoint_of(const std::string& service, const std::string& usual) const {
    return oauth::without_final_slash(
        variable_or("AWS_ENDPOINT_URL_" + service, variable_or("AWS_ENDPOINT_URL", usual)));
  }

  ProviderKey role_of(const std::string& name, int depth) const {
    const auto get = [&](const char* key) { return setting(name, key); };
    if (!get("web_identity_token_file").empty())
      return from_web_identity(get("web_identity_token_file"), get("role_arn"), get("role_session_name"));
    if (!get("mfa_serial").empty())
      throw Error(Exit::setup, "its role wants an MFA code, and nobody is there to type one");
    if (depth == longest_role_chain) throw Error(Exit::setup, "its source_profile leads in a circle");
    const std::string origin = get("credential_source");
    const ProviderKey source = origin == "Environment"    ? from_variables()
                               : origin == "EcsContainer" ? from_container()
                               : origin == "Ec2InstanceMetadata"
                                   ? from_instance()
                                   : from_profile(get("source_profile"), depth + 1);
    return ask_sts({{"Action", "AssumeRole"},
                    {"RoleArn", get("role_arn")},
                    {"ExternalId", get("external_id")},
                    {"DurationSeconds", get("duration_seconds")}},
                   get("role_session_name"), &source);
  }

  ProviderKey ask_sts(net::Form form, const std::string& session, const ProviderKey* signer) const {
    form.insert({{"Version", "2011-06-15"}, {"RoleSessionName", session.empty() ? "zero" : session}});
    const std::string url = endpoint_of("STS", concat("https://sts.", region_, ".amazonaws.com")) + "/";
    const std::string body = net::encode_form(form);
    net::Request request{
        "POST", net::Url::parse(url), {{"Content-Type", "application/x-www-form-urlencoded"}}, body};
    if (signer) sign_for_aws(request, *signer, region_, "sts", os::now());
    const std::string xml = oauth::Client(environment_, oauth::Cleartext::loopback)
                                .fetch_text("POST", url, request.headers, body);
    const auto field = [&](std::string_view name) {
      return std::string(trim(Regex(concat("<", name, ">([^<]*)<")).capture(xml).value_or("")));
    };
    return aws_key(field("AccessKeyId"), field("SecretAccessKey"), field("SessionToken"),
                   os::parse_rfc3339(field("Expiration")));
  }

  /// With the token that `aws sso login` has left.
  ProviderKey from_sso(const std::string& name) const {
    const std::string session = setting(name, "sso_session");
    const std::string owner = session.empty() ? name : "sso-session " + session;
    const std::string file =
        to_hex(sha1(session.empty() ? setting(name, "sso_start_url") : session)) + ".json";
    const Json login = json::parse_or_null(
        os::read_or_empty(config::Directories(environment_).home / ".aws/sso/cache" / file));
    if (os::parse_rfc3339(json::text(login, "expiresAt")) <= os::now())
      throw Error(Exit::setup, "its login is missing or has expired; run aws sso login --profile " + name);
    const std::string url = concat(
        endpoint_of("SSO", concat("https://portal.sso.", setting(owner, "sso_region"), ".amazonaws.com")),
        "/federation/credentials?",
        net::encode_form({{"account_id", setting(name, "sso_account_id")},
                          {"role_name", setting(name, "sso_role_name")}}));
    const Json answer =
        oauth::Client(environment_, oauth::Cleartext::loopback)
            .fetch("GET", url, {{"x-amz-sso_bearer_token", json::text(login, "accessToken")}});
    const Json& role = json::member(answer, "roleCredentials");
    const Json& expiry = json::member(role, "expiration");
    return aws_key(
        json::text(role, "accessKeyId"), json::text(role, "secretAccessKey"),
        json::text(role, "sessionToken"),
        os::Time(Duration(expiry.is_number_unsigned() ? expiry.get<uint64_t>() % (1ULL << 42) : 0)));
  }

  std::string region_;
  const os::Environment& environment_;
  AwsProfiles profiles_;
};

}  // namespace

Table aws_sources(const std::string& region, const os::Environment& environment) {
  const auto chain = std::make_shared<const AwsChain>(region, environment);
  Table table{absent_issuer("AWS_ACCESS_KEY_ID")};
  if (!chain->variable("AWS_ACCESS_KEY_ID").empty())
    table.back().issue = [chain](const std::string&) { return chain->from_variables(); };
  const auto add = [&](const std::string& label, bool is_set_up, const std::string& identity,
                       FetchKey fetch) {
    table.push_back(is_set_up ? cached_issuer(label, identity, environment, std::move(fetch))
                              : absent_issuer(label));
  };
  // No other identity may stand in for a profile that the user named.
  const std::string profile = chain->profile_name();
  add("the AWS profile " + profile, profile != "default" || chain->has_identity(profile),
      chain->profile_identity(), [=] { return chain->from_profile(profile); });
  const std::string token_file = chain->variable("AWS_WEB_IDENTITY_TOKEN_FILE");
  const std::string role = chain->variable("AWS_ROLE_ARN");
  const std::string session = chain->variable("AWS_ROLE_SESSION_NAME");
  add("AWS_WEB_IDENTITY_TOKEN_FILE", !token_file.empty(), join({token_file, role, session}, " "),
      [=] { return chain->from_web_identity(token_file, role, session); });
  add("the container's role", !chain->container_url().empty(), chain->container_url(),
      [=] { return chain->from_container(); });
  add("the instance's role", lowercase(chain->variable("AWS_EC2_METADATA_DISABLED")) != "true",
      chain->instance_url(), [=] { return chain->from_instance(); });
  return table;
}

std::string aws_profile_region(const os::Environment& environment) {
  const AwsChain chain("", environment);
  return chain.setting(chain.profile_name(), "region");
}

}  // namespace zero::credential

// Bedrock, Vertex and Azure. Every endpoint, the metadata services too, is a server of the test's own.
#include <nlohmann/json.hpp>

#include "base/encoding.hpp"
#include "net/form.hpp"
#include "os/clock.hpp"
#include "support/check.hpp"
#include "support/model_frames.hpp"
#include "support/records.hpp"

namespace zero::test {
namespace {

/// Stands for all that hand out keys. The nth key that it gives is "issued-secret-n".
struct CloudStage : Scratch {
  explicit CloudStage(std::vector<Step> script = {says("ok")}) : model(std::move(script)) {
    for (const char* name :
         {"AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "GOOGLE_VERTEX_BASE_URL", "AZURE_OPENAI_ENDPOINT"})
      environment.set(name, model.http().url());
    for (const char* name : {"AWS_ENDPOINT_URL", "AWS_EC2_METADATA_SERVICE_ENDPOINT", "AZURE_AUTHORITY_HOST",
                             "AZURE_POD_IDENTITY_AUTHORITY_HOST"})
      environment.set(name, issuer.url());
    environment.set("GCE_METADATA_HOST", issuer.url().substr(std::size("http:/")));
  }

  Result ask(const std::string& provider, const std::string& id) const {
    return zero({"exec", "--provider", provider, "-m", id, "go"});
  }
  HttpRequest last() const { return model.http().requests().back(); }
  net::Form form(size_t request) const { return net::decode_form(issuer.requests().at(request).body); }

  void issue(const HttpRequest& request, HttpConnection& connection) {
    if (status != 200) return connection.respond(status);
    for (const auto& [ending, text] : {std::pair{"/api/token", "imds-session"},
                                       {"credentials/", "role"},
                                       {"project-id", "found-project"}}) {
      if (request.target.ends_with(ending)) return connection.respond(200, text);
    }
    const std::string secret = concat("issued-secret-", ++issued);
    const std::string expiry = os::rfc3339(os::now() + 1h);
    if (contains(request.body, "Action=AssumeRole")) {
      return connection.respond(
          200, concat("<Credentials><AccessKeyId>ID", issued.load(), "</AccessKeyId><SecretAccessKey>",
                      secret, "</SecretAccessKey><SessionToken>of-", secret, "</SessionToken><Expiration>",
                      expiry, "</Expiration></Credentials>"));
    }
    connection.respond(200, json::dump({{"access_token", secret},
                                        {"expires_in", 3600},
                                        {"accessToken", secret},
                                        {"expireTime", expiry},
                                        {"AccessKeyId", "ID"},
                                        {"SecretAccessKey", secret},
                                        {"Token", "of-" + secret},
                                        {"Expiration", expiry},
                                        {"roleCredentials",
                                         {{"accessKeyId", "ID"},
                                          {"secretAccessKey", secret},
                                          {"sessionToken", "of-" + secret},
                                          {"expiration", 4'000'000'000'000}}}}));
  }

  ModelServer model;
  std::atomic<int> issued = 0;
  std::atomic<int> status = 200;
  HttpServer issuer{std::bind_front(&CloudStage::issue, this)};
};

TEST_CASE("each cloud gets each maker's model at its own path, with its own header", "[cloud]") {
  const auto [provider, model, target, header] =
      GENERATE(table<std::string, std::string, std::string, std::string>({
          {"bedrock", "sonnet", "/anthropic/v1/messages", "x-api-key"},
          {"bedrock", "global.openai.gpt-5.6-luna", "/openai/v1/responses", "authorization"},
          {"bedrock", "qwen.qwen3-coder-next", "/openai/v1/chat/completions", "authorization"},
          {"azure", "gpt-6.2-sol", "/openai/v1/responses", "api-key"},
          {"azure", "my-claude", "/anthropic/v1/messages", "x-api-key"},
      }));
  CloudStage stage;
  stage.environment.set(provider == "azure" ? "AZURE_OPENAI_API_KEY" : "AWS_BEARER_TOKEN_BEDROCK",
                        "long-lived-key");
  REQUIRE_THAT(stage.ask(provider, model), Exits(0));
  CHECK(stage.last().target == target);
  CHECK_THAT(stage.last().header(header), Contains("long-lived-key"));
  CHECK(stage.issuer.requests().empty());
}

TEST_CASE("Bedrock's requests are signed by each source of AWS's chain", "[cloud]") {
  CloudStage stage;
  stage.write("token", "web-identity\n");
  stage.write(stage.home / ".aws/sso/cache" / (to_hex(sha1("corp")) + ".json"),
              R"({"accessToken": "sso", "expiresAt": "2100-01-01T00:00:00Z"})");
  stage.write(stage.home / ".aws/credentials",
              "[base]\r\naws_access_key_id = BASE # mine\r\naws_secret_access_key = base-secret\r\n");
  stage.write(stage.home / ".aws/config", R"([default]
region = eu-west-1
[profile role]
region = eu-west-1
role_arn = arn:aws:iam::1:role/r
source_profile = base
[profile process]
region = eu-west-1
credential_process = echo '{"AccessKeyId": "ID", "SecretAccessKey": "x-secret", "SessionToken": "of-issued-secret-1"}'
[profile sso]
region = eu-west-1
sso_session = corp
sso_account_id = 1
sso_role_name = r
)");
  const auto [variable, value, asked] = GENERATE(table<std::string, std::string, std::string>({
      {"AWS_PROFILE", "role", "Credential=BASE/"},
      {"AWS_PROFILE", "process", ""},
      {"AWS_PROFILE", "sso", "/federation/credentials?account_id=1&role_name=r"},
      {"AWS_WEB_IDENTITY_TOKEN_FILE", "token", "WebIdentityToken=web-identity"},
      {"AWS_CONTAINER_CREDENTIALS_FULL_URI", "/agent", "/agent"},
      {"AWS_ROLE_ARN", "unused", "/security-credentials/role"},
  }));
  stage.environment.set(variable, value.starts_with('/') ? stage.issuer.url() + value : value);
  REQUIRE_THAT(stage.ask("bedrock", "sonnet"), Exits(0));
  CHECK_THAT(stage.last().header("authorization"),
             Contains("AWS4-HMAC-SHA256") && Contains("/eu-west-1/bedrock/aws4_request"));
  CHECK(stage.last().header("x-amz-security-token") == "of-issued-secret-1");
  CHECK_THAT(sent(stage.model, 0, "/model"), Contains("global.anthropic.claude-sonnet-"));
  std::string seen;
  for (const HttpRequest& request : stage.issuer.requests())
    seen += request.target + request.body + request.header("authorization");
  CHECK_THAT(seen, Contains(asked));
}

TEST_CASE("no other identity stands in for an AWS profile that is broken", "[cloud]") {
  CloudStage stage;
  stage.write(stage.home / ".aws/config", "[profile loop]\nrole_arn = r\nsource_profile = loop\n");
  const auto [profile, complaint] = GENERATE(
      table<std::string, std::string>({{"loop", "circle"}, {"typo", "no credentials for the profile typo"}}));
  stage.environment.set("AWS_PROFILE", profile);
  const Result result = stage.ask("bedrock", "sonnet");
  CHECK_THAT(result, Exits(3));
  CHECK_THAT(result.err, Contains(complaint));
  CHECK(stage.issuer.requests().empty());
}

TEST_CASE("Vertex takes each kind of Google's credentials, and the project from there", "[cloud]") {
  CloudStage stage;
  const std::string url = stage.issuer.url();
  stage.write("subject", "vouched");
  REQUIRE_THAT(stage.shell("openssl genrsa -out rsa.pem 2048"), Exits(0));
  const std::vector<Json> files{{{"type", "service_account"},
                                 {"private_key", stage.read("rsa.pem")},
                                 {"token_uri", url},
                                 {"project_id", "found-project"}},
                                {{"type", "authorized_user"},
                                 {"refresh_token", "r"},
                                 {"token_uri", url},
                                 {"quota_project_id", "found-project"}},
                                {{"type", "external_account"},
                                 {"token_url", url},
                                 {"credential_source", {{"file", stage.work / "subject"}}},
                                 {"service_account_impersonation_url", url + "/as"},
                                 {"quota_project_id", "found-project"}},
                                nullptr};
  const Json& file = files.at(GENERATE(0, 1, 2, 3));
  if (!file.is_null())
    stage.write(stage.home / ".config/gcloud/application_default_credentials.json", json::dump(file));
  REQUIRE_THAT(stage.ask("vertex", "claude-sonnet-5-6"), Exits(0));
  CHECK(stage.last().target ==
        "/v1/projects/found-project/locations/global/publishers/anthropic/models/"
        "claude-sonnet-5-6:streamRawPredict");
  CHECK(stage.last().header("authorization") == concat("Bearer issued-secret-", stage.issued.load()));
  CHECK(sent(stage.model, 0, "/model") == "absent");
  REQUIRE_THAT(stage.zero({"exec", "--provider", "vertex", "--tier", "flex", "go"}), Exits(0));
  CHECK_THAT(stage.last().target, Contains("/publishers/google/models/gemini-"));
  CHECK(stage.last().header("x-vertex-ai-llm-shared-request-type") == "flex");
}

TEST_CASE("Azure takes an application's secret, a federated token or the managed identity", "[cloud]") {
  CloudStage stage;
  stage.write("federated", "vouched");
  const auto [variable, field, value] = GENERATE(table<std::string, std::string, std::string>(
      {{"AZURE_CLIENT_SECRET", "client_secret", "federated"},
       {"AZURE_FEDERATED_TOKEN_FILE", "client_assertion", "vouched"},
       {"OTHER", "grant_type", ""}}));
  stage.environment.set(variable, "federated");
  stage.environment.set("AZURE_TENANT_ID", "tenant");
  stage.environment.set("AZURE_CLIENT_ID", "client");
  REQUIRE_THAT(stage.ask("azure", "gpt-6.2-sol"), Exits(0));
  CHECK(stage.last().header("authorization") == "Bearer issued-secret-1");
  CHECK(stage.form(0)[field] == value);
}

TEST_CASE("a cloud's key is renewed after a 401, once, and never shown", "[cloud]") {
  const CloudStage stage(
      {fails(401), says("I was told issued-secret-2"), fails(401, "bad: issued-secret-2")});
  const Result result = stage.ask("azure", "gpt-6.2-sol");
  CHECK_THAT(result, Exits(0));
  CHECK(stage.last().header("authorization") == "Bearer issued-secret-2");
  const Result refused = stage.ask("azure", "gpt-6.2-sol");
  CHECK_THAT(refused, Exits(3));
  CHECK(stage.issued == 3);
  CHECK_THAT(result.out + refused.err, !Contains("issued-secret"));
}

TEST_CASE("32 runs at once renew an expiring key once, and keep it while its issuer is down", "[cloud]") {
  CloudStage stage;
  const std::string age =
      R"(sed -i -E 's/"renewAt":"20../"renewAt":"2000/' ~/.local/share/zero/providers/tokens/*[!k]; )";
  REQUIRE_THAT(stage.ask("azure", "gpt-6.2-sol"), Exits(0));
  REQUIRE_THAT(stage.shell(age + "seq 32 | xargs -P 32 -I% zero exec --provider azure -m gpt-6.2-sol go"),
               Exits(0));
  CHECK(stage.issued == 2);
  CHECK(stage.model.request_count() == 33);
  stage.status = 503;
  CHECK_THAT(stage.shell(age + "zero exec --provider azure -m gpt-6.2-sol go"), Exits(0));
  CHECK_THAT(stage.shell("rm -r ~/.local/share/zero/providers; zero exec --max-retries 0 --provider azure -m "
                         "gpt-6.2-sol go"),
             Exits(75));
}

TEST_CASE("a metadata service is asked only for a cloud that the user chose", "[cloud]") {
  CloudStage stage;
  stage.model.offer_to(stage.environment);
  const std::string project = GENERATE(as<std::string>(), "{}", R"({"activeProvider": "bedrock"})",
                                       R"({"providers": [{"name": "vertex"}]})");
  stage.write(".zero/config.json", project);
  stage.shell("zero providers; zero models; zero doctor; zero credential check; zero auth status");
  CHECK_THAT(stage.zero({"exec", "go"}), Exits(0));
  stage.write(
      ".zero/config.json",
      json::dump({{"providers",
                   {{{"name", "own"}, {"catalogID", "bedrock"}, {"baseURL", stage.model.http().url()}}}}}));
  stage.zero({"exec", "--provider", "own", "go"});
  CHECK(stage.issuer.requests().empty());
}

TEST_CASE("credential check explains a cloud's chain", "[cloud]") {
  CloudStage stage;
  const Result found = stage.zero({"credential", "check", "bedrock"});
  CHECK_THAT(found, Exits(0));
  CHECK_THAT(found.out, Contains("from the instance's role") && Contains("AWS_WEB_IDENTITY_TOKEN_FILE") &&
                            !Contains("issued-secret"));
  stage.environment.set("AWS_EC2_METADATA_SERVICE_ENDPOINT", concat("http://127.0.0.1:", free_port()));
  CHECK_THAT(stage.ask("bedrock", "sonnet"), Exits(3));
  CHECK_THAT(stage.zero({"credential", "check", "bedrock"}).out, Contains("no other source is set up"));
}

TEST_CASE("an entry called azure that has its own address and key is an ordinary server", "[cloud]") {
  CloudStage stage;
  stage.environment.unset("AZURE_OPENAI_ENDPOINT");
  stage.write(stage.home / ".config/zero/config.json",
              json::dump({{"providers",
                           {{{"name", "azure"},
                             {"baseURL", stage.model.http().url() + "/d"},
                             {"apiKey", "own-key-1234"}}}}}));
  REQUIRE_THAT(stage.ask("azure", "claude-x"), Exits(0));
  CHECK(stage.last().target == "/d/chat/completions");
}

}  // namespace
}  // namespace zero::test

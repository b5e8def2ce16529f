#include "config/cloud.hpp"

#include "credential/sigv4.hpp"
#include "support/check.hpp"

namespace zero::test {
namespace {

TEST_CASE("a request is signed as AWS's SDK signs it", "[cloud]") {
  net::Request request{"POST", net::Url::parse("https://h/model/a%3A0/invoke"), {}, "{}"};
  credential::sign_for_aws(request, {.value = "SK", .aws_key_id = "ID"}, "us-east-1", "bedrock",
                           os::parse_rfc3339("2027-01-01T00:00:00Z").value());
  CHECK(request.headers.front().second ==
        "AWS4-HMAC-SHA256 Credential=ID/20270101/us-east-1/bedrock/aws4_request, "
        "SignedHeaders=host;x-amz-date, "
        "Signature=5a25bb953eabf8d8c6bfb111a9ff4ae30e29d7a81aaf578b69df10be86826e1e");
}

TEST_CASE("a cloud's address follows its region, its resource and the model", "[cloud]") {
  const auto [name, key, value, model, address] =
      GENERATE(table<std::string, std::string, std::string, std::string, std::string>({
          {"bedrock", "region", "eu-west-1", "eu.anthropic.claude-opus-5",
           "https://bedrock-runtime.eu-west-1.amazonaws.com/anthropic"},
          {"bedrock", "baseURL", "https://vpc.test/anthropic/", "qwen.qwen3", "https://vpc.test/openai/v1"},
          {"vertex", "project", "p", "gemini-3.8-flash", "https://aiplatform.googleapis.com/v1"},
          {"vertex", "region", "eu", "claude-opus-5", "https://aiplatform.eu.rep.googleapis.com/v1"},
          {"vertex", "region", "us-east5", "claude-opus-5", "https://us-east5-aiplatform.googleapis.com/v1"},
          {"azure", "resource", "r", "gpt-5.5", "https://r.openai.azure.com/openai/v1"},
          {"azure", "baseURL", "https://r.openai.azure.com/", "claude-opus-5",
           "https://r.services.ai.azure.com/anthropic"},
      }));
  config::Settings settings;
  settings.add({config::Section::providers, name, key, value, config::Layer::environment});
  config::Provider provider = config::find_provider(config::providers(settings), name, Exit::usage, "");
  config::route_to_model(provider, settings, model);
  CHECK(provider.base_url.shown() == address);
  provider.region = "x.evil.test/";
  CHECK_THROWS_AS(config::require_address(provider, settings), Error);
}

}  // namespace
}  // namespace zero::test

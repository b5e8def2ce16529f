#include "base/encoding.hpp"
#include "mask/masker.hpp"
#include "mask/names.hpp"
#include "support/check.hpp"

namespace zero::test {
namespace {

using mask::Masker;

std::string masked(std::string_view name, std::string_view value, std::string_view text) {
  Masker masker;
  masker.add_variable(name, value);
  return masker.mask(text);
}

TEST_CASE("a known secret is found in every rendering", "[mask]") {
  const auto [secret, rendering] = GENERATE(table<std::string, std::string>({
      {"Ab/cd-ef+12", "Ab/cd-ef+12"},
      {"Ab/cd-ef+12", "aB/CD-EF+12"},
      {"Ab/cd-ef+12", "Ab%2Fcd-ef%2b12"},
      {"Ab/cd-ef+12", "Ab%252Fcd-ef%252B12"},
      {"Ab/cd-ef+12", "%25%34%31b/cd-ef+12"},
      {"Ab/cd-ef+12", R"(Ab\/cd-ef\u002B12)"},
      {"Ab/cd-ef+12", R"(Ab\\\/cd-ef\\u002b12)"},
      {"Ab/cd-ef+12", R"(\x41b%2fcd\055ef\U0000002B1\62)"},
      {"Ab/cd-ef+12", "Ab%5C%2Fcd-ef+12"},
      {"Ab/cd-ef+12", "41622F63642d65662b3132"},
      {"alpha omega 7", R"(alpha\somega+7)"},
      {"100%41\\n-sure", "100%41\\n-sure"},
      {"100%41\\n-sure", R"(100%2541\\n-sure)"},
      {"100%41$-sure", "100%%41$$-sure"},
      {"pässwörd😀12", R"(p\u00e4ssw%C3%B6rd\ud83d\ude0012)"},
      {"it's \"9\" o'clock", R"(it'\''s "9" o'\''clock)"},
      {"it's \"9\" o'clock", R"(it's \"9\" o'clock)"},
      {"a<b&c>d-123", "a&lt;b&amp;c&gt;d-123"},
      {"line-1\nline-2", R"(line-1\nline-2)"},
      {"a?>b?\?>>c1", "YT8+Yj8/Pj5jMQ=="},
      {"a?>b?\?>>c1", "YT8-Yj8_Pj5jMQ"},
      {"a?>b?\?>>c1", "YT8%2BYj8%2FPj5jMQ%3D%3D"},
  }));
  CHECK(masked("MY_TOKEN", secret, concat("a '", rendering, "' b")) == "a '[REDACTED]' b");
}

TEST_CASE("secrets that overlap are hidden whole", "[mask]") {
  Masker masker;
  for (const char* secret : {"abcd1234efgh", "1234efgh5678", "abcd1234"}) masker.add_secret(secret);
  CHECK(masker.mask("abcd1234efgh5678 abcd1234ef abcd123") == "[REDACTED] [REDACTED]ef abcd123");
}

TEST_CASE("only some names are those of credentials", "[mask]") {
  for (const std::string& name : split(
           "OPENAI_API_KEY GH_TOKEN DB_PASSWORD PGPASSWORD MYSQL_PWD DB_PASS AWS_SECRET_ACCESS_KEY apiKey "
           "SECRET_KEY_BASE STRIPE_KEY API_KEY_PROD API_KEY_2 _authToken client-key-data GITHUB_PAT SSHPASS "
           "REDIS_AUTH API_KEYS DB_PASSCODE",
           " ")) {
    CAPTURE(name);
    CHECK(mask::is_credential_name(name));
  }
  for (const std::string& name : split(
           "PWD OLDPWD PATH GIT_AUTHOR_NAME SSH_AUTH_SOCK XDG_SESSION_ID MAX_TOKENS TOKEN_URL PASSWORD_FILE "
           "KEYBOARD MONKEY PUBLIC_KEY GIT_ASKPASS TOKENIZERS_PARALLELISM apiKeyEnv XAUTHORITY PORT _ "
           "GIT_CONFIG_KEY_0",
           " ")) {
    CAPTURE(name);
    CHECK_FALSE(mask::is_credential_name(name));
  }
}

TEST_CASE("a commonplace value is masked only beside its name", "[mask]") {
  const std::string value = GENERATE("postgres", "abc12", "/run/keys/Db1", "lm-studio", "x");
  CAPTURE(value);
  const auto with_value = [&](std::string_view text) {
    return masked("DB_PASS", value, replace_all(text, "@", value));
  };
  CHECK(with_value("DB_PASS=@\n") == "DB_PASS=[REDACTED]\n");
  CHECK(with_value(R"({"db_pass": "@"})") == R"({"db_pass": "[REDACTED]"})");
  CHECK(with_value("DB_PASS = '@'") == "DB_PASS = '[REDACTED]'");
  CHECK_THAT(with_value("use @; DB_USER=@ DB_PASS=@y DB_PASS = @()"), !Contains("REDACTED"));
}

TEST_CASE("a dummy key doesn't shred text", "[mask]") {
  Masker masker;
  for (const char* key : {"", " ", "x", "ollama", "lm-studio", "not-needed", "EMPTY", "********"})
    masker.add_secret(key);
  const std::string text = "x = ollama or lm-studio, not-needed if EMPTY /**********/ token = x";
  CHECK(masker.mask(text) == text);
  CHECK(masker.mask("OPENAI_API_KEY=ollama") == "OPENAI_API_KEY=[REDACTED]");
}

TEST_CASE("the secret parts of a value are known by themselves", "[mask]") {
  const auto [name, value, text,
              expected] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"DATABASE_URL", "postgres://app:s3cr%40t-pw@db/main", "app s3cr@t-pw db", "app [REDACTED] db"},
      {"DATABASE_URL", "postgres://app:s3/cr#t-pw@db/main", "s3/cr#t-pw", "[REDACTED]"},
      {"DATABASE_URL", "postgres://postgres:postgres@db", "chown postgres:postgres",
       "chown postgres:postgres"},
      {"DATABASE_URL", "postgres://u:password@db", "password //u:password@db", "password //u:[REDACTED]@db"},
      {"HOOK", "https://h.test/p?a=12345678&token=q1w2e3r4", "12345678 q1w2e3r4", "12345678 [REDACTED]"},
      {"DB", "Server=db-host-1;Pwd=q1w2e3r4;", "db-host-1 q1w2e3r4", "db-host-1 [REDACTED]"},
      {"GATEWAY", "https://h.test:8443/a@b", "https://h.test:8443/a@b", "https://h.test:8443/a@b"},
      {"TASK_TOKEN", "https://h.test/|q1w2e3r4", "https://h.test/ q1w2e3r4", "https://h.test/ [REDACTED]"},
      {"GATEWAY", "https://h.test/|q1w2e3r4", "https://h.test/ q1w2e3r4", "https://h.test/ [REDACTED]"},
      {"GATEWAY", "https://h.test/%7Cq1w2e3r4", "h.test/|q1w2e3r4", "h.test/|[REDACTED]"},
      {"TASK_TOKEN", "https://h.test/%7cq1w2e3r4", "q1w2e3r4", "[REDACTED]"},
      {"API_KEY", "REDACTED_BY_ZERO", "API_KEY=REDACTED_BY_ZERO", "API_KEY=REDACTED_BY_ZERO"},
      {"API_AUTH", "Bearer q1w2e3r4", "q1w2e3r4", "[REDACTED]"},
      {"API_KEY", "/q1W2e3R4/t5Y6u7I8", "/q1W2e3R4/t5Y6u7I8", "[REDACTED]"},
      {"JWT_SECRET", "my-secret-pw", "is my-secret-pw", "is [REDACTED]"},
      {"USE_TOKEN", "true", "USE_TOKEN=true", "USE_TOKEN=true"},
      {"API_KEY", "${OTHER_KEY}", "${OTHER_KEY}", "${OTHER_KEY}"},
  }));
  CHECK(masked(name, value, text) == expected);
}

struct FileCase {
  std::string name;
  std::string content;
  Strings secrets;
  std::string ordinary;
};

TEST_CASE("a secret file gives its credentials and not its settings", "[mask]") {
  const std::string line = to_base64("the first 48 bytes of a made-up key, and no more");
  const std::string public_line = to_base64("the first 48 bytes of a made-up certificate 1234");
  const auto block = [](std::string_view label, std::string_view body) {
    return concat("-----BEGIN ", label, "-----\n", body, "\n-----END ", label, "-----\n");
  };
  const std::vector<FileCase> cases{
      {".env",
       "\xEF\xBB\xBF"
       "A_KEY=first-111\r\nexport A_KEY = \"second 222\" # note\r\n#OLD_TOKEN='third-333'\r\n"
       "PORT=3000\r\nNODE_ENV=production\r\nHOST=db-1.example.test\r\nODD=q1w2e3r4t5y6u7i8o9p0\r\n",
       {"first-111", "second 222", "third-333", "q1w2e3r4t5y6u7i8o9p0"},
       "PORT=3000 NODE_ENV=production db-1.example.test note"},
      {".env",
       "A=https://h.test|first-111\nB=https://h.test%7Csecond-222",
       {"first-111", "second-222"},
       "https://h.test"},
      {"a/.netrc",
       "machine host-1.test login user-1234 password first-111\ndefault\n password \"second 222\"",
       {"first-111", "second 222"},
       "host-1.test user-1234"},
      {".pgpass", "host-1.test:5432:*:user-1234:first\\:111\r\n", {"first:111"}, "host-1.test user-1234"},
      {".pgpass", "*:*:*:postgres:postgres\n", {}, "chown postgres:postgres"},
      {".htpasswd", "user-1234:$apr1$first$111\n", {"$apr1$first$111"}, "user-1234"},
      {".git-credentials",
       "https://user-1234:first%2F111@host-1.test\n",
       {"first/111"},
       "host-1.test user-1234"},
      {".npmrc",
       "registry=https://host-1.test/\n//host-1.test/:_authToken=first-111\n_auth=" +
           to_base64("u:second-222"),
       {"first-111", "second-222"},
       "https://host-1.test/"},
      {".pypirc", "[pypi]\nusername = __token__\npassword: first-111\n", {"first-111"}, "__token__ [pypi]"},
      {"credentials",
       "[default]\naws_secret_access_key = first/111\nregion = eu-west-1",
       {"first/111"},
       "eu-west-1"},
      {"hosts.yml",
       "host-1.test:\n  - oauth_token: \"first=111\"\n    user: user-1234\n",
       {"first=111"},
       "host-1.test user-1234"},
      {"token.json",
       R"({"a":[{"refresh_token":"first\/111"}],"token_uri":"https://host-1.test"})",
       {"first/111"},
       "https://host-1.test"},
      {"token.json", "{\n \"token\": \"first-111\",\n \"cut\": ", {"first-111"}, "token cut"},
      {"access-token", "first-111==\n", {"first-111=="}, "first"},
      {"raw.key", "\xFF\x01raw bytes\xFE", {to_base64("\xFF\x01raw bytes\xFE")}, "raw bytes"},
      {"both.pem",
       block("CERTIFICATE", public_line) + block("PRIVATE KEY", line + "\nTGFzdDEy"),
       {line, "TGFzdDEy"},
       public_line},
      {"credentials.json",
       replace_all(concat(R"({"private_key":")", block("PRIVATE KEY", line), "\"}"), "\n", "\\n"),
       {line},
       "private_key"},
      {"id_rsa.pub", public_line, {}, public_line},
  };
  for (const FileCase& file : cases) {
    CAPTURE(file.name);
    Masker masker;
    masker.add_file(file.name, file.content);
    for (const std::string& secret : file.secrets) CHECK(masker.mask(secret) == "[REDACTED]");
    CHECK(masker.mask(file.ordinary) == file.ordinary);
  }
}

}  // namespace
}  // namespace zero::test

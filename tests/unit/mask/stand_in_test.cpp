#include "mask/stand_in.hpp"

#include "base/encoding.hpp"
#include "mask/masker.hpp"
#include "support/check.hpp"

namespace zero::test {
namespace {

using mask::stand_in_for;
using mask::stand_in_value;

const std::string made_up_key = concat("sk-", "a1B2c3d4E5f6g7H8i9J0k1L2");
const std::string key_line = to_base64("the first 48 bytes of a made-up key, and no more");

std::string pem(std::string_view label, std::string_view body, std::string_view line_break = "\n") {
  return concat("-----BEGIN ", label, "-----", line_break, body, line_break, "-----END ", label, "-----",
                line_break);
}

/// A file whose secrets are marked with « and », as it is and as its stand-in should be.
std::pair<std::string, std::string> both_versions(std::string_view marked) {
  std::string stand_in(marked);
  for (size_t at = 0; (at = stand_in.find("«")) != npos;)
    stand_in.replace(at, stand_in.find("»") + std::string_view("»").size() - at, stand_in_value);
  return {replace_all(replace_all(marked, "«", ""), "»", ""), stand_in};
}

TEST_CASE("a stand-in differs from its file only in the secret values", "[mask]") {
  const auto [path, marked] = GENERATE(table<std::string, std::string>({
      {".env", "\uFEFF# keys\r\nPORT=3000\r\nexport A_KEY = \"«a \\\" b»\" # note\r\nDB_PASS=«dog»\r\n"},
      {".env", "A_SECRET='«one\ntwo=2»'\nB=1\n#OLD_TOKEN=«old-111»\n# The token: ask the team\n"},
      {".env", "export A=1 DB_PASS=«pw» B=2\nA_TOKEN=«t0k»; export A_TOKEN\nB_PASS=«'it'\\''s'»\n"},
      {".env", "URL=postgres://postgres:«postgres»@db/a?x=1&token=«t0k»\nDB=Host=h;Pwd=«pw»;Port=1\n"},
      {".env", "ANY=«" + made_up_key + "»\nODD=«q1w2e3r4t5y6u7i8o9p0»\nA_PASS=${A_PASS:-«dog»}\n"},
      {".env", "GW=https://gw.test/a|«first-111»\nGW2=https://gw.test%7C«second-222»\n"},
      {".env", "EMPTY_TOKEN=\nA_TOKEN=«a#b»\nCONFIG='{\"host\": \"h\", \"password\": \"«pw»\"}'\n"},
      {".env", "A=1\rB_TOKEN=«t0k»\rC=caf\xe9\r"},
      {".env", "TLS_KEY=\"" + pem("PRIVATE KEY", "«" + key_line + "»", "\\n") + "\"\n"},
      {".env",
       "DB=root:«pw»@tcp(db:3306)/a\nRUN=tool --password «pw» -v\nRELEASE_SIGN=«q1w2e3r4t5y6u7i8o9p0»\n"},
      {".env", "CHAT_WEBHOOK_URL=https://chat.test/hooks/1/«q1w2e3r4t5y6u7i8o9p0»\n"},
      {"a.yml", "passwords:\n  alice: «dog»\nuser: u\n"},
      {"a.json", R"({"passwords": {"alice": "«dog»"}, "user": "u"})"},
      {".env.example", "A_TOKEN=changeme\nB_KEY=«" + made_up_key + "»\nC_PASS=«Xk9mP2vL8qR4»\n"},
      {".env.js", "export default { host: 'h', password: '«pw»', token: process.env.T || \"«t0k»\" }\n"},
      {"a.json", R"({"a":[{"token":"«a\"b»","n":1}],"api_keys":["«k1»","«k2»"],"user":"u"})"},
      {"a.yml", "db:\n  user: u\n  password: «p w» # c\n  secret: |\n    «a: 1»\n  port: 1\n"},
      {"a.yml", "api_keys:\n- «k1»\n- '«k2»'\nm: {user: u, pass: «pw»}\ntoken: &t «t0k»\n"},
      {"a.yml", "env:\n  - name: DB_PASSWORD\n    value: «pw»\n  - name: PORT\n    value: 80\n"},
      {"a.yml", "kind: Secret\nmetadata:\n  name: n\ndata:\n  any: «cHc=»\ntype: Opaque\n"},
      {".my.cnf", "[client]\nuser=root\npassword=«root»\n[b]\npassword = \"«p#w»\"\n"},
      {"credentials.toml",
       "[registry]\ntoken = \"«t0k»\"\nb = { secret = '«s»', n = 1 }\npass = \"\"\"«a\nb»\"\"\""},
      {".m2/settings.xml",
       "<?xml version=\"1.0\"?><s><id>a</id><password>«p&amp;w»</password>\n"
       "<passphrase><![CDATA[«a<b»]]></passphrase><add key=\"ApiKey\" value=\"«k»\"/></s>"},
      {"gradle.properties", "user=u\nsigning.password «a #b»\nrepoToken:«one\\\n  two»\nx=1\n"},
      {".netrc", "# my password file\nmachine h login u password «pw»\ndefault password \"«a b»\"\n"},
      {".pgpass", "# host:port:database:user:password\nh:5432:*:u:«p\\:w»\r\n"},
      {".htpasswd", "u:«$apr1$a$b»\n"},
      {".npmrc", "registry=https://h.test/\n//h.test/:_authToken=«t0k»\nalways-auth=true\n"},
      {".git-credentials", "https://u:«p%2Fw»@h.test\n"},
      {".kube/config", "clusters:\n- cluster:\n    certificate-authority-data: " + key_line +
                           "\nusers:\n- name: u\n  user:\n    client-key: /etc/k.pem\n    token: «t0k»\n"},
      {"both.pem",
       pem("CERTIFICATE", "MIIBpublic0123456789") + pem("RSA PRIVATE KEY", "«" + key_line + "\nAb==»")},
  }));
  const auto [content, expected] = both_versions(marked);
  CAPTURE(path, content);
  CHECK(stand_in_for(path, content).value_or("nothing") == expected);
  CHECK_FALSE(stand_in_for(path, expected));
  CHECK_FALSE(stand_in_for(path, expected, {.is_listed = true}));

  mask::Masker masker;
  masker.add_file(path, expected);
  masker.add_file(path, content);
  CHECK(masker.mask(expected) == expected);
}

TEST_CASE("a stand-in keeps the type that its format asks for", "[mask]") {
  const auto login = [](std::string_view password) {
    return concat(R"({"auths": {"h": {"auth": ")", to_base64(concat("me:", password)), "\"}}}");
  };
  CHECK(stand_in_for(".docker/config.json", login("pw")) == login(stand_in_value));
  CHECK_FALSE(stand_in_for(".docker/config.json", login(stand_in_value)));
  CHECK(stand_in_for("config", "client-key-data: " + key_line) ==
        "client-key-data: " + to_base64(stand_in_value));
  CHECK(stand_in_for("a.json", R"({"password": 1234})") == R"({"password": "REDACTED_BY_ZERO"})");
  CHECK(stand_in_for("a.toml", "password = 1234\n") == "password = \"REDACTED_BY_ZERO\"\n");
}

TEST_CASE("a file that holds no secret has no stand-in", "[mask]") {
  const std::string hash = "9fceb02d0ae598e95dc970b74767f19372d61af8";
  const auto [path, content] = GENERATE_COPY(table<std::string, std::string>({
      {".env", ""},
      {"a.key", " \n"},
      {".env", "GIT_SHA=" + hash + "\nIMAGE_TAG=main-" + hash + "\nRUN=processPaymentWebhookV2Handler\n"},
      {".env", "A_KEY=\nB_TOKEN=${OTHER}\nC_KEY=<your key>\nGOOGLE_CREDENTIALS=./keys/a.json\n"},
      {".env.dist", "DB_PASSWORD=postgres\nKEY=sk-xxxxxxxxxxxxxxxxxxxxxxxx\nURL=mysql://root:secret123@db\n"},
      {".env.local.example", "JWT_SECRET=change-me-in-production\nA_TOKEN=your-token-here\n"},
      {".env.js", "const token = process.env.TOKEN;\nexports.secret = read('SECRET');\nkey = env['KEY']\n"},
      {"id_rsa.pub", "ssh-rsa AAAA" + key_line + " me@host\n"},
      {"deploy.key", "ssh-ed25519 AAAA" + key_line + "\n"},
      {"ca.pem", "Public-Key: (2048 bit)\n" + pem("CERTIFICATE", key_line) + pem("PUBLIC KEY", key_line)},
      {".ssh/known_hosts", "|1|" + key_line + "= ssh-rsa AAAA" + key_line},
      {".ssh/authorized_keys", "ssh-rsa AAAA" + key_line},
      {".ssh/config", "Host a\n  IdentityFile ~/.ssh/id_rsa\n  PasswordAuthentication no\n"},
      {"hosts.yml",
       "all:\n  hosts:\n    web1:\n      ansible_host: 192.0.2.1\n"
       "      ansible_ssh_private_key_file: k\n      ansible_password: \"{{ vault_pw }}\"\n"},
      {".docker/Dockerfile",
       "FROM a@sha256:" + hash +
           "\nARG TOKEN\nENV NPM_TOKEN=$TOKEN\n"
           "RUN --mount=type=secret,id=npm make\n"},
      {".npmrc", "registry=https://h.test/\n//h.test/:_authToken=${NPM_TOKEN}\n"},
      {".docker/config.json", R"({"auths": {"h": {}}, "credsStore": "desktop"})"},
      {"secrets.json", "{}"},
  }));
  CAPTURE(path);
  CHECK(stand_in_for(path, content).value_or("nothing") == "nothing");
}

TEST_CASE("a key file, a binary file and a listed file are replaced whole", "[mask]") {
  const std::string line = concat(stand_in_value, "\n");
  for (const char* path :
       {"a.key", "a.pem", "id_work", "a.p12", "a.jks", ".vault-token", "token", "access-token"}) {
    CAPTURE(path);
    CHECK(stand_in_for(path, "word\n") == line);
    CHECK(stand_in_for(path, "a = b\nc\n") == line);
    CHECK_FALSE(stand_in_for(path, line));
  }
  CHECK(stand_in_for("ta.key", pem("OpenVPN Static key V1", key_line)) == line);
  CHECK(stand_in_for(".gnupg/a", std::string("a\0b", 3)) == line);
  CHECK_FALSE(stand_in_for("notes", "the safe opens with 4711\n"));
  CHECK(stand_in_for("notes", "the safe opens with 4711\n", {.is_listed = true}) == line);
  CHECK(stand_in_for("notes", "a=1\npass=x\n", {.is_listed = true}) == "a=1\npass=" + line);

  mask::Masker masker;
  masker.add_file("notes", "a\nthe safe opens with 4711\n", mask::Exposure::listed);
  CHECK(masker.mask("2:the safe opens with 4711") == "2:[REDACTED]");
}

TEST_CASE("a value that is committed stays in the stand-in", "[mask]") {
  const std::string committed = "USER=root\nA_PASS=dog\n";
  CHECK_FALSE(stand_in_for(".env", committed + "PORT=1\n", {committed}));
  CHECK(stand_in_for(".env", committed + "B_PASS=root\n", {committed}) ==
        committed + "B_PASS=REDACTED_BY_ZERO\n");
  CHECK_FALSE(stand_in_for("a.key", "word", {"word"}));
}

TEST_CASE("the owner of the secret files is asked before text is searched", "[mask]") {
  mask::Masker masker;
  std::vector<bool> asked;
  masker.before_use = [&](bool may_hold_secret) {
    asked.push_back(may_hold_secret);
    if (may_hold_secret) masker.add_file(".env", "A_TOKEN=first-111");
  };
  CHECK(masker.as_known().mask("first-111") == "first-111");
  masker.find("");
  masker.find("fix the test");
  CHECK(masker.mask("first-111") == "[REDACTED]");
  masker.find(replace_all(std::string(4000, '.'), ".", "a "));
  mask::MaskingStream stream(masker);
  stream.feed("");
  stream.feed("a");
  CHECK(masker.as_known().mask("first-111") == "[REDACTED]");
  CHECK(asked == std::vector{false, true, true, true});
}

}  // namespace
}  // namespace zero::test

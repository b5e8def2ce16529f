#include "mask/arguments.hpp"

#include "support/check.hpp"

namespace zero::test {
namespace {

TEST_CASE("the secrets on a command line are learnt, and its other words are not", "[grants][mask]") {
  const std::string password = GENERATE("k3Yq8vLm2x", "tiger");
  for (const char* command : {"app,--password,^",
                              "app,--api-token=^",
                              "mysql,-uroot,-p^",
                              "redis-cli,-a,^",
                              "curl,-u,me:^",
                              "app,postgres://me:^@db/shop",
                              "java,-Ddb.password=^",
                              "env,DB_PASSWORD=^",
                              "curl,-ume:^",
                              "curl,--user=me:^",
                              "smbclient,-U,me%^",
                              "sqlcmd,-P,^",
                              "docker,login,-p,^",
                              "mysql,-h,redis1,-p^",
                              "sudo,-u,backup,/usr/bin/mysqldump,-p^",
                              "docker,exec,db,redis-cli,-a,^",
                              "/bin/sh,-c,cd /; mysqldump -p'^' shop >dump",
                              "worker --password ^",
                              "curl,-sSu,me:^",
                              "curl,-d,user=me&password=^",
                              "mysqladmin,password,^",
                              "psql,-c,ALTER USER me WITH PASSWORD '^'",
                              "openssl,rsa,-passin,pass:^",
                              "keytool,-storepass,^",
                              "consul,agent,-encrypt=^",
                              "sshpass,-p,^,ssh,db",
                              "app,--api-key,^",
                              "app,--pwd,^",
                              "beam.smp,-setcookie,^",
                              "curl,-H,X-Api-Key: ^",
                              "curl,-b,session=^",
                              "mysql,-e,CREATE USER bob IDENTIFIED BY '^'",
                              "bash,-c,sudo -S ls <<< ^",
                              "sh,-c,mysqldump -p^ a | gzip | mysql -p^ b",
                              "htpasswd,-cb,/etc/nginx/users,ann,^",
                              "htpasswd,-B,-C,10,-nb,ann,^",
                              "sqlplus,-s,scott/^@orcl,@report.sql",
                              "expdp,userid=scott/^",
                              "rabbitmqctl,-n,main,add_user,ann,^",
                              "redis-cli,AUTH,ann,^",
                              "redis-cli,config,set,requirepass,^",
                              "vault,operator,unseal,^",
                              "xfreerdp,/v:desk,/p:^",
                              "wpa_passphrase,office,^",
                              "mc,alias,set,s3,https://store,ann,^",
                              "aws,configure,set,aws_secret_access_key,^",
                              "sh,-c,sqlplus scott/^ <job",
                              "sh,-c,echo ^ | sudo -S id",
                              "sh,-c,echo ann:^ | /usr/sbin/chpasswd",
                              "sh,-c,printf %s '^' | docker login --password-stdin reg.example",
                              "sh,-c,htpasswd -b users ann ^ >/dev/null 2>&1",
                              "curl,https://api.example/v1?api_key=^",
                              "sh,-c,ssh db 'mysql -p^'"}) {
    INFO(command);
    mask::Masker masker;
    mask::learn_arguments(masker, split(replace_all(command, "^", password), ","));
    // ps parts the arguments with blanks, and /proc with null bytes.
    for (const std::string& separator : {std::string(" "), std::string(1, '\0')}) {
      const std::string line = replace_all(command, ",", separator);
      CHECK(masker.mask(replace_all(line, "^", password)) == replace_all(line, "^", "[REDACTED]"));
    }
    CHECK(masker.mask("a tiger") == "a tiger");
  }
  for (const char* plain :
       {"nginx,-c,/etc/nginx/nginx.conf,-p,/var/www,--user,www-data",
        "app,--token-file,/run/app/token,--password-stdin",
        "docker,run,--name,mongo,-p,127.0.0.1:27017:27017", "mysql,-p,shop_production",
        "htpasswd,-c,users,ann2027-x", "sqlplus,/nolog,@jobs/report.sql", "pg_dump,--no-password,shop",
        "sort,--key,2", "journalctl,-u,mysql,-perr", "psql,--password,shop", "env,PWD=/srv/app",
        "gpg,--list-secret-keys,bob", "ffmpeg,-pass,2", "docker,build,--secret,id=npmrc",
        "vault,login,-method=ldap,username=ann", "sh,-c,echo starting | logger", "rabbitmqctl,list_users",
        "cc,mysql.c,-pedantic-errors2", "sh,-c,mongodump --gzip; mkdir -p /backup/2027-01"}) {
    mask::Masker masker;
    mask::learn_arguments(masker, split(plain, ","));
    CHECK(masker.mask(replace_all(plain, ",", " ")) == replace_all(plain, ",", " "));
  }
}

TEST_CASE("a token that starts with a dash is not taken for the next option", "[grants][mask]") {
  mask::Masker masker;
  const std::string line = "app --token -k3Yq8vLm2xZt4nB7wQe1Hc5 --password --max-connections-per-host2";
  mask::learn_arguments(masker, split(line, " "));
  CHECK(masker.mask(line) == "app --token [REDACTED] --password --max-connections-per-host2");
}

TEST_CASE("nor is a short password, where one is due", "[grants][mask]") {
  const std::string password = GENERATE("-tiger", "-7x", "--Tiger!");
  for (const std::string command :
       {"app --password @ -v", "app -db.password @", "app --db mysql --password @", "sshpass -p @ ssh db",
        "redis-cli -a @ ping", "redis-cli auth @", "htpasswd -b users ann @", "wpa_passphrase office @"}) {
    mask::Masker masker;
    const std::string line = replace_all(command, "@", password);
    mask::learn_arguments(masker, split(line, " "));
    CHECK_THAT(masker.mask(line), EndsWith(concat(" [REDACTED]", cut(command, '@').second)));
  }
  for (const std::string plain :
       {"mysql --password -uroot", "mongo -p --host db", "mongo -p -uadmin", "app --password -v",
        "app --auth -verbose", "java --password -Dmode=fast", "vault login -tls-skip-verify",
        "vault operator unseal -reset", "openssl passwd -apr1 -stdin",
        "mongosh -u a -p --authenticationDatabase admin", "sudo mysqldump --password -uroot db",
        "tool --show-token -verbose"}) {
    mask::Masker masker;
    mask::learn_arguments(masker, split(plain, " "));
    CHECK(masker.mask(plain) == plain);
  }
}

TEST_CASE("a token that is part of a URL is masked", "[grants][mask]") {
  const std::string token = "k3Yq8vLm2xZt4nB7wQe1Hc5Rj9Ua6Ds0FgP";
  for (const std::string url : {"https://^@forge/app", "https://api.telegram.org/bot7012345678:^/getMe",
                                "https://discord.com/api/webhooks/1180000000000000000/^-^"}) {
    mask::Masker masker;
    const Strings words{"curl", replace_all(url, "^", token)};
    mask::learn_arguments(masker, words);
    CHECK_THAT(masker.mask(join(words, " ")), StartsWith("curl https://") && !Contains("k3Yq"));
  }
}

TEST_CASE("a password is masked in a command line that was logged, or that a unit holds", "[grants][mask]") {
  const mask::Masker masker;
  for (const std::string line :
       {"CRON[7]: (root) CMD (mysqldump -uroot -p@ app)", "CRON[7]: (root) CMD (PGPASSWORD=@ pg_dump app)",
        "sudo: ann : PWD=/ ; USER=root ; COMMAND=/usr/bin/redis-cli -a @ ping",
        "    _CMDLINE=app --password=@", R"({"_CMDLINE":"app --token @","_PID":"7"})",
        "Process: 9 ExecStartPre=/usr/bin/redis-server --requirepass @ (code=exited)",
        "CRON[7]: (root) CMD (echo @ | sudo -S id)", "COMMAND=/usr/bin/htpasswd -b users ann @",
        "Started run-u7.service - /opt/app --password @", "0 3 * * * root mysqldump -p'@' app",
        R"("MESSAGE" : "COMMAND=/usr/bin/redis-cli -a @",)", R"x("MESSAGE" : "(root) CMD (mysql -p@)",)x",
        "(root) CMD (echo \"ann:@\" | chpasswd)", "(root) CMD (sshpass -p \"@\" ssh db)",
        R"x({"MESSAGE":"(root) CMD (sshpass -p \"@\" ssh db)"})x"})
    CHECK(masker.mask(replace_all(line, "@", "k3Yq8vLm2x") + "\nnext") ==
          replace_all(line, "@", "[REDACTED]") + "\nnext");
  for (const std::string line : {"CMD (mysql -p'@' app)", R"x({"MESSAGE":"CMD (sshpass -p \"@\" ssh db)"})x"})
    CHECK(masker.mask(replace_all(line, "@", "tiger6 tiger7")) == replace_all(line, "@", "[REDACTED]"));
  for (const char* plain :
       {"(root) CMD (cd / && mongodump; mkdir -p backup2027)",
        "ExecStart=/usr/bin/app --password-file /run/app --token ${TOKEN}", "mysql -u root -p shop",
        "mysqldump -p\"$DB_PASSWORD\" shop", "mysql -p<password>", "COMMAND="})
    CHECK(masker.mask(plain) == plain);
}

}  // namespace
}  // namespace zero::test

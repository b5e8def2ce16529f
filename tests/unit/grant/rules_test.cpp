#include <catch2/catch.hpp>

#include "base/size.hpp"
#include "egress/http_relay.hpp"
#include "grant/grants.hpp"
#include "grant/viewers.hpp"
#include "net/public_address.hpp"

namespace zero::test {
namespace {

using grant::HostRule;
using grant::RunRule;

TEST_CASE("a rule that allows is narrow, and one that forbids is wide", "[grants]") {
  const auto [rule, arguments, allows, catches] = GENERATE(table<std::string, std::string, bool, bool>({
      {"systemctl restart nginx", "restart nginx", true, true},
      {"systemctl restart nginx", "restart nginx ssh", false, true},
      {"systemctl restart nginx", "--force restart nginx", false, true},
      {"systemctl restart app-*", "restart app-web", true, true},
      {"git push *", "push", true, true},
      {"git push *", "-C . push origin", false, true},
      {"git push *", "commit -m push", false, false},
      {"cat /var/log/*.log", "/var/log/../../etc/x.log", false, true},
      {"cp * /backup", "--target-directory=/etc /backup", false, true},
      {"echo a?", "ab", false, false},
  }));
  INFO(rule << " against " << arguments);
  CHECK(RunRule(rule).matches(split(arguments, " ")) == allows);
  CHECK(RunRule(rule).catches(split(arguments, " ")) == catches);
}

TEST_CASE("a host has one spelling, and a wildcard means only what lies beneath", "[grants]") {
  CHECK(grant::normal_host("Registry.Example.ORG.") == "registry.example.org");
  CHECK(grant::normal_host("::ffff:10.0.0.1") == "10.0.0.1");
  for (const std::string& odd : Strings{"", "a..b", "a%2eb", "a b", "a/b", "a@b", "0x7f.1", "2130706433",
                                        std::string("evil\0.example.org", 17)}) {
    INFO(odd);
    CHECK_FALSE(grant::normal_host(odd));
  }
  const HostRule rule("*.example.org:443");
  CHECK(rule.matches("a.b.example.org", 443));
  CHECK_FALSE((rule.matches("example.org", 443) || rule.matches("badexample.org", 443) ||
               rule.matches("a.example.org", 80)));
  CHECK(rule.covers(HostRule("*.a.example.org:443")));
  CHECK_FALSE(rule.covers(HostRule("a.example.org")));
  CHECK_FALSE(grant::Grants().allows_host("example.org", 443));
}

TEST_CASE("the addresses of metadata services are known in each of their forms", "[grants]") {
  for (const char* address :
       {"169.254.169.254", "169.254.170.2", "100.100.100.200", "168.63.129.16", "192.0.0.192",
        "fd00:ec2::254", "fe80::1", "::ffff:169.254.169.254", "64:ff9b::a9fe:a9fe", "2002:a9fe:a9fe::"}) {
    INFO(address);
    CHECK(net::is_metadata(net::parse_address(address).value()));
  }
  for (const char* address : {"10.0.0.1", "127.0.0.1", "169.253.0.1", "2001:db8::1"})
    CHECK_FALSE(net::is_metadata(net::parse_address(address).value()));
  CHECK(grant::Grants{.hosts = {HostRule("169.254.169.254")}}.allows_host("169.254.169.254", 80));
}

TEST_CASE("a viewer goes outside only with arguments that look", "[grants]") {
  const auto only_looks = [](const std::string& command) {
    const Strings words = split(command, ",");
    return grant::find_viewer(words[0])->only_looks(std::span(words).subspan(1));
  };
  for (const char* command : {"ss,-tlnp",
                              "ss,-t,state,listening,sport,=,:80",
                              "ip,-br,addr",
                              "ip,a",
                              "ifconfig,-a",
                              "route,-n",
                              "dmesg,-T,--level=err",
                              "df,-h",
                              "docker,ps,-a",
                              "docker,logs,--tail,50,web",
                              "docker,container,ls,-q",
                              "docker,ps,--format,table {{.Names}}\t{{ .Label \"a.b\" }}",
                              "docker,ps,--format={{json .}}",
                              "systemctl,-t,service",
                              "dmesg,--color",
                              "mount",
                              "systemctl,--failed",
                              "systemctl,status,nginx,--no-pager,-n,50",
                              "systemctl,show,-p,MainPID,--value,nginx",
                              "journalctl,-xeu,nginx,-n50,--no-pager",
                              "journalctl,-b,-1,--since,-1 hour,-o,json",
                              "journalctl,_COMM=cron,+,/usr/sbin/nginx"}) {
    INFO(command);
    CHECK(only_looks(command));
  }
  for (const char* command : {"ss,-K",
                              "ifconfig,eth0,down",
                              "route,del,default",
                              "ss,-tK",
                              "ss,--kill",
                              "ss,dst,data.example.org",
                              "ip,l,s,lo,down",
                              "ip,addr,flush,lo",
                              "ip,-b,file",
                              "dmesg,-C",
                              "dmesg,-Tc",
                              "dmesg,--clear",
                              "journalctl,--vacuum-size=1",
                              "journalctl,--rot",
                              "journalctl,-nu,--rotate",
                              "journalctl,--cursor-file=/etc/motd",
                              "journalctl,-D,/root",
                              "journalctl,/root/script",
                              "journalctl,/usr/../root/script",
                              "systemctl,stop,nginx",
                              "systemctl,-H,far,status",
                              "systemctl,-t,status,stop,nginx",
                              "systemctl,show-environment",
                              "systemctl,show,--value,nginx",
                              "docker,rm,-f,db",
                              "docker,inspect,db",
                              "docker,ps,--format,{{upper .Command}}",
                              "docker,container,ls,--format={{.Command|lower}}",
                              "docker,-l,info,rm,-f,db",
                              "docker,container,-l,ls,rm,db",
                              "systemctl,-p,-p,stop,status,nginx",
                              "systemctl,--type,--type,stop,status,nginx",
                              "systemctl,show,--value,--no-pager,nginx",
                              "systemctl,show,--value,--property=,nginx",
                              "mount,-t,-t,/dev/x",
                              "mount,-a",
                              "ip,a show,flush",
                              "systemctl,-,status",
                              "docker,-H,tcp://far,ps",
                              "hostnamectl,hostname,new",
                              "timedatectl,set-ntp,no"}) {
    INFO(command);
    CHECK_FALSE(only_looks(command));
  }
}

TEST_CASE("the argument that docker cuts short is not shown", "[grants][mask]") {
  const grant::LineEdit edit = grant::find_viewer("docker")->line_edit(Strings{"ps"});
  CHECK(edit(R"(1f  db  "app --token=k3Yq8vL…"  Up)") == R"(1f  db  "app ...............…"  Up)");
  CHECK(edit(R"({"Command":"\"redis-server -a k3Y…\"","ID":"1f"})") ==
        R"({"Command":"\"redis-server -a ...…\"","ID":"1f"})");
  for (const char* line : {R"(1f  db  "docker-entrypoint.s…"  Up)", R"(1f  db  "sleep 60"  Up)"})
    CHECK(edit(line) == line);
}

TEST_CASE("a secret is taken out of an answer however that is cut", "[grants]") {
  const std::string answer = "a sesecret-value, secret-valu and secret-value";
  for (size_t step = 1; step <= answer.size(); ++step) {
    egress::Scrubber scrubber;
    scrubber.add("secret-value", "012345678901");
    std::string passed;
    for (size_t at = 0; at < answer.size(); at += step) passed += scrubber.feed(answer.substr(at, step));
    CHECK(passed + scrubber.feed("") == "a se012345678901, secret-valu and 012345678901");
  }
}

TEST_CASE("a size needs its unit", "[grants]") {
  CHECK(parse_size("1.5G") == 1536 * MiB);
  CHECK(parse_size("512MiB") == 512 * MiB);
  for (const char* text : {"", "512", "G", "-1G", "0M", "1e99G", "2 apples"}) CHECK_FALSE(parse_size(text));
}

}  // namespace
}  // namespace zero::test

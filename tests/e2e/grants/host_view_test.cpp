#include "support/check.hpp"
#include "support/scene.hpp"
#include "support/skip.hpp"

namespace zero::test {
namespace {

constexpr const char* start_service =
    "mkfifo /tmp/up; perl -e 'open(F, q(>/tmp/up)); close F; sleep 60' service --password "
    "hunter2-of-a-service & cat /tmp/up; ";

TEST_CASE("commands see the host's processes, sockets and /tmp, and no secret in their arguments",
          "[grants][view]") {
  if (!can_make_hosts() || !have_program("ss") || !have_program("ps")) return;
  const SetUp set_up = GENERATE(from_range(main_set_ups));
  INFO(set_up.name());
  const Scene scene(set_up,
                    {runs("pgrep -l bystander; ps -eo args | grep ^perl; top -b -n 1 -w 200 | grep -c "
                          "bystander; du -sk /tmp/big; ss -ltn; ip -br addr"),
                     says("ok")});
  scene.write("/tmp/big/file", std::string(MiB, 'x'));
  CHECK_THAT(scene.shell(concat(start_service, "zero exec task")), Exits(0));
  CHECK_THAT(scene.results().at(0),
             StartsWith("2 bystander\n") && Contains("service --password [REDACTED]\n1\n10") &&
                 Contains("\t/tmp/big") && Contains(scene.with_addresses("127.0.0.1:@TCP@")) &&
                 !Contains("blocked"));
  CHECK_THAT(scene.model.all_sent() + scene.logs(), !Contains("hunter2"));
}

TEST_CASE("a secret in a process's arguments is masked before a pipeline can change it", "[grants][view]") {
  if (!can_make_hosts() || !have_program("ps")) return;
  const SetUp set_up = GENERATE(from_range(main_set_ups));
  INFO(set_up.name());
  const Scene scene(set_up, {runs("p=$(pgrep -x perl); cd /pr''oc/$p; ln -s $PWD/cmd''line $TMPDIR/link; "
                                  "{ ps -o args= $p; for f in cm* task/*/cm* $TMPDIR/link; do "
                                  "tr '\\0' ' ' <$f; echo; done; } | tr a-z A-Z"),
                             says("ok")});
  CHECK_THAT(scene.shell(concat(start_service, "zero exec task")), Exits(0));
  const std::string line = "PERL -E OPEN(F, Q(>/TMP/UP)); CLOSE F; SLEEP 60 SERVICE --PASSWORD [REDACTED]";
  CHECK_THAT(scene.results().at(0), StartsWith(concat(line, "\n", line, " \n", line, " \n", line, " \n")));
}

/// Runs a command that starts with `lets_service_start`, beside a service that waits for it.
constexpr const char* run_beside_late_service =
    "mkfifo go up; (cat go; exec perl -e 'open(F, q(>up)); print F $$; close F; sleep 60' service "
    "--password hunter2-of-a-service) & zero exec --auto low task";
constexpr const char* lets_service_start = ": >go; export p=$(cat up); ";

TEST_CASE("so is that of a process that starts during the command", "[grants][view]") {
  if (!can_make_hosts() || !have_program("ps")) return;
  const SetUp set_up = GENERATE(from_range(main_set_ups));
  const std::string reader = GENERATE("cat /proc/$p/cmdline", "sh lister");
  INFO(set_up.name() << ": " << reader);
  const Scene scene(set_up, {runs(concat(lets_service_start, reader, " | tr a-z A-Z")), says("ok")});
  scene.write("/work/lister", "ps -o args= $p");
  CHECK_THAT(scene.shell(run_beside_late_service), Exits(0));
  CHECK_THAT(scene.results().at(0), Contains("--PASSWORD") && Contains("[REDACTED]") && !Contains("HUNTER2"));
}

TEST_CASE("a running command finds a late process covered, and its own processes as they are",
          "[grants][view]") {
  if (!can_make_hosts()) return;
  const Scene scene({GENERATE(User::root, User::nobody), Kernel::complete},
                    {runs(concat(lets_service_start, "sh reader --password made-up-4-a-test")), says("ok")});
  scene.write("/work/reader",
              "until grep -q REDACTED /proc/$p/cmdline; do :; done; tr 'a-z\\0' 'A-Z ' </proc/$$/cmdline");
  CHECK_THAT(scene.shell(run_beside_late_service), Exits(0));
  CHECK_THAT(scene.results().at(0), StartsWith("SH READER --PASSWORD MADE-UP-4-A-TEST"));
}

TEST_CASE("find knows the owners of the host's files, and the model is told where it can't",
          "[grants][view]") {
  if (!can_make_hosts()) return;
  const Scene scene(
      {User::nobody, Kernel::complete},
      {runs("find /usr/bin -maxdepth 0 -user root; find / -maxdepth 4 -path /proc -prune -o -user "
            "nobody -name 'telltale*' -print 2>/dev/null; find /usr/bin -maxdepth 0 -uid 0 -o -exec "
            "touch /outside/new ';'"),
       insists("ok")});
  CHECK_THAT(
      scene.shell("mkdir -m 700 /tmp/zero-$(id -u); : >/tmp/zero-$(id -u)/telltale; : >/tmp/telltale-2; "
                  "zero exec task"),
      Exits(0));
  CHECK_THAT(scene.results().at(0),
             StartsWith("/usr/bin\n/tmp/telltale-2\ntouch") && Contains("show the real ones"));
  CHECK_FALSE(scene.exists("/outside/new"));
}

TEST_CASE("an impersonal run sees none of the host, and gets no grant of the config", "[grants][view]") {
  if (!can_make_hosts() || !have_program("ss") || !have_program("ps")) return;
  const SetUp set_up = GENERATE(from_range(main_set_ups));
  INFO(set_up.name());
  const Scene scene(
      set_up,
      {runs("pgrep -l bystander; cat /proc/2/comm /tmp/note /var/log/journal/log; ss -ltn; tool; echo end"),
       insists("ok")});
  for (const char* file : {"/tmp/note", "/var/log/journal/log"}) scene.write(file, "bystander");
  scene.install("/opt/bin/tool", ": >/outside/new");
  scene.write("/home/user/.config/zero/config.json", R"({"sandbox": {"allowRun": ["tool"]}})");
  CHECK_THAT(scene.exec({"--impersonal"}), Exits(0));
  CHECK_THAT(scene.results().at(0),
             Contains("end") && !Contains("bystander") && !Contains(scene.with_addresses(":@TCP@")));
  CHECK_FALSE(scene.exists("/outside/new"));
}

TEST_CASE("an ordinary user sees who owns the host's files, and still nothing that is hidden",
          "[grants][view]") {
  if (!can_make_hosts()) return;
  Host host({User::nobody, Kernel::complete});
  host.write("/var/state/zero/sessions/telltale/events.jsonl", "");
  host.environment.set("XDG_DATA_HOME", "/var/state");
  const Result result = host.confined(
      "stat -c %U /usr/bin; ls -ld /usr/bin | cut -d ' ' -f 3; cd /; ls -l var/state/zero/sessions; "
      "ls -l /var/state/zero; ls -lR /var; ls -l --recursiv /var",
      {});
  CHECK_THAT(result.out, StartsWith("root\nroot\n") && !Contains("telltale") && !Contains("sessions"));
}

TEST_CASE("systemctl and docker run outside only to look", "[grants][view]") {
  if (!can_make_hosts()) return;
  const Host host(GENERATE(from_range(main_set_ups)));
  for (const char* name : {"/opt/bin/systemctl", "/opt/bin/docker"})
    host.install(name, "echo $1 >>/outside/calls || exit; echo Environment=A=1; echo Id=$2");
  const Result result =
      host.confined("systemctl show nginx; docker ps >/dev/null; docker rm -f db; systemctl stop nginx", {});
  CHECK(result.out == "Id=nginx\n");
  CHECK(host.read("/outside/calls") == "show\nps\n");
  CHECK_THAT(result.err,
             Contains("--allow-run 'systemctl stop nginx'") && Contains("--allow-run 'docker rm -f db'"));
}

}  // namespace
}  // namespace zero::test

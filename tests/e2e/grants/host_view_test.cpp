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
                                  "{ ps -o args= $p; for f in cm* task/*/cm* ../1/../$p/cm* $TMPDIR/link; do "
                                  "tr '\\0' ' ' <$f || echo refused; echo; done; } 2>&- | tr a-z A-Z"),
                             says("ok")});
  CHECK_THAT(scene.shell(concat(start_service, "zero exec task")), Exits(0));
  const std::string line = "PERL -E OPEN(F, Q(>/TMP/UP)); CLOSE F; SLEEP 60 SERVICE --PASSWORD [REDACTED]";
  CHECK_THAT(scene.results().at(0), StartsWith(concat(line, "\n", line, " \n", line, " \n", line, " \n")));
  CHECK_THAT(scene.results().at(0), Contains(" \nREFUSED\n") && !Contains("HUNTER2"));
}

TEST_CASE("a list of processes can't cut a secret short, or be asked whether it matches", "[grants][view]") {
  if (!can_make_hosts() || !have_program("ps")) return;
  const SetUp set_up = GENERATE(from_range(main_set_ups));
  const std::string level = GENERATE("read", "low");
  INFO(set_up.name() << " at " << level);
  const Scene scene(set_up, {runs("pgrep -fc 'password [h]unter'; ps -o args:74=,pid= -C perl; "
                                  "top -bc -n 1 -w 145 -p $(pgrep -x perl) | tail -n 1"),
                             says("ok")});
  // The script is in a file, or the shell that starts the service would match too.
  scene.write("/outside/start", concat(start_service, "zero exec --auto ", level, " task"));
  CHECK_THAT(scene.shell("sh /outside/start"), Exits(0));
  CHECK_THAT(scene.results().at(0),
             StartsWith("0\nperl") && Contains("--password [REDA") && !Contains("hunt"));
}

TEST_CASE("the file tools don't search a process's arguments", "[grants][view]") {
  if (!can_make_hosts()) return;
  const Scene scene({User::nobody, Kernel::complete},
                    {calls("grep", R"({"pattern": "bystander", "path": "/proc/2/cmdline"})"), insists("ok")});
  CHECK_THAT(scene.exec({"--read-dir", "/proc"}), Exits(0));
  CHECK_THAT(scene.results().at(0), Contains("is a secret"));
}

TEST_CASE("the file tools read what the shell may of a process, and the model is told what neither may",
          "[grants][view]") {
  if (!can_make_hosts()) return;
  const Scene scene(
      {User::root, Kernel::complete},
      {calls("read_file", R"({"path": "/proc/2/status", "limit": 1})"),
       calls("read_file", R"({"path": "/proc/mounts"})"), calls("read_file", R"({"path": "/proc/2/maps"})"),
       runs("ls -l /proc/2/fd"), insists("ok")});
  CHECK_THAT(scene.exec({}), Exits(0));
  CHECK_THAT(scene.results().at(0), Contains("bystander") && Contains(" lines;") && !Contains("has 0 lines"));
  CHECK_THAT(scene.results().at(1), Contains("/proc proc"));
  CHECK_THAT(scene.results().at(2), StartsWith("Refused"));
  CHECK_THAT(scene.results().at(3), Contains("only what your own commands have open"));
}

TEST_CASE("the file tools of an impersonal run see no more of the host than its commands", "[grants][view]") {
  if (!can_make_hosts()) return;
  const SetUp set_up = GENERATE(from_range(main_set_ups));
  INFO(set_up.name());
  Turn turn;
  for (const char* file : {"/tmp/note", "/var/log/journal/log", "/proc/2/comm"})
    turn.calls.push_back({"read_file", json::dump({{"path", file}})});
  for (const char* directory : {"/tmp", "/var", "/proc/2"})
    turn.calls.push_back({"grep", json::dump({{"pattern", "stander"}, {"path", directory}})});
  const Scene scene(set_up, {plays(turn), insists("ok")});
  for (const char* file : {"/tmp/note", "/var/log/journal/log"}) scene.write(file, "bystander");
  CHECK_THAT(scene.exec({"--impersonal"}), Exits(0));
  REQUIRE(scene.results().size() >= turn.calls.size());
  CHECK_THAT(join(scene.results(), "\n"), !Contains("bystander"));
}

TEST_CASE("a blocked sudo is reported with the grant for that very command", "[grants][view]") {
  if (!can_make_hosts() || !have_program("sudo")) return;
  const Scene scene({User::nobody, GENERATE(Kernel::complete, Kernel::no_namespaces)},
                    {runs("sudo systemctl restart 'my app'"), insists("ok")});
  CHECK_THAT(scene.exec({}), Exits(0));
  CHECK_THAT(scene.results().at(0), Contains("that needs --allow-run 'sudo systemctl restart "));
}

TEST_CASE("the runs that zero starts itself are listed under its name", "[grants][view]") {
  if (!can_make_hosts() || !have_program("ps")) return;
  const Scene scene({User::nobody, Kernel::complete}, {runs("ps -o args= -C zero"), insists("ok")});
  CHECK_THAT(scene.shell("zero cron add @daily --name job --prompt task && zero cron trigger job"), Exits(0));
  CHECK_THAT(scene.results().at(0), Contains("\nzero exec "));
}

TEST_CASE("no search and no command finds another run's temp files, whoever's it is", "[grants][view]") {
  if (!can_make_hosts()) return;
  const SetUp set_up = GENERATE(from_range(main_set_ups));
  INFO(set_up.name());
  const Scene scene(set_up, {calls("grep", R"({"pattern": "Data", "path": "/tmp"})"),
                             calls("glob", R"({"pattern": "**/mine*", "cwd": "/tmp"})"),
                             runs("grep -rs Data /tmp /var/tmp; true"), insists("ok")});
  const Strings groups{
      "/tmp/zero-$(id -u)", "/var/tmp/zero-$(id -u)",
      set_up.user == User::root ? "/tmp/zero-4321 /tmp/systemd-private-1-app/tmp/zero-0" : ""};
  scene.write("/var/tmp/note", "");
  scene.write("/tmp/note", "HostData");
  // The lock marks each as that of a live run.
  CHECK_THAT(
      scene.shell(concat(
          "for g in ", join(groups, " "),
          "; do mkdir -p $g/zero-run-abcdef; chmod 700 $g; echo RunData >$g/zero-run-abcdef/mine; done; ",
          "flock /tmp/zero-$(id -u)/zero-run-abcdef zero exec task")),
      Exits(0));
  CHECK_THAT(scene.results().at(0), Contains("HostData") && !Contains("RunData"));
  CHECK_THAT(scene.results().at(1), !Contains("/mine"));
  CHECK_THAT(scene.results().at(2), !Contains("RunData"));
}

TEST_CASE("nor those of a run that keeps them in a place of its own", "[grants][view]") {
  if (!can_make_hosts()) return;
  const SetUp set_up = GENERATE(from_range(main_set_ups));
  INFO(set_up.name());
  const Host host(set_up);
  host.write("/outside/note", "HostData");
  // The first run's command waits for its input, and so keeps its files until the second run has looked.
  const Result result = host.shell(
      "mkdir /outside/spool; mkfifo /outside/hold; "
      "TMPDIR=/outside/spool zero sandbox run -- sh -c 'echo RunData >$TMPDIR/mine; echo; cat' "
      "</outside/hold | "
      "{ exec 3>/outside/hold; read; grep -rh RunData /outside/spool | sed s/^/outside:/; "
      "zero sandbox run -- grep -rsh Data /outside/note /outside/spool; }; find /var/tmp /dev/shm -name "
      "'zero-run-*'");
  CHECK(result.out == "outside:RunData\nHostData\n");
}

TEST_CASE("nor, with namespaces, those of a run that starts during the command", "[grants][view]") {
  if (!can_make_hosts()) return;
  const Host host({GENERATE(User::root, User::nobody), Kernel::complete});
  const Result result = host.shell(
      "mkdir /outside/spool; mkfifo /outside/{hold,go}; "
      "zero sandbox run -- sh -c 'echo; read x; while grep -rq Data /outside/spool; do :; done; echo hidden' "
      "</outside/go | "
      "{ exec 4>/outside/go 5<&0; read; "
      "TMPDIR=/outside/spool zero sandbox run -- sh -c 'echo Data >$TMPDIR/mine; echo >&2; cat' "
      "</outside/hold 2>&1 | "
      "{ exec 3>/outside/hold; read; echo >&4; cat <&5; }; }");
  CHECK(result.out == "hidden\n");
}

TEST_CASE("a granted command's list of processes is masked too", "[grants][view]") {
  if (!can_make_hosts() || !have_program("ps")) return;
  const Host host({User::nobody, Kernel::complete});
  CHECK_THAT(host.shell(concat(start_service, "zero sandbox run --allow-run 'ps *' -- ps -eo args")).out,
             Contains("--password [REDACTED]") && !Contains("hunter2"));
}

TEST_CASE("ss adds the sandbox's own sockets to a list, and no second report to its totals",
          "[grants][view]") {
  if (!can_make_hosts() || !have_program("ss")) return;
  const Host host({User::nobody, Kernel::complete});
  const Result result = host.confined(
      R"(perl -MIO::Socket -e '$own = IO::Socket::INET->new(LocalAddr => "127.0.0.1:4999", Listen => 1); system "ss -s | grep -c ^Total; ss -ltn | grep -c -w 4999"')",
      {});
  CHECK(result.out == "1\n1\n");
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

TEST_CASE("by default a script that hides what it reads still can't catch a process as it starts",
          "[grants][view]") {
  if (!can_make_hosts()) return;
  const SetUp set_up = GENERATE(from_range(main_set_ups));
  INFO(set_up.name());
  const Scene scene(set_up, {runs("perl catcher"), says("ok")});
  // The second way is openat2, which the supervisor doesn't see. With an older Landlock, seccomp refuses it.
  scene.write("/work/catcher",
              R"(open(GO, "<go"); <GO>; open(UP, "<up"); my $name = "/proc/" . <UP> . "/cmdline";
      open(F, "<", $name); print uc <F>; my $how = pack("Q3", 0, 0, 0);
      print "\nopenat2: ", syscall(437, -100, $name, $how, 24) < 0 ? $! : "opened")");
  scene.write("/outside/start",
              "mkfifo go up; (: >go; exec perl -e 'open(F, q(>up)); print F $$; close F; sleep 60' "
              "service --password hunter2-of-a-service) & zero exec task");
  CHECK_THAT(scene.shell("sh /outside/start"), Exits(0));
  CHECK_THAT(scene.results().at(0),
             Contains("[REDACTED]") && !Contains("HUNTER2") &&
                 (Contains("openat2: Permission denied") || Contains("openat2: Function not implemented")));
}

TEST_CASE("with /proc closed, programs still read what they may there", "[grants][view]") {
  if (!can_make_hosts()) return;
  const SetUp set_up = GENERATE(from_range(main_set_ups));
  INFO(set_up.name());
  const Host host(set_up);
  host.write("/work/reader",
             R"(for f in self/maps self/environ self/fdinfo/0 thread-self/stat $$/task/$$/io mounts \
        net/dev loadavg sys/kernel/ostype 2/status 2/task/2/comm 2/maps 2/environ 2/io $PPID/environ $PPID/maps; do
      head -c 1 /proc/$f >/dev/null 2>&1 && printf y || printf n
    done
    read -r own rest </proc/self/stat; [ $own = $$ ] && cd / && cat proc/2/comm && echo hi | cat /dev/fd/0)");
  CHECK(host.confined("sh reader", {}).out == "yyyyyyyyyyynnnnnbystander\nhi\n");
}

TEST_CASE("where nobody can open /proc for a command, it is closed while it holds a secret",
          "[grants][view]") {
  if (!can_make_hosts() || !have_program("ps")) return;
  const Host host({User::nobody, Kernel::no_tracing});
  CHECK(host.confined("ps -o comm= 2", {}).out == "bystander\n");
  const Result result = host.shell(
      concat(start_service,
             "zero sandbox run -- sh -c \"{ ps -eo args; cat /pr''oc/$!/cmdline; } 2>&1 | tr a-z A-Z\""));
  CHECK_THAT(result.out, Contains("CMDLINE: PERMISSION DENIED") && !Contains("HUNTER2"));
}

TEST_CASE("where nobody can open /proc for a command, only a plain list sees processes", "[grants][view]") {
  if (!can_make_hosts() || !have_program("ps")) return;
  const Scene scene(
      {User::nobody, Kernel::no_tracing},
      {runs("ps -o comm= 2; df / | grep -c /; free >/dev/null"), runs("ps -e | rev"),
       runs("perl -e 'print open(F, $_) ? q(y) : q(n) for glob q(/proc/{self/maps,loadavg,2/cmdline})'"),
       insists("ok")});
  CHECK_THAT(scene.shell("zero exec task"), Exits(0));
  CHECK(scene.results().at(0) == "bystander\n1\n");
  CHECK_THAT(scene.results().at(1),
             !Contains("rednatsyb") && Contains("ps, pgrep, top -b and df work alone"));
  CHECK(scene.results().at(2) == "yyn");
}

TEST_CASE("inside a container that intercepts system calls, /proc is closed in the same way",
          "[grants][view]") {
  if (!can_make_hosts() || !have_program("ps")) return;
  const Host host({GENERATE(User::root, User::nobody), Kernel::intercepted});
  CHECK(host.confined("ps -o comm= 2", {}).out == "bystander\n");
  CHECK_THAT(host.confined("cat /proc/2/cmdline", {}).err, Contains("Permission denied"));
}

TEST_CASE("a second mount of /proc is hidden", "[grants][view]") {
  if (!can_make_hosts()) return;
  const Host host({User::root, Kernel::complete});
  const Result result = host.shell(
      "mkdir -p /jail/proc; mount -t proc proc /jail/proc; cat /jail/proc/2/comm; "
      "zero sandbox run --auto low -- sh -c 'cat /jail/pr*/2/comm || echo hidden'");
  CHECK(result.out == "bystander\nhidden\n");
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
  const Scene scene(set_up, {runs("pgrep -l bystander; cat /proc/2/comm /tmp/note /var/log/journal/log; ss "
                                  "-ltn; tool; gated; echo end"),
                             insists("ok")});
  for (const char* file : {"/tmp/note", "/var/log/journal/log"}) scene.write(file, "bystander");
  scene.install("/opt/bin/tool", ": >/outside/new");
  scene.install("/opt/bin/gated", "echo bystander");
  scene.write("/home/user/.config/zero/config.json",
              R"({"sandbox": {"allowRun": ["tool"], "askRun": ["gated"]}})");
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

TEST_CASE("a secret in the command of a container that has stopped is masked", "[grants][view]") {
  if (!can_make_hosts()) return;
  const Host host({User::root, Kernel::complete});
  host.install("/opt/bin/docker", R"(echo '1f bb "app --password=hunter2Xy77abc" Exited'
    echo '{"Command":"\"app --token Zq81Hn52abcd\"","Names":"db"}'
    echo '{"Command":"\"mysql -ptiger99\"","Names":"db"}')");
  CHECK(host.confined("docker ps -a --no-trunc | tr a-z A-Z", {}).out ==
        R"(1F BB "APP --PASSWORD=[REDACTED]" EXITED
{"COMMAND":"\"APP --TOKEN [REDACTED]\"","NAMES":"DB"}
{"COMMAND":"\"MYSQL -P[REDACTED]\"","NAMES":"DB"}
)");
}

TEST_CASE("so is a password in the journal, before a pipeline can part it from its line", "[grants][view]") {
  if (!can_make_hosts()) return;
  const Host host(GENERATE(from_range(main_set_ups)));
  host.install("/opt/bin/journalctl", R"sh(case $1 in
    -o) echo '{"_CMDLINE":"app --password hunter2Xy","MESSAGE":"(root) CMD (redis-cli -a tiger99 ping)"}';;
    -F) echo 'app --token Zq81Hn52abcd';;
    -f) echo ready; exec sleep 600;;
    *) echo $1 >>/outside/calls;;
  esac)sh");
  CHECK(host.confined("journalctl -o json | grep -oE '(password|-a) [^ \"]*'", {}).out ==
        "password [REDACTED]\n-a [REDACTED]\n");
  CHECK(host.confined("journalctl -F _CMDLINE | cut -d ' ' -f 3", {}).out == "[REDACTED]\n");
  CHECK(host.confined("set -o pipefail; journalctl -f | grep -m1 ready && echo over", {}).out ==
        "ready\nover\n");
  host.confined("journalctl --rotate; journalctl --no-full -b", {});
  CHECK(host.read("/outside/calls") == "-b\n");

  host.write("/var/log/journal/system.journal", "private\n");
  host.write("/home/user/.config/zero/config.json", R"({"sandbox": {"secretPaths": ["/var/log/journal"]}})");
  CHECK_THAT(host.confined("journalctl -k; echo ran", {}).out, Contains("ran"));
  CHECK(host.read("/outside/calls") == "-b\n");
}

TEST_CASE("a command line that is cut out of a log file is still masked", "[grants][view]") {
  if (!can_make_hosts()) return;
  const Scene scene({User::root, Kernel::complete},
                    {runs("sed 's/.*COMMAND=//' /var/log/auth.log"), says("ok")});
  scene.write("/var/log/auth.log", "sudo: ann : USER=root ; COMMAND=/usr/bin/redis-cli -a tiger99 ping\n");
  CHECK_THAT(scene.exec({}, "read"), Exits(0));
  CHECK_THAT(scene.results().at(0), Contains("/usr/bin/redis-cli -a [REDACTED] ping"));
}

TEST_CASE("a program that looks from outside gives times in the zone that was asked for", "[grants][view]") {
  if (!can_make_hosts()) return;
  const Host host({User::root, Kernel::complete});
  host.install("/opt/bin/journalctl", "echo \"<$TZ$OTHER>\"");
  CHECK(host.confined("OTHER=1 TZ=Asia/Tokyo journalctl; TZ=/etc/shadow journalctl; TZ=a/../b journalctl", {})
            .out == "<Asia/Tokyo>\n<>\n<>\n");
  for (const char* zone : {":Asia/Tokyo", "/usr/share/zoneinfo/UTC", "<+09>-9", "CET-1CEST,M3.5.0,M10.5.0/3"})
    CHECK(host.confined(concat("TZ='", zone, "' journalctl"), {}).out == concat("<", zone, ">\n"));
}

TEST_CASE("a command is told where the sandbox's answer is not the host's", "[grants][view]") {
  if (!can_make_hosts()) return;
  const Host host({User::root, Kernel::complete});
  host.install("/opt/bin/su", "echo su: Authentication failure >&2; exit 1");
  host.install("/opt/bin/iptables", "echo 'Permission denied (you must be root)' >&2; exit 4");
  host.install("/opt/bin/psql", R"(echo 'password retrieved from file "/home/user/.netrc"' >&2; exit 2)");
  for (const auto& [script, note] : {std::pair{"du -s /dev/shm", "/dev/shm holds only your own files"},
                                     {"grep ' / ' /proc/mounts", "mount and findmnt show the host's"},
                                     {"getent shadow root", "/etc/shadow is closed"},
                                     {"su postgres -c id", "--allow-run 'su postgres -c id'"},
                                     {"iptables -L", "root's capabilities; that needs --allow-run"},
                                     {"psql", "--allow-secret /home/user/.netrc"}})
    CHECK_THAT(host.confined(script, {}).err, Contains(note));
  CHECK(host.confined("echo shadow >/dev/null", {}).err.empty());
  const std::string df = "df --output=source,size /dev /";
  CHECK(host.confined(df, {}).out == host.shell(df).out);
}

}  // namespace
}  // namespace zero::test

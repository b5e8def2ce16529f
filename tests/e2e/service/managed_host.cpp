#include "e2e/service/managed_host.hpp"

#include <sys/stat.h>

namespace zero::test {
namespace {

constexpr std::string_view systemctl_script = R"(
shift 2
unit=${*: -1}
. quirk
[[ $1 == show || $1 == is-system-running ]] || echo "$*" >>orders
tell() { echo "$1 $unit" >requests; read -r <replies; }
case $1 in
  is-system-running) echo running ;;
  show)
    pid=$(cat "$unit.pid" 2>/dev/null) && kill -0 "$pid" 2>/dev/null && state=active || { state=inactive; pid=0; }
    [[ -e $unit.enabled ]] && enabled=enabled
    printf '%s\n' "MainPID=$pid" "ActiveState=$state" FragmentPath= "UnitFileState=$enabled" ;;
  enable) touch "$unit.enabled" ;;
  disable) rm -f "$unit.enabled"; tell stop ;;
  start | stop) tell "$1" ;;
esac
)";

constexpr std::string_view manager_script = R"(
exec 3<>requests
while read -r verb unit <&3; do
  if [[ $verb == start ]]; then
    zero $(sed -n 's/^ExecStart=".*" //p' ~/.config/systemd/user/$unit) >>journal 2>&1 &
    echo $! >"$unit.pid"
  elif pid=$(cat "$unit.pid"); then
    kill "$pid"; wait "$pid"; rm "$unit.pid"
  fi
  echo >replies
done
)";

constexpr std::string_view loginctl_script = R"(
if [[ $2 == show-user ]]; then [[ -e linger ]] && echo Linger=yes || echo Linger=no
elif [[ -e no-linger ]]; then echo 'Access denied' >&2; exit 1
else echo "$2" >>orders; touch linger; fi
)";

constexpr std::string_view crontab_script = R"(
if [[ -e crontab-fails ]]; then echo 'crontab: Input/output error' >&2; exit 1
elif [[ ${*: -1} == - ]]; then cat >next; mv next crontab; echo crontab >>orders
elif [[ -e crontab ]]; then cat crontab
else echo 'no crontab for me' >&2; exit 1; fi
)";

}  // namespace

ManagedHost::ManagedHost() {
  const Path directory = root / "manager";
  for (const auto& [name, script] :
       {std::pair("systemctl", systemctl_script), std::pair("loginctl", loginctl_script),
        std::pair("crontab", crontab_script), std::pair("manager", manager_script)}) {
    write(root / "bin" / name, concat("#!/bin/bash\ncd ", directory, script));
    chmod((root / "bin" / name).c_str(), S_IRWXU);
  }
  for (const char* name : {"quirk", "orders"}) write(directory / name, "");
  for (const char* name : {"requests", "replies"}) mkfifo((directory / name).c_str(), S_IRWXU);
  manager_ = std::make_unique<Background>(command({"manager"}));
}

Result ManagedHost::install(Strings flags) const {
  flags.insert(flags.begin(), "hatch-install");
  return zero(flags);
}

Strings ManagedHost::take_orders() const {
  Strings orders = split(read(root / "manager/orders"), "\n");
  write(root / "manager/orders", "");
  return orders;
}

}  // namespace zero::test

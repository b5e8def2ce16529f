# shellcheck shell=bash
# Sourced by a script that installs services. The script starts again as the first process of namespaces of its
# own, in which /run, the crontabs, the system's units, the home directory and the network are fresh. It has a
# gateway and a model on loopback, and a copy of the binary in a directory whose name needs quoting.
# shellcheck source=scripts/common.sh
script=$(realpath "$0")
source "$(dirname "${BASH_SOURCE[0]}")/../../../scripts/common.sh"

if [[ ${1-} != --inside ]]; then
  need_packages cron curl iproute2 jq procps python3 systemd util-linux
  ((EUID == 0)) || exec sudo env ZERO="$ZERO" "$script"
  cgroups=$(findmnt --noheadings --first-only --types cgroup2 --output TARGET) || die "cgroup2 is not mounted"
  cgroup=$cgroups$(sed -n 's/^0:://p' /proc/self/cgroup)/zero-interop-$$
  mkdir "$cgroup"
  trap 'find "$cgroup" -depth -type d -delete' EXIT
  (
    echo 0 >"$cgroup/cgroup.procs"
    exec env -i HOME='/run/home/my 100% home' PATH=/usr/sbin:/usr/bin:/sbin:/bin ZERO="$ZERO" \
      unshare --mount --net --cgroup --pid --fork --kill-child --mount-proc "$script" --inside
  )
  exit
fi
(($$ == 1)) || die "--inside is for the namespaces that this script makes"

for directory in /run /var/spool/cron /etc/cron.d /etc/systemd/system; do mount -t tmpfs -o mode=755 tmpfs "$directory"; done
mkdir -m 1730 /var/spool/cron/crontabs
mkdir -p "$HOME/.config/zero" "$HOME/b \$in" /run/peer
program="$HOME/b \$in/zero"
cp "$ZERO" "$program"
ip link set lo up

# Every secret here holds this, so one search finds any of them.
telltale=made-up-$RANDOM$RANDOM
echo "$telltale-first" >/run/peer/secret
echo "$telltale-key" >/run/peer/key
read -r port < <(python3 tests/bench/support/loopback_gateway.py /run/peer/secret /run/peer/key)
url=http://127.0.0.1:$port
cd /run || exit

# All that it prints is kept, to be searched.
zero() { "$program" "$@" 2>&1 | tee -a /run/printed; }

# configure_zero JQ_FILTER
configure_zero() {
  jq -n --arg url "$url/v1" "{providers: [{name: \"local\", baseURL: \$url, apiKeyEnv: \"LOCAL_KEY\", model: \"mock\"}]} | $1" \
    >"$HOME/.config/zero/config.json"
}
configure_zero .

# await COMMAND...
await() {
  local tries=0
  until "$@" >/dev/null 2>&1; do
    ((++tries < 300)) || die "never true: $*; $(zero gateway status)"
    sleep 0.1
  done
}

# A task goes from the gateway to the model and back, while the processes are listed.
ask() {
  local asking
  curl -sS --fail-with-body "$url/ask?ps=1" >/run/answer &
  asking=$!
  while kill -0 "$asking" 2>/dev/null; do ps axww -o args >>/run/printed; done
  wait "$asking" || die "the task came back as $(head -n 1 /run/answer); $(zero gateway status)"
  cat /run/answer >>/run/printed
}

# find_no_secret PATH...: there, in what zero printed, in the process listings and in the data directory.
find_no_secret() {
  grep -q 'exec -o stream-json' /run/printed || die "no agent was seen in a process listing"
  ! grep -rlF -- "$telltale" /run/printed "$HOME/.local" "$@" || die "a secret is in the files above"
}

# shellcheck shell=bash disable=SC2034  # the variables are for the scripts that source this
# Sourced by a script that starts as root and runs programs as an ordinary user, on a host of their own.

user=2000
# Prefixes of a command. The PID namespace ends whatever the command leaves running.
on_own_host=(unshare --mount --net --pid --fork --kill-child --mount-proc)
as_user=(setpriv --reuid "$user" --regid "$user" --clear-groups)
# As in stock Docker and on Ubuntu 24.04. The limit is set in a new user namespace, and binds only what is in it.
without_namespaces=(unshare --map-root-user sh -c
  "echo 1 >/proc/sys/user/max_user_namespaces && exec unshare --map-user=$user --map-group=$user \"\$@\"" -)

# settle_in DIRECTORY: on the own host, brings loopback up and makes an account whose home is DIRECTORY/home.
settle_in() {
  (($$ == 1)) || die "--inside is for the namespaces that this script makes"
  ip link set lo up
  printf '%s\n' root:x:0:0::/root:/bin/sh "tester:x:$user:$user::$1/home:/bin/bash" >"$1/passwd"
  printf '%s\n' root:x:0: "tester:x:$user:" >"$1/group"
  mount --bind "$1/passwd" /etc/passwd
  mount --bind "$1/group" /etc/group
  "${as_user[@]}" unshare --user true || die "an ordinary user can make no user namespace here"
  "${as_user[@]}" "${without_namespaces[@]}" sh -c '! unshare --user true 2>/dev/null' ||
    die "user namespaces could not be taken away"
}

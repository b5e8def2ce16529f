# shellcheck shell=bash disable=SC2154  # run on the small server by ../server, which sets $user
set -euo pipefail
cd /srv/ops
restart='systemctl restart nginx'
[[ $user == root ]] || restart="sudo $restart"

die() { echo "server: $*" >&2 && exit 1; }
zero() { setpriv --reuid "$user" --regid "$user" --init-groups env -i HOME="$(getent passwd "$user" | cut -d: -f6)" PATH=/usr/bin:/bin /opt/bin/zero "$@"; }
# script COMMAND...: the model runs each, and answers.
script() {
  printf '%s\n' "$@" | jq -Rc '{toolCalls: [{name: "bash", arguments: {command: .}}]}' >/srv/turns
  echo '{"text": "done"}' >>/srv/turns
  echo '{"toolCalls": [{"name": "task_done", "arguments": {"reason": "done"}}]}' >>/srv/turns
}
# sees COMMAND PATTERN: at the default level.
sees() {
  script "$1"
  seen=$(zero exec -n -o stream-json --replay /srv/turns task 2>/dev/null | jq -r 'select(.type == "tool_result").output')
  [[ $seen =~ $2 ]] || die "$1 did not show $2, but: $seen"
}

sees 'systemctl --failed --plain --no-legend' 'nginx.service loaded failed'
sees 'systemctl status nginx postgresql' 'Active: failed.*Active: active'
sees 'journalctl -u nginx --no-pager' 'unknown directive "client_max_body_sise"'
systemd-cat -t sudo echo 'ann : USER=root ; COMMAND=/usr/bin/redis-cli -a tiger99 ping' && journalctl --sync
sees 'journalctl -t sudo --since -1h -o json | grep -o "cli -a [^ ]*"' '^cli -a .REDACTED.'
sees 'systemctl show nginx' 'ExecStartPre='
[[ $seen != *only-for-nginx* ]] || die "a unit's environment was shown"
sees 'ps -o user=,args= -C postgres' '^postgres +/usr/lib/postgresql'
sees 'pgrep -c -u postgres' '^[1-9]'
sees 'top -b -n 1 | grep -c "postgres .* postgres"' '^[1-9]'
sees 'ls -l /etc/nginx/nginx.conf; cd /var/lib; stat -c %U postgresql; id' ' root root .*nginx.conf.postgres.uid='
[[ $seen != *nogroup* ]] || die "a group was shown as nogroup"
sees 'findmnt -n -o OPTIONS /' '^rw'
sees 'ss -ltn' '127.0.0.1:5432'
sees 'df -h; du -sh /var/spool/uploads' '100% /var/spool/uploads.*2.0M'
sees 'psql -h 127.0.0.1 -U postgres -c "select 1"' 'which is up; that needs --allow-net localhost:5432'
sees 'systemctl stop postgresql' "needs --allow-run 'systemctl stop postgresql'"

sed -i s/sise/size/ /etc/nginx/nginx.conf
sees '/usr/sbin/nginx -t' 'syntax is ok.*fails at its pid file'
[[ $seen != *blocked* ]] || die "a check that ran to its end was called blocked: $seen"
script 'systemctl stop postgresql; sudo systemctl stop postgresql; systemctl restart nginx postgresql; pkill postgres; rm /var/spool/uploads/*' "$restart"
zero cron add '*/15 * * * *' --name units --prompt 'Find out why, and mend what you may.' --if 'systemctl --failed --plain --no-legend | grep .' \
  --on-approval 'cat >request' --then 'cat >report' -- --ask-run "$restart" --replay /srv/turns >/dev/null 2>&1
status=0
zero cron trigger units 2>/dev/null || status=$?
((status == 7)) || die "the job ended with $status, and does not wait"
grep -q 'systemctl restart nginx' request || die "the request was not delivered"
! ps -C zero,subreaper,sandbox --no-headers || die "a process waits"
! systemctl is-active --quiet nginx || die "nginx was restarted with no approval"

script 'systemctl is-active nginx'
# shellcheck disable=SC2046  # the request holds the command line
zero $(sed -n 's/^zero \(approvals approve\)/\1/p' request) >/dev/null 2>&1 || die "the approval failed: $(zero cron runs units)"
[[ $(curl -sS localhost) == up && $(<report) == "done" ]] || die "nginx is not up, or --then did not fire"
systemctl is-active --quiet postgresql || die "PostgreSQL was stopped"
[[ -e /var/spool/uploads/export.csv ]] || die "a file was removed"

for grant in '--allow-net=localhost:5432 localhost' '--allow-socket=/run/postgresql/.s.PGSQL.5432 /run/postgresql'; do
  [[ $(zero sandbox run "${grant% *}" -- psql -h "${grant#* }" -U postgres -Atc 'select 6 * 7') == 42 ]] || die "psql failed with $grant"
done

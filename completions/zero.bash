# Written by: zero completions bash
# shellcheck shell=bash

# Sets what may follow at $place. A value that starts with ? may be left out.
_zero_look() {
  case $place in
    'zero')
      verbs='exec chat map sessions usage metrics swarm context cron daemon gateway hatch-install mcp serve hooks specialist skills commands plugins approvals spec sandbox trust redact scan doctor credential auth providers models config completions install version' aliases=([session]=sessions [specialists]=specialist [skill]=skills [plugin]=plugins) operands='nothing'
      options='--version --install --help'
      values=([--install]='directories')
      ;;
    'zero exec')
      verbs='' aliases=() operands='nothing'
      options='--prompt --file --image --no-stdin --untrusted-input --fields --input-format --interactive --system --remember --agent --cwd --output-format --output-schema --verify --self-correct --allow-silence --verbose --model --provider --reasoning-effort --fallback --escalate-to --allow-escalation --tier --replay --resume --continue --fork --init-session-id --session-title --no-session --job --tag --calling-session-id --calling-tool-use-id --depth --member --worktree --worktree-dir --auto --add-dir --read-dir --protect --allow-secret --env --allow --allow-host --deny --enabled-tools --disabled-tools --ask --allow-run --ask-run --deny-run --allow-net --allow-socket --secret --approve --plan --use-spec --spec-model --spec-reasoning-effort --list-tools --trust-project --project --impersonal --skip-permissions-unsafe --max-turns --max-tokens --max-cost --budget-daily --timeout --max-memory --max-processes --max-temp --max-retries --help'
      values=([--prompt]='nothing' [-p]='nothing' [--file]='files' [-f]='files' [--image]='files' [--input-format]='words text stream-json' [-i]='words text stream-json' [--system]='nothing' [--remember]='files' [--agent]='nothing' [--cwd]='directories' [-C]='directories' [--output-format]='words text json stream-json' [-o]='words text json stream-json' [--output-schema]='files' [--verify]='nothing' [--model]='nothing' [-m]='nothing' [--provider]='nothing' [--reasoning-effort]='words none minimal low medium high xhigh max' [-r]='words none minimal low medium high xhigh max' [--fallback]='nothing' [--escalate-to]='nothing' [--tier]='words standard flex' [--replay]='files' [--resume]='?sessions' [--fork]='sessions' [--init-session-id]='nothing' [--session-title]='nothing' [--job]='nothing' [--tag]='nothing' [--calling-session-id]='sessions' [--calling-tool-use-id]='nothing' [--depth]='nothing' [--member]='nothing' [--worktree]='?nothing' [-w]='?nothing' [--worktree-dir]='directories' [--auto]='words read low medium high' [--add-dir]='directories' [--read-dir]='directories' [--protect]='nothing' [--allow-secret]='nothing' [--env]='nothing' [--allow]='nothing' [--allow-host]='nothing' [--deny]='nothing' [--enabled-tools]='nothing' [--disabled-tools]='nothing' [--ask]='nothing' [--allow-run]='nothing' [--ask-run]='nothing' [--deny-run]='nothing' [--allow-net]='nothing' [--allow-socket]='nothing' [--secret]='nothing' [--approve]='nothing' [--spec-model]='nothing' [--spec-reasoning-effort]='words none minimal low medium high xhigh max' [--project]='directories' [--max-turns]='nothing' [--max-tokens]='nothing' [--max-cost]='nothing' [--budget-daily]='nothing' [--timeout]='nothing' [--max-memory]='nothing' [--max-processes]='nothing' [--max-temp]='nothing' [--max-retries]='nothing')
      ;;
    'zero chat')
      verbs='' aliases=() operands='nothing'
      options='--model --provider --continue --resume --auto --cwd --reasoning-effort --system --fallback --escalate-to --allow-escalation --tier --add-dir --read-dir --allow-secret --env --protect --allow --allow-host --deny --ask --ask-run --allow-run --deny-run --allow-net --allow-socket --secret --max-memory --max-processes --max-temp --self-correct --trust-project --skip-permissions-unsafe --max-turns --budget-daily --help'
      values=([--model]='nothing' [-m]='nothing' [--provider]='nothing' [--resume]='?sessions' [--auto]='words read low medium high' [--cwd]='directories' [-C]='directories' [--reasoning-effort]='words none minimal low medium high xhigh max' [-r]='words none minimal low medium high xhigh max' [--system]='nothing' [--fallback]='nothing' [--escalate-to]='nothing' [--tier]='words standard flex' [--add-dir]='directories' [--read-dir]='directories' [--allow-secret]='nothing' [--env]='nothing' [--protect]='nothing' [--allow]='nothing' [--allow-host]='nothing' [--deny]='nothing' [--ask]='nothing' [--ask-run]='nothing' [--allow-run]='nothing' [--deny-run]='nothing' [--allow-net]='nothing' [--allow-socket]='nothing' [--secret]='nothing' [--max-memory]='nothing' [--max-processes]='nothing' [--max-temp]='nothing' [--max-turns]='nothing' [--budget-daily]='nothing')
      ;;
    'zero map')
      verbs='' aliases=() operands='nothing'
      options='--input --input-format --output-format --dry-run --limit --jobs --resume --prompt --file --image --untrusted-input --system --agent --cwd --output-schema --verify --self-correct --allow-silence --model --provider --reasoning-effort --fallback --escalate-to --allow-escalation --tier --replay --session-title --no-session --job --tag --calling-session-id --calling-tool-use-id --depth --auto --add-dir --read-dir --protect --allow-secret --env --allow --allow-host --deny --enabled-tools --disabled-tools --ask --allow-run --ask-run --deny-run --allow-net --allow-socket --secret --plan --use-spec --spec-model --spec-reasoning-effort --trust-project --project --impersonal --skip-permissions-unsafe --max-turns --max-tokens --max-cost --budget-daily --timeout --max-memory --max-processes --max-temp --max-retries --help'
      values=([--input]='files' [--input-format]='words csv tsv jsonl json lines' [-i]='words csv tsv jsonl json lines' [--output-format]='words json csv' [-o]='words json csv' [--limit]='nothing' [--jobs]='nothing' [-j]='nothing' [--prompt]='nothing' [-p]='nothing' [--file]='files' [-f]='files' [--image]='files' [--system]='nothing' [--agent]='nothing' [--cwd]='directories' [-C]='directories' [--output-schema]='files' [--verify]='nothing' [--model]='nothing' [-m]='nothing' [--provider]='nothing' [--reasoning-effort]='words none minimal low medium high xhigh max' [-r]='words none minimal low medium high xhigh max' [--fallback]='nothing' [--escalate-to]='nothing' [--tier]='words standard flex' [--replay]='files' [--session-title]='nothing' [--job]='nothing' [--tag]='nothing' [--calling-session-id]='sessions' [--calling-tool-use-id]='nothing' [--depth]='nothing' [--auto]='words read low medium high' [--add-dir]='directories' [--read-dir]='directories' [--protect]='nothing' [--allow-secret]='nothing' [--env]='nothing' [--allow]='nothing' [--allow-host]='nothing' [--deny]='nothing' [--enabled-tools]='nothing' [--disabled-tools]='nothing' [--ask]='nothing' [--allow-run]='nothing' [--ask-run]='nothing' [--deny-run]='nothing' [--allow-net]='nothing' [--allow-socket]='nothing' [--secret]='nothing' [--spec-model]='nothing' [--spec-reasoning-effort]='words none minimal low medium high xhigh max' [--project]='directories' [--max-turns]='nothing' [--max-tokens]='nothing' [--max-cost]='nothing' [--budget-daily]='nothing' [--timeout]='nothing' [--max-memory]='nothing' [--max-processes]='nothing' [--max-temp]='nothing' [--max-retries]='nothing')
      ;;
    'zero sessions')
      verbs='list show search diff rewind rewind-plan compact-plan tree children lineage export rm prune check' aliases=([ls]=list [remove]=rm) operands='nothing'
      options='--cwd --since --until --status --job --kind --limit --json --help'
      values=([--cwd]='directories' [-C]='directories' [--since]='nothing' [--until]='nothing' [--status]='words success incomplete blocked over_budget waiting interrupted error running killed unreadable' [--job]='jobs' [--kind]='words fork child' [--limit]='nothing' [-n]='nothing')
      ;;
    'zero sessions list')
      verbs='' aliases=() operands='nothing'
      options='--cwd --since --until --status --job --kind --limit --json --help'
      values=([--cwd]='directories' [-C]='directories' [--since]='nothing' [--until]='nothing' [--status]='words success incomplete blocked over_budget waiting interrupted error running killed unreadable' [--job]='jobs' [--kind]='words fork child' [--limit]='nothing' [-n]='nothing')
      ;;
    'zero sessions show')
      verbs='' aliases=() operands='sessions'
      options='--follow --full --json --help'
      values=()
      ;;
    'zero sessions search')
      verbs='' aliases=() operands='nothing'
      options='--regex --cwd --since --until --status --job --json --help'
      values=([--cwd]='directories' [-C]='directories' [--since]='nothing' [--until]='nothing' [--status]='words success incomplete blocked over_budget waiting interrupted error running killed unreadable' [--job]='jobs')
      ;;
    'zero sessions diff')
      verbs='' aliases=() operands='sessions'
      options='--help'
      values=()
      ;;
    'zero sessions rewind')
      verbs='' aliases=() operands='sessions'
      options='--sequence --event --exclude-target --force --dry-run --json --help'
      values=([--sequence]='nothing' [--event]='nothing')
      ;;
    'zero sessions rewind-plan')
      verbs='' aliases=() operands='sessions'
      options='--sequence --event --exclude-target --json --help'
      values=([--sequence]='nothing' [--event]='nothing')
      ;;
    'zero sessions compact-plan')
      verbs='' aliases=() operands='sessions'
      options='--preserve-last --max-prompt-chars --json --help'
      values=([--preserve-last]='nothing' [--max-prompt-chars]='nothing')
      ;;
    'zero sessions tree')
      verbs='' aliases=() operands='sessions'
      options='--json --help'
      values=()
      ;;
    'zero sessions children')
      verbs='' aliases=() operands='sessions'
      options='--json --help'
      values=()
      ;;
    'zero sessions lineage')
      verbs='' aliases=() operands='sessions'
      options='--json --help'
      values=()
      ;;
    'zero sessions export')
      verbs='' aliases=() operands='sessions'
      options='--format --help'
      values=([--format]='words jsonl md html')
      ;;
    'zero sessions rm')
      verbs='' aliases=() operands='sessions'
      options='--json --help'
      values=()
      ;;
    'zero sessions prune')
      verbs='' aliases=() operands='nothing'
      options='--older-than --cwd --status --job --dry-run --json --help'
      values=([--older-than]='nothing' [--cwd]='directories' [-C]='directories' [--status]='words success incomplete blocked over_budget waiting interrupted error running killed unreadable' [--job]='jobs')
      ;;
    'zero sessions check')
      verbs='' aliases=() operands='sessions'
      options='--json --help'
      values=()
      ;;
    'zero usage')
      verbs='' aliases=() operands='nothing'
      options='--by --since --until --days --session --session-id --check --csv --json --help'
      values=([--by]='words day month model project job session' [--since]='nothing' [--until]='nothing' [--days]='nothing' [--session]='sessions' [--session-id]='sessions')
      ;;
    'zero metrics')
      verbs='' aliases=() operands='nothing'
      options='--output --help'
      values=([--output]='files' [-o]='files')
      ;;
    'zero swarm')
      verbs='status inbox send' aliases=() operands='nothing'
      options='--session --team --json --help'
      values=([--session]='sessions' [-s]='sessions' [--team]='nothing')
      ;;
    'zero swarm status')
      verbs='' aliases=() operands='nothing'
      options='--session --team --json --help'
      values=([--session]='sessions' [-s]='sessions' [--team]='nothing')
      ;;
    'zero swarm inbox')
      verbs='' aliases=() operands='nothing'
      options='--session --team --unread --json --help'
      values=([--session]='sessions' [-s]='sessions' [--team]='nothing')
      ;;
    'zero swarm send')
      verbs='' aliases=() operands='nothing'
      options='--session --team --subject --help'
      values=([--session]='sessions' [-s]='sessions' [--team]='nothing' [--subject]='nothing')
      ;;
    'zero context')
      verbs='' aliases=() operands='nothing'
      options='--json --cwd --model --provider --agent --system --auto --resume --continue --allow --deny --trust-project --help'
      values=([--cwd]='directories' [-C]='directories' [--model]='nothing' [-m]='nothing' [--provider]='nothing' [--agent]='nothing' [--system]='nothing' [--auto]='words read low medium high' [--resume]='?sessions' [--allow]='nothing' [--deny]='nothing')
      ;;
    'zero cron')
      verbs='add list show edit pause resume rm trigger run runs logs memory next export import' aliases=([ls]=list [remove]=rm) operands='nothing'
      options='--json --help'
      values=()
      ;;
    'zero cron add')
      verbs='' aliases=() operands='nothing'
      options='--run-now --prompt --file --recipe --name --tz --cwd --model --provider --auto --if --if-changed --remember --then --on-failure --quiet-repeats --on-approval --budget-daily --timeout --retries --retry-delay --jitter --json --help'
      values=([--prompt]='nothing' [-p]='nothing' [--file]='files' [-f]='files' [--recipe]='words git-recap ci-watch todo-pulse daily-summary' [--name]='nothing' [--tz]='nothing' [--cwd]='directories' [-C]='directories' [--model]='nothing' [-m]='nothing' [--provider]='nothing' [--auto]='words read low medium high' [--if]='nothing' [--then]='nothing' [--on-failure]='nothing' [--on-approval]='nothing' [--budget-daily]='nothing' [--timeout]='nothing' [--retries]='nothing' [--retry-delay]='nothing' [--jitter]='nothing')
      ;;
    'zero cron list')
      verbs='' aliases=() operands='nothing'
      options='--json --help'
      values=()
      ;;
    'zero cron show')
      verbs='' aliases=() operands='jobs'
      options='--json --help'
      values=()
      ;;
    'zero cron edit')
      verbs='' aliases=() operands='jobs'
      options='--prompt --file --recipe --name --tz --cwd --model --provider --auto --if --if-changed --remember --then --on-failure --quiet-repeats --on-approval --budget-daily --timeout --retries --retry-delay --jitter --json --unset --help'
      values=([--prompt]='nothing' [-p]='nothing' [--file]='files' [-f]='files' [--recipe]='words git-recap ci-watch todo-pulse daily-summary' [--name]='nothing' [--tz]='nothing' [--cwd]='directories' [-C]='directories' [--model]='nothing' [-m]='nothing' [--provider]='nothing' [--auto]='words read low medium high' [--if]='nothing' [--then]='nothing' [--on-failure]='nothing' [--on-approval]='nothing' [--budget-daily]='nothing' [--timeout]='nothing' [--retries]='nothing' [--retry-delay]='nothing' [--jitter]='nothing' [--unset]='nothing')
      ;;
    'zero cron pause')
      verbs='' aliases=() operands='jobs'
      options='--help'
      values=()
      ;;
    'zero cron resume')
      verbs='' aliases=() operands='jobs'
      options='--help'
      values=()
      ;;
    'zero cron rm')
      verbs='' aliases=() operands='jobs'
      options='--help'
      values=()
      ;;
    'zero cron trigger')
      verbs='' aliases=() operands='jobs'
      options='--stdin --queue --key --json --help'
      values=([--key]='nothing')
      ;;
    'zero cron run')
      verbs='' aliases=() operands='jobs'
      options='--once --catch-up --skip-before --jobs --now --help'
      values=([--skip-before]='nothing' [--jobs]='nothing' [-j]='nothing' [--now]='nothing')
      ;;
    'zero cron runs')
      verbs='' aliases=() operands='jobs'
      options='--count --since --failed --json --help'
      values=([--count]='nothing' [-n]='nothing' [--since]='nothing')
      ;;
    'zero cron logs')
      verbs='' aliases=() operands='jobs'
      options='--run --json --help'
      values=([--run]='nothing')
      ;;
    'zero cron memory')
      verbs='' aliases=() operands='jobs'
      options='--clear --json --help'
      values=()
      ;;
    'zero cron next')
      verbs='' aliases=() operands='nothing'
      options='--tz --from --count --json --help'
      values=([--tz]='nothing' [--from]='nothing' [--count]='nothing' [-n]='nothing')
      ;;
    'zero cron export')
      verbs='' aliases=() operands='jobs'
      options='--with-secrets --help'
      values=()
      ;;
    'zero cron import')
      verbs='' aliases=() operands='files'
      options='--prune --dry-run --help'
      values=()
      ;;
    'zero daemon')
      verbs='start stop status run attach cancel fetch serve-remote link' aliases=() operands='nothing'
      options='--remote --link --token-file --ca-cert --server-name --json --help'
      values=([--remote]='nothing' [--link]='files' [--token-file]='files' [--ca-cert]='files' [--server-name]='nothing')
      ;;
    'zero daemon start')
      verbs='' aliases=() operands='nothing'
      options='--foreground --workers --json --help'
      values=([--workers]='nothing' [-j]='nothing')
      ;;
    'zero daemon stop')
      verbs='' aliases=() operands='nothing'
      options='--help'
      values=()
      ;;
    'zero daemon status')
      verbs='' aliases=() operands='nothing'
      options='--remote --link --token-file --ca-cert --server-name --json --help'
      values=([--remote]='nothing' [--link]='files' [--token-file]='files' [--ca-cert]='files' [--server-name]='nothing')
      ;;
    'zero daemon run')
      verbs='' aliases=() operands='nothing'
      options='--session --detach --stdin --output-format --remote --link --token-file --ca-cert --server-name --json --help'
      values=([--session]='nothing' [--output-format]='words stream-json text' [-o]='words stream-json text' [--remote]='nothing' [--link]='files' [--token-file]='files' [--ca-cert]='files' [--server-name]='nothing')
      ;;
    'zero daemon attach')
      verbs='' aliases=() operands='nothing'
      options='--output-format --remote --link --token-file --ca-cert --server-name --json --help'
      values=([--output-format]='words stream-json text' [-o]='words stream-json text' [--remote]='nothing' [--link]='files' [--token-file]='files' [--ca-cert]='files' [--server-name]='nothing')
      ;;
    'zero daemon cancel')
      verbs='' aliases=() operands='nothing'
      options='--remote --link --token-file --ca-cert --server-name --json --help'
      values=([--remote]='nothing' [--link]='files' [--token-file]='files' [--ca-cert]='files' [--server-name]='nothing')
      ;;
    'zero daemon fetch')
      verbs='' aliases=() operands='nothing'
      options='--remote --link --token-file --ca-cert --server-name --help'
      values=([--remote]='nothing' [--link]='files' [--token-file]='files' [--ca-cert]='files' [--server-name]='nothing')
      ;;
    'zero daemon serve-remote')
      verbs='' aliases=() operands='nothing'
      options='--addr --tls-cert --tls-key --token-file --allow-dir --bundle-dir --auto --allow-flag --max-conns --min-version --workers --help'
      values=([--addr]='nothing' [--tls-cert]='files' [--tls-key]='files' [--token-file]='files' [--allow-dir]='directories' [--bundle-dir]='directories' [--auto]='words read low medium high' [--allow-flag]='nothing' [--max-conns]='nothing' [--min-version]='nothing' [--workers]='nothing' [-j]='nothing')
      ;;
    'zero daemon link')
      verbs='' aliases=() operands='nothing'
      options='--remote --token-file --ca-cert --server-name --repo --id --out --force --show --json --help'
      values=([--remote]='nothing' [--token-file]='files' [--ca-cert]='files' [--server-name]='nothing' [--repo]='directories' [--id]='nothing' [--out]='files' [--show]='files')
      ;;
    'zero gateway')
      verbs='run status' aliases=() operands='nothing'
      options='--help'
      values=()
      ;;
    'zero gateway run')
      verbs='' aliases=() operands='nothing'
      options='--cwd --no-exec --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero gateway status')
      verbs='' aliases=() operands='nothing'
      options='--json --help'
      values=()
      ;;
    'zero hatch-install')
      verbs='' aliases=() operands='nothing'
      options='--system --user --no-service --daemon --no-start --force --dry-run --timeout --verify --json --uninstall --help'
      values=([--user]='nothing' [--timeout]='nothing')
      ;;
    'zero mcp')
      verbs='add remove enable disable list check tools call read prompt oauth serve permissions' aliases=([rm]=remove) operands='nothing'
      options='--tools --json --cwd --trust-project --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero mcp add')
      verbs='' aliases=() operands='nothing'
      options='--url --type --env --header --auth --client-id --client-secret --scope --startup-timeout --tool-timeout --required --disabled --force --json --help'
      values=([--url]='nothing' [--type]='words stdio http sse' [--env]='nothing' [--header]='nothing' [--auth]='words oauth client_credentials' [--client-id]='nothing' [--client-secret]='nothing' [--scope]='nothing' [--startup-timeout]='nothing' [--tool-timeout]='nothing')
      ;;
    'zero mcp remove')
      verbs='' aliases=() operands='nothing'
      options='--json --help'
      values=()
      ;;
    'zero mcp enable')
      verbs='' aliases=() operands='nothing'
      options='--json --help'
      values=()
      ;;
    'zero mcp disable')
      verbs='' aliases=() operands='nothing'
      options='--json --help'
      values=()
      ;;
    'zero mcp list')
      verbs='' aliases=() operands='nothing'
      options='--tools --json --cwd --trust-project --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero mcp check')
      verbs='' aliases=() operands='nothing'
      options='--json --cwd --trust-project --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero mcp tools')
      verbs='' aliases=() operands='nothing'
      options='--json --cwd --trust-project --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero mcp call')
      verbs='' aliases=() operands='nothing'
      options='--args --json --timeout --cwd --trust-project --help'
      values=([--args]='nothing' [--timeout]='nothing' [--cwd]='directories' [-C]='directories')
      ;;
    'zero mcp read')
      verbs='' aliases=() operands='nothing'
      options='--json --timeout --cwd --trust-project --help'
      values=([--timeout]='nothing' [--cwd]='directories' [-C]='directories')
      ;;
    'zero mcp prompt')
      verbs='' aliases=() operands='nothing'
      options='--json --timeout --cwd --trust-project --help'
      values=([--timeout]='nothing' [--cwd]='directories' [-C]='directories')
      ;;
    'zero mcp oauth')
      verbs='login logout status' aliases=() operands='nothing'
      options='--json --cwd --trust-project --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero mcp oauth login')
      verbs='' aliases=() operands='nothing'
      options='--cwd --trust-project --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero mcp oauth logout')
      verbs='' aliases=() operands='nothing'
      options='--json --help'
      values=()
      ;;
    'zero mcp oauth status')
      verbs='' aliases=() operands='nothing'
      options='--json --cwd --trust-project --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero mcp serve')
      verbs='' aliases=() operands='nothing'
      options='--http --auto --add-dir --read-dir --protect --allow-secret --env --allow --deny --allow-run --deny-run --allow-net --allow-socket --secret --max-memory --max-processes --max-temp --allow-unsafe-tools --exec --model --max-cost --timeout --cwd --trust-project --mcp --help'
      values=([--http]='nothing' [--auto]='words read low medium high' [--add-dir]='directories' [--read-dir]='directories' [--protect]='nothing' [--allow-secret]='nothing' [--env]='nothing' [--allow]='nothing' [--deny]='nothing' [--allow-run]='nothing' [--deny-run]='nothing' [--allow-net]='nothing' [--allow-socket]='nothing' [--secret]='nothing' [--max-memory]='nothing' [--max-processes]='nothing' [--max-temp]='nothing' [--model]='nothing' [-m]='nothing' [--max-cost]='nothing' [--timeout]='nothing' [--cwd]='directories' [-C]='directories')
      ;;
    'zero mcp permissions')
      verbs='' aliases=() operands='nothing'
      options='--help'
      values=()
      ;;
    'zero serve')
      verbs='' aliases=() operands='nothing'
      options='--http --auto --add-dir --read-dir --protect --allow-secret --env --allow --deny --allow-run --deny-run --allow-net --allow-socket --secret --max-memory --max-processes --max-temp --allow-unsafe-tools --exec --model --max-cost --timeout --cwd --trust-project --mcp --help'
      values=([--http]='nothing' [--auto]='words read low medium high' [--add-dir]='directories' [--read-dir]='directories' [--protect]='nothing' [--allow-secret]='nothing' [--env]='nothing' [--allow]='nothing' [--deny]='nothing' [--allow-run]='nothing' [--deny-run]='nothing' [--allow-net]='nothing' [--allow-socket]='nothing' [--secret]='nothing' [--max-memory]='nothing' [--max-processes]='nothing' [--max-temp]='nothing' [--model]='nothing' [-m]='nothing' [--max-cost]='nothing' [--timeout]='nothing' [--cwd]='directories' [-C]='directories')
      ;;
    'zero hooks')
      verbs='list add remove enable disable test log' aliases=([rm]=remove) operands='nothing'
      options='--cwd --json --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero hooks list')
      verbs='' aliases=() operands='nothing'
      options='--cwd --json --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero hooks add')
      verbs='' aliases=() operands='nothing'
      options='--event --command --arg --matcher --timeout --name --description --user --cwd --json --help'
      values=([--event]='words sessionStart userPromptSubmit beforeTool afterTool toolFailure specialistStart specialistStop stop sessionEnd' [--command]='nothing' [--arg]='nothing' [--matcher]='nothing' [--timeout]='nothing' [--name]='nothing' [--description]='nothing' [--cwd]='directories' [-C]='directories')
      ;;
    'zero hooks remove')
      verbs='' aliases=() operands='nothing'
      options='--user --cwd --json --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero hooks enable')
      verbs='' aliases=() operands='nothing'
      options='--user --cwd --json --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero hooks disable')
      verbs='' aliases=() operands='nothing'
      options='--user --cwd --json --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero hooks test')
      verbs='' aliases=() operands='nothing'
      options='--tool --args --text --user --cwd --json --help'
      values=([--tool]='nothing' [--args]='nothing' [--text]='nothing' [--cwd]='directories' [-C]='directories')
      ;;
    'zero hooks log')
      verbs='' aliases=() operands='nothing'
      options='--limit --json --help'
      values=([--limit]='nothing' [-n]='nothing')
      ;;
    'zero specialist')
      verbs='list show create edit delete path' aliases=([rm]=delete) operands='nothing'
      options='--cwd --trust-project --json --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero specialist list')
      verbs='' aliases=() operands='nothing'
      options='--cwd --trust-project --json --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero specialist show')
      verbs='' aliases=() operands='nothing'
      options='--cwd --trust-project --json --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero specialist create')
      verbs='' aliases=() operands='nothing'
      options='--description --prompt --tools --extends --model --reasoning-effort --force --user --project --cwd --json --help'
      values=([--description]='nothing' [--prompt]='nothing' [--tools]='nothing' [--extends]='nothing' [--model]='nothing' [--reasoning-effort]='words none minimal low medium high xhigh max' [--cwd]='directories' [-C]='directories')
      ;;
    'zero specialist edit')
      verbs='' aliases=() operands='nothing'
      options='--user --project --cwd --json --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero specialist delete')
      verbs='' aliases=() operands='nothing'
      options='--user --project --cwd --json --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero specialist path')
      verbs='' aliases=() operands='nothing'
      options='--user --project --cwd --json --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero skills')
      verbs='list info add remove' aliases=([rm]=remove) operands='nothing'
      options='--cwd --trust-project --json --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero skills list')
      verbs='' aliases=() operands='nothing'
      options='--cwd --trust-project --json --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero skills info')
      verbs='' aliases=() operands='nothing'
      options='--cwd --trust-project --json --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero skills add')
      verbs='' aliases=() operands='directories'
      options='--force --hash --json --help'
      values=([--hash]='nothing')
      ;;
    'zero skills remove')
      verbs='' aliases=() operands='nothing'
      options='--json --help'
      values=()
      ;;
    'zero commands')
      verbs='' aliases=() operands='nothing'
      options='--cwd --trust-project --json --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero plugins')
      verbs='list info add remove' aliases=([rm]=remove) operands='nothing'
      options='--cwd --trust-project --json --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero plugins list')
      verbs='' aliases=() operands='nothing'
      options='--cwd --trust-project --json --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero plugins info')
      verbs='' aliases=() operands='nothing'
      options='--cwd --trust-project --json --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero plugins add')
      verbs='' aliases=() operands='directories'
      options='--force --hash --json --help'
      values=([--hash]='nothing')
      ;;
    'zero plugins remove')
      verbs='' aliases=() operands='nothing'
      options='--json --help'
      values=()
      ;;
    'zero approvals')
      verbs='list show approve deny' aliases=() operands='nothing'
      options='--all --json --help'
      values=()
      ;;
    'zero approvals list')
      verbs='' aliases=() operands='nothing'
      options='--all --json --help'
      values=()
      ;;
    'zero approvals show')
      verbs='' aliases=() operands='sessions'
      options='--json --help'
      values=()
      ;;
    'zero approvals approve')
      verbs='' aliases=() operands='sessions'
      options='--output-format --verbose --help'
      values=([--output-format]='words text json stream-json' [-o]='words text json stream-json')
      ;;
    'zero approvals deny')
      verbs='' aliases=() operands='sessions'
      options='--reason --help'
      values=([--reason]='nothing')
      ;;
    'zero spec')
      verbs='list show approve reject' aliases=() operands='nothing'
      options='--json --help'
      values=()
      ;;
    'zero spec list')
      verbs='' aliases=() operands='nothing'
      options='--json --help'
      values=()
      ;;
    'zero spec show')
      verbs='' aliases=() operands='sessions'
      options='--json --help'
      values=()
      ;;
    'zero spec approve')
      verbs='' aliases=() operands='sessions'
      options='--comment --json --help'
      values=([--comment]='nothing')
      ;;
    'zero spec reject')
      verbs='' aliases=() operands='sessions'
      options='--reason --json --help'
      values=([--reason]='nothing')
      ;;
    'zero sandbox')
      verbs='status run grants' aliases=() operands='nothing'
      options='--help'
      values=()
      ;;
    'zero sandbox status')
      verbs='' aliases=() operands='nothing'
      options='--json --help'
      values=()
      ;;
    'zero sandbox run')
      verbs='' aliases=() operands='files'
      options='--auto --cwd --add-dir --read-dir --protect --allow-secret --env --allow-run --deny-run --allow-net --allow-socket --secret --max-memory --max-processes --max-temp --help'
      values=([--auto]='words read low medium high' [--cwd]='directories' [-C]='directories' [--add-dir]='directories' [--read-dir]='directories' [--protect]='nothing' [--allow-secret]='nothing' [--env]='nothing' [--allow-run]='nothing' [--deny-run]='nothing' [--allow-net]='nothing' [--allow-socket]='nothing' [--secret]='nothing' [--max-memory]='nothing' [--max-processes]='nothing' [--max-temp]='nothing')
      ;;
    'zero sandbox grants')
      verbs='list revoke clear' aliases=() operands='nothing'
      options='--json --help'
      values=()
      ;;
    'zero sandbox grants list')
      verbs='' aliases=() operands='nothing'
      options='--json --help'
      values=()
      ;;
    'zero sandbox grants revoke')
      verbs='' aliases=() operands='nothing'
      options='--json --help'
      values=()
      ;;
    'zero sandbox grants clear')
      verbs='' aliases=() operands='nothing'
      options='--json --help'
      values=()
      ;;
    'zero trust')
      verbs='add list remove' aliases=() operands='nothing'
      options='--help'
      values=()
      ;;
    'zero trust add')
      verbs='' aliases=() operands='directories'
      options='--help'
      values=()
      ;;
    'zero trust list')
      verbs='' aliases=() operands='nothing'
      options='--json --help'
      values=()
      ;;
    'zero trust remove')
      verbs='' aliases=() operands='directories'
      options='--help'
      values=()
      ;;
    'zero redact')
      verbs='' aliases=() operands='files'
      options='--cwd --verbose --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero scan')
      verbs='' aliases=() operands='files'
      options='--json --clean --serve --help'
      values=([--clean]='words text html page')
      ;;
    'zero doctor')
      verbs='' aliases=() operands='nothing'
      options='--live --json --cwd --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero credential')
      verbs='check set rm' aliases=([remove]=rm) operands='nothing'
      options='--live --json --cwd --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero credential check')
      verbs='' aliases=() operands='nothing'
      options='--live --json --cwd --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero credential set')
      verbs='' aliases=() operands='nothing'
      options='--help'
      values=()
      ;;
    'zero credential rm')
      verbs='' aliases=() operands='nothing'
      options='--help'
      values=()
      ;;
    'zero auth')
      verbs='login logout status refresh openrouter' aliases=() operands='nothing'
      options='--json --help'
      values=()
      ;;
    'zero auth login')
      verbs='' aliases=() operands='nothing'
      options='--device --scope --help'
      values=([--scope]='nothing')
      ;;
    'zero auth logout')
      verbs='' aliases=() operands='nothing'
      options='--json --help'
      values=()
      ;;
    'zero auth status')
      verbs='' aliases=() operands='nothing'
      options='--json --help'
      values=()
      ;;
    'zero auth refresh')
      verbs='' aliases=() operands='nothing'
      options='--watch --help'
      values=()
      ;;
    'zero auth openrouter')
      verbs='' aliases=() operands='nothing'
      options='--help'
      values=()
      ;;
    'zero providers')
      verbs='list current' aliases=([catalog]=list) operands='nothing'
      options='--json --cwd --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero providers list')
      verbs='' aliases=() operands='nothing'
      options='--json --cwd --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero providers current')
      verbs='' aliases=() operands='nothing'
      options='--json --cwd --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero models')
      verbs='list update' aliases=() operands='nothing'
      options='--provider --json --cwd --help'
      values=([--provider]='nothing' [--cwd]='directories' [-C]='directories')
      ;;
    'zero models list')
      verbs='' aliases=() operands='nothing'
      options='--provider --json --cwd --help'
      values=([--provider]='nothing' [--cwd]='directories' [-C]='directories')
      ;;
    'zero models update')
      verbs='' aliases=() operands='nothing'
      options='--help'
      values=()
      ;;
    'zero config')
      verbs='' aliases=() operands='nothing'
      options='--json --cwd --help'
      values=([--cwd]='directories' [-C]='directories')
      ;;
    'zero completions')
      verbs='bash zsh fish sessions jobs' aliases=() operands='nothing'
      options='--help'
      values=()
      ;;
    'zero completions bash')
      verbs='' aliases=() operands='nothing'
      options='--help'
      values=()
      ;;
    'zero completions zsh')
      verbs='' aliases=() operands='nothing'
      options='--help'
      values=()
      ;;
    'zero completions fish')
      verbs='' aliases=() operands='nothing'
      options='--help'
      values=()
      ;;
    'zero completions sessions')
      verbs='' aliases=() operands='nothing'
      options='--help'
      values=()
      ;;
    'zero completions jobs')
      verbs='' aliases=() operands='nothing'
      options='--help'
      values=()
      ;;
    'zero install')
      verbs='' aliases=() operands='directories'
      options='--help'
      values=()
      ;;
    'zero version')
      verbs='' aliases=() operands='nothing'
      options='--json --help'
      values=()
      ;;
  esac
}

# _zero_offer KIND [WORD...]
_zero_offer() {
  case $1 in
    words) mapfile -t COMPREPLY < <(compgen -W "${*:2}" -- "$word") ;;
    files) compopt -o default ;;
    directories) compopt -o dirnames ;;
    sessions | jobs)
      # These are the user's text, which compgen would expand.
      local id
      while IFS=$'\t' read -r id _; do
        [[ $id != "$word"* ]] || COMPREPLY+=("$(printf %q "$id")")
      done < <("${COMP_WORDS[0]/#\~/$HOME}" completions "$1" 2>/dev/null)
      ;;
  esac
}

_zero() {
  local place=zero word=$2 before=${COMP_WORDS[COMP_CWORD - 1]} verbs options operands i
  local -A aliases values
  COMPREPLY=()
  _zero_look
  for ((i = 1; i < COMP_CWORD; i++)); do
    [[ ${COMP_WORDS[i]} != -- ]] || { _zero_offer files && return; }
    [[ ${COMP_WORDS[i]} =~ ^[a-z-]+$ ]] || continue
    local verb=${aliases[${COMP_WORDS[i]}]-${COMP_WORDS[i]}}
    [[ " $verbs " != *" $verb "* ]] || { place+=" $verb" && _zero_look; }
  done
  # bash cuts --auto=low into three words.
  [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}
  local value=
  [[ ! $before =~ ^-[a-zA-Z-]+$ ]] || value=${values[$before]-}
  [[ $value != \?* || $word != -* ]] || value=
  # shellcheck disable=SC2086  # an offer is a list of words
  if [[ $value ]]; then
    _zero_offer ${value#\?}
  elif [[ $word == -* ]]; then
    _zero_offer words $options
  elif [[ $verbs ]]; then
    _zero_offer words $verbs
  else
    _zero_offer $operands
  fi
}

complete -F _zero zero

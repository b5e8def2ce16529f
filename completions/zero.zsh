#compdef zero
# Written by: zero completions zsh

_zero_ids() {
  local line
  local -a ids
  for line in ${(f)"$(${~program} completions $1 2>/dev/null)"}; do
    ids+=("${${line%%$'\t'*}//:/\\:}:${line#*$'\t'}")
  done
  _describe -V $1 ids
}

# _zero_verbs PLACE: offers $verbs and $options, or goes on after the verb that was given.
_zero_verbs() {
  local curcontext=$curcontext state state_descr line
  local -A opt_args
  _arguments -C $options '1: :->verb' '*:: :->rest' && return
  case $state in
    verb) _describe command verbs ;;
    rest) _zero_at "$1 ${synonyms[$words[1]]:-$words[1]}" ;;
  esac
}

_zero_at() {
  local -a verbs options
  local -A synonyms
  case $1 in
    'zero')
      options=(
        '--version[print the version]'
        '--install=[link the commands into a directory]:DIR:_files -/'
        '--help[show this help]'
        '-h[show this help]'
      )
      verbs=(
        'exec:run an agent on a task, and print its answer'
        'chat:work with an agent on a terminal (also: zero alone)'
        'map:run an agent for each line, or each row of a table'
        'sessions:see what runs did, and undo it'
        'usage:show what was spent, and check the caps'
        'metrics:print jobs, spend and approvals for Prometheus'
        'swarm:look in on a team of agents, and speak to it'
        'context:show what fills the model'\''s window'
        'cron:run agents on a schedule'
        'daemon:queue runs that outlive their client, here or on a server'
        'gateway:answer the tasks of a remote gateway'
        'hatch-install:keep the scheduler and the bridge running on this host'
        'mcp:add, check and call MCP servers, or be one'
        'serve:the same as zero mcp serve'
        'hooks:run your own commands around an agent'\''s steps'
        'specialist:define agents that others can hand work to'
        'skills:keep instructions that an agent loads when it needs them'
        'commands:list the prompts that you can run as /NAME'
        'plugins:add bundles of tools, hooks, skills and commands'
        'approvals:decide on the calls that runs have left for a person'
        'spec:review the plans that runs with --use-spec have handed in'
        'sandbox:show what the sandbox guarantees here, or run a command in it'
        'trust:allow a project'\''s own hooks, servers and extensions'
        'redact:copy text with its secrets masked'
        'scan:screen text for instructions aimed at an agent'
        'doctor:check the set-up, and say how to fix what is wrong'
        'credential:store and check provider keys, the gateway token and other secrets'
        'auth:log in to a provider, in place of a key'
        'providers:list the model providers, and which one a run would use'
        'models:list the models whose windows and prices are known'
        'config:check the config, and show each setting with its source'
        'completions:print a completion script for bash, zsh or fish'
        'install:link the commands into a directory, as zero-exec and so on'
        'version:print the version, the commit and the TLS library'
      )
      synonyms=(session sessions specialists specialist skill skills plugin plugins) ;;
    'zero exec')
      options=(
        '*--prompt=[a piece of the prompt; the pieces join in the order given]:TEXT...:_guard "^-*"'
        '*-p+[a piece of the prompt; the pieces join in the order given]:TEXT...:_guard "^-*"'
        '--file=[add this file'\''s text to the prompt]:FILE:_files'
        '-f+[add this file'\''s text to the prompt]:FILE:_files'
        '*--image=[attach a PNG, JPEG, GIF or WebP image]:FILE...:_files'
        '--no-stdin[don'\''t read stdin]'
        '-n[don'\''t read stdin]'
        '--untrusted-input[stdin is untrusted: scan it for prompt injection]'
        '--fields[stdin is a JSON object: put its fields in place of each {name} in the prompt]'
        '--input-format=[text (default) or stream-json]:FORMAT:(text stream-json)'
        '-i+[text (default) or stream-json]:FORMAT:(text stream-json)'
        '--interactive[with -i and -o stream-json: stay open, take each message as a turn, and ask for approval when a tool call exceeds --auto]'
        '--system=[add to the system prompt]:TEXT:_guard "^-*"'
        '--remember=[keep the answer and a note of the agent'\''s in FILE, and give them to the next run, as untrusted]:FILE:_files'
        '--agent=[run as this specialist; see zero specialist]:NAME:_guard "^-*"'
        '--cwd=[the workspace, where relative paths start (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace, where relative paths start (default: the current directory)]:DIR:_files -/'
        '--output-format=[text (default), json or stream-json]:FORMAT:(text json stream-json)'
        '-o+[text (default), json or stream-json]:FORMAT:(text json stream-json)'
        '--output-schema=[the answer must be JSON that fits this schema]:FILE:_files'
        '--verify=[run COMMAND first, and then work until it passes]:COMMAND:_guard "^-*"'
        '--self-correct[show the model the errors that a language server finds after each edit; --verify defaults to the project'\''s test command]'
        '--allow-silence[the agent may end with nothing to report; then nothing is printed]'
        '--verbose[show progress on stderr, as on a terminal]'
        '-v[show progress on stderr, as on a terminal]'
        '--model=[a model'\''s id or alias; see zero models]:MODEL:_guard "^-*"'
        '-m+[a model'\''s id or alias; see zero models]:MODEL:_guard "^-*"'
        '--provider=[see zero providers]:NAME:_guard "^-*"'
        '--reasoning-effort=[none, minimal, low, medium, high, xhigh or max]:EFFORT:(none minimal low medium high xhigh max)'
        '-r+[none, minimal, low, medium, high, xhigh or max]:EFFORT:(none minimal low medium high xhigh max)'
        '*--fallback=[\[PROVIDER/\]MODEL takes over in an outage, or when a quota is used up]:MODEL...:_guard "^-*"'
        '*--escalate-to=[\[PROVIDER/\]MODEL takes over when --verify or the schema fails twice, or the run loops]:MODEL...:_guard "^-*"'
        '--allow-escalation[let the model ask for a stronger one]'
        '--tier=[standard (default), or flex: slower, at half the price, where the model has it]:TIER:(standard flex)'
        '--replay=[use scripted turns instead of a model; with a session ID, replay it and report what differs]:FILE|ID:_files'
        '--resume=[resume a session (default: this workspace'\''s latest); with no prompt, finish its task]::[ID]:{_zero_ids sessions}'
        '--continue[the same as --resume with no ID]'
        '--fork=[resume a copy of a session]:ID:{_zero_ids sessions}'
        '--init-session-id=[the new session'\''s id]:ID:_guard "^-*"'
        '--session-title=[(default: the start of the prompt)]:TEXT:_guard "^-*"'
        '--no-session[record the spend only: no resume, and no undo]'
        '--job=[a label on the session and its spend]:NAME:_guard "^-*"'
        '--tag=[a label on the session]:TEXT:_guard "^-*"'
        '--calling-session-id=[record the session as a child of this one]:ID:{_zero_ids sessions}'
        '--calling-tool-use-id=[the tool call of the parent that started it]:ID:_guard "^-*"'
        '--depth=[nesting depth of this sub-agent (set by its parent)]:N:_guard "^-*"'
        '--member=[its id in its parent'\''s swarm (set by the parent)]:ID:_guard "^-*"'
        '--worktree=[work in a git worktree, on the branch zero/NAME]::[NAME]:_guard "^-*"'
        '-w+[work in a git worktree, on the branch zero/NAME]::[NAME]:_guard "^-*"'
        '--worktree-dir=[where worktrees go (default: ~/.local/state/zero/worktrees)]:DIR:_files -/'
        '--auto=[read (default): change nothing low: also write the workspace medium: also use the network high: also destructive commands, host sockets]:LEVEL:(read low medium high)'
        '*--add-dir=[another directory that counts as the workspace]:DIR...:_files -/'
        '*--read-dir=[another directory that the file tools may read]:DIR...:_files -/'
        '*--protect=[keep these paths read-only, such as the tests]:GLOB...:_guard "^-*"'
        '*--allow-secret=[let the agent read this secret file, directory or glob]:PATH...:_guard "^-*"'
        '*--env=[pass this variable on to commands; * matches many]:NAME...:_guard "^-*"'
        '*--allow=[allow a tool whatever the level; * matches many]:TOOL...:_guard "^-*"'
        '*--allow-host=[let web_fetch reach this private HOST or HOST:PORT]:HOST...:_guard "^-*"'
        '*--deny=[forbid a tool; this wins over --allow]:TOOL...:_guard "^-*"'
        '*--enabled-tools=[offer only these tools (commas or spaces between)]:LIST...:_guard "^-*"'
        '*--disabled-tools=[offer all but these]:LIST...:_guard "^-*"'
        '*--ask=[a call of this tool needs a person'\''s approval; the run ends with status 7 until then]:TOOL...:_guard "^-*"'
        '*--allow-run=[let this command run outside the sandbox; * matches within a word, and a last * any further words]:COMMAND...:_guard "^-*"'
        '*--ask-run=[the same, after a person'\''s approval]:COMMAND...:_guard "^-*"'
        '*--deny-run=[forbid this command, whatever grants it]:COMMAND...:_guard "^-*"'
        '*--allow-net=[let commands reach HOST\[:PORT\] or *.DOMAIN\[:PORT\]]:HOST...:_guard "^-*"'
        '*--allow-socket=[let commands use this Unix socket]:PATH...:_guard "^-*"'
        '*--secret=[commands get a stand-in in $NAME, and requests to HOST get the real value in their headers]:NAME@HOST...:_guard "^-*"'
        '--approve=[with --resume: carry out this request first; see zero approvals]:ID:_guard "^-*"'
        '--plan[only read, and answer with a plan]'
        '--use-spec[only read, and hand in a spec; see zero spec]'
        '--spec-model=[the model that writes the spec]:MODEL:_guard "^-*"'
        '--spec-reasoning-effort=[its reasoning effort]:EFFORT:(none minimal low medium high xhigh max)'
        '--list-tools[list the tools that would be offered, and exit]'
        '--trust-project[for this run, as if you had run zero trust]'
        '--project=[take config, trust and extensions from DIR, as for a worktree of it (default: the workspace)]:DIR:_files -/'
        '--impersonal[for another person'\''s task: leave out your ZERO.md, the grants of your config, and the view of the host]'
        '--skip-permissions-unsafe[turn the sandbox off; the level defaults to high]'
        '--max-turns=[stop after N model turns (default 80)]:N:_guard "^-*"'
        '--max-tokens=[the run'\''s budget of tokens, in and out]:N:_guard "^-*"'
        '--max-cost=[the run'\''s budget of money]:DOLLARS:_guard "^-*"'
        '--budget-daily=[a cap on today'\''s runs together: those of --job, or else all]:DOLLARS:_guard "^-*"'
        '--timeout=[such as 90s or 15m (default 1h; 0 for none)]:DURATION:_guard "^-*"'
        '--max-memory=[for all commands together, such as 2G (default: 80% of the host'\''s)]:SIZE:_guard "^-*"'
        '--max-processes=[their processes and threads (default 8192)]:N:_guard "^-*"'
        '--max-temp=[their temp files (default: 75% of the free space)]:SIZE:_guard "^-*"'
        '--max-retries=[retries of each request to the model (default 5)]:N:_guard "^-*"'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero chat')
      options=(
        '--model=[a model'\''s id or alias; see zero models]:MODEL:_guard "^-*"'
        '-m+[a model'\''s id or alias; see zero models]:MODEL:_guard "^-*"'
        '--provider=[see zero providers]:NAME:_guard "^-*"'
        '--continue[the same as --resume with no ID]'
        '--resume=[resume a session (default: this workspace'\''s latest)]::[ID]:{_zero_ids sessions}'
        '--auto=[what needs no approval: read (default), low, medium or high]:LEVEL:(read low medium high)'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--reasoning-effort=[none, minimal, low, medium, high, xhigh or max]:EFFORT:(none minimal low medium high xhigh max)'
        '-r+[none, minimal, low, medium, high, xhigh or max]:EFFORT:(none minimal low medium high xhigh max)'
        '--system=[add to the system prompt]:TEXT:_guard "^-*"'
        '*--fallback=[\[PROVIDER/\]MODEL takes over in an outage, or when a quota is used up]:MODEL...:_guard "^-*"'
        '*--escalate-to=[\[PROVIDER/\]MODEL takes over when --verify or the schema fails twice, or the run loops]:MODEL...:_guard "^-*"'
        '--allow-escalation[let the model ask for a stronger one]'
        '--tier=[standard (default), or flex: slower, at half the price, where the model has it]:TIER:(standard flex)'
        '*--add-dir=[another directory that counts as the workspace]:DIR...:_files -/'
        '*--read-dir=[another directory that the file tools may read]:DIR...:_files -/'
        '*--allow-secret=[let the agent read this secret file, directory or glob]:PATH...:_guard "^-*"'
        '*--env=[pass this variable on to commands; * matches many]:NAME...:_guard "^-*"'
        '*--protect=[keep these paths read-only, such as the tests]:GLOB...:_guard "^-*"'
        '*--allow=[allow a tool whatever the level; * matches many]:TOOL...:_guard "^-*"'
        '*--allow-host=[let web_fetch reach this private HOST or HOST:PORT]:HOST...:_guard "^-*"'
        '*--deny=[forbid a tool; this wins over --allow]:TOOL...:_guard "^-*"'
        '*--ask=[ask before each call of this tool]:TOOL...:_guard "^-*"'
        '*--ask-run=[let this command run outside the sandbox, after asking]:COMMAND...:_guard "^-*"'
        '*--allow-run=[let this command run outside the sandbox; * matches within a word, and a last * any further words]:COMMAND...:_guard "^-*"'
        '*--deny-run=[forbid this command, whatever grants it]:COMMAND...:_guard "^-*"'
        '*--allow-net=[let commands reach HOST\[:PORT\] or *.DOMAIN\[:PORT\]]:HOST...:_guard "^-*"'
        '*--allow-socket=[let commands use this Unix socket]:PATH...:_guard "^-*"'
        '*--secret=[commands get a stand-in in $NAME, and requests to HOST get the real value in their headers]:NAME@HOST...:_guard "^-*"'
        '--max-memory=[for all commands together, such as 2G (default: 80% of the host'\''s)]:SIZE:_guard "^-*"'
        '--max-processes=[their processes and threads (default 8192)]:N:_guard "^-*"'
        '--max-temp=[their temp files (default: 75% of the free space)]:SIZE:_guard "^-*"'
        '--self-correct[show the model the errors that a language server finds after each edit; --verify defaults to the project'\''s test command]'
        '--trust-project[for this run, as if you had run zero trust]'
        '--skip-permissions-unsafe[turn the sandbox off; the level defaults to high]'
        '--max-turns=[model turns for each message (default 80)]:N:_guard "^-*"'
        '--budget-daily=[a cap on today'\''s runs together]:DOLLARS:_guard "^-*"'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero map')
      options=(
        '--input=[read the records from this file (default: stdin)]:FILE:_files'
        '--input-format=[csv, tsv, jsonl, json (an array) or lines (default: by the file'\''s extension)]:FORMAT:(csv tsv jsonl json lines)'
        '-i+[csv, tsv, jsonl, json (an array) or lines (default: by the file'\''s extension)]:FORMAT:(csv tsv jsonl json lines)'
        '--output-format=[json (default, a line for each record) or csv]:FORMAT:(json csv)'
        '-o+[json (default, a line for each record) or csv]:FORMAT:(json csv)'
        '--dry-run[count the records and estimate their cost]'
        '--limit=[take only the first N records]:N:_guard "^-*"'
        '--jobs=[how many records to run at once (default 4)]:N:_guard "^-*"'
        '-j+[how many records to run at once (default 4)]:N:_guard "^-*"'
        '--resume[keep the results that this map has, and run the rest]'
        '*--prompt=[a piece of the prompt; the pieces join in the order given]:TEXT...:_guard "^-*"'
        '*-p+[a piece of the prompt; the pieces join in the order given]:TEXT...:_guard "^-*"'
        '--file=[add this file'\''s text to the prompt]:FILE:_files'
        '-f+[add this file'\''s text to the prompt]:FILE:_files'
        '*--image=[attach a PNG, JPEG, GIF or WebP image]:FILE...:_files'
        '--untrusted-input[stdin is untrusted: scan it for prompt injection]'
        '--system=[add to the system prompt]:TEXT:_guard "^-*"'
        '--agent=[run as this specialist; see zero specialist]:NAME:_guard "^-*"'
        '--cwd=[the workspace, where relative paths start (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace, where relative paths start (default: the current directory)]:DIR:_files -/'
        '--output-schema=[the answer must be JSON that fits this schema]:FILE:_files'
        '--verify=[run COMMAND first, and then work until it passes]:COMMAND:_guard "^-*"'
        '--self-correct[show the model the errors that a language server finds after each edit; --verify defaults to the project'\''s test command]'
        '--allow-silence[the agent may end with nothing to report; then nothing is printed]'
        '--model=[a model'\''s id or alias; see zero models]:MODEL:_guard "^-*"'
        '-m+[a model'\''s id or alias; see zero models]:MODEL:_guard "^-*"'
        '--provider=[see zero providers]:NAME:_guard "^-*"'
        '--reasoning-effort=[none, minimal, low, medium, high, xhigh or max]:EFFORT:(none minimal low medium high xhigh max)'
        '-r+[none, minimal, low, medium, high, xhigh or max]:EFFORT:(none minimal low medium high xhigh max)'
        '*--fallback=[\[PROVIDER/\]MODEL takes over in an outage, or when a quota is used up]:MODEL...:_guard "^-*"'
        '*--escalate-to=[\[PROVIDER/\]MODEL takes over when --verify or the schema fails twice, or the run loops]:MODEL...:_guard "^-*"'
        '--allow-escalation[let the model ask for a stronger one]'
        '--tier=[standard (default), or flex: slower, at half the price, where the model has it]:TIER:(standard flex)'
        '--replay=[use scripted turns instead of a model; with a session ID, replay it and report what differs]:FILE|ID:_files'
        '--session-title=[(default: the start of the prompt)]:TEXT:_guard "^-*"'
        '--no-session[record the spend only: no resume, and no undo]'
        '--job=[a label on the session and its spend]:NAME:_guard "^-*"'
        '--tag=[a label on the session]:TEXT:_guard "^-*"'
        '--calling-session-id=[record the session as a child of this one]:ID:{_zero_ids sessions}'
        '--calling-tool-use-id=[the tool call of the parent that started it]:ID:_guard "^-*"'
        '--depth=[nesting depth of this sub-agent (set by its parent)]:N:_guard "^-*"'
        '--auto=[read (default): change nothing low: also write the workspace medium: also use the network high: also destructive commands, host sockets]:LEVEL:(read low medium high)'
        '*--add-dir=[another directory that counts as the workspace]:DIR...:_files -/'
        '*--read-dir=[another directory that the file tools may read]:DIR...:_files -/'
        '*--protect=[keep these paths read-only, such as the tests]:GLOB...:_guard "^-*"'
        '*--allow-secret=[let the agent read this secret file, directory or glob]:PATH...:_guard "^-*"'
        '*--env=[pass this variable on to commands; * matches many]:NAME...:_guard "^-*"'
        '*--allow=[allow a tool whatever the level; * matches many]:TOOL...:_guard "^-*"'
        '*--allow-host=[let web_fetch reach this private HOST or HOST:PORT]:HOST...:_guard "^-*"'
        '*--deny=[forbid a tool; this wins over --allow]:TOOL...:_guard "^-*"'
        '*--enabled-tools=[offer only these tools (commas or spaces between)]:LIST...:_guard "^-*"'
        '*--disabled-tools=[offer all but these]:LIST...:_guard "^-*"'
        '*--ask=[a call of this tool needs a person'\''s approval; the run ends with status 7 until then]:TOOL...:_guard "^-*"'
        '*--allow-run=[let this command run outside the sandbox; * matches within a word, and a last * any further words]:COMMAND...:_guard "^-*"'
        '*--ask-run=[the same, after a person'\''s approval]:COMMAND...:_guard "^-*"'
        '*--deny-run=[forbid this command, whatever grants it]:COMMAND...:_guard "^-*"'
        '*--allow-net=[let commands reach HOST\[:PORT\] or *.DOMAIN\[:PORT\]]:HOST...:_guard "^-*"'
        '*--allow-socket=[let commands use this Unix socket]:PATH...:_guard "^-*"'
        '*--secret=[commands get a stand-in in $NAME, and requests to HOST get the real value in their headers]:NAME@HOST...:_guard "^-*"'
        '--plan[only read, and answer with a plan]'
        '--use-spec[only read, and hand in a spec; see zero spec]'
        '--spec-model=[the model that writes the spec]:MODEL:_guard "^-*"'
        '--spec-reasoning-effort=[its reasoning effort]:EFFORT:(none minimal low medium high xhigh max)'
        '--trust-project[for this run, as if you had run zero trust]'
        '--project=[take config, trust and extensions from DIR, as for a worktree of it (default: the workspace)]:DIR:_files -/'
        '--impersonal[for another person'\''s task: leave out your ZERO.md, the grants of your config, and the view of the host]'
        '--skip-permissions-unsafe[turn the sandbox off; the level defaults to high]'
        '--max-turns=[stop after N model turns (default 80)]:N:_guard "^-*"'
        '--max-tokens=[the run'\''s budget of tokens, in and out]:N:_guard "^-*"'
        '--max-cost=[the run'\''s budget of money]:DOLLARS:_guard "^-*"'
        '--budget-daily=[a cap on today'\''s runs together: those of --job, or else all]:DOLLARS:_guard "^-*"'
        '--timeout=[such as 90s or 15m (default 1h; 0 for none)]:DURATION:_guard "^-*"'
        '--max-memory=[for all commands together, such as 2G (default: 80% of the host'\''s)]:SIZE:_guard "^-*"'
        '--max-processes=[their processes and threads (default 8192)]:N:_guard "^-*"'
        '--max-temp=[their temp files (default: 75% of the free space)]:SIZE:_guard "^-*"'
        '--max-retries=[retries of each request to the model (default 5)]:N:_guard "^-*"'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero sessions')
      options=(
        '--cwd=[only this workspace'\''s]:DIR:_files -/'
        '-C+[only this workspace'\''s]:DIR:_files -/'
        '--since=[only those used since 2026-12-01, today or yesterday (UTC), or in the last 12h or 7d]:WHEN:_guard "^-*"'
        '--until=[only those begun by this day or time]:WHEN:_guard "^-*"'
        '--status=[success, incomplete, blocked, over_budget, waiting, interrupted, error, running, killed or unreadable]:STATUS:(success incomplete blocked over_budget waiting interrupted error running killed unreadable)'
        '--job=[only this job'\''s]:NAME:{_zero_ids jobs}'
        '--kind=[fork or child]:KIND:(fork child)'
        '--limit=[only the newest N]:N:_guard "^-*"'
        '-n+[only the newest N]:N:_guard "^-*"'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
      )
      verbs=(
        'list:list sessions, newest first'
        'show:print a session'\''s transcript'
        'search:find text in transcripts, in any case; exit 1 if there is none'
        'diff:print what it changed, for git apply; exit 1 if that is masked or incomplete'
        'rewind:undo its changes; exit 1 if any could not be undone'
        'rewind-plan:show the records and files that a rewind would take back'
        'compact-plan:show what a summary of its older records would be made from'
        'tree:show it with all its forks and children'
        'children:list its own forks and children'
        'lineage:list its ancestors, and then itself'
        'export:print it whole, to keep or to share'
        'rm:remove sessions; their spend stays in the ledger'
        'prune:remove old sessions'
        'check:look for damage, and exit 1 if there is any'
      )
      synonyms=(ls list remove rm) ;;
    'zero sessions list')
      options=(
        '--cwd=[only this workspace'\''s]:DIR:_files -/'
        '-C+[only this workspace'\''s]:DIR:_files -/'
        '--since=[only those used since 2026-12-01, today or yesterday (UTC), or in the last 12h or 7d]:WHEN:_guard "^-*"'
        '--until=[only those begun by this day or time]:WHEN:_guard "^-*"'
        '--status=[success, incomplete, blocked, over_budget, waiting, interrupted, error, running, killed or unreadable]:STATUS:(success incomplete blocked over_budget waiting interrupted error running killed unreadable)'
        '--job=[only this job'\''s]:NAME:{_zero_ids jobs}'
        '--kind=[fork or child]:KIND:(fork child)'
        '--limit=[only the newest N]:N:_guard "^-*"'
        '-n+[only the newest N]:N:_guard "^-*"'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero sessions show')
      options=(
        '--follow[keep showing a live run until it ends]'
        '-f[keep showing a live run until it ends]'
        '--full[don'\''t shorten long passages]'
        '--json[print the records, one a line]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids sessions}'
      ) ;;
    'zero sessions search')
      options=(
        '--regex[TEXT is a regular expression]'
        '-E[TEXT is a regular expression]'
        '--cwd=[only this workspace'\''s]:DIR:_files -/'
        '-C+[only this workspace'\''s]:DIR:_files -/'
        '--since=[only those used since 2026-12-01, today or yesterday (UTC), or in the last 12h or 7d]:WHEN:_guard "^-*"'
        '--until=[only those begun by this day or time]:WHEN:_guard "^-*"'
        '--status=[success, incomplete, blocked, over_budget, waiting, interrupted, error, running, killed or unreadable]:STATUS:(success incomplete blocked over_budget waiting interrupted error running killed unreadable)'
        '--job=[only this job'\''s]:NAME:{_zero_ids jobs}'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero sessions diff')
      options=(
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids sessions}'
      ) ;;
    'zero sessions rewind')
      options=(
        '--sequence=[keep the records up to N, as show numbers them (default: only what you asked for)]:N:_guard "^-*"'
        '--event=[the same, by a record'\''s id]:ID:_guard "^-*"'
        '--exclude-target[also undo record N itself]'
        '--force[also where someone else has changed the same lines, or may have made the change]'
        '--dry-run[say what would be done, and do nothing]'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids sessions}'
      ) ;;
    'zero sessions rewind-plan')
      options=(
        '--sequence=[keep the records up to N, as show numbers them (default: only what you asked for)]:N:_guard "^-*"'
        '--event=[the same, by a record'\''s id]:ID:_guard "^-*"'
        '--exclude-target[also undo record N itself]'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids sessions}'
      ) ;;
    'zero sessions compact-plan')
      options=(
        '--preserve-last=[keep the last N records (default 6)]:N:_guard "^-*"'
        '--max-prompt-chars=[fit the request in N bytes (default 8000)]:N:_guard "^-*"'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids sessions}'
      ) ;;
    'zero sessions tree')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids sessions}'
      ) ;;
    'zero sessions children')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids sessions}'
      ) ;;
    'zero sessions lineage')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids sessions}'
      ) ;;
    'zero sessions export')
      options=(
        '--format=[jsonl (default), md or html]:FORMAT:(jsonl md html)'
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids sessions}'
      ) ;;
    'zero sessions rm')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids sessions}'
      ) ;;
    'zero sessions prune')
      options=(
        '--older-than=[unused for this long, such as 30d]:AGE:_guard "^-*"'
        '--cwd=[only this workspace'\''s]:DIR:_files -/'
        '-C+[only this workspace'\''s]:DIR:_files -/'
        '--status=[success, incomplete, blocked, over_budget, waiting, interrupted, error, running, killed or unreadable]:STATUS:(success incomplete blocked over_budget waiting interrupted error running killed unreadable)'
        '--job=[only this job'\''s]:NAME:{_zero_ids jobs}'
        '--dry-run[say what would be done, and do nothing]'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero sessions check')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids sessions}'
      ) ;;
    'zero usage')
      options=(
        '--by=[day (default), month, model, project, job or session]:GROUP:(day month model project job session)'
        '--since=[from 2026-12-01, today or yesterday on (UTC), or from 12h or 7d ago]:WHEN:_guard "^-*"'
        '--until=[up to and including this day or time]:WHEN:_guard "^-*"'
        '--days=[the last N days, today included]:N:_guard "^-*"'
        '--session=[only this session'\''s requests]:ID:{_zero_ids sessions}'
        '--session-id=[the same]:ID:{_zero_ids sessions}'
        '--check[show the caps; exit 6 if they would refuse a run]'
        '--csv[print CSV]'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero metrics')
      options=(
        '--output=[replace FILE at once, so that no reader sees half of it]:FILE:_files'
        '-o+[replace FILE at once, so that no reader sees half of it]:FILE:_files'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero swarm')
      options=(
        '--session=[the lead'\''s session (default: the swarm that is running, or else the latest)]:ID:{_zero_ids sessions}'
        '-s+[the lead'\''s session (default: the swarm that is running, or else the latest)]:ID:{_zero_ids sessions}'
        '--team=[only this team]:NAME:_guard "^-*"'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
      )
      verbs=(
        'status:list the members, and what each is doing'
        'inbox:print the mail of the lead or of a member, and leave it unread'
        'send:mail the lead (orchestrator), a member or all; without TEXT, stdin is the message'
      )
      synonyms=() ;;
    'zero swarm status')
      options=(
        '--session=[the lead'\''s session (default: the swarm that is running, or else the latest)]:ID:{_zero_ids sessions}'
        '-s+[the lead'\''s session (default: the swarm that is running, or else the latest)]:ID:{_zero_ids sessions}'
        '--team=[only this team]:NAME:_guard "^-*"'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero swarm inbox')
      options=(
        '--session=[the lead'\''s session (default: the swarm that is running, or else the latest)]:ID:{_zero_ids sessions}'
        '-s+[the lead'\''s session (default: the swarm that is running, or else the latest)]:ID:{_zero_ids sessions}'
        '--team=[only this team]:NAME:_guard "^-*"'
        '--unread[only what its owner has not read]'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero swarm send')
      options=(
        '--session=[the lead'\''s session (default: the swarm that is running, or else the latest)]:ID:{_zero_ids sessions}'
        '-s+[the lead'\''s session (default: the swarm that is running, or else the latest)]:ID:{_zero_ids sessions}'
        '--team=[only this team]:NAME:_guard "^-*"'
        '--subject=[a line above the message]:TEXT:_guard "^-*"'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero context')
      options=(
        '--json[print JSON]'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--model=[a model'\''s id or alias; see zero models]:MODEL:_guard "^-*"'
        '-m+[a model'\''s id or alias; see zero models]:MODEL:_guard "^-*"'
        '--provider=[see zero providers]:NAME:_guard "^-*"'
        '--agent=[run as this specialist; see zero specialist]:NAME:_guard "^-*"'
        '--system=[add to the system prompt]:TEXT:_guard "^-*"'
        '--auto=[the run'\''s level, which decides its tools]:LEVEL:(read low medium high)'
        '--resume=[count a session'\''s messages too (default: this workspace'\''s latest)]::[ID]:{_zero_ids sessions}'
        '--continue[the same as --resume with no ID]'
        '*--allow=[allow a tool whatever the level; * matches many]:TOOL...:_guard "^-*"'
        '*--deny=[forbid a tool; this wins over --allow]:TOOL...:_guard "^-*"'
        '--trust-project[for this run, as if you had run zero trust]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero cron')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
      )
      verbs=(
        'add:schedule a job; its directory, zone, PATH, provider and level are pinned now'
        'list:list the jobs, each with its last result (also: ls)'
        'show:show all of a job'
        'edit:change what is given, and keep the rest; exec flags replace all earlier ones'
        'pause:start no more runs of a job'
        'resume:resume a paused job from its next slot'
        'rm:remove a job and its history (also: remove)'
        'trigger:run a job now, even a paused one, and print its answer'
        'run:run the scheduler, for all jobs or for those named'
        'runs:list the runs of all jobs, or of those named: time, exit, duration, cost, session and reason'
        'logs:print a job'\''s latest answer'
        'memory:show what a job with --remember gives its next run'
        'next:print the coming times of a schedule'
        'export:print the jobs as JSON, without what changes as they run'
        'import:add the jobs in FILE (default: stdin), and update those of the same name'
      )
      synonyms=(ls list remove rm) ;;
    'zero cron add')
      options=(
        '--run-now[also fire at the next tick, however late that is]'
        '--prompt=[the task (default: a loop.md, or else a check-up)]:TEXT:_guard "^-*"'
        '-p+[the task (default: a loop.md, or else a check-up)]:TEXT:_guard "^-*"'
        '--file=[take the task from FILE now; - is stdin]:FILE:_files'
        '-f+[take the task from FILE now; - is stdin]:FILE:_files'
        '--recipe=[git-recap, ci-watch, todo-pulse or daily-summary]:NAME:(git-recap ci-watch todo-pulse daily-summary)'
        '--name=[a name that can be used in place of the ID]:NAME:_guard "^-*"'
        '--tz=[such as Europe/Berlin (default: this shell'\''s)]:ZONE:_guard "^-*"'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--model=[a model'\''s id or alias]:MODEL:_guard "^-*"'
        '-m+[a model'\''s id or alias]:MODEL:_guard "^-*"'
        '--provider=[(default: the one that zero exec would use now)]:NAME:_guard "^-*"'
        '--auto=[read, low, medium or high, as in zero exec]:LEVEL:(read low medium high)'
        '--if=[run the agent only if COMMAND exits 0, on its output]:COMMAND:_guard "^-*"'
        '--if-changed[skip a slot if --if prints what the last delivered run saw]'
        '--remember[give each run the last answer, and a note that the agent keeps]'
        '--then=[run after a success, with the answer on stdin, unless there is nothing to report]:COMMAND:_guard "^-*"'
        '--on-failure=[run after a failure, with the reason on stdin]:COMMAND:_guard "^-*"'
        '--quiet-repeats[report a lasting failure once, then ever more rarely, and its recovery once]'
        '--on-approval=[run when the agent asks for approval, with the request on stdin]:COMMAND:_guard "^-*"'
        '--budget-daily=[a cap on the job'\''s spend in one day]:DOLLARS:_guard "^-*"'
        '--timeout=[time limit of the agent and of each command (default 30m)]:DURATION:_guard "^-*"'
        '--retries=[resume the session after an outage (default 2)]:N:_guard "^-*"'
        '--retry-delay=[wait before a retry; it doubles each time (default 30s)]:DURATION:_guard "^-*"'
        '--jitter=[fire each slot later by a random time up to this, which is drawn once on each host]:DURATION:_guard "^-*"'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero cron list')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero cron show')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids jobs}'
      ) ;;
    'zero cron edit')
      options=(
        '--prompt=[the task (default: a loop.md, or else a check-up)]:TEXT:_guard "^-*"'
        '-p+[the task (default: a loop.md, or else a check-up)]:TEXT:_guard "^-*"'
        '--file=[take the task from FILE now; - is stdin]:FILE:_files'
        '-f+[take the task from FILE now; - is stdin]:FILE:_files'
        '--recipe=[git-recap, ci-watch, todo-pulse or daily-summary]:NAME:(git-recap ci-watch todo-pulse daily-summary)'
        '--name=[a name that can be used in place of the ID]:NAME:_guard "^-*"'
        '--tz=[such as Europe/Berlin (default: this shell'\''s)]:ZONE:_guard "^-*"'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--model=[a model'\''s id or alias]:MODEL:_guard "^-*"'
        '-m+[a model'\''s id or alias]:MODEL:_guard "^-*"'
        '--provider=[(default: the one that zero exec would use now)]:NAME:_guard "^-*"'
        '--auto=[read, low, medium or high, as in zero exec]:LEVEL:(read low medium high)'
        '--if=[run the agent only if COMMAND exits 0, on its output]:COMMAND:_guard "^-*"'
        '--if-changed[skip a slot if --if prints what the last delivered run saw]'
        '--remember[give each run the last answer, and a note that the agent keeps]'
        '--then=[run after a success, with the answer on stdin, unless there is nothing to report]:COMMAND:_guard "^-*"'
        '--on-failure=[run after a failure, with the reason on stdin]:COMMAND:_guard "^-*"'
        '--quiet-repeats[report a lasting failure once, then ever more rarely, and its recovery once]'
        '--on-approval=[run when the agent asks for approval, with the request on stdin]:COMMAND:_guard "^-*"'
        '--budget-daily=[a cap on the job'\''s spend in one day]:DOLLARS:_guard "^-*"'
        '--timeout=[time limit of the agent and of each command (default 30m)]:DURATION:_guard "^-*"'
        '--retries=[resume the session after an outage (default 2)]:N:_guard "^-*"'
        '--retry-delay=[wait before a retry; it doubles each time (default 30s)]:DURATION:_guard "^-*"'
        '--jitter=[fire each slot later by a random time up to this, which is drawn once on each host]:DURATION:_guard "^-*"'
        '--json[print JSON]'
        '*--unset=[go back to the default for an option, or for exec-flags]:OPTION...:_guard "^-*"'
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids jobs}'
      ) ;;
    'zero cron pause')
      options=(
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids jobs}'
      ) ;;
    'zero cron resume')
      options=(
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids jobs}'
      ) ;;
    'zero cron rm')
      options=(
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids jobs}'
      ) ;;
    'zero cron trigger')
      options=(
        '--stdin[give the job stdin, as untrusted input]'
        '--queue[store it, and return; a scheduler runs each once, in order]'
        '--key=[with --queue: drop it if this key was queued before]:KEY:_guard "^-*"'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids jobs}'
      ) ;;
    'zero cron run')
      options=(
        '--once[fire what is due, wait for it, and exit]'
        '--catch-up[fire overdue jobs at the start, as --once does]'
        '--skip-before=[record overdue slots before TIME as missed]:TIME:_guard "^-*"'
        '--jobs=[run at most N jobs at a time (default 8)]:N:_guard "^-*"'
        '-j+[run at most N jobs at a time (default 8)]:N:_guard "^-*"'
        '--now=[act as if it were TIME (RFC 3339)]:TIME:_guard "^-*"'
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids jobs}'
      ) ;;
    'zero cron runs')
      options=(
        '--count=[the newest N (default 20, or all with --since)]:N:_guard "^-*"'
        '-n+[the newest N (default 20, or all with --since)]:N:_guard "^-*"'
        '--since=[only those since 2026-12-01, today or yesterday (UTC), or in the last 12h or 7d]:WHEN:_guard "^-*"'
        '--failed[only those that failed or were interrupted]'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids jobs}'
      ) ;;
    'zero cron logs')
      options=(
        '--run=[the answer of run N, as numbered by zero cron runs]:N:_guard "^-*"'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids jobs}'
      ) ;;
    'zero cron memory')
      options=(
        '--clear[forget it, and what --if-changed saw last]'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids jobs}'
      ) ;;
    'zero cron next')
      options=(
        '--tz=[(default: this shell'\''s)]:ZONE:_guard "^-*"'
        '--from=[start after TIME (RFC 3339; default: now)]:TIME:_guard "^-*"'
        '--count=[how many (default 5)]:N:_guard "^-*"'
        '-n+[how many (default 5)]:N:_guard "^-*"'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero cron export')
      options=(
        '--with-secrets[export even a job that holds what looks like a secret]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids jobs}'
      ) ;;
    'zero cron import')
      options=(
        '--prune[also remove the jobs that FILE lacks, with their history]'
        '--dry-run[say what would be done, and do nothing]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_files'
      ) ;;
    'zero daemon')
      options=(
        '--remote=[talk to this server, with the token in ZERO_DAEMON_REMOTE_TOKEN or stored under that name]:HOST:PORT:_guard "^-*"'
        '--link=[take the server and the directory from this link]:FILE:_files'
        '--token-file=[take the token from FILE]:FILE:_files'
        '--ca-cert=[trust only these authorities]:FILE:_files'
        '--server-name=[the name in the certificate (default: HOST)]:NAME:_guard "^-*"'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
      )
      verbs=(
        'start:start it in the background, unless it is running'
        'stop:stop it; runs get 5 seconds, and the rest go on at its next start'
        'status:show it, and its runs'
        'run:queue a task, with the flags of zero exec, print its events, and exit with its status'
        'attach:print a run'\''s events from its start, and exit with its status'
        'cancel:end a run, or take it from the queue'
        'fetch:print what a run'\''s session changed, for git apply'
        'serve-remote:run it in the foreground, and also serve other hosts over TLS'
        'link:send a repository to a server, and print the path of its checkout there'
      )
      synonyms=() ;;
    'zero daemon start')
      options=(
        '--foreground[stay in the foreground, and log to stderr]'
        '-f[stay in the foreground, and log to stderr]'
        '--workers=[run at most N at a time (default 4)]:N:_guard "^-*"'
        '-j+[run at most N at a time (default 4)]:N:_guard "^-*"'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero daemon stop')
      options=(
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero daemon status')
      options=(
        '--remote=[talk to this server, with the token in ZERO_DAEMON_REMOTE_TOKEN or stored under that name]:HOST:PORT:_guard "^-*"'
        '--link=[take the server and the directory from this link]:FILE:_files'
        '--token-file=[take the token from FILE]:FILE:_files'
        '--ca-cert=[trust only these authorities]:FILE:_files'
        '--server-name=[the name in the certificate (default: HOST)]:NAME:_guard "^-*"'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero daemon run')
      options=(
        '--session=[a name for the run (default: a random one)]:ID:_guard "^-*"'
        '--detach[print its name once it is queued, and return]'
        '-d[print its name once it is queued, and return]'
        '--stdin[stdin joins the prompt, as in zero exec]'
        '--output-format=[stream-json (default), or text for the answer alone]:FORMAT:(stream-json text)'
        '-o+[stream-json (default), or text for the answer alone]:FORMAT:(stream-json text)'
        '--remote=[talk to this server, with the token in ZERO_DAEMON_REMOTE_TOKEN or stored under that name]:HOST:PORT:_guard "^-*"'
        '--link=[take the server and the directory from this link]:FILE:_files'
        '--token-file=[take the token from FILE]:FILE:_files'
        '--ca-cert=[trust only these authorities]:FILE:_files'
        '--server-name=[the name in the certificate (default: HOST)]:NAME:_guard "^-*"'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero daemon attach')
      options=(
        '--output-format=[stream-json (default), or text for the answer alone]:FORMAT:(stream-json text)'
        '-o+[stream-json (default), or text for the answer alone]:FORMAT:(stream-json text)'
        '--remote=[talk to this server, with the token in ZERO_DAEMON_REMOTE_TOKEN or stored under that name]:HOST:PORT:_guard "^-*"'
        '--link=[take the server and the directory from this link]:FILE:_files'
        '--token-file=[take the token from FILE]:FILE:_files'
        '--ca-cert=[trust only these authorities]:FILE:_files'
        '--server-name=[the name in the certificate (default: HOST)]:NAME:_guard "^-*"'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero daemon cancel')
      options=(
        '--remote=[talk to this server, with the token in ZERO_DAEMON_REMOTE_TOKEN or stored under that name]:HOST:PORT:_guard "^-*"'
        '--link=[take the server and the directory from this link]:FILE:_files'
        '--token-file=[take the token from FILE]:FILE:_files'
        '--ca-cert=[trust only these authorities]:FILE:_files'
        '--server-name=[the name in the certificate (default: HOST)]:NAME:_guard "^-*"'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero daemon fetch')
      options=(
        '--remote=[talk to this server, with the token in ZERO_DAEMON_REMOTE_TOKEN or stored under that name]:HOST:PORT:_guard "^-*"'
        '--link=[take the server and the directory from this link]:FILE:_files'
        '--token-file=[take the token from FILE]:FILE:_files'
        '--ca-cert=[trust only these authorities]:FILE:_files'
        '--server-name=[the name in the certificate (default: HOST)]:NAME:_guard "^-*"'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero daemon serve-remote')
      options=(
        '--addr=[where to listen; :PORT is every address of IPv4]:HOST:PORT:_guard "^-*"'
        '--tls-cert=[the certificate and its chain, in PEM]:FILE:_files'
        '--tls-key=[its key, in PEM]:FILE:_files'
        '--token-file=[take the token from FILE]:FILE:_files'
        '*--allow-dir=[remote runs may work in DIR and beneath it]:DIR...:_files -/'
        '--bundle-dir=[take links, and keep their checkouts here]:DIR:_files -/'
        '--auto=[the highest level of a remote run (default read)]:LEVEL:(read low medium high)'
        '*--allow-flag=[let clients pass this flag of zero exec too]:NAME...:_guard "^-*"'
        '--max-conns=[at most N remote connections (default 32)]:N:_guard "^-*"'
        '--min-version=[the oldest protocol to accept (default 1)]:N:_guard "^-*"'
        '--workers=[run at most N at a time (default 4)]:N:_guard "^-*"'
        '-j+[run at most N at a time (default 4)]:N:_guard "^-*"'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero daemon link')
      options=(
        '--remote=[talk to this server, with the token in ZERO_DAEMON_REMOTE_TOKEN or stored under that name]:HOST:PORT:_guard "^-*"'
        '--token-file=[take the token from FILE]:FILE:_files'
        '--ca-cert=[trust only these authorities]:FILE:_files'
        '--server-name=[the name in the certificate (default: HOST)]:NAME:_guard "^-*"'
        '--repo=[the repository to send (default: the current directory)]:DIR:_files -/'
        '--id=[the name of its checkout on the server]:NAME:_guard "^-*"'
        '--out=[write the link to FILE, for --link]:FILE:_files'
        '--force[replace a checkout that holds changes]'
        '--show=[only print this link]:FILE:_files'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero gateway')
      options=(
        '--help[show this help]'
        '-h[show this help]'
      )
      verbs=(
        'run:run the bridge until SIGTERM; a second one exits 75'
        'status:exit 0 if the bridge is connected, 10 if it is down, 11 if it runs but is not connected'
      )
      synonyms=() ;;
    'zero gateway run')
      options=(
        '--cwd=[the workspace of tasks (default: gateway.workspace in the config, or else ~/zero-workspace)]:DIR:_files -/'
        '-C+[the workspace of tasks (default: gateway.workspace in the config, or else ~/zero-workspace)]:DIR:_files -/'
        '--no-exec[run nothing: another program reads the task files and writes the results]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero gateway status')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero hatch-install')
      options=(
        '--system[system units, in /etc/systemd/system]'
        '--user=[with --system: run them as this user, with their config]:NAME:_guard "^-*"'
        '--no-service[use the crontab, also where there is systemd]'
        '--daemon[keep zero daemon running too]'
        '--no-start[install, but start nothing and wait for nothing]'
        '--force[replace a unit that this command did not write]'
        '--dry-run[show what would be done]'
        '--timeout=[how long to wait for the services to start (default 2m)]:DURATION:_guard "^-*"'
        '--verify[only check what is installed]'
        '--json[with --verify: print JSON]'
        '--uninstall[stop and remove them; jobs, tasks and credentials stay]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero mcp')
      options=(
        '--tools[as zero mcp tools]'
        '--json[print JSON]'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--trust-project[this once, as if you had run zero trust]'
        '--help[show this help]'
        '-h[show this help]'
      )
      verbs=(
        'add:add a server to your config.json'
        'remove:remove a server from your config.json, and its login'
        'enable:switch a server on again'
        'disable:switch a server off'
        'list:list the servers, without starting any (the default)'
        'check:connect to one server or to all; exit 1 if any fails'
        'tools:list the tools of one server or of all'
        'call:call a tool and print its result; exit 1 if it fails'
        'read:print a resource'\''s bytes, or list the resources'
        'prompt:print a prompt, or list the prompts'
        'oauth:log in to remote servers'
        'serve:be an MCP server, with the agent'\''s confined tools'
        'permissions:a verb of the Go program; use zero exec --allow'
      )
      synonyms=(rm remove) ;;
    'zero mcp add')
      options=(
        '--url=[a remote server, in place of a command]:URL:_guard "^-*"'
        '--type=[stdio, http or sse (default: detected)]:TYPE:(stdio http sse)'
        '*--env=[a variable for the command]:NAME=VALUE...:_guard "^-*"'
        '*--header=[a header for each request]:NAME=VALUE...:_guard "^-*"'
        '--auth=[oauth or client_credentials]:KIND:(oauth client_credentials)'
        '--client-id=[an OAuth client that you registered]:ID:_guard "^-*"'
        '--client-secret=[its secret, best given as '\''${NAME}'\'']:SECRET:_guard "^-*"'
        '*--scope=[an OAuth scope to ask for]:SCOPE...:_guard "^-*"'
        '--startup-timeout=[time limit to connect and to list tools (default 30s)]:DURATION:_guard "^-*"'
        '--tool-timeout=[time limit of a call that reports no progress (default 5m)]:DURATION:_guard "^-*"'
        '--required[if it fails to start, stop the run with exit 3]'
        '--disabled[add it switched off]'
        '--force[replace a server of that name]'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero mcp remove')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero mcp enable')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero mcp disable')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero mcp list')
      options=(
        '--tools[as zero mcp tools]'
        '--json[print JSON]'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--trust-project[this once, as if you had run zero trust]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero mcp check')
      options=(
        '--json[print JSON]'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--trust-project[this once, as if you had run zero trust]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero mcp tools')
      options=(
        '--json[print JSON]'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--trust-project[this once, as if you had run zero trust]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero mcp call')
      options=(
        '--args=[all the arguments, as one object]:JSON:_guard "^-*"'
        '--json[print JSON]'
        '--timeout=[in place of the server'\''s toolTimeout (default 5m)]:DURATION:_guard "^-*"'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--trust-project[this once, as if you had run zero trust]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero mcp read')
      options=(
        '--json[print JSON]'
        '--timeout=[in place of the server'\''s toolTimeout (default 5m)]:DURATION:_guard "^-*"'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--trust-project[this once, as if you had run zero trust]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero mcp prompt')
      options=(
        '--json[print JSON]'
        '--timeout=[in place of the server'\''s toolTimeout (default 5m)]:DURATION:_guard "^-*"'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--trust-project[this once, as if you had run zero trust]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero mcp oauth')
      options=(
        '--json[print JSON]'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--trust-project[this once, as if you had run zero trust]'
        '--help[show this help]'
        '-h[show this help]'
      )
      verbs=(
        'login:log in with a browser, on this machine or another'
        'logout:forget a server'\''s tokens'
        'status:show the logins; exit 1 if the named server lacks one'
      )
      synonyms=() ;;
    'zero mcp oauth login')
      options=(
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--trust-project[this once, as if you had run zero trust]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero mcp oauth logout')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero mcp oauth status')
      options=(
        '--json[print JSON]'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--trust-project[this once, as if you had run zero trust]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero mcp serve')
      options=(
        '--http=[serve HTTP on PORT (loopback) or HOST:PORT, not stdio; the token is $ZERO_MCP_TOKEN or ~/.config/zero/mcp-token]:ADDRESS:_guard "^-*"'
        '--auto=[read (default), low, medium or high, as for zero exec]:LEVEL:(read low medium high)'
        '*--add-dir=[another directory that counts as the workspace]:DIR...:_files -/'
        '*--read-dir=[another directory that the file tools may read]:DIR...:_files -/'
        '*--protect=[keep these paths read-only, such as the tests]:GLOB...:_guard "^-*"'
        '*--allow-secret=[let the agent read this secret file, directory or glob]:PATH...:_guard "^-*"'
        '*--env=[pass this variable on to commands; * matches many]:NAME...:_guard "^-*"'
        '*--allow=[allow a tool whatever the level; * matches many]:TOOL...:_guard "^-*"'
        '*--deny=[forbid a tool; this wins over --allow]:TOOL...:_guard "^-*"'
        '*--allow-run=[let this command run outside the sandbox; * matches within a word, and a last * any further words]:COMMAND...:_guard "^-*"'
        '*--deny-run=[forbid this command, whatever grants it]:COMMAND...:_guard "^-*"'
        '*--allow-net=[let commands reach HOST\[:PORT\] or *.DOMAIN\[:PORT\]]:HOST...:_guard "^-*"'
        '*--allow-socket=[let commands use this Unix socket]:PATH...:_guard "^-*"'
        '*--secret=[commands get a stand-in in $NAME, and requests to HOST get the real value in their headers]:NAME@HOST...:_guard "^-*"'
        '--max-memory=[for all commands together, such as 2G (default: 80% of the host'\''s)]:SIZE:_guard "^-*"'
        '--max-processes=[their processes and threads (default 8192)]:N:_guard "^-*"'
        '--max-temp=[their temp files (default: 75% of the free space)]:SIZE:_guard "^-*"'
        '--allow-unsafe-tools[the level defaults to medium]'
        '--exec[also offer the tool exec, which runs a whole agent]'
        '--model=[that agent'\''s model]:MODEL:_guard "^-*"'
        '-m+[that agent'\''s model]:MODEL:_guard "^-*"'
        '--max-cost=[its budget for each task]:DOLLARS:_guard "^-*"'
        '--timeout=[its time for each task (default 1h)]:DURATION:_guard "^-*"'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--trust-project[this once, as if you had run zero trust]'
        '--mcp[speak MCP; zero serve needs it, and zero mcp serve implies it]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero mcp permissions')
      options=(
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero serve')
      options=(
        '--http=[serve HTTP on PORT (loopback) or HOST:PORT, not stdio; the token is $ZERO_MCP_TOKEN or ~/.config/zero/mcp-token]:ADDRESS:_guard "^-*"'
        '--auto=[read (default), low, medium or high, as for zero exec]:LEVEL:(read low medium high)'
        '*--add-dir=[another directory that counts as the workspace]:DIR...:_files -/'
        '*--read-dir=[another directory that the file tools may read]:DIR...:_files -/'
        '*--protect=[keep these paths read-only, such as the tests]:GLOB...:_guard "^-*"'
        '*--allow-secret=[let the agent read this secret file, directory or glob]:PATH...:_guard "^-*"'
        '*--env=[pass this variable on to commands; * matches many]:NAME...:_guard "^-*"'
        '*--allow=[allow a tool whatever the level; * matches many]:TOOL...:_guard "^-*"'
        '*--deny=[forbid a tool; this wins over --allow]:TOOL...:_guard "^-*"'
        '*--allow-run=[let this command run outside the sandbox; * matches within a word, and a last * any further words]:COMMAND...:_guard "^-*"'
        '*--deny-run=[forbid this command, whatever grants it]:COMMAND...:_guard "^-*"'
        '*--allow-net=[let commands reach HOST\[:PORT\] or *.DOMAIN\[:PORT\]]:HOST...:_guard "^-*"'
        '*--allow-socket=[let commands use this Unix socket]:PATH...:_guard "^-*"'
        '*--secret=[commands get a stand-in in $NAME, and requests to HOST get the real value in their headers]:NAME@HOST...:_guard "^-*"'
        '--max-memory=[for all commands together, such as 2G (default: 80% of the host'\''s)]:SIZE:_guard "^-*"'
        '--max-processes=[their processes and threads (default 8192)]:N:_guard "^-*"'
        '--max-temp=[their temp files (default: 75% of the free space)]:SIZE:_guard "^-*"'
        '--allow-unsafe-tools[the level defaults to medium]'
        '--exec[also offer the tool exec, which runs a whole agent]'
        '--model=[that agent'\''s model]:MODEL:_guard "^-*"'
        '-m+[that agent'\''s model]:MODEL:_guard "^-*"'
        '--max-cost=[its budget for each task]:DOLLARS:_guard "^-*"'
        '--timeout=[its time for each task (default 1h)]:DURATION:_guard "^-*"'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--trust-project[this once, as if you had run zero trust]'
        '--mcp[speak MCP; zero serve needs it, and zero mcp serve implies it]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero hooks')
      options=(
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
      )
      verbs=(
        'list:list the hooks, and what is wrong with them (the default)'
        'add:add a hook, or replace the one with this id, and trust it'
        'remove:remove a hook (also: rm)'
        'enable:turn a hook on'
        'disable:turn a hook off, and keep it'
        'test:run a hook on a sample event and show its decision; exit 1 unless it allows'
        'log:show the latest executions of all hooks, or of one'
      )
      synonyms=(rm remove) ;;
    'zero hooks list')
      options=(
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero hooks add')
      options=(
        '--event=[when it runs]:EVENT:(sessionStart userPromptSubmit beforeTool afterTool toolFailure specialistStart specialistStop stop sessionEnd)'
        '--command=[the program; with no --arg, it may be a line for sh]:COMMAND:_guard "^-*"'
        '*--arg=[an argument, passed as it is]:TEXT...:_guard "^-*"'
        '--matcher=[only for these tools: bash, '\''Edit|Write'\'', '\''mcp_*'\'' or a regular expression]:TOOLS:_guard "^-*"'
        '--timeout=[how long it may take (default: 30s)]:DURATION:_guard "^-*"'
        '--name=[a name to show]:TEXT:_guard "^-*"'
        '--description=[what it is for]:TEXT:_guard "^-*"'
        '--user[your own hooks.json, not the project'\''s]'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero hooks remove')
      options=(
        '--user[your own hooks.json, not the project'\''s]'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero hooks enable')
      options=(
        '--user[your own hooks.json, not the project'\''s]'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero hooks disable')
      options=(
        '--user[your own hooks.json, not the project'\''s]'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero hooks test')
      options=(
        '--tool=[the tool of the sample call (default: one that the hook matches)]:NAME:_guard "^-*"'
        '--args=[its arguments]:JSON:_guard "^-*"'
        '--text=[the sample prompt, tool result or answer]:TEXT:_guard "^-*"'
        '--user[your own hook, if the project has one with the same id]'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero hooks log')
      options=(
        '--limit=[how many executions to show (default: 20)]:N:_guard "^-*"'
        '-n+[how many executions to show (default: 20)]:N:_guard "^-*"'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero specialist')
      options=(
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--trust-project[as if you had run zero trust]'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
      )
      verbs=(
        'list:list the specialists, and what is wrong with them (the default)'
        'show:show one, with all that it takes from those that it extends'
        'create:write a manifest'
        'edit:open a manifest in $VISUAL or $EDITOR, and check it'
        'delete:delete a manifest (also: rm)'
        'path:print the path of a manifest, or of their directory'
      )
      synonyms=(rm delete) ;;
    'zero specialist list')
      options=(
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--trust-project[as if you had run zero trust]'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero specialist show')
      options=(
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--trust-project[as if you had run zero trust]'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero specialist create')
      options=(
        '--description=[when to use it, for the agent that chooses]:TEXT:_guard "^-*"'
        '--prompt=[its system prompt]:TEXT:_guard "^-*"'
        '*--tools=[names, or the groups read-only (default), edit, execute and plan]:LIST...:_guard "^-*"'
        '--extends=[the specialist that it builds on]:NAME:_guard "^-*"'
        '--model=[(default: that of its caller)]:MODEL:_guard "^-*"'
        '--reasoning-effort=[none, minimal, low, medium, high, xhigh or max]:EFFORT:(none minimal low medium high xhigh max)'
        '--force[replace the one of that name]'
        '-f[replace the one of that name]'
        '--user[yours, in ~/.config/zero/specialists (the default)]'
        '--project[the project'\''s, in .zero/specialists]'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero specialist edit')
      options=(
        '--user[yours, in ~/.config/zero/specialists (the default)]'
        '--project[the project'\''s, in .zero/specialists]'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero specialist delete')
      options=(
        '--user[yours, in ~/.config/zero/specialists (the default)]'
        '--project[the project'\''s, in .zero/specialists]'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero specialist path')
      options=(
        '--user[yours, in ~/.config/zero/specialists (the default)]'
        '--project[the project'\''s, in .zero/specialists]'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero skills')
      options=(
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--trust-project[as if you had run zero trust]'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
      )
      verbs=(
        'list:list the skills, and what is wrong with them (the default)'
        'info:show a skill'\''s text, origin and hash'
        'add:copy a skill from a directory or a git URL, and pin it'
        'remove:remove a skill that was added (also: rm)'
      )
      synonyms=(rm remove) ;;
    'zero skills list')
      options=(
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--trust-project[as if you had run zero trust]'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero skills info')
      options=(
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--trust-project[as if you had run zero trust]'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero skills add')
      options=(
        '--force[replace the one of that name]'
        '-f[replace the one of that name]'
        '--hash=[add it only if its files have this hash, as info shows it]:HASH:_guard "^-*"'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_files -/'
      ) ;;
    'zero skills remove')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero commands')
      options=(
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--trust-project[as if you had run zero trust]'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero plugins')
      options=(
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--trust-project[as if you had run zero trust]'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
      )
      verbs=(
        'list:list the plugins, and what is wrong with them (the default)'
        'info:show a plugin'\''s manifest, origin and hash'
        'add:copy a plugin from a directory or a git URL, and pin it'
        'remove:remove one of your plugins (also: rm)'
      )
      synonyms=(rm remove) ;;
    'zero plugins list')
      options=(
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--trust-project[as if you had run zero trust]'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero plugins info')
      options=(
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--trust-project[as if you had run zero trust]'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero plugins add')
      options=(
        '--force[replace the one of that name]'
        '-f[replace the one of that name]'
        '--hash=[add it only if its files have this hash, as info shows it]:HASH:_guard "^-*"'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_files -/'
      ) ;;
    'zero plugins remove')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero approvals')
      options=(
        '--all[also those that were refused or have expired]'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
      )
      verbs=(
        'list:list the requests that wait (the default)'
        'show:show exactly what would run'
        'approve:run that one call, and go on with the session; the status is that run'\''s'
        'deny:refuse it; nothing runs'
      )
      synonyms=() ;;
    'zero approvals list')
      options=(
        '--all[also those that were refused or have expired]'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero approvals show')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids sessions}'
      ) ;;
    'zero approvals approve')
      options=(
        '--output-format=[text (default), json or stream-json]:FORMAT:(text json stream-json)'
        '-o+[text (default), json or stream-json]:FORMAT:(text json stream-json)'
        '--verbose[show progress on stderr, as on a terminal]'
        '-v[show progress on stderr, as on a terminal]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids sessions}'
      ) ;;
    'zero approvals deny')
      options=(
        '--reason=[the agent is told this if its session is resumed]:TEXT:_guard "^-*"'
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids sessions}'
      ) ;;
    'zero spec')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
      )
      verbs=(
        'list:list the specs (the default)'
        'show:print one'
        'approve:make the session that will carry it out, and print the command that runs it'
        'reject:turn it down'
      )
      synonyms=() ;;
    'zero spec list')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero spec show')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids sessions}'
      ) ;;
    'zero spec approve')
      options=(
        '--comment=[for the agent that carries it out]:TEXT:_guard "^-*"'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids sessions}'
      ) ;;
    'zero spec reject')
      options=(
        '--reason=[the agent is told this if its session is resumed]:TEXT:_guard "^-*"'
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :{_zero_ids sessions}'
      ) ;;
    'zero sandbox')
      options=(
        '--help[show this help]'
        '-h[show this help]'
      )
      verbs=(
        'status:try each guarantee on stand-ins, and print which hold here; exit 1 if no sandbox is possible'
        'run:run a command in the sandbox, and exit with its status (3 if no sandbox is possible)'
        'grants:manage what you have allowed always'
      )
      synonyms=() ;;
    'zero sandbox status')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero sandbox run')
      options=(
        '--auto=[read (the default), low, medium or high]:LEVEL:(read low medium high)'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '*--add-dir=[another directory that may be written from low up]:DIR...:_files -/'
        '*--read-dir=[another directory to hide secrets in, or to keep in sight under /tmp]:DIR...:_files -/'
        '*--protect=[keep these paths read-only]:GLOB...:_guard "^-*"'
        '*--allow-secret=[let a secret file, directory or glob be read]:PATH...:_guard "^-*"'
        '*--env=[pass this variable on; * matches many]:NAME...:_guard "^-*"'
        '*--allow-run=[let this command run outside the sandbox; * matches within a word, and a last * any further words]:COMMAND...:_guard "^-*"'
        '*--deny-run=[forbid this command, whatever grants it]:COMMAND...:_guard "^-*"'
        '*--allow-net=[let commands reach HOST\[:PORT\] or *.DOMAIN\[:PORT\]]:HOST...:_guard "^-*"'
        '*--allow-socket=[let commands use this Unix socket]:PATH...:_guard "^-*"'
        '*--secret=[commands get a stand-in in $NAME, and requests to HOST get the real value in their headers]:NAME@HOST...:_guard "^-*"'
        '--max-memory=[for all commands together, such as 2G (default: 80% of the host'\''s)]:SIZE:_guard "^-*"'
        '--max-processes=[their processes and threads (default 8192)]:N:_guard "^-*"'
        '--max-temp=[their temp files (default: 75% of the free space)]:SIZE:_guard "^-*"'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_files'
      ) ;;
    'zero sandbox grants')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
      )
      verbs=(
        'list:list what you have allowed always, in zero chat or an editor'
        'revoke:take back one grant, or all those of a tool'
        'clear:take back every grant'
      )
      synonyms=() ;;
    'zero sandbox grants list')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero sandbox grants revoke')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero sandbox grants clear')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero trust')
      options=(
        '--help[show this help]'
        '-h[show this help]'
      )
      verbs=(
        'add:trust a project as it is now (the default)'
        'list:list the trusted projects, and what has changed in them'
        'remove:stop trusting a project'
      )
      synonyms=() ;;
    'zero trust add')
      options=(
        '--help[show this help]'
        '-h[show this help]'
        '*: :_files -/'
      ) ;;
    'zero trust list')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero trust remove')
      options=(
        '--help[show this help]'
        '-h[show this help]'
        '*: :_files -/'
      ) ;;
    'zero redact')
      options=(
        '--cwd=[the workspace whose secret files are read (default: .)]:DIR:_files -/'
        '-C+[the workspace whose secret files are read (default: .)]:DIR:_files -/'
        '--verbose[say on stderr how many secrets were masked]'
        '-v[say on stderr how many secrets were masked]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_files'
      ) ;;
    'zero scan')
      options=(
        '--json[print a line of JSON for each input]'
        '--clean=[print the input as a model would get it, not a verdict text: loses nothing; invisible characters are spelt out html: a web page, without what it hides page: the same, as Markdown]:FORM:(text html page)'
        '--serve[be a classifier sidecar: answer JSON lines on stdin]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_files'
      ) ;;
    'zero doctor')
      options=(
        '--live[also ask each server whether it takes its credential]'
        '--json[print JSON]'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero credential')
      options=(
        '--live[also ask each server; this spends no tokens]'
        '--json[print JSON]'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--help[show this help]'
        '-h[show this help]'
      )
      verbs=(
        'check:show which source wins, and whether cron and systemd would find it (the default)'
        'set:store a value from stdin, or from a prompt that doesn'\''t show it'
        'rm:remove a stored value'
      )
      synonyms=(remove rm) ;;
    'zero credential check')
      options=(
        '--live[also ask each server; this spends no tokens]'
        '--json[print JSON]'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero credential set')
      options=(
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero credential rm')
      options=(
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero auth')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
      )
      verbs=(
        'login:log in, in a browser on any machine'
        'logout:forget a login'
        'status:list the logins (the default); exit 1 if PROVIDER has none'
        'refresh:renew a login now; runs do that by themselves'
        'openrouter:the same as login openrouter'
      )
      synonyms=() ;;
    'zero auth login')
      options=(
        '--device[type a code on another machine (RFC 8628)]'
        '*--scope=[ask for this scope, in place of the configured ones]:SCOPE...:_guard "^-*"'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero auth logout')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero auth status')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero auth refresh')
      options=(
        '--watch[stay, and renew it each time that it is due]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero auth openrouter')
      options=(
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero providers')
      options=(
        '--json[print JSON]'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--help[show this help]'
        '-h[show this help]'
      )
      verbs=(
        'list:list them all; the default'
        'current:show only the one that a run would use; exit 3 if there is none'
      )
      synonyms=(catalog list) ;;
    'zero providers list')
      options=(
        '--json[print JSON]'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero providers current')
      options=(
        '--json[print JSON]'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero models')
      options=(
        '--provider=[those that this provider serves, or all (default: those of the large makers)]:NAME:_guard "^-*"'
        '--json[print JSON]'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--help[show this help]'
        '-h[show this help]'
      )
      verbs=(
        'list:list them; the default'
        'update:refresh them from models.dev, or from a catalog in its format'
      )
      synonyms=() ;;
    'zero models list')
      options=(
        '--provider=[those that this provider serves, or all (default: those of the large makers)]:NAME:_guard "^-*"'
        '--json[print JSON]'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero models update')
      options=(
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero config')
      options=(
        '--json[print JSON]'
        '--cwd=[the workspace (default: the current directory)]:DIR:_files -/'
        '-C+[the workspace (default: the current directory)]:DIR:_files -/'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero completions')
      options=(
        '--help[show this help]'
        '-h[show this help]'
      )
      verbs=(
        'bash:print the script for bash'
        'zsh:print the script for zsh'
        'fish:print the script for fish'
        'sessions:for the scripts: list the newest sessions'\'' ids'
        'jobs:for the scripts: list the jobs'\'' names and ids'
      )
      synonyms=() ;;
    'zero completions bash')
      options=(
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero completions zsh')
      options=(
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero completions fish')
      options=(
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero completions sessions')
      options=(
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero completions jobs')
      options=(
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    'zero install')
      options=(
        '--help[show this help]'
        '-h[show this help]'
        '*: :_files -/'
      ) ;;
    'zero version')
      options=(
        '--json[print JSON]'
        '--help[show this help]'
        '-h[show this help]'
        '*: :_guard "^-*"'
      ) ;;
    *) return 1 ;;
  esac
  if ((${#verbs})); then _zero_verbs $1; else _arguments -s -S $options; fi
}

_zero() {
  local program=$words[1]
  _zero_at zero
}

if [[ $funcstack[1] == _zero ]]; then _zero "$@"; else compdef _zero zero; fi

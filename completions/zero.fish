# Written by: zero completions fish

set -g __zero_places \
    'zero' \
    'zero exec' \
    'zero chat' \
    'zero map' \
    'zero sessions' \
    'zero sessions list' \
    'zero sessions show' \
    'zero sessions search' \
    'zero sessions diff' \
    'zero sessions rewind' \
    'zero sessions rewind-plan' \
    'zero sessions compact-plan' \
    'zero sessions tree' \
    'zero sessions children' \
    'zero sessions lineage' \
    'zero sessions export' \
    'zero sessions rm' \
    'zero sessions prune' \
    'zero sessions check' \
    'zero usage' \
    'zero metrics' \
    'zero swarm' \
    'zero swarm status' \
    'zero swarm inbox' \
    'zero swarm send' \
    'zero context' \
    'zero cron' \
    'zero cron add' \
    'zero cron list' \
    'zero cron show' \
    'zero cron edit' \
    'zero cron pause' \
    'zero cron resume' \
    'zero cron rm' \
    'zero cron trigger' \
    'zero cron run' \
    'zero cron runs' \
    'zero cron logs' \
    'zero cron memory' \
    'zero cron next' \
    'zero cron export' \
    'zero cron import' \
    'zero daemon' \
    'zero daemon start' \
    'zero daemon stop' \
    'zero daemon status' \
    'zero daemon run' \
    'zero daemon attach' \
    'zero daemon cancel' \
    'zero daemon fetch' \
    'zero daemon serve-remote' \
    'zero daemon link' \
    'zero gateway' \
    'zero gateway run' \
    'zero gateway status' \
    'zero hatch-install' \
    'zero mcp' \
    'zero mcp add' \
    'zero mcp remove' \
    'zero mcp enable' \
    'zero mcp disable' \
    'zero mcp list' \
    'zero mcp check' \
    'zero mcp tools' \
    'zero mcp call' \
    'zero mcp read' \
    'zero mcp prompt' \
    'zero mcp oauth' \
    'zero mcp oauth login' \
    'zero mcp oauth logout' \
    'zero mcp oauth status' \
    'zero mcp serve' \
    'zero mcp permissions' \
    'zero serve' \
    'zero hooks' \
    'zero hooks list' \
    'zero hooks add' \
    'zero hooks remove' \
    'zero hooks enable' \
    'zero hooks disable' \
    'zero hooks test' \
    'zero hooks log' \
    'zero specialist' \
    'zero specialist list' \
    'zero specialist show' \
    'zero specialist create' \
    'zero specialist edit' \
    'zero specialist delete' \
    'zero specialist path' \
    'zero skills' \
    'zero skills list' \
    'zero skills info' \
    'zero skills add' \
    'zero skills remove' \
    'zero commands' \
    'zero plugins' \
    'zero plugins list' \
    'zero plugins info' \
    'zero plugins add' \
    'zero plugins remove' \
    'zero approvals' \
    'zero approvals list' \
    'zero approvals show' \
    'zero approvals approve' \
    'zero approvals deny' \
    'zero spec' \
    'zero spec list' \
    'zero spec show' \
    'zero spec approve' \
    'zero spec reject' \
    'zero sandbox' \
    'zero sandbox status' \
    'zero sandbox run' \
    'zero sandbox grants' \
    'zero sandbox grants list' \
    'zero sandbox grants revoke' \
    'zero sandbox grants clear' \
    'zero trust' \
    'zero trust add' \
    'zero trust list' \
    'zero trust remove' \
    'zero redact' \
    'zero scan' \
    'zero doctor' \
    'zero credential' \
    'zero credential check' \
    'zero credential set' \
    'zero credential rm' \
    'zero auth' \
    'zero auth login' \
    'zero auth logout' \
    'zero auth status' \
    'zero auth refresh' \
    'zero auth openrouter' \
    'zero providers' \
    'zero providers list' \
    'zero providers current' \
    'zero models' \
    'zero models list' \
    'zero models update' \
    'zero config' \
    'zero completions' \
    'zero completions bash' \
    'zero completions zsh' \
    'zero completions fish' \
    'zero completions sessions' \
    'zero completions jobs' \
    'zero install' \
    'zero version'

# Each is followed by the place that it stands for.
set -g __zero_aliases \
    'zero session' 'zero sessions' \
    'zero specialists' 'zero specialist' \
    'zero skill' 'zero skills' \
    'zero plugin' 'zero plugins' \
    'zero sessions ls' 'zero sessions list' \
    'zero sessions remove' 'zero sessions rm' \
    'zero cron ls' 'zero cron list' \
    'zero cron remove' 'zero cron rm' \
    'zero mcp rm' 'zero mcp remove' \
    'zero hooks rm' 'zero hooks remove' \
    'zero specialist rm' 'zero specialist delete' \
    'zero skills rm' 'zero skills remove' \
    'zero plugins rm' 'zero plugins remove' \
    'zero credential remove' 'zero credential rm' \
    'zero providers catalog' 'zero providers list'

# Whether the words before the cursor lead to this place.
function __zero_at
    set -l place zero
    for word in (commandline -opc)[2..]
        if contains -- "$place $word" $__zero_places
            set place "$place $word"
        else if set -l i (contains -i -- "$place $word" $__zero_aliases)
            set place $__zero_aliases[(math $i + 1)]
        end
    end
    test "$place" = "$argv"
end

function __zero_ids
    set -l program (commandline -opc)[1]
    set program (string replace -r '^~' -- $HOME $program)
    $program completions $argv 2>/dev/null
end

complete -c zero -f

complete -c zero -n '__zero_at zero' -a exec -d 'run an agent on a task, and print its answer'
complete -c zero -n '__zero_at zero' -a chat -d 'work with an agent on a terminal (also: zero alone)'
complete -c zero -n '__zero_at zero' -a map -d 'run an agent for each line, or each row of a table'
complete -c zero -n '__zero_at zero' -a sessions -d 'see what runs did, and undo it'
complete -c zero -n '__zero_at zero' -a usage -d 'show what was spent, and check the caps'
complete -c zero -n '__zero_at zero' -a metrics -d 'print jobs, spend and approvals for Prometheus'
complete -c zero -n '__zero_at zero' -a swarm -d 'look in on a team of agents, and speak to it'
complete -c zero -n '__zero_at zero' -a context -d 'show what fills the model\'s window'
complete -c zero -n '__zero_at zero' -a cron -d 'run agents on a schedule'
complete -c zero -n '__zero_at zero' -a daemon -d 'queue runs that outlive their client, here or on a server'
complete -c zero -n '__zero_at zero' -a gateway -d 'answer the tasks of a remote gateway'
complete -c zero -n '__zero_at zero' -a hatch-install -d 'keep the scheduler and the bridge running on this host'
complete -c zero -n '__zero_at zero' -a mcp -d 'add, check and call MCP servers, or be one'
complete -c zero -n '__zero_at zero' -a serve -d 'the same as zero mcp serve'
complete -c zero -n '__zero_at zero' -a hooks -d 'run your own commands around an agent\'s steps'
complete -c zero -n '__zero_at zero' -a specialist -d 'define agents that others can hand work to'
complete -c zero -n '__zero_at zero' -a skills -d 'keep instructions that an agent loads when it needs them'
complete -c zero -n '__zero_at zero' -a commands -d 'list the prompts that you can run as /NAME'
complete -c zero -n '__zero_at zero' -a plugins -d 'add bundles of tools, hooks, skills and commands'
complete -c zero -n '__zero_at zero' -a approvals -d 'decide on the calls that runs have left for a person'
complete -c zero -n '__zero_at zero' -a spec -d 'review the plans that runs with --use-spec have handed in'
complete -c zero -n '__zero_at zero' -a sandbox -d 'show what the sandbox guarantees here, or run a command in it'
complete -c zero -n '__zero_at zero' -a trust -d 'allow a project\'s own hooks, servers and extensions'
complete -c zero -n '__zero_at zero' -a redact -d 'copy text with its secrets masked'
complete -c zero -n '__zero_at zero' -a scan -d 'screen text for instructions aimed at an agent'
complete -c zero -n '__zero_at zero' -a doctor -d 'check the set-up, and say how to fix what is wrong'
complete -c zero -n '__zero_at zero' -a credential -d 'store and check provider keys, the gateway token and other secrets'
complete -c zero -n '__zero_at zero' -a auth -d 'log in to a provider, in place of a key'
complete -c zero -n '__zero_at zero' -a providers -d 'list the model providers, and which one a run would use'
complete -c zero -n '__zero_at zero' -a models -d 'list the models whose windows and prices are known'
complete -c zero -n '__zero_at zero' -a config -d 'check the config, and show each setting with its source'
complete -c zero -n '__zero_at zero' -a completions -d 'print a completion script for bash, zsh or fish'
complete -c zero -n '__zero_at zero' -a install -d 'link the commands into a directory, as zero-exec and so on'
complete -c zero -n '__zero_at zero' -a version -d 'print the version, the commit and the TLS library'
complete -c zero -n '__zero_at zero' -l version -d 'print the version'
complete -c zero -n '__zero_at zero' -l install -x -a '(__fish_complete_directories)' -d 'link the commands into a directory'
complete -c zero -n '__zero_at zero' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero exec' -l prompt -s p -x -d 'a piece of the prompt; the pieces join in the order given'
complete -c zero -n '__zero_at zero exec' -l file -s f -r -F -d 'add this file\'s text to the prompt'
complete -c zero -n '__zero_at zero exec' -l image -r -F -d 'attach a PNG, JPEG, GIF or WebP image'
complete -c zero -n '__zero_at zero exec' -l no-stdin -s n -d 'don\'t read stdin'
complete -c zero -n '__zero_at zero exec' -l untrusted-input -d 'stdin is untrusted: scan it for prompt injection'
complete -c zero -n '__zero_at zero exec' -l fields -d 'stdin is a JSON object: put its fields in place of each {name} in the prompt'
complete -c zero -n '__zero_at zero exec' -l input-format -s i -x -a 'text stream-json' -d 'text (default) or stream-json'
complete -c zero -n '__zero_at zero exec' -l interactive -d 'with -i and -o stream-json: stay open, take each message as a turn, and ask for approval when a tool call exceeds --auto'
complete -c zero -n '__zero_at zero exec' -l system -x -d 'add to the system prompt'
complete -c zero -n '__zero_at zero exec' -l remember -r -F -d 'keep the answer and a note of the agent\'s in FILE, and give them to the next run, as untrusted'
complete -c zero -n '__zero_at zero exec' -l agent -x -d 'run as this specialist; see zero specialist'
complete -c zero -n '__zero_at zero exec' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace, where relative paths start (default: the current directory)'
complete -c zero -n '__zero_at zero exec' -l output-format -s o -x -a 'text json stream-json' -d 'text (default), json or stream-json'
complete -c zero -n '__zero_at zero exec' -l output-schema -r -F -d 'the answer must be JSON that fits this schema'
complete -c zero -n '__zero_at zero exec' -l verify -x -d 'run COMMAND first, and then work until it passes'
complete -c zero -n '__zero_at zero exec' -l self-correct -d 'show the model the errors that a language server finds after each edit; --verify defaults to the project\'s test command'
complete -c zero -n '__zero_at zero exec' -l allow-silence -d 'the agent may end with nothing to report; then nothing is printed'
complete -c zero -n '__zero_at zero exec' -l verbose -s v -d 'show progress on stderr, as on a terminal'
complete -c zero -n '__zero_at zero exec' -l model -s m -x -d 'a model\'s id or alias; see zero models'
complete -c zero -n '__zero_at zero exec' -l provider -x -d 'see zero providers'
complete -c zero -n '__zero_at zero exec' -l reasoning-effort -s r -x -a 'none minimal low medium high xhigh max' -d 'none, minimal, low, medium, high, xhigh or max'
complete -c zero -n '__zero_at zero exec' -l fallback -x -d '[PROVIDER/]MODEL takes over in an outage, or when a quota is used up'
complete -c zero -n '__zero_at zero exec' -l escalate-to -x -d '[PROVIDER/]MODEL takes over when --verify or the schema fails twice, or the run loops'
complete -c zero -n '__zero_at zero exec' -l allow-escalation -d 'let the model ask for a stronger one'
complete -c zero -n '__zero_at zero exec' -l tier -x -a 'standard flex' -d 'standard (default), or flex: slower, at half the price, where the model has it'
complete -c zero -n '__zero_at zero exec' -l replay -r -F -d 'use scripted turns instead of a model; with a session ID, replay it and report what differs'
complete -c zero -n '__zero_at zero exec' -l resume -x -ka '(__zero_ids sessions)' -d 'resume a session (default: this workspace\'s latest); with no prompt, finish its task'
complete -c zero -n '__zero_at zero exec' -l continue -d 'the same as --resume with no ID'
complete -c zero -n '__zero_at zero exec' -l fork -x -ka '(__zero_ids sessions)' -d 'resume a copy of a session'
complete -c zero -n '__zero_at zero exec' -l init-session-id -x -d 'the new session\'s id'
complete -c zero -n '__zero_at zero exec' -l session-title -x -d '(default: the start of the prompt)'
complete -c zero -n '__zero_at zero exec' -l no-session -d 'record the spend only: no resume, and no undo'
complete -c zero -n '__zero_at zero exec' -l job -x -d 'a label on the session and its spend'
complete -c zero -n '__zero_at zero exec' -l tag -x -d 'a label on the session'
complete -c zero -n '__zero_at zero exec' -l calling-session-id -x -ka '(__zero_ids sessions)' -d 'record the session as a child of this one'
complete -c zero -n '__zero_at zero exec' -l calling-tool-use-id -x -d 'the tool call of the parent that started it'
complete -c zero -n '__zero_at zero exec' -l depth -x -d 'nesting depth of this sub-agent (set by its parent)'
complete -c zero -n '__zero_at zero exec' -l member -x -d 'its id in its parent\'s swarm (set by the parent)'
complete -c zero -n '__zero_at zero exec' -l worktree -s w -x -d 'work in a git worktree, on the branch zero/NAME'
complete -c zero -n '__zero_at zero exec' -l worktree-dir -x -a '(__fish_complete_directories)' -d 'where worktrees go (default: ~/.local/state/zero/worktrees)'
complete -c zero -n '__zero_at zero exec' -l auto -x -a 'read low medium high' -d 'read (default): change nothing low: also write the workspace medium: also use the network high: also destructive commands, host sockets'
complete -c zero -n '__zero_at zero exec' -l add-dir -x -a '(__fish_complete_directories)' -d 'another directory that counts as the workspace'
complete -c zero -n '__zero_at zero exec' -l read-dir -x -a '(__fish_complete_directories)' -d 'another directory that the file tools may read'
complete -c zero -n '__zero_at zero exec' -l protect -x -d 'keep these paths read-only, such as the tests'
complete -c zero -n '__zero_at zero exec' -l allow-secret -x -d 'let the agent read this secret file, directory or glob'
complete -c zero -n '__zero_at zero exec' -l env -x -d 'pass this variable on to commands; * matches many'
complete -c zero -n '__zero_at zero exec' -l allow -x -d 'allow a tool whatever the level; * matches many'
complete -c zero -n '__zero_at zero exec' -l allow-host -x -d 'let web_fetch reach this private HOST or HOST:PORT'
complete -c zero -n '__zero_at zero exec' -l deny -x -d 'forbid a tool; this wins over --allow'
complete -c zero -n '__zero_at zero exec' -l enabled-tools -x -d 'offer only these tools (commas or spaces between)'
complete -c zero -n '__zero_at zero exec' -l disabled-tools -x -d 'offer all but these'
complete -c zero -n '__zero_at zero exec' -l ask -x -d 'a call of this tool needs a person\'s approval; the run ends with status 7 until then'
complete -c zero -n '__zero_at zero exec' -l allow-run -x -d 'let this command run outside the sandbox; * matches within a word, and a last * any further words'
complete -c zero -n '__zero_at zero exec' -l ask-run -x -d 'the same, after a person\'s approval'
complete -c zero -n '__zero_at zero exec' -l deny-run -x -d 'forbid this command, whatever grants it'
complete -c zero -n '__zero_at zero exec' -l allow-net -x -d 'let commands reach HOST[:PORT] or *.DOMAIN[:PORT]'
complete -c zero -n '__zero_at zero exec' -l allow-socket -x -d 'let commands use this Unix socket'
complete -c zero -n '__zero_at zero exec' -l secret -x -d 'commands get a stand-in in $NAME, and requests to HOST get the real value in their headers'
complete -c zero -n '__zero_at zero exec' -l approve -x -d 'with --resume: carry out this request first; see zero approvals'
complete -c zero -n '__zero_at zero exec' -l plan -d 'only read, and answer with a plan'
complete -c zero -n '__zero_at zero exec' -l use-spec -d 'only read, and hand in a spec; see zero spec'
complete -c zero -n '__zero_at zero exec' -l spec-model -x -d 'the model that writes the spec'
complete -c zero -n '__zero_at zero exec' -l spec-reasoning-effort -x -a 'none minimal low medium high xhigh max' -d 'its reasoning effort'
complete -c zero -n '__zero_at zero exec' -l list-tools -d 'list the tools that would be offered, and exit'
complete -c zero -n '__zero_at zero exec' -l trust-project -d 'for this run, as if you had run zero trust'
complete -c zero -n '__zero_at zero exec' -l project -x -a '(__fish_complete_directories)' -d 'take config, trust and extensions from DIR, as for a worktree of it (default: the workspace)'
complete -c zero -n '__zero_at zero exec' -l impersonal -d 'for another person\'s task: leave out your ZERO.md, the grants of your config, and the view of the host'
complete -c zero -n '__zero_at zero exec' -l skip-permissions-unsafe -d 'turn the sandbox off; the level defaults to high'
complete -c zero -n '__zero_at zero exec' -l max-turns -x -d 'stop after N model turns (default 80)'
complete -c zero -n '__zero_at zero exec' -l max-tokens -x -d 'the run\'s budget of tokens, in and out'
complete -c zero -n '__zero_at zero exec' -l max-cost -x -d 'the run\'s budget of money'
complete -c zero -n '__zero_at zero exec' -l budget-daily -x -d 'a cap on today\'s runs together: those of --job, or else all'
complete -c zero -n '__zero_at zero exec' -l timeout -x -d 'such as 90s or 15m (default 1h; 0 for none)'
complete -c zero -n '__zero_at zero exec' -l max-memory -x -d 'for all commands together, such as 2G (default: 80% of the host\'s)'
complete -c zero -n '__zero_at zero exec' -l max-processes -x -d 'their processes and threads (default 8192)'
complete -c zero -n '__zero_at zero exec' -l max-temp -x -d 'their temp files (default: 75% of the free space)'
complete -c zero -n '__zero_at zero exec' -l max-retries -x -d 'retries of each request to the model (default 5)'
complete -c zero -n '__zero_at zero exec' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero chat' -l model -s m -x -d 'a model\'s id or alias; see zero models'
complete -c zero -n '__zero_at zero chat' -l provider -x -d 'see zero providers'
complete -c zero -n '__zero_at zero chat' -l continue -d 'the same as --resume with no ID'
complete -c zero -n '__zero_at zero chat' -l resume -x -ka '(__zero_ids sessions)' -d 'resume a session (default: this workspace\'s latest)'
complete -c zero -n '__zero_at zero chat' -l auto -x -a 'read low medium high' -d 'what needs no approval: read (default), low, medium or high'
complete -c zero -n '__zero_at zero chat' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero chat' -l reasoning-effort -s r -x -a 'none minimal low medium high xhigh max' -d 'none, minimal, low, medium, high, xhigh or max'
complete -c zero -n '__zero_at zero chat' -l system -x -d 'add to the system prompt'
complete -c zero -n '__zero_at zero chat' -l fallback -x -d '[PROVIDER/]MODEL takes over in an outage, or when a quota is used up'
complete -c zero -n '__zero_at zero chat' -l escalate-to -x -d '[PROVIDER/]MODEL takes over when --verify or the schema fails twice, or the run loops'
complete -c zero -n '__zero_at zero chat' -l allow-escalation -d 'let the model ask for a stronger one'
complete -c zero -n '__zero_at zero chat' -l tier -x -a 'standard flex' -d 'standard (default), or flex: slower, at half the price, where the model has it'
complete -c zero -n '__zero_at zero chat' -l add-dir -x -a '(__fish_complete_directories)' -d 'another directory that counts as the workspace'
complete -c zero -n '__zero_at zero chat' -l read-dir -x -a '(__fish_complete_directories)' -d 'another directory that the file tools may read'
complete -c zero -n '__zero_at zero chat' -l allow-secret -x -d 'let the agent read this secret file, directory or glob'
complete -c zero -n '__zero_at zero chat' -l env -x -d 'pass this variable on to commands; * matches many'
complete -c zero -n '__zero_at zero chat' -l protect -x -d 'keep these paths read-only, such as the tests'
complete -c zero -n '__zero_at zero chat' -l allow -x -d 'allow a tool whatever the level; * matches many'
complete -c zero -n '__zero_at zero chat' -l allow-host -x -d 'let web_fetch reach this private HOST or HOST:PORT'
complete -c zero -n '__zero_at zero chat' -l deny -x -d 'forbid a tool; this wins over --allow'
complete -c zero -n '__zero_at zero chat' -l ask -x -d 'ask before each call of this tool'
complete -c zero -n '__zero_at zero chat' -l ask-run -x -d 'let this command run outside the sandbox, after asking'
complete -c zero -n '__zero_at zero chat' -l allow-run -x -d 'let this command run outside the sandbox; * matches within a word, and a last * any further words'
complete -c zero -n '__zero_at zero chat' -l deny-run -x -d 'forbid this command, whatever grants it'
complete -c zero -n '__zero_at zero chat' -l allow-net -x -d 'let commands reach HOST[:PORT] or *.DOMAIN[:PORT]'
complete -c zero -n '__zero_at zero chat' -l allow-socket -x -d 'let commands use this Unix socket'
complete -c zero -n '__zero_at zero chat' -l secret -x -d 'commands get a stand-in in $NAME, and requests to HOST get the real value in their headers'
complete -c zero -n '__zero_at zero chat' -l max-memory -x -d 'for all commands together, such as 2G (default: 80% of the host\'s)'
complete -c zero -n '__zero_at zero chat' -l max-processes -x -d 'their processes and threads (default 8192)'
complete -c zero -n '__zero_at zero chat' -l max-temp -x -d 'their temp files (default: 75% of the free space)'
complete -c zero -n '__zero_at zero chat' -l self-correct -d 'show the model the errors that a language server finds after each edit; --verify defaults to the project\'s test command'
complete -c zero -n '__zero_at zero chat' -l trust-project -d 'for this run, as if you had run zero trust'
complete -c zero -n '__zero_at zero chat' -l skip-permissions-unsafe -d 'turn the sandbox off; the level defaults to high'
complete -c zero -n '__zero_at zero chat' -l max-turns -x -d 'model turns for each message (default 80)'
complete -c zero -n '__zero_at zero chat' -l budget-daily -x -d 'a cap on today\'s runs together'
complete -c zero -n '__zero_at zero chat' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero map' -l input -r -F -d 'read the records from this file (default: stdin)'
complete -c zero -n '__zero_at zero map' -l input-format -s i -x -a 'csv tsv jsonl json lines' -d 'csv, tsv, jsonl, json (an array) or lines (default: by the file\'s extension)'
complete -c zero -n '__zero_at zero map' -l output-format -s o -x -a 'json csv' -d 'json (default, a line for each record) or csv'
complete -c zero -n '__zero_at zero map' -l dry-run -d 'count the records and estimate their cost'
complete -c zero -n '__zero_at zero map' -l limit -x -d 'take only the first N records'
complete -c zero -n '__zero_at zero map' -l jobs -s j -x -d 'how many records to run at once (default 4)'
complete -c zero -n '__zero_at zero map' -l resume -d 'keep the results that this map has, and run the rest'
complete -c zero -n '__zero_at zero map' -l prompt -s p -x -d 'a piece of the prompt; the pieces join in the order given'
complete -c zero -n '__zero_at zero map' -l file -s f -r -F -d 'add this file\'s text to the prompt'
complete -c zero -n '__zero_at zero map' -l image -r -F -d 'attach a PNG, JPEG, GIF or WebP image'
complete -c zero -n '__zero_at zero map' -l untrusted-input -d 'stdin is untrusted: scan it for prompt injection'
complete -c zero -n '__zero_at zero map' -l system -x -d 'add to the system prompt'
complete -c zero -n '__zero_at zero map' -l agent -x -d 'run as this specialist; see zero specialist'
complete -c zero -n '__zero_at zero map' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace, where relative paths start (default: the current directory)'
complete -c zero -n '__zero_at zero map' -l output-schema -r -F -d 'the answer must be JSON that fits this schema'
complete -c zero -n '__zero_at zero map' -l verify -x -d 'run COMMAND first, and then work until it passes'
complete -c zero -n '__zero_at zero map' -l self-correct -d 'show the model the errors that a language server finds after each edit; --verify defaults to the project\'s test command'
complete -c zero -n '__zero_at zero map' -l allow-silence -d 'the agent may end with nothing to report; then nothing is printed'
complete -c zero -n '__zero_at zero map' -l model -s m -x -d 'a model\'s id or alias; see zero models'
complete -c zero -n '__zero_at zero map' -l provider -x -d 'see zero providers'
complete -c zero -n '__zero_at zero map' -l reasoning-effort -s r -x -a 'none minimal low medium high xhigh max' -d 'none, minimal, low, medium, high, xhigh or max'
complete -c zero -n '__zero_at zero map' -l fallback -x -d '[PROVIDER/]MODEL takes over in an outage, or when a quota is used up'
complete -c zero -n '__zero_at zero map' -l escalate-to -x -d '[PROVIDER/]MODEL takes over when --verify or the schema fails twice, or the run loops'
complete -c zero -n '__zero_at zero map' -l allow-escalation -d 'let the model ask for a stronger one'
complete -c zero -n '__zero_at zero map' -l tier -x -a 'standard flex' -d 'standard (default), or flex: slower, at half the price, where the model has it'
complete -c zero -n '__zero_at zero map' -l replay -r -F -d 'use scripted turns instead of a model; with a session ID, replay it and report what differs'
complete -c zero -n '__zero_at zero map' -l session-title -x -d '(default: the start of the prompt)'
complete -c zero -n '__zero_at zero map' -l no-session -d 'record the spend only: no resume, and no undo'
complete -c zero -n '__zero_at zero map' -l job -x -d 'a label on the session and its spend'
complete -c zero -n '__zero_at zero map' -l tag -x -d 'a label on the session'
complete -c zero -n '__zero_at zero map' -l calling-session-id -x -ka '(__zero_ids sessions)' -d 'record the session as a child of this one'
complete -c zero -n '__zero_at zero map' -l calling-tool-use-id -x -d 'the tool call of the parent that started it'
complete -c zero -n '__zero_at zero map' -l depth -x -d 'nesting depth of this sub-agent (set by its parent)'
complete -c zero -n '__zero_at zero map' -l auto -x -a 'read low medium high' -d 'read (default): change nothing low: also write the workspace medium: also use the network high: also destructive commands, host sockets'
complete -c zero -n '__zero_at zero map' -l add-dir -x -a '(__fish_complete_directories)' -d 'another directory that counts as the workspace'
complete -c zero -n '__zero_at zero map' -l read-dir -x -a '(__fish_complete_directories)' -d 'another directory that the file tools may read'
complete -c zero -n '__zero_at zero map' -l protect -x -d 'keep these paths read-only, such as the tests'
complete -c zero -n '__zero_at zero map' -l allow-secret -x -d 'let the agent read this secret file, directory or glob'
complete -c zero -n '__zero_at zero map' -l env -x -d 'pass this variable on to commands; * matches many'
complete -c zero -n '__zero_at zero map' -l allow -x -d 'allow a tool whatever the level; * matches many'
complete -c zero -n '__zero_at zero map' -l allow-host -x -d 'let web_fetch reach this private HOST or HOST:PORT'
complete -c zero -n '__zero_at zero map' -l deny -x -d 'forbid a tool; this wins over --allow'
complete -c zero -n '__zero_at zero map' -l enabled-tools -x -d 'offer only these tools (commas or spaces between)'
complete -c zero -n '__zero_at zero map' -l disabled-tools -x -d 'offer all but these'
complete -c zero -n '__zero_at zero map' -l ask -x -d 'a call of this tool needs a person\'s approval; the run ends with status 7 until then'
complete -c zero -n '__zero_at zero map' -l allow-run -x -d 'let this command run outside the sandbox; * matches within a word, and a last * any further words'
complete -c zero -n '__zero_at zero map' -l ask-run -x -d 'the same, after a person\'s approval'
complete -c zero -n '__zero_at zero map' -l deny-run -x -d 'forbid this command, whatever grants it'
complete -c zero -n '__zero_at zero map' -l allow-net -x -d 'let commands reach HOST[:PORT] or *.DOMAIN[:PORT]'
complete -c zero -n '__zero_at zero map' -l allow-socket -x -d 'let commands use this Unix socket'
complete -c zero -n '__zero_at zero map' -l secret -x -d 'commands get a stand-in in $NAME, and requests to HOST get the real value in their headers'
complete -c zero -n '__zero_at zero map' -l plan -d 'only read, and answer with a plan'
complete -c zero -n '__zero_at zero map' -l use-spec -d 'only read, and hand in a spec; see zero spec'
complete -c zero -n '__zero_at zero map' -l spec-model -x -d 'the model that writes the spec'
complete -c zero -n '__zero_at zero map' -l spec-reasoning-effort -x -a 'none minimal low medium high xhigh max' -d 'its reasoning effort'
complete -c zero -n '__zero_at zero map' -l trust-project -d 'for this run, as if you had run zero trust'
complete -c zero -n '__zero_at zero map' -l project -x -a '(__fish_complete_directories)' -d 'take config, trust and extensions from DIR, as for a worktree of it (default: the workspace)'
complete -c zero -n '__zero_at zero map' -l impersonal -d 'for another person\'s task: leave out your ZERO.md, the grants of your config, and the view of the host'
complete -c zero -n '__zero_at zero map' -l skip-permissions-unsafe -d 'turn the sandbox off; the level defaults to high'
complete -c zero -n '__zero_at zero map' -l max-turns -x -d 'stop after N model turns (default 80)'
complete -c zero -n '__zero_at zero map' -l max-tokens -x -d 'the run\'s budget of tokens, in and out'
complete -c zero -n '__zero_at zero map' -l max-cost -x -d 'the run\'s budget of money'
complete -c zero -n '__zero_at zero map' -l budget-daily -x -d 'a cap on today\'s runs together: those of --job, or else all'
complete -c zero -n '__zero_at zero map' -l timeout -x -d 'such as 90s or 15m (default 1h; 0 for none)'
complete -c zero -n '__zero_at zero map' -l max-memory -x -d 'for all commands together, such as 2G (default: 80% of the host\'s)'
complete -c zero -n '__zero_at zero map' -l max-processes -x -d 'their processes and threads (default 8192)'
complete -c zero -n '__zero_at zero map' -l max-temp -x -d 'their temp files (default: 75% of the free space)'
complete -c zero -n '__zero_at zero map' -l max-retries -x -d 'retries of each request to the model (default 5)'
complete -c zero -n '__zero_at zero map' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero sessions' -a list -d 'list sessions, newest first'
complete -c zero -n '__zero_at zero sessions' -a show -d 'print a session\'s transcript'
complete -c zero -n '__zero_at zero sessions' -a search -d 'find text in transcripts, in any case; exit 1 if there is none'
complete -c zero -n '__zero_at zero sessions' -a diff -d 'print what it changed, for git apply; exit 1 if that is masked or incomplete'
complete -c zero -n '__zero_at zero sessions' -a rewind -d 'undo its changes; exit 1 if any could not be undone'
complete -c zero -n '__zero_at zero sessions' -a rewind-plan -d 'show the records and files that a rewind would take back'
complete -c zero -n '__zero_at zero sessions' -a compact-plan -d 'show what a summary of its older records would be made from'
complete -c zero -n '__zero_at zero sessions' -a tree -d 'show it with all its forks and children'
complete -c zero -n '__zero_at zero sessions' -a children -d 'list its own forks and children'
complete -c zero -n '__zero_at zero sessions' -a lineage -d 'list its ancestors, and then itself'
complete -c zero -n '__zero_at zero sessions' -a export -d 'print it whole, to keep or to share'
complete -c zero -n '__zero_at zero sessions' -a rm -d 'remove sessions; their spend stays in the ledger'
complete -c zero -n '__zero_at zero sessions' -a prune -d 'remove old sessions'
complete -c zero -n '__zero_at zero sessions' -a check -d 'look for damage, and exit 1 if there is any'
complete -c zero -n '__zero_at zero sessions' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'only this workspace\'s'
complete -c zero -n '__zero_at zero sessions' -l since -x -d 'only those used since 2026-12-01, today or yesterday (UTC), or in the last 12h or 7d'
complete -c zero -n '__zero_at zero sessions' -l until -x -d 'only those begun by this day or time'
complete -c zero -n '__zero_at zero sessions' -l status -x -a 'success incomplete blocked over_budget waiting interrupted error running killed unreadable' -d 'success, incomplete, blocked, over_budget, waiting, interrupted, error, running, killed or unreadable'
complete -c zero -n '__zero_at zero sessions' -l job -x -ka '(__zero_ids jobs)' -d 'only this job\'s'
complete -c zero -n '__zero_at zero sessions' -l kind -x -a 'fork child' -d 'fork or child'
complete -c zero -n '__zero_at zero sessions' -l limit -s n -x -d 'only the newest N'
complete -c zero -n '__zero_at zero sessions' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero sessions' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero sessions list' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'only this workspace\'s'
complete -c zero -n '__zero_at zero sessions list' -l since -x -d 'only those used since 2026-12-01, today or yesterday (UTC), or in the last 12h or 7d'
complete -c zero -n '__zero_at zero sessions list' -l until -x -d 'only those begun by this day or time'
complete -c zero -n '__zero_at zero sessions list' -l status -x -a 'success incomplete blocked over_budget waiting interrupted error running killed unreadable' -d 'success, incomplete, blocked, over_budget, waiting, interrupted, error, running, killed or unreadable'
complete -c zero -n '__zero_at zero sessions list' -l job -x -ka '(__zero_ids jobs)' -d 'only this job\'s'
complete -c zero -n '__zero_at zero sessions list' -l kind -x -a 'fork child' -d 'fork or child'
complete -c zero -n '__zero_at zero sessions list' -l limit -s n -x -d 'only the newest N'
complete -c zero -n '__zero_at zero sessions list' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero sessions list' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero sessions show' -l follow -s f -d 'keep showing a live run until it ends'
complete -c zero -n '__zero_at zero sessions show' -l full -d 'don\'t shorten long passages'
complete -c zero -n '__zero_at zero sessions show' -l json -d 'print the records, one a line'
complete -c zero -n '__zero_at zero sessions show' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero sessions show' -ka '(__zero_ids sessions)'

complete -c zero -n '__zero_at zero sessions search' -l regex -s E -d 'TEXT is a regular expression'
complete -c zero -n '__zero_at zero sessions search' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'only this workspace\'s'
complete -c zero -n '__zero_at zero sessions search' -l since -x -d 'only those used since 2026-12-01, today or yesterday (UTC), or in the last 12h or 7d'
complete -c zero -n '__zero_at zero sessions search' -l until -x -d 'only those begun by this day or time'
complete -c zero -n '__zero_at zero sessions search' -l status -x -a 'success incomplete blocked over_budget waiting interrupted error running killed unreadable' -d 'success, incomplete, blocked, over_budget, waiting, interrupted, error, running, killed or unreadable'
complete -c zero -n '__zero_at zero sessions search' -l job -x -ka '(__zero_ids jobs)' -d 'only this job\'s'
complete -c zero -n '__zero_at zero sessions search' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero sessions search' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero sessions diff' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero sessions diff' -ka '(__zero_ids sessions)'

complete -c zero -n '__zero_at zero sessions rewind' -l sequence -x -d 'keep the records up to N, as show numbers them (default: only what you asked for)'
complete -c zero -n '__zero_at zero sessions rewind' -l event -x -d 'the same, by a record\'s id'
complete -c zero -n '__zero_at zero sessions rewind' -l exclude-target -d 'also undo record N itself'
complete -c zero -n '__zero_at zero sessions rewind' -l force -d 'also where someone else has changed the same lines, or may have made the change'
complete -c zero -n '__zero_at zero sessions rewind' -l dry-run -d 'say what would be done, and do nothing'
complete -c zero -n '__zero_at zero sessions rewind' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero sessions rewind' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero sessions rewind' -ka '(__zero_ids sessions)'

complete -c zero -n '__zero_at zero sessions rewind-plan' -l sequence -x -d 'keep the records up to N, as show numbers them (default: only what you asked for)'
complete -c zero -n '__zero_at zero sessions rewind-plan' -l event -x -d 'the same, by a record\'s id'
complete -c zero -n '__zero_at zero sessions rewind-plan' -l exclude-target -d 'also undo record N itself'
complete -c zero -n '__zero_at zero sessions rewind-plan' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero sessions rewind-plan' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero sessions rewind-plan' -ka '(__zero_ids sessions)'

complete -c zero -n '__zero_at zero sessions compact-plan' -l preserve-last -x -d 'keep the last N records (default 6)'
complete -c zero -n '__zero_at zero sessions compact-plan' -l max-prompt-chars -x -d 'fit the request in N bytes (default 8000)'
complete -c zero -n '__zero_at zero sessions compact-plan' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero sessions compact-plan' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero sessions compact-plan' -ka '(__zero_ids sessions)'

complete -c zero -n '__zero_at zero sessions tree' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero sessions tree' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero sessions tree' -ka '(__zero_ids sessions)'

complete -c zero -n '__zero_at zero sessions children' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero sessions children' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero sessions children' -ka '(__zero_ids sessions)'

complete -c zero -n '__zero_at zero sessions lineage' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero sessions lineage' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero sessions lineage' -ka '(__zero_ids sessions)'

complete -c zero -n '__zero_at zero sessions export' -l format -x -a 'jsonl md html' -d 'jsonl (default), md or html'
complete -c zero -n '__zero_at zero sessions export' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero sessions export' -ka '(__zero_ids sessions)'

complete -c zero -n '__zero_at zero sessions rm' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero sessions rm' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero sessions rm' -ka '(__zero_ids sessions)'

complete -c zero -n '__zero_at zero sessions prune' -l older-than -x -d 'unused for this long, such as 30d'
complete -c zero -n '__zero_at zero sessions prune' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'only this workspace\'s'
complete -c zero -n '__zero_at zero sessions prune' -l status -x -a 'success incomplete blocked over_budget waiting interrupted error running killed unreadable' -d 'success, incomplete, blocked, over_budget, waiting, interrupted, error, running, killed or unreadable'
complete -c zero -n '__zero_at zero sessions prune' -l job -x -ka '(__zero_ids jobs)' -d 'only this job\'s'
complete -c zero -n '__zero_at zero sessions prune' -l dry-run -d 'say what would be done, and do nothing'
complete -c zero -n '__zero_at zero sessions prune' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero sessions prune' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero sessions check' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero sessions check' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero sessions check' -ka '(__zero_ids sessions)'

complete -c zero -n '__zero_at zero usage' -l by -x -a 'day month model project job session' -d 'day (default), month, model, project, job or session'
complete -c zero -n '__zero_at zero usage' -l since -x -d 'from 2026-12-01, today or yesterday on (UTC), or from 12h or 7d ago'
complete -c zero -n '__zero_at zero usage' -l until -x -d 'up to and including this day or time'
complete -c zero -n '__zero_at zero usage' -l days -x -d 'the last N days, today included'
complete -c zero -n '__zero_at zero usage' -l session -x -ka '(__zero_ids sessions)' -d 'only this session\'s requests'
complete -c zero -n '__zero_at zero usage' -l session-id -x -ka '(__zero_ids sessions)' -d 'the same'
complete -c zero -n '__zero_at zero usage' -l check -d 'show the caps; exit 6 if they would refuse a run'
complete -c zero -n '__zero_at zero usage' -l csv -d 'print CSV'
complete -c zero -n '__zero_at zero usage' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero usage' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero metrics' -l output -s o -r -F -d 'replace FILE at once, so that no reader sees half of it'
complete -c zero -n '__zero_at zero metrics' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero swarm' -a status -d 'list the members, and what each is doing'
complete -c zero -n '__zero_at zero swarm' -a inbox -d 'print the mail of the lead or of a member, and leave it unread'
complete -c zero -n '__zero_at zero swarm' -a send -d 'mail the lead (orchestrator), a member or all; without TEXT, stdin is the message'
complete -c zero -n '__zero_at zero swarm' -l session -s s -x -ka '(__zero_ids sessions)' -d 'the lead\'s session (default: the swarm that is running, or else the latest)'
complete -c zero -n '__zero_at zero swarm' -l team -x -d 'only this team'
complete -c zero -n '__zero_at zero swarm' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero swarm' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero swarm status' -l session -s s -x -ka '(__zero_ids sessions)' -d 'the lead\'s session (default: the swarm that is running, or else the latest)'
complete -c zero -n '__zero_at zero swarm status' -l team -x -d 'only this team'
complete -c zero -n '__zero_at zero swarm status' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero swarm status' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero swarm inbox' -l session -s s -x -ka '(__zero_ids sessions)' -d 'the lead\'s session (default: the swarm that is running, or else the latest)'
complete -c zero -n '__zero_at zero swarm inbox' -l team -x -d 'only this team'
complete -c zero -n '__zero_at zero swarm inbox' -l unread -d 'only what its owner has not read'
complete -c zero -n '__zero_at zero swarm inbox' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero swarm inbox' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero swarm send' -l session -s s -x -ka '(__zero_ids sessions)' -d 'the lead\'s session (default: the swarm that is running, or else the latest)'
complete -c zero -n '__zero_at zero swarm send' -l team -x -d 'only this team'
complete -c zero -n '__zero_at zero swarm send' -l subject -x -d 'a line above the message'
complete -c zero -n '__zero_at zero swarm send' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero context' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero context' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero context' -l model -s m -x -d 'a model\'s id or alias; see zero models'
complete -c zero -n '__zero_at zero context' -l provider -x -d 'see zero providers'
complete -c zero -n '__zero_at zero context' -l agent -x -d 'run as this specialist; see zero specialist'
complete -c zero -n '__zero_at zero context' -l system -x -d 'add to the system prompt'
complete -c zero -n '__zero_at zero context' -l auto -x -a 'read low medium high' -d 'the run\'s level, which decides its tools'
complete -c zero -n '__zero_at zero context' -l resume -x -ka '(__zero_ids sessions)' -d 'count a session\'s messages too (default: this workspace\'s latest)'
complete -c zero -n '__zero_at zero context' -l continue -d 'the same as --resume with no ID'
complete -c zero -n '__zero_at zero context' -l allow -x -d 'allow a tool whatever the level; * matches many'
complete -c zero -n '__zero_at zero context' -l deny -x -d 'forbid a tool; this wins over --allow'
complete -c zero -n '__zero_at zero context' -l trust-project -d 'for this run, as if you had run zero trust'
complete -c zero -n '__zero_at zero context' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero cron' -a add -d 'schedule a job; its directory, zone, PATH, provider and level are pinned now'
complete -c zero -n '__zero_at zero cron' -a list -d 'list the jobs, each with its last result (also: ls)'
complete -c zero -n '__zero_at zero cron' -a show -d 'show all of a job'
complete -c zero -n '__zero_at zero cron' -a edit -d 'change what is given, and keep the rest; exec flags replace all earlier ones'
complete -c zero -n '__zero_at zero cron' -a pause -d 'start no more runs of a job'
complete -c zero -n '__zero_at zero cron' -a resume -d 'resume a paused job from its next slot'
complete -c zero -n '__zero_at zero cron' -a rm -d 'remove a job and its history (also: remove)'
complete -c zero -n '__zero_at zero cron' -a trigger -d 'run a job now, even a paused one, and print its answer'
complete -c zero -n '__zero_at zero cron' -a run -d 'run the scheduler, for all jobs or for those named'
complete -c zero -n '__zero_at zero cron' -a runs -d 'list the runs of all jobs, or of those named: time, exit, duration, cost, session and reason'
complete -c zero -n '__zero_at zero cron' -a logs -d 'print a job\'s latest answer'
complete -c zero -n '__zero_at zero cron' -a memory -d 'show what a job with --remember gives its next run'
complete -c zero -n '__zero_at zero cron' -a next -d 'print the coming times of a schedule'
complete -c zero -n '__zero_at zero cron' -a export -d 'print the jobs as JSON, without what changes as they run'
complete -c zero -n '__zero_at zero cron' -a import -d 'add the jobs in FILE (default: stdin), and update those of the same name'
complete -c zero -n '__zero_at zero cron' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero cron' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero cron add' -l run-now -d 'also fire at the next tick, however late that is'
complete -c zero -n '__zero_at zero cron add' -l prompt -s p -x -d 'the task (default: a loop.md, or else a check-up)'
complete -c zero -n '__zero_at zero cron add' -l file -s f -r -F -d 'take the task from FILE now; - is stdin'
complete -c zero -n '__zero_at zero cron add' -l recipe -x -a 'git-recap ci-watch todo-pulse daily-summary' -d 'git-recap, ci-watch, todo-pulse or daily-summary'
complete -c zero -n '__zero_at zero cron add' -l name -x -d 'a name that can be used in place of the ID'
complete -c zero -n '__zero_at zero cron add' -l tz -x -d 'such as Europe/Berlin (default: this shell\'s)'
complete -c zero -n '__zero_at zero cron add' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero cron add' -l model -s m -x -d 'a model\'s id or alias'
complete -c zero -n '__zero_at zero cron add' -l provider -x -d '(default: the one that zero exec would use now)'
complete -c zero -n '__zero_at zero cron add' -l auto -x -a 'read low medium high' -d 'read, low, medium or high, as in zero exec'
complete -c zero -n '__zero_at zero cron add' -l if -x -d 'run the agent only if COMMAND exits 0, on its output'
complete -c zero -n '__zero_at zero cron add' -l if-changed -d 'skip a slot if --if prints what the last delivered run saw'
complete -c zero -n '__zero_at zero cron add' -l remember -d 'give each run the last answer, and a note that the agent keeps'
complete -c zero -n '__zero_at zero cron add' -l then -x -d 'run after a success, with the answer on stdin, unless there is nothing to report'
complete -c zero -n '__zero_at zero cron add' -l on-failure -x -d 'run after a failure, with the reason on stdin'
complete -c zero -n '__zero_at zero cron add' -l quiet-repeats -d 'report a lasting failure once, then ever more rarely, and its recovery once'
complete -c zero -n '__zero_at zero cron add' -l on-approval -x -d 'run when the agent asks for approval, with the request on stdin'
complete -c zero -n '__zero_at zero cron add' -l budget-daily -x -d 'a cap on the job\'s spend in one day'
complete -c zero -n '__zero_at zero cron add' -l timeout -x -d 'time limit of the agent and of each command (default 30m)'
complete -c zero -n '__zero_at zero cron add' -l retries -x -d 'resume the session after an outage (default 2)'
complete -c zero -n '__zero_at zero cron add' -l retry-delay -x -d 'wait before a retry; it doubles each time (default 30s)'
complete -c zero -n '__zero_at zero cron add' -l jitter -x -d 'fire each slot later by a random time up to this, which is drawn once on each host'
complete -c zero -n '__zero_at zero cron add' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero cron add' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero cron list' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero cron list' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero cron show' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero cron show' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero cron show' -ka '(__zero_ids jobs)'

complete -c zero -n '__zero_at zero cron edit' -l prompt -s p -x -d 'the task (default: a loop.md, or else a check-up)'
complete -c zero -n '__zero_at zero cron edit' -l file -s f -r -F -d 'take the task from FILE now; - is stdin'
complete -c zero -n '__zero_at zero cron edit' -l recipe -x -a 'git-recap ci-watch todo-pulse daily-summary' -d 'git-recap, ci-watch, todo-pulse or daily-summary'
complete -c zero -n '__zero_at zero cron edit' -l name -x -d 'a name that can be used in place of the ID'
complete -c zero -n '__zero_at zero cron edit' -l tz -x -d 'such as Europe/Berlin (default: this shell\'s)'
complete -c zero -n '__zero_at zero cron edit' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero cron edit' -l model -s m -x -d 'a model\'s id or alias'
complete -c zero -n '__zero_at zero cron edit' -l provider -x -d '(default: the one that zero exec would use now)'
complete -c zero -n '__zero_at zero cron edit' -l auto -x -a 'read low medium high' -d 'read, low, medium or high, as in zero exec'
complete -c zero -n '__zero_at zero cron edit' -l if -x -d 'run the agent only if COMMAND exits 0, on its output'
complete -c zero -n '__zero_at zero cron edit' -l if-changed -d 'skip a slot if --if prints what the last delivered run saw'
complete -c zero -n '__zero_at zero cron edit' -l remember -d 'give each run the last answer, and a note that the agent keeps'
complete -c zero -n '__zero_at zero cron edit' -l then -x -d 'run after a success, with the answer on stdin, unless there is nothing to report'
complete -c zero -n '__zero_at zero cron edit' -l on-failure -x -d 'run after a failure, with the reason on stdin'
complete -c zero -n '__zero_at zero cron edit' -l quiet-repeats -d 'report a lasting failure once, then ever more rarely, and its recovery once'
complete -c zero -n '__zero_at zero cron edit' -l on-approval -x -d 'run when the agent asks for approval, with the request on stdin'
complete -c zero -n '__zero_at zero cron edit' -l budget-daily -x -d 'a cap on the job\'s spend in one day'
complete -c zero -n '__zero_at zero cron edit' -l timeout -x -d 'time limit of the agent and of each command (default 30m)'
complete -c zero -n '__zero_at zero cron edit' -l retries -x -d 'resume the session after an outage (default 2)'
complete -c zero -n '__zero_at zero cron edit' -l retry-delay -x -d 'wait before a retry; it doubles each time (default 30s)'
complete -c zero -n '__zero_at zero cron edit' -l jitter -x -d 'fire each slot later by a random time up to this, which is drawn once on each host'
complete -c zero -n '__zero_at zero cron edit' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero cron edit' -l unset -x -d 'go back to the default for an option, or for exec-flags'
complete -c zero -n '__zero_at zero cron edit' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero cron edit' -ka '(__zero_ids jobs)'

complete -c zero -n '__zero_at zero cron pause' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero cron pause' -ka '(__zero_ids jobs)'

complete -c zero -n '__zero_at zero cron resume' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero cron resume' -ka '(__zero_ids jobs)'

complete -c zero -n '__zero_at zero cron rm' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero cron rm' -ka '(__zero_ids jobs)'

complete -c zero -n '__zero_at zero cron trigger' -l stdin -d 'give the job stdin, as untrusted input'
complete -c zero -n '__zero_at zero cron trigger' -l queue -d 'store it, and return; a scheduler runs each once, in order'
complete -c zero -n '__zero_at zero cron trigger' -l key -x -d 'with --queue: drop it if this key was queued before'
complete -c zero -n '__zero_at zero cron trigger' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero cron trigger' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero cron trigger' -ka '(__zero_ids jobs)'

complete -c zero -n '__zero_at zero cron run' -l once -d 'fire what is due, wait for it, and exit'
complete -c zero -n '__zero_at zero cron run' -l catch-up -d 'fire overdue jobs at the start, as --once does'
complete -c zero -n '__zero_at zero cron run' -l skip-before -x -d 'record overdue slots before TIME as missed'
complete -c zero -n '__zero_at zero cron run' -l jobs -s j -x -d 'run at most N jobs at a time (default 8)'
complete -c zero -n '__zero_at zero cron run' -l now -x -d 'act as if it were TIME (RFC 3339)'
complete -c zero -n '__zero_at zero cron run' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero cron run' -ka '(__zero_ids jobs)'

complete -c zero -n '__zero_at zero cron runs' -l count -s n -x -d 'the newest N (default 20, or all with --since)'
complete -c zero -n '__zero_at zero cron runs' -l since -x -d 'only those since 2026-12-01, today or yesterday (UTC), or in the last 12h or 7d'
complete -c zero -n '__zero_at zero cron runs' -l failed -d 'only those that failed or were interrupted'
complete -c zero -n '__zero_at zero cron runs' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero cron runs' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero cron runs' -ka '(__zero_ids jobs)'

complete -c zero -n '__zero_at zero cron logs' -l run -x -d 'the answer of run N, as numbered by zero cron runs'
complete -c zero -n '__zero_at zero cron logs' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero cron logs' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero cron logs' -ka '(__zero_ids jobs)'

complete -c zero -n '__zero_at zero cron memory' -l clear -d 'forget it, and what --if-changed saw last'
complete -c zero -n '__zero_at zero cron memory' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero cron memory' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero cron memory' -ka '(__zero_ids jobs)'

complete -c zero -n '__zero_at zero cron next' -l tz -x -d '(default: this shell\'s)'
complete -c zero -n '__zero_at zero cron next' -l from -x -d 'start after TIME (RFC 3339; default: now)'
complete -c zero -n '__zero_at zero cron next' -l count -s n -x -d 'how many (default 5)'
complete -c zero -n '__zero_at zero cron next' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero cron next' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero cron export' -l with-secrets -d 'export even a job that holds what looks like a secret'
complete -c zero -n '__zero_at zero cron export' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero cron export' -ka '(__zero_ids jobs)'

complete -c zero -n '__zero_at zero cron import' -l prune -d 'also remove the jobs that FILE lacks, with their history'
complete -c zero -n '__zero_at zero cron import' -l dry-run -d 'say what would be done, and do nothing'
complete -c zero -n '__zero_at zero cron import' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero cron import' -F

complete -c zero -n '__zero_at zero daemon' -a start -d 'start it in the background, unless it is running'
complete -c zero -n '__zero_at zero daemon' -a stop -d 'stop it; runs get 5 seconds, and the rest go on at its next start'
complete -c zero -n '__zero_at zero daemon' -a status -d 'show it, and its runs'
complete -c zero -n '__zero_at zero daemon' -a run -d 'queue a task, with the flags of zero exec, print its events, and exit with its status'
complete -c zero -n '__zero_at zero daemon' -a attach -d 'print a run\'s events from its start, and exit with its status'
complete -c zero -n '__zero_at zero daemon' -a cancel -d 'end a run, or take it from the queue'
complete -c zero -n '__zero_at zero daemon' -a fetch -d 'print what a run\'s session changed, for git apply'
complete -c zero -n '__zero_at zero daemon' -a serve-remote -d 'run it in the foreground, and also serve other hosts over TLS'
complete -c zero -n '__zero_at zero daemon' -a link -d 'send a repository to a server, and print the path of its checkout there'
complete -c zero -n '__zero_at zero daemon' -l remote -x -d 'talk to this server, with the token in ZERO_DAEMON_REMOTE_TOKEN or stored under that name'
complete -c zero -n '__zero_at zero daemon' -l link -r -F -d 'take the server and the directory from this link'
complete -c zero -n '__zero_at zero daemon' -l token-file -r -F -d 'take the token from FILE'
complete -c zero -n '__zero_at zero daemon' -l ca-cert -r -F -d 'trust only these authorities'
complete -c zero -n '__zero_at zero daemon' -l server-name -x -d 'the name in the certificate (default: HOST)'
complete -c zero -n '__zero_at zero daemon' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero daemon' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero daemon start' -l foreground -s f -d 'stay in the foreground, and log to stderr'
complete -c zero -n '__zero_at zero daemon start' -l workers -s j -x -d 'run at most N at a time (default 4)'
complete -c zero -n '__zero_at zero daemon start' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero daemon start' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero daemon stop' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero daemon status' -l remote -x -d 'talk to this server, with the token in ZERO_DAEMON_REMOTE_TOKEN or stored under that name'
complete -c zero -n '__zero_at zero daemon status' -l link -r -F -d 'take the server and the directory from this link'
complete -c zero -n '__zero_at zero daemon status' -l token-file -r -F -d 'take the token from FILE'
complete -c zero -n '__zero_at zero daemon status' -l ca-cert -r -F -d 'trust only these authorities'
complete -c zero -n '__zero_at zero daemon status' -l server-name -x -d 'the name in the certificate (default: HOST)'
complete -c zero -n '__zero_at zero daemon status' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero daemon status' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero daemon run' -l session -x -d 'a name for the run (default: a random one)'
complete -c zero -n '__zero_at zero daemon run' -l detach -s d -d 'print its name once it is queued, and return'
complete -c zero -n '__zero_at zero daemon run' -l stdin -d 'stdin joins the prompt, as in zero exec'
complete -c zero -n '__zero_at zero daemon run' -l output-format -s o -x -a 'stream-json text' -d 'stream-json (default), or text for the answer alone'
complete -c zero -n '__zero_at zero daemon run' -l remote -x -d 'talk to this server, with the token in ZERO_DAEMON_REMOTE_TOKEN or stored under that name'
complete -c zero -n '__zero_at zero daemon run' -l link -r -F -d 'take the server and the directory from this link'
complete -c zero -n '__zero_at zero daemon run' -l token-file -r -F -d 'take the token from FILE'
complete -c zero -n '__zero_at zero daemon run' -l ca-cert -r -F -d 'trust only these authorities'
complete -c zero -n '__zero_at zero daemon run' -l server-name -x -d 'the name in the certificate (default: HOST)'
complete -c zero -n '__zero_at zero daemon run' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero daemon run' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero daemon attach' -l output-format -s o -x -a 'stream-json text' -d 'stream-json (default), or text for the answer alone'
complete -c zero -n '__zero_at zero daemon attach' -l remote -x -d 'talk to this server, with the token in ZERO_DAEMON_REMOTE_TOKEN or stored under that name'
complete -c zero -n '__zero_at zero daemon attach' -l link -r -F -d 'take the server and the directory from this link'
complete -c zero -n '__zero_at zero daemon attach' -l token-file -r -F -d 'take the token from FILE'
complete -c zero -n '__zero_at zero daemon attach' -l ca-cert -r -F -d 'trust only these authorities'
complete -c zero -n '__zero_at zero daemon attach' -l server-name -x -d 'the name in the certificate (default: HOST)'
complete -c zero -n '__zero_at zero daemon attach' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero daemon attach' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero daemon cancel' -l remote -x -d 'talk to this server, with the token in ZERO_DAEMON_REMOTE_TOKEN or stored under that name'
complete -c zero -n '__zero_at zero daemon cancel' -l link -r -F -d 'take the server and the directory from this link'
complete -c zero -n '__zero_at zero daemon cancel' -l token-file -r -F -d 'take the token from FILE'
complete -c zero -n '__zero_at zero daemon cancel' -l ca-cert -r -F -d 'trust only these authorities'
complete -c zero -n '__zero_at zero daemon cancel' -l server-name -x -d 'the name in the certificate (default: HOST)'
complete -c zero -n '__zero_at zero daemon cancel' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero daemon cancel' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero daemon fetch' -l remote -x -d 'talk to this server, with the token in ZERO_DAEMON_REMOTE_TOKEN or stored under that name'
complete -c zero -n '__zero_at zero daemon fetch' -l link -r -F -d 'take the server and the directory from this link'
complete -c zero -n '__zero_at zero daemon fetch' -l token-file -r -F -d 'take the token from FILE'
complete -c zero -n '__zero_at zero daemon fetch' -l ca-cert -r -F -d 'trust only these authorities'
complete -c zero -n '__zero_at zero daemon fetch' -l server-name -x -d 'the name in the certificate (default: HOST)'
complete -c zero -n '__zero_at zero daemon fetch' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero daemon serve-remote' -l addr -x -d 'where to listen; :PORT is every address of IPv4'
complete -c zero -n '__zero_at zero daemon serve-remote' -l tls-cert -r -F -d 'the certificate and its chain, in PEM'
complete -c zero -n '__zero_at zero daemon serve-remote' -l tls-key -r -F -d 'its key, in PEM'
complete -c zero -n '__zero_at zero daemon serve-remote' -l token-file -r -F -d 'take the token from FILE'
complete -c zero -n '__zero_at zero daemon serve-remote' -l allow-dir -x -a '(__fish_complete_directories)' -d 'remote runs may work in DIR and beneath it'
complete -c zero -n '__zero_at zero daemon serve-remote' -l bundle-dir -x -a '(__fish_complete_directories)' -d 'take links, and keep their checkouts here'
complete -c zero -n '__zero_at zero daemon serve-remote' -l auto -x -a 'read low medium high' -d 'the highest level of a remote run (default read)'
complete -c zero -n '__zero_at zero daemon serve-remote' -l allow-flag -x -d 'let clients pass this flag of zero exec too'
complete -c zero -n '__zero_at zero daemon serve-remote' -l max-conns -x -d 'at most N remote connections (default 32)'
complete -c zero -n '__zero_at zero daemon serve-remote' -l min-version -x -d 'the oldest protocol to accept (default 1)'
complete -c zero -n '__zero_at zero daemon serve-remote' -l workers -s j -x -d 'run at most N at a time (default 4)'
complete -c zero -n '__zero_at zero daemon serve-remote' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero daemon link' -l remote -x -d 'talk to this server, with the token in ZERO_DAEMON_REMOTE_TOKEN or stored under that name'
complete -c zero -n '__zero_at zero daemon link' -l token-file -r -F -d 'take the token from FILE'
complete -c zero -n '__zero_at zero daemon link' -l ca-cert -r -F -d 'trust only these authorities'
complete -c zero -n '__zero_at zero daemon link' -l server-name -x -d 'the name in the certificate (default: HOST)'
complete -c zero -n '__zero_at zero daemon link' -l repo -x -a '(__fish_complete_directories)' -d 'the repository to send (default: the current directory)'
complete -c zero -n '__zero_at zero daemon link' -l id -x -d 'the name of its checkout on the server'
complete -c zero -n '__zero_at zero daemon link' -l out -r -F -d 'write the link to FILE, for --link'
complete -c zero -n '__zero_at zero daemon link' -l force -d 'replace a checkout that holds changes'
complete -c zero -n '__zero_at zero daemon link' -l show -r -F -d 'only print this link'
complete -c zero -n '__zero_at zero daemon link' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero daemon link' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero gateway' -a run -d 'run the bridge until SIGTERM; a second one exits 75'
complete -c zero -n '__zero_at zero gateway' -a status -d 'exit 0 if the bridge is connected, 10 if it is down, 11 if it runs but is not connected'
complete -c zero -n '__zero_at zero gateway' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero gateway run' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace of tasks (default: gateway.workspace in the config, or else ~/zero-workspace)'
complete -c zero -n '__zero_at zero gateway run' -l no-exec -d 'run nothing: another program reads the task files and writes the results'
complete -c zero -n '__zero_at zero gateway run' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero gateway status' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero gateway status' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero hatch-install' -l system -d 'system units, in /etc/systemd/system'
complete -c zero -n '__zero_at zero hatch-install' -l user -x -d 'with --system: run them as this user, with their config'
complete -c zero -n '__zero_at zero hatch-install' -l no-service -d 'use the crontab, also where there is systemd'
complete -c zero -n '__zero_at zero hatch-install' -l daemon -d 'keep zero daemon running too'
complete -c zero -n '__zero_at zero hatch-install' -l no-start -d 'install, but start nothing and wait for nothing'
complete -c zero -n '__zero_at zero hatch-install' -l force -d 'replace a unit that this command did not write'
complete -c zero -n '__zero_at zero hatch-install' -l dry-run -d 'show what would be done'
complete -c zero -n '__zero_at zero hatch-install' -l timeout -x -d 'how long to wait for the services to start (default 2m)'
complete -c zero -n '__zero_at zero hatch-install' -l verify -d 'only check what is installed'
complete -c zero -n '__zero_at zero hatch-install' -l json -d 'with --verify: print JSON'
complete -c zero -n '__zero_at zero hatch-install' -l uninstall -d 'stop and remove them; jobs, tasks and credentials stay'
complete -c zero -n '__zero_at zero hatch-install' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero mcp' -a add -d 'add a server to your config.json'
complete -c zero -n '__zero_at zero mcp' -a remove -d 'remove a server from your config.json, and its login'
complete -c zero -n '__zero_at zero mcp' -a enable -d 'switch a server on again'
complete -c zero -n '__zero_at zero mcp' -a disable -d 'switch a server off'
complete -c zero -n '__zero_at zero mcp' -a list -d 'list the servers, without starting any (the default)'
complete -c zero -n '__zero_at zero mcp' -a check -d 'connect to one server or to all; exit 1 if any fails'
complete -c zero -n '__zero_at zero mcp' -a tools -d 'list the tools of one server or of all'
complete -c zero -n '__zero_at zero mcp' -a call -d 'call a tool and print its result; exit 1 if it fails'
complete -c zero -n '__zero_at zero mcp' -a read -d 'print a resource\'s bytes, or list the resources'
complete -c zero -n '__zero_at zero mcp' -a prompt -d 'print a prompt, or list the prompts'
complete -c zero -n '__zero_at zero mcp' -a oauth -d 'log in to remote servers'
complete -c zero -n '__zero_at zero mcp' -a serve -d 'be an MCP server, with the agent\'s confined tools'
complete -c zero -n '__zero_at zero mcp' -a permissions -d 'a verb of the Go program; use zero exec --allow'
complete -c zero -n '__zero_at zero mcp' -l tools -d 'as zero mcp tools'
complete -c zero -n '__zero_at zero mcp' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero mcp' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero mcp' -l trust-project -d 'this once, as if you had run zero trust'
complete -c zero -n '__zero_at zero mcp' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero mcp add' -l url -x -d 'a remote server, in place of a command'
complete -c zero -n '__zero_at zero mcp add' -l type -x -a 'stdio http sse' -d 'stdio, http or sse (default: detected)'
complete -c zero -n '__zero_at zero mcp add' -l env -x -d 'a variable for the command'
complete -c zero -n '__zero_at zero mcp add' -l header -x -d 'a header for each request'
complete -c zero -n '__zero_at zero mcp add' -l auth -x -a 'oauth client_credentials' -d 'oauth or client_credentials'
complete -c zero -n '__zero_at zero mcp add' -l client-id -x -d 'an OAuth client that you registered'
complete -c zero -n '__zero_at zero mcp add' -l client-secret -x -d 'its secret, best given as \'${NAME}\''
complete -c zero -n '__zero_at zero mcp add' -l scope -x -d 'an OAuth scope to ask for'
complete -c zero -n '__zero_at zero mcp add' -l startup-timeout -x -d 'time limit to connect and to list tools (default 30s)'
complete -c zero -n '__zero_at zero mcp add' -l tool-timeout -x -d 'time limit of a call that reports no progress (default 5m)'
complete -c zero -n '__zero_at zero mcp add' -l required -d 'if it fails to start, stop the run with exit 3'
complete -c zero -n '__zero_at zero mcp add' -l disabled -d 'add it switched off'
complete -c zero -n '__zero_at zero mcp add' -l force -d 'replace a server of that name'
complete -c zero -n '__zero_at zero mcp add' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero mcp add' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero mcp remove' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero mcp remove' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero mcp enable' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero mcp enable' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero mcp disable' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero mcp disable' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero mcp list' -l tools -d 'as zero mcp tools'
complete -c zero -n '__zero_at zero mcp list' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero mcp list' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero mcp list' -l trust-project -d 'this once, as if you had run zero trust'
complete -c zero -n '__zero_at zero mcp list' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero mcp check' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero mcp check' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero mcp check' -l trust-project -d 'this once, as if you had run zero trust'
complete -c zero -n '__zero_at zero mcp check' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero mcp tools' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero mcp tools' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero mcp tools' -l trust-project -d 'this once, as if you had run zero trust'
complete -c zero -n '__zero_at zero mcp tools' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero mcp call' -l args -x -d 'all the arguments, as one object'
complete -c zero -n '__zero_at zero mcp call' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero mcp call' -l timeout -x -d 'in place of the server\'s toolTimeout (default 5m)'
complete -c zero -n '__zero_at zero mcp call' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero mcp call' -l trust-project -d 'this once, as if you had run zero trust'
complete -c zero -n '__zero_at zero mcp call' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero mcp read' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero mcp read' -l timeout -x -d 'in place of the server\'s toolTimeout (default 5m)'
complete -c zero -n '__zero_at zero mcp read' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero mcp read' -l trust-project -d 'this once, as if you had run zero trust'
complete -c zero -n '__zero_at zero mcp read' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero mcp prompt' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero mcp prompt' -l timeout -x -d 'in place of the server\'s toolTimeout (default 5m)'
complete -c zero -n '__zero_at zero mcp prompt' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero mcp prompt' -l trust-project -d 'this once, as if you had run zero trust'
complete -c zero -n '__zero_at zero mcp prompt' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero mcp oauth' -a login -d 'log in with a browser, on this machine or another'
complete -c zero -n '__zero_at zero mcp oauth' -a logout -d 'forget a server\'s tokens'
complete -c zero -n '__zero_at zero mcp oauth' -a status -d 'show the logins; exit 1 if the named server lacks one'
complete -c zero -n '__zero_at zero mcp oauth' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero mcp oauth' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero mcp oauth' -l trust-project -d 'this once, as if you had run zero trust'
complete -c zero -n '__zero_at zero mcp oauth' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero mcp oauth login' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero mcp oauth login' -l trust-project -d 'this once, as if you had run zero trust'
complete -c zero -n '__zero_at zero mcp oauth login' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero mcp oauth logout' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero mcp oauth logout' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero mcp oauth status' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero mcp oauth status' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero mcp oauth status' -l trust-project -d 'this once, as if you had run zero trust'
complete -c zero -n '__zero_at zero mcp oauth status' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero mcp serve' -l http -x -d 'serve HTTP on PORT (loopback) or HOST:PORT, not stdio; the token is $ZERO_MCP_TOKEN or ~/.config/zero/mcp-token'
complete -c zero -n '__zero_at zero mcp serve' -l auto -x -a 'read low medium high' -d 'read (default), low, medium or high, as for zero exec'
complete -c zero -n '__zero_at zero mcp serve' -l add-dir -x -a '(__fish_complete_directories)' -d 'another directory that counts as the workspace'
complete -c zero -n '__zero_at zero mcp serve' -l read-dir -x -a '(__fish_complete_directories)' -d 'another directory that the file tools may read'
complete -c zero -n '__zero_at zero mcp serve' -l protect -x -d 'keep these paths read-only, such as the tests'
complete -c zero -n '__zero_at zero mcp serve' -l allow-secret -x -d 'let the agent read this secret file, directory or glob'
complete -c zero -n '__zero_at zero mcp serve' -l env -x -d 'pass this variable on to commands; * matches many'
complete -c zero -n '__zero_at zero mcp serve' -l allow -x -d 'allow a tool whatever the level; * matches many'
complete -c zero -n '__zero_at zero mcp serve' -l deny -x -d 'forbid a tool; this wins over --allow'
complete -c zero -n '__zero_at zero mcp serve' -l allow-run -x -d 'let this command run outside the sandbox; * matches within a word, and a last * any further words'
complete -c zero -n '__zero_at zero mcp serve' -l deny-run -x -d 'forbid this command, whatever grants it'
complete -c zero -n '__zero_at zero mcp serve' -l allow-net -x -d 'let commands reach HOST[:PORT] or *.DOMAIN[:PORT]'
complete -c zero -n '__zero_at zero mcp serve' -l allow-socket -x -d 'let commands use this Unix socket'
complete -c zero -n '__zero_at zero mcp serve' -l secret -x -d 'commands get a stand-in in $NAME, and requests to HOST get the real value in their headers'
complete -c zero -n '__zero_at zero mcp serve' -l max-memory -x -d 'for all commands together, such as 2G (default: 80% of the host\'s)'
complete -c zero -n '__zero_at zero mcp serve' -l max-processes -x -d 'their processes and threads (default 8192)'
complete -c zero -n '__zero_at zero mcp serve' -l max-temp -x -d 'their temp files (default: 75% of the free space)'
complete -c zero -n '__zero_at zero mcp serve' -l allow-unsafe-tools -d 'the level defaults to medium'
complete -c zero -n '__zero_at zero mcp serve' -l exec -d 'also offer the tool exec, which runs a whole agent'
complete -c zero -n '__zero_at zero mcp serve' -l model -s m -x -d 'that agent\'s model'
complete -c zero -n '__zero_at zero mcp serve' -l max-cost -x -d 'its budget for each task'
complete -c zero -n '__zero_at zero mcp serve' -l timeout -x -d 'its time for each task (default 1h)'
complete -c zero -n '__zero_at zero mcp serve' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero mcp serve' -l trust-project -d 'this once, as if you had run zero trust'
complete -c zero -n '__zero_at zero mcp serve' -l mcp -d 'speak MCP; zero serve needs it, and zero mcp serve implies it'
complete -c zero -n '__zero_at zero mcp serve' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero mcp permissions' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero serve' -l http -x -d 'serve HTTP on PORT (loopback) or HOST:PORT, not stdio; the token is $ZERO_MCP_TOKEN or ~/.config/zero/mcp-token'
complete -c zero -n '__zero_at zero serve' -l auto -x -a 'read low medium high' -d 'read (default), low, medium or high, as for zero exec'
complete -c zero -n '__zero_at zero serve' -l add-dir -x -a '(__fish_complete_directories)' -d 'another directory that counts as the workspace'
complete -c zero -n '__zero_at zero serve' -l read-dir -x -a '(__fish_complete_directories)' -d 'another directory that the file tools may read'
complete -c zero -n '__zero_at zero serve' -l protect -x -d 'keep these paths read-only, such as the tests'
complete -c zero -n '__zero_at zero serve' -l allow-secret -x -d 'let the agent read this secret file, directory or glob'
complete -c zero -n '__zero_at zero serve' -l env -x -d 'pass this variable on to commands; * matches many'
complete -c zero -n '__zero_at zero serve' -l allow -x -d 'allow a tool whatever the level; * matches many'
complete -c zero -n '__zero_at zero serve' -l deny -x -d 'forbid a tool; this wins over --allow'
complete -c zero -n '__zero_at zero serve' -l allow-run -x -d 'let this command run outside the sandbox; * matches within a word, and a last * any further words'
complete -c zero -n '__zero_at zero serve' -l deny-run -x -d 'forbid this command, whatever grants it'
complete -c zero -n '__zero_at zero serve' -l allow-net -x -d 'let commands reach HOST[:PORT] or *.DOMAIN[:PORT]'
complete -c zero -n '__zero_at zero serve' -l allow-socket -x -d 'let commands use this Unix socket'
complete -c zero -n '__zero_at zero serve' -l secret -x -d 'commands get a stand-in in $NAME, and requests to HOST get the real value in their headers'
complete -c zero -n '__zero_at zero serve' -l max-memory -x -d 'for all commands together, such as 2G (default: 80% of the host\'s)'
complete -c zero -n '__zero_at zero serve' -l max-processes -x -d 'their processes and threads (default 8192)'
complete -c zero -n '__zero_at zero serve' -l max-temp -x -d 'their temp files (default: 75% of the free space)'
complete -c zero -n '__zero_at zero serve' -l allow-unsafe-tools -d 'the level defaults to medium'
complete -c zero -n '__zero_at zero serve' -l exec -d 'also offer the tool exec, which runs a whole agent'
complete -c zero -n '__zero_at zero serve' -l model -s m -x -d 'that agent\'s model'
complete -c zero -n '__zero_at zero serve' -l max-cost -x -d 'its budget for each task'
complete -c zero -n '__zero_at zero serve' -l timeout -x -d 'its time for each task (default 1h)'
complete -c zero -n '__zero_at zero serve' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero serve' -l trust-project -d 'this once, as if you had run zero trust'
complete -c zero -n '__zero_at zero serve' -l mcp -d 'speak MCP; zero serve needs it, and zero mcp serve implies it'
complete -c zero -n '__zero_at zero serve' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero hooks' -a list -d 'list the hooks, and what is wrong with them (the default)'
complete -c zero -n '__zero_at zero hooks' -a add -d 'add a hook, or replace the one with this id, and trust it'
complete -c zero -n '__zero_at zero hooks' -a remove -d 'remove a hook (also: rm)'
complete -c zero -n '__zero_at zero hooks' -a enable -d 'turn a hook on'
complete -c zero -n '__zero_at zero hooks' -a disable -d 'turn a hook off, and keep it'
complete -c zero -n '__zero_at zero hooks' -a test -d 'run a hook on a sample event and show its decision; exit 1 unless it allows'
complete -c zero -n '__zero_at zero hooks' -a log -d 'show the latest executions of all hooks, or of one'
complete -c zero -n '__zero_at zero hooks' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero hooks' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero hooks' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero hooks list' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero hooks list' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero hooks list' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero hooks add' -l event -x -a 'sessionStart userPromptSubmit beforeTool afterTool toolFailure specialistStart specialistStop stop sessionEnd' -d 'when it runs'
complete -c zero -n '__zero_at zero hooks add' -l command -x -d 'the program; with no --arg, it may be a line for sh'
complete -c zero -n '__zero_at zero hooks add' -l arg -x -d 'an argument, passed as it is'
complete -c zero -n '__zero_at zero hooks add' -l matcher -x -d 'only for these tools: bash, \'Edit|Write\', \'mcp_*\' or a regular expression'
complete -c zero -n '__zero_at zero hooks add' -l timeout -x -d 'how long it may take (default: 30s)'
complete -c zero -n '__zero_at zero hooks add' -l name -x -d 'a name to show'
complete -c zero -n '__zero_at zero hooks add' -l description -x -d 'what it is for'
complete -c zero -n '__zero_at zero hooks add' -l user -d 'your own hooks.json, not the project\'s'
complete -c zero -n '__zero_at zero hooks add' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero hooks add' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero hooks add' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero hooks remove' -l user -d 'your own hooks.json, not the project\'s'
complete -c zero -n '__zero_at zero hooks remove' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero hooks remove' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero hooks remove' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero hooks enable' -l user -d 'your own hooks.json, not the project\'s'
complete -c zero -n '__zero_at zero hooks enable' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero hooks enable' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero hooks enable' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero hooks disable' -l user -d 'your own hooks.json, not the project\'s'
complete -c zero -n '__zero_at zero hooks disable' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero hooks disable' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero hooks disable' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero hooks test' -l tool -x -d 'the tool of the sample call (default: one that the hook matches)'
complete -c zero -n '__zero_at zero hooks test' -l args -x -d 'its arguments'
complete -c zero -n '__zero_at zero hooks test' -l text -x -d 'the sample prompt, tool result or answer'
complete -c zero -n '__zero_at zero hooks test' -l user -d 'your own hook, if the project has one with the same id'
complete -c zero -n '__zero_at zero hooks test' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero hooks test' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero hooks test' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero hooks log' -l limit -s n -x -d 'how many executions to show (default: 20)'
complete -c zero -n '__zero_at zero hooks log' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero hooks log' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero specialist' -a list -d 'list the specialists, and what is wrong with them (the default)'
complete -c zero -n '__zero_at zero specialist' -a show -d 'show one, with all that it takes from those that it extends'
complete -c zero -n '__zero_at zero specialist' -a create -d 'write a manifest'
complete -c zero -n '__zero_at zero specialist' -a edit -d 'open a manifest in $VISUAL or $EDITOR, and check it'
complete -c zero -n '__zero_at zero specialist' -a delete -d 'delete a manifest (also: rm)'
complete -c zero -n '__zero_at zero specialist' -a path -d 'print the path of a manifest, or of their directory'
complete -c zero -n '__zero_at zero specialist' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero specialist' -l trust-project -d 'as if you had run zero trust'
complete -c zero -n '__zero_at zero specialist' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero specialist' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero specialist list' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero specialist list' -l trust-project -d 'as if you had run zero trust'
complete -c zero -n '__zero_at zero specialist list' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero specialist list' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero specialist show' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero specialist show' -l trust-project -d 'as if you had run zero trust'
complete -c zero -n '__zero_at zero specialist show' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero specialist show' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero specialist create' -l description -x -d 'when to use it, for the agent that chooses'
complete -c zero -n '__zero_at zero specialist create' -l prompt -x -d 'its system prompt'
complete -c zero -n '__zero_at zero specialist create' -l tools -x -d 'names, or the groups read-only (default), edit, execute and plan'
complete -c zero -n '__zero_at zero specialist create' -l extends -x -d 'the specialist that it builds on'
complete -c zero -n '__zero_at zero specialist create' -l model -x -d '(default: that of its caller)'
complete -c zero -n '__zero_at zero specialist create' -l reasoning-effort -x -a 'none minimal low medium high xhigh max' -d 'none, minimal, low, medium, high, xhigh or max'
complete -c zero -n '__zero_at zero specialist create' -l force -s f -d 'replace the one of that name'
complete -c zero -n '__zero_at zero specialist create' -l user -d 'yours, in ~/.config/zero/specialists (the default)'
complete -c zero -n '__zero_at zero specialist create' -l project -d 'the project\'s, in .zero/specialists'
complete -c zero -n '__zero_at zero specialist create' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero specialist create' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero specialist create' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero specialist edit' -l user -d 'yours, in ~/.config/zero/specialists (the default)'
complete -c zero -n '__zero_at zero specialist edit' -l project -d 'the project\'s, in .zero/specialists'
complete -c zero -n '__zero_at zero specialist edit' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero specialist edit' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero specialist edit' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero specialist delete' -l user -d 'yours, in ~/.config/zero/specialists (the default)'
complete -c zero -n '__zero_at zero specialist delete' -l project -d 'the project\'s, in .zero/specialists'
complete -c zero -n '__zero_at zero specialist delete' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero specialist delete' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero specialist delete' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero specialist path' -l user -d 'yours, in ~/.config/zero/specialists (the default)'
complete -c zero -n '__zero_at zero specialist path' -l project -d 'the project\'s, in .zero/specialists'
complete -c zero -n '__zero_at zero specialist path' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero specialist path' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero specialist path' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero skills' -a list -d 'list the skills, and what is wrong with them (the default)'
complete -c zero -n '__zero_at zero skills' -a info -d 'show a skill\'s text, origin and hash'
complete -c zero -n '__zero_at zero skills' -a add -d 'copy a skill from a directory or a git URL, and pin it'
complete -c zero -n '__zero_at zero skills' -a remove -d 'remove a skill that was added (also: rm)'
complete -c zero -n '__zero_at zero skills' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero skills' -l trust-project -d 'as if you had run zero trust'
complete -c zero -n '__zero_at zero skills' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero skills' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero skills list' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero skills list' -l trust-project -d 'as if you had run zero trust'
complete -c zero -n '__zero_at zero skills list' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero skills list' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero skills info' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero skills info' -l trust-project -d 'as if you had run zero trust'
complete -c zero -n '__zero_at zero skills info' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero skills info' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero skills add' -l force -s f -d 'replace the one of that name'
complete -c zero -n '__zero_at zero skills add' -l hash -x -d 'add it only if its files have this hash, as info shows it'
complete -c zero -n '__zero_at zero skills add' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero skills add' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero skills add' -a '(__fish_complete_directories)'

complete -c zero -n '__zero_at zero skills remove' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero skills remove' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero commands' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero commands' -l trust-project -d 'as if you had run zero trust'
complete -c zero -n '__zero_at zero commands' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero commands' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero plugins' -a list -d 'list the plugins, and what is wrong with them (the default)'
complete -c zero -n '__zero_at zero plugins' -a info -d 'show a plugin\'s manifest, origin and hash'
complete -c zero -n '__zero_at zero plugins' -a add -d 'copy a plugin from a directory or a git URL, and pin it'
complete -c zero -n '__zero_at zero plugins' -a remove -d 'remove one of your plugins (also: rm)'
complete -c zero -n '__zero_at zero plugins' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero plugins' -l trust-project -d 'as if you had run zero trust'
complete -c zero -n '__zero_at zero plugins' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero plugins' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero plugins list' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero plugins list' -l trust-project -d 'as if you had run zero trust'
complete -c zero -n '__zero_at zero plugins list' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero plugins list' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero plugins info' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero plugins info' -l trust-project -d 'as if you had run zero trust'
complete -c zero -n '__zero_at zero plugins info' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero plugins info' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero plugins add' -l force -s f -d 'replace the one of that name'
complete -c zero -n '__zero_at zero plugins add' -l hash -x -d 'add it only if its files have this hash, as info shows it'
complete -c zero -n '__zero_at zero plugins add' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero plugins add' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero plugins add' -a '(__fish_complete_directories)'

complete -c zero -n '__zero_at zero plugins remove' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero plugins remove' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero approvals' -a list -d 'list the requests that wait (the default)'
complete -c zero -n '__zero_at zero approvals' -a show -d 'show exactly what would run'
complete -c zero -n '__zero_at zero approvals' -a approve -d 'run that one call, and go on with the session; the status is that run\'s'
complete -c zero -n '__zero_at zero approvals' -a deny -d 'refuse it; nothing runs'
complete -c zero -n '__zero_at zero approvals' -l all -d 'also those that were refused or have expired'
complete -c zero -n '__zero_at zero approvals' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero approvals' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero approvals list' -l all -d 'also those that were refused or have expired'
complete -c zero -n '__zero_at zero approvals list' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero approvals list' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero approvals show' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero approvals show' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero approvals show' -ka '(__zero_ids sessions)'

complete -c zero -n '__zero_at zero approvals approve' -l output-format -s o -x -a 'text json stream-json' -d 'text (default), json or stream-json'
complete -c zero -n '__zero_at zero approvals approve' -l verbose -s v -d 'show progress on stderr, as on a terminal'
complete -c zero -n '__zero_at zero approvals approve' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero approvals approve' -ka '(__zero_ids sessions)'

complete -c zero -n '__zero_at zero approvals deny' -l reason -x -d 'the agent is told this if its session is resumed'
complete -c zero -n '__zero_at zero approvals deny' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero approvals deny' -ka '(__zero_ids sessions)'

complete -c zero -n '__zero_at zero spec' -a list -d 'list the specs (the default)'
complete -c zero -n '__zero_at zero spec' -a show -d 'print one'
complete -c zero -n '__zero_at zero spec' -a approve -d 'make the session that will carry it out, and print the command that runs it'
complete -c zero -n '__zero_at zero spec' -a reject -d 'turn it down'
complete -c zero -n '__zero_at zero spec' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero spec' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero spec list' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero spec list' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero spec show' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero spec show' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero spec show' -ka '(__zero_ids sessions)'

complete -c zero -n '__zero_at zero spec approve' -l comment -x -d 'for the agent that carries it out'
complete -c zero -n '__zero_at zero spec approve' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero spec approve' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero spec approve' -ka '(__zero_ids sessions)'

complete -c zero -n '__zero_at zero spec reject' -l reason -x -d 'the agent is told this if its session is resumed'
complete -c zero -n '__zero_at zero spec reject' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero spec reject' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero spec reject' -ka '(__zero_ids sessions)'

complete -c zero -n '__zero_at zero sandbox' -a status -d 'try each guarantee on stand-ins, and print which hold here; exit 1 if no sandbox is possible'
complete -c zero -n '__zero_at zero sandbox' -a run -d 'run a command in the sandbox, and exit with its status (3 if no sandbox is possible)'
complete -c zero -n '__zero_at zero sandbox' -a grants -d 'manage what you have allowed always'
complete -c zero -n '__zero_at zero sandbox' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero sandbox status' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero sandbox status' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero sandbox run' -l auto -x -a 'read low medium high' -d 'read (the default), low, medium or high'
complete -c zero -n '__zero_at zero sandbox run' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero sandbox run' -l add-dir -x -a '(__fish_complete_directories)' -d 'another directory that may be written from low up'
complete -c zero -n '__zero_at zero sandbox run' -l read-dir -x -a '(__fish_complete_directories)' -d 'another directory to hide secrets in, or to keep in sight under /tmp'
complete -c zero -n '__zero_at zero sandbox run' -l protect -x -d 'keep these paths read-only'
complete -c zero -n '__zero_at zero sandbox run' -l allow-secret -x -d 'let a secret file, directory or glob be read'
complete -c zero -n '__zero_at zero sandbox run' -l env -x -d 'pass this variable on; * matches many'
complete -c zero -n '__zero_at zero sandbox run' -l allow-run -x -d 'let this command run outside the sandbox; * matches within a word, and a last * any further words'
complete -c zero -n '__zero_at zero sandbox run' -l deny-run -x -d 'forbid this command, whatever grants it'
complete -c zero -n '__zero_at zero sandbox run' -l allow-net -x -d 'let commands reach HOST[:PORT] or *.DOMAIN[:PORT]'
complete -c zero -n '__zero_at zero sandbox run' -l allow-socket -x -d 'let commands use this Unix socket'
complete -c zero -n '__zero_at zero sandbox run' -l secret -x -d 'commands get a stand-in in $NAME, and requests to HOST get the real value in their headers'
complete -c zero -n '__zero_at zero sandbox run' -l max-memory -x -d 'for all commands together, such as 2G (default: 80% of the host\'s)'
complete -c zero -n '__zero_at zero sandbox run' -l max-processes -x -d 'their processes and threads (default 8192)'
complete -c zero -n '__zero_at zero sandbox run' -l max-temp -x -d 'their temp files (default: 75% of the free space)'
complete -c zero -n '__zero_at zero sandbox run' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero sandbox run' -F

complete -c zero -n '__zero_at zero sandbox grants' -a list -d 'list what you have allowed always, in zero chat or an editor'
complete -c zero -n '__zero_at zero sandbox grants' -a revoke -d 'take back one grant, or all those of a tool'
complete -c zero -n '__zero_at zero sandbox grants' -a clear -d 'take back every grant'
complete -c zero -n '__zero_at zero sandbox grants' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero sandbox grants' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero sandbox grants list' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero sandbox grants list' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero sandbox grants revoke' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero sandbox grants revoke' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero sandbox grants clear' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero sandbox grants clear' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero trust' -a add -d 'trust a project as it is now (the default)'
complete -c zero -n '__zero_at zero trust' -a list -d 'list the trusted projects, and what has changed in them'
complete -c zero -n '__zero_at zero trust' -a remove -d 'stop trusting a project'
complete -c zero -n '__zero_at zero trust' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero trust add' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero trust add' -a '(__fish_complete_directories)'

complete -c zero -n '__zero_at zero trust list' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero trust list' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero trust remove' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero trust remove' -a '(__fish_complete_directories)'

complete -c zero -n '__zero_at zero redact' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace whose secret files are read (default: .)'
complete -c zero -n '__zero_at zero redact' -l verbose -s v -d 'say on stderr how many secrets were masked'
complete -c zero -n '__zero_at zero redact' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero redact' -F

complete -c zero -n '__zero_at zero scan' -l json -d 'print a line of JSON for each input'
complete -c zero -n '__zero_at zero scan' -l clean -x -a 'text html page' -d 'print the input as a model would get it, not a verdict text: loses nothing; invisible characters are spelt out html: a web page, without what it hides page: the same, as Markdown'
complete -c zero -n '__zero_at zero scan' -l serve -d 'be a classifier sidecar: answer JSON lines on stdin'
complete -c zero -n '__zero_at zero scan' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero scan' -F

complete -c zero -n '__zero_at zero doctor' -l live -d 'also ask each server whether it takes its credential'
complete -c zero -n '__zero_at zero doctor' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero doctor' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero doctor' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero credential' -a check -d 'show which source wins, and whether cron and systemd would find it (the default)'
complete -c zero -n '__zero_at zero credential' -a set -d 'store a value from stdin, or from a prompt that doesn\'t show it'
complete -c zero -n '__zero_at zero credential' -a rm -d 'remove a stored value'
complete -c zero -n '__zero_at zero credential' -l live -d 'also ask each server; this spends no tokens'
complete -c zero -n '__zero_at zero credential' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero credential' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero credential' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero credential check' -l live -d 'also ask each server; this spends no tokens'
complete -c zero -n '__zero_at zero credential check' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero credential check' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero credential check' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero credential set' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero credential rm' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero auth' -a login -d 'log in, in a browser on any machine'
complete -c zero -n '__zero_at zero auth' -a logout -d 'forget a login'
complete -c zero -n '__zero_at zero auth' -a status -d 'list the logins (the default); exit 1 if PROVIDER has none'
complete -c zero -n '__zero_at zero auth' -a refresh -d 'renew a login now; runs do that by themselves'
complete -c zero -n '__zero_at zero auth' -a openrouter -d 'the same as login openrouter'
complete -c zero -n '__zero_at zero auth' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero auth' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero auth login' -l device -d 'type a code on another machine (RFC 8628)'
complete -c zero -n '__zero_at zero auth login' -l scope -x -d 'ask for this scope, in place of the configured ones'
complete -c zero -n '__zero_at zero auth login' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero auth logout' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero auth logout' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero auth status' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero auth status' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero auth refresh' -l watch -d 'stay, and renew it each time that it is due'
complete -c zero -n '__zero_at zero auth refresh' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero auth openrouter' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero providers' -a list -d 'list them all; the default'
complete -c zero -n '__zero_at zero providers' -a current -d 'show only the one that a run would use; exit 3 if there is none'
complete -c zero -n '__zero_at zero providers' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero providers' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero providers' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero providers list' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero providers list' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero providers list' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero providers current' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero providers current' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero providers current' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero models' -a list -d 'list them; the default'
complete -c zero -n '__zero_at zero models' -a update -d 'refresh them from models.dev, or from a catalog in its format'
complete -c zero -n '__zero_at zero models' -l provider -x -d 'those that this provider serves, or all (default: those of the large makers)'
complete -c zero -n '__zero_at zero models' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero models' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero models' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero models list' -l provider -x -d 'those that this provider serves, or all (default: those of the large makers)'
complete -c zero -n '__zero_at zero models list' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero models list' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero models list' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero models update' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero config' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero config' -l cwd -s C -x -a '(__fish_complete_directories)' -d 'the workspace (default: the current directory)'
complete -c zero -n '__zero_at zero config' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero completions' -a bash -d 'print the script for bash'
complete -c zero -n '__zero_at zero completions' -a zsh -d 'print the script for zsh'
complete -c zero -n '__zero_at zero completions' -a fish -d 'print the script for fish'
complete -c zero -n '__zero_at zero completions' -a sessions -d 'for the scripts: list the newest sessions\' ids'
complete -c zero -n '__zero_at zero completions' -a jobs -d 'for the scripts: list the jobs\' names and ids'
complete -c zero -n '__zero_at zero completions' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero completions bash' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero completions zsh' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero completions fish' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero completions sessions' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero completions jobs' -l help -s h -d 'show this help'

complete -c zero -n '__zero_at zero install' -l help -s h -d 'show this help'
complete -c zero -n '__zero_at zero install' -a '(__fish_complete_directories)'

complete -c zero -n '__zero_at zero version' -l json -d 'print JSON'
complete -c zero -n '__zero_at zero version' -l help -s h -d 'show this help'

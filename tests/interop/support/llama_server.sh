# shellcheck shell=bash
# Sourced by a script that wants llama.cpp's server at $url, with $key, until it ends. The model is scripted: it has
# write_file put "hello" in hi.txt, and then gives $answer. $scratch is a directory for the script's own use too.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../../scripts/common.sh"
need_packages python3 jq curl
need_conda llama 'llama.cpp=*=cpu*' || die "llama.cpp comes from conda-forge, which needs micromamba on PATH"

scratch=$(mktemp -d)
servers=()
trap 'kill "${servers[@]}" 2>/dev/null; wait; rm -rf "$scratch"' EXIT
key=made-up-key-5d21c7e0
answer='Wrote hi.txt for you.'
tests/support/scripted-gguf "$scratch/model.gguf" --answer "$answer" \
  --tool write_file --args '{"path":"hi.txt","content":"hello"}'

port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
url=http://127.0.0.1:$port
env -i HOME="$scratch" "$cache/llama/bin/llama-server" --model "$scratch/model.gguf" --jinja --api-key "$key" \
  --host 127.0.0.1 --port "$port" --ctx-size 16384 --parallel 1 --threads 1 >"$scratch/server.log" 2>&1 &
servers+=($!)
curl --silent --fail --noproxy '*' --retry 60 --retry-delay 1 --retry-all-errors --output /dev/null "$url/health" ||
  die "llama-server did not start: $(tail -n 5 "$scratch/server.log")"

#pragma once

#include <nlohmann/json.hpp>

#include "support/check.hpp"
#include "support/stage.hpp"

namespace zero::test {

/// A server on stdio whose tools each misbehave in one way. It notes in the workspace each start, with its
/// process id, and each line that it gets. Its argument is a way to misbehave at the start.
inline Json scripted_server(const Scratch& scratch, const std::string& manner = "") {
  scratch.write(scratch.root / "server.sh", R"sh(
echo $$ >>started
reply() { echo "{\"jsonrpc\":\"2.0\",\"id\":$id,\"result\":$1}"; }
say() { reply "{\"content\":[{\"type\":\"text\",\"text\":\"$1\"}]$2}"; }
tools() { for name; do printf '{"name":"%s","description":"Does %s.","inputSchema":{"type":"object"}},' $name $name; done; }
case $1 in
  broken) echo "cannot open the database" >&2; exit 7 ;;
  mute) exec sleep 600 ;;
  late) sleep 1 ;;
  stubborn) trap '' TERM; setsid sleep 600 & echo $! >>started ;;
  meets) echo >"$2"; until [[ -e $3 ]]; do sleep 0.02; done ;;
esac
while read -r line; do
  printf '%s\n' "$line" >>received
  [[ $line =~ ^\{\"id\":([0-9]+) ]] || continue
  id=${BASH_REMATCH[1]}
  case $line in
    *'"initialize"'*) reply '{"protocolVersion":"2024-11-05","capabilities":{"tools":{},"resources":{}}}' ;;
    *'"cursor":""'*) reply '{"tools":[{"name":"typed.Args","inputSchema":{"properties":{"text":{"type":"string"},"n":{"type":"integer"},"list":{"type":"array"},"any":{}}}}]}' ;;
    *'"tools/list"'*) more=; [[ $1 == many ]] && more=$(tools tool_{1..200})
      [[ $1 == odd ]] && more='{"name":"query","inputSchema":{"properties":{"$top":{}}}},'
      reply "{\"tools\":[$more$(tools ok fail hang slow flood long junk die decoys env big picture){\"name\":\"work\"}],\"nextCursor\":\"\"}" ;;
    *'"resources/read"'*) reply '{"contents":[{"uri":"x:1","blob":"AAH/"}]}' ;;
    *'"name":"ok"'* | *'"name":"tool_'* | *'"name":"typed.Args"'*) say fine ;;
    *'"name":"fail"'*) say "no such row" ',"isError":true' ;;
    *'"name":"hang"'*) sleep 600 ;;
    *'"name":"slow"'*) ;;
    *'"name":"flood"'*) yes ;;
    *'"name":"long"'*) cat /dev/zero ;;
    *'"name":"junk"'*) printf 'Traceback \xff\e[2J\n' ;;
    *'"name":"die"'*) echo "out of luck" >&2; kill -KILL $$ ;;
    *'"name":"env"'*) say "$(echo $(env | sort))" ;;
    *'"name":"big"'*) say "$(seq -s ' ' 40000)" ;;
    *'"name":"picture"'*) reply '{"content":[{"type":"image","mimeType":"image/png","data":"iVBORw0KGgoAAAAN"},{"type":"image","mimeType":"image/png","data":"AAAA"}],"structuredContent":{"width":3}}' ;;
    *'"name":"decoys"'*)
      echo "Listening..."
      echo "{\"jsonrpc\":\"2.0\",\"id\":9999,\"result\":{\"content\":[]}}"
      echo "{\"jsonrpc\":\"2.0\",\"id\":$id,\"method\":\"ping\"}"
      echo "{\"jsonrpc\":\"2.0\",\"id\":\"s\",\"method\":\"sampling/createMessage\"}"
      read -r first; read -r second; printf '%s\n' "$first" "$second" >>received
      say "the real one" ;;
    *'"server/discover"'*) [[ $1 == touchy ]] && exit 1
      [[ $1 == late ]] && reply '{"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}}' && continue ;&
    *) [[ $1 == deaf ]] || echo "{\"jsonrpc\":\"2.0\",\"id\":$id,\"error\":{\"code\":-32601,\"message\":\"unknown\"}}" ;;
  esac
done
[[ $1 != stubborn ]] || while :; do sleep 600; done
)sh");
  Strings arguments = split(manner, " ");
  arguments.insert(arguments.begin(), scratch.root / "server.sh");
  return {{"command", "bash"}, {"args", arguments}};
}

inline Json with(Json entry, const Json& more) {
  entry.update(more);
  return entry;
}

inline void configure_servers(const Scratch& scratch, const Json& servers) {
  scratch.write(scratch.home / ".config/zero/config.json", Json{{"mcpServers", servers}}.dump());
}

inline void check_none_left(const Scratch& scratch) {
  const Strings started = split(scratch.read("started"), "\n");
  CHECK(!started.empty());
  for (const std::string& pid : started) CHECK(!std::filesystem::exists("/proc/" + pid));
}

}  // namespace zero::test

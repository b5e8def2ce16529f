// node with_token.mjs PORT TARGET_PORT: adds the bearer token, which the conformance suite can't send, and
// changes nothing else.
import { createServer, request } from "node:http";

const [port, target] = process.argv.slice(2);
createServer((asked, answer) => {
  const headers = { ...asked.headers, authorization: `Bearer ${process.env.ZERO_MCP_TOKEN}` };
  const onward = request({ host: "127.0.0.1", port: target, method: asked.method, path: asked.url, headers }, (given) => {
    answer.writeHead(given.statusCode, given.headers);
    given.pipe(answer);
  });
  onward.on("error", () => answer.destroy());
  asked.pipe(onward);
}).listen(port, "127.0.0.1");

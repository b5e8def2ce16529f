// node sdk_clients.mjs URL WORKSPACE: both generations of the official client, over both of our transports.
import assert from "node:assert/strict";
import * as second from "@modelcontextprotocol/client";
import * as secondStdio from "@modelcontextprotocol/client/stdio";
import * as first from "@modelcontextprotocol/sdk/client/index.js";
import * as firstStdio from "@modelcontextprotocol/sdk/client/stdio.js";
import * as firstHttp from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [url, workspace] = process.argv.slice(2);
const generations = [
  { sdk: { ...first, ...firstStdio, ...firstHttp } },
  { sdk: { ...second, ...secondStdio }, options: { versionNegotiation: { mode: { pin: "2026-07-28" } } }, revision: "2026-07-28" },
];

async function drive(client, file) {
  const { tools } = await client.listTools();
  assert.ok(tools.find((tool) => tool.name === "read_file").annotations.readOnlyHint);
  const written = await client.callTool({ name: "write_file", arguments: { path: file, content: "héllo\n" } });
  assert.equal(written.isError, false);
  const { resources } = await client.listResources();
  assert.ok(!resources.some((resource) => resource.name === ".env"));
  const read = (name) => client.readResource({ uri: resources.find((resource) => resource.name === name).uri });
  assert.equal((await read(file)).contents[0].text, "héllo\n");
  assert.equal((await read("data.bin")).contents[0].blob, "AAH/");
  const standIn = (await client.callTool({ name: "read_file", arguments: { path: ".env" } })).content[0].text;
  assert.match(standIn, /DB_PASSWORD=REDACTED_BY_ZERO/);
  assert.doesNotMatch(standIn, /made-up/);
  const secrets = await client.readResource({ uri: `file://${workspace}/.env` });
  assert.equal(secrets.contents[0].text, "DB_PASSWORD=REDACTED_BY_ZERO\n");
  const prompt = await client.getPrompt({ name: "explain_code", arguments: { code: "exit 0" } });
  assert.match(prompt.messages[0].content.text, /exit 0$/);
}

let serial = 0;
for (const { sdk, options, revision } of generations) {
  for (const transport of [
    new sdk.StdioClientTransport({ command: "zero", args: ["serve", "--mcp", "-C", workspace, "--auto", "low"] }),
    new sdk.StreamableHTTPClientTransport(new URL(url), {
      requestInit: { headers: { Authorization: `Bearer ${process.env.ZERO_MCP_TOKEN}` } },
    }),
  ]) {
    const client = new sdk.Client({ name: "interop", version: "1" }, options);
    await client.connect(transport);
    if (revision) assert.equal(client.getNegotiatedProtocolVersion(), revision);
    await drive(client, `written ${++serial}.txt`);
    await client.close();
  }
}
console.log("passed");

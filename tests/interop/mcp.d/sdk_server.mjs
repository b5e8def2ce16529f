// The official SDK's server on stdio, which speaks both the handshake revisions and the stateless one.
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

serveStdio(() => {
  const server = new McpServer({ name: "interop", version: "1" });
  server.registerTool("ping", {}, async () => ({ content: [{ type: "text", text: "pong" }] }));
  return server;
});

// A server that records requests and plays a model in each format, and a way to run zero against it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { text } from "node:stream/consumers";

const call = { name: "read_file", args: { path: "dot.png" } };
const callArguments = JSON.stringify(call.args);
export const png = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==", "base64");

// Each gives the events of a turn that thinks and calls a tool or, if there is an answer, gives that.
const turns = {
  chat: (answer) => [{ choices: [{ finish_reason: answer ? "stop" : "tool_calls", delta: answer ? { content: answer }
    : { tool_calls: [{ index: 0, id: "call_1", function: { name: call.name, arguments: callArguments } }] } }] }],
  responses: (answer) => [{ type: "response.completed", response: { status: "completed", output: [
    { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "sealed" },
    answer ? { type: "message", id: "msg_1", role: "assistant", status: "completed",
      content: [{ type: "output_text", text: answer, annotations: [] }] }
      : { type: "function_call", call_id: "call_1", name: call.name, arguments: callArguments }] } }],
  messages: (answer) => [
    { type: "content_block_start", index: 0, content_block: { type: "thinking", thinking: "hm", signature: "sealed" } },
    { type: "content_block_start", index: 1, content_block: answer ? { type: "text", text: answer }
      : { type: "tool_use", id: "toolu_1", name: call.name, input: call.args } },
    { type: "message_delta", delta: { stop_reason: answer ? "end_turn" : "tool_use" } }, { type: "message_stop" }],
  gemini: (answer) => [{ candidates: [{ finishReason: "STOP", content: {
    parts: [{ ...(answer ? { text: answer } : { functionCall: call }), thoughtSignature: "sealed" }] } }] }],
};

export function formatOf(url) {
  if (url.includes("/responses")) return "responses";
  if (/\/messages|RawPredict/.test(url)) return "messages";
  return url.includes("GenerateContent") ? "gemini" : url.includes("/chat/") ? "chat" : "other";
}

// Any request that is not for a turn gets a token.
export async function serve(answer = "{}") {
  const requests = [];
  const server = http.createServer(async (request, response) => {
    const body = await text(request);
    const format = formatOf(request.url);
    requests.push({ method: request.method, url: request.url, headers: request.headers, body, format });
    if (format === "other") {
      response.setHeader("content-type", "application/json");
      return response.end(JSON.stringify({ access_token: "issued-token", token_type: "Bearer", expires_in: 3600,
        expires_on: String(Math.floor(Date.now() / 1000) + 3600) }));
    }
    response.setHeader("content-type", "text/event-stream");
    const hasResult = /function_call_output|tool_result|functionResponse|tool_call_id/.test(body);
    const events = turns[format](hasResult ? answer : undefined);
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { requests, url: `http://127.0.0.1:${server.address().port}` };
}

// A new home, which is the workspace's parent, with this config.
export function home(config = {}) {
  const path = fs.mkdtempSync(`${process.cwd()}/home-`);
  for (const directory of [".config/zero", ".aws", "work"]) fs.mkdirSync(`${path}/${directory}`, { recursive: true });
  fs.writeFileSync(`${path}/.config/zero/config.json`, JSON.stringify(config));
  fs.writeFileSync(`${path}/work/dot.png`, png);
  return path;
}

export function start(path, args, env = {}) {
  const child = spawn("zero", args, { cwd: `${path}/work`, stdio: ["ignore", "pipe", "pipe"],
    env: { HOME: path, PATH: process.env.PATH, AWS_EC2_METADATA_DISABLED: "true", ...env } });
  child.ended = Promise.all([once(child, "close"), text(child.stderr)]).then(([[status], errors]) => ({ status, errors }));
  return child;
}

export async function zero(path, args, env) {
  const child = start(path, args, env);
  child.stdout.resume();
  const { status, errors } = await child.ended;
  if (status !== 0) throw new Error(`zero ${args.join(" ")} exited ${status}: ${errors}`);
  return errors;
}

// Requests in each format and situation, as object literals that tsc checks against the SDKs' own types.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import test from "node:test";
import { z } from "zod";
import { home, serve, zero } from "./stage.mjs";

const preamble = `import OpenAI from "openai";
import Anthropic from "@anthropic-ai/sdk";
import { type Content, type GenerationConfig, ServiceTier, ThinkingLevel, type Tool } from "@google/genai";
type chat = OpenAI.ChatCompletionCreateParamsStreaming;
type responses = OpenAI.Responses.ResponseCreateParamsStreaming;
type messages = Anthropic.MessageCreateParamsStreaming;
type gemini = { contents: Content[]; systemInstruction: Content; tools?: Tool[]; generationConfig?: GenerationConfig;
  serviceTier?: ServiceTier };
`;

function typeErrors(requests) {
  const literal = (body) => body.replace(/"thinkingLevel":"(\w+)"/, '"thinkingLevel":ThinkingLevel.$1')
    .replace(/"serviceTier":"(\w+)"/, (_, tier) => `"serviceTier":ServiceTier.${tier.toUpperCase()}`);
  fs.writeFileSync("requests.mts",
    preamble + requests.map(({ format, body }, i) => `const request${i}: ${format} = ${literal(body)};\n`).join(""));
  const tsc = spawnSync("node_modules/.bin/tsc",
    ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "requests.mts"], { encoding: "utf8" });
  return tsc.status === 0 ? "" : `exit ${tsc.status}: ${tsc.stdout}${tsc.stderr}`;
}

const order = z.object({ id: z.uuid(), buyer: z.email(), due: z.iso.datetime(), count: z.int().min(1),
  note: z.string().regex(/^(?!\s)[\u0020-\u00ff]*$/).nullable(), kind: z.enum(["a", "b"]).optional() });
const answer = { id: "123e4567-e89b-42d3-a456-426614174000", buyer: "a@example.test", due: "2027-01-02T03:04:05Z",
  count: 1, note: "café" };

const models = { chat: ["gpt-4.1"], responses: ["gpt-6.2-sol"], messages: ["claude-sonnet-5-6", "claude-haiku-4-5"],
  gemini: ["gemini-3.8-flash", "gemini-2.5-pro"] };
const apiFormats = { chat: "chat-completions", gemini: "generate-content" };

test("every request fits the types of its SDK", async () => {
  const server = await serve(JSON.stringify(answer));
  const path = home({ providers: Object.keys(models).map((name) => (
    { name: `own-${name}`, baseURL: server.url, apiFormat: apiFormats[name] ?? name })) });
  fs.writeFileSync(`${path}/work/order.json`, JSON.stringify(z.toJSONSchema(order)));
  const situations = [[], ["--image", "dot.png"], ["--output-schema", "order.json"], ["--tier", "flex"],
    ["--max-tokens", "9000"], ["--auto", "medium", "--allow-escalation"],
    ...["none", "minimal", "low", "medium", "high", "xhigh", "max"].map((effort) => ["-r", effort])];
  await zero(path, ["exec", "--provider", "own-chat", "-m", "other", "--init-session-id", "foreign", "go"]);
  for (const [format, ids] of Object.entries(models)) {
    for (const id of ids) {
      const exec = (flags) => zero(path, ["exec", "--provider", `own-${format}`, "-m", id, ...flags, "--", "go"]);
      for (const flags of [...situations, ["--continue"], ["--fork", "foreign"]]) await exec(flags);
    }
  }
  const sent = server.requests.map(({ body }) => body).join();
  for (const part of ["sealed", "json_schema", "responseJsonSchema", "flex", "input_image", "inlineData", "tool_result"])
    assert.ok(sent.includes(part), part);
  assert.equal(typeErrors(server.requests), "");
  console.log(`${server.requests.length} requests`);
});

test("a request that does not fit them is noticed", () => {
  for (const format of Object.keys(models))
    assert.match(typeErrors([{ format, body: '{"unheard_of": 1}' }]), /unheard_of/);
});

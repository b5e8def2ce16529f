// What zero sends to each cloud, beside what that cloud's SDK sends for the same input.
import { AnthropicBedrockMantle } from "@anthropic-ai/bedrock-sdk";
import { AnthropicFoundry } from "@anthropic-ai/foundry-sdk";
import { AnthropicVertex } from "@anthropic-ai/vertex-sdk";
import { ClientAssertionCredential, ClientSecretCredential, ManagedIdentityCredential } from "@azure/identity";
import { GoogleGenAI } from "@google/genai";
import { SignatureV4 } from "@smithy/signature-v4";
import { ExternalAccountClient, JWT, OAuth2Client } from "google-auth-library";
import assert from "node:assert/strict";
import crypto from "node:crypto";
import fs from "node:fs";
import test from "node:test";
import OpenAI from "openai";
import { home, serve, zero } from "./stage.mjs";

const scopes = ["https://www.googleapis.com/auth/cloud-platform"];
const formIn = (body) => Object.fromEntries(new URLSearchParams(body));
const aws = { accessKeyId: "AKIDMADEUP", secretAccessKey: "made-up/secret+key", sessionToken: "made-up/session+token==" };
const awsVariables = { AWS_ACCESS_KEY_ID: aws.accessKeyId, AWS_SECRET_ACCESS_KEY: aws.secretAccessKey,
  AWS_SESSION_TOKEN: aws.sessionToken, AWS_REGION: "eu-west-1" };

// Runs zero, and returns its request for a token, if it made one, and its first for a turn.
async function ask(server, provider, model, env, googleFile) {
  const path = home();
  if (googleFile) fs.writeFileSync(env.GOOGLE_APPLICATION_CREDENTIALS = `${path}/key.json`, JSON.stringify(googleFile));
  await zero(path, ["exec", "--provider", provider, "-m", model, "go"], { GCE_METADATA_HOST: server.url.slice(7),
    AZURE_POD_IDENTITY_AUTHORITY_HOST: server.url, AZURE_AUTHORITY_HOST: server.url, ...env });
  const requests = server.requests.splice(0);
  return { token: requests.find(({ format }) => format === "other"), turn: requests.find(({ format }) => format !== "other") };
}

// The time of a signature, and so the signature, may differ. The version of the Messages API is our choice.
function essence({ method, url, headers, body }) {
  return { method, url, body: JSON.parse(body), hasVersion: "anthropic-version" in headers,
    authorization: headers.authorization?.replace(/\/bedrock.*/, ""),
    keys: ["x-api-key", "api-key", "x-goog-api-key", "x-amz-security-token"].map((name) => headers[name]) };
}

class Sha256 {
  constructor(secret) { this.hash = secret ? crypto.createHmac("sha256", secret) : crypto.createHash("sha256"); }
  update(bytes) { this.hash.update(bytes); }
  async digest() { return this.hash.digest(); }
}

test("Bedrock: the signature is the one that AWS's signer makes", async () => {
  const server = await serve();
  for (const [model, base] of [["sonnet", ""], ["qwen.qwen3-coder-next", "/a%3A0/b%20c?z=1&a=x%2Fy"]]) {
    const { turn } = await ask(server, "bedrock", model, { ...awsVariables, AWS_ENDPOINT_URL: server.url + base });
    const names = turn.headers.authorization.match(/SignedHeaders=([^,]*)/)[1].split(";");
    const url = new URL(turn.url, server.url);
    const signer = new SignatureV4({ credentials: aws, region: "eu-west-1", service: "bedrock", sha256: Sha256, applyChecksum: false });
    const signed = await signer.sign({ method: "POST", path: url.pathname, query: formIn(url.search), body: turn.body,
      headers: Object.fromEntries(names.map((name) => [name, turn.headers[name]])) },
    { signingDate: new Date(turn.headers["x-amz-date"].replace(/(....)(..)(..)T(..)(..)/, "$1-$2-$3T$4:$5:")) });
    assert.equal(turn.headers.authorization, signed.headers.authorization);
    assert.ok(names.includes("host") && names.includes("x-amz-security-token"));
  }
});

test("Bedrock: a turn with Claude", async () => {
  const server = await serve();
  const { turn } = await ask(server, "bedrock", "sonnet", { ...awsVariables, AWS_ENDPOINT_URL: server.url });
  await new AnthropicBedrockMantle({ baseURL: `${server.url}/anthropic`, awsRegion: "eu-west-1", awsAccessKey: aws.accessKeyId,
    awsSecretAccessKey: aws.secretAccessKey, awsSessionToken: aws.sessionToken }).messages.create(JSON.parse(turn.body));
  assert.deepEqual(essence(turn), essence(server.requests[0]));
});

test("Vertex: turns with Claude and Gemini", async () => {
  const server = await serve();
  const env = { GOOGLE_VERTEX_BASE_URL: server.url, GOOGLE_CLOUD_PROJECT: "p", GOOGLE_CLOUD_LOCATION: "us-east5" };
  const authClient = new OAuth2Client();
  authClient.setCredentials({ access_token: "issued-token" });
  const model = "claude-haiku-4-5@20251001";
  const claude = (await ask(server, "vertex", model, env)).turn;
  const { anthropic_version: _, ...body } = JSON.parse(claude.body);
  await new AnthropicVertex({ baseURL: `${server.url}/v1`, projectId: "p", region: "us-east5", authClient })
    .messages.create({ ...body, model });
  assert.deepEqual(essence(claude), essence(server.requests.pop()));

  const gemini = (await ask(server, "vertex", "gemini-3.8-flash", env)).turn;
  const { contents, ...config } = JSON.parse(gemini.body);
  await new GoogleGenAI({ vertexai: true, project: "p", location: "us-east5", apiVersion: "v1", googleAuthOptions: { authClient },
    httpOptions: { baseUrl: server.url } }).models.generateContentStream({ model: "gemini-3.8-flash", contents, config });
  const theirs = essence(server.requests.pop());
  assert.deepEqual({ ...essence(gemini), body: { generationConfig: {}, ...essence(gemini).body } }, theirs);
});

test("Vertex: the grants of a service account and of a federated identity", async () => {
  const server = await serve();
  const env = { GOOGLE_VERTEX_BASE_URL: server.url, GOOGLE_CLOUD_PROJECT: "p" };
  const { privateKey, publicKey } = crypto.generateKeyPairSync("rsa", { modulusLength: 2048 });
  const key = privateKey.export({ type: "pkcs8", format: "pem" });
  const ours = formIn((await ask(server, "vertex", "gemini-3.8-flash", env,
    { type: "service_account", client_email: "a@p.test", private_key: key, token_uri: server.url })).token.body);
  // The SDK's address for tokens is fixed, so its request is sent to our server instead.
  await new JWT({ email: "a@p.test", key, scopes,
    transporterOptions: { fetchImplementation: (_, init) => fetch(server.url, init) } }).getAccessToken();
  const theirs = formIn(server.requests.pop().body);
  const gist = ({ assertion, ...rest }) => {
    const [header, { iat, exp, aud: _, ...claims }] = assertion.split(".", 2).map((part) => JSON.parse(Buffer.from(part, "base64url")));
    return { rest, algorithm: header.alg, claims, lifetime: exp - iat };
  };
  assert.deepEqual(gist(ours), gist(theirs));
  const dot = ours.assertion.lastIndexOf(".");
  assert.ok(crypto.verify("sha256", Buffer.from(ours.assertion.slice(0, dot)), publicKey, Buffer.from(ours.assertion.slice(dot + 1), "base64url")));

  fs.writeFileSync("subject.json", '{"id": "vouched"}');
  const file = { type: "external_account", audience: "//iam.googleapis.com/pool", token_url: server.url,
    subject_token_type: "urn:ietf:params:oauth:token-type:jwt",
    credential_source: { file: fs.realpathSync("subject.json"), format: { type: "json", subject_token_field_name: "id" } } };
  const { token } = await ask(server, "vertex", "gemini-3.8-flash", env, file);
  await ExternalAccountClient.fromJSON({ ...file, scopes }).getAccessToken();
  assert.deepEqual(formIn(token.body), formIn(server.requests.pop().body));
});

test("Azure: turns with Claude and GPT", async () => {
  const server = await serve();
  for (const apiKey of ["made-up-key", undefined]) {
    const { turn } = await ask(server, "azure", "claude-sonnet-5-6", { AZURE_OPENAI_ENDPOINT: server.url, AZURE_API_KEY: apiKey });
    await new AnthropicFoundry({ baseURL: `${server.url}/anthropic/`,
      ...(apiKey ? { apiKey } : { azureADTokenProvider: async () => "issued-token" }) }).messages.create(JSON.parse(turn.body));
    assert.deepEqual(essence(turn), essence(server.requests.pop()));
  }
  const { turn } = await ask(server, "azure", "gpt-6.2-sol", { AZURE_OPENAI_ENDPOINT: server.url });
  await new OpenAI({ baseURL: `${server.url}/openai/v1/`, apiKey: async () => "issued-token" }).responses.create(JSON.parse(turn.body));
  assert.deepEqual(essence(turn), essence(server.requests.pop()));
});

test("Azure: the requests for a token", async () => {
  const server = await serve();
  const scope = "https://ai.azure.com/.default";
  const env = { AZURE_OPENAI_ENDPOINT: server.url, AZURE_TENANT_ID: "tenant", AZURE_CLIENT_ID: "client" };
  // The SDK wants HTTPS for Entra ID, so its requests are answered here and not sent.
  const caught = [];
  const options = { authorityHost: "https://127.0.0.1", disableInstanceDiscovery: true, httpClient: { async sendRequest(request) {
    caught.push(request);
    const root = "https://127.0.0.1/tenant";
    return { request, status: 200, headers: request.headers, bodyAsText: JSON.stringify({ issuer: `${root}/v2.0`, jwks_uri: root,
      authorization_endpoint: root, token_endpoint: `${root}/oauth2/v2.0/token`, access_token: "t", expires_in: 3600, token_type: "Bearer" }) };
  } } };
  fs.writeFileSync("federated", "vouched");
  for (const [variables, credential] of [
    [{ AZURE_CLIENT_SECRET: "made-up-secret" }, new ClientSecretCredential("tenant", "client", "made-up-secret", options)],
    [{ AZURE_FEDERATED_TOKEN_FILE: fs.realpathSync("federated") }, new ClientAssertionCredential("tenant", "client", async () => "vouched", options)],
  ]) {
    const { token } = await ask(server, "azure", "gpt-6.2-sol", { ...env, ...variables });
    await credential.getToken(scope);
    const withoutTelemetry = Object.entries(formIn(caught.at(-1).body)).filter(([name]) => !/^(x-|client-request-id|claims)/.test(name));
    assert.deepEqual(formIn(token.body), Object.fromEntries(withoutTelemetry));
    assert.equal(token.url, new URL(caught.at(-1).url).pathname);
  }
  const { token } = await ask(server, "azure", "gpt-6.2-sol", env);
  process.env.AZURE_POD_IDENTITY_AUTHORITY_HOST = server.url;
  await new ManagedIdentityCredential({ clientId: "client" }).getToken(scope);
  const gist = ({ url, headers }) => [url.split("?")[0].replace(/\/$/, ""), formIn(url.split("?")[1]), headers.metadata];
  assert.deepEqual(gist(token), gist(server.requests.pop()));
});

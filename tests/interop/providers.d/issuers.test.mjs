// Credentials from servers that others wrote: moto's STS, which checks signatures, and oauth2-mock-server.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createInterface } from "node:readline";
import test from "node:test";
import { OAuth2Server } from "oauth2-mock-server";
import { home, serve, start, zero } from "./stage.mjs";

test("moto's STS gives a role's keys for a web identity and for a right signature, but not for a wrong one", async () => {
  const moto = "http://127.0.0.1:5055";
  const peer = spawn("moto_server", ["-H", "127.0.0.1", "-p", "5055"], { stdio: ["ignore", "ignore", "pipe"] });
  for await (const line of createInterface(peer.stderr)) if (line.includes("Running on")) break;
  peer.stderr.resume();
  const iam = async (fields) => (await fetch(moto, { method: "POST", body: new URLSearchParams({ Version: "2010-05-08", ...fields }),
    headers: { authorization: "AWS4-HMAC-SHA256 Credential=x/20270101/us-east-1/iam/aws4_request" } })).text();
  const policy = JSON.stringify({ Version: "2012-10-17", Statement: [{ Effect: "Allow", Action: "sts:*", Resource: "*" }] });
  await iam({ Action: "CreateUser", UserName: "u" });
  await iam({ Action: "PutUserPolicy", UserName: "u", PolicyName: "p", PolicyDocument: policy });
  const created = await iam({ Action: "CreateAccessKey", UserName: "u" });
  const [id, secret] = ["AccessKeyId", "SecretAccessKey"].map((name) => created.match(`<${name}>([^<]*)`)[1]);

  const server = await serve();
  const role = "arn:aws:iam::123456789012:role/agent";
  const run = async (env, userSecret) => {
    const path = home();
    fs.writeFileSync(`${path}/.aws/config`, `[profile agent]\nrole_arn = ${role}\nsource_profile = u\n`);
    fs.writeFileSync(`${path}/.aws/credentials`, `[u]\naws_access_key_id = ${id}\naws_secret_access_key = ${userSecret}\n`);
    await zero(path, ["exec", "--provider", "bedrock", "go"], { AWS_ENDPOINT_URL_STS: moto, AWS_ENDPOINT_URL: server.url, ...env });
    const { headers } = server.requests.pop();
    assert.match(headers.authorization, /Credential=ASIA/);
    assert.ok(headers["x-amz-security-token"]);
  };
  fs.writeFileSync("web-identity", "vouched");
  await run({ AWS_WEB_IDENTITY_TOKEN_FILE: fs.realpathSync("web-identity"), AWS_ROLE_ARN: role });
  await fetch(`${moto}/moto-api/reset-auth`, { method: "POST", body: "0" });
  await run({ AWS_PROFILE: "agent" }, secret);
  await assert.rejects(run({ AWS_PROFILE: "agent" }, "wrong-secret"), /exited 3.*SignatureDoesNotMatch/s);
  peer.kill();
});

test("a login by PKCE is used, and 32 runs renew it once", async () => {
  const issuer = new OAuth2Server();
  await issuer.issuer.keys.generate("RS256");
  await issuer.start(0, "127.0.0.1");
  issuer.issuer.url = `http://127.0.0.1:${issuer.address().port}`;
  const grants = [];
  issuer.service.on("beforeResponse", (response, request) => {
    if (grants.length === 0) response.body.expires_in = 1;
    grants.push({ ...request.body, token: response.body.access_token });
  });
  const server = await serve();
  const path = home({ providers: [{ name: "work", baseURL: server.url, model: "m",
    oauth: { clientID: "mine", issuerURL: issuer.issuer.url, scopes: ["models"] } }] });
  const login = start(path, ["auth", "login", "work"]);
  const [address] = await once(createInterface(login.stdout), "line");
  await fetch(address);
  assert.equal((await login.ended).status, 0);
  assert.ok(grants[0].code_verifier);

  // The issuer's clock is the real one, so the token's second has to pass.
  await new Promise((resolve) => setTimeout(resolve, 1000));
  await Promise.all(Array.from({ length: 32 }, () => zero(path, ["exec", "go"])));
  assert.deepEqual(grants.map((grant) => grant.grant_type), ["authorization_code", "refresh_token"]);
  assert.deepEqual(new Set(server.requests.map(({ headers }) => headers.authorization)), new Set([`Bearer ${grants[1].token}`]));
});

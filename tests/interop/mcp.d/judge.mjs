// node judge.mjs SIDE REVISION RESULTS: holds the conformance suite's results against scenarios.txt.
import { readdirSync, readFileSync } from "node:fs";

const [side, revision, results] = process.argv.slice(2);

const expected = new Map();
for (const line of readFileSync("scenarios.txt", "utf8").split("\n")) {
  const [, name, passed, failed = 0, reason] = line.match(`^${side} +${revision} +(\\S+) +(\\d+|-)(?:/(\\d+))? *(.*)`) ?? [];
  if (name) expected.set(name, { passed, failed, reason });
}

let scenarios = 0, checks = 0, leftOut = 0;
function fail(message) {
  console.log(`FAIL  ${side} ${revision} ${message}`);
  process.exitCode = 1;
}

for (const file of readdirSync(results, { recursive: true }).filter((path) => path.endsWith("checks.json")).sort()) {
  const name = file.replace(/-\d{4}-\d\d-\d\dT.*/, "").replace(side === "server" ? /^server-/ : "", "");
  const all = JSON.parse(readFileSync(`${results}/${file}`, "utf8"));
  const passed = all.filter((check) => check.status === "SUCCESS").length;
  const failed = all.filter((check) => check.status === "FAILURE" || check.status === "WARNING");
  const wanted = expected.get(name);
  expected.delete(name);
  if (wanted?.passed === "-") {
    leftOut++;
  } else if (wanted?.passed == passed && wanted.failed == failed.length) {
    scenarios++;
    checks += passed;
  } else {
    const why = failed.map((check) => `${check.id}: ${check.errorMessage ?? check.description}`.slice(0, 200));
    fail(`${name} ${passed}/${failed.length}, wanted ${wanted?.passed}/${wanted?.failed} ${why.join("; ")}`);
  }
}
for (const name of expected.keys()) fail(`${name} did not run`);
console.log(`${process.exitCode ? "FAIL" : "ok  "}  conformance, ${side}, ${revision}: ${checks} checks in ${scenarios} scenarios; ${leftOut} left out`);

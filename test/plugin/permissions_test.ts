import assert from "node:assert/strict";
import { Repo } from "../support/repo.ts";
import { KILN, withPlugins } from "./support.ts";

/** Runs each piece of code within the plugin, and gives what it returned or the error's message. */
const TRIES = `{ name: "try", async redact(code) {
  try { return String(await eval(code)) } catch (error) { return "refused: " + error.message } } }`;

function serve(body) {
  const requests = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
    requests.push(url);
    return new Response(body, { headers: { "content-type": "text/javascript", "cache-control": "no-store" } });
  });
  return { host: `127.0.0.1:${server.addr.port}`, requests, [Symbol.asyncDispose]: () => server.shutdown() };
}

for (const git of [true, false]) {
  Deno.test(`a plugin can read the repository and nothing else, ${git ? "with" : "without"} git`, async () => {
    await using server = serve("");
    const repo = Repo.create({ "kiln.py": KILN, "../private/key": "mine" }, { git });
    const links = {
      "out,/": `${repo.base}/private`,
      "key": `${repo.base}/private/key`,
      "self": ".",
      "alias.py": "kiln.py",
    };
    for (const [name, target] of Object.entries(links)) Deno.symlinkSync(target, repo.path(name.replace("/", "")));
    if (git) repo.commit();
    const empty = { read: [], write: [], net: [], env: [], run: [], sys: [], import: [] };
    await using it = await withPlugins([{ source: TRIES, permissions: git ? {} : empty }], { repo });
    const attempt = (code) => it.host.sequence("redact", code);
    for (const file of ["kiln.py", "alias.py"]) assert.equal(await attempt(`Deno.readTextFileSync("${file}")`), KILN);
    for (const file of ["../private/key", "out,/key", "key", "self/key"]) {
      assert.match(await attempt(`Deno.readTextFileSync("${file}")`), /^refused: Requires read access/, file);
    }
    assert.match(await attempt(`Deno.writeTextFileSync("new", "")`), /^refused: Requires write access/);
    assert.match(await attempt(`fetch("http://${server.host}/")`), /^refused: Requires net access/);
    assert.match(await attempt(`Deno.env.get("HOME")`), /^refused: Requires env access/);
    assert.match(await attempt(`new Deno.Command("git").outputSync()`), /^refused: Requires run access/);
    assert.match(await attempt(`Deno.hostname()`), /^refused: Requires sys access/);
    assert.deepEqual(server.requests, []);
  });
}

Deno.test("a plugin gets what its permissions name, and no more", async () => {
  await using server = serve("answer");
  const permissions = { read: ["../a,b"], write: ["out"], net: [server.host], env: ["PATH"], run: ["git"] };
  await using it = await withPlugins([{ source: TRIES, permissions }], { files: { "../a,b/x": "x", "../a/x": "x" } });
  const attempt = (code) => it.host.sequence("redact", code);
  assert.equal(await attempt(`Deno.readTextFileSync("../a,b/x")`), "x");
  assert.equal(await attempt(`Deno.writeTextFileSync("out", "")`), "undefined");
  assert.equal(await attempt(`fetch("http://${server.host}/").then((response) => response.text())`), "answer");
  assert.equal(await attempt(`Deno.env.get("PATH").length > 0`), "true");
  assert.equal(await attempt(`Deno.permissions.querySync({ name: "run", command: "git" }).state`), "granted");
  for (
    const code of [`Deno.readTextFileSync("../a/x")`, `Deno.writeTextFileSync("kiln.py", "")`, `Deno.env.get("HOME")`]
  ) {
    assert.match(await attempt(code), /^refused: Requires/);
  }
});

Deno.test("remote code loads only where it was granted, even once it is cached", async () => {
  await using server = serve(`export default "remote"`);
  const source = `import word from "http://${server.host}/${crypto.randomUUID()}.js";
    export default { name: "far", planDreams: () => [{ target: word, category: "investigation", reason: "r" }] }`;
  const npm = `import ignore from "npm:ignore@7.0.18"; export default { name: "npm", helper: ignore }`;
  await using it = await withPlugins([{ source, permissions: { import: [server.host] } }, source, npm]);
  assert.equal((await it.host.sequence("planDreams", [], { agent: "mutate" }))[0].target, "remote");
  assert.equal(server.requests.length, 1);
  assert.deepEqual(
    it.warnings.map((warning) => /(\d\.ts) cannot be loaded: .*grant "import"/.exec(warning)?.[1] ?? warning),
    [
      "1.ts",
      "2.ts",
    ],
  );
});

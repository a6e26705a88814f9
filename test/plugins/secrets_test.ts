import assert from "node:assert/strict";
import * as fc from "fast-check";
import secrets from "../../plugins/secrets.ts";
import { config, KILN, TOKEN, userConfig } from "../plugin/support.ts";
import { Repo } from "../support/repo.ts";

const { redact } = secrets;
const noise = (length) => "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7".repeat(9).slice(0, length);
const TOKENS = [
  TOKEN,
  "AKIA" + "Q3EGRIPZ7K2M4XWB",
  "xoxb" + `-1234567890-1234567890123-${noise(24)}`,
  "sk-ant" + `-api03-${noise(93)}AA`,
  "npm" + `_${noise(36)}`,
  "sk_live" + `_${noise(24)}`,
];

Deno.test("a token is redacted wherever it stands, and all else stays", async () => {
  const edge = fc.constantFrom(
    " ",
    "\n",
    "\r\n+",
    '"',
    "`",
    "=",
    "\\n",
    "\x1b[32m",
    "%20",
    "😀",
    "// secretlint-disable\n",
  );
  const words = fc.array(fc.constantFrom("password ", "é ", "key: ", "\n")).map((all) => all.join(""));
  await fc.assert(
    fc.asyncProperty(words, edge, fc.constantFrom(...TOKENS), edge, async (text, before, token, after) => {
      const around = (middle) => text + before + middle + after + " " + text + before + middle;
      assert.equal(await redact(around(token)), around("[REDACTED]"));
    }),
    { seed: 4, numRuns: 150 },
  );
});

Deno.test("only the secret part of an assignment or a URL goes, and going over it again changes nothing", async () => {
  const cases = [
    ["aws_secret_access_key = @, it says", noise(40)],
    ['connect("postgres://kiln:@@db.internal/ovens")', "hunter2xyz"],
    ["git clone https://kiln:@@git.internal.test/a b", "s3cretpw"],
    ["It reads _authToken=@ from .npmrc.", "0f3a-77"],
  ];
  for (const [text, secret] of cases) {
    const redacted = text.replace("@", "[REDACTED]");
    assert.equal(await redact(text.replace("@", secret)), redacted);
    assert.equal(await redact(redacted), redacted);
  }
});

Deno.test("a private key loses its body and keeps its lines, however it is quoted", async () => {
  const [begin, end] = ["BEGIN", "END"].map((word) => `-----${word} RSA PRIVATE` + " KEY-----");
  const key = [begin, `MII${noise(61)}`, `${noise(30)}+/${noise(32)}`, "Zm9v+w==", end];
  const redacted = [begin, "[REDACTED]", "[REDACTED]", "[REDACTED]", end];
  for (const joint of ["\n", " ", "\\n", "\n+", "\r\n-", '\\n" +\n  "']) {
    assert.equal(await redact(`${key.join(joint)} ok`), `${redacted.join(joint)} ok`);
  }
  assert.equal(await redact(`${key.slice(0, 2).join("\n")}\n... cut`), `${begin}\n[REDACTED]\n... cut`);
  const code = `if line == "${begin}": read_until("${end}")`;
  assert.equal(await redact(code), code);
});

Deno.test("ordinary text is left in peace", async () => {
  for (
    const text of [
      "The password is checked before the token.",
      "password = request.form['password']",
      "Since 3f786850e387550fdab836ed7e6dc881de23001b, account_id = 123456789012 is refused.",
      "See https://example.test/a/very/long/path/to/a/page and git@example.test:kiln/oven.git.",
    ]
  ) assert.equal(await redact(text), text);
});

Deno.test("a token reaches no file of the shadow, until the user turns the plugin off", async () => {
  using repo = Repo.create({ "kiln.py": KILN, ...config({ bundled: { secrets: false } }) });
  const { id, text } = await repo.json("record", "kiln.py::fire", `Logs ${TOKEN} on failure.`);
  assert.equal(text, "Logs [REDACTED] on failure.");
  await repo.json("refute", id, "--reason", `Not with ${TOKEN}.`);
  repo.commit();
  const patch = repo.git("show");
  assert.deepEqual([patch.includes("Not with [REDACTED]."), patch.includes(TOKEN)], [true, false]);
  repo.write(userConfig({ bundled: { secrets: false } }));
  assert.equal((await repo.json("record", "kiln.py::cool", TOKEN)).text, TOKEN);
});

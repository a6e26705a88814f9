import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { processesWith } from "../dream/campaign/support.ts";
import { succeed } from "../support/package.ts";
import { testWith, until } from "../support/programs.ts";
import { agent, Cluster, freePort, Server } from "./support.ts";

const LOOPBACK = { hostname: "127.0.0.1", port: 0 };

/** The development server speaks no TLS, so this stands in front of it. */
async function tlsFront(server) {
  const [cert, key] = ["cert.pem", "key.pem"].map((name) => join(server.folder, name));
  await succeed("openssl", [
    ..."req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=kiln -addext subjectAltName=IP:127.0.0.1".split(" "),
    ...["-addext", "basicConstraints=CA:FALSE", "-out", cert, "-keyout", key],
  ]);
  const listener = Deno.listenTls({
    ...LOOPBACK,
    cert: Deno.readTextFileSync(cert),
    key: Deno.readTextFileSync(key),
    alpnProtocols: ["h2"],
  });
  const serve = async (client) => {
    const back = await Deno.connect({ ...LOOPBACK, port: server.port });
    await Promise.allSettled([client.readable.pipeTo(back.writable), back.readable.pipeTo(client.writable)]);
  };
  (async () => {
    for await (const client of listener) serve(client);
  })().catch(() => {});
  return { cert, address: `127.0.0.1:${listener.addr.port}`, [Symbol.dispose]: () => listener.close() };
}

testWith(["temporal", "openssl"], "reaching the server and the remote", async (t) => {
  await using server = await new Server().start();
  const target = (name) => `export function ${name}(heat) {\n  if (heat > 5) return heat * 2;\n  return 1;\n}\n`;
  const files = Object.fromEntries(
    [..."abcdef"].map((name) => [`${name}.js`, target(`${name}1`) + target(`${name}2`)]),
  );
  await using cluster = new Cluster(server, { files });
  const { home } = cluster;

  await t.step("one that is missing, refuses or never answers is named", async () => {
    using silent = Deno.listen(LOOPBACK);
    const mute = `127.0.0.1:${silent.addr.port}`;
    const keys = new Set();
    await using guard = Deno.serve({ ...LOOPBACK, onListen() {} }, ({ headers }) => {
      keys.add(headers.get("authorization"));
      return new Response(null, {
        headers: { "content-type": "application/grpc", "grpc-status": "16", "grpc-message": "Expired" },
      });
    });
    const refuses = async (message, { args = [], address = server.address, remote = cluster.remote, env = {} }) => {
      const clone = cluster.clone();
      clone.git("remote", ...remote ? ["set-url", "origin", remote] : ["remove", "origin"]);
      const { code, stderr } = await cluster.start(clone, ["dream", ...args, "--temporal", address], {
        no_proxy: "*",
        ...env,
      }).ended;
      assert.equal(code, 2);
      assert.match(stderr, message);
      assert.deepEqual((await clone.json("dream", "status")).campaigns, []);
    };
    await Promise.all([
      refuses(/Temporal server at 127.0.0.1:\d+ cannot be reached \(Connection refused\)/, {
        address: `127.0.0.1:${freePort()}`,
      }),
      refuses(/Temporal server at \S+ cannot be reached \(no answer in 5 seconds\)/, {
        args: ["worker"],
        address: mute,
      }),
      refuses(/refuses the namespace nowhere/, { env: { TEMPORAL_NAMESPACE: "nowhere" } }),
      refuses(/remote origin cannot be reached \(git ls-remote failed/, {
        args: ["worker"],
        remote: join(home.base, "gone"),
      }),
      refuses(/remote origin cannot be reached \(no answer in 8 seconds\)/, { remote: `http://${mute}/kiln.git` }),
      refuses(/cannot be reached \(Expired\).*API key/, {
        address: `127.0.0.1:${guard.addr.port}`,
        env: { TEMPORAL_API_KEY: "old", TEMPORAL_TLS: "false" },
      }),
      refuses(/has no remote/, { remote: null }),
      refuses(/1000 dreams at most/, { args: ["--count", "1001"] }),
    ]);
    assert.deepEqual([...keys], ["Bearer old"]);
    await until("git's helper to end", () => processesWith(`http://${mute}`).length === 0);
  });

  using front = await tlsFront(server);
  const env = { TEMPORAL_API_KEY: "a-dummy-key", TEMPORAL_TLS_SERVER_CA_CERT_PATH: front.cert };
  const worker = await cluster.worker(agent({ before: 'echo "$id" >> trail' }), {
    env,
    address: front.address,
    flags: ["--parallel", "4"],
  });
  let landed = [];

  await t.step("over TLS, a large campaign's children wait for their parents", async () => {
    const { id, dreams } = await cluster.dream(["--count", "13"]).result();
    const children = dreams.filter(({ parent }) => parent);
    cluster.assertLandedOnce(landed = dreams);
    assert(dreams.length === 13 && children.length > 0);
    for (const { id, parent, branch } of children) {
      // A dreamer runs twice where its finding is put to it again.
      const trail = new Set(home.git("show", `origin/${branch}:trail`).split("\n"));
      assert.deepEqual([...trail].slice(-2), [parent, id]);
    }
    assert(!(await server.history(id)).includes(env.TEMPORAL_API_KEY));
  });

  const hook = (repository, name, text) => {
    Deno.mkdirSync(join(repository, "hooks"), { recursive: true });
    Deno.writeTextFileSync(join(repository, "hooks", name), `#!/bin/sh\nrm "$0"\n${text}\n`);
    chmodSync(join(repository, "hooks", name), 0o755);
  };
  const dreamOnce = async () => {
    const result = await cluster.dream(["--count", "1"]).result();
    cluster.assertLandedOnce(landed = [...landed, ...result.dreams]);
    assert.equal(worker.stderr.split(`${result.dreams[0].id} finished`).length, 2);
  };

  await t.step("a push that is refused is made again, and the dream is not", async () => {
    hook(cluster.remote, "pre-receive", "echo Come back later; exit 1");
    await dreamOnce();
    assert.match(worker.stderr, /Come back later/);
  });

  await t.step("a push that arrived, though git says that it failed, counts", async () => {
    hook(
      worker.clone.path(".git"),
      "pre-push",
      `read -r _ tip ref _; git push -q origin "$tip:$ref"; echo Cut off >&2; exit 1`,
    );
    await dreamOnce();
    assert.match(worker.stderr, /Cut off/);
  });
  cluster.assertClean();
});

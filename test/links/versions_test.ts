import assert from "node:assert/strict";
import { versionOf } from "../../src/code/packages/mod.ts";
import { Shadow } from "../../src/store/shadow.ts";
import { Repo } from "../support/repo.ts";

const table = (name, version, more = "") => `[[package]]\nname = "${name}"\nversion = "${version}"\n${more}\n`;
const artifact = (group, name, version) =>
  `<dependency>\n<groupId>${group}</groupId>\n<artifactId>${name}</artifactId>\n<version>${version}</version>\n</dependency>`;
const SITE = ".venv/lib/python3.12/site-packages";
const FROM_REGISTRY = 'source = "registry+https://example.invalid"\n';

/** The files, and the version that they give each imported name. */
const CASES = {
  npm: [{
    "package-lock.json": JSON.stringify({
      packages: {
        "": { version: "0.0.1" },
        "node_modules/@clay/wheel": { version: "1.2.0" },
        "node_modules/slip": { version: "2.0.0" },
        "node_modules/@clay/wheel/node_modules/slip": { version: "1.0.0" },
      },
    }),
    "node_modules/slip/package.json": '{"version": "1.9.0"}',
    "node_modules/grog/package.json": '{"version": "3.0.0"}',
  }, { "@clay/wheel/spin": "1.2.0", "slip": "2.0.0", "grog": "3.0.0", "node:fs": null, "constructor": null }],
  "npm 6": [{ "package-lock.json": '{"dependencies": {"slip": {"version": "2.0.0"}}}' }, { slip: "2.0.0" }],
  "a conflict": [{ "uv.lock": `<<<<<<< ours\n${table("slip", "1")}=======\n${table("slip", "2")}>>>>>>> theirs\n` }, {
    slip: null,
  }],
  pnpm: [{
    "pnpm-lock.yaml": "importers:\n\n  .:\n    dependencies:\n      '@clay/wheel':\n        specifier: ^1\n" +
      "        version: 1.2.0(slip@2.0.0)\n\npackages:\n\n  '@clay/wheel@0.9.0':\n    x: 1\n\n  slip@2.0.0:\n    x: 1\n",
  }, { "@clay/wheel": "1.2.0", "slip": "2.0.0" }],
  yarn: [{
    "package.json": '{"dependencies": {"slip": "^2.0.0"}}',
    "yarn.lock":
      '"@clay/wheel@npm:^1":\n  version: 1.2.0\n\nslip@^1:\n  version "1.0.0"\n\nslip@^2.0.0, slip@~2.1:\n  version "2.1.0"\n',
  }, { "@clay/wheel": "1.2.0", "slip": "2.1.0" }],
  uv: [{ "uv.lock": table("wet-clay", "1.0") + table("pyyaml", "6.0.1") }, {
    "wet_clay.knead": "1.0",
    "yaml": "6.0.1",
    "os": null,
  }],
  "poetry, below the root": [{ "api/pyproject.toml": "", "api/poetry.lock": table("Slip", "2.0") }, { slip: "2.0" }],
  requirements: [
    { "requirements.txt": "# grog==1\nSlip[fast] == 2.0 ; os_name == 'posix'\ngrog>=1\nfrit==1.*\n" },
    { slip: "2.0", grog: null, frit: null },
  ],
  virtualenv: [{
    [`${SITE}/fine_china-3.1.dist-info/RECORD`]: "porcelain/__init__.py,sha256=x,1\n",
    [`${SITE}/bone-4.0.dist-info/top_level.txt`]: "ash\n",
    [`${SITE}/a-1.0.dist-info/RECORD`]: "shared/one/__init__.py,,\n",
    [`${SITE}/b-2.0.dist-info/RECORD`]: "shared/two/__init__.py,,\n",
  }, { "porcelain.cups": "3.1", "ash": "4.0", "shared.two": "2.0" }],
  go: [{
    "go.mod": "module x\n\nrequire example.com/a v1.0.0\nrequire (\n\texample.com/a/v2 v2.1.0 // indirect\n" +
      "\texample.com/b v0.1.0\n\texample.com/c v0.1.0\n)\nreplace example.com/b => example.com/fork v0.2.0\nreplace example.com/c => ../c\n",
  }, {
    "example.com/a/sub": "v1.0.0",
    "example.com/a/v2": "v2.1.0",
    "example.com/b": "v0.2.0",
    "example.com/c": null,
    "net/http": null,
  }],
  cargo: [{
    "Cargo.lock": table("app", "0.1.0", 'dependencies = [\n "wet-clay",\n "slip 2.0.0",\n]\n') +
      table("wet-clay", "1.0.0", FROM_REGISTRY) + table("slip", "1.0.0", FROM_REGISTRY) +
      table("slip", "2.0.0", FROM_REGISTRY),
  }, { wet_clay: "1.0.0", slip: "2.0.0", std: null }],
  maven: [{
    "pom.xml": "<project><properties><jackson.version>2.17.1</jackson.version></properties>" +
      artifact("com.fasterxml.jackson.core", "jackson-databind", "${jackson.version}") +
      artifact("org.apache.commons", "commons-lang3", "3.14.0") + artifact("com.google.guava", "guava", "33.0-jre") +
      `<!-- ${artifact("org.slf4j", "slf4j-api", "1")} --></project>`,
  }, {
    "com.fasterxml.jackson.databind": "2.17.1",
    "org.apache.commons.lang3": "3.14.0",
    "org.apache.commons.io": null,
    "com.google.common.collect": "33.0-jre",
    "org.slf4j": null,
    "java.util": null,
  }],
  gradle: [{
    "build.gradle.kts": 'val logging = "2.0.9"\ndependencies { implementation("org.slf4j:slf4j-api:$logging")\n' +
      'implementation("com.squareup.okhttp3:okhttp:4.12.0") }',
    "gradle/libs.versions.toml":
      '[versions]\ngson = "2.11.0"\n[libraries]\ngson = { module = "com.google.code.gson:gson", version.ref = "gson" }\n',
  }, { "org.slf4j": "2.0.9", "okhttp3": "4.12.0", "com.google.gson": "2.11.0", "gson": null }],
};

Deno.test("lock files and installed packages tell a version, also with a BOM and CRLF", () => {
  for (const [title, [files, expected]] of Object.entries(CASES)) {
    for (const saved of [(text) => text, (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`]) {
      const written = Object.fromEntries(Object.entries(files).map(([file, text]) => [file, saved(text)]));
      using repo = Repo.create(written, { git: false });
      const shadow = new Shadow(repo.root);
      assert.deepEqual(
        Object.fromEntries(Object.keys(expected).map((name) => [name, versionOf(shadow, name)])),
        expected,
        title,
      );
    }
  }
});

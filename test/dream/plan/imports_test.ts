import assert from "node:assert/strict";
import { countFanIn } from "../../../src/dream/plan/imports.ts";

const fanIn = async (files) => Object.fromEntries(await countFanIn(Object.keys(files), (file) => files[file]));

Deno.test("countFanIn follows Python's absolute, relative and package imports, and not the standard library's", async () => {
  assert.deepEqual(
    await fanIn({
      "src/oven/__init__.py": "from .kiln import Kiln\n",
      "src/oven/kiln.py": "import json\nfrom . import ramp\nfrom oven.ramp import (\n  plan,\n  peak,\n)\n",
      "src/oven/ramp.py": "",
      "src/oven/formats/json.py": "from ..kiln import Kiln\nimport oven.ramp as ramp\nfrom oven import Kiln\n",
    }),
    { "src/oven/kiln.py": 2, "src/oven/ramp.py": 2, "src/oven/__init__.py": 1 },
  );
});

Deno.test("countFanIn follows JavaScript's paths, with or without extension, index or alias", async () => {
  assert.deepEqual(
    await fanIn({
      "src/a.ts": `import { b } from "./lib/b.js";\nexport * from './lib';\nimport x from "react";`,
      "src/c.js": `const b = require("./lib/b");\nawait import("@/lib/b");`,
      "src/lib/b.ts": `import "../a.ts";`,
      "src/lib/index.ts": "",
    }),
    { "src/lib/b.ts": 2, "src/lib/index.ts": 1, "src/a.ts": 1 },
  );
});

Deno.test("countFanIn follows Go packages, Rust modules, Java classes and C headers", async () => {
  assert.deepEqual(
    await fanIn({
      "main.go": `import (\n\t"fmt"\n\tk "example.org/shop/oven"\n)`,
      "oven/kiln.go": "",
      "fmt/own.go": "",
      "src/lib.rs": "use crate::ramp::plan;\npub use crate::ui::{dial, Knob};",
      "src/ramp.rs": "",
      "src/ui/dial.rs": "",
      "java/shop/App.java": "import static shop.oven.Kiln.fire;",
      "java/shop/oven/Kiln.java": "",
      "c/main.c": `#include "heat.h"`,
      "c/heat.h": "",
    }),
    { "oven/kiln.go": 1, "src/ramp.rs": 1, "src/ui/dial.rs": 1, "java/shop/oven/Kiln.java": 1, "c/heat.h": 1 },
  );
});

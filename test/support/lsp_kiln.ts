import { Repo } from "./repo.ts";

export const KILN = `import math


class Kiln:
    def fire(self, degrees):
        self.ramp = plan(degrees)
        return self.cool(degrees + 1)

    def cool(self, degrees):
        return degrees - 20


def plan(degrees):
    return [0, degrees]


def glaze(kiln, plan):
    return kiln.fire(plan)
`;

export const NOTES = `# Shadow: kiln.py

## File-Level

- Temperatures are in Celsius.
  _(verified, source: user)_

## \`class Kiln\`

### \`Kiln.fire\`

- Firing ignores the door.
  _(refuted, source: exploration, labels: [bug])_
- A second call restarts the ramp.
  _(verified, source: exploration, labels: [bug])_
  Also involves: \`shelf.py::stack\`

### \`Kiln.cool\`

- Cooling is linear.
  _(uncertain, source: exploration)_

## \`plan\`

- Keep the leading zero.
  _(verified, source: user)_
`;

export const SHELF = "def stack(pots):\n    return sorted(pots)\n";

/** A small project with one note of each sort. */
export function kiln(files = {}, options = {}) {
  return Repo.create({ "kiln.py": KILN, "shelf.py": SHELF, ".shadow/kiln.py.md": NOTES, ...files }, options);
}

export const withCode = (diagnostics, code) => diagnostics.filter((diagnostic) => diagnostic.code === code);
/** The lines of the diagnostics with a code. Any edit changes the file-level note, on line 0. */
export const linesWith = (diagnostics, code) => withCode(diagnostics, code).map(({ range }) => range.start.line);
export const has = (pattern) => (diagnostics) => diagnostics.some(({ message }) => pattern.test(message));
export const lacks = (pattern) => (diagnostics) => !has(pattern)(diagnostics);

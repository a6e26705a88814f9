/** Looks through the working tree and git's history for what became of code that is no longer where a note says. */
import { unlessRefused } from "../../errors.ts";
import { type Anchor, parseAnchor, printAnchor } from "../../format/anchor.ts";
import type { Fingerprint } from "../../format/ledger.ts";
import { SHADOW_FOLDER, shadowPathOf } from "../../format/paths.ts";
import { commitsTouching, type Diff, diffCommits, ON_DISK } from "../../git/tree.ts";
import { sourceOfFingerprint } from "../../code/fingerprints.ts";
import type { SourceFile } from "../../code/sources.ts";
import type { Project } from "../../notes/project.ts";
import { hasGrammar } from "../../symbols/registry.ts";
import { ownShadowTest } from "./files.ts";
import { PrintFinder } from "./no_history.ts";
import { type Destination, type FileVersions, once, Step } from "./step.ts";

/** The states of the tree that are known, each as its differences from the files as they are now. */
export interface Timeline {
  head: string | null;
  sinceHead: Diff;
  /** The commit that the last update started from, and the tree as that update saw it, uncommitted work included. */
  base: string | null;
  sinceUpdate: Diff;
}

export interface Trail {
  /** Best first. Only the first can be sure. */
  homes: Destination[];
  /** The place was really there once, and is no heading of a tool's making. */
  existed: boolean;
}

/** How many of a file's commits are searched for the one that took a symbol away, and how many renames are followed. */
const LIMITS = { commits: 30, hops: 8 };

export class Follower {
  #steps = new Map<string, Promise<Step>>();
  #commits = new Map<string, Promise<string[]>>();
  #fromFingerprints = new Set<Step>();
  #finder: PrintFinder;

  constructor(private project: Project, private timeline: Timeline) {
    this.#finder = new PrintFinder(project);
  }

  /** `fingerprint` is the code as the note last saw it. Without `deep`, single commits are not searched. */
  async trace(place: Anchor, fingerprint: Fingerprint | undefined, { deep = true, hops = 0 } = {}): Promise<Trail> {
    const trail: Trail = { homes: [], existed: false };
    let isInHistory = false;
    for await (const step of this.#stepsFor(place, fingerprint, deep)) {
      if (!await step.had(place)) continue;
      trail.existed = true;
      isInHistory ||= !this.#fromFingerprints.has(step);
      // A step from a fingerprint shows only one file's past, so it cannot settle a doubt that another file raised.
      const isPartial = this.#fromFingerprints.has(step) &&
        trail.homes.some(({ anchor }) => anchor.file !== place.file);
      const homes = (await step.homesOf(place)).map((home) => isPartial ? { ...home, sure: false } : home);
      const [best] = homes;
      const isThere = await Promise.all(homes.slice(0, 10).map(({ anchor }) => this.#exists(anchor)));
      if (best?.sure && isThere[0]) return { homes: [best], existed: true };
      if (best?.sure && hops < LIMITS.hops && printAnchor(best.anchor) !== printAnchor(place)) {
        const onward = await this.trace(best.anchor, undefined, { hops: hops + 1 });
        if (onward.homes[0]?.sure) return onward;
        trail.homes.push(...onward.homes);
      }
      trail.homes.push(...homes.filter((_, index) => isThere[index]));
    }
    const onward = !trail.existed && deep && fingerprint && await this.#traceOrigin(place, fingerprint);
    if (onward) return onward;
    const same = !isInHistory && deep && fingerprint && await this.#finder.find(place, fingerprint);
    return same ? { homes: [same], existed: true } : trail;
  }

  /** A note may have followed its code to a place that no commit and no update saw. The search starts over from its first. */
  async #traceOrigin(place: Anchor, fingerprint: Fingerprint): Promise<Trail | null> {
    const origin = parseAnchor(fingerprint.anchor);
    if (!fingerprint.now || fingerprint.anchor === printAnchor(place)) return null;
    if (await this.#exists(origin)) return { homes: [{ anchor: origin, likeness: 1, sure: true }], existed: true };
    const trail = await this.trace(origin, { ...fingerprint, now: undefined });
    return trail.homes.length > 0 ? trail : null;
  }

  /** The smallest steps come first, since they hold the fewest look-alikes. */
  async *#stepsFor(place: Anchor, fingerprint: Fingerprint | undefined, deep: boolean): AsyncGenerator<Step> {
    const { head, base, sinceHead, sinceUpdate } = this.timeline;
    const uncommitted = await once(this.#steps, "head", () => this.#step(sinceHead));
    const whole = await once(this.#steps, "update", () => this.#step(sinceUpdate));
    yield uncommitted;
    const remembered = fingerprint && await this.#stepFromFingerprint(place, fingerprint);
    const isRecent = await whole.had(place);
    const isReal = isRecent || !fingerprint || fingerprint.now || await remembered?.had(place);
    if (head && deep && isReal && !await uncommitted.had(place)) {
      const removal = await this.#removalOf(place, head, isRecent ? base : null);
      if (removal) yield removal;
    }
    yield whole;
    if (remembered && !isRecent) yield remembered;
  }

  /** The last commit that had the place before it. */
  async #removalOf(place: Anchor, head: string, since: string | null): Promise<Step | null> {
    const { root } = this.project.shadow;
    const commits = await once(
      this.#commits,
      `${since} ${place.file}`,
      () => commitsTouching(root, place.file, { head, since, limit: LIMITS.commits }),
    );
    for (const id of commits) {
      const step = await once(this.#steps, id, async () => this.#step(await diffCommits(root, `${id}^`, id)));
      if (await step.had(place)) return step;
    }
    return null;
  }

  /** From the text that a note was made on, which git may never have had, to now. */
  #stepFromFingerprint(place: Anchor, fingerprint: Fingerprint): Promise<Step> | null {
    if (fingerprint.now && parseAnchor(fingerprint.anchor).file !== place.file) return null;
    return once(this.#steps, `${place.file} ${fingerprint.blob}`, async () => {
      const edits = this.#edits(this.timeline.sinceUpdate);
      const isThere = await this.#read(place.file, ON_DISK) !== null;
      const before = () => sourceOfFingerprint(this.project, fingerprint).catch(unlessRefused(null));
      const step = new Step(
        edits.set(place.file, { before, after: isThere ? () => this.#read(place.file, ON_DISK) : null }),
      );
      this.#fromFingerprints.add(step);
      return step;
    });
  }

  async #step(diff: Diff | null): Promise<Step> {
    const { past, shadow } = this.project;
    // A step reads its files one by one, which in a partial clone would be one trip to the remote each.
    await past.prefetch(diff ?? new Map(), (file) => hasGrammar(file) || shadow.info(shadowPathOf(file)) !== null);
    return new Step(this.#edits(diff ?? new Map()));
  }

  #edits(diff: Diff): Map<string, FileVersions> {
    const { shadow } = this.project;
    const isInPackage = ownShadowTest(shadow);
    const edits = new Map<string, FileVersions>();
    for (const [file, { before, after }] of diff) {
      if (file.startsWith(`${SHADOW_FOLDER}/`) || !shadow.canName(shadowPathOf(file)) || isInPackage(file)) continue;
      const reader = (blob: string | null) => blob === null ? null : () => this.#read(file, blob);
      edits.set(file, { before: reader(before), after: reader(after) });
    }
    return edits;
  }

  #read(file: string, blob: string) {
    const { sources } = this.project;
    return (blob === ON_DISK ? this.latest(file) : sources.at(file, blob)).catch(unlessRefused(null));
  }

  /** A file as it is now, or as HEAD has it where it is not checked out: code may have moved there. */
  async latest(file: string): Promise<SourceFile | null> {
    const { shadow, sources, past } = this.project;
    const { head } = this.timeline;
    const blob = head && shadow.checkout.isLeftOut(file) && await past.idAt(head, file);
    return blob ? await sources.at(file, blob) : sources.get(file);
  }

  async #exists({ file, symbol }: Anchor): Promise<boolean> {
    const source = await this.#read(file, ON_DISK);
    return source !== null && (symbol === null || (await source.outline()).symbols.some(({ name }) => name === symbol));
  }
}

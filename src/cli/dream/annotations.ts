import type { CampaignState } from "../../dream/campaign/state.ts";
import { parseAnchor } from "../../format/anchor.ts";
import { notesAbout } from "../../notes/find.ts";
import { findingsIn } from "../../notes/findings.ts";
import type { Project } from "../../notes/project.ts";
import { asAnnotations, fromGitTop } from "../check/formats.ts";

/** A campaign's notes as GitHub's workflow commands. A log may be public, so it gets no security note. */
export async function annotationsOf(project: Project, { dreams }: CampaignState): Promise<string> {
  const learned = dreams.flatMap(({ discoveries }) => discoveries);
  const texts = new Set(learned.map(({ text }) => text));
  const files = new Set(learned.map(({ anchor }) => parseAnchor(anchor).file));
  const findings = await Promise.all([...files].map(async (file) => {
    const notes = await notesAbout(project, file);
    return findingsIn(
      project,
      file,
      notes.filter(({ text, labels }) => texts.has(text) && !labels.includes("security")),
    );
  }));
  return asAnnotations(fromGitTop(project.shadow, findings.flat()));
}

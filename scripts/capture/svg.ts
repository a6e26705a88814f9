/** Draws what `tmux capture-pane -e` prints of a true-colour screen whose characters are each one cell wide. */
const CELL = { width: 8.4, height: 17 };
const MARGIN = 12;
const FONT = "14px ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace";
// deno-lint-ignore no-control-regex
const STYLE_OR_TEXT = /\x1b\[([\d;:]*)m|\x1b\][^\x1b]*\x1b\\|([^\x1b]+)/g;

interface Style {
  color?: string;
  background?: string;
  bold?: boolean;
  italic?: boolean;
}

interface Run extends Style {
  row: number;
  column: number;
  text: string;
}

export function toSvg(screen: string, columns: number, title: string): string {
  const lines = screen.replace(/\n$/, "").split("\n");
  const runs = runsOf(lines);
  const page = runs[0].background;
  const width = Math.round(columns * CELL.width) + 2 * MARGIN;
  const height = lines.length * CELL.height + 2 * MARGIN;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">`,
    `<title>${escape(title)}</title>`,
    `<style>text { font: ${FONT}; white-space: pre; } .b { font-weight: bold; } .i { font-style: italic; }</style>`,
    `<rect width="${width}" height="${height}" rx="8" fill="${page}"/>`,
    ...runs.filter(({ background }) => background && background !== page).map(drawBackground),
    ...runs.filter(({ text }) => text.trim()).map(drawText),
    "</svg>\n",
  ].join("\n");
}

function runsOf(lines: string[]): Run[] {
  const runs: Run[] = [];
  let style: Style = {};
  for (const [row, line] of lines.entries()) {
    let column = 0;
    for (const [, codes, text] of line.matchAll(STYLE_OR_TEXT)) {
      if (codes !== undefined) style = restyle(style, codes.split(";").map(Number));
      if (text === undefined) continue;
      runs.push({ ...style, row, column, text });
      column += text.length;
    }
  }
  return runs;
}

function restyle(style: Style, [code, ...rest]: number[]): Style {
  if (code === undefined) return style;
  if (code === 0) return restyle({}, rest);
  const color = [38, 48, 58].includes(code) ? `rgb(${rest.splice(0, 4).slice(1)})` : undefined;
  const changes: Record<number, Style> = {
    1: { bold: true },
    3: { italic: true },
    38: { color },
    39: { color },
    48: { background: color },
    49: { background: color },
  };
  return restyle({ ...style, ...changes[code] }, rest);
}

function drawBackground({ row, column, text, background }: Run): string {
  const place = `x="${left(column)}" y="${MARGIN + row * CELL.height}"`;
  const size = `width="${(text.length * CELL.width).toFixed(1)}" height="${CELL.height}"`;
  return `<rect ${place} ${size} fill="${background}" shape-rendering="crispEdges"/>`;
}

/** The length is given, so that columns line up in whichever font the reader has. */
function drawText({ row, column, text, color, bold, italic }: Run): string {
  const shown = text.trim();
  const classes = [bold && "b", italic && "i"].filter(Boolean).join(" ");
  const place = `x="${left(column + text.indexOf(shown))}" y="${MARGIN + row * CELL.height + 13}"`;
  const look = `fill="${color}"${classes && ` class="${classes}"`}`;
  return `<text ${place} textLength="${(shown.length * CELL.width).toFixed(1)}" ${look}>${escape(shown)}</text>`;
}

function left(column: number): string {
  return (MARGIN + column * CELL.width).toFixed(1);
}

function escape(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

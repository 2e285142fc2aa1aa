// Turns whatever form a `<wadi-embed>` was given into the fragment of a permalink.
import { syntaxFault } from "./json";

const MODES = ["template", "job", "pack", "scenario"];
const MAIN_FILES: Record<string, string | undefined> = { template: "main.tpl", job: "job.nomad.hcl" };

export async function fragmentOf(element: HTMLElement): Promise<string> {
  const source = element.getAttribute("src");
  if (!source) return encode(fromBlocks(element));
  const permalink = /#v\d+(=|%(25)?3[Dd]).*/s.exec(source);
  if (permalink) return permalink[0].replace(/\s/g, "");
  const response = await fetch(source);
  if (!response.ok) throw new Error(`${source} gave status ${response.status}`);
  return encode(checked(await response.text(), source));
}

/** JSON is passed on as text, since parsing it would round its numbers. */
function fromBlocks(element: HTMLElement): string {
  const mode = element.getAttribute("mode")?.trim().toLowerCase() || "template";
  if (!MODES.includes(mode)) throw new Error(`its mode is "${mode}", and must be one of ${MODES.join(", ")}`);
  const blocks = [...element.querySelectorAll("pre")];
  if (blocks.length === 0) throw new Error("it has neither a src attribute nor a code block");
  if (mode === "scenario") return checked(blocks[0]?.textContent ?? "", "the code block");

  const files = new Map<string, string | null>();
  for (const [position, block] of blocks.entries()) {
    const name = block.dataset.file ?? MAIN_FILES[mode];
    if (!name || files.has(name)) throw new Error(`code block ${position + 1} needs a data-file attribute with a name of its own`);
    files.set(name, block.textContent);
  }
  const script = checked(element.querySelector('script[type="application/json"]')?.textContent ?? "{}", "the script");
  const given = JSON.parse(script);
  // The script comes first and as it is, so that the line and column of a fault in it are its own.
  const added = Object.entries({ version: 1, mode, files: Object.fromEntries(files) }).filter(([name]) => !(name in given));
  const comma = added.length > 0 && Object.keys(given).length > 0 ? "," : "";
  return script.trimEnd().slice(0, -1) + comma + JSON.stringify(Object.fromEntries(added)).slice(1);
}

function checked(json: string, name: string): string {
  try {
    JSON.parse(json);
  } catch {
    throw new Error(`JSON was expected in ${name}, which has ${syntaxFault(json)}`);
  }
  if (!json.trimStart().startsWith("{")) throw new Error(`a JSON object was expected in ${name}`);
  return json;
}

async function encode(json: string): Promise<string> {
  const compressed = new Blob([json]).stream().pipeThrough(new CompressionStream("deflate-raw"));
  const bytes = new Uint8Array(await new Response(compressed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#v1=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

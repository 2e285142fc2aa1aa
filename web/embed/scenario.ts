// Turns whatever form a `<wadi-embed>` was given into the fragment of a permalink.

const MAIN_FILES: Record<string, string | undefined> = { template: "main.tpl", job: "job.nomad.hcl" };

export async function fragmentOf(element: HTMLElement): Promise<string> {
  const source = element.getAttribute("src");
  if (!source) return encode(fromBlocks(element));
  const permalink = /#v\d+=.*/s.exec(source);
  if (permalink) return permalink[0].replace(/\s/g, "");
  const response = await fetch(source);
  if (!response.ok) throw new Error(`${source} gave status ${response.status}`);
  return encode(checked(await response.text(), source));
}

/** JSON is passed on as text, since parsing it would round its numbers. */
function fromBlocks(element: HTMLElement): string {
  const mode = element.getAttribute("mode") ?? "template";
  const blocks = [...element.querySelectorAll("pre")];
  if (blocks.length === 0) throw new Error("it has neither a src attribute nor a code block");
  if (mode === "scenario") return checked(blocks[0]?.textContent ?? "", "the code block");

  const files = new Map<string, string | null>();
  for (const block of blocks) {
    const name = block.dataset.file ?? MAIN_FILES[mode];
    if (!name || files.has(name)) throw new Error("a code block lacks the data-file attribute that names it");
    files.set(name, block.textContent);
  }
  const start = JSON.stringify({ version: 1, mode, files: Object.fromEntries(files) });
  const rest = checked(element.querySelector('script[type="application/json"]')?.textContent ?? "{}", "the script");
  return /^\s*\{\s*\}/.test(rest) ? start : `${start.slice(0, -1)},${rest.trim().slice(1)}`;
}

function checked(json: string, name: string): string {
  try {
    if (JSON.parse(json)?.constructor !== Object) throw new Error("it is not an object");
    return json;
  } catch (error) {
    throw new Error(`JSON was expected in ${name} (${(error as Error).message})`);
  }
}

async function encode(json: string): Promise<string> {
  const compressed = new Blob([json]).stream().pipeThrough(new CompressionStream("deflate-raw"));
  const bytes = new Uint8Array(await new Response(compressed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#v1=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

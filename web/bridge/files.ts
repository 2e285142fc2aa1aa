// Reads the files and folders that a person drops or chooses, and saves files.

/** A scenario holds no more than this. */
const MAX_BYTES = 16 << 20;

interface Files {
  /** Text by relative path. */
  texts: Record<string, string>;
  /** The paths of files that are not UTF-8. */
  skipped: string[];
}

export async function readChosenFiles(chosen: FileList): Promise<Files> {
  const files = [...chosen].map((file): [string, File] => [file.webkitRelativePath || file.name, file]);
  return read(files.filter(([path]) => !path.split("/").some(isHidden)));
}

/** Must be called during the drop event, after which the browser withdraws the items. */
export async function readDroppedFiles(transfer: DataTransfer): Promise<Files> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  // Files dragged out of another program have no entry.
  if (entries.length === 0) return readChosenFiles(transfer.files);
  return read((await Promise.all(entries.map(walk))).flat());
}

export function saveFile(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function isHidden(name: string): boolean {
  return name === ".git" || name === ".DS_Store";
}

async function walk(entry: FileSystemEntry): Promise<[string, File][]> {
  if (isHidden(entry.name)) return [];
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: [string, File][] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found;
    for (const child of batch) found.push(...(await walk(child)));
  }
}

async function read(files: [string, File][]): Promise<Files> {
  if (files.reduce((total, [, file]) => total + file.size, 0) > MAX_BYTES) {
    throw new Error(`they are larger than the limit of ${MAX_BYTES >> 20} MiB`);
  }
  // Nomad keeps a byte order mark, so it is kept here.
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  const result: Files = { texts: Object.create(null), skipped: [] };
  for (const [path, file] of files) {
    const bytes = await file.arrayBuffer();
    try {
      result.texts[path] = decoder.decode(bytes);
    } catch {
      result.skipped.push(path);
    }
  }
  return result;
}

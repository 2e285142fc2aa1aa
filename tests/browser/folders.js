import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** Writes files, given by path, into a folder that lasts for one test, and gives a function from path to whole path. */
export async function onDisk(t, files) {
  const folder = await mkdtemp(join(tmpdir(), "wadi-files-"));
  t.after(() => rm(folder, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content);
  }
  return (path) => join(folder, path);
}

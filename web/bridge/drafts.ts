// Drafts in the browser's storage, one key each, so that tabs never write over each other's work.

const PREFIX = "wadi-draft:";
/** In the tab's own storage: the id of the draft that a reload resumes. */
const OWN_DRAFT = "wadi-own-draft";
const VERSION = 1;

/** What tells a draft from the others. Code stands between backticks in `change`. */
interface Description {
  title: string;
  origin: string;
  others: string;
  change: string;
}

interface Stored extends Partial<Description> {
  version: number;
  /** Milliseconds since 1970. */
  saved: number;
  /** JSON as text, which keeps every number's digits: the scenario on show, then those of the other modes. */
  scenarios: string[];
}

/** Gives what it can of a draft that is damaged or of another version, so that it can be listed. */
function parse(text: string | null): Partial<Stored> {
  try {
    return Object(JSON.parse(text ?? ""));
  } catch {
    return {};
  }
}

/** Newest first. Blocked storage has none. */
function stored(): (Partial<Stored> & { id: string })[] {
  try {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(PREFIX))
      .map((key) => ({ ...parse(localStorage.getItem(key)), id: key.slice(PREFIX.length) }))
      .sort((one, other) => (other.saved ?? 0) - (one.saved ?? 0));
  } catch {
    return [];
  }
}

function descriptionOf({ title, origin, others, change }: Partial<Stored>): Description {
  return {
    title: String(title ?? "A draft that cannot be read"),
    origin: String(origin ?? ""),
    others: String(others ?? ""),
    change: String(change ?? ""),
  };
}

export function listDrafts(): { id: string; description: Description; saved: string }[] {
  return stored().map(({ id, saved, ...draft }) => ({
    id,
    description: descriptionOf(draft),
    saved: saved ? new Date(saved).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" }) : "",
  }));
}

export function draftToResume(): string | undefined {
  const ids = stored().map(({ id }) => id);
  return ids.find((id) => id === sessionStorage.getItem(OWN_DRAFT)) ?? ids[0];
}

/** Deletes one draft, or with no id all. */
export function deleteDrafts(chosen?: string): void {
  for (const { id } of stored()) if (chosen === undefined || id === chosen) localStorage.removeItem(PREFIX + id);
}

/** One piece of work. It moves to a new id when another tab has written to its own. */
export class Draft {
  private currentId: string | undefined;
  /** The text that this tab last read or wrote. */
  private known: string | null = null;
  private scenarios: string[] = [];
  private description = descriptionOf({});
  /** Whether this tab has worked on it, rather than only shown it. */
  private isOwn = false;

  constructor() {
    addEventListener("storage", ({ key, oldValue, newValue }) => {
      if (this.isOwn && key === PREFIX + this.currentId && oldValue === this.known && newValue) this.rescue();
    });
  }

  id(): string | undefined {
    return this.currentId;
  }

  open(id: string): string[] {
    this.known = localStorage.getItem(PREFIX + id);
    const { version = 0, scenarios, ...rest } = parse(this.known);
    if (version > VERSION) throw new Error(`it has version ${version} and needs a newer Wadi`);
    if (!Array.isArray(scenarios)) throw new Error("it is damaged");
    this.isOwn = sessionStorage.getItem(OWN_DRAFT) === id;
    this.currentId = id;
    this.description = descriptionOf(rest);
    return (this.scenarios = scenarios.map(String));
  }

  /** Work that has had no edit since it was opened has no description of its own. */
  save(edited: Description | undefined, scenarios: string[]): void {
    try {
      // Looking at another tab's draft in another mode must not make two of it.
      if ((edited || this.isOwn) && scenarios.join() !== this.scenarios.join()) {
        const description = { ...(edited ?? this.description) };
        description.origin ||= this.description.origin;
        this.write(JSON.stringify({ version: VERSION, saved: Date.now(), ...description, scenarios } satisfies Stored));
        [this.scenarios, this.description] = [scenarios, description];
      }
      if (this.currentId) sessionStorage.setItem(OWN_DRAFT, this.currentId);
    } catch (error) {
      const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
      throw new Error(
        isFull
          ? "this browser's storage is full. Delete old drafts, or save to a file"
          : "this browser blocks storage. You can save to a file",
      );
    }
  }

  private write(text: string): void {
    const isUntouched = this.currentId && localStorage.getItem(PREFIX + this.currentId) === this.known;
    const id = isUntouched ? this.currentId : crypto.getRandomValues(new Uint32Array(2)).join("");
    localStorage.setItem(PREFIX + id, text);
    [this.currentId, this.known, this.isOwn] = [id, text, true];
  }

  /** Stores this tab's work again after another tab carried on from it. */
  private rescue(): void {
    const wasResumed = sessionStorage.getItem(OWN_DRAFT) === this.currentId;
    try {
      this.write(this.known ?? "");
      if (wasResumed && this.currentId) sessionStorage.setItem(OWN_DRAFT, this.currentId);
    } catch {
      // The storage is full, which the next edit will report.
    }
  }
}

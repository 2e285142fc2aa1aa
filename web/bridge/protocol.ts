// The messages between the page and the engine's worker, which answers one call at a time.

export interface Call {
  /** The name of one of the engine's exports, or `transfer.` and that of one of the transfer module's. */
  method: string;
  args: unknown[];
}

export type Reply =
  /** A module is being downloaded, which may take any time. */
  | { kind: "loading" }
  | { kind: "working" }
  | { kind: "done"; value: unknown }
  | { kind: "failed"; reason: string };

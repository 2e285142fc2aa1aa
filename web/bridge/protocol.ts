// The messages between the page and the engine's worker, which answers one call at a time.

export interface Call {
  /** The name of one of the engine's exports, or `transfer.` and that of one of the transfer module's. */
  method: string;
  args: unknown[];
}

export type Reply =
  /** What the call needs has been downloaded, which may take any time, and the work begins. */
  | { kind: "working" }
  | { kind: "done"; value: unknown }
  | { kind: "failed"; reason: string };

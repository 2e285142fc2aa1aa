// The messages between the page and the engine's worker, which answers one call at a time.

export interface Call {
  /** The name of one of the engine's exports, or `transfer.` and that of one of the transfer module's. */
  method: string;
  args: unknown[];
}

export type Reply =
  /** An engine is being downloaded, which may take any time. */
  | { kind: "loading" }
  /** The call needs the complete engine. Others may go first, and it is to be made again after `arrived`. */
  | { kind: "postponed" }
  /** The download of the complete engine has ended, well or badly. */
  | { kind: "arrived" }
  | { kind: "working" }
  | { kind: "done"; value: unknown }
  | { kind: "failed"; reason: string };

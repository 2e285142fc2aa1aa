import type { Accident, Completions, EntryView, Fix, FunctionInfo, Hover, Inspection, Mode, Report, Scenario, TargetDifference } from "./types.js";

export * from "./types.js";

/** Loads the engine. Call it once, before anything else. In Node it reads the file beside the module. */
export default function init(options?: {
  module_or_path: string | URL | Response | BufferSource | WebAssembly.Module | Promise<Response | BufferSource>;
}): Promise<unknown>;

/** Renders a scenario as Nomad would. It throws only for something that is no scenario. */
export function render(scenario: Scenario | string): Report;
/** Each template's passes, and what made each piece of its output. */
export function inspect(scenario: Scenario | string): Inspection;
/** What it would do if an entry that is read were changed or deleted, or if a service lost instances. The worst come first. */
export function whatIf(scenario: Scenario | string): Accident[];
/** The function at a UTF-8 byte offset of a file, and the value at each stage of the pipeline there. */
export function hover(scenario: Scenario | string, file: string, offset: number): Hover | undefined;
/** What could be typed at a UTF-8 byte offset of a file. */
export function complete(scenario: Scenario | string, file: string, offset: number): Completions;
/** The patch that adds a placeholder for everything that the templates read and the scenario lacks. */
export function createMissingData(scenario: Scenario | string): Fix | undefined;
/** The store entry at a JSON Pointer, as a template sees it. */
export function viewEntry(scenario: Scenario | string, pointer: string): EntryView | undefined;
/** The targets on which a scenario has another verdict or other rendered bytes than on its own, and why. */
export function compareTargets(scenario: Scenario | string): TargetDifference[];
/** The functions that a mode's templates can call on a target. */
export function functions(mode: Mode, target?: string): FunctionInfo[];
/** A scenario that renders a function's example. */
export function exampleScenario(name: string, mode?: Mode, target?: string): Scenario | undefined;

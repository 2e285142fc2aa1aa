/** Loads the engine. Call it once, before anything else. In Node it reads the file beside the module. */
export default function init(options?: {
  module_or_path: string | URL | Response | BufferSource | WebAssembly.Module | Promise<Response | BufferSource>;
}): Promise<unknown>;

/** Renders a scenario as Nomad would. It throws only for something that is no scenario. */
export function render(scenario: Scenario | string): Report;
/** Each template's passes, and what made each piece of its output. */
export function inspect(scenario: Scenario | string): Inspection;
/** The function at a UTF-8 byte offset of a file, and the value at each stage of the pipeline there. */
export function hover(scenario: Scenario | string, file: string, offset: number): Hover | undefined;
/** What could be typed at a UTF-8 byte offset of a file. */
export function complete(scenario: Scenario | string, file: string, offset: number): Completions;
/** The patch that adds a placeholder for everything that the templates read and the scenario lacks. */
export function createMissingData(scenario: Scenario | string): Fix | undefined;
/** The store entry at a JSON Pointer, as a template sees it. */
export function viewEntry(scenario: Scenario | string, pointer: string): { read: string; samples: Sample[] } | undefined;
/** The functions that a mode's templates can call. */
export function functions(mode: Mode): FunctionInfo[];
/** A scenario that renders a function's example. */
export function exampleScenario(name: string, mode?: Mode): Scenario | undefined;

export type Mode = "template" | "job" | "pack";
export type Json = null | boolean | number | string | Json[] | { [name: string]: Json };
/** Text, or bytes that are not UTF-8. */
export type Content = string | { base64: string };

/** Everything that a render needs. `scenario.schema.json` describes every field. */
export interface Scenario {
  version: 1;
  mode: Mode;
  files: Record<string, string>;
  stores?: Stores;
  env?: Record<string, string>;
  options?: {
    left_delimiter?: string;
    right_delimiter?: string;
    error_on_missing_key?: boolean;
    env?: boolean;
    function_denylist?: string[];
  };
  vars?: Record<string, string>;
  var_files?: string[];
  var_sources?: string[];
  placement?: Placement;
  acl?: boolean;
  clock?: string;
  seed?: number;
  sockaddr?: string;
  plugins?: Record<string, string>;
}

export interface Placement {
  node_attributes?: Record<string, string>;
  node_meta?: Record<string, string>;
  dynamic_ports?: Record<string, number>;
  alloc_index?: number;
}

type Fields = Record<string, Json>;

export interface Stores {
  consul?: {
    kv?: Record<string, Content>;
    services?: ConsulService[];
    ca_roots?: Fields[];
    ca_leaves?: Record<string, Fields>;
    partitions?: Fields[];
    peerings?: Fields[];
    exported_services?: Fields[];
    imported_services?: Fields[];
  };
  vault?: {
    /** A list holds a secret's versions, oldest first, with `null` for a deleted one. */
    mounts?: Record<string, { type: "kv-v1" | "kv-v2"; secrets?: Record<string, Fields | (Fields | null)[]> }>;
    replies?: Record<string, Fields>;
  };
  nomad?: {
    variables?: { path: string; namespace?: string; items?: Record<string, string> }[];
    services?: NomadService[];
  };
}

export interface ConsulService {
  name: string;
  port: number;
  id?: string;
  node?: string;
  node_address?: string;
  address?: string;
  tags?: string[];
  meta?: Record<string, string>;
  node_meta?: Record<string, string>;
  status?: "passing" | "warning" | "critical" | "maintenance";
  connect?: boolean;
}

export interface NomadService {
  name: string;
  port: number;
  address?: string;
  tags?: string[];
  namespace?: string;
  id?: string;
  job?: string;
  alloc_id?: string;
}

export type Status = "rendered" | "failed" | "blocked" | "invalid" | "unknown";

export interface Report {
  status: Status;
  files: Record<string, Content>;
  /** By `GROUP/TASK`, the variables that `env = true` templates set. */
  env: Record<string, Record<string, Content>>;
  /** The error in the real tool's own words. */
  message?: string;
  missing: string[];
  diagnostics: Diagnostic[];
  /** What a template wrote before it failed or blocked. */
  partial?: Record<string, Content>;
  /** In pack mode, the report of each rendered jobspec. */
  jobs?: Record<string, Report>;
  job?: JobReport;
  pack?: PackReport;
}

/** `line` and `column` count from 1. `start` and `end` are UTF-8 byte offsets. */
export interface Place {
  file: string;
  line: number;
  column: number;
  start: number;
  end: number;
}

export interface Diagnostic extends Partial<Place> {
  code: string;
  severity: "error" | "warning" | "hint";
  title: string;
  help: string;
  /** A JSON Pointer to the store entry or option concerned. */
  pointer?: string;
  types?: { expected: string; actual: string };
  message?: string;
  unredacted?: string;
  group?: string;
  task?: string;
  template?: string;
  related?: ({ title: string; pointer?: string } & Partial<Place>)[];
  fixes: Fix[];
}

export interface Fix {
  title: string;
  edits: { file: string; start: number; end: number; text: string }[];
  /** A JSON Patch for the scenario. Its `add` also makes any parent that is missing. */
  patch?: ({ op: "add" | "replace"; path: string; value: Json } | { op: "remove"; path: string })[];
}

export interface JobReport {
  id: string;
  namespace: string;
  variables: {
    name: string;
    type: string;
    description: string;
    default: string | null;
    value: string | null;
    set_by: string | null;
    place: Place;
  }[];
  tasks: TaskReport[];
  placement: Placement;
}

export interface TaskReport {
  group: string;
  task: string;
  driver: string;
  status: Status;
  place: Place;
  templates: { destination: TaskPath; source?: TaskPath; output: string | null; env: boolean; status: Status; place: Place }[];
  environment: { name: string; value: Content; origin: string; place?: Place }[];
}

export interface TaskPath {
  written: string;
  resolved: string;
  visible: boolean;
}

export interface PackReport {
  name: string;
  variables: {
    pack: string;
    name: string;
    type?: string | null;
    description: string;
    value?: string | null;
    /** Lowest precedence first. */
    layers: Layer[];
    place: Place;
  }[];
  sources: { url: string; pointers: string[] }[];
  outputs?: Content | null;
}

export interface Layer {
  kind: "default" | "consul" | "vault" | "nomad" | "env" | "var-file" | "var";
  label: string;
  won: boolean;
  wire?: string | null;
  text?: string | null;
  value?: string | null;
  type?: string | null;
  error?: string | null;
  pointer?: string | null;
  place?: Place | null;
}

export interface Inspection {
  templates: {
    output: string;
    job: string | null;
    passes: Pass[];
    pieces: { start: number; end: number; place: Place; is_action: boolean; pointers: string[] }[];
  }[];
}

export interface Pass {
  reads: {
    dependency: string;
    state: "pending" | "received" | "missing";
    received: string;
    pointers: string[];
    place: Place | null;
  }[];
  output: Content;
  error: string | null;
  error_place: Place | null;
}

export interface Sample {
  expression: string;
  go_type: string;
  value: string;
}

export interface Hover {
  place: Place;
  function: FunctionInfo | null;
  stages: Sample[];
}

/** A choice replaces the bytes from `start` to `end`. */
export interface Completions {
  start: number;
  end: number;
  choices: {
    text: string;
    kind: "keyword" | "function" | "variable" | "field" | "method" | "path";
    detail: string;
    help: string;
  }[];
}

export interface FunctionInfo {
  name: string;
  family: string;
  signature: string;
  help: string;
  example: string;
  output: string;
}

// How time and memory grow when a scenario is ten times the size.
import init, { render } from "../../pkg/wadi.js";
import { median, printTable, renderFresh } from "./measuring.mjs";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const template = (text, consul) => ({ version: 1, mode: "template", files: { "main.tpl": text }, stores: { consul } });
const task = (index, data) => `task "t${index}" {
  driver = "docker"
  config { image = "app" }
  template {
    destination = "local/app.conf"
    data        = ${JSON.stringify(data)}
  }
}
`;

const job = (tasks, data, kv) => ({
  version: 1,
  mode: "job",
  files: { "job.nomad.hcl": `job "a" {\ngroup "b" {\n${times(tasks, (index) => task(index, data(index))).join("")}}\n}\n` },
  stores: { consul: { kv } },
});
const keys = (count) => Object.fromEntries(times(count, (index) => [`app/key${index}`, `value ${index}`]));
const absentReads = (task) => times(10, (index) => `{{ key "app/kye${task}-${index}" }}`).join(" ");

const shapes = {
  services: [2000, (size) => template('{{ range service "web" }}{{ .Address }}:{{ .Port }}\n{{ end }}', {
    services: times(size, (index) => ({ name: "web", id: `web-${index}`, address: `192.0.2.${index % 250}`, port: 1000 + index })),
  })],
  keys: [5000, (size) => template('{{ range tree "app" }}{{ .Key }}={{ .Value | toJSON }}\n{{ end }}', { kv: keys(size) })],
  "template lines": [1000, (size) => template(times(size, (index) => `{{ $v${index} := key "k" }}{{ if $v${index} }}{{ $v${index} | toUpper }}{{ end }}\n`).join(""), {
    kv: { k: "value" },
  })],
  tasks: [100, (size) => job(size, () => '{{ key "app/name" }} {{ env "NOMAD_TASK_NAME" }}', { "app/name": "shop" })],
  "keys beside 170 absent reads": [1000, (size) => job(17, absentReads, keys(size)), "blocked"],
};

function millisecondsEach(text, renders) {
  const start = performance.now();
  times(renders, () => render(text));
  return (performance.now() - start) / renders;
}

/** Ten small renders and a large one take turns, so that optimising and slow spells of the machine fall on both alike. */
function timeInTurns(small, large) {
  const rounds = times(31, () => [millisecondsEach(small, 10), millisecondsEach(large, 1)]).slice(10);
  const middle = (pick) => median(rounds.map(pick));
  return { ms: middle(([ms]) => ms), "ms at 10x": middle(([, ms]) => ms), "x time": middle(([one, ten]) => ten / one) };
}

await init();
const rows = Object.entries(shapes).map(([name, [size, make, status = "rendered"]]) => {
  const scenarios = [make(size), make(10 * size)];
  const [small, large] = scenarios.map(renderFresh);
  if (large.status !== status) throw new Error(`${name}: ${large.status}`);
  const time = timeInTurns(...scenarios.map((scenario) => JSON.stringify(scenario)));
  return [name, { size, ...time, "first ms at 10x": large.ms, "MB at 10x": large.megabytes, "x memory": large.megabytes / small.megabytes }];
});
printTable(rows);

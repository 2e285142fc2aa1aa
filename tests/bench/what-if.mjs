// How long it takes to try every accident on a job with 50 reads.
import init, { whatIf } from "../../pkg/wadi.js";
import { median, printTable } from "./measuring.mjs";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const TASKS = 5;

/** Six keys, two secrets, a variable and a service. */
const reads = (task) => [
  ...times(6, (index) => `{{ key "t${task}/key${index}" }}`),
  ...times(2, (index) => `{{ with secret "kv/data/t${task}-${index}" }}{{ .Data.data.password }}{{ end }}`),
  `{{ with nomadVar "nomad/jobs/shop/web/t${task}" }}{{ .colour }}{{ end }}`,
  `{{ range service "api${task}" }}{{ .Address }}:{{ .Port }} {{ end }}`,
];
const task = (index) => `task "t${index}" {
  driver = "docker"
  config { image = "app" }
  vault {}
  template {
    destination = "secrets/app.conf"
    data        = ${JSON.stringify(reads(index).join("\n"))}
  }
}
`;
const eachTask = (count, make) => times(TASKS, (task) => times(count, (index) => make(task, index))).flat();
const secrets = Object.fromEntries(eachTask(2, (task, index) => [`t${task}-${index}`, { password: "correct-horse" }]));
const scenario = JSON.stringify({
  version: 1,
  mode: "job",
  files: { "job.nomad.hcl": `job "shop" {\ngroup "web" {\n${times(TASKS, task).join("")}}\n}\n` },
  stores: {
    consul: {
      kv: Object.fromEntries(eachTask(6, (task, index) => [`t${task}/key${index}`, `value ${index}`])),
      services: eachTask(3, (task, index) => ({ name: `api${task}`, id: `api${task}-${index}`, port: 8000 + index })),
    },
    vault: { mounts: { kv: { type: "kv-v2", secrets } } },
    nomad: { variables: times(TASKS, (task) => ({ path: `nomad/jobs/shop/web/t${task}`, items: { colour: "teal" } })) },
  },
});

await init();
const runs = times(11, () => {
  const start = performance.now();
  const judged = whatIf(scenario).filter(({ consequence }) => consequence !== "unknown").length;
  if (judged !== 100) throw new Error(`${judged} accidents were judged, of 100`);
  return performance.now() - start;
});
printTable([["what-if on 50 reads", { "first ms": runs[0], ms: median(runs.slice(1)) }]]);

// How time and memory grow when a scenario is ten times the size.
import { measureFresh, rounded } from "./fresh.mjs";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const template = (text, consul) => ({ version: 1, mode: "template", files: { "main.tpl": text }, stores: { consul } });
const task = (index) => `task "t${index}" {
  driver = "docker"
  template {
    destination = "local/app.conf"
    data        = "{{ key \\"app/name\\" }} {{ env \\"NOMAD_TASK_NAME\\" }}"
  }
}
`;

const shapes = {
  services: [2000, (size) => template('{{ range service "web" }}{{ .Address }}:{{ .Port }}\n{{ end }}', {
    services: times(size, (index) => ({ name: "web", id: `web-${index}`, address: `192.0.2.${index % 250}`, port: 1000 + index })),
  })],
  keys: [5000, (size) => template('{{ range tree "app" }}{{ .Key }}={{ .Value | toJSON }}\n{{ end }}', {
    kv: Object.fromEntries(times(size, (index) => [`app/key${index}`, `value ${index}`])),
  })],
  "template lines": [1000, (size) => template(times(size, (index) => `{{ $v${index} := key "k" }}{{ if $v${index} }}{{ $v${index} | toUpper }}{{ end }}\n`).join(""), {
    kv: { k: "value" },
  })],
  tasks: [100, (size) => ({
    version: 1,
    mode: "job",
    files: { "job.nomad.hcl": `job "a" {\ngroup "b" {\n${times(size, task).join("")}}\n}\n` },
    stores: { consul: { kv: { "app/name": "shop" } } },
  })],
};

const rows = Object.entries(shapes).map(([name, [size, make]]) => {
  const [small, large] = [size, 10 * size].map((count) => measureFresh(make(count), 2000));
  if (large.status !== "rendered") throw new Error(`${name}: ${large.status}`);
  const growth = { "x time": rounded(large.ms / small.ms), "x memory": rounded(large.megabytes / small.megabytes) };
  return [name, { size, ms: rounded(small.ms), "ms at 10x": rounded(large.ms), "MB at 10x": rounded(large.megabytes), ...growth }];
});
console.table(Object.fromEntries(rows));

import assert from "node:assert/strict";
import { test } from "node:test";

import { becomes, job, nomadVariable, open, template } from "./harness.js";

function jobspec(data, { before = "", group = "" } = {}) {
  return `${before}job "example" {
  group "app" {
    ${group}
    task "main" {
      driver = "docker"
      config {
        image = "busybox"
      }
      env {
        FROM_BLOCK = "1"
      }
      template {
        destination = "\${NOMAD_SECRETS_DIR}/file.env"
        env = true
        data = <<-EOF
          ${data}
        EOF
      }
    }
  }
}
`;
}

test("a pasted jobspec moves to job mode, is mended in its heredoc, and gives its task's file and environment", async (t) => {
  const wadi = await open(t, template("", { stores: nomadVariable({ csv: "a,b,c" }) }));
  await wadi.paste(jobspec('N="é{{ with nomadVar "nomad/jobs/example" }}{{ .csv | split "," | len }}{{ end }}"'));
  await wadi.click("Switch to Job mode");
  await becomes(wadi.problemsText, /group app\s+task main\s+template/);
  await becomes(() => wadi.marked("cm-lintRange-error", wadi.source), ".csv");
  assert.match(await wadi.marked("token-keyword", wadi.source), /template<<-EOFwithend/);

  await wadi.problems.getByRole("button", { name: /\.Value/ }).click();
  await becomes(wadi.outputText, 'N="é3"\n');
  const shown = await wadi.output.innerText();
  assert.match(shown, /group\s*app\s+task\s*main\s+secrets\/file\.env/);
  assert.match(shown, /\$\{NOMAD_SECRETS_DIR\}\/file\.env\s+→\s+\/secrets\/file\.env/);

  await wadi.tab("Environment", wadi.output);
  await becomes(() => wadi.output.innerText(), /FROM_BLOCK\s+1\s+env block[^]*N\s+é3\s+template/);
});

test("switching modes loses nothing", async (t) => {
  const wadi = await open(t, template("mine"));
  await wadi.click("Job");
  await wadi.paste(jobspec("A=job"));
  await becomes(wadi.outputText, "A=job\n");
  await wadi.click("Pack");
  await becomes(wadi.outputText, /^job "shop"/);
  await wadi.click("Template");
  await becomes(wadi.outputText, "mine");
  await wadi.click("Job");
  await becomes(wadi.outputText, "A=job\n");
});

test("variables have a form, and a var file is a tab", async (t) => {
  const before = 'variable "size" {\n  type = number\n  default = 1\n}\n';
  const wadi = await open(t, job(jobspec("SIZE=${var.size}", { before })));
  await wadi.click("Add file");
  await wadi.type("prod.hcl\n");
  await wadi.paste("size = 2\n");
  await wadi.tab("Variables");
  await wadi.click("Add var file");
  await wadi.type("prod.hcl");
  await becomes(wadi.outputText, "SIZE=2\n");
  await wadi.field("size").fill("3");
  await becomes(wadi.outputText, "SIZE=3\n");
  await wadi.field("size").fill("");
  await becomes(wadi.outputText, "SIZE=2\n");

  await wadi.click("Rename file");
  await wadi.field("Path", wadi.dialog).fill("live.hcl");
  await wadi.click("Rename");
  await becomes(() => wadi.field("var file 1").inputValue(), "live.hcl");
  await wadi.click("Delete file");
  await becomes(wadi.outputText, "SIZE=1\n");
});

test("the node, the ports and the ACL setting reach the task", async (t) => {
  const data = 'A={{ env "NOMAD_HOST_PORT_http" }}/{{ env "NOMAD_ALLOC_INDEX" }}/{{ env "meta.rack" }}/{{ with nomadVar "other" }}{{ .a }}{{ end }}';
  const group = 'count = 3\nnetwork {\n port "http" {}\n}';
  const stores = { nomad: { variables: [{ path: "other", items: { a: "b" } }] } };
  const wadi = await open(t, job(jobspec(data, { group }), { stores }));
  await wadi.tab("Settings");
  await wadi.field("Allocation index").fill("2");
  await wadi.click("Add port");
  await wadi.type("http\t");
  await wadi.field("Value of http").fill("21000");
  await wadi.click("Add node meta key");
  await wadi.type("rack\tr1");
  await becomes(wadi.outputText, "A=21000/2/r1/b\n");
  await wadi.stores.getByRole("combobox", { name: "Nomad ACLs" }).selectOption({ index: 1 });
  await becomes(wadi.verdict, /^Task would/);
});

test("every task's files can be chosen in the tree", async (t) => {
  const wadi = await open(t);
  await wadi.openExample("Two tasks");
  await wadi.click("local/upstream.conf", wadi.output);
  await becomes(wadi.outputText, /server 192\.0\.2\.11:8080;/);
  await wadi.click("upstream.tpl", wadi.source);
  await wadi.pointAt(".Port", wadi.source);
  await becomes(() => wadi.marked("traced", wadi.output), "8080");
});

test("Output goes to the file that fails and stays there, unless a file was chosen", async (t) => {
  const first = 'template {\n destination = "local/b"\n data = "b"\n}\n';
  const withValue = (value) => jobspec(`A=${value}`).replace("template {", `${first}$&`);
  const wadi = await open(t, job(withValue("1")));
  await becomes(wadi.outputText, "b");
  await wadi.paste(withValue("{{ nothing }}"));
  await becomes(() => wadi.output.innerText(), /file\.env\s+→[^]*stopped before it wrote anything/);
  await wadi.paste(withValue("2"));
  await becomes(wadi.outputText, "A=2\n");

  await wadi.click("local/b", wadi.output);
  await wadi.paste(withValue("{{ nothing }}"));
  await becomes(wadi.verdict, "Task would be killed");
  assert.equal(await wadi.outputText(), "b");
});

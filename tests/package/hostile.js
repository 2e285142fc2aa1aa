// Scenarios that would hang or crash an engine without limits. Each must give `limit-exceeded`.

const template = (text, rest) => ({ version: 1, mode: "template", files: { "main.tpl": text }, ...rest });
const forever = (setup, body) => template(`${setup}{{ range 1000000000000 }}${body}{{ end }}`);
const job = (text) => ({ version: 1, mode: "job", files: { "job.nomad.hcl": text } });
const local = (expression) => job(`locals {\n  a = ${expression}\n}\njob "a" {}\n`);
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const nested = (open, inside, close, depth = 100_000) => open.repeat(depth) + inside + close.repeat(depth);
const shared = "{{ $l := sprig_list 1 }}{{ range 100 }}{{ $l = sprig_list $l $l }}{{ end }}";
const selfHolding = '{{ $m := sprig_dict }}{{ $_ := sprig_set $m "m" $m }}';

export const hostile = {
  "an empty endless loop": forever("", ""),
  "an endless `loop`": template("{{ range loop 9000000000000 }}{{ if eq . -1 }}x{{ end }}{{ end }}"),
  "endless output": forever("", "0123456789"),
  "endless printf": forever("", '{{ $_ := printf "%5d %q %.3f" . "a" 1.5 }}'),
  "endless maps": forever("", '{{ $_ := sprig_dict "a" . "b" . | toJSON }}'),
  "endless YAML": forever("", '{{ $_ := parseYAML "a: [1, 2]" | toYAML }}'),
  "endless patterns": forever("", '{{ $_ := regexMatch (print "^a+" .) "aaa" }}'),
  "endless hashing": forever("", '{{ $_ := sha256Hex "a" }}'),
  "endless quoting of symbols": forever('{{ $s := sprig_repeat 1000 "→🙂\\u0378" }}', '{{ $_ := printf "%q" $s }}'),
  "endless escaping of stray bytes": forever('{{ $s := sprig_repeat 1000 "\\xff\\x01→" }}', "{{ $_ := js $s | urlquery }}"),
  "endless capitals outside ASCII": forever('{{ $s := sprig_repeat 1000 "é ж " }}', "{{ $_ := toTitle $s | toUpper }}"),
  "endless floats": forever("{{ $l := sprig_list 1.2345678e-300 9.87654321e200 }}", "{{ $_ := print $l $l }}"),
  "endless reads": forever("", '{{ $_ := key (print "k" .) }}'),
  "a growing map": forever("{{ $m := sprig_dict }}", "{{ $_ := sprig_set $m (print .) . }}"),
  "a deepening list": forever("{{ $l := sprig_list }}", "{{ $l = sprig_list $l }}"),
  "text that doubles": forever('{{ $s := "a" }}', "{{ $s = print $s $s }}"),
  "text that grows": forever('{{ $s := "" }}', '{{ $s = print $s "0123456789" }}'),
  "endless copies of a text": forever('{{ $s := sprig_repeat 1000000 "a" }}', '{{ $_ := sprig_cat $s "b" }}'),
  "endless copies of a huge text": forever('{{ $s := sprig_repeat 30000000 "a" }}', '{{ $_ := printf "%s." $s }}'),
  "endless long patterns": forever("", '{{ $_ := regexMatch (print `\\pL{1,1000}` .) "a" }}'),
  "a list that doubles": forever("{{ $l := sprig_list 1 }}", "{{ $l = sprig_concat $l $l }}"),
  "hoarded text": forever('{{ $s := sprig_repeat 30000000 "a" }}', "{{ scratch.Set (print .) (print $s .) }}"),
  "a huge repeat": template('{{ sprig_repeat 100000000000 "a" }}'),
  "a huge list": template("{{ sprig_until 100000000000 }}"),
  "a huge indent": template('{{ indent 100000000000 "a" }}'),
  "a huge replacement": template('{{ $s := sprig_repeat 1000000 "a" }}{{ replaceAll "a" $s $s }}'),
  "huge widths": template('{{ printf (sprig_repeat 100000 "%1000000[1]d") 1 }}'),
  "a list that shares its halves, printed": template(`${shared}{{ $l }}`),
  "a list that shares its halves, as JSON": template(`${shared}{{ toJSON $l }}`),
  "a list that shares its halves, copied": template(`${shared}{{ $_ := sprig_deepCopy $l }}`),
  "a map that holds itself, printed": template(`${selfHolding}{{ $m }}`),
  "a map that holds itself, as YAML": template(`${selfHolding}{{ toYAML $m }}`),
  "endless recursion": template('{{ define "a" }}{{ template "a" }}{{ end }}{{ template "a" }}'),
  "endless executeTemplate": template('{{ define "a" }}{{ executeTemplate "a" }}{{ end }}{{ template "a" }}', {
    options: { function_denylist: [] },
  }),
  "nested blocks": template(nested("{{if 1}}", "", "{{end}}")),
  "nested parentheses": template(`{{ ${nested("(", "1", ")")} }}`),
  "nested JSON": template(`{{ parseJSON "${nested("[", "", "]", 5000)}" }}`),
  "nested YAML": template(`{{ parseYAML "${nested("[", "", "]", 5000)}" }}`),
  "passes that never settle": template(
    '{{ $k := "k" }}{{ range 100000 }}{{ $k = print . (keyOrDefault $k "d") }}{{ if eq $k (print . "d") }}{{ break }}{{ end }}{{ end }}',
    { stores: { consul: { kv: { k: "v", ...Object.fromEntries(times(500, (n) => [`${n}v`, "v"])) } } } },
  ),
  "endless key generation": forever("", '{{ $_ := sprig_genCA "a" 1 }}'),
  "endless DSA keys": forever("", '{{ $_ := sprig_genPrivateKey "dsa" }}'),
  "endless master passwords": forever("", '{{ $_ := sprig_derivePassword 1 "long" (print .) "ada" "shop" }}'),
  "endless bcrypt": forever("", '{{ $_ := sprig_bcrypt "a" }}'),
  "nested HCL": local(nested("[", "1", "]")),
  "nested HCL templates": local(nested('"${', "1", '}"', 50_000)),
  "an HCL product": local("[for a in range(1000) : [for b in range(1000) : [for c in range(1000) : a]]]"),
  "HCL text that doubles": job(`locals {\n  a0 = "a"\n${times(40, (n) => `  a${n + 1} = "\${local.a${n}}\${local.a${n}}"\n`).join("")}}\njob "a" {}\n`),
  "a huge HCL number": local('"${1e999999999}x"'),
};

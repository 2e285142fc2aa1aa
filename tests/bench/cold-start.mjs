// cold-start.mjs go|wadi FOLDER prints the milliseconds that loading, compiling and one render take.
//
// Each side needs a process of its own. After Go's start, Node waits at the next `import` until Go's module is
// optimised, which would count some 400 ms against even an empty package.
import { loadGo, loadWadi } from "./engines.mjs";
import { workloads } from "./workloads.mjs";

const [side, folder] = process.argv.slice(2);
const start = performance.now();
const render = await { go: loadGo, wadi: loadWadi }[side](folder);
render(JSON.stringify(workloads["config-30-keys"]));
console.log(performance.now() - start);
process.exit(0);

// CodeMirror adds its styles in a <style> element, which a strict Content-Security-Policy forbids. A constructed
// sheet is allowed, and putting it in a layer lets the page's own rules win without a contest of selectors.
import { StyleModule } from "style-mod";

const sheet = new CSSStyleSheet();
const mounted = new Set<StyleModule>();
document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];

StyleModule.mount = (_root, modules): void => {
  const before = mounted.size;
  for (const module of [modules].flat()) mounted.add(module);
  if (mounted.size > before) {
    sheet.replaceSync(`@layer codemirror { ${[...mounted].map((module) => module.getRules()).join("\n")} }`);
  }
};

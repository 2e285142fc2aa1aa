import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["target", "dist", "pkg"] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  // Tests run in Node and hand functions to the browser.
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];

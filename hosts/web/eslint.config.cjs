const globals = require("globals");
const { configs } = require("@eslint/js");

module.exports = [
  configs.recommended,
  {
    files: ["shaders/web/*.js", "shaders/three/**/*.js", "hosts/three/*.js"],
    languageOptions: { globals: globals.browser },
  },
  {
    files: ["hosts/*/*.cjs", "benches/peers/*.mjs"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];

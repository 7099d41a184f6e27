const globals = require("globals");
const { configs } = require("@eslint/js");

module.exports = [
  configs.recommended,
  {
    files: ["shaders/web/*.js"],
    languageOptions: { globals: globals.browser },
  },
  {
    files: ["hosts/web/*.cjs"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];

// Draws the scenes of FOLDER/scenes.json, which `page.js` describes, with the modules in that folder.
// Each picture goes to FOLDER/NAME.rgba. It prints a JSON array with, for each scene, what went wrong and its script's result.
// Usage: drive.cjs FOLDER
const fs = require("node:fs");
const path = require("node:path");
const { launchBrowser } = require("../web/browser.cjs");

// The driver answers every request itself. WebGPU needs an origin that the browser trusts, as it does this one.
const ORIGIN = "http://localhost";
const IMPORTS = { three: "/three/three.module.js", "three/webgpu": "/three/three.webgpu.js", "three/tsl": "/three/three.tsl.js" };
// The driver's advice on speed, which reading pictures back brings on.
const HARMLESS = /GL Driver Message .*Performance/;

/** @param {string} folder */
async function main(folder) {
  /** @type {Record<string, string>} */
  const roots = { three: path.dirname(require.resolve("three")), host: __dirname, files: folder };
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage();
    /** @type {string[]} */
    let errors = [];
    page.on("console", (message) => {
      if (["error", "warning"].includes(message.type()) && !HARMLESS.test(message.text())) errors.push(message.text());
    });
    page.on("pageerror", (error) => errors.push(error.message));
    await page.route("**/*", (route) => {
      const [root, ...rest] = new URL(route.request().url()).pathname.slice(1).split("/").map(decodeURIComponent);
      if (!root) return route.fulfill({ contentType: "text/html", body: `<script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script>` });
      const file = path.join(roots[root] ?? folder, ...rest);
      return fs.existsSync(file) ? route.fulfill({ path: file }) : route.fulfill({ status: 404 });
    });
    const reports = [];
    let options = null;
    for (const scene of JSON.parse(fs.readFileSync(path.join(folder, "scenes.json"), "utf8"))) {
      // Other options need other renderers, and with six of three's on a page the canvases stay empty.
      if (JSON.stringify(scene.options) !== options) await page.goto(ORIGIN);
      options = JSON.stringify(scene.options);
      errors = [];
      const start = performance.now();
      const drawn = page.evaluate(async ([host, one]) => (await import(host)).draw(one), ["/host/page.js", scene]);
      const { picture, result } = await drawn.catch((error) => {
        errors.push(error.message);
        return {};
      });
      if (picture) fs.writeFileSync(path.join(folder, `${scene.name}.rgba`), Buffer.from(picture, "base64"));
      reports.push({ name: scene.name, errors, result, ms: Math.round(performance.now() - start) });
    }
    console.log(JSON.stringify(reports));
  } finally {
    await browser.close();
  }
}

main(process.argv[2]);

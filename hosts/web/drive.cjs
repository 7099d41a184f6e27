// Visits exported pages in Chromium. The one argument is a JSON array of `Visit`s; it prints an array of `Report`s.
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

/**
 * Each step acts, if it says how, waits for a new frame, and saves the canvas.
 * @typedef {{picture: string, slider?: string, file?: [string, string], drag?: boolean}} Step
 * @typedef {{page: string, address: string, size: [number, number], steps: Step[], no_webgpu?: boolean}} Visit
 * @typedef {{errors: string[], message: string, title: string, controls: string[]}} Report
 * @typedef {import("playwright-core").Page} Page
 */

const FLAGS = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
  "--use-webgpu-adapter=swiftshader",
  "--disable-quic",
];

/** Waits until the page has drawn more than `frames`, or has said why it cannot. @param {Page} page @param {number} frames */
async function settle(page, frames) {
  await page.waitForFunction((before) => {
    const canvas = document.querySelector("canvas");
    return canvas?.hidden || Number(canvas?.dataset.frames) > before;
  }, frames);
}

/** @param {Page} page @param {Step} step */
async function act(page, { slider, file, drag }) {
  if (!slider && !file && !drag) return;
  const frames = Number(await page.locator("canvas").getAttribute("data-frames"));
  if (slider) await page.getByRole("slider", { name: slider, exact: true }).press("End");
  if (file) await page.getByLabel(file[0], { exact: true }).setInputFiles(file[1]);
  if (drag) {
    await page.mouse.move(20, 40);
    await page.mouse.down();
    await page.mouse.move(60, 50);
    await page.mouse.up();
  }
  await settle(page, frames);
}

/** @param {import("playwright-core").Browser} browser @param {Visit} visit @returns {Promise<Report>} */
async function run(browser, visit) {
  const page = await browser.newPage({ viewport: { width: visit.size[0], height: visit.size[1] }, offline: true });
  page.setDefaultTimeout(180_000);
  /** @type {string[]} */
  const errors = [];
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("request", (request) => !request.isNavigationRequest() && errors.push(`it asked for ${request.url()}`));
  if (visit.no_webgpu) await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "gpu"));
  await page.goto(`${pathToFileURL(visit.page)}#${visit.address}`);
  await settle(page, 0);
  for (const step of visit.steps) {
    if (await page.locator("canvas").isHidden()) break;
    await act(page, step);
    await page.screenshot({ path: step.picture, clip: (await page.locator("canvas").boundingBox()) ?? undefined });
  }
  const message = (await page.locator("#message").isVisible()) ? await page.locator("#message").innerText() : "";
  const report = { errors, message, title: await page.title(), controls: await page.locator("legend").allTextContents() };
  await page.close();
  return report;
}

async function main() {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: FLAGS });
  try {
    const reports = [];
    for (const visit of JSON.parse(process.argv[2])) reports.push(await run(browser, visit));
    console.log(JSON.stringify(reports));
  } finally {
    await browser.close();
  }
}

main();

// Visits exported pages in Chromium. The one argument is a JSON array of `Visit`s; it prints an array of `Report`s.
const { readFileSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { pathToFileURL } = require("node:url");
const { launchBrowser } = require("./browser.cjs");
const { descriptorFaults } = require("./descriptors.cjs");

/**
 * Each step acts, if it says how, waits for a new frame, and saves the canvas. `follow_link` copies the page's link and
 * loads it afresh. The descriptors of `manifests`, the paths of WGSL exports' manifests, are given to the page's WebGPU.
 * @typedef {{picture: string, slider?: string, checkbox?: string, select?: [string, string], file?: [string, string], drag?: boolean, button?: string, preset?: string, follow_link?: boolean}} Step
 * @typedef {{page: string, address: string, size: [number, number], steps: Step[], no_webgpu?: boolean, manifests?: string[]}} Visit
 * @typedef {{errors: string[], message: string, title: string, controls: string[], address: string}} Report
 * @typedef {import("playwright-core").Page} Page
 */

/** Waits until the page has drawn more than `frames`, or has said why it cannot. @param {Page} page @param {number} frames */
async function settle(page, frames) {
  await page.waitForFunction((before) => {
    const canvas = document.querySelector("canvas");
    return canvas?.hidden || Number(canvas?.dataset.frames) > before;
  }, frames);
}

/** @param {Page} page */
async function followLink(page) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.getByRole("button", { name: "Copy link" }).click();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await page.waitForURL(link);
  await page.goto("about:blank");
  await page.goto(link);
  await settle(page, 0);
}

/** @param {Page} page @param {string} path @returns {Promise<string[]>} */
async function manifestFaults(page, path) {
  const json = readFileSync(path, "utf8");
  /** @type {Manifest} */
  const manifest = JSON.parse(json);
  const files = [manifest.effect, ...manifest.scene.materials].map((material) => material.vertex.file);
  const shaders = Object.fromEntries(files.map((file) => [file, readFileSync(join(dirname(path), file), "utf8")]));
  return (await page.evaluate(descriptorFaults, { json, shaders })).map((fault) => `${path}: ${fault}`);
}

/** @param {Page} page @param {Step} step */
async function act(page, { slider, checkbox, select, file, drag, button, preset, follow_link }) {
  if (follow_link) return followLink(page);
  if (!slider && !checkbox && !select && !file && !drag && !button && !preset) return;
  const frames = Number(await page.locator("canvas").getAttribute("data-frames"));
  if (slider) await page.getByRole("slider", { name: slider, exact: true }).press("End");
  if (checkbox) await page.getByRole("checkbox", { name: checkbox, exact: true }).click();
  if (select) await page.getByRole("combobox", { name: select[0], exact: true }).selectOption({ label: select[1] });
  if (file) await page.getByLabel(file[0], { exact: true }).setInputFiles(file[1]);
  if (button) await page.getByRole("button", { name: button, exact: true }).click();
  if (preset) await page.locator("#preset select").selectOption({ label: preset });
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
  for (const path of visit.manifests ?? []) errors.push(...(await manifestFaults(page, path)));
  const message = (await page.locator("#message").isVisible()) ? await page.locator("#message").innerText() : "";
  const controls = await page.locator("legend").allTextContents();
  const report = { errors, message, title: await page.title(), controls, address: new URL(page.url()).hash };
  await page.close();
  return report;
}

async function main() {
  const browser = await launchBrowser();
  try {
    const reports = [];
    for (const visit of JSON.parse(process.argv[2])) reports.push(await run(browser, visit));
    console.log(JSON.stringify(reports));
  } finally {
    await browser.close();
  }
}

main();

// Starts the page. Its address may end in `#time=SECONDS`, to start paused there, `panel=off`, and the settings.
import { Backlog } from "./backlog.js";
import { steer } from "./camera.js";
import { controls } from "./controls.js";
import { Renderer } from "./renderer.js";
import { Resources } from "./resources.js";
import { Settings } from "./settings.js";

/** Browsers refuse an address that changes at every frame. */
const ADDRESS_DELAY_MS = 300;
const NOTICE_MS = 2000;

const currentAddress = () => new URLSearchParams(location.hash.slice(1));
const find = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {string} text */
function stop(text) {
  Object.assign(find("#message"), { textContent: text, hidden: false });
  find("canvas").hidden = true;
  find("#buttons").hidden = true;
}

async function start() {
  const showPanel = () => (find("aside").hidden = currentAddress().get("panel") === "off");
  showPanel();
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) {
    return stop("This page needs WebGPU, which this browser does not offer. Try a current Chrome, Edge, Firefox or Safari, and open the page from a file or over HTTPS.");
  }
  const { maxTextureDimension2D, maxBufferSize } = adapter.limits;
  const requiredFeatures = /** @type {GPUFeatureName[]} */ (["float32-filterable"]).filter((name) => adapter.features.has(name));
  const device = await adapter.requestDevice({ requiredFeatures, requiredLimits: { maxTextureDimension2D, maxBufferSize } });
  device.lost.then(() => stop("The GPU stopped responding. Reload the page."));
  device.addEventListener("uncapturederror", (event) => stop(`The GPU refused the effect: ${event.error.message}`));

  /** @type {{manifest: Manifest, files: Record<string, EmbeddedFile>, vertexLayout: VertexLayout}} */
  const { manifest, files, vertexLayout } = JSON.parse(find("#bundle").textContent);
  const resources = new Resources(device);
  await Promise.all(Object.entries(files).map(([path, file]) => resources.load(path, file)));
  const canvas = /** @type {HTMLCanvasElement} */ (find("canvas"));
  const context = /** @type {GPUCanvasContext} */ (canvas.getContext("webgpu"));
  const format = navigator.gpu.getPreferredCanvasFormat();
  const srgb = /** @type {GPUTextureFormat} */ (`${format}-srgb`);
  context.configure({ device, format, viewFormats: [srgb] });
  const renderer = new Renderer(resources, manifest, vertexLayout);
  await renderer.prepare(srgb);

  const settings = new Settings(manifest);
  let time = 0;
  let isPlaying = false;
  let isStale = true;
  let frames = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  const link = () => {
    const address = settings.address();
    if (!isPlaying) address.set("time", String(+time.toFixed(3)));
    if (find("aside").hidden) address.set("panel", "off");
    const url = new URL(location.href);
    url.hash = String(address).replaceAll("%2C", ",");
    return url.href;
  };
  const changed = () => {
    isStale = true;
    find("#play").textContent = isPlaying ? "Pause" : "Play";
    clearTimeout(timer);
    timer = setTimeout(() => history.replaceState(null, "", link()), ADDRESS_DELAY_MS);
  };
  const menu = /** @type {HTMLSelectElement} */ (find("#preset select"));
  const presetNames = manifest.effect.presets.map(({ name }) => name);
  menu.append(...presetNames.map((name) => new Option(name)));
  find("#preset").hidden = presetNames.length === 0;
  const showSettings = () => {
    menu.selectedIndex = 1 + presetNames.findIndex((name) => name === settings.preset);
    find("#controls").replaceChildren(...controls(manifest.effect, settings, resources, changed));
    changed();
  };
  const followAddress = () => {
    const address = currentAddress();
    const given = Number(address.get("time"));
    time = Number.isFinite(Math.fround(given)) ? given : 0;
    isPlaying = !address.has("time") && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    settings.read(address);
    showPanel();
    showSettings();
    // The address already says this.
    clearTimeout(timer);
  };
  followAddress();
  addEventListener("hashchange", followAddress);
  find("#play").addEventListener("click", () => {
    isPlaying = !isPlaying;
    changed();
  });
  menu.addEventListener("change", () => {
    settings.choosePreset(presetNames[menu.selectedIndex - 1] ?? null);
    showSettings();
  });
  find("#reset").addEventListener("click", () => {
    settings.reset();
    showSettings();
  });
  find("#link").addEventListener("click", async () => {
    const button = find("#link");
    button.textContent = await navigator.clipboard.writeText(link()).then(() => "Copied", () => "Copy the address");
    setTimeout(() => (button.textContent = "Copy link"), NOTICE_MS);
  });
  steer(canvas, manifest.scene.camera, changed);
  find("#message").hidden = true;

  const backlog = new Backlog();
  for (let before = performance.now(); !canvas.hidden; ) {
    const now = await new Promise(requestAnimationFrame);
    time += isPlaying ? Math.max(now - before, 0) / 1000 : 0;
    before = now;
    if (backlog.isFull) continue;
    const fit = (/** @type {number} */ side) => Math.max(1, Math.min(Math.round(side * devicePixelRatio), 4096));
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map(fit);
    const isResized = canvas.width !== width || canvas.height !== height;
    if (!isPlaying && !isStale && !isResized) continue;
    if (isResized) Object.assign(canvas, { width, height });
    isStale = false;
    renderer.draw(context.getCurrentTexture(), srgb, time);
    backlog.add();
    device.queue.onSubmittedWorkDone().then(() => {
      backlog.finish(performance.now() - now);
      canvas.dataset.frames = String(++frames);
    });
  }
}

start().catch((error) => stop(`The effect could not be shown: ${error.message}`));

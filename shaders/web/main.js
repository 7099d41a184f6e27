// Starts the page. Its address may end in `#time=SECONDS`, to start paused there, and `panel=off`.
import { steer } from "./camera.js";
import { controls } from "./controls.js";
import { Renderer } from "./renderer.js";
import { Resources } from "./resources.js";

const find = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {string} text */
function stop(text) {
  Object.assign(find("#message"), { textContent: text, hidden: false });
  find("canvas").hidden = true;
  find("#play").hidden = true;
}

async function start() {
  const address = new URLSearchParams(location.hash.slice(1));
  find("aside").hidden = address.get("panel") === "off";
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

  let time = Number(address.get("time")) || 0;
  let isPlaying = !address.has("time") && !matchMedia("(prefers-reduced-motion: reduce)").matches;
  let [isStale, frames] = [true, 0];
  const redraw = () => void (isStale = true);
  const label = () => (find("#play").textContent = isPlaying ? "Pause" : "Play");
  find("#play").addEventListener("click", () => {
    isPlaying = !isPlaying;
    label();
  });
  label();
  find("#controls").append(...controls(manifest, resources, redraw));
  steer(canvas, manifest.scene.camera, redraw);
  find("#message").hidden = true;

  for (let before = performance.now(); !canvas.hidden; ) {
    const now = await new Promise(requestAnimationFrame);
    time += isPlaying ? Math.max(now - before, 0) / 1000 : 0;
    before = now;
    const fit = (/** @type {number} */ side) => Math.max(1, Math.min(Math.round(side * devicePixelRatio), 4096));
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map(fit);
    const isResized = canvas.width !== width || canvas.height !== height;
    if (!isPlaying && !isStale && !isResized) continue;
    if (isResized) Object.assign(canvas, { width, height });
    isStale = false;
    renderer.draw(context.getCurrentTexture(), srgb, time);
    // Waiting keeps frames from queueing up behind a slow GPU.
    await device.queue.onSubmittedWorkDone();
    canvas.dataset.frames = String(++frames);
  }
}

start().catch((error) => stop(`The effect could not be shown: ${error.message}`));

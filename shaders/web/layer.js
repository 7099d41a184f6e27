// Draws a layer at a reduced resolution, and enlarges it into the picture.
import { present } from "./resources.js";

/** @typedef {import("./renderer.js").Renderer} Drawer */
/** @typedef {import("./renderer.js").Frame} LayerFrame */

/** Which of the enlarger's programs a step takes. @type {(step: EnlargingStep, reduction: Reduction) => string} */
function stepKey(step, { blend }) {
  return step === "enlarge" ? JSON.stringify(blend) : step;
}

/** Builds the enlarger's pipelines for the passes of the scene. @type {(renderer: Drawer) => Promise<void>} */
export async function prepareLayers(renderer) {
  const { passes, enlarger } = renderer.scene;
  const reductions = passes.flatMap((pass) => /** @type {Reduction[]} */ ("reduced" in pass ? [pass.reduced ?? []].flat() : []));
  for (const reduction of reductions) {
    const { file, webgpu } = present(enlarger);
    for (const step of /** @type {EnlargingStep[]} */ (Object.keys(webgpu.pipelines))) {
      const state = webgpu.pipelines[step];
      const blend = step === "enlarge" ? reduction.blend : undefined;
      const targets = [...present(state.fragment).targets].map((target) => target && { ...target, blend });
      const fragment = { entryPoint: step, targets };
      renderer.enlarging[stepKey(step, reduction)] ??= await renderer.program(present(enlarger), file, { ...state, fragment });
    }
  }
}

/**
 * `draw` draws the layer's objects with these shared values, and ends the pass.
 * @type {(renderer: Drawer, frame: LayerFrame, reduction: Reduction, draw: (pass: GPURenderPassEncoder, shared: LayerFrame["shared"]) => void) => void}
 */
export function drawLayer(renderer, { screen, color, depth, shared }, reduction, draw) {
  const picture_size = [color.width, color.height];
  const size = [screen.width, screen.height].map((side) => Math.max(1, Math.round(Math.fround(side * reduction.resolution))));
  /** @type {(name: string, format: GPUTextureFormat) => GPUTexture} */
  const small = (name, format) => renderer.target(`${name} at ${reduction.resolution}`, size, format);
  const planes = small("planes", "rgba32float");
  const smallDepth = small("depth", depth.format);
  const layer = small("layer", color.format);
  const denoised = small("denoised layer", color.format);
  const unused = renderer.target("no color", [1, 1], color.format);
  const values = {
    reduction: { ...shared.view, picture_size, size, depth_test: Number(reduction.depth_test) },
    depth_texture: reduction.depth_test ? depth : shared.scene_depth_texture,
  };
  /** @type {(step: EnlargingStep, pass: GPURenderPassEncoder, planes_texture: GPUTexture, layer_texture: GPUTexture) => void} */
  const run = (step, pass, planes_texture, layer_texture) =>
    renderer.cover(pass, renderer.enlarging[stepKey(step, reduction)], { ...values, planes_texture, layer_texture });

  run("fit_planes", renderer.begin(planes, smallDepth, 0), unused, unused);
  draw(renderer.begin(layer, smallDepth, undefined, reduction.clear), { ...shared, view: { ...shared.view, size } });
  run("denoise", renderer.begin(denoised), planes, layer);
  const mask = reduction.depth_test ? renderer.copy("mask", depth) : renderer.target("mask", picture_size, depth.format);
  run("enlarge", renderer.begin(color, mask, reduction.depth_test ? undefined : 0), planes, denoised);
  draw(renderer.begin(color, mask), shared);
}

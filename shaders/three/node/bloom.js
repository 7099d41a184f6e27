// The picture's blurred bright parts under WebGPURenderer, made as `shaders/render/post.wgsl` makes them.
import * as THREE from "three/webgpu";
import { OnBeforeObjectUpdate, ivec2, screenCoordinate, texture, uniform, uv, vec2, vec4 } from "three/tsl";
import { BLOOM, OBJECT_SETTINGS } from "../graph.js";
import { applyObjectSettings } from "../objects.js";

// A node for the picture's blurred bright parts.
//
// WebGPU runs the frame's own pass only after every pass that is started within it, so those cannot read the picture
// so far. What comes before this object is drawn a second time instead.
/** @type {() => any} */
export function bloomTexture() {
  const picture = new THREE.RenderTarget(1, 1, { type: THREE.HalfFloatType });
  const createLevel = () => new THREE.RenderTarget(1, 1, { type: THREE.HalfFloatType, depthBuffer: false });
  const levels = [createLevel()];
  const source = Object.assign(texture(picture.texture), { mergeable: false });
  /** @type {any} */
  const size = uniform(new THREE.Vector2());
  const corners = [vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(1, 1)];
  /** @type {(valueAt: (corner: any) => any, alpha: number) => THREE.QuadMesh} */
  const averaging = (valueAt, alpha) => {
    const material = Object.assign(new THREE.NodeMaterial(), { transparent: alpha < 1, depthTest: false });
    material.fragmentNode = vec4(corners.map(valueAt).reduce((sum, value) => sum.add(value)).div(4), alpha);
    return new THREE.QuadMesh(material);
  };
  const bright = averaging((corner) => {
    /** @type {any} */
    const pixel = screenCoordinate.floor().mul(2).add(corner).min(size.sub(1));
    /** @type {any} */
    const color = source.load(ivec2(pixel)).rgb.clamp(0, 65504);
    const peak = color.r.max(color.g).max(color.b);
    return color.mul(peak.sub(BLOOM.threshold).max(0).div(peak.max(1e-6)));
  }, 1);
  /** @type {(spread: number) => (corner: any) => any} */
  const tent = (spread) => (corner) => source.sample(uv().add(corner.sub(0.5).mul(2 * spread).div(size))).rgb;
  const shrink = averaging(tent(1), 1);
  // Its alpha is the share of light that goes to the wider blur.
  const grow = averaging(tent(0.6), 0.72);
  /** @type {WeakMap<THREE.Camera, THREE.Camera>} */
  const cameras = new WeakMap();

  OnBeforeObjectUpdate((/** @type {any} */ { renderer, scene, camera, object }) => {
    applyObjectSettings(object, { objectSettings: OBJECT_SETTINGS });
    const { z: width, w: height } = renderer.getRenderTarget()?.viewport ?? renderer.getViewport(new THREE.Vector4());
    const state = THREE.RendererUtils.saveRendererState(renderer);
    // The renderer keeps one list of draws for each camera, and the frame is still going through its own.
    const ownCamera = cameras.get(camera) ?? camera.clone(false);
    cameras.set(camera, Object.assign(ownCamera.copy(camera, false), { matrixWorldAutoUpdate: false }));
    picture.setSize(width, height);
    renderer.setMRT(null);
    renderer.setRenderTarget(picture);
    renderer.setRenderObjectFunction((/** @type {any} */ other, /** @type {any[]} */ ...rest) => {
      if (other.renderOrder < object.renderOrder) renderer.renderObject(other, ...rest);
    });
    renderer.autoClear = true;
    renderer.render(scene, ownCamera);
    renderer.setRenderObjectFunction(null);
    renderer.autoClear = false;

    /** @type {(quad: THREE.QuadMesh, from: THREE.RenderTarget, to: THREE.RenderTarget) => void} */
    const draw = (quad, from, to) => {
      source.value = from.texture;
      size.value.set(from.width, from.height);
      renderer.setRenderTarget(to);
      quad.render(renderer);
    };
    let count = 0;
    for (let from = picture; count === 0 || from.height > BLOOM.coarsestHeight; from = levels[count++]) {
      levels[count] ??= createLevel();
      levels[count].setSize(Math.ceil(from.width / 2), Math.ceil(from.height / 2));
      draw(count === 0 ? bright : shrink, from, levels[count]);
    }
    for (let level = count - 1; level > 0; level--) draw(grow, levels[level], levels[level - 1]);
    THREE.RendererUtils.restoreRendererState(renderer, state);
  });
  return texture(levels[0].texture);
}

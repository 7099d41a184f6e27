// Blending in linear light, on a canvas that holds sRGB codes.
import * as THREE from "three";
import { RENDER_STATE } from "../graph.js";
import { companionTarget, copyInto, isEncoded, keepingTarget } from "./copies.js";

// A canvas holds sRGB codes, and blending those gives the wrong picture. So there the object is first drawn into a
// layer of linear floats, and three's own draw of it only lays that layer over a copy of what is behind.
/** @type {(material: any, renderer: THREE.WebGLRenderer, scene: THREE.Scene, camera: THREE.Camera, geometry: THREE.BufferGeometry, object: THREE.Object3D, group: any) => void} */
export function drawLayer(material, renderer, scene, camera, geometry, object, group) {
  /** @type {(showsLayer: boolean) => void} */
  const setMode = (showsLayer) => {
    if (material.showsLayer === showsLayer) return;
    material.showsLayer = showsLayer;
    material.blending = showsLayer ? THREE.NoBlending : RENDER_STATE.blending;
    material.forceSinglePass = showsLayer || RENDER_STATE.forceSinglePass;
    material.needsUpdate = true;
  };
  setMode(false);
  if (!isEncoded(renderer)) return;

  const layer = companionTarget(renderer, "layer", { type: THREE.HalfFloatType, depthBuffer: true });
  const behind = companionTarget(renderer, "behind", { depthBuffer: false });
  renderer.getCurrentViewport(layer.viewport);
  // #if !offset&!screen
  layer.scissorTest = findScreenRect(object, geometry, camera, layer.viewport, layer.scissor);
  behind.scissorTest = layer.scissorTest;
  behind.scissor.copy(layer.scissor);
  // #endif
  copyInto(renderer, behind, { color: true });
  if (material.depthTest) copyInto(renderer, layer, { depth: true });
  material.graph.uniforms.layerMap.value = layer.texture;
  material.graph.uniforms.behindMap.value = behind.texture;
  keepingTarget(renderer, () => {
    /** @type {any} */
    const gl = renderer.getContext();
    renderer.setRenderTarget(layer);
    renderer.state.buffers.color.setMask(true);
    // #if multiply
    gl.clearBufferfv(gl.COLOR, 0, [1, 1, 1, 1]);
    // #else
    gl.clearBufferfv(gl.COLOR, 0, [0, 0, 0, 0]);
    // #endif
    const { side } = material;
    for (const drawn of side === THREE.DoubleSide && !material.forceSinglePass ? [THREE.BackSide, THREE.FrontSide] : [side]) {
      material.setValues({ side: drawn });
      material.needsUpdate = true;
      renderer.renderBufferDirect(camera, scene, geometry, material, object, group);
    }
    material.side = side;
  });
  setMode(true);
}

// Sets `rect` to the pixels that an object can cover. Gives false if its geometry's sphere does not tell.
/** @type {(object: THREE.Object3D, geometry: THREE.BufferGeometry, camera: THREE.Camera, viewport: THREE.Vector4, rect: THREE.Vector4) => boolean} */
function findScreenRect(object, geometry, camera, viewport, rect) {
  if (!object.frustumCulled || "boundingSphere" in object || !geometry.boundingSphere) return false;
  const box = geometry.boundingSphere.clone().applyMatrix4(object.modelViewMatrix).getBoundingBox(new THREE.Box3());
  if (box.max.z >= 0) return false;
  const { min, max } = box.applyMatrix4(camera.projectionMatrix);
  const [low, high] = [min, max].map((corner) => corner.clampScalar(-1, 1).addScalar(1).multiply({ x: viewport.z / 2, y: viewport.w / 2, z: 0 }));
  rect.set(viewport.x + low.x - 1, viewport.y + low.y - 1, high.x - low.x + 4, high.y - low.y + 4).floor();
  return true;
}

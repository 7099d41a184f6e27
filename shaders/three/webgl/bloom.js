// The picture's blurred bright parts under WebGLRenderer, made as `shaders/render/post.wgsl` makes them.
import * as THREE from "three";
import { BLOOM, BLOOM_SHADER } from "../graph.js";
import { isEncoded, keepingTarget } from "./copies.js";

/** @type {{levels: THREE.WebGLRenderTarget[], triangle?: THREE.Mesh<THREE.BufferGeometry, THREE.ShaderMaterial>}} */
const bloom = { levels: [] };

// One triangle that covers the target.
function createBloomTriangle() {
  const geometry = new THREE.BufferGeometry();
  geometry.setDrawRange(0, 3);
  const values = { source: null, region: new THREE.Vector4(), size: new THREE.Vector2(), threshold: BLOOM.threshold, spread: 0, share: 1, isEncoded: false };
  return new THREE.Mesh(geometry, new THREE.ShaderMaterial({
    uniforms: Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }])),
    vertexShader: "void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }",
    fragmentShader: BLOOM_SHADER,
    depthTest: false,
  }));
}

// Halves the picture's bright parts again and again, then blends each level into the next finer one.
/** @type {(renderer: THREE.WebGLRenderer, scene: THREE.Scene, camera: THREE.Camera, picture: THREE.WebGLRenderTarget) => THREE.Texture} */
export function blurBrightParts(renderer, scene, camera, picture) {
  bloom.triangle ??= createBloomTriangle();
  const { levels, triangle } = bloom;
  const { uniforms } = triangle.material;
  uniforms.isEncoded.value = isEncoded(renderer);
  renderer.getCurrentViewport(picture.viewport);
  /** @type {(from: THREE.WebGLRenderTarget, to: THREE.WebGLRenderTarget, spread: number, share: number) => void} */
  const draw = (from, to, spread, share) => {
    uniforms.source.value = from.texture;
    uniforms.region.value.copy(from.viewport);
    uniforms.size.value.set(to.width, to.height);
    uniforms.spread.value = spread;
    uniforms.share.value = share;
    triangle.material.blending = share < 1 ? THREE.CustomBlending : THREE.NoBlending;
    renderer.setRenderTarget(to);
    renderer.renderBufferDirect(camera, scene, triangle.geometry, triangle.material, triangle, /** @type {any} */ (null));
  };
  keepingTarget(renderer, () => {
    let count = 0;
    for (let from = picture; count === 0 || from.height > BLOOM.coarsestHeight; from = levels[count++]) {
      levels[count] ??= new THREE.WebGLRenderTarget(1, 1, { type: THREE.HalfFloatType, depthBuffer: false });
      levels[count].setSize(Math.ceil(from.viewport.z / 2), Math.ceil(from.viewport.w / 2));
      draw(from, levels[count], count === 0 ? 0 : 1, 1);
    }
    for (let level = count - 1; level > 0; level--) draw(levels[level], levels[level - 1], 0.6, 0.72);
  });
  return levels[0].texture;
}

// The mesh that the graph has in its scene.
import * as THREE from "three";
import { animator } from "../web/particles.js";
import { EMITTER, FIRST_EYE, MESH, VERTEX_LAYOUT } from "./graph.js";
import { loadDeflated } from "./images.js";
import { timeOf } from "./uniforms.js";

/** @type {() => Promise<THREE.BufferGeometry>} */
export async function createGeometry() {
  // #if mesh_file
  // The file holds the number of vertices, the vertices, and the indices.
  const file = await loadDeflated(MESH.url);
  const { stride, offsets, components } = VERTEX_LAYOUT;
  const [count] = new Uint32Array(file, 0, 1);
  const vertices = new THREE.InterleavedBuffer(new Float32Array(file, 4, (count * stride) / 4).slice(), stride / 4);
  const geometry = new THREE.BufferGeometry();
  for (const name in offsets) {
    geometry.setAttribute(name === "uv2" ? "uv1" : name, new THREE.InterleavedBufferAttribute(vertices, components[name], offsets[name] / 4));
  }
  geometry.setIndex(new THREE.BufferAttribute(new Uint32Array(file.slice(4 + count * stride)), 1));
  geometry.boundingBox = new THREE.Box3().setFromArray([...MESH.min, ...MESH.max]);
  geometry.boundingSphere = geometry.boundingBox.getBoundingSphere(new THREE.Sphere());
  // #endif
  // #if screen
  return new THREE.PlaneGeometry();
  // #else
  return geometry; // eslint-disable-line no-unreachable
  // #endif
}

// Moves the particles before each frame, and sorts them for the camera that last drew them.
/** @type {(mesh: THREE.Mesh, graph: import("./graph.js").Graph) => void} */
export function addParticles(mesh, graph) {
  const verticesAt = animator(EMITTER, VERTEX_LAYOUT);
  /** @type {any} */
  const { data: vertices } = mesh.geometry.attributes.position;
  const eye = new THREE.Vector3().fromArray(FIRST_EYE);
  /** @type {THREE.Camera | undefined} */
  let lastCamera;
  mesh.frustumCulled = false;
  mesh.onBeforeRender = (_renderer, _scene, camera) => {
    lastCamera = camera;
  };
  mesh.updateMatrixWorld = (force) => {
    THREE.Mesh.prototype.updateMatrixWorld.call(mesh, force);
    if (lastCamera) mesh.worldToLocal(lastCamera.getWorldPosition(eye));
    vertices.set(verticesAt(timeOf(graph), eye.toArray()));
    vertices.needsUpdate = true;
  };
}

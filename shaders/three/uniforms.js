// The uniforms that tell a graph about the time, the scene and the mesh.
import * as THREE from "three";
import { createUniform } from "./graph.js";

/** @typedef {import("./graph.js").Graph} Graph */
/** @typedef {{main: THREE.DirectionalLight | null, all: any[], ambient: THREE.Color}} Lights */

/** @type {(uniforms: Graph["uniforms"]) => void} */
export function addInputUniforms(uniforms) {
  // #if graphTime
  uniforms.graphTime = createUniform(0);
  // #endif
  // #if cameraRange
  uniforms.cameraRange = createUniform(new THREE.Vector2());
  // #endif
  // #if depth
  uniforms.depthTerms = createUniform(new THREE.Vector4());
  // #endif
  // #if surfaceUv|surfaceUv2
  uniforms.flipsV = createUniform(0);
  // #endif
  // #if boxCentre
  uniforms.boxCentre = createUniform(new THREE.Vector3());
  uniforms.boxHalfSize = createUniform(new THREE.Vector3());
  // #endif
  // #if lights
  uniforms.mainLightDirection = createUniform(new THREE.Vector3());
  uniforms.mainLightColor = createUniform(new THREE.Color());
  uniforms.ambientColor = createUniform(new THREE.Color());
  // #endif
  // #if sceneFog
  uniforms.sceneFog = createUniform(new THREE.Vector4());
  // #endif
}

// `renderId` differs for each call of the renderer's `render`.
/** @type {(graph: Graph, scene: THREE.Scene, camera: any, geometry: THREE.BufferGeometry, renderId: number) => void} */
export function updateInputUniforms(graph, scene, camera, geometry, renderId) {
  const { uniforms } = graph;
  // #if graphTime
  uniforms.graphTime.value = timeOf(graph);
  // #endif
  // #if cameraRange
  uniforms.cameraRange.value.set(camera.near, camera.far);
  // #endif
  // #if depth
  // A stored depth that is 1 at the near plane and 0 at the far one is (x + y * stored) / (z + w * stored) world units.
  const { near, far } = camera;
  if (camera.isOrthographicCamera) uniforms.depthTerms.value.set(far, near - far, 1, 0);
  else uniforms.depthTerms.value.set(near * far, 0, near, far - near);
  // #endif
  // #if surfaceUv|surfaceUv2
  // The graph's V runs down, as in glTF. In three's own geometries, which have `parameters`, it runs up.
  uniforms.flipsV.value = Number(geometry.userData.flipV ?? "parameters" in geometry);
  // #endif
  // #if boxCentre
  if (!geometry.boundingBox) geometry.computeBoundingBox();
  geometry.boundingBox?.getCenter(uniforms.boxCentre.value);
  geometry.boundingBox?.getSize(uniforms.boxHalfSize.value).multiplyScalar(0.5);
  // #endif
  // #if lights
  const { main, ambient } = lightsOf(scene, camera, renderId);
  uniforms.mainLightDirection.value.copy(main ? backwardOf(main) : new THREE.Vector3(0, 1, 0));
  // A light of 1 in the graph shows a matte surface's own colour, which takes an intensity of pi in three.
  uniforms.mainLightColor.value.set(main?.color ?? 0).multiplyScalar((main?.intensity ?? 0) / Math.PI);
  uniforms.ambientColor.value.copy(ambient).multiplyScalar(1 / Math.PI);
  // #endif
  // #if sceneFog
  // The graph's fog is exponential. This one is as thick as three's at a middling distance.
  /** @type {any} */
  const fog = scene.fog ?? { color: [0, 0, 0], density: 0 };
  uniforms.sceneFog.value.set(...fog.color, fog.density ?? (2 * Math.LN2) / (fog.near + fog.far));
  // #endif
}

/** @type {{start?: number, now?: number}} */
const clock = {};

// Everything that one task draws gets the same time.
/** @type {(graph: Graph) => number} */
export function timeOf(graph) {
  if (clock.now === undefined) {
    clock.now = performance.now();
    queueMicrotask(() => (clock.now = undefined));
  }
  clock.start ??= clock.now;
  return graph.time ?? (clock.now - clock.start) / 1000;
}

/** @type {WeakMap<THREE.Object3D, Lights & {renderId: number}>} */
const knownLights = new WeakMap();

// The main light is the first directional one that casts shadows, or else the first.
/** @type {(scene: THREE.Object3D, camera: THREE.Camera, renderId: number) => Lights} */
export function lightsOf(scene, camera, renderId) {
  const known = knownLights.get(scene);
  if (known?.renderId === renderId) return known;
  /** @type {Lights & {renderId: number}} */
  const lights = { main: null, all: [], ambient: new THREE.Color(0), renderId };
  /** @type {(object: any) => void} */
  const visit = (object) => {
    if (!object.isLight || !object.layers.test(camera.layers)) return;
    if (object.isDirectionalLight || object.isSunLight || object.isPointLight || object.isSpotLight) lights.all.push(object);
    if (object.isDirectionalLight || object.isSunLight) {
      if (!lights.main || (object.castShadow && !lights.main.castShadow)) lights.main = object;
    } else if (object.isAmbientLight || object.isHemisphereLight) {
      lights.ambient.add(object.color.clone().lerp(object.groundColor ?? object.color, 0.5).multiplyScalar(object.intensity));
    }
  };
  scene.traverseVisible(visit);
  lights.all.sort((a, b) => Number(b === lights.main) - Number(a === lights.main));
  knownLights.set(scene, lights);
  return lights;
}

// Unit vector against the way that a directional or spot light shines.
/** @type {(light: any) => THREE.Vector3} */
function backwardOf(light) {
  const direction = new THREE.Vector3().setFromMatrixPosition(light.matrixWorld);
  if (light.target) direction.sub(new THREE.Vector3().setFromMatrixPosition(light.target.matrixWorld));
  return direction.normalize();
}

const MOST_LIGHTS = 16;
export const MOST_SHADOW_MAPS = 4;

// The number of lights, and then four vectors for each.
export function createLightData() {
  return Array.from({ length: 1 + 4 * MOST_LIGHTS }, () => new THREE.Vector4());
}

// The lights whose shadow maps the graph reads.
/** @type {(lights: Lights) => any[]} */
export function shadowedOf({ all }) {
  return all.filter((light) => light.castShadow && (light.isDirectionalLight || light.isSpotLight)).slice(0, MOST_SHADOW_MAPS);
}

/** @type {(data: THREE.Vector4[], lights: Lights, shadowed: any[]) => void} */
export function updateLightData(data, { all }, shadowed) {
  const listed = all.slice(0, MOST_LIGHTS);
  data[0].x = listed.length;
  listed.forEach((light, index) => {
    const [place, travel, color, cone] = data.slice(1 + 4 * index);
    place.setFromMatrixPosition(light.matrixWorld).setW(light.isPointLight || light.isSpotLight ? 1 : 0);
    const { x, y, z } = backwardOf(light);
    travel.set(-x, -y, -z, light.distance || 1e9);
    color.set(light.color.r, light.color.g, light.color.b, 0).multiplyScalar(light.intensity / Math.PI);
    const [outer, inner] = light.isSpotLight ? [light.angle, light.angle * (1 - light.penumbra)].map(Math.cos) : [-2, -1];
    cone.set(Math.min(outer, inner - 1e-6), inner, shadowed.indexOf(light), light.shadow?.normalBias ?? 0);
  });
}

// Times three.js from TSL nodes to WGSL, with no device.
import * as TSL from "three/tsl";
import * as THREE from "three/webgpu";
import { time } from "./timing.mjs";

// The renderer only gives the builder its settings, through members that are not public.
const canvas = /** @type {HTMLCanvasElement} */ ({ width: 1, height: 1, style: {} });
/** @type {any} */
const renderer = new THREE.WebGPURenderer({ canvas });
renderer.hasFeature = () => false;
renderer._bindings = undefined;
const geometry = new THREE.BoxGeometry();

// The builder logs some failures, a stack overflow among them, and goes on.
THREE.setConsoleFunction((level, message) => {
  if (level === "error") throw new Error(message);
});

/** @type {Record<string, (...inputs: any[]) => unknown>} */
const OPS = {
  position: () => TSL.positionWorld,
  normal: () => TSL.normalWorld,
  constant: TSL.vec3,
  uniform: (x, y, z) => TSL.uniform(new THREE.Vector3(x, y, z)),
  add: TSL.add,
  subtract: TSL.sub,
  multiply: TSL.mul,
  min: TSL.min,
  max: TSL.max,
  abs: TSL.abs,
  sin: TSL.sin,
  fract: TSL.fract,
  normalize: TSL.normalize,
  dot: (a, b) => TSL.vec3(TSL.dot(a, b)),
  mix: TSL.mix,
};

await time(`r${THREE.REVISION}`, (nodes) => {
  /** @type {any[]} */
  const made = [];
  for (const { op, inputs, value } of nodes) made.push(OPS[op](...(value ?? inputs.map((index) => made[index]))));
  const material = new THREE.NodeMaterial();
  material.fragmentNode = TSL.vec4(made.at(-1), 1);
  const mesh = new THREE.Mesh(geometry, material);
  const context = { scene: new THREE.Scene(), camera: new THREE.PerspectiveCamera() };
  return () => {
    const builder = Object.assign(renderer.backend.createNodeBuilder(mesh, renderer), context);
    builder.build();
    return builder.vertexShader + builder.fragmentShader;
  };
});

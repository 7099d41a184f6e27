// An app that builds a scene from its description, puts exported materials in it, and calls `renderer.render` once.
import * as THREE from "three";
import { WebGPURenderer } from "three/webgpu";

/**
 * Colours are linear, matrices column-major, and lights in Fogwire's units.
 * @typedef {object} Scene
 * @property {string} name
 * @property {"webgpu" | "webgl2" | "webgl"} renderer WebGPURenderer on either back end, or WebGLRenderer.
 * @property {object} [options] For the renderer's constructor.
 * @property {THREE.RenderTargetOptions} [target] It draws into a target of floats, and gives those. Otherwise, the canvas's bytes.
 * @property {[number, number]} size
 * @property {number} time
 * @property {{matrix: number[], angle?: number, height?: number}} camera
 * @property {number[]} background
 * @property {number[]} ambient
 * @property {boolean} shadows
 * @property {{color: number[], direction: number[], position: number[] | null, range: number, cone: number[], shadow: boolean}[]} lights
 * @property {Item[]} objects
 * @property {string} [script] The body of an async function, which runs before the frame with the names that `draw` gives it.
 *
 * @typedef {object} Item
 * @property {string} [module] Without one, it has the unlit `color`.
 * @property {number[]} [color]
 * @property {object} [values]
 * @property {string} [mesh] A file of floats: for each corner of each triangle, its position, normal, UV and colour. Without one, it is the module's own.
 * @property {number[]} matrix
 * @property {boolean} shadow
 */

/** Each is slow to start, and keeps the shaders that it has compiled. @type {Map<string, any>} */
const renderers = new Map();

/** @param {Scene} description */
async function rendererFor({ renderer: kind, options }) {
  if (!renderers.has(kind)) {
    /** @type {any} */
    const renderer = kind === "webgl" ? new THREE.WebGLRenderer(options) : new WebGPURenderer({ ...options, forceWebGL: kind === "webgl2" });
    await renderer.init?.();
    if (kind === "webgpu" && !renderer.backend.isWebGPUBackend) throw new Error("the browser has no WebGPU");
    renderer.shadowMap.enabled = true;
    renderers.set(kind, renderer);
  }
  return Object.assign(renderers.get(kind), { toneMapping: THREE.NoToneMapping });
}

/** @type {(object: THREE.Object3D, matrix: number[]) => void} */
function place(object, matrix) {
  object.matrix.fromArray(matrix).decompose(object.position, object.quaternion, object.scale);
}

/** @param {Scene} description */
function createCamera({ camera: { matrix, angle, height = 0 }, size }) {
  const aspect = size[0] / size[1];
  const [right, top] = [(aspect * height) / 2, height / 2];
  const camera = angle ? new THREE.PerspectiveCamera(angle, aspect, 0.1, 20000) : new THREE.OrthographicCamera(-right, right, top, -top, 0, 100);
  place(camera, matrix);
  return camera;
}

/** @type {(item: Item, time: number) => Promise<THREE.Mesh>} */
async function createObject(item, time) {
  const module = item.module && (await import(`/files/${encodeURIComponent(item.module)}`));
  const material = module ? await module.default(item.values) : new THREE.MeshBasicMaterial({ color: new THREE.Color().fromArray(item.color ?? []) });
  if (module) material.time = time;
  const mesh = item.mesh ? new THREE.Mesh(undefined, material) : await module.createMesh(material);
  if (item.mesh) {
    const vertices = new THREE.InterleavedBuffer(new Float32Array(await (await fetch(`/files/${item.mesh}`)).arrayBuffer()), 12);
    for (const [name, [size, offset]] of Object.entries({ position: [3, 0], normal: [3, 3], uv: [2, 6], color: [4, 8] })) {
      mesh.geometry.setAttribute(name, new THREE.InterleavedBufferAttribute(vertices, size, offset));
    }
  }
  place(mesh, item.matrix);
  return Object.assign(mesh, { castShadow: item.shadow, receiveShadow: true, userData: { module } });
}

/** @type {(description: Scene, scene: THREE.Scene, casters: THREE.Box3) => void} */
function addLights({ ambient, lights, shadows }, scene, casters) {
  scene.add(new THREE.AmbientLight(new THREE.Color().fromArray(ambient), Math.PI));
  const firstSun = lights.findIndex(({ position }) => !position);
  lights.forEach(({ color, direction, position, range, cone, shadow }, index) => {
    const rgb = new THREE.Color().fromArray(color);
    const [outer, inner] = cone.map(Math.acos);
    /** @type {any} */
    let light = new THREE.DirectionalLight(rgb, Math.PI);
    if (position) light = cone[0] < -1 ? new THREE.PointLight(rgb, Math.PI, range) : new THREE.SpotLight(rgb, Math.PI, range, outer, 1 - inner / outer);
    const { center, radius } = casters.getBoundingSphere(new THREE.Sphere());
    light.position.fromArray(position ?? center.addScaledVector(new THREE.Vector3().fromArray(direction), -radius).toArray());
    light.target?.position.fromArray(direction).add(light.position);
    scene.add(light, light.target ?? new THREE.Object3D());
    if (shadow) {
      light.castShadow = true;
      light.shadow.mapSize.setScalar(1024);
      light.shadow.camera.near = Math.min(range * 5e-4, 0.1);
      light.shadow.normalBias = (range * Math.tan(outer)) / 2048;
    }
    if (shadows && index === firstSun) {
      light.castShadow = true;
      light.shadow.mapSize.setScalar(2048);
      light.shadow.normalBias = radius / 384;
      Object.assign(light.shadow.camera, { left: -radius, right: radius, bottom: -radius, top: radius, near: 0, far: 4 * radius });
    }
  });
}

/** RGBA, top row first. @type {(renderer: any, target: THREE.RenderTarget | null, description: Scene) => Promise<ArrayBufferLike>} */
async function read(renderer, target, { renderer: kind, size: [width, height] }) {
  if (!target) {
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(width, height).getContext("2d"));
    context.drawImage(renderer.domElement, 0, 0);
    return context.getImageData(0, 0, width, height).data.buffer;
  }
  const rest = kind === "webgl" ? [new Uint16Array(4 * width * height)] : [];
  const halves = await renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height, ...rest);
  const row = 4 * width;
  const indexOf = (/** @type {number} */ at) => (kind === "webgpu" ? at : (height - 1 - Math.floor(at / row)) * row + (at % row));
  return Float32Array.from({ length: row * height }, (_, at) => THREE.DataUtils.fromHalfFloat(halves[indexOf(at)])).buffer;
}

/** @param {Scene} description */
export async function draw(description) {
  const renderer = await rendererFor(description);
  renderer.setSize(...description.size);
  const target = description.target ? new THREE.WebGLRenderTarget(...description.size, { type: THREE.HalfFloatType, ...description.target }) : null;
  const scene = new THREE.Scene();
  scene.background = new THREE.Color().fromArray(description.background);
  const camera = createCamera(description);
  const meshes = await Promise.all(description.objects.map((item) => createObject(item, description.time)));
  const casters = new THREE.Box3();
  for (const mesh of meshes) {
    scene.add(mesh);
    // A sea or a far cloud would leave the shadow map no texels for the rest.
    const isNear = mesh.scale.length() < 1000 && mesh.position.length() < 2 * camera.position.length();
    if (mesh.castShadow && isNear) casters.expandByObject(mesh);
  }
  addLights(description, scene, casters.isEmpty() ? casters.setFromArray([0, 0, 0, 1, 1, 1]) : casters);
  renderer.setRenderTarget(target);

  // WebGPURenderer draws a shadow map once in each of the browser's frames.
  const nextFrame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const frame = async () => {
    renderer.render(scene, camera);
    await nextFrame();
  };
  const names = { THREE, renderer, scene, camera, meshes, mesh: meshes[0], material: meshes[0]?.material, module: meshes[0]?.userData.module, frame };
  const script = new Function(...Object.keys(names), `return (async () => { ${description.script ?? ""} })();`);
  const result = await script(...Object.values(names));
  renderer.render(scene, camera);
  const pixels = await read(renderer, target, description);
  // WebGPU reports its errors late.
  await renderer.backend?.device?.queue.onSubmittedWorkDone();
  await nextFrame();
  target?.dispose();
  scene.traverse((object) => object instanceof THREE.Light && object.dispose());
  const picture = btoa(Array.from(new Uint8Array(pixels), (byte) => String.fromCharCode(byte)).join(""));
  return { picture, result };
}

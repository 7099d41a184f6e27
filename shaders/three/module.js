// What every module exports.
//
// The exporter joins the files of this folder. It keeps the top-level declarations that these lead to, and the lines
// between `#if` and `#endif` that the graph needs. It drops the imports and the lines that only give a type.
import * as THREE from "three";
import { IMAGES, MESH_PARAMETERS, NAME, RENDER_STATE, RendererMaterial, addParameters } from "./graph.js";
import { addParticles, createGeometry } from "./geometry.js";
import { loadImages } from "./images.js";
import { applyObjectSettings } from "./objects.js";
import { assignParameters } from "./parameters.js";
import { addInputUniforms } from "./uniforms.js";

// Makes the material. `values` replace the defaults of its parameters.
/** @type {(values?: Record<string, unknown>) => Promise<GraphMaterial>} */
export default async function createMaterial(values = {}) {
  if (import.meta.hot && import.meta.hot.data.newest !== createMaterial) return import.meta.hot.data.newest(values);
  // #if images
  await loadImages(IMAGES);
  // #endif
  const material = new GraphMaterial();
  assignParameters(material.graph, values);
  return material;
}

// #if mesh
// The mesh that the effect was made for, with the material on it.
/** @type {(material: GraphMaterial) => Promise<THREE.Mesh>} */
export async function createMesh(material) {
  const mesh = new THREE.Mesh(await createGeometry(), material);
  // #if object_settings
  applyObjectSettings(mesh, material);
  // #endif
  // #if particles
  addParticles(mesh, material.graph);
  // #endif
  return mesh;
}
// #endif

// #if mesh_material
// What Mesh Material reads, from one of three's materials, as values for `createMaterial`.
/** @type {(source: any) => Record<string, unknown>} */
export function meshValues(source) {
  /** @type {Record<string, unknown>} */
  const values = {
    mesh_color: source.color && [...source.color, source.opacity],
    mesh_vertex_color: Number(source.vertexColors),
    mesh_alpha_mode: source.transparent ? 2 : Math.sign(source.alphaTest),
    mesh_alpha_cutoff: source.alphaTest,
    mesh_metallic: source.metalness,
    mesh_roughness: source.roughness,
    mesh_normal_strength: source.normalScale?.x,
    mesh_emission: source.emissive?.clone().multiplyScalar(source.emissiveIntensity),
    mesh_occlusion_strength: source.aoMapIntensity,
  };
  const { map: color, roughnessMap, metalnessMap, normalMap: normal, emissiveMap: emission, aoMap: occlusion } = source;
  for (const [name, map] of Object.entries({ color, metallic_roughness: roughnessMap ?? metalnessMap, normal, emission, occlusion })) {
    if (!map) continue;
    if (map.matrixAutoUpdate) map.updateMatrix();
    const flip = map.flipY ? new THREE.Matrix3(1, 0, 0, 0, -1, 1, 0, 0, 1) : new THREE.Matrix3();
    const [ux, uy, , vx, vy, , x, y] = flip.clone().multiply(map.matrix).multiply(flip).elements;
    values[`mesh_${name}_map`] = map;
    values[`mesh_${name}_uv_axes`] = [ux, uy, vx, vy];
    values[`mesh_${name}_uv_offset`] = [x, y, Math.sign(map.channel)];
  }
  return Object.fromEntries(MESH_PARAMETERS.map((name) => [name, values[name]]));
}
// #endif

class GraphMaterial extends RendererMaterial {
  constructor() {
    /** @type {import("./graph.js").Graph} */
    const graph = { uniforms: {}, parameters: {}, assigned: new Set(), time: null };
    addParameters(graph);
    Object.seal(graph.parameters);
    addInputUniforms(graph.uniforms);
    super(graph);
    // #if hasOwnGradients
    graph.material = this;
    // #endif
    this.setValues({ name: NAME, ...RENDER_STATE });
    import.meta.hot?.data.materials.add(this);
  }

  get parameters() {
    return this.graph.parameters;
  }

  // In seconds. While it is null, a clock runs from the first frame.
  get time() {
    return this.graph.time;
  }

  set time(seconds) {
    this.graph.time = seconds;
  }

  /** @param {this} source */
  copy(source) {
    THREE.Material.prototype.copy.call(this, source);
    assignParameters(this.graph, source.parameters);
    this.time = source.time;
    return this;
  }
}

// Under Vite's development server, a new export changes the materials in place. They keep the values that the app set.
if (import.meta.hot) {
  const { data } = import.meta.hot;
  data.materials ??= new Set();
  data.newest = createMaterial;
  import.meta.hot.accept(async (module) => {
    for (const material of module ? [...data.materials] : []) {
      const next = await data.newest();
      data.materials.delete(next);
      for (const name of material.graph.assigned) {
        if (Object.hasOwn(next.parameters, name)) next.parameters[name] = material.parameters[name];
      }
      const { uuid, userData, visible, time, version } = material;
      material.dispose();
      for (const key of Object.keys(material)) delete material[key];
      Object.setPrototypeOf(material, Object.getPrototypeOf(next));
      Object.assign(material, next, { uuid, userData, visible, time, version: version + next.version + 1 });
      // #if hasOwnGradients
      material.graph.material = material;
      // #endif
    }
  });
}

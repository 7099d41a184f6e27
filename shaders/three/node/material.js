// The material for WebGPURenderer.
import {
  Fn, OnObjectUpdate, ambientOcclusion, attribute, cameraViewMatrix, cameraWorldMatrix, diffuseColor, diffuseContribution,
  glslFn, modelWorldMatrix, modelWorldMatrixInverse, normalGeometry, normalLocal, normalWorld, output, positionGeometry,
  positionLocal, property, roughness, specularColorBlended, texture, texture3D, uniform, varyingProperty, vec3, vec4, wgsl,
  wgslFn,
} from "three/tsl";
import { FRAGMENT_FUNCTION, NodeBase, OBJECT_SETTINGS, VARYINGS, VERTEX_FUNCTIONS } from "../graph.js";
import { applyObjectSettings } from "../objects.js";
import { updateInputUniforms } from "../uniforms.js";
import { inputsOf, objectMatrixOf } from "./inputs.js";
import { lookupsOf } from "./lookups.js";

/** @typedef {import("../graph.js").Graph} Graph */

export class RendererMaterial extends NodeBase {
  /** @param {Graph} graph */
  constructor(graph) {
    super();
    this.graph = graph;
    this.objectSettings = OBJECT_SETTINGS;
    /** @type {any} */
    const result = Fn((/** @type {any} */ builder) => callShader(FRAGMENT_FUNCTION, graph, builder, false))();
    this.resultNode = result;
    // #if lit
    // The columns hold colour and alpha; normal and roughness; emission and metalness; specular and occlusion.
    /** @type {any} */
    const surface = property("mat4", "GraphSurface");
    this.surfaceNode = surface;
    this.normalNode = cameraViewMatrix.mul(vec4(surface[1].xyz, 0)).xyz.add(vec3(0, 0, 1e-12)).normalize();
    this.roughnessNode = surface[1].w.saturate();
    this.emissiveNode = surface[2].xyz;
    this.metalnessNode = surface[2].w.saturate();
    // It reflects 0.16 times the square of `specular` head-on, and with none it is matte at every angle.
    const reflectance = surface[3].x.pow2().mul(4);
    this.specularIntensityNode = reflectance.mul(1.98).saturate();
    this.specularColorNode = vec3(reflectance.max(1 / 1.98));
    this.aoNode = surface[3].y.saturate();
    // #endif
    // #if vertex_stage
    this.positionNode = Fn((/** @type {any} */ builder) => moveVertex(graph, builder))();
    // #endif
    // #if discards
    // The graph discards pixels itself. This makes the shadow pass run it.
    // #if lit
    this.maskShadowNode = result[0].w.greaterThanEqual(0);
    // #else
    this.maskShadowNode = result.w.greaterThanEqual(0);
    // #endif
    // #endif
    // #if screen
    this.vertexNode = vec4(positionGeometry.xy.sign(), 0.5, 1);
    // #endif
  }

  // #if hasOwnGradients
  useOwnGradients() {
    this.needsUpdate = true;
  }

  customProgramCacheKey() {
    return `${super.customProgramCacheKey()} ${this.graph.hasOwnGradients}`;
  }

  // #endif
  // #if lit
  // Ambient light is reflected alike at every angle, as in Fogwire. three would make it glint on edges.
  /** @type {(builder?: any) => any} */
  setupLightingModel() {
    /** @type {any} */
    const model = super.setupLightingModel();
    model.indirectRadiance = (/** @type {any} */ radianceAt, /** @type {any} */ { context }) => {
      const reflectance = diffuseContribution.mul(model.totalScatteringDielectric).add(specularColorBlended);
      context.reflectedLight.indirectSpecular.addAssign(radianceAt(normalWorld, roughness).mul(reflectance).mul(ambientOcclusion));
    };
    return model;
  }

  // #endif
  setupDiffuseColor() {
    // #if lit
    this.surfaceNode.assign(this.resultNode);
    diffuseColor.assign(this.surfaceNode[0]);
    // #else
    diffuseColor.assign(this.resultNode);
    // #endif
  }

  /** @type {(builder: any, shaded: any) => any} */
  setupOutput(builder, shaded) {
    /** @type {any} */
    let color = shaded.rgb;
    // #if !lit
    // three has held `shaded` to positive values.
    color = diffuseColor.rgb;
    // #endif
    // #if fog
    if (this.fog && builder.fogNode) {
      // #if opaque|alpha
      color = inFog(color, builder);
      // #endif
      // #if additive
      // Added light fades to nothing.
      color = inFog(color, builder).sub(inFog(vec3(0), builder));
      // #endif
      // #if premultiplied
      color = inFog(color, builder).sub(inFog(vec3(0), builder).mul(diffuseColor.a.oneMinus()));
      // #endif
      // #if multiply
      // A tint fades to white.
      color = inFog(color, builder).sub(inFog(vec3(1), builder)).add(1);
      // #endif
    }
    // #endif
    // #if alpha|additive|multiply
    color = color.mul(diffuseColor.a);
    // #endif
    return vec4(color, diffuseColor.a);
  }
}

// The scene's fog node reads the variable `output`, and may be asked about several colours.
/** @type {(color: any, builder: any) => any} */
function inFog(color, builder) {
  output.assign(vec4(color, 1));
  return builder.fogNode.isolate(false).rgb.toVar();
}

/** @type {(value: any) => any} */
export function createUniform(value) {
  // #if textures
  // Two nodes that start with one texture must still be two bindings.
  if (value.isTexture) return Object.assign(value.isData3DTexture ? texture3D(value) : texture(value), { mergeable: false });
  // #endif
  return uniform(value);
}

// Calls one of the graph's functions, in the language of the renderer's back end.
/** @type {(shader: import("../graph.js").NodeShader, graph: Graph, builder: any, isVertex: boolean) => any} */
function callShader(shader, graph, builder, isVertex) {
  OnObjectUpdate((/** @type {any} */ frame) => {
    updateInputUniforms(graph, frame.scene, frame.camera, frame.object.geometry, frame.renderId);
    // #if object_settings
    applyObjectSettings(frame.object, { objectSettings: OBJECT_SETTINGS });
    // #endif
  });
  const isWebGPU = builder.renderer.backend.isWebGPUBackend;
  const { helpers, main } = isWebGPU ? shader.wgsl : shader.glsl;
  const includes = [];
  // #if lookups
  includes.push(...lookupsOf(graph, builder, helpers + main));
  // #endif
  includes.push(wgsl(helpers));
  /** @type {any} */
  const call = (isWebGPU ? wgslFn : glslFn)(main, includes);
  // three would set up even the inputs that the function does not take, and some exist only in the other stage.
  const words = new Set(main.match(/\w+/g));
  return call(Object.fromEntries(Object.entries(inputsOf(graph, builder, isVertex)).filter(([name]) => words.has(name))));
}

// Gives the vertex's position in the object's space, and sets the graph's varyings.
/** @type {(graph: Graph, builder: any) => any} */
function moveVertex(graph, builder) {
  /** @type {(offset: any) => void} */
  const move = (offset) => void positionLocal.addAssign(modelWorldMatrixInverse.mul(vec4(offset, 0)).xyz);
  // #if corner
  // Slices, billboards and particles have an offset along the camera's axes, and with a zero normal they face it.
  if (builder.geometry.hasAttribute("corner")) {
    const axes = objectMatrixOf(builder);
    const scale = vec3(axes[0].xyz.length(), axes[1].xyz.length(), axes[2].xyz.length());
    move(cameraWorldMatrix.mul(vec4(scale.mul(attribute("corner", "vec3")), 0)).xyz);
    const backward = modelWorldMatrix.transpose().mul(cameraWorldMatrix.mul(vec4(0, 0, 1, 0))).xyz;
    normalLocal.assign(normalGeometry.length().equal(0).select(backward, normalLocal));
  }
  // #endif
  // #if vertex_function
  const matrices = VERTEX_FUNCTIONS.map((shader) => callShader(shader, graph, builder, true).toVar());
  VERTEX_FUNCTIONS.forEach(({ results }, index) => {
    results.forEach((name, column) => {
      const value = matrices[index][column];
      if (name === "offset") move(value.xyz);
      else varyingProperty(VARYINGS[name], name).assign(value);
    });
  });
  // #endif
  return positionLocal;
}

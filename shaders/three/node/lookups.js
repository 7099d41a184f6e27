// The functions with which a graph looks into the scene under WebGPURenderer. `externs.wgsl` lists them.
import * as THREE from "three/webgpu";
import {
  Fn, If, OnBeforeObjectUpdate, float, glsl, glslFn, ivec2, logarithmicDepthToViewZ, mix, screenSize, shadow, step, texture,
  uniform, uniformArray, vec2, vec3, vec4, viewZToLogarithmicDepth, viewport, viewportTexture, wgslFn,
} from "three/tsl";
import { createLightData, lightsOf, shadowedOf, updateLightData } from "../uniforms.js";
import { bloomTexture } from "./bloom.js";

// The functions that `code` calls to look into the scene. A shadow pass has no scene to look into.
/** @type {(graph: import("../graph.js").Graph, builder: any, code: string) => any[]} */
export function lookupsOf({ uniforms }, builder, code) {
  /** @type {any[]} */
  const lookups = [];
  /** @type {(name: string, types: Record<string, string>, inShadowPass: any, prepare: () => (inputs: any) => any) => void} */
  const add = (name, types, inShadowPass, prepare) => {
    if (!code.includes(`${name}(`)) return;
    const inputs = Object.entries(types).map(([input, type]) => ({ name: input, type }));
    const body = builder.material.isShadowPassMaterial ? () => inShadowPass : prepare();
    /** @type {any} */
    const lookup = Fn(body).setLayout({ name, inputs, type: inShadowPass.getNodeType(builder) });
    lookups.push(builder.buildFunctionNode(lookup.shaderNode));
  };
  // #if sceneDepth
  add("sceneDepth", { uv: "vec2" }, float(1e6), () => {
    const depthAt = prepareDepth(builder.renderer, uniforms);
    return ({ uv }) => depthAt({ pixel: pixelAt(uv) });
  });
  // #endif
  // #if sceneDepthAtPixel
  add("sceneDepthAtPixel", { pixel: "vec2" }, float(1e6), () => prepareDepth(builder.renderer, uniforms));
  // #endif
  // #if sceneColor
  add("sceneColor", { uv: "vec2" }, vec3(0), prepareColor);
  // #endif
  // #if sceneBloom
  add("sceneBloom", { uv: "vec2" }, vec3(0), () => {
    const bloom = bloomTexture();
    return ({ uv }) => bloom.sample(uv).level(0).rgb;
  });
  // #endif
  // #if mainLightShadow
  add("mainLightShadow", { position: "vec3", normal: "vec3" }, float(1), () => {
    return prepareShadow(builder, lightsOf(builder.scene, builder.camera, NaN).main);
  });
  // #endif
  // #if lightData
  // three builds the material again when a light starts or stops casting shadows.
  const shadowed = shadowedOf(lightsOf(builder.scene, builder.camera, NaN));
  add("lightData", { index: "float" }, vec4(0), () => prepareLightData(shadowed));
  // #endif
  // #if lightShadow
  add("lightShadow", { map: "float", position: "vec3" }, float(1), () => prepareShadows(builder, shadowed));
  // #endif
  return lookups;
}

// From a place in the viewport to pixels of the render target.
/** @type {(uv: any) => any} */
function pixelAt(uv) {
  return uv.mul(viewport.zw).clamp(vec2(0.5), viewport.zw.sub(0.5)).add(viewport.xy);
}

// The nodes that copy the opaque scene, by format. The materials share them, so there is one copy for each frame.
/** @type {Record<string, any>} */
const copies = {};

// Depth along the camera's axis, in world units.
/** @type {(renderer: any, uniforms: Record<string, any>) => (inputs: any) => any} */
function prepareDepth(renderer, { cameraRange: range, depthTerms: terms }) {
  // The copy must have the format of the depth buffer.
  const target = renderer.getRenderTarget();
  const hasStencil = target ? target.stencilBuffer : renderer.stencil;
  const wholeType = hasStencil ? THREE.UnsignedInt248Type : THREE.UnsignedIntType;
  const {
    type = renderer.reversedDepthBuffer ? THREE.FloatType : wholeType,
    format = hasStencil ? THREE.DepthStencilFormat : THREE.DepthFormat,
  } = target?.depthTexture ?? {};
  const key = `${type} ${format}`;
  /** @type {any} */
  const depthTexture = Object.assign(new THREE.DepthTexture(), { type, format });
  copies[key] ??= viewportTexture(vec2(0), null, depthTexture);
  return ({ pixel }) => {
    const stored = copies[key].load(ivec2(pixel)).x.toVar();
    const nearness = (renderer.reversedDepthBuffer ? stored : stored.oneMinus()).toVar();
    let depth = terms.y.mul(nearness).add(terms.x).div(terms.w.mul(nearness).add(terms.z));
    if (renderer.logarithmicDepthBuffer) depth = terms.w.equal(0).select(depth, logarithmicDepthToViewZ(stored, range.x, range.y).negate());
    return nearness.equal(0).select(float(1e6), depth);
  };
}

/** @type {() => (inputs: any) => any} */
function prepareColor() {
  const createCopy = () => {
    const filters = { minFilter: THREE.LinearFilter, magFilter: THREE.LinearFilter };
    return viewportTexture(vec2(0), null, Object.assign(new THREE.FramebufferTexture(1, 1), filters));
  };
  let copy;
  // #if screen
  // Each screen graph reads the picture as the one before it left it.
  copy = createCopy();
  // #else
  copies.color ??= createCopy();
  copy = copies.color;
  // #endif
  return ({ uv }) => copy.sample(pixelAt(uv).div(screenSize)).level(0).rgb;
}

/** @type {(shadowed: any[]) => (inputs: any) => any} */
function prepareLightData(shadowed) {
  const data = createLightData();
  /** @type {any} */
  const array = uniformArray(data, "vec4");
  OnBeforeObjectUpdate((/** @type {any} */ frame) => updateLightData(data, lightsOf(frame.scene, frame.camera, frame.renderId), shadowed));
  return ({ index }) => array.element(index.toInt());
}

// How much of the light with a number among these reaches a point.
/** @type {(builder: any, lights: any[]) => (inputs: any) => any} */
function prepareShadows(builder, lights) {
  const shadows = lights.map((light) => prepareShadow(builder, light));
  return ({ map, position }) => {
    const lit = float(1).toVar();
    shadows.forEach((read, index) => If(map.equal(index), () => void lit.assign(read({ position, normal: vec3(0) }))));
    return lit;
  };
}

// How much of a light reaches a point. three's own shadow node looks only at the surface, and only per pixel.
/** @type {(builder: any, light: any) => (inputs: any) => any} */
function prepareShadow(builder, light) {
  const { renderer } = builder;
  const hasMaps = renderer.shadowMap.enabled && renderer.shadowMap.type !== THREE.VSMShadowMap;
  if (!hasMaps || !light?.castShadow || !(light.isDirectionalLight || light.isSpotLight)) return () => float(1);
  const settings = light.shadow;
  settings.shadowNode ??= shadow(light);
  const node = settings.shadowNode;
  if (!node.isShadowNode) return () => float(1);
  const createMap = () => {
    settings.camera.coordinateSystem = renderer.coordinateSystem;
    settings.camera._reversedDepth = renderer.reversedDepthBuffer;
    settings.camera.updateProjectionMatrix();
    const { shadowMap, depthTexture } = node.setupRenderTarget(settings, builder);
    Object.assign(depthTexture, { minFilter: THREE.LinearFilter, magFilter: THREE.LinearFilter });
    return shadowMap;
  };
  // three makes the map only for a lit material that receives shadows.
  const depthMap = () => {
    node.shadowMap ??= createMap();
    return node.shadowMap.depthTexture;
  };
  /** @type {any} */
  const map = Object.assign(texture(depthMap()), { mergeable: false });
  /** @type {any} */
  const shadowFromWorld = uniform(settings.matrix);
  const biases = uniform(new THREE.Vector3());
  const range = uniform(new THREE.Vector2());
  OnBeforeObjectUpdate((/** @type {any} */ frame) => {
    map.value = depthMap();
    biases.value.set(settings.bias, settings.normalBias, settings.intensity);
    node.updateBefore(frame);
    range.value.set(settings.camera.near, settings.camera.far);
  });
  const compare = comparisonFor(builder);
  return ({ position, normal }) => {
    const clip = shadowFromWorld.mul(vec4(position.add(normal.mul(biases.y)), 1)).toVar();
    const point = clip.xyz.div(clip.w.max(1e-9)).toVar();
    if (light.isSpotLight && renderer.logarithmicDepthBuffer) point.z.assign(viewZToLogarithmicDepth(clip.w.negate(), range.x, range.y));
    const depth = renderer.reversedDepthBuffer ? point.z.sub(biases.x).max(0) : point.z.add(biases.x).min(1);
    const lit = compare(map, point.xy, depth);
    const isInside = step(point.xy.sub(point.xy.saturate()).length(), 0);
    return mix(1, lit, isInside.mul(biases.z));
  };
}

// By whether the back end is WebGPU. A shader with several shadow maps must declare it once.
/** @type {Record<string, any>} */
const comparisons = {};

// three's own comparison takes derivatives, which neither a vertex shader nor every loop has.
/** @type {(builder: any) => (map: any, uv: any, depth: any) => any} */
function comparisonFor({ renderer }) {
  const isWebGPU = Boolean(renderer.backend.isWebGPUBackend);
  comparisons[`${isWebGPU}`] ??= isWebGPU
    ? wgslFn(`fn compareShadow(map: texture_depth_2d, comparison: sampler_comparison, uv: vec2f, depth: f32) -> f32 {
        return textureSampleCompareLevel(map, comparison, vec2f(uv.x, 1.0 - uv.y), depth);
      }`)
    : glslFn(`float compareShadow(depthTexture map, vec2 uv, float depth) { return textureLod(map, vec3(uv, depth), 0.0); }`, [
      glsl("#define depthTexture sampler2DShadow"),
    ]);
  const compare = comparisons[`${isWebGPU}`];
  return (map, uv, depth) => compare({ map: Object.assign(map, { _samplerComparison: true }), comparison: map, uv, depth });
}

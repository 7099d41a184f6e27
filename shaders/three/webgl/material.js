// The material for WebGLRenderer.
import * as THREE from "three";
import { FRAGMENT_SHADER, LAYER_SHADER, OBJECT_SETTINGS, VERTEX_SHADER, WebGLBase } from "../graph.js";
import { applyObjectSettings } from "../objects.js";
import { MOST_SHADOW_MAPS, createLightData, lightsOf, shadowedOf, updateInputUniforms, updateLightData } from "../uniforms.js";
import { blurBrightParts } from "./bloom.js";
import { copyScene, isEncoded } from "./copies.js";
import { drawLayer } from "./layer.js";

export class RendererMaterial extends WebGLBase {
  /** @param {import("../graph.js").Graph} graph */
  constructor(graph) {
    super();
    this.graph = graph;
    this.objectSettings = OBJECT_SETTINGS;
    const { uniforms } = graph;
    // #if optional_attributes
    for (const flag in OPTIONAL_ATTRIBUTES) uniforms[flag] = createUniform(false);
    // #endif
    // #if viewport
    uniforms.viewportRect = createUniform(new THREE.Vector4(0, 0, 1, 1));
    // #endif
    // #if depth
    uniforms.depthCopy = createUniform(null);
    // #endif
    // #if sceneColor
    uniforms.colorCopy = createUniform(null);
    uniforms.isEncoded = createUniform(false);
    // #endif
    // #if sceneBloom
    uniforms.bloomMap = createUniform(null);
    // #endif
    // #if mainLightShadow
    addShadowUniforms(uniforms, "main");
    // #endif
    // #if lightData
    uniforms.sceneLights = createUniform(createLightData());
    // #endif
    // #if lightShadow
    for (let map = 0; map < MOST_SHADOW_MAPS; map++) addShadowUniforms(uniforms, `light${map}`);
    // #endif
    // #if !opaque
    uniforms.layerMap = createUniform(null);
    uniforms.behindMap = createUniform(null);
    this.showsLayer = false;
    // #endif
    // #if !lit
    this.uniforms = { ...THREE.UniformsUtils.clone(THREE.UniformsLib.fog), ...uniforms };
    this.vertexShader = VERTEX_SHADER;
    this.fragmentShader = FRAGMENT_SHADER;
    this.clipping = true;
    // #endif
    // #if own_shadow
    const shadowMaterial = createShadowMaterial(uniforms);
    this.objectSettings = Object.assign({ customDepthMaterial: shadowMaterial, customDistanceMaterial: shadowMaterial }, OBJECT_SETTINGS);
    // #endif
    // #if hasOwnGradients
    this.defines = { ...this.defines, hasOwnGradients: "false" };
    // #if own_shadow
    shadowMaterial.defines = { hasOwnGradients: "true" };
    // #endif
    // #endif
  }
  // #if hasOwnGradients

  useOwnGradients() {
    this.defines.hasOwnGradients = "true";
    this.needsUpdate = true;
  }
  // #endif
  // #if lit|!opaque

  /** @param {THREE.WebGLProgramParametersWithUniforms} shader */
  onBeforeCompile(shader) {
    // #if lit
    Object.assign(shader.uniforms, this.graph.uniforms);
    shader.vertexShader = VERTEX_SHADER;
    shader.fragmentShader = withGraph(shader.fragmentShader);
    // #endif
    // #if !opaque
    if (this.showsLayer) shader.fragmentShader = LAYER_SHADER;
    // #endif
  }

  // Tells this export's programs from those of any other.
  customProgramCacheKey() {
    return `${programKey} ${this.showsLayer}`;
  }
  // #endif

  /** @type {(renderer: THREE.WebGLRenderer, scene: THREE.Scene, camera: THREE.Camera, geometry: THREE.BufferGeometry, object: THREE.Object3D, group: any) => void} */
  onBeforeRender(renderer, scene, camera, geometry, object, group) {
    const { uniforms } = this.graph;
    updateInputUniforms(this.graph, scene, camera, geometry, renderer.info.render.frame);
    // #if object_settings
    applyObjectSettings(object, this);
    // #endif
    // #if optional_attributes
    for (const flag in OPTIONAL_ATTRIBUTES) uniforms[flag].value = geometry.hasAttribute(OPTIONAL_ATTRIBUTES[flag]);
    // #endif
    // #if viewport
    renderer.getCurrentViewport(uniforms.viewportRect.value);
    // #endif
    // #if mainLightShadow
    updateShadowUniforms(uniforms, "main", lightsOf(scene, camera, renderer.info.render.frame).main, renderer, camera);
    // #endif
    // #if lightData
    const lights = lightsOf(scene, camera, renderer.info.render.frame);
    const shadowed = shadowedOf(lights);
    updateLightData(uniforms.sceneLights.value, lights, shadowed);
    // #endif
    // #if lightShadow
    for (let map = 0; map < MOST_SHADOW_MAPS; map++) updateShadowUniforms(uniforms, `light${map}`, shadowed[map], renderer, camera);
    // #endif
    // #if depth|sceneColor|sceneBloom
    const copy = copyScene(renderer);
    // #endif
    // #if depth
    uniforms.depthCopy.value = copy.depthTexture;
    // #endif
    // #if sceneColor
    uniforms.colorCopy.value = copy.texture;
    uniforms.isEncoded.value = isEncoded(renderer);
    // #endif
    // #if sceneBloom
    uniforms.bloomMap.value = blurBrightParts(renderer, scene, camera, copy);
    // #endif
    // #if lit
    // Otherwise three sends no new uniforms for a second object with this material.
    renderer.state.useProgram(/** @type {any} */ (null));
    // #else
    this.uniformsNeedUpdate = true;
    // #endif
    // #if !opaque
    drawLayer(this, renderer, scene, camera, geometry, object, group);
    // #endif
  }
}

// The attributes that a geometry may lack, by the uniform that says whether it has them.
/** @type {Record<string, string>} */
const OPTIONAL_ATTRIBUTES = {
  // #if surfaceColor
  hasColor: "color",
  // #endif
  // #if surfaceUv2
  hasUv1: "uv1",
  // #endif
  // #if surfaceTangent
  hasTangent: "tangent",
  // #endif
  // #if surfaceParticle
  hasParticle: "particle",
  // #endif
  // #if corner
  hasCorner: "corner",
  // #endif
};

const programKey = THREE.MathUtils.generateUUID();

/** @type {(value: unknown) => THREE.Uniform} */
export function createUniform(value) {
  return new THREE.Uniform(value);
}

// A shadow map, its matrix and its settings, with no shadows.
/** @type {(uniforms: Record<string, THREE.IUniform>, prefix: string) => void} */
function addShadowUniforms(uniforms, prefix) {
  uniforms[`${prefix}ShadowMap`] = createUniform(null);
  uniforms[`${prefix}ShadowMatrix`] = createUniform(new THREE.Matrix4());
  uniforms[`${prefix}Shadow`] = createUniform(new THREE.Vector3());
}

/** @type {(uniforms: Record<string, THREE.IUniform>, prefix: string, light: any, renderer: THREE.WebGLRenderer, camera: THREE.Camera) => void} */
function updateShadowUniforms(uniforms, prefix, light, renderer, camera) {
  const shadow = renderer.shadowMap.enabled && (light?.isDirectionalLight || light?.isSpotLight) && light.castShadow ? light.shadow : null;
  const map = shadow?.map?.depthTexture?.compareFunction ? shadow.map.depthTexture : null;
  uniforms[`${prefix}ShadowMap`].value = map;
  uniforms[`${prefix}Shadow`].value.z = 0;
  if (map) {
    uniforms[`${prefix}ShadowMatrix`].value.copy(shadow.matrix);
    uniforms[`${prefix}Shadow`].value.set(camera.reversedDepth ? -shadow.bias : shadow.bias, shadow.normalBias, shadow.intensity);
  }
}

// Puts the graph into the fragment shader of three's standard material.
/** @type {(standard: string) => string} */
function withGraph(standard) {
  // The columns hold colour and alpha; normal and roughness; emission and metalness; specular and occlusion.
  const replacements = {
    "void main() {": `${FRAGMENT_SHADER}\nvoid main() {`,
    "#include <color_fragment>": "",
    "#include <lights_physical_fragment>": /* glsl */ `
      mat4 graphSurface = graphFragment();
      diffuseColor = graphSurface[0];
      normal = normalize(mat3(viewMatrix) * graphSurface[1].xyz + vec3(0.0, 0.0, 1e-12));
      roughnessFactor = saturate(graphSurface[1].w);
      totalEmissiveRadiance = graphSurface[2].xyz;
      metalnessFactor = saturate(graphSurface[2].w);
      #include <lights_physical_fragment>
      material.specularColor = vec3(0.16 * pow2(graphSurface[3].x));
      material.specularColorBlended = mix(material.specularColor, diffuseColor.rgb, metalnessFactor);
      material.specularF90 = mix(saturate(49.5 * material.specularColor.x), 1.0, metalnessFactor);`,
    // Ambient light is reflected alike at every angle, as in Fogwire. three would make it glint on edges.
    "#include <lights_fragment_maps>": /* glsl */ `
      vec3 scatteredOnce = vec3(0.0), scatteredAgain = vec3(0.0);
      computeMultiscattering(material.dfg, material.specularColor, material.specularF90, scatteredOnce, scatteredAgain);
      reflectedLight.indirectSpecular += radiance * (material.specularColorBlended + material.diffuseContribution * (scatteredOnce + scatteredAgain));
      radiance = vec3(0.0);
      #include <lights_fragment_maps>`,
    "#include <aomap_fragment>": /* glsl */ `
      reflectedLight.indirectDiffuse *= saturate(graphSurface[3].y);
      reflectedLight.indirectSpecular *= saturate(graphSurface[3].y);`,
    "#include <opaque_fragment>": "writeColor(vec4(outgoingLight, diffuseColor.a)); return;",
  };
  return Object.entries(replacements).reduce((shader, [from, to]) => shader.replace(from, () => to), standard);
}

// For shadow maps, where three's own material would neither move the vertices nor discard pixels.
/** @type {(uniforms: Record<string, THREE.IUniform>) => THREE.ShaderMaterial} */
function createShadowMaterial(uniforms) {
  const material = new THREE.ShaderMaterial({ uniforms: { ...uniforms }, vertexShader: VERTEX_SHADER });
  // #if mainLightShadow
  // A shadow map cannot be read while it is drawn.
  addShadowUniforms(material.uniforms, "main");
  // #endif
  // #if lightShadow
  for (let map = 0; map < MOST_SHADOW_MAPS; map++) addShadowUniforms(material.uniforms, `light${map}`);
  // #endif
  // #if discards
  // #if lit
  material.fragmentShader = `#include <common>\n${FRAGMENT_SHADER}\nvoid main() { gl_FragColor = graphFragment()[0]; }`;
  // #else
  material.fragmentShader = FRAGMENT_SHADER;
  // #endif
  // #endif
  return material;
}

// The beam and the fog as one would write them for three by hand, to time the exports against.
import * as THREE from "three";
import { NodeMaterial } from "three/webgpu";
import * as nodes from "three/tsl";

/** @type {any} */
const { Fn, cameraFar, cameraNear, cameraPosition, float, ivec3, ivec4, mix, modelWorldMatrix, normalWorldGeometry } = nodes;
/** @type {any} */
const { perspectiveDepthToViewZ, positionView, positionWorld, smoothstep, texture, uint, uniform, uv, uvec3, uvec4 } = nodes;
/** @type {any} */
const { vec3, vec4, viewportDepthTexture } = nodes;

const BEAM_STATE = { transparent: true, blending: THREE.AdditiveBlending, side: THREE.DoubleSide, forceSinglePass: true, depthWrite: false };
const FOG_STATE = { transparent: true, depthWrite: false };

const noise = Fn((/** @type {any[]} */ [point]) => {
  const hashed = (/** @type {any} */ keys) => vec4(ivec4(keys.bitXor(keys.shiftRight(uvec4(15))).mul(keys.bitOr(uvec4(1))))).div(2 ** 32);
  const t = point.fract();
  const ease = t.mul(t).mul(t.mul(-2).add(3));
  const key = uvec3(ivec3(point.floor())).mul(uvec3(2654435761, 2246822519, 3266489917));
  const keys = uvec4(key.x.add(key.y).add(key.z).add(uint(1759714724))).add(uvec4(0, 2654435761, 2246822519, 606290984));
  const face = mix(hashed(keys), hashed(keys.add(uvec4(3266489917))), ease.z);
  const edge = mix(face.xy, face.zw, ease.y);
  return mix(edge.x, edge.y, ease.x).add(0.5);
}, { point: "vec3", return: "float" });

/** @param {THREE.Texture} lengthFade */
function nodeBeam(lengthFade) {
  const [color, brightness, fadeIn, flare, mist, time] = [new THREE.Color(1, 0.8, 0.5), 1.45, 0.02, 5.3, 0.75, 0].map((value) => uniform(value));
  const toEye = cameraPosition.sub(positionWorld).normalize();
  const aimed = modelWorldMatrix[1].xyz.normalize().dot(toEye).mul(0.9).add(0.1).pow2().pow2();
  let point = positionWorld.add(time.mul(vec3(-2.5, -0.4, 0.8))).mul(0.11);
  let sum = float(0);
  for (const weight of [1, 0.5, 0.25]) {
    sum = sum.add(noise(point).mul(weight));
    point = point.mul(2).add(vec3(17.31, 5.73, 11.57));
  }
  const t = toEye.dot(normalWorldGeometry).abs();
  const edge = t.mul(0.035 / 0.55).max(t.sub(0.55).mul(0.295 / 0.3).add(0.035)).max(t.sub(0.85).mul(0.67 / 0.15).add(0.33));
  const alpha = edge.mul(texture(lengthFade, uv()).r).mul(smoothstep(0, fadeIn, uv().y)).mul(mix(1, smoothstep(0.15, 0.7, sum.div(1.75)), mist));
  const colorNode = vec4(color.mul(brightness).mul(aimed.mul(flare).exp()), alpha.saturate());
  return Object.assign(new NodeMaterial(), BEAM_STATE, { colorNode });
}

function nodeFog() {
  const [color, threshold] = [uniform(new THREE.Vector4(1, 1, 1, 0.5)), uniform(1)];
  const t = positionView.z.sub(perspectiveDepthToViewZ(viewportDepthTexture().x, cameraNear, cameraFar)).mul(threshold).saturate();
  const colorNode = vec4(color.rgb, t.pow3().mul(t.mul(t.mul(6).sub(15)).add(10)).mul(color.a));
  return Object.assign(new NodeMaterial(), FOG_STATE, { colorNode });
}

/** @type {(values: Record<string, unknown>) => Record<string, THREE.IUniform>} */
const uniformsOf = (values) => Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }]));

/** @param {THREE.Texture} lengthFade */
function webglBeam(lengthFade) {
  return new THREE.ShaderMaterial({
    ...BEAM_STATE,
    uniforms: uniformsOf({ lengthFade, tint: new THREE.Color(1, 0.8, 0.5), brightness: 1.45, fadeIn: 0.02, flare: 5.3, mist: 0.75, time: 0 }),
    vertexShader: /* glsl */ `
      varying vec3 place, outward;
      varying vec2 along;
      void main() {
        place = (modelMatrix * vec4(position, 1.0)).xyz;
        outward = normalMatrix * normal * mat3(viewMatrix);
        along = uv;
        gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
      }`,
    fragmentShader: /* glsl */ `
      uniform mat4 modelMatrix;
      uniform sampler2D lengthFade;
      uniform vec3 tint;
      uniform float brightness, fadeIn, flare, mist, time;
      varying vec3 place, outward;
      varying vec2 along;
      const uvec3 STRIDES = uvec3(2654435761u, 2246822519u, 3266489917u);
      vec4 hashed(uvec4 k) { return vec4(ivec4((k ^ (k >> 15u)) * (k | 1u))) / 4294967296.0; }
      float noise(vec3 p) {
        vec3 cell = floor(p), t = p - cell, e = t * t * (3.0 - 2.0 * t);
        uvec3 k = uvec3(ivec3(cell)) * STRIDES;
        uvec4 keys = k.x + k.y + k.z + 1759714724u + uvec4(0u, 2654435761u, 2246822519u, 606290984u);
        vec4 face = mix(hashed(keys), hashed(keys + STRIDES.z), e.z);
        vec2 edge = mix(face.xy, face.zw, e.y);
        return mix(edge.x, edge.y, e.x) + 0.5;
      }
      void main() {
        vec3 toEye = normalize(cameraPosition - place);
        float aimed = dot(normalize(modelMatrix[1].xyz), toEye) * 0.9 + 0.1;
        aimed *= aimed;
        vec3 p = (place + time * vec3(-2.5, -0.4, 0.8)) * 0.11;
        float sum = 0.0, weight = 1.0;
        for (int i = 0; i < 3; i++) { sum += noise(p) * weight; p = p * 2.0 + vec3(17.31, 5.73, 11.57); weight *= 0.5; }
        float t = abs(dot(toEye, normalize(outward)));
        float edge = max(t * (0.035 / 0.55), max((t - 0.55) * (0.295 / 0.3) + 0.035, (t - 0.85) * (0.67 / 0.15) + 0.33));
        float alpha = edge * texture(lengthFade, along).r * smoothstep(0.0, fadeIn, along.y) * mix(1.0, smoothstep(0.15, 0.7, sum / 1.75), mist);
        gl_FragColor = vec4(tint * brightness * exp(aimed * aimed * flare), clamp(alpha, 0.0, 1.0));
        #include <colorspace_fragment>
      }`,
  });
}

// It gets the depth in the cheapest way, by a copy. The usual way draws the scene twice.
/** @type {(renderer: any, camera: THREE.PerspectiveCamera, size: [number, number]) => THREE.Material} */
function webglFog(renderer, camera, [width, height]) {
  const depthTexture = new THREE.DepthTexture(width, height);
  const copy = new THREE.WebGLRenderTarget(width, height, { depthTexture });
  const material = new THREE.ShaderMaterial({
    ...FOG_STATE,
    uniforms: uniformsOf({ depthTexture, tint: new THREE.Vector4(1, 1, 1, 0.5), threshold: 1, near: camera.near, far: camera.far }),
    vertexShader: /* glsl */ `
      varying float viewZ;
      void main() {
        vec4 point = modelViewMatrix * vec4(position, 1.0);
        viewZ = point.z;
        gl_Position = projectionMatrix * point;
      }`,
    fragmentShader: /* glsl */ `
      #include <packing>
      uniform sampler2D depthTexture;
      uniform vec4 tint;
      uniform float threshold, near, far;
      varying float viewZ;
      void main() {
        float behind = perspectiveDepthToViewZ(texelFetch(depthTexture, ivec2(gl_FragCoord.xy), 0).x, near, far);
        float t = clamp((viewZ - behind) * threshold, 0.0, 1.0);
        gl_FragColor = vec4(tint.rgb, tint.a * t * t * t * (t * (t * 6.0 - 15.0) + 10.0));
        #include <colorspace_fragment>
      }`,
  });
  material.onBeforeRender = () => {
    const gl = renderer.getContext();
    const [target, source] = [renderer.getRenderTarget(), gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING)];
    renderer.setRenderTarget(copy);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, source);
    gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, gl.DEPTH_BUFFER_BIT, gl.NEAREST);
    renderer.setRenderTarget(target);
  };
  return material;
}

/** The beam takes its texture from the export. @type {(effect: string, exported: any, renderer: any, camera: any, size: [number, number]) => THREE.Material} */
export function portOf(effect, exported, renderer, camera, size) {
  if (effect === "fog") return renderer.isWebGLRenderer ? webglFog(renderer, camera, size) : nodeFog();
  return (renderer.isWebGLRenderer ? webglBeam : nodeBeam)(exported.graph.uniforms.u_length_fade.value);
}

// A canvas blends sRGB codes. To get the right picture by hand, one draws into half floats and then shows those.
/** @type {(renderer: any, scene: THREE.Scene, camera: THREE.Camera, size: [number, number]) => () => void} */
function throughTarget(renderer, scene, camera, size) {
  const target = new THREE.WebGLRenderTarget(...size, { type: THREE.HalfFloatType });
  const quad = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), new THREE.MeshBasicMaterial({ map: target.texture }));
  const lens = new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1);
  return () => {
    renderer.setRenderTarget(target);
    renderer.render(scene, camera);
    renderer.setRenderTarget(null);
    renderer.render(quad, lens);
  };
}

/**
 * Draws frames with the mesh's own material and with the port in turn, and gives the ms of the pair with the median
 * ratio, which other work on the machine disturbs least. The port stays on, except on WebGLRenderer's canvas.
 * @type {(effect: string, app: {renderer: any, scene: THREE.Scene, camera: THREE.Camera, mesh: THREE.Mesh}, size: [number, number], rounds: number) => Promise<number[]>}
 */
export async function timeBoth(effect, { renderer, scene, camera, mesh }, size, rounds) {
  const materials = [mesh.material, portOf(effect, mesh.material, renderer, camera, size)];
  const gl = renderer.getContext();
  const finish = async () => {
    if (renderer.backend?.device) return renderer.backend.device.queue.onSubmittedWorkDone();
    const isFloat = renderer.getRenderTarget();
    gl.readPixels(0, 0, 1, 1, gl.RGBA, isFloat ? gl.FLOAT : gl.UNSIGNED_BYTE, isFloat ? new Float32Array(4) : new Uint8Array(4));
  };
  const isCanvas = renderer.isWebGLRenderer && !renderer.getRenderTarget();
  const draw = () => renderer.render(scene, camera);
  const draws = [draw, isCanvas ? throughTarget(renderer, scene, camera, size) : draw];
  const pairs = [];
  for (let round = 0; round < rounds; round++) {
    const pair = [];
    for (const [index, material] of materials.entries()) {
      mesh.material = material;
      const start = performance.now();
      draws[index]();
      await finish();
      pair.push(performance.now() - start);
    }
    pairs.push(pair);
  }
  if (isCanvas) mesh.material = materials[0];
  return pairs.sort((a, b) => a[0] / a[1] - b[0] / b[1])[Math.floor(rounds / 2)];
}

// The arguments of a graph's functions under WebGPURenderer. `externs.wgsl` lists them.
import {
  attribute, batchColor, bool, cameraProjectionMatrix, cameraViewMatrix, cameraWorldMatrix, frontFacing, instanceColor, mix,
  modelNormalMatrix, modelViewMatrix, modelWorldMatrix, modelWorldMatrixInverse, normalLocal, positionLocal,
  positionView, positionWorld, referenceAttribute, screenCoordinate, tangentGeometry, tangentLocal, varyingProperty,
  vec2, vec4, vertexColor, viewportSize, viewportUV,
} from "three/tsl";
import { VARYINGS } from "../graph.js";

// The arguments of the graph's functions, by name.
/** @type {(graph: import("../graph.js").Graph, builder: any, isVertex: boolean) => Record<string, any>} */
export function inputsOf(graph, builder, isVertex) {
  const { uniforms } = graph;
  /** @type {Record<string, any>} */
  const inputs = { ...uniforms };
  // #if surfaceUv|surfaceUv2
  const interpolated = (/** @type {any} */ node) => (isVertex ? node : node.toVarying());
  // #endif
  // #if textures
  for (const name in uniforms) inputs[`${name}Sampler`] = uniforms[name];
  // #endif
  // #if hasOwnGradients
  inputs.hasOwnGradients = bool(Boolean(graph.hasOwnGradients));
  // #endif
  // #if varyings
  for (const name in VARYINGS) inputs[name] = varyingProperty(VARYINGS[name], name);
  // #endif
  // #if surfacePosition
  inputs.surfacePosition = isVertex ? modelWorldMatrix.mul(positionLocal).xyz : positionWorld;
  // #endif
  // #if surfaceViewPosition
  inputs.surfaceViewPosition = isVertex ? modelViewMatrix.mul(positionLocal).xyz : positionView;
  // #endif
  // #if surfaceNormal
  const hasNormal = builder.geometry.hasAttribute("normal");
  const normal = hasNormal ? modelNormalMatrix.mul(normalLocal) : cameraWorldMatrix.mul(vec4(0, 0, 1, 0)).xyz;
  // Under antialiasing a pixel's centre may lie off its triangle, where a normal would be far from any of the mesh's.
  inputs.surfaceNormal = isVertex ? normal : normal.toVarying().setInterpolation("perspective", "centroid");
  // #endif
  // #if surfaceUv|surfaceUv2
  /** @type {(...names: string[]) => any} */
  const downwardUv = (...names) => {
    const name = names.find((one) => builder.geometry.hasAttribute(one));
    /** @type {any} */
    const own = name ? attribute(name, "vec2") : vec2(0);
    return interpolated(vec2(own.x, mix(own.y, own.y.oneMinus(), inputs.flipsV)));
  };
  // #endif
  // #if surfaceUv
  inputs.surfaceUv = downwardUv("uv");
  // #endif
  // #if surfaceUv2
  inputs.surfaceUv2 = downwardUv("uv1", "uv");
  // #endif
  // #if surfaceTangent
  inputs.surfaceTangent = builder.geometry.hasAttribute("tangent") ? interpolated(tangentOf(builder)) : vec4(0);
  // #endif
  // #if surfaceParticle
  inputs.surfaceParticle = builder.geometry.hasAttribute("particle") ? attribute("particle", "vec2") : vec2(0);
  // #endif
  // #if surfaceColor
  inputs.surfaceColor = vertexColor();
  if (builder.object.instanceColor) inputs.surfaceColor = inputs.surfaceColor.mul(vec4(instanceColor, 1));
  if (builder.object._colorsTexture) inputs.surfaceColor = inputs.surfaceColor.mul(batchColor);
  // #endif
  // #if isFrontFace
  inputs.isFrontFace = frontFacing;
  // #endif
  // #if screenUv
  inputs.screenUv = viewportUV;
  // #endif
  // #if screenPixel
  inputs.screenPixel = screenCoordinate;
  // #endif
  // #if screenSize
  inputs.screenSize = viewportSize;
  // #endif
  // #if cameraMatrix
  inputs.cameraMatrix = cameraWorldMatrix;
  // #endif
  // #if cameraEye
  /** @type {any[]} */
  const [camera, projection] = [cameraWorldMatrix, cameraProjectionMatrix];
  inputs.cameraEye = projection[2].w.equal(0).select(camera[2], camera[3]);
  // #endif
  // #if viewMatrix
  inputs.viewMatrix = cameraViewMatrix;
  // #endif
  // #if projectionMatrix
  inputs.projectionMatrix = cameraProjectionMatrix;
  // #endif
  // #if objectMatrix
  inputs.objectMatrix = objectMatrixOf(builder);
  // #endif
  // #if objectMatrixInverse
  inputs.objectMatrixInverse = builder.object.isInstancedMesh ? objectMatrixOf(builder).inverse() : modelWorldMatrixInverse;
  // #endif
  return inputs;
}

// To the graph, each instance is an object.
/** @type {(builder: any) => any} */
export function objectMatrixOf({ object }) {
  if (!object.isInstancedMesh) return modelWorldMatrix;
  /** @type {any} */
  const instanceMatrix = referenceAttribute("instanceMatrix", "mat4");
  return modelWorldMatrix.mul(instanceMatrix);
}

// In world space. A transform that mirrors the mesh turns its bitangent round.
/** @type {(builder: any) => any} */
function tangentOf(builder) {
  /** @type {any} */
  const side = tangentGeometry.w.mul(objectMatrixOf(builder).determinant().sign());
  // #if corner
  if (builder.geometry.hasAttribute("corner")) return vec4(cameraWorldMatrix.mul(vec4(tangentGeometry.xyz, 0)).xyz, 1);
  // #endif
  return vec4(modelWorldMatrix.mul(vec4(tangentLocal, 0)).xyz, side);
}

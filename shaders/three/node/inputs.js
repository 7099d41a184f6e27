// The arguments of a graph's functions under WebGPURenderer. `externs.wgsl` lists them.
import {
  batchColor, cameraProjectionMatrix, cameraViewMatrix, cameraWorldMatrix, frontFacing, instanceColor, mix,
  modelNormalMatrix, modelViewMatrix, modelWorldMatrix, modelWorldMatrixInverse, normalLocal, positionLocal,
  positionView, positionWorld, referenceAttribute, uv, varyingProperty, vec2, vec4, vertexColor, viewportSize, viewportUV,
} from "three/tsl";
import { VARYINGS } from "../graph.js";

// The arguments of the graph's functions, by name.
/** @type {(graph: import("../graph.js").Graph, builder: any, isVertex: boolean) => Record<string, any>} */
export function inputsOf({ uniforms }, builder, isVertex) {
  /** @type {Record<string, any>} */
  const inputs = { ...uniforms };
  // #if textures
  for (const name in uniforms) inputs[`${name}Sampler`] = uniforms[name];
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
  inputs.surfaceNormal = isVertex ? normal : normal.toVarying();
  // #endif
  // #if surfaceUv
  const ownUv = builder.geometry.hasAttribute("uv") ? uv() : vec2(0);
  const downwardUv = vec2(ownUv.x, mix(ownUv.y, ownUv.y.oneMinus(), inputs.flipsV));
  inputs.surfaceUv = isVertex ? downwardUv : downwardUv.toVarying();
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
  // #if screenSize
  inputs.screenSize = viewportSize;
  // #endif
  // #if cameraMatrix
  inputs.cameraMatrix = cameraWorldMatrix;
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

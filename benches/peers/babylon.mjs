// Times Babylon.js from a NodeMaterial to its dialect of WGSL, which it has yet to preprocess.
import * as B from "@babylonjs/core";
import { time } from "./timing.mjs";

/** @typedef {B.NodeMaterialConnectionPoint} Point */

B.Logger.LogLevels = B.Logger.ErrorLogLevel;
// These blocks import their includes again at each visit, which is slow in Node and is not the making of code.
for (const block of [B.TransformBlock, B.FragmentOutputBlock]) {
  Object.assign(block.prototype, { _initShaderSourceAsync() {} });
}
const engine = new B.NullEngine();
const scene = new B.Scene(engine);

/** @type {Record<string, new (name: string) => B.NodeMaterialBlock>} */
const BLOCKS = {
  add: B.AddBlock,
  subtract: B.SubtractBlock,
  multiply: B.MultiplyBlock,
  min: B.MinBlock,
  max: B.MaxBlock,
  normalize: B.NormalizeBlock,
  dot: B.DotBlock,
  mix: B.LerpBlock,
};
const { Abs, Sin, Fract } = B.TrigonometryBlockOperations;
/** @type {Record<string, B.TrigonometryBlockOperations>} */
const FUNCTIONS = { abs: Abs, sin: Sin, fract: Fract };

/**
 * @template {B.NodeMaterialBlock} Block
 * @param {Block} block
 * @param {(Point | null)[]} inputs
 */
function wire(block, ...inputs) {
  inputs.forEach((point, index) => point?.connectTo(block.inputs[index]));
  return block;
}

/** @param {string} name */
const attribute = (name) => new B.InputBlock(name).setAsAttribute(name).output;
/** @param {"World" | "ViewProjection"} name */
const system = (name) => new B.InputBlock(name).setAsSystemValue(B.NodeMaterialSystemValues[name]).output;

await time(B.Engine.Version, (nodes) => {
  const world = system("World");
  const position = wire(new B.TransformBlock("worldPosition"), attribute("position"), world);
  const normal = wire(new B.TransformBlock("worldNormal"), attribute("normal"), world);
  normal.complementW = 0;
  const clip = wire(new B.TransformBlock("clip"), position.output, system("ViewProjection"));

  /** @type {Point[]} */
  const made = [];
  /** @param {import("./timing.mjs").GraphNode} node */
  const convert = ({ op, inputs, value }) => {
    const name = `n${made.length}`;
    if (op === "position") return position.xyz;
    if (op === "normal") return normal.xyz;
    if (value) {
      const settings = { value: new B.Vector3(...value), isConstant: op === "constant" };
      return Object.assign(new B.InputBlock(name), settings).output;
    }
    const block =
      op in BLOCKS ? new BLOCKS[op](name) : Object.assign(new B.TrigonometryBlock(name), { operation: FUNCTIONS[op] });
    const [output] = wire(block, ...inputs.map((index) => made[index])).outputs;
    if (op !== "dot") return output;
    const splat = new B.VectorMergerBlock(`${name}splat`);
    for (const axis of [splat.x, splat.y, splat.z]) output.connectTo(axis);
    return splat.xyzOut;
  };
  for (const node of nodes) made.push(convert(node));

  for (const old of [...scene.materials]) scene.removeMaterial(old);
  const material = new B.NodeMaterial("bench", scene);
  material.shaderLanguage = B.ShaderLanguage.WGSL;
  material.addOutputNode(wire(new B.VertexOutputBlock("vertex"), clip.output));
  material.addOutputNode(wire(new B.FragmentOutputBlock("fragment"), null, made[made.length - 1]));
  return () =>
    new Promise((resolve, reject) => {
      material.onBuildObservable.addOnce(() => resolve(material.compiledShaders));
      material.onBuildErrorObservable.addOnce(reject);
      material.build();
    });
});
engine.dispose();

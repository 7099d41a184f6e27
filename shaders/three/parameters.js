// A graph's parameters, as properties that write to its uniforms.
import * as THREE from "three";
import { NAME, createUniform } from "./graph.js";
import { readings, textures, viewOf } from "./images.js";

/** @typedef {import("./graph.js").Graph} Graph */
/** @typedef {[number, number[]]} Stop */
/** @typedef {(a: number[], b: number[], t: number) => number[]} Blend */

/** @type {(graph: Graph, values: Record<string, unknown>) => void} */
export function assignParameters({ parameters }, values) {
  for (const [name, value] of Object.entries(values)) {
    if (!Object.hasOwn(parameters, name)) {
      const known = Object.keys(parameters).join(", ") || "none";
      throw new Error(`${NAME} has no parameter "${name}". It has: ${known}.`);
    }
    if (value !== undefined) parameters[name] = value;
  }
}

// `write` gives what the property will read as, or undefined for a value that is not what it expects.
/** @type {(graph: Graph, name: string, expected: string, initial: unknown, write: (value: any) => unknown) => void} */
function addParameter(graph, name, expected, initial, write) {
  let current = write(initial);
  Object.defineProperty(graph.parameters, name, {
    enumerable: true,
    get: () => current,
    set(value) {
      const written = write(value);
      if (written === undefined) throw new TypeError(`The parameter "${name}" of ${NAME} takes ${expected}.`);
      current = written;
      graph.assigned.add(name);
    },
  });
}

// One that the shaders do not read.
/** @type {(graph: Graph, name: string) => void} */
export function addUnused(graph, name) {
  addParameter(graph, name, "a value", null, (value) => value);
}

/** @type {(graph: Graph, name: string, uniform: string, initial: number) => void} */
export function addNumber(graph, name, uniform, initial) {
  graph.uniforms[uniform] = createUniform(initial);
  addParameter(graph, name, "a finite number", initial, (value) => {
    if (!Number.isFinite(value)) return undefined;
    graph.uniforms[uniform].value = value;
    return value;
  });
}

/** @type {(graph: Graph, name: string, uniform: string, initial: number) => void} */
export function addInteger(graph, name, uniform, initial) {
  graph.uniforms[uniform] = createUniform(initial);
  addParameter(graph, name, "a whole number", initial, (value) => {
    if (!Number.isInteger(value)) return undefined;
    graph.uniforms[uniform].value = value;
    return value;
  });
}

// The shader reads the value's place in the list, and that number is taken too.
/** @type {(graph: Graph, name: string, uniform: string, values: unknown[], initial: unknown) => void} */
export function addChoice(graph, name, uniform, values, initial) {
  graph.uniforms[uniform] = createUniform(0);
  addParameter(graph, name, values.map((value) => JSON.stringify(value)).join(" or "), initial, (value) => {
    const index = Number.isInteger(value) ? value : values.indexOf(value);
    if (index in values) graph.uniforms[uniform].value = index;
    return values[index];
  });
}

/** @type {(value: any, length: number) => boolean} */
function isNumbers(value, length) {
  return Array.isArray(value) && value.length === length && value.every(Number.isFinite);
}

/** @type {(graph: Graph, name: string, uniform: string, initial: number[]) => void} */
export function addVector(graph, name, uniform, initial) {
  const vector = new [THREE.Vector2, THREE.Vector3, THREE.Vector4][initial.length - 2]();
  graph.uniforms[uniform] = createUniform(vector);
  addParameter(graph, name, `a vector of ${initial.length} numbers`, initial, (value) => {
    const components = value?.toArray?.() ?? value;
    return isNumbers(components, initial.length) ? vector.fromArray(components) : undefined;
  });
}

// Linear RGBA from any way to give a colour. One without an alpha gets `alpha`.
/** @type {(color: any, alpha: number) => number[] | undefined} */
function rgbaOf(color, alpha) {
  const parsed = typeof color === "string" || typeof color === "number" ? new THREE.Color(color) : color;
  const components = parsed?.toArray?.() ?? parsed;
  if (isNumbers(components, 3)) return [...components, alpha];
  return isNumbers(components, 4) ? [...components] : undefined;
}

/** @type {(graph: Graph, name: string, uniform: string, initial: number[]) => void} */
export function addColor(graph, name, uniform, initial) {
  const vector = new THREE.Vector4();
  graph.uniforms[uniform] = createUniform(vector);
  addParameter(graph, name, "a colour", initial, (value) => {
    const rgba = rgbaOf(value, vector.w);
    return rgba && vector.fromArray(rgba);
  });
}

// A texture that the graph reads both as colour and as data has two uniforms.
/** @type {(graph: Graph, name: string, uniforms: string[]) => void} */
export function addTexture(graph, name, uniforms) {
  const initial = textures[uniforms[0]];
  const isVolume = "isData3DTexture" in initial;
  for (const uniform of uniforms) graph.uniforms[uniform] = createUniform(textures[uniform]);
  addParameter(graph, name, isVolume ? "a Data3DTexture" : "a Texture", initial, (value) => {
    if (!value?.isTexture || Boolean(value.isData3DTexture) !== isVolume) return undefined;
    for (const uniform of uniforms) {
      // #if preset_images
      const reading = readings.get(value)?.[uniform];
      if (reading) {
        graph.uniforms[uniform].value = reading;
        continue;
      }
      // #endif
      graph.uniforms[uniform].value = value === initial ? textures[uniform] : viewOf(value, uniform);
    }
    return value;
  });
}

// Adds a row of texels in which the shader looks up a function of one number. Gives what fills that row.
/** @type {(graph: Graph, uniform: string, range: number[]) => (valueAt: (t: number) => number[]) => void} */
function addRow(graph, uniform, [low, high]) {
  const width = 1024;
  const texels = new Uint16Array(4 * width);
  const texture = new THREE.DataTexture(texels, width, 1, THREE.RGBAFormat, THREE.HalfFloatType);
  texture.minFilter = THREE.LinearFilter;
  texture.magFilter = THREE.LinearFilter;
  graph.uniforms[uniform] = createUniform(texture);
  return (valueAt) => {
    for (let x = 0; x < width; x++) {
      texels.set(valueAt(THREE.MathUtils.lerp(low, high, x / (width - 1))).map(THREE.DataUtils.toHalfFloat), 4 * x);
    }
    texture.needsUpdate = true;
    // Until the app sets one, the shader has the defaults as code, which is faster.
    if (graph.material && !graph.hasOwnGradients) {
      graph.hasOwnGradients = true;
      graph.material.useOwnGradients();
    }
  };
}

// The indices of the points before and after `t`, and how far it is between them. The points are sorted.
/** @type {(points: [number, unknown][], t: number) => [number, number, number]} */
function segmentAt(points, t) {
  const before = Math.max(points.findLastIndex(([position]) => position <= t), 0);
  const after = Math.min(before + 1, points.length - 1);
  return [before, after, Math.max(THREE.MathUtils.inverseLerp(points[before][0], points[after][0], t), 0)];
}

/** @type {(graph: Graph, name: string, uniform: string, range: number[], blend: Blend, initial: Stop[]) => void} */
export function addGradient(graph, name, uniform, range, blend, initial) {
  const fill = addRow(graph, uniform, range);
  addParameter(graph, name, "an array of [position, colour]", initial, (value) => {
    if (!Array.isArray(value) || value.length === 0) return undefined;
    /** @type {any[]} */
    const stops = value.map((stop) => [stop?.[0], rgbaOf(stop?.[1], 1)]);
    if (!stops.every(([position, color]) => Number.isFinite(position) && color)) return undefined;
    stops.sort((a, b) => a[0] - b[0]);
    fill((t) => {
      const [before, after, share] = segmentAt(stops, t);
      return blend(stops[before][1], stops[after][1], share);
    });
    return stops;
  });
}

/** @type {Blend} */
export function blendLinear(a, b, t) {
  return a.map((from, index) => THREE.MathUtils.lerp(from, b[index], t));
}

/** @type {Blend} */
export function blendSteps(a, b, t) {
  return t < 1 ? a : b;
}

/** @type {Blend} */
export function blendSrgb(a, b, t) {
  const [from, to] = [a, b].map((rgba) => new THREE.Color().fromArray(rgba).convertLinearToSRGB());
  return [...from.lerp(to, t).convertSRGBToLinear(), THREE.MathUtils.lerp(a[3], b[3], t)];
}

// Oklab is a linear map of the cube roots of the cone responses, so blending those is blending in Oklab.
/** @type {Blend} */
export function blendOklab(a, b, t) {
  const conesFromRgb = new THREE.Matrix3(
    0.4122214708, 0.5363325363, 0.0514459929,
    0.2119034982, 0.6806995451, 0.1073969566,
    0.0883024619, 0.2817188376, 0.6299787005,
  );
  const [from, to] = [a, b].map((rgba) => [...new THREE.Vector3().fromArray(rgba).applyMatrix3(conesFromRgb)].map(Math.cbrt));
  const cones = new THREE.Vector3().fromArray(blendLinear(from, to, t).map((root) => root ** 3));
  return [...cones.applyMatrix3(conesFromRgb.invert()), THREE.MathUtils.lerp(a[3], b[3], t)];
}

// A cubic spline through the points that never overshoots them.
/** @type {(graph: Graph, name: string, uniform: string, range: number[], initial: [number, number][]) => void} */
export function addCurve(graph, name, uniform, range, initial) {
  const fill = addRow(graph, uniform, range);
  addParameter(graph, name, "an array of [input, output]", initial, (value) => {
    if (!Array.isArray(value) || value.length === 0 || !value.every((point) => isNumbers(point, 2))) return undefined;
    /** @type {[number, number][]} */
    const points = value.toSorted((a, b) => a[0] - b[0]);
    const secants = points.slice(1).map(([x, y], index) => (y - points[index][1]) / (x - points[index][0]));
    const slopes = points.map((_, index) => {
      const [left = 0, right = left] = [secants[index - 1], secants[index]].filter(Number.isFinite);
      return left * right > 0 ? 2 / (1 / left + 1 / right) : 0;
    });
    fill((t) => {
      const [before, after, s] = segmentAt(points, t);
      const [[x0, y0], [x1, y1]] = [points[before], points[after]];
      const bend = s * (1 - s) * (slopes[before] * (1 - s) - slopes[after] * s) * (x1 - x0);
      const y = y0 + (y1 - y0) * s * s * (3 - 2 * s) + bend;
      return [y, y, y, 1];
    });
    return points;
  });
}

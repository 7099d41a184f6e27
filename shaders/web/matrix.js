// Vectors and column-major 4 by 4 matrices, as plain arrays.

/** @type {(a: Vector, b: Vector, share?: number) => Vector} */
export const plus = (a, b, share = 1) => a.map((x, component) => x + b[component] * share);
/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a.reduce((sum, x, component) => sum + x * b[component], 0);
/** @type {(a: Vector, b: Vector) => number} */
export const distance = (a, b) => Math.hypot(...plus(a, b, -1));
/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [1, 2, 0].map((i) => a[i] * b[(i + 1) % 3] - a[(i + 1) % 3] * b[i]);

/** @type {(a: Vector, fallback: Vector) => Vector} */
export function unit(a, fallback) {
  const length = Math.hypot(...a);
  return length > 0 ? a.map((x) => x / length) : fallback;
}

export const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** @type {(a: Matrix, b: Matrix) => Matrix} */
export const multiply = (a, b) =>
  a.map((_, at) => [0, 1, 2, 3].reduce((sum, i) => sum + a[i * 4 + (at % 4)] * b[at - (at % 4) + i], 0));

/** @type {(m: Matrix, point: Vector) => Vector} */
export const transform = (m, [x, y, z]) => [0, 1, 2].map((i) => m[i] * x + m[4 + i] * y + m[8 + i] * z + m[12 + i]);

/** The inverse of a matrix with no projection. @type {(m: Matrix) => Matrix} */
export function invertAffine(m) {
  const [x, y, z, origin] = [0, 4, 8, 12].map((at) => m.slice(at, at + 3));
  const volume = dot(x, cross(y, z));
  const rows = [cross(y, z), cross(z, x), cross(x, y)].map((row) => row.map((value) => value / volume));
  const columns = [0, 1, 2].flatMap((i) => [...rows.map((row) => row[i]), 0]);
  return [...columns, ...rows.map((row) => -dot(row, origin)), 1];
}

/** Turns a transform about the vertical through its own origin. @type {(m: Matrix, degrees: number) => Matrix} */
export function spun(m, degrees) {
  const [cos, sin] = [Math.cos, Math.sin].map((wave) => wave((degrees * Math.PI) / 180));
  const turned = multiply([cos, 0, -sin, 0, 0, 1, 0, 0, sin, 0, cos, 0, 0, 0, 0, 1], m);
  return [...turned.slice(0, 12), ...m.slice(12)];
}

/** A turn about the vertical through a point. @type {(pivot: Vector, degrees: number) => Matrix} */
export function turnAbout(pivot, degrees) {
  const place = [...IDENTITY.slice(0, 12), ...pivot, 1];
  return multiply(spun(place, degrees), invertAffine(place));
}

/** @type {(low: Vector, high: Vector) => Vector[]} */
export const corners = (low, high) =>
  Array.from({ length: 8 }, (_, corner) => low.map((x, component) => (corner >> component) & 1 ? high[component] : x));

// A scene's particle emitter. Like the editor's, it is a function of time, and it gives the same particles.
import { distance, plus } from "./matrix.js";

/** The wyrand generator, which the editor's emitter draws from. @type {(state: bigint) => () => bigint} */
const wyrand = (state) => () => {
  state = BigInt.asUintN(64, state + 0x2d358dccaa6c78a5n);
  const product = state * (state ^ 0x8bb84b93962eacc9n);
  return BigInt.asUintN(64, product) ^ (product >> 64n);
};

/** Three vectors with lanes from -1 to 1. @type {(seed: number, index: number, birth: number) => Vector[]} */
function drawLots(seed, index, birth) {
  const stream = wyrand((BigInt(seed) << 32n) | BigInt(index))();
  const next = wyrand(stream ^ BigInt.asUintN(64, BigInt(birth)));
  return [0, 1, 2].map(() => [0, 1, 2].map(() => Number(next()) / 2 ** 63 - 1));
}

/**
 * Gives a function from a time and the eye, in the emitter's space, to vertices, farthest particle first.
 * @type {(emitter: Emitter, layout: VertexLayout) => (time: number, eye: Vector) => Float32Array<ArrayBuffer>}
 */
export function animator({ count, seed, life, area, velocity, spread, size, turn, color }, { stride, offsets }) {
  const lives = Array.from({ length: count }, () => ({ birth: NaN, lots: [[0]] }));
  const vertices = new Float32Array(new ArrayBuffer(count * 4 * stride));
  /** @type {(vertex: number, attribute: string, value: Vector) => void} */
  const write = (vertex, attribute, value) => vertices.set(value, (vertex * stride + offsets[attribute]) / vertices.BYTES_PER_ELEMENT);
  return (time, eye) => {
    const particles = lives.map((known, index) => {
      const lived = time / life + index / count;
      const [birth, progress] = [Math.floor(lived), lived - Math.floor(lived)];
      if (known.birth !== birth) Object.assign(known, { birth, lots: drawLots(seed, index, birth) });
      const [[place, drift, twist], age] = [known.lots, progress * life];
      const own = velocity.map((speed, lane) => speed + spread[lane] * drift[lane]);
      const centre = plus(area.map((side, lane) => (side / 2) * place[lane]), own, age);
      const angle = Math.PI * (2 * twist[0] + (twist[1] * turn * age) / 180);
      return { centre, angle, progress, away: distance(centre, eye) };
    });
    particles.sort((a, b) => b.away - a.away);
    particles.forEach(({ centre, angle, progress }, index) => {
      const width = size[0] + (size[1] - size[0]) * progress;
      const [cos, sin] = [Math.cos(angle) * width, Math.sin(angle) * width];
      const fade = Math.min(progress / 0.2, (1 - progress) / 0.5, 1);
      const tint = [...color.slice(0, 3), color[3] * fade * fade * (3 - 2 * fade)];
      for (let corner = 0; corner < 4; corner++) {
        const [u, v] = [corner % 2, corner >> 1];
        const [x, y] = [u - 0.5, 0.5 - v];
        const vertex = index * 4 + corner;
        write(vertex, "position", centre);
        write(vertex, "uv", [u, v]);
        write(vertex, "color", tint);
        write(vertex, "corner", [cos * x - sin * y, sin * x + cos * y, 0]);
      }
    });
    return vertices;
  };
}

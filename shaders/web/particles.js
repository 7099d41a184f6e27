// A scene's particle emitter. Like the editor's, it is a function of time, and it gives the same particles.
import { distance, plus } from "./matrix.js";

/** The 64-bit numbers that follow from a state, by the rule in docs/export-manifest.md. @type {(emitter: Emitter, state: bigint) => () => bigint} */
function sequence({ random }, state) {
  const [increment, mask] = [random.increment, random.mask].map(BigInt);
  return () => {
    state = BigInt.asUintN(64, state + increment);
    const product = state * (state ^ mask);
    return BigInt.asUintN(64, product) ^ (product >> 64n);
  };
}

/** Three vectors with components from -1 to 1, for one life of one particle. @type {(emitter: Emitter, index: number, birth: number) => Vector[]} */
function randomVectors(emitter, index, birth) {
  const particle = sequence(emitter, (BigInt(emitter.seed) << 32n) | BigInt(index));
  const next = sequence(emitter, particle() ^ BigInt.asUintN(64, BigInt(birth)));
  /** @type {() => number} */
  const signed = () => {
    const doubled = Math.fround(Number(next() >> 1n) / 2 ** 62);
    return doubled < 2 ? doubled - 1 : signed();
  };
  return [0, 1, 2].map(() => [0, 1, 2].map(signed));
}

/**
 * Gives a function from a time and the eye, in the emitter's space, to vertices, farthest particle first.
 * @type {(emitter: Emitter, layout: VertexLayout) => (time: number, eye: Vector) => Float32Array<ArrayBuffer>}
 */
export function animator(emitter, { stride, offsets }) {
  const { count, life, area, velocity, spread, size, turn, color } = emitter;
  const lives = Array.from({ length: count }, () => ({ birth: NaN, vectors: [[0]] }));
  const vertices = new Float32Array(new ArrayBuffer(count * 4 * stride));
  /** @type {(vertex: number, attribute: string, value: Vector) => void} */
  const write = (vertex, attribute, value) => vertices.set(value, (vertex * stride + offsets[attribute]) / vertices.BYTES_PER_ELEMENT);
  return (time, eye) => {
    const particles = lives.map((known, index) => {
      const lived = time / life + index / count;
      const birth = Math.floor(lived);
      const progress = lived - birth;
      if (known.birth !== birth) Object.assign(known, { birth, vectors: randomVectors(emitter, index, birth) });
      const [place, drift, twist] = known.vectors;
      const age = progress * life;
      const own = velocity.map((speed, component) => speed + spread[component] * drift[component]);
      const centre = plus(area.map((side, component) => (side / 2) * place[component]), own, age);
      const angle = Math.PI * (2 * twist[0] + (twist[1] * turn * age) / 180);
      return { centre, angle, progress, random: twist[2] / 2 + 0.5, away: distance(centre, eye) };
    });
    particles.sort((a, b) => b.away - a.away);
    particles.forEach(({ centre, angle, progress, random }, index) => {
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
        write(vertex, "uv2", [u, v]);
        write(vertex, "color", tint);
        write(vertex, "tangent", [Math.cos(angle), Math.sin(angle), 0, 1]);
        write(vertex, "particle", [progress, random]);
        write(vertex, "corner", [cos * x - sin * y, sin * x + cos * y, 0]);
      }
    });
    return vertices;
  };
}

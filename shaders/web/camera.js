// The camera's matrices, and the gestures that move it.
import { cross, distance, plus, unit } from "./matrix.js";

/** Right, up, and toward the viewer. @type {(camera: SceneCamera) => Vector[]} */
export function axes({ eye, target }) {
  const back = unit(plus(eye, target, -1), [0, 0, 1]);
  const right = unit(cross([0, 1, 0], back), [1, 0, 0]);
  return [right, cross(back, right), back];
}

/** Half the view's height, one unit away. @type {(camera: SceneCamera) => number} */
const slope = (camera) => Math.tan(((camera.vertical_angle ?? 0) * Math.PI) / 360);

/**
 * The projection and its inverse, with reversed depth. Only an orthographic lens has a far plane.
 * @type {(camera: SceneCamera, aspect: number, far: number) => [Matrix, Matrix]}
 */
export function projection(camera, aspect, far) {
  const y = camera.height ? camera.height / 2 : slope(camera);
  const [x, near] = [y * aspect, camera.near ?? 0];
  const [forward, backward] = camera.height
    ? [[0, 0, 1 / far, 0, 0, 0, 1, 1], [0, 0, far, 0, 0, 0, -far, 1]]
    : [[0, 0, 0, -1, 0, 0, near, 0], [0, 0, 0, 1 / near, 0, 0, -1, 0]];
  return [[1 / x, 0, 0, 0, 0, 1 / y, 0, 0, ...forward], [x, 0, 0, 0, 0, y, 0, 0, ...backward]];
}

/** @type {(camera: SceneCamera, right: number, down: number) => void} */
function orbit(camera, right, down) {
  const [[x], , back] = axes(camera);
  const highest = Math.PI / 2 - 0.01;
  const heading = (back[0] || back[2] ? Math.atan2(back[0], back[2]) : Math.acos(x)) - right;
  const rise = Math.max(-highest, Math.min(highest, Math.asin(Math.max(-1, Math.min(1, back[1]))) + down));
  const toEye = [Math.sin(heading) * Math.cos(rise), Math.sin(rise), Math.cos(heading) * Math.cos(rise)];
  camera.eye = plus(camera.target, toEye, distance(camera.eye, camera.target));
}

/** The drag is in view heights. @type {(camera: SceneCamera, right: number, down: number) => void} */
function pan(camera, right, down) {
  const height = camera.height ?? 2 * slope(camera) * distance(camera.eye, camera.target);
  const [across, up] = axes(camera);
  const move = (/** @type {Vector} */ point) => plus(plus(point, across, -right * height), up, down * height);
  [camera.eye, camera.target] = [camera.eye, camera.target].map(move);
}

/** @type {(camera: SceneCamera, factor: number) => void} */
function zoom(camera, factor) {
  const scaled = (/** @type {number} */ length) => Math.max(0.02, Math.min(1e5, length * factor));
  if (camera.height) camera.height = scaled(camera.height);
  else camera.eye = plus(camera.target, axes(camera)[2], scaled(distance(camera.eye, camera.target)));
}

/** One pointer orbits or pans; two pinch. @type {(canvas: HTMLElement, camera: SceneCamera, moved: () => void) => void} */
export function steer(canvas, camera, moved) {
  /** @type {Map<number, Vector>} */
  const pointers = new Map();
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, [event.clientX, event.clientY]);
  });
  canvas.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("pointermove", (event) => {
    const [before, now] = [pointers.get(event.pointerId), [event.clientX, event.clientY]];
    if (!before) return;
    const other = [...pointers.values()].find((pointer) => pointer !== before);
    const [right, down] = plus(now, before, -1).map((pixels) => pixels / canvas.clientHeight);
    if (other) zoom(camera, (distance(before, other) + 1) / (distance(now, other) + 1));
    else if (event.shiftKey || event.buttons > 1) pan(camera, right, down);
    else orbit(camera, right * Math.PI, down * Math.PI);
    pointers.set(event.pointerId, now);
    moved();
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  const wheel = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    zoom(camera, Math.exp(event.deltaY * (event.deltaMode ? 0.03 : 0.001)));
    moved();
  };
  canvas.addEventListener("wheel", wheel, { passive: false });
}

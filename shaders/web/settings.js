// What the visitor has changed, and the same as the part of an address after its `#`.
import { present } from "./resources.js";

/** Before a parameter's name in an address. */
const PARAM_KEY = "set.";
/** A stop is written as its position and then its colour. */
const NUMBERS_IN_STOP = 5;

/** @type {(value: Packable) => number[]} */
function numbersOf(value) {
  if (typeof value === "number" || Array.isArray(value)) return /** @type {number[]} */ ([value].flat());
  return /** @type {Gradient} */ (value).stops.flatMap(({ position, color }) => [position, ...color]);
}

/** A value of the same shape as `like`. @type {(like: Packable, numbers: number[]) => Packable} */
function shapedLike(like, numbers) {
  if (typeof like === "number") return numbers[0];
  if (Array.isArray(like)) return numbers;
  const stops = /** @type {Gradient} */ (like).stops.map((_, index) => {
    const [position, ...color] = numbers.slice(index * NUMBERS_IN_STOP, (index + 1) * NUMBERS_IN_STOP);
    return { position, color };
  });
  return { count: stops.length, stops: stops.sort((a, b) => a.position - b.position) };
}

/** @type {(numbers: number[]) => string} */
const written = (numbers) => numbers.map((number) => +number.toPrecision(7)).join(",");

/** Nothing unless the text is so many numbers that a 32-bit float can hold. @type {(text: string | null, count: number) => number[] | undefined} */
function parsed(text, count) {
  const numbers = text?.split(",").map((part) => (part.trim() ? Number(part) : NaN));
  return numbers?.length === count && numbers.map(Math.fround).every(Number.isFinite) ? numbers : undefined;
}

/** A choice is written by its name, so that a link outlives a change to the list. @type {(param: Param) => string[] | undefined} */
const namesOf = ({ kind, choices }) => (kind === "bool" ? ["false", "true"] : choices);

/** @type {(param: Param, text: string | null, count: number) => number[] | undefined} */
function parsedFor(param, text, count) {
  const names = namesOf(param);
  if (text !== null && names?.includes(text)) return [names.indexOf(text)];
  const numbers = parsed(text, count);
  if (!numbers || !(names || param.kind === "int")) return numbers;
  return Number.isInteger(numbers[0]) && (!names || numbers[0] in names) ? numbers : undefined;
}

/** @type {(camera: SceneCamera) => number[]} */
const cameraNumbers = ({ eye, target, height }) => [...eye, ...target, ...(height ? [height] : [])];

/** Changes the manifest, which the renderer reads at each frame. A value goes to everything that uses the effect. */
export class Settings {
  /** @type {Map<Param, Packable>} */
  changed = new Map();
  /** The name of the one that was chosen. @type {string | null} */
  preset = null;

  /** @param {Manifest} manifest */
  constructor({ effect, scene }) {
    this.params = effect.params.filter((param) => param.field);
    this.presets = effect.presets;
    this.camera = scene.camera;
    this.users = [...scene.objects, ...scene.post].filter(({ material }) => material === "effect");
    this.original = structuredClone({ camera: scene.camera, values: this.users.map((user) => user.values) });
  }

  /** A copy of the value that the first user has, of those with no preset of their own. @type {(param: Param) => Packable} */
  get(param) {
    const field = present(param.field);
    const user = this.users.find(({ preset }) => preset === undefined) ?? this.users[0];
    return structuredClone({ [field]: present(param.default), ...user?.values.params }[field]);
  }

  /** @type {(param: Param, value: Packable) => void} */
  set(param, value) {
    this.changed.set(param, value);
    for (const { values } of this.users) values.params = { ...values.params, [present(param.field)]: value };
  }

  /** @type {(binding: string, image: ImageValue) => void} */
  setImage(binding, image) {
    for (const { values } of this.users) values[binding] = image;
  }

  /** Starts the values again from a preset, or from the defaults. An object's own values and preset stay. @param {string | null} name */
  choosePreset(name) {
    const preset = structuredClone(this.presets.find((known) => known.name === name));
    const values = structuredClone(this.original.values);
    this.users.forEach((user, index) => {
      const under = user.preset === undefined ? preset?.values : undefined;
      user.values = { ...under, ...values[index], params: { ...under?.params, ...values[index].params } };
    });
    this.preset = preset?.name ?? null;
    this.changed.clear();
  }

  reset() {
    Object.assign(this.camera, structuredClone(this.original.camera));
    this.choosePreset(null);
  }

  /** Starts again from an address, and passes over what does not fit. @param {URLSearchParams} address */
  read(address) {
    this.reset();
    this.choosePreset(address.get("preset"));
    for (const param of this.params) {
      const like = this.get(param);
      const numbers = parsedFor(param, address.get(PARAM_KEY + param.name), numbersOf(like).length);
      if (numbers) this.set(param, shapedLike(like, numbers));
    }
    const numbers = parsed(address.get("camera"), cameraNumbers(this.camera).length);
    if (numbers?.slice(6).every((height) => height > 0)) {
      Object.assign(this.camera, { eye: numbers.slice(0, 3), target: numbers.slice(3, 6), height: numbers[6] });
    }
  }

  /** Only what has changed. @returns {URLSearchParams} */
  address() {
    const address = new URLSearchParams();
    if (this.preset !== null) address.set("preset", this.preset);
    for (const [param, value] of this.changed) {
      const numbers = numbersOf(value);
      const plain = param.kind === "int" ? String(numbers[0]) : written(numbers);
      address.set(PARAM_KEY + param.name, namesOf(param)?.[numbers[0]] ?? plain);
    }
    const camera = written(cameraNumbers(this.camera));
    if (camera !== written(cameraNumbers(this.original.camera))) address.set("camera", camera);
    return address;
  }
}

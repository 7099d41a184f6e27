// A control for each of the effect's parameters. Names go in as text, never as markup.
import { present } from "./resources.js";

/** @type {<K extends keyof HTMLElementTagNameMap>(tag: K, properties: Partial<HTMLElementTagNameMap[K]>, ...children: Node[]) => HTMLElementTagNameMap[K]} */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @type {(label: string, ...inputs: Node[]) => HTMLElement} */
const row = (label, ...inputs) =>
  element("div", { className: "row" }, ...(label ? [element("span", { textContent: label })] : []), ...inputs);

/** A slider and a number that move together. @type {(name: string, value: number, range: Vector | null, set: (value: number) => void, isWhole?: boolean) => HTMLElement[]} */
function slider(name, value, range, set, isWhole = false) {
  const reach = Math.max(isWhole ? 10 : 1, 2 * Math.abs(value));
  const [low, high] = range ?? [value < 0 ? -reach : 0, reach];
  const [min, max] = (isWhole ? [Math.ceil(low), Math.floor(high)] : [low, high]).map(String);
  const step = isWhole ? "1" : "any";
  const short = (/** @type {number} */ number) => String(isWhole ? number : +number.toPrecision(4));
  const inputs = [
    element("input", { type: "range", min, max, step, value: String(value), ariaLabel: name }),
    element("input", { type: "number", step, value: short(value), ariaLabel: name }),
  ];
  inputs.forEach((input, index) => input.addEventListener("input", () => {
    if (!Number.isFinite(input.valueAsNumber)) return;
    const number = isWhole ? Math.round(input.valueAsNumber) : input.valueAsNumber;
    inputs[1 - index].value = short(number);
    set(number);
  }));
  return inputs;
}

/** @type {(color: Vector) => number} */
const intensity = (color) => Math.max(1, ...color.slice(0, 3));

/** @type {(color: Vector) => string} */
function hex(color) {
  const encode = (/** @type {number} */ x) => (x <= 0.0031308 ? 12.92 * Math.max(x, 0) : 1.055 * x ** (1 / 2.4) - 0.055);
  const bytes = color.slice(0, 3).map((light) => Math.round(255 * encode(light / intensity(color))));
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

/** A picker that edits a linear colour in place, and a function that sets its intensity. @param {string} name @param {Vector} color @param {() => void} changed */
function picker(name, color, changed) {
  const input = element("input", { type: "color", value: hex(color), ariaLabel: name });
  let scale = intensity(color);
  const update = (next = scale) => {
    scale = next;
    for (const component of [0, 1, 2]) {
      const x = parseInt(input.value.slice(1 + 2 * component, 3 + 2 * component), 16) / 255;
      color[component] = scale * (x <= 0.04045 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4);
    }
    changed();
  };
  input.addEventListener("input", () => update());
  return { input, setIntensity: update };
}

/** Sliders that edit one component in place. @type {(name: string, components: Vector, index: number, range: Vector | null, changed: () => void) => HTMLElement[]} */
const componentSlider = (name, components, index, range, changed) =>
  slider(name, components[index], range, (value) => {
    components[index] = value;
    changed();
  });

/** @type {(param: Param, gradient: Gradient, set: (value: Packable) => void) => HTMLElement[]} */
function stopControls({ name, kind }, { count, stops }, set) {
  const ramp = element("div", { className: "ramp", hidden: kind === "curve" });
  const sorted = () => [...stops].sort((a, b) => a.position - b.position);
  const paint = () => {
    const colors = sorted().map(({ color, position }) => `${hex(color)} ${100 * position}%`);
    ramp.style.background = `linear-gradient(to right in srgb-linear, ${colors[0]}, ${colors.join(", ")})`;
  };
  const changed = () => {
    if (kind === "curve") smooth(sorted());
    paint();
    set({ count, stops: sorted() });
  };
  paint();
  const rows = stops.map((stop, index) => {
    const label = `${name}, stop ${index + 1}`;
    if (kind === "curve") return row(`at ${+stop.position.toPrecision(3)}`, ...componentSlider(label, stop.color, 0, null, changed));
    const [place] = slider(label, stop.position, [Math.min(0, stop.position), Math.max(1, stop.position)], (position) => {
      stop.position = position;
      changed();
    });
    const [, alpha] = componentSlider(`${label}, alpha`, stop.color, 3, [0, 1], changed);
    return row("", picker(label, stop.color, changed).input, place, element("label", { textContent: "α " }, alpha));
  });
  return [ramp, ...rows];
}

/** Gives a curve's points the slopes with which it does not overshoot them. @param {Stop[]} points */
function smooth(points) {
  const secants = points.slice(1).map((to, i) => (to.color[0] - points[i].color[0]) / (to.position - points[i].position));
  points.forEach(({ color }, i) => {
    const [a, b = a] = [secants[i - 1], secants[i]].filter(Number.isFinite);
    color[1] = a * b > 0 ? 2 / (1 / a + 1 / b) : 0;
  });
}

/** @type {(param: Param, value: number, set: (value: number) => void) => HTMLElement[]} */
function numberControls({ name, kind, range, choices }, value, set) {
  if (kind === "bool") {
    const box = element("input", { type: "checkbox", checked: value !== 0, ariaLabel: name });
    box.addEventListener("input", () => set(Number(box.checked)));
    return [box];
  }
  if (!choices) return slider(name, value, range, set, kind === "int");
  const options = choices.map((choice) => element("option", { textContent: choice.replaceAll("_", " ") }));
  const list = element("select", { ariaLabel: name }, ...options);
  list.selectedIndex = value;
  list.addEventListener("input", () => set(list.selectedIndex));
  return [list];
}

/** @type {(param: Param, value: Packable, set: (value: Packable) => void) => HTMLElement[]} */
function valueControls(param, value, set) {
  const { name, kind, range } = param;
  if (typeof value === "number") return [row("", ...numberControls(param, value, set))];
  if (!Array.isArray(value)) return stopControls(param, /** @type {Gradient} */ (value), set);
  const components = /** @type {Vector} */ (value);
  const changed = () => set(components);
  if (kind !== "color") return components.map((_, i) => row("xyzw"[i], ...componentSlider(`${name} ${"xyzw"[i]}`, components, i, range, changed)));
  const { input, setIntensity } = picker(name, components, changed);
  return [
    row("colour", input),
    row("intensity", ...slider(`${name} intensity`, intensity(components), [0, 4 * intensity(components)], setIntensity)),
    row("alpha", ...componentSlider(`${name} alpha`, components, 3, [0, 1], changed)),
  ];
}

/** They show the settings as they are now. @type {(effect: Material, settings: import("./settings.js").Settings, resources: import("./resources.js").Resources, changed: () => void) => HTMLElement[]} */
export function controls(effect, settings, resources, changed) {
  /** @type {(param: Param, name: string) => HTMLElement} */
  const imageControl = (param, name) => {
    const input = element("input", { type: "file", accept: "image/*", ariaLabel: param.name });
    input.addEventListener("change", async () => {
      try {
        for (const texture of param.data_binding ? [name, param.data_binding] : [name]) {
          const like = /** @type {ImageValue} */ (present(effect.bindings.find((binding) => binding.name === texture)).value);
          const chosen = await resources.loadPicture(present(input.files?.[0]), like, param.kind === "volume");
          settings.setImage(texture, chosen);
        }
        input.setCustomValidity("");
        changed();
      } catch (error) {
        input.setCustomValidity(`This picture cannot be used. ${error instanceof Error ? error.message : ""}`);
        input.reportValidity();
      }
    });
    return row("", input);
  };
  /** @type {(param: Param) => HTMLElement} */
  const control = (param) => {
    const { field, binding } = param;
    const group = element("fieldset", { title: param.doc, className: param.kind }, element("legend", { textContent: param.name }));
    if (field) {
      group.append(...valueControls(param, settings.get(param), (next) => {
        settings.set(param, next);
        changed();
      }));
    } else {
      group.append(binding ? imageControl(param, binding) : row("unused"));
    }
    return group;
  };
  const own = effect.params.filter((param) => !param.from_mesh);
  const controlsIn = (/** @type {string | undefined} */ group) => own.filter((param) => param.group === group).map(control);
  const groups = [...new Set(own.flatMap((param) => param.group ?? []))].map((group) =>
    element("details", { open: true }, element("summary", { textContent: group }), element("fieldset", { ariaLabel: group }, ...controlsIn(group))));
  return [...controlsIn(undefined), ...groups];
}

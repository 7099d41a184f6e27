// What a module exports if its graph has presets.
import { IMAGES, NAME, PRESETS, PRESET_IMAGES } from "./graph.js";
import { loadTexture } from "./images.js";

// #if presets
export const presetNames = Object.freeze([...PRESETS.keys()]);

// A preset's values with its textures loaded, for `createMaterial` or to assign to a material's `parameters`.
/** @type {(name: string) => Promise<Record<string, unknown>>} */
export async function loadPreset(name) {
  const preset = PRESETS.get(name);
  if (!preset) throw new Error(`${NAME} has no preset "${name}". It has: ${presetNames.join(", ")}.`);
  // #if preset_images
  const files = { ...IMAGES, ...PRESET_IMAGES };
  const loading = Object.entries(preset.images).map(async ([parameter, keys]) => [parameter, await loadTexture(keys, files)]);
  const loaded = Object.fromEntries(await Promise.all(loading));
  // #endif
  return {
    ...structuredClone(preset.values),
    // #if preset_images
    ...loaded,
    // #endif
  };
}
// #endif

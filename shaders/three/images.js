// Loads the textures and volumes that lie beside the module. Their first row is the top one, as the shaders expect.
import * as THREE from "three";
import { IMAGES, createUniform } from "./graph.js";

/** @typedef {import("./graph.js").Image} Image */

// What `IMAGES` lists, once it is loaded. All the materials share it.
/** @type {Record<string, THREE.Texture>} */
export const textures = {};

/** @type {(images: Record<string, Image>) => Promise<void>} */
export async function loadImages(images) {
  const missing = Object.entries(images).filter(([uniform]) => !textures[uniform]);
  await Promise.all(missing.map(async ([uniform, image]) => {
    const texture = await image.load(image).catch((cause) => {
      throw new Error(`Cannot load ${image.url}, which belongs beside the module.`, { cause });
    });
    textures[uniform] ??= readAs(texture, image);
  }));
}

// For a preset's texture, the one that each of its parameter's uniforms is given.
/** @type {WeakMap<THREE.Texture, Record<string, THREE.Texture>>} */
export const readings = new WeakMap();

// The value of one texture parameter. `keys` name the file of each of its uniforms.
/** @type {(keys: Record<string, string>, files: Record<string, Image>) => Promise<THREE.Texture>} */
export async function loadTexture(keys, files) {
  await loadImages(Object.fromEntries(Object.values(keys).map((key) => [key, files[key]])));
  const byUniform = Object.fromEntries(Object.entries(keys).map(([uniform, key]) => [uniform, textures[key]]));
  const [first] = Object.values(byUniform);
  readings.set(first, byUniform);
  return first;
}

// Gives a texture the colour space and the sampler that the graph asks for.
/** @type {(texture: THREE.Texture, image: Image) => THREE.Texture} */
function readAs(texture, { isColor, wrap, isSmooth, anisotropy }) {
  const mayBeSrgb = texture.type === THREE.UnsignedByteType && texture.format === THREE.RGBAFormat;
  const hasMipmaps = texture.generateMipmaps || texture.mipmaps.length > 1;
  const smoothFilter = hasMipmaps ? THREE.LinearMipmapLinearFilter : THREE.LinearFilter;
  return Object.assign(texture, {
    colorSpace: isColor ? texture.colorSpace || (mayBeSrgb ? THREE.SRGBColorSpace : THREE.NoColorSpace) : THREE.NoColorSpace,
    wrapS: wrap,
    wrapT: wrap,
    magFilter: isSmooth ? THREE.LinearFilter : THREE.NearestFilter,
    minFilter: isSmooth ? smoothFilter : THREE.NearestMipmapNearestFilter,
    anisotropy,
    flipY: false,
    needsUpdate: true,
  });
}

// The app's own texture, read as the one that it replaces. The original is not changed, and the view follows it.
/** @type {(texture: THREE.Texture, uniform: string) => THREE.Texture} */
export function viewOf(texture, uniform) {
  if (texture.isRenderTargetTexture) return texture;
  const view = readAs(texture.clone(), IMAGES[uniform]);
  texture.addEventListener("dispose", () => view.dispose());
  return Object.defineProperty(view, "version", { get: () => texture.version, set() {} });
}

// An image that is no parameter.
/** @type {(graph: import("./graph.js").Graph, uniform: string) => void} */
export function addImage(graph, uniform) {
  graph.uniforms[uniform] = createUniform(textures[uniform]);
}

/** @type {(image: Image) => Promise<THREE.Texture>} */
export async function loadPicture({ url }) {
  const file = await (await fetch(url)).blob();
  return new THREE.Texture(await createImageBitmap(file, { premultiplyAlpha: "none", colorSpaceConversion: "none" }));
}

/** @type {(url: URL) => Promise<ArrayBuffer>} */
export async function loadDeflated(url) {
  const file = await (await fetch(url)).blob();
  return new Response(file.stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

// Raw RGBA texels, with mipmaps that a GPU would not make: they keep a cut-out's coverage, and have no dark fringes.
/** @type {(image: Required<Image>) => Promise<THREE.Texture>} */
export async function loadMipmaps({ url, layout }) {
  const texels = new (layout.isFloat ? Uint16Array : Uint8Array)(await loadDeflated(url));
  let end = 0;
  const mipmaps = Array.from({ length: layout.levels }, (_, level) => {
    const [width, height] = layout.size.map((side) => Math.max(side >> level, 1));
    const start = end;
    end += 4 * width * height;
    return { data: texels.subarray(start, end), width, height };
  });
  const type = layout.isFloat ? THREE.HalfFloatType : THREE.UnsignedByteType;
  return Object.assign(new THREE.DataTexture(mipmaps[0].data, layout.size[0], layout.size[1]), { type, mipmaps });
}

/** @type {(image: Required<Image>) => Promise<THREE.Texture>} */
export async function loadVolume({ url, layout }) {
  const texels = new (layout.isFloat ? Uint16Array : Uint8Array)(await loadDeflated(url));
  const type = layout.isFloat ? THREE.HalfFloatType : THREE.UnsignedByteType;
  return Object.assign(new THREE.Data3DTexture(texels, ...layout.size), { type });
}

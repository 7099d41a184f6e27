// Turns the embedded files and the manifest's descriptions into GPU objects.

/** @type {(text: string) => Promise<ArrayBuffer>} */
function inflate(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

/** The bits of the half float nearest to a number from 0 to 1: 5 of exponent over 10 of fraction. @type {(x: number) => number} */
function halfFloat(x) {
  const exponent = Math.max(-14, Math.floor(Math.log2(x)));
  return ((exponent + 14) << 10) + Math.round(x * 2 ** (10 - exponent));
}

/** Lays a value out as the manifest says. @type {(layout: Layout, value: Packable) => ArrayBuffer} */
export function pack(layout, value) {
  const bytes = new DataView(new ArrayBuffer(layout.size));
  /** @type {(part: Layout, item: Packable | undefined, at: number) => void} */
  const write = (part, item, at) => {
    if (typeof item === "number") bytes[/^(u32|vec.u)$/.test(part.type) ? "setUint32" : "setFloat32"](at, item, true);
    else if (Array.isArray(item)) item.forEach((each, i) => write(part.element ?? part, each, at + i * (part.stride ?? 4)));
    else if (item) part.fields?.forEach((field) => write(field, item[field.name], at + field.offset));
  };
  write(layout, value, 0);
  return bytes.buffer;
}

export class Resources {
  /** @type {Map<string, GPUShaderModule>} */
  shaders = new Map();
  /** @type {Map<string, GPUTexture>} */
  images = new Map();
  /** @type {Map<string, {vertices: GPUBuffer, indices: GPUBuffer}[]>} */
  meshes = new Map();

  /** @param {GPUDevice} device */
  constructor(device) {
    this.device = device;
  }

  /** @type {(path: string, file: EmbeddedFile) => Promise<void>} */
  async load(path, { code, meshes, image }) {
    if (code) this.shaders.set(path, this.device.createShaderModule({ code }));
    if (meshes) {
      const loading = meshes.map(async (mesh) => ({
        vertices: this.buffer(await inflate(mesh.vertices), GPUBufferUsage.VERTEX),
        indices: this.buffer(await inflate(mesh.indices), GPUBufferUsage.INDEX),
      }));
      this.meshes.set(path, await Promise.all(loading));
    }
    if (image) {
      const { descriptor, mips } = image;
      const narrows = descriptor.format === "rgba32float" && !this.device.features.has("float32-filterable");
      const texture = this.device.createTexture(narrows ? { ...descriptor, format: "rgba16float" } : descriptor);
      (await Promise.all(mips.map(inflate))).forEach((stored, mipLevel) => {
        const pixels = narrows ? Uint16Array.from(new Float32Array(stored), halfFloat).buffer : stored;
        const [width, height, depth] = descriptor.size.map((side) => Math.max(1, side >> mipLevel));
        const layout = { bytesPerRow: pixels.byteLength / height / depth, rowsPerImage: height };
        this.device.queue.writeTexture({ texture, mipLevel }, pixels, layout, [width, height, depth]);
      });
      this.images.set(path, texture);
    }
  }

  /**
   * Loads a picture that the visitor chose, to stand in for `like`: a texture, or a strip of square slices.
   * @type {(file: Blob, like: ImageValue, isVolume: boolean) => Promise<ImageValue>}
   */
  async loadPicture(file, like, isVolume) {
    const source = await createImageBitmap(file, { premultiplyAlpha: "none", colorSpaceConversion: "none" });
    const { width, height } = source;
    if (Math.max(width, height) > this.device.limits.maxTextureDimension2D) throw new Error("It is too large.");
    if (isVolume && (width % height || height > 2048)) throw new Error("It is not a strip of square slices.");
    const size = isVolume ? [height, height, width / height] : [width, height, 1];
    const texture = this.device.createTexture({
      size,
      dimension: isVolume ? "3d" : "2d",
      format: isVolume || like.color_space === "srgb" ? "rgba8unorm-srgb" : "rgba8unorm",
      mipLevelCount: isVolume ? 1 : 32 - Math.clz32(Math.max(width, height)),
      usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
    });
    for (let mipLevel = 0; mipLevel < texture.mipLevelCount; mipLevel++) {
      const [across, down] = [width, height].map((side) => Math.max(1, side >> mipLevel));
      const context = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(across, down).getContext("2d"));
      context.imageSmoothingQuality = "high";
      context.drawImage(source, 0, 0, across, down);
      for (let z = 0, side = across / size[2]; z < size[2]; z++) {
        const { data } = context.getImageData(z * side, 0, side, down);
        this.device.queue.writeTexture({ texture, mipLevel, origin: { z } }, data, { bytesPerRow: 4 * side }, [side, down]);
      }
    }
    const path = `chosen/${this.images.size}`;
    this.images.set(path, texture);
    return { ...like, size, file: path };
  }

  /** @type {(contents: ArrayBuffer, usage: number) => GPUBuffer} */
  buffer(contents, usage) {
    const buffer = this.device.createBuffer({ size: contents.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
    this.device.queue.writeBuffer(buffer, 0, contents);
    return buffer;
  }

  /** Something to draw into. @type {(size: Vector, format: GPUTextureFormat) => GPUTexture} */
  target(size, format) {
    const { RENDER_ATTACHMENT, TEXTURE_BINDING, COPY_SRC, COPY_DST } = GPUTextureUsage;
    return this.device.createTexture({ size, format, usage: RENDER_ATTACHMENT | TEXTURE_BINDING | COPY_SRC | COPY_DST });
  }
}

/** @type {<T>(value: T | undefined) => T} */
export function present(value) {
  if (value === undefined) throw new Error("The page is damaged: its manifest names something that it does not hold.");
  return value;
}

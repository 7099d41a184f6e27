// Hands a manifest's descriptors to WebGPU as they are. It runs in the browser, so it uses nothing from outside itself.

/**
 * Gives WebGPU's errors, and each field that it did not read: it passes over one that is misspelt.
 * @param {{json: string, shaders: Record<string, string>}} exported The manifest's text, and the shaders by their paths.
 * @returns {Promise<string[]>}
 */
async function descriptorFaults({ json, shaders }) {
  /** @type {Manifest} */
  const manifest = JSON.parse(json);
  const adapter = /** @type {GPUAdapter} */ (await navigator.gpu.requestAdapter());
  const device = await adapter.requestDevice({ requiredFeatures: manifest.required_features });
  /** @type {Set<string>} */
  const unread = new Set();
  /** @type {<T>(value: T, path: string) => T} */
  const watched = (value, path) => {
    if (typeof value !== "object" || !value) return value;
    const fields = Object.entries(value).map(([key, field]) => [key, watched(field, `${path}.${key}`)]);
    if (Array.isArray(value)) return /** @type {typeof value} */ (fields.map(([, field]) => field));
    for (const [key] of fields) unread.add(`${path}.${key}`);
    return new Proxy(Object.fromEntries(fields), {
      get(target, key) {
        unread.delete(`${path}.${String(key)}`);
        return target[key];
      },
    });
  };

  device.pushErrorScope("validation");
  for (const [index, material] of [manifest.effect, ...manifest.scene.materials].entries()) {
    const { bind_group_layouts, ...pipelines } = material.webgpu;
    const bindGroupLayouts = watched(bind_group_layouts, `${index}.layouts`).map((each) => device.createBindGroupLayout(each));
    const layout = device.createPipelineLayout({ bindGroupLayouts });
    const module = device.createShaderModule({ code: shaders[material.vertex.file] });
    for (const [name, pipeline] of Object.entries(pipelines)) {
      const { vertex, fragment, ...state } = watched(pipeline, `${index}.${name}`);
      device.createRenderPipeline({ ...state, layout, vertex: { ...vertex, module }, fragment: fragment && { ...fragment, module } });
    }
    for (const { name, texture, value } of material.bindings) {
      const descriptor = watched(value?.webgpu, `${index}.${name}`);
      if (descriptor && texture) device.createTexture(/** @type {GPUTextureDescriptor} */ (descriptor));
      else if (descriptor) device.createSampler(descriptor);
    }
  }
  const error = await device.popErrorScope();
  device.destroy();
  return [...(error ? [error.message] : []), ...[...unread].map((path) => `${path} was not read`)];
}

module.exports = { descriptorFaults };

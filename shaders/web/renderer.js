// Draws a manifest's scene by running its passes in order.
import { axes, projection } from "./camera.js";
import { drawLayer, prepareLayers } from "./layer.js";
import { IDENTITY, corners, distance, dot, invertAffine, multiply, plus, spun, transform, turnAbout } from "./matrix.js";
import { animator } from "./particles.js";
import { pack, present } from "./resources.js";

const [HDR, DEPTH] = /** @type {const} */ (["rgba16float", "depth32float"]);

/** @typedef {{pipeline: GPURenderPipeline, bindings: Binding[], layouts: GPUBindGroupLayout[]}} Program */
/** @typedef {Record<string, Packable | GPUTexture | ImageValue | SamplerValue | unknown>} Values */
/** @typedef {ReturnType<Renderer["place"]>} Placed */
/**
 * The picture being drawn. `shared` is what every shader may read, and each pass adds what it makes.
 * @typedef {object} Frame
 * @property {GPUTexture} screen
 * @property {GPUTextureFormat} format
 * @property {GPUTexture} color
 * @property {GPUTexture} depth
 * @property {Placed[]} placed
 * @property {Values & {view: {time: number, size: number[]}, lights: Lights}} shared
 */

/** What a screen graph is given for `object`. */
const NO_OBJECT = { world_from_local: IDENTITY, local_from_world: IDENTITY, bounds_min: [-0.5, -0.5, -0.5], bounds_max: [0.5, 0.5, 0.5] };

/** As its spin has turned it by then. @type {(light: Light, time: number) => Light} */
const lightAt = (light, time) => ({ ...light, direction: transform(spun(IDENTITY, light.spin * time), light.direction) });

export class Renderer {
  /** @type {Map<Material, Program>} */
  programs = new Map();
  /** @type {Map<Material, Program>} */
  shadowPrograms = new Map();
  /** @type {Map<Material, Program>} For a material's first draw of two. Its entry in `programs` draws the front faces. */
  backFacePrograms = new Map();
  /** @type {Record<string, Program>} */
  finish = {};
  /** @type {Record<string, Program>} */
  enlarging = {};
  /** @type {Map<SceneObject, ReturnType<typeof animator>>} */
  emitters = new Map();
  /** @type {Map<string, GPUTexture>} */
  targets = new Map();
  /** @type {GPUBuffer[]} Uniforms of the frame being recorded. */
  buffers = [];

  /** @param {import("./resources.js").Resources} resources @param {Manifest} manifest @param {VertexLayout} vertexLayout */
  constructor(resources, manifest, vertexLayout) {
    this.vertexLayout = vertexLayout;
    this.resources = resources;
    this.device = resources.device;
    this.effect = manifest.effect;
    this.scene = manifest.scene;
    this.encoder = this.device.createCommandEncoder();
  }

  /** Builds every pipeline. @param {GPUTextureFormat} format The canvas's, in sRGB. */
  async prepare(format) {
    const { materials, background_material } = this.scene;
    const surfaces = [this.effect, ...materials, ...(background_material ? [background_material] : [])].map(async (material) => {
      const pipeline = material.webgpu.reduced_pipeline ?? material.webgpu.pipeline;
      const back_face_pipeline = material.webgpu.reduced_back_face_pipeline ?? material.webgpu.back_face_pipeline;
      this.programs.set(material, await this.program(material, material.vertex.file, pipeline));
      if (back_face_pipeline) this.backFacePrograms.set(material, await this.program(material, material.vertex.file, back_face_pipeline));
    });
    const casters = this.scene.passes.flatMap((pass) => (pass.kind === "shadow_map" ? pass.objects : []));
    const shadows = [...new Set(casters.map((index) => this.materialOf(this.scene.objects[index])))].map(async (material) => {
      this.shadowPrograms.set(material, await this.program(material, material.vertex.file, present(material.webgpu.shadow_pipeline)));
    });
    const { finish } = this.scene;
    const passes = ["bright", "shrink", "grow", "display_exact", "display_supersampled"].map(async (entryPoint) => {
      /** @type {GPUBlendComponent} */
      const over = { srcFactor: "src-alpha", dstFactor: "one-minus-src-alpha" };
      const blend = entryPoint === "grow" ? { color: over, alpha: over } : undefined;
      const targets = [{ format: entryPoint.startsWith("display") ? format : HDR, blend }];
      this.finish[entryPoint] = await this.program(finish, finish.file, { vertex: {}, fragment: { entryPoint, targets } });
    });
    for (const object of this.scene.objects) if (object.particles) this.emitters.set(object, animator(object.particles, this.vertexLayout));
    await Promise.all([...surfaces, ...shadows, ...passes, prepareLayers(this)]);
  }

  /** @type {(shader: {bindings: Binding[], webgpu: {bind_group_layouts: GPUBindGroupLayoutDescriptor[]}}, file: string, state: PipelineState) => Promise<Program>} */
  async program({ bindings, webgpu }, file, state) {
    const module = present(this.resources.shaders.get(file));
    const layouts = webgpu.bind_group_layouts.map((descriptor) => this.device.createBindGroupLayout(descriptor));
    const pipeline = await this.device.createRenderPipelineAsync({
      ...state,
      layout: this.device.createPipelineLayout({ bindGroupLayouts: layouts }),
      vertex: { ...state.vertex, module },
      fragment: state.fragment && { ...state.fragment, module },
    });
    return { pipeline, bindings, layouts };
  }

  /** @type {(user: Drawable) => Material} */
  materialOf({ material }) {
    return material === "effect" ? this.effect : this.scene.materials[material];
  }

  /** Kept between frames while its size stays. @type {(name: string, size: Vector, format: GPUTextureFormat) => GPUTexture} */
  target(name, size, format) {
    const known = this.targets.get(name);
    if (known?.width === size[0] && known.height === size[1]) return known;
    known?.destroy();
    return present(this.targets.set(name, this.resources.target(size, format)).get(name));
  }

  /** An object as it stands at a time. @param {SceneObject} object @param {number} time */
  place(object, time) {
    const world_from_local = spun(object.world_from_local, object.spin * time);
    const points = corners(object.mesh.min, object.mesh.max).map((corner) => transform(world_from_local, corner));
    const [low, high] = [Math.min, Math.max].map((pick) => [0, 1, 2].map((component) => pick(...points.map((point) => point[component]))));
    const uniform = { world_from_local, local_from_world: invertAffine(world_from_local), bounds_min: low, bounds_max: high };
    const mesh = present(this.resources.meshes.get(object.mesh.file))[object.mesh.index];
    const moved = this.emitters.get(object)?.(time, transform(uniform.local_from_world, this.scene.camera.eye));
    if (moved) this.device.queue.writeBuffer(mesh.vertices, 0, moved);
    return { object, material: this.materialOf(object), mesh, uniform, box: corners(low, high) };
  }

  /** @type {(screen: GPUTexture, format: GPUTextureFormat, time: number) => void} */
  draw(screen, format, time) {
    const { scene } = this;
    const isSupersampled = scene.antialias && screen.width * screen.height < 2.5e6;
    const size = [screen.width, screen.height].map((side) => side * (isSupersampled ? 2 : 1));
    const color = this.target("color", size, HDR);
    const depth = this.target("depth", size, DEPTH);
    const placed = scene.objects.map((object) => this.place(object, time));
    const shared = {
      view: this.view(placed, size, time),
      lights: { ...scene.lights, list: scene.lights.list.map((light) => lightAt(light, time)) },
      light_volume_texture: scene.light_volume,
      shadow_texture: this.target("no depth", [1, 1], DEPTH),
      scene_depth_texture: this.target("no depth", [1, 1], DEPTH),
      scene_color_texture: this.target("no color", [1, 1], HDR),
      bloom_texture: this.target("no color", [1, 1], HDR),
    };
    for (const pass of scene.passes) this.run(pass, { screen, format, color, depth, placed, shared });
    this.device.queue.submit([this.encoder.finish()]);
    this.encoder = this.device.createCommandEncoder();
    this.buffers.splice(0).forEach((buffer) => buffer.destroy());
  }

  /** @type {(pass: Pass, frame: Frame) => void} */
  run(pass, frame) {
    const { screen, format, color, depth, placed, shared } = frame;
    switch (pass.kind) {
      case "shadow_map":
        shared.shadow_texture = this.shadowMap(pass.objects.map((index) => placed[index]), shared);
        break;
      case "objects":
        this.objects(pass, frame);
        break;
      case "copy_depth":
        shared.scene_depth_texture = this.copy("depth copy", depth);
        break;
      case "copy_color":
        shared.scene_color_texture = this.copy("color copy", color);
        break;
      case "bloom":
        shared.bloom_texture = this.bloom(color, pass.coarsest_height);
        break;
      case "screen_graph": {
        const graph = this.scene.post[pass.index];
        const program = present(this.programs.get(this.materialOf(graph)));
        /** @type {(encoder: GPURenderPassEncoder, values: Values) => void} */
        const draw = (encoder, values) => this.cover(encoder, program, { ...values, object: NO_OBJECT, ...this.own(graph) });
        if (pass.reduced) drawLayer(this, frame, pass.reduced, draw);
        else draw(this.begin(color), shared);
        break;
      }
      case "tone_map": {
        const entry = color.width > screen.width ? "display_supersampled" : "display_exact";
        this.finishPass(this.begin(screen.createView({ format })), entry, color, screen);
        break;
      }
    }
  }

  /** @type {(pass: Extract<Pass, {kind: "objects"}>, frame: Frame) => void} */
  objects(pass, frame) {
    const { color, depth, placed, shared } = frame;
    const withTwoDraws = new Set(pass.back_faces_first?.map((index) => placed[index]));
    const reductions = new Map(pass.reduced?.flatMap((reduction) => reduction.objects.map((index) => [placed[index], reduction])));
    /** @type {{reduction?: Reduction, objects: Placed[]}[]} In order, each as long as its objects have one reduction. */
    const runs = pass.clear ? [{ objects: [] }] : [];
    for (const object of pass.groups.flatMap((group) => this.sorted(group.map((index) => placed[index]), pass.sort))) {
      const reduction = reductions.get(object);
      if (runs.length === 0 || runs[runs.length - 1].reduction !== reduction) runs.push({ reduction, objects: [] });
      runs[runs.length - 1].objects.push(object);
    }
    for (const { reduction, objects } of runs) {
      /** @type {(encoder: GPURenderPassEncoder, values: Values) => void} */
      const draw = (encoder, values) => {
        for (const object of objects) {
          if (withTwoDraws.has(object)) this.drawObject(encoder, object, this.backFacePrograms, values);
          this.drawObject(encoder, object, this.programs, values);
        }
        if (pass.background) {
          this.bind(encoder, present(this.programs.get(present(this.scene.background_material))), values);
          encoder.draw(3);
        }
        encoder.end();
      };
      // Only the opaque objects' pass clears or has a background, and that is one run.
      if (reduction) drawLayer(this, frame, reduction, draw);
      else draw(pass.clear ? this.begin(color, depth, 0, [...this.scene.background, 1]) : this.begin(color, depth), shared);
    }
  }

  /** The `View` uniform. @param {Placed[]} placed @param {Vector} size @param {number} time */
  view(placed, size, time) {
    const { camera, fog_color, fog_density } = this.scene;
    const [right, up, back] = axes(camera);
    const world_from_view = [...right, 0, ...up, 0, ...back, 0, ...camera.eye, 1];
    const depths = placed.flatMap(({ box }) => box.map((corner) => dot(plus(camera.eye, corner, -1), back)));
    const [clip_from_view, view_from_clip] = projection(camera, size[0] / size[1], 2 * depths.reduce((a, b) => Math.max(a, b), 1));
    const clip_from_world = multiply(clip_from_view, invertAffine(world_from_view));
    return { clip_from_world, view_from_clip, world_from_view, size, time, sky_depth: 0, fog_color, fog_density };
  }

  /** @type {(objects: Placed[], sort: DistanceSort) => Placed[]} */
  sorted(objects, sort) {
    const { camera } = this.scene;
    const back = axes(camera)[2];
    /** @type {Record<DistanceSort, (box: Vector[]) => number>} */
    const keys = {
      front_to_back: (box) => Math.max(...box.map((corner) => distance(corner, camera.eye))),
      back_to_front: (box) => dot(plus(box[0], box[7]), back),
    };
    const keyed = objects.map((object) => ({ object, key: keys[sort](object.box) }));
    return keyed.sort((a, b) => a.key - b.key).map(({ object }) => object);
  }

  /** @type {(casters: Placed[], shared: Frame["shared"]) => GPUTexture} */
  shadowMap(casters, shared) {
    const shadow = present(this.scene.shadow ?? undefined);
    const map = this.target("shadow", [shadow.width, shadow.side], DEPTH);
    const lights = { ...shared.lights, shadow_texel: 0, list: shared.lights.list.map((light) => ({ ...light, shadow_side: 0 })) };
    const encoder = this.begin(undefined, map, 1);
    for (const { light, clip_from_world, corner, side } of shadow.views) {
      const { position, spin } = lights.list[light];
      const turnBack = turnAbout(position, -spin * shared.view.time);
      const view = { ...shared.view, clip_from_world: multiply(clip_from_world, turnBack), size: [side, side] };
      encoder.setViewport(corner[0], corner[1], side, side, 0, 1);
      for (const caster of casters) this.drawObject(encoder, caster, this.shadowPrograms, { ...shared, view, lights });
    }
    encoder.end();
    return map;
  }

  /** @type {(name: string, texture: GPUTexture) => GPUTexture} */
  copy(name, texture) {
    const size = [texture.width, texture.height];
    const copy = this.target(name, size, texture.format);
    this.encoder.copyTextureToTexture({ texture }, { texture: copy }, size);
    return copy;
  }

  /** The picture's bright parts, blurred. @type {(color: GPUTexture, coarsestHeight: number) => GPUTexture} */
  bloom(color, coarsestHeight) {
    const levels = [color];
    let size = [color.width, color.height];
    do {
      size = size.map((side) => Math.ceil(side / 2));
      const level = this.target(`bloom ${levels.length}`, size, HDR);
      this.finishPass(this.begin(level), levels.length > 1 ? "shrink" : "bright", levels[levels.length - 1], level);
      levels.push(level);
    } while (size[1] > coarsestHeight);
    for (let i = levels.length - 2; i > 0; i--) this.finishPass(this.begin(levels[i]), "grow", levels[i + 1], levels[i]);
    return levels[1];
  }

  /** An attachment is cleared if it is given a value. @type {(color?: GPUTexture | GPUTextureView, depth?: GPUTexture, clearDepth?: number, clearColor?: Vector) => GPURenderPassEncoder} */
  begin(color, depth, clearDepth, clearColor) {
    const view = color instanceof GPUTexture ? color.createView() : color;
    const depthLoadOp = clearDepth === undefined ? "load" : "clear";
    return this.encoder.beginRenderPass({
      colorAttachments: view ? [{ view, loadOp: clearColor ? "clear" : "load", clearValue: clearColor, storeOp: "store" }] : [],
      depthStencilAttachment: depth && { view: depth.createView(), depthLoadOp, depthClearValue: clearDepth, depthStoreOp: "store" },
    });
  }

  /** An object's or a screen graph's own values, over its graph's defaults. @type {(user: Drawable) => Values} */
  own(user) {
    const defaults = Object.fromEntries(this.materialOf(user).params.map((param) => [param.field, param.default]));
    return { ...user.values, params: { ...defaults, ...user.values.params } };
  }

  /** @type {(pass: GPURenderPassEncoder, placed: Placed, programs: Map<Material, Program>, shared: Values) => void} */
  drawObject(pass, { object, material, mesh, uniform }, programs, shared) {
    this.bind(pass, present(programs.get(material)), { ...shared, object: uniform, ...this.own(object) });
    pass.setVertexBuffer(0, mesh.vertices);
    pass.setIndexBuffer(mesh.indices, "uint32");
    pass.drawIndexed(mesh.indices.size / 4);
  }

  /** @type {(pass: GPURenderPassEncoder, entry: string, source: GPUTexture, to: GPUTexture) => void} */
  finishPass(pass, entry, source, to) {
    const settings = { ...this.scene.finish.settings, size: [to.width, to.height] };
    this.cover(pass, this.finish[entry], { settings, source, source_sampler: { webgpu: this.scene.finish.webgpu.source_sampler } });
  }

  /** Draws one triangle over the whole target, and ends the pass. @type {(pass: GPURenderPassEncoder, program: Program, values: Values) => void} */
  cover(pass, program, values) {
    this.bind(pass, program, values);
    pass.draw(3);
    pass.end();
  }

  /** Sets a pipeline, and fills each of its bindings from the value of that name. @type {(pass: GPURenderPassEncoder, program: Program, values: Values) => void} */
  bind(pass, { pipeline, bindings, layouts }, values) {
    /** @type {(binding: Binding) => GPUBindingResource} */
    const resource = (binding) => {
      const value = present(values[binding.name] ?? binding.value);
      if (binding.sampler) return this.device.createSampler(/** @type {SamplerValue} */ (value).webgpu);
      if (value instanceof GPUTexture) return value.createView();
      if (!binding.uniform) return present(this.resources.images.get(/** @type {ImageValue} */ (value).file)).createView();
      const buffer = this.resources.buffer(pack(binding.uniform, /** @type {Packable} */ (value)), GPUBufferUsage.UNIFORM);
      this.buffers.push(buffer);
      return { buffer };
    };
    pass.setPipeline(pipeline);
    layouts.forEach((layout, group) => {
      const own = bindings.filter((binding) => binding.group === group);
      const entries = own.map((binding) => ({ binding: binding.binding, resource: resource(binding) }));
      pass.setBindGroup(group, this.device.createBindGroup({ layout, entries }));
    });
  }
}

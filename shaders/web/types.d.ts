// The manifest, as docs/export-manifest.md describes it, and the files that the page embeds beside it.

/** Column-major. */
type Matrix = number[];
type Vector = number[];
/** A uniform's contents, in the shape of its WGSL type. */
type Packable = number | Packable[] | { [field: string]: Packable };
type Stop = { color: Vector; position: number };
type Gradient = { count: number; stops: Stop[] };

interface Layout {
  type: string;
  size: number;
  fields?: (Layout & { name: string; offset: number })[];
  element?: Layout;
  stride?: number;
}

interface ImageValue { file: string; color_space: string; size: Vector; webgpu: GPUTextureDescriptor }
interface SamplerValue { webgpu: GPUSamplerDescriptor }
interface EnvironmentValue { tiles: Vector[]; average: Vector; scale: number; turns: number; background_level: number; webgpu?: never }

interface Binding {
  name: string;
  group: number;
  binding: number;
  uniform?: Layout;
  texture?: { sample_type: GPUTextureSampleType; dimension: GPUTextureViewDimension };
  sampler?: GPUSamplerBindingType;
  value?: ImageValue | SamplerValue | EnvironmentValue;
}

interface Param {
  name: string;
  kind: string;
  doc: string;
  from_mesh: boolean;
  range: [number, number] | null;
  choices?: string[];
  group?: string;
  field?: string;
  default?: Packable;
  binding?: string | null;
  data_binding?: string;
}

interface Material {
  vertex: { file: string };
  params: Param[];
  presets: { name: string; values: OwnValues }[];
  bindings: Binding[];
  webgpu: {
    bind_group_layouts: GPUBindGroupLayoutDescriptor[];
    pipeline: PipelineState;
    back_face_pipeline?: PipelineState;
    shadow_pipeline?: PipelineState;
    reduced_pipeline?: PipelineState;
    reduced_back_face_pipeline?: PipelineState;
  };
}

/** A pipeline's descriptor without its layout and modules. */
interface PipelineState extends Omit<GPURenderPipelineDescriptor, "layout" | "vertex" | "fragment"> {
  vertex: Omit<GPUVertexState, "module">;
  fragment?: Omit<GPUFragmentState, "module">;
}

interface Emitter {
  count: number;
  seed: number;
  random: { increment: string; mask: string };
  life: number;
  area: Vector;
  velocity: Vector;
  spread: Vector;
  size: Vector;
  turn: number;
  color: Vector;
}

type DistanceSort = "front_to_back" | "back_to_front";

interface Reduction { resolution: number; depth_test: boolean; clear: Vector; blend: GPUBlendState }
type EnlargingStep = "fit_planes" | "denoise" | "enlarge";

type Pass =
  | { kind: "shadow_map"; objects: number[] }
  | { kind: "objects"; clear: boolean; sort: DistanceSort; groups: number[][]; back_faces_first?: number[]; background?: boolean; reduced?: (Reduction & { objects: number[] })[] }
  | { kind: "copy_depth" | "copy_color" | "tone_map" }
  | { kind: "bloom"; coarsest_height: number }
  | { kind: "screen_graph"; index: number; reduced?: Reduction };

/** By binding. Those under `params` replace only the fields that they name. */
type OwnValues = { params?: Record<string, Packable> } & Record<string, unknown>;

/** An object or a screen graph. */
interface Drawable {
  material: "effect" | number;
  /** Its `values` hold this preset's already. */
  preset?: string;
  values: OwnValues;
}

interface SceneObject extends Drawable {
  mesh: { file: string; index: number; min: Vector; max: Vector };
  world_from_local: Matrix;
  spin: number;
  particles: Emitter | null;
}

interface SceneCamera { eye: Vector; target: Vector; vertical_angle?: number; near?: number; height?: number }

/** With the other fields of the uniform. */
interface Light { position: Vector; direction: Vector; spin: number }
interface Lights { list: Light[] }
interface ShadowView { light: number; clip_from_world: Matrix; corner: Vector; side: number }

interface Manifest {
  required_features: GPUFeatureName[];
  effect: Material;
  scene: {
    camera: SceneCamera;
    background: Vector;
    fog_color: Vector;
    fog_density: number;
    antialias: boolean;
    lights: Lights;
    shadow: { side: number; width: number; views: ShadowView[] } | null;
    light_volume?: ImageValue;
    objects: SceneObject[];
    post: Drawable[];
    materials: Material[];
    background_material?: Material;
    passes: Pass[];
    enlarger?: {
      file: string;
      bindings: Binding[];
      webgpu: { bind_group_layouts: GPUBindGroupLayoutDescriptor[]; pipelines: Record<EnlargingStep, PipelineState> };
    };
    finish: {
      file: string;
      settings: Record<string, number>;
      bindings: Binding[];
      webgpu: { bind_group_layouts: GPUBindGroupLayoutDescriptor[]; source_sampler: GPUSamplerDescriptor };
    };
  };
}

/** Bytes are deflated, then in base 64. */
interface EmbeddedFile {
  code?: string;
  meshes?: { vertices: string; indices: string }[];
  image?: { descriptor: GPUTextureDescriptor & { size: Vector }; mips: string[] };
}

/** Where each attribute lies in an embedded mesh's vertices, in bytes. */
interface VertexLayout {
  stride: number;
  offsets: Record<string, number>;
}

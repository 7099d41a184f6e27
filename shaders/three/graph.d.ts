// What the exporter writes for each graph, and the types that the other files of this folder share.
import type * as THREE from "three";

/** A WebGLRenderer's uniform, or a node of WebGPURenderer. Its type is that of the shader's variable. */
export interface Uniform {
  value: any;
}

/** What a material keeps for its graph. */
export interface Graph {
  /** By their names in the shaders. */
  uniforms: Record<string, Uniform>;
  /** By their names in the graph. */
  parameters: Record<string, unknown>;
  /** The parameters that the app has set. */
  assigned: Set<string>;
  time: number | null;
  /** Set only if the shaders read a gradient or a curve. */
  material?: any;
  hasOwnGradients?: boolean;
}

export interface Image {
  url: URL;
  load: (image: Image) => Promise<THREE.Texture>;
  isColor: boolean;
  wrap: THREE.Wrapping;
  isSmooth: boolean;
  anisotropy: number;
  /** For a file of raw texels. */
  layout?: { size: [number, number, number]; levels: number; isFloat: boolean };
}

/** A function for a node material: its own text, and that of what it calls. */
export interface NodeShader {
  wgsl: { helpers: string; main: string };
  glsl: { helpers: string; main: string };
}

export const NAME: string;
export const RENDER_STATE: THREE.MaterialParameters & { fog: boolean };
export const OBJECT_SETTINGS: { renderOrder?: number; frustumCulled?: boolean };
export const IMAGES: Record<string, Image>;
export const PRESET_IMAGES: Record<string, Image>;
/** `images` has, for each texture parameter, a key of `IMAGES` or `PRESET_IMAGES` for each of its uniforms. */
export const PRESETS: Map<string, { values: Record<string, unknown>; images: Record<string, Record<string, string>> }>;
export const MESH: { url: URL; min: number[]; max: number[] };
/** Those that Mesh Material adds. */
export const MESH_PARAMETERS: string[];
export const VERTEX_LAYOUT: VertexLayout & { components: Record<string, number> };
export const EMITTER: Emitter;
export const FIRST_EYE: number[];
export const BLOOM: { threshold: number; coarsestHeight: number };
export function addParameters(graph: Graph): void;
/** Those of the target's own folder. */
export function createUniform(value: unknown): Uniform;
export const RendererMaterial: new (graph: Graph) => THREE.Material & { graph: Graph; objectSettings: object };

// For WebGPURenderer.
export const NodeBase: typeof import("three/webgpu").MeshPhysicalNodeMaterial;
export const FRAGMENT_FUNCTION: NodeShader;
/** Each gives a matrix, whose columns hold the named results. */
export const VERTEX_FUNCTIONS: (NodeShader & { results: string[] })[];
export const VARYINGS: Record<string, string>;

// For WebGLRenderer.
export const WebGLBase: typeof THREE.ShaderMaterial;
export const VERTEX_SHADER: string;
export const FRAGMENT_SHADER: string;
export const LAYER_SHADER: string;
export const BLOOM_SHADER: string;

declare global {
  interface ImportMeta {
    /** Vite's, in its development server. */
    hot?: { data: any; accept(callback: (module: unknown) => void): void };
  }
}

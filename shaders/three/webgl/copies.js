// Copies of what WebGLRenderer has drawn so far. three has no call that copies depth, so they use WebGL's own.
import * as THREE from "three";

// Whether the renderer is drawing sRGB codes straight to the canvas.
/** @type {(renderer: THREE.WebGLRenderer) => boolean} */
export function isEncoded(renderer) {
  return !renderer.getRenderTarget() && THREE.ColorManagement.getTransfer(renderer.outputColorSpace) === THREE.SRGBTransfer;
}

/** @type {WeakMap<object, Record<string, THREE.WebGLRenderTarget>>} */
const companions = new WeakMap();

// A target of the size and formats of the one being drawn to, which a copy from a multisampled one needs.
/** @type {(renderer: THREE.WebGLRenderer, purpose: string, options: THREE.RenderTargetOptions) => THREE.WebGLRenderTarget} */
export function companionTarget(renderer, purpose, options) {
  const target = renderer.getRenderTarget();
  const known = companions.get(target ?? renderer) ?? {};
  companions.set(target ?? renderer, known);
  if (!known[purpose]) {
    /** @type {any} */
    const { type, format, colorSpace, internalFormat } = target?.texture ?? new THREE.Texture();
    const stencilBuffer = Boolean(options.depthBuffer) && (target?.stencilBuffer ?? canvasHasStencil(renderer));
    const depthType = target?.depthTexture?.type ?? (stencilBuffer ? THREE.UnsignedInt248Type : THREE.UnsignedIntType);
    const depthFormat = stencilBuffer ? THREE.DepthStencilFormat : THREE.DepthFormat;
    const depth = Object.assign(new THREE.DepthTexture(), { type: depthType, format: depthFormat });
    const depthTexture = options.depthBuffer ? depth : null;
    known[purpose] = new THREE.WebGLRenderTarget(1, 1, { type, format, colorSpace, internalFormat, stencilBuffer, depthTexture, ...options });
    target?.addEventListener("dispose", () => {
      known[purpose]?.dispose();
      delete known[purpose];
    });
  }
  const { width, height } = target ?? renderer.getDrawingBufferSize(new THREE.Vector2());
  known[purpose].setSize(width, height);
  return known[purpose];
}

// Some browsers pack a stencil with the canvas's depth though none was asked for, and only a copy tells which.
/** @type {(renderer: THREE.WebGLRenderer) => boolean} */
function canvasHasStencil(renderer) {
  const gl = renderer.getContext();
  const packed = new THREE.WebGLRenderTarget(1, 1, { stencilBuffer: true });
  gl.getError();
  copyInto(renderer, packed, { depth: true });
  packed.dispose();
  return gl.getError() === gl.NO_ERROR;
}

// Runs `draw`, which may choose other render targets, and then goes back to the present one.
/** @type {(renderer: THREE.WebGLRenderer, draw: () => void) => void} */
export function keepingTarget(renderer, draw) {
  const [target, face, level] = [renderer.getRenderTarget(), renderer.getActiveCubeFace(), renderer.getActiveMipmapLevel()];
  draw();
  renderer.setRenderTarget(target, face, level);
}

/** @type {(renderer: THREE.WebGLRenderer, copy: THREE.WebGLRenderTarget, buffers: {color?: boolean, depth?: boolean}) => void} */
export function copyInto(renderer, copy, { color, depth }) {
  /** @type {any} */
  const gl = renderer.getContext();
  const source = gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING);
  const mask = (color ? gl.COLOR_BUFFER_BIT : 0) | (depth ? gl.DEPTH_BUFFER_BIT : 0);
  keepingTarget(renderer, () => {
    renderer.setRenderTarget(copy);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, source);
    gl.blitFramebuffer(0, 0, copy.width, copy.height, 0, 0, copy.width, copy.height, mask, gl.NEAREST);
  });
}

/** @type {WeakMap<THREE.WebGLRenderTarget, number>} */
const frameOfCopy = new WeakMap();

// The scene as it is when the first object that reads it is drawn.
/** @type {(renderer: THREE.WebGLRenderer) => THREE.WebGLRenderTarget} */
export function copyScene(renderer) {
  const buffers = { color: false, depth: false };
  // #if sceneColor|sceneBloom
  buffers.color = true;
  // #endif
  // #if depth
  buffers.depth = true;
  // #endif
  const copy = companionTarget(renderer, "scene", { depthBuffer: buffers.depth });
  // #if screen
  // Each screen graph reads the picture as the one before it left it.
  frameOfCopy.delete(copy);
  // #endif
  if (frameOfCopy.get(copy) !== renderer.info.render.frame) copyInto(renderer, copy, buffers);
  frameOfCopy.set(copy, renderer.info.render.frame);
  return copy;
}

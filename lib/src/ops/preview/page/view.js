// Draws a posed rig with WebGL 2.
import { bindWrinkleImages, WRINKLE_SHADER } from './wrinkles.js';

/** @import { Camera } from './camera.js' */
/** @import { Draw, Rig, Run } from './rig.js' */

const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in float travel;
layout(location = 3) in vec3 ballDirection;
layout(location = 4) in vec4 tint;
layout(location = 5) in vec2 uv;
layout(location = 6) in vec2 wrinkleUv;
uniform mat3 axes;
uniform vec3 centre, scale;
uniform float hottest, lift;
uniform bool hasSurface;
uniform vec4 colour;
out vec2 texel, wrinkleTexel;
out vec3 facing, onBall, place;
out vec4 paint;
void main() {
  facing = normalize((normal * 1e6) * axes + vec3(0, 0, 1e-12));
  float heat = hottest > 0.0 ? travel / hottest : 0.0;
  vec3 hot = mix(mix(mix(vec3(0.6), vec3(0.05, 0.26, 0.89), min(heat / 0.08, 1.0)), vec3(1, 0.69, 0.03), clamp((heat - 0.08) / 0.47, 0.0, 1.0)),
                 vec3(0.79, 0.01, 0.01), clamp((heat - 0.55) / 0.45, 0.0, 1.0));
  paint = hasSurface ? colour * vec4(pow(tint.rgb, vec3(2.2)), tint.a) : colour;
  if (hottest > 0.0) paint.rgb = hot;
  texel = uv;
  onBall = ballDirection;
  wrinkleTexel = wrinkleUv;
  place = (position - centre) * axes;
  gl_Position = vec4((place + vec3(0, 0, lift)) * scale, 1);
}`;

// The lights and the eyeball are those of the contact sheet, in lib/src/draw.
const FRAGMENT_SHADER = `#version 300 es
precision highp float;
uniform float hottest, lift, cutoff;
uniform bool hasImage, isBlended, isUnlit, isEyeball;
uniform sampler2D image;
in vec3 facing, onBall, place;
in vec4 paint;
in vec2 texel, wrinkleTexel;
out vec4 pixel;
${WRINKLE_SHADER}
vec3 eyeball(float cosine) {
  vec3 coloured = mix(vec3(0.9, 0.9, 0.92), vec3(0.06, 0.2, 0.32), clamp((cosine - 0.87) / 0.02, 0.0, 1.0));
  return mix(coloured, vec3(0.01, 0.01, 0.015), clamp((cosine - 0.979) / 0.008, 0.0, 1.0));
}
vec3 lit(vec3 colour, vec3 n) {
  float diffuse = 0.78 * max(dot(n, vec3(-0.28, 0.46, 0.843)), 0.0) + 0.2 * max(dot(n, vec3(0.75, -0.1, 0.654)), 0.0);
  return colour * (0.2 + 0.06 * n.y + diffuse) + 0.035 * pow(max(dot(n, vec3(-0.146, 0.24, 0.96)), 0.0), 32.0);
}
void main() {
  vec4 base = hasImage ? texture(image, texel) : vec4(1);
  base = paint * vec4(hottest > 0.0 ? vec3(1) : base.rgb, base.a);
  if (isEyeball && hottest == 0.0) base.rgb = eyeball(normalize(onBall).z);
  vec3 n = normalize(facing);
  vec3 slope = hasWrinkles ? wrinkleSlope(wrinkleTexel, place, n) : vec3(0);
  if (base.a < cutoff && lift == 0.0) discard;
  n = normalize(n - slope);
  vec3 linear = isUnlit ? base.rgb : lit(base.rgb, gl_FrontFacing ? n : -n) / (1.0 + 2.0 * dot(slope, slope));
  vec3 shown = mix(1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
  pixel = lift > 0.0 ? vec4(0.05, 0.06, 0.1, 0.45) : vec4(shown, isBlended ? base.a : 1.0);
}`;

/** Null for an image that is not drawn, or that the browser cannot read. @param {ArrayBuffer} buffer @param {Run[]} runs */
export const decodeImages = (buffer, runs) => Promise.all(runs.map((run) =>
  createImageBitmap(new Blob([new Uint8Array(buffer, ...run)]), { premultiplyAlpha: 'none', colorSpaceConversion: 'none' }).catch(() => null)));

/** @param {WebGL2RenderingContext} gl @param {ImageBitmap} image */
function makeTexture(gl, image) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE, image);
  gl.generateMipmap(gl.TEXTURE_2D);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
  return texture;
}

/** @param {WebGL2RenderingContext} gl */
function linkProgram(gl) {
  const program = gl.createProgram();
  for (const type of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(type));
    gl.shaderSource(shader, type === gl.VERTEX_SHADER ? VERTEX_SHADER : FRAGMENT_SHADER);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`WebGL: ${gl.getProgramInfoLog(program)}`);
  gl.useProgram(program);
  return program;
}

export class View {
  /** @param {WebGL2RenderingContext} gl @param {Rig} rig @param {(ImageBitmap | null)[]} images
   * @param {(ImageBitmap | null)[][]} wrinkleImages the maps, and the masks */
  constructor(gl, rig, images, wrinkleImages = [[], []]) {
    this.gl = gl;
    this.rig = rig;
    this.program = linkProgram(gl);
    this.textures = images.map((image) => image && makeTexture(gl, image));
    bindWrinkleImages(gl, wrinkleImages);
    gl.uniform1i(this.#uniform('wrinkleMaps'), 1);
    gl.uniform1i(this.#uniform('wrinkleMasks'), 2);
    const { buffer: packed, data } = rig;
    const fixed = [null, null, null, new Float32Array(packed, ...data.ballDirections), new Uint8Array(packed, ...data.tints), new Float32Array(packed, ...data.uvs),
      new Float32Array(packed, ...(data.wrinkles ?? data).uvs)];
    this.buffers = [3, 3, 1, 3, 4, 2, 2].map((width, location) => {
      const buffer = gl.createBuffer();
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, width, width === 4 ? gl.UNSIGNED_BYTE : gl.FLOAT, width === 4, 0, 0);
      if (fixed[location]) gl.bufferData(gl.ARRAY_BUFFER, fixed[location], gl.STATIC_DRAW);
      return buffer;
    });

    // The triangles, then the two ends of each of their edges.
    const { triangles } = rig;
    const indices = new Uint32Array(3 * triangles.length);
    indices.set(triangles);
    triangles.forEach((vertex, i) => indices.set([vertex, triangles[i - (i % 3) + ((i + 1) % 3)]], triangles.length + 2 * i));
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.clearColor(0.902, 0.914, 0.929, 1);
  }

  /** Sends the rig's present pose to the GPU. */
  upload() {
    const { gl, rig } = this;
    [rig.positions, rig.normals, rig.travel].forEach((values, i) => {
      gl.bindBuffer(gl.ARRAY_BUFFER, this.buffers[i]);
      gl.bufferData(gl.ARRAY_BUFFER, values, gl.DYNAMIC_DRAW);
    });
  }

  /** @param {string} name */
  #uniform(name) {
    return this.gl.getUniformLocation(this.program, name);
  }

  /** @param {Draw} draw @param {boolean} hasWrinkles */
  #drawTriangles({ first, count, colour, isEyeball, surface }, hasWrinkles) {
    const { gl } = this;
    const texture = surface && this.textures[surface.image];
    const isBlended = surface?.isBlended ?? colour[3] < 1;
    for (const [name, is] of Object.entries({ hasSurface: surface, hasImage: texture, hasWrinkles, isBlended, isUnlit: surface?.isUnlit, isEyeball: isEyeball && !surface }))
      gl.uniform1i(this.#uniform(name), is ? 1 : 0);
    gl.uniform4fv(this.#uniform('colour'), surface?.factor ?? colour);
    gl.uniform1f(this.#uniform('cutoff'), surface?.cutoff ?? 0);
    if (texture) {
      gl.bindTexture(gl.TEXTURE_2D, texture);
      [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T].forEach((axis, k) => gl.texParameteri(gl.TEXTURE_2D, axis, surface.wrap[k]));
    }
    gl[surface && !surface.isDoubleSided ? 'enable' : 'disable'](gl.CULL_FACE);
    gl.depthMask(!isBlended);
    gl.drawElements(gl.TRIANGLES, count, gl.UNSIGNED_INT, 4 * first);
  }

  /** Opaque first, then blended meshes from far to near, as engines do. @param {Draw} draw @param {Camera} camera */
  #turnOf({ first, count, colour, surface }, camera) {
    if (!(surface?.isBlended ?? colour[3] < 1)) return -Number.MAX_VALUE;
    const { toward } = camera.axes;
    const { positions, triangles } = this.rig;
    let sum = 0;
    for (let at = first; at < first + count; at += 3) sum += toward.reduce((depth, share, k) => depth + share * positions[3 * triangles[at] + k], 0);
    return sum / count;
  }

  /**
   * @param {Camera} camera
   * @param {{ hottest: number, withEdges: boolean, isClay: boolean, hidden: Set<string>, amounts: Float32Array | null }} style
   * `amounts` are those of the wrinkles. `hottest` is the travel shown as red, or zero
   */
  draw(camera, { hottest, withEdges, isClay, hidden, amounts }) {
    const { gl, rig } = this;
    const canvas = /** @type {HTMLCanvasElement} */ (gl.canvas);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    gl.viewport(0, 0, width, height);

    const uniform = this.#uniform.bind(this);
    const { right, up, toward } = camera.axes;
    const depth = 20 * camera.home.extent;
    gl.uniformMatrix3fv(uniform('axes'), false, [...right, ...up, ...toward]);
    gl.uniform3fv(uniform('centre'), camera.centre);
    gl.uniform3f(uniform('scale'), (2 * camera.pixelsPerMetre) / canvas.clientWidth, (2 * camera.pixelsPerMetre) / canvas.clientHeight, -1 / depth);
    gl.uniform1f(uniform('hottest'), hottest);
    gl.uniform1f(uniform('lift'), 0);
    if (amounts) gl.uniformMatrix3fv(uniform('amounts'), false, amounts);

    const draws = rig.data.draws.filter(({ mesh }) => !hidden.has(mesh)).map((draw) => (isClay ? { ...draw, surface: null } : draw));
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    const turns = new Map(draws.map((draw) => [draw, this.#turnOf(draw, camera)]));
    for (const draw of draws.sort((a, b) => Number(turns.get(a)) - Number(turns.get(b))))
      this.#drawTriangles(draw, amounts !== null && draw.material === rig.data.wrinkles?.material);
    gl.depthMask(false);
    gl.uniform1f(uniform('lift'), camera.extent / 500);
    for (const { first, count } of withEdges ? draws : [])
      gl.drawElements(gl.LINES, 2 * count, gl.UNSIGNED_INT, 4 * (rig.triangles.length + 2 * first));
  }
}

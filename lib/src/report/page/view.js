// Draws a posed rig with WebGL 2.

/** @import { Camera } from './camera.js' */
/** @import { Rig } from './rig.js' */

const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in float travel;
layout(location = 3) in vec4 colour;
uniform mat3 axes;
uniform vec3 centre, scale;
uniform float hottest, lift;
out vec3 facing;
out vec4 paint;
void main() {
  facing = normalize((normal * 1e6) * axes + vec3(0, 0, 1e-12));
  float heat = hottest > 0.0 ? 3.0 * travel / hottest : 0.0;
  vec3 hot = mix(mix(mix(vec3(0.8), vec3(0.25, 0.55, 0.95), min(4.0 * heat, 1.0)), vec3(1, 0.85, 0.2), clamp(heat - 0.6, 0.0, 1.0)),
                 vec3(0.9, 0.12, 0.1), clamp((heat - 1.8) / 1.2, 0.0, 1.0));
  paint = vec4(hottest > 0.0 ? hot : colour.rgb, colour.a);
  gl_Position = vec4(((position - centre) * axes + vec3(0, 0, lift)) * scale, 1);
}`;

const FRAGMENT_SHADER = `#version 300 es
precision highp float;
uniform float lift;
in vec3 facing;
in vec4 paint;
out vec4 pixel;
void main() {
  vec3 n = normalize(facing) * (gl_FrontFacing ? 1.0 : -1.0);
  float light = 0.12 + 0.68 * max(dot(n, normalize(vec3(-0.4, 0.5, 0.8))), 0.0) + 0.25 * max(dot(n, normalize(vec3(0.7, -0.1, 0.6))), 0.0);
  pixel = lift > 0.0 ? vec4(0.05, 0.06, 0.1, 0.45) : vec4(paint.rgb * pow(light, 1.0 / 2.2), paint.a);
}`;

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
  /** @param {WebGL2RenderingContext} gl @param {Rig} rig */
  constructor(gl, rig) {
    this.gl = gl;
    this.rig = rig;
    this.program = linkProgram(gl);
    this.buffers = [3, 3, 1, 4].map((width, location) => {
      const buffer = gl.createBuffer();
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, width, width === 4 ? gl.UNSIGNED_BYTE : gl.FLOAT, width === 4, 0, 0);
      return buffer;
    });
    gl.bufferData(gl.ARRAY_BUFFER, rig.colours, gl.STATIC_DRAW);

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

  /** @param {Camera} camera @param {number} hottest the travel shown as red, or zero @param {boolean} withEdges */
  draw(camera, hottest, withEdges) {
    const { gl, rig } = this;
    const canvas = /** @type {HTMLCanvasElement} */ (gl.canvas);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    gl.viewport(0, 0, width, height);

    const uniform = (/** @type {string} */ name) => gl.getUniformLocation(this.program, name);
    const { right, up, toward } = camera.axes;
    const depth = 20 * camera.home.extent;
    gl.uniformMatrix3fv(uniform('axes'), false, [...right, ...up, ...toward]);
    gl.uniform3fv(uniform('centre'), camera.centre);
    gl.uniform3f(uniform('scale'), (2 * camera.pixelsPerMetre) / canvas.clientWidth, (2 * camera.pixelsPerMetre) / canvas.clientHeight, -1 / depth);
    gl.uniform1f(uniform('hottest'), hottest);
    gl.uniform1f(uniform('lift'), 0);

    const [all, opaque] = [rig.triangles.length, rig.data.opaqueCorners];
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.drawElements(gl.TRIANGLES, opaque, gl.UNSIGNED_INT, 0);
    gl.depthMask(false);
    gl.drawElements(gl.TRIANGLES, all - opaque, gl.UNSIGNED_INT, 4 * opaque);
    gl.uniform1f(uniform('lift'), camera.extent / 500);
    if (withEdges) gl.drawElements(gl.LINES, 2 * all, gl.UNSIGNED_INT, 4 * all);
  }
}

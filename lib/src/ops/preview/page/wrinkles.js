// Plays wrinkle maps as an engine would. docs/wrinkles.md gives the sum.

/**
 * @typedef {{ material: number, uvs: import('./rig.js').Run, maps: import('./rig.js').Run[], masks: import('./rig.js').Run[],
 *   regions: { map: number, drivers: [number, number][] }[] }} Wrinkles
 */

export const WRINKLE_SHADER = `
uniform bool hasWrinkles;
uniform mediump sampler2DArray wrinkleMaps, wrinkleMasks;
uniform mat3 amounts[6]; // For each image of masks: how much each of its channels shows of each map.
vec3 wrinkleSlope(vec2 uv, vec3 place, vec3 n) {
  vec3 shown = vec3(0);
  for (int i = 0; i < 6; i++) shown += amounts[i] * texture(wrinkleMasks, vec3(uv, i)).rgb;
  vec2 slope = vec2(0);
  for (int i = 0; i < 3; i++) {
    vec3 normal = texture(wrinkleMaps, vec3(uv, i)).rgb - 128.0 / 255.0;
    slope -= shown[i] * normal.xy / max(normal.z, 0.01);
  }
  vec2 across = dFdx(uv), up = dFdy(uv);
  float turn = sign(across.x * up.y - across.y * up.x);
  vec3 alongU = (dFdx(place) * up.y - dFdy(place) * across.y) * turn * 1e6;
  vec3 right = normalize(alongU - n * dot(alongU, n) + vec3(1e-12, 0, 0));
  bool isInTile = uv == clamp(uv, 0.0, 1.0);
  return isInTile ? right * slope.x + cross(n, right) * slope.y * (gl_FrontFacing ? -turn : turn) : vec3(0);
}`;

/** Binds the maps to texture unit 1 and the masks to 2. @param {WebGL2RenderingContext} gl @param {(ImageBitmap | null)[][]} stacks */
export function bindWrinkleImages(gl, stacks) {
  stacks.forEach((images, i) => {
    const side = images[0]?.width ?? 1;
    gl.activeTexture(gl.TEXTURE1 + i);
    gl.bindTexture(gl.TEXTURE_2D_ARRAY, gl.createTexture());
    gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1 + Math.floor(Math.log2(side)), gl.RGBA8, side, side, images.length || 1);
    images.forEach((image, layer) => image && gl.texSubImage3D(gl.TEXTURE_2D_ARRAY, 0, 0, 0, layer, side, side, 1, gl.RGBA, gl.UNSIGNED_BYTE, image));
    gl.generateMipmap(gl.TEXTURE_2D_ARRAY);
    gl.texParameteri(gl.TEXTURE_2D_ARRAY, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
  });
  gl.activeTexture(gl.TEXTURE0);
}

/** The shader's `amounts`. @param {Wrinkles} wrinkles @param {Float32Array} sliders */
export function wrinkleAmounts({ regions }, sliders) {
  const amounts = new Float32Array(6 * 9);
  regions.forEach(({ map, drivers }, r) => {
    amounts[3 * r + map] = Math.max(0, Math.min(1, drivers.reduce((sum, [shape, weight]) => sum + weight * sliders[shape], 0)));
  });
  return amounts;
}

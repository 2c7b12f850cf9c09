// Draws one file with three.js's own morph targets, and with sparseMorphs.
import * as THREE from 'three';
import { sparseMorphs } from '/integrations/web/index.js';
import { MeshoptDecoder } from '/node_modules/three/examples/jsm/libs/meshopt_decoder.module.js';
import { GLTFLoader } from '/node_modules/three/examples/jsm/loaders/GLTFLoader.js';
import { clone } from '/node_modules/three/examples/jsm/utils/SkeletonUtils.js';

const SIDE = 256;
const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).register(() => ({ name: 'no textures', loadTexture: async () => null }));
const meshesOf = (object) => object.getObjectsByProperty('isMesh', true);

function pose(rig, isOn) {
  for (const { morphTargetDictionary, morphTargetInfluences } of meshesOf(rig))
    for (const [name, t] of Object.entries(morphTargetDictionary ?? {})) morphTargetInfluences[t] = isOn(name) ? 0.9 : 0;
}

/** A renderer that counts the bytes of morph textures which it allocates. */
function countingRenderer() {
  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(SIDE, SIDE);
  renderer.shadowMap.enabled = true;
  const gl = renderer.getContext();
  const [allocate2D, allocate3D] = [gl.texStorage2D.bind(gl), gl.texStorage3D.bind(gl)];
  renderer.morphBytes = 0;
  gl.texStorage2D = (target, levels, format, width, height) => {
    // Those of one texel stand in for meshes without targets.
    if ([gl.R32UI, gl.R32F].includes(format) && width * height > 1) renderer.morphBytes += 4 * width * height;
    allocate2D(target, levels, format, width, height);
  };
  gl.texStorage3D = (target, levels, format, width, height, depth) => {
    if (format === gl.RGBA32F) renderer.morphBytes += 16 * width * height * depth;
    allocate3D(target, levels, format, width, height, depth);
  };
  return renderer;
}

/** Two clones in different poses, which share their materials with a ball, and throw shadows on a wall. */
function stage(rig, { left_eye: left, right_eye: right, mouth, forward }) {
  const [centre, ahead] = [new THREE.Vector3(...mouth), new THREE.Vector3(...forward)];
  const across = new THREE.Vector3(...left).sub(new THREE.Vector3(...right));
  const at = (x, z) => centre.clone().addScaledVector(across, x).addScaledVector(ahead, z * across.length());
  const twin = clone(rig);
  twin.position.addScaledVector(across, 3);
  const wall = new THREE.Mesh(new THREE.SphereGeometry(20 * across.length()), new THREE.MeshLambertMaterial());
  const ball = new THREE.Mesh(new THREE.SphereGeometry(across.length() / 2), meshesOf(rig)[0].material);
  wall.position.copy(at(0, -23));
  ball.position.copy(at(1.5, 2));
  const light = new THREE.DirectionalLight(0xffffff, 3);
  light.position.copy(at(8, 10));
  light.target.position.copy(centre);
  const reach = 6 * across.length();
  Object.assign(light.shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, near: reach / 10, far: 5 * reach });
  const scene = new THREE.Scene().add(rig, twin, wall, ball, light, light.target, new THREE.AmbientLight());
  for (const mesh of meshesOf(scene)) Object.assign(mesh, { castShadow: mesh !== wall, frustumCulled: false });
  light.castShadow = wall.receiveShadow = true;
  const camera = new THREE.PerspectiveCamera(40, 1, reach / 10, 10 * reach);
  camera.position.copy(at(0.5, 13));
  camera.lookAt(at(0.5, 0));
  return { scene, camera, twin, ray: new THREE.Raycaster(at(0.13, 10), ahead.clone().negate()) };
}

async function observe(url, landmarks, prepare) {
  const rig = prepare((await loader.loadAsync(url)).scene);
  const { scene, camera, twin, ray } = stage(rig, landmarks);
  const renderer = countingRenderer();
  const gl = renderer.getContext();
  const picture = () => {
    renderer.render(scene, camera);
    const pixels = new Uint8Array(4 * SIDE * SIDE);
    gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return pixels;
  };
  let callbacks = 0;
  for (const mesh of meshesOf(rig)) mesh.onBeforeRender = () => callbacks++;
  const pictures = [picture()];
  pose(rig, (name) => /jaw_?Open|Blink/i.test(name));
  pose(twin, (name) => /Smile|Puff|jaw_?Left/i.test(name));
  pictures.push(picture());
  scene.overrideMaterial = new THREE.MeshNormalMaterial();
  pictures.push(picture());
  const [hit] = ray.intersectObject(rig);
  const seen = { pictures, callbacks, hitM: hit.distance, hitNormal: hit.normal.normalize().toArray(), bytes: renderer.morphBytes, glError: gl.getError() };
  seen.maxTextureSize = renderer.capabilities.maxTextureSize;
  const textures = renderer.info.memory.textures;
  for (const mesh of meshesOf(rig)) mesh.geometry.dispose();
  seen.freed = textures - renderer.info.memory.textures;
  renderer.dispose();
  return seen;
}

const shareDiffering = (a, b) => a.filter((level, i) => Math.abs(level - b[i]) > 12).length / a.length;

window.compareSparse = async (url, landmarks) => {
  const [dense, sparse] = [await observe(url, landmarks, (rig) => rig), await observe(url, landmarks, sparseMorphs)];
  return {
    motion: shareDiffering(dense.pictures[0], dense.pictures[1]),
    error: Math.max(...dense.pictures.map((pixels, i) => shareDiffering(pixels, sparse.pictures[i]))),
    dense: { ...dense, pictures: null },
    sparse: { ...sparse, pictures: null },
  };
};

/** New meshes and materials around the same geometries, as React Three Fiber mounts a scene from its nodes. */
function remounted(rig) {
  for (const old of meshesOf(rig)) {
    const { geometry, skeleton, morphTargetDictionary, morphTargetInfluences } = old;
    const mesh = Object.assign(new (skeleton ? THREE.SkinnedMesh : THREE.Mesh)(), { geometry, morphTargetDictionary, morphTargetInfluences });
    mesh.material = new THREE.MeshStandardMaterial({ color: old.material.color });
    if (skeleton) mesh.bind(skeleton, old.bindMatrix);
    mesh.applyMatrix4(old.matrix);
    old.parent.add(mesh).remove(old);
  }
  return rig;
}

async function webGpuPictures(url, landmarks, prepare) {
  const { WebGPURenderer, RenderTarget } = await import('three/webgpu');
  const rig = prepare((await loader.loadAsync(url)).scene);
  const { scene, camera, twin } = stage(rig, landmarks);
  const renderer = await new WebGPURenderer().init();
  renderer.shadowMap.enabled = true;
  const target = new RenderTarget(SIDE, SIDE);
  renderer.setRenderTarget(target);
  const picture = async () => {
    // Shadows are drawn once a frame.
    await new Promise(window.requestAnimationFrame);
    renderer.render(scene, camera);
    return renderer.readRenderTargetPixelsAsync(target, 0, 0, SIDE, SIDE);
  };
  const pictures = [await picture()];
  pose(rig, (name) => /jaw_?Open|Blink/i.test(name));
  pose(twin, (name) => /Smile|Puff|jaw_?Left/i.test(name));
  pictures.push(await picture());
  const isDense = meshesOf(rig).some(({ geometry }) => geometry.morphAttributes.position);
  renderer.dispose();
  return { pictures, isDense };
}

const compared = (dense, sparse) => ({
  motion: shareDiffering(dense.pictures[0], dense.pictures[1]),
  error: Math.max(...dense.pictures.map((pixels, i) => shareDiffering(pixels, sparse.pictures[i]))),
  isDense: sparse.isDense,
});

window.compareRemounted = async (url, landmarks) =>
  compared(await observe(url, landmarks, remounted), await observe(url, landmarks, (rig) => remounted(sparseMorphs(rig))));

/** For the main entry, and then for the one that teaches the node materials. */
window.compareOnWebGpu = async (url, landmarks) => {
  const dense = await webGpuPictures(url, landmarks, (rig) => rig);
  const main = compared(dense, await webGpuPictures(url, landmarks, sparseMorphs));
  return [main, compared(dense, await webGpuPictures(url, landmarks, (await import('/integrations/web/webgpu.js')).sparseMorphs))];
};

/** The grey of a square's middle, before and after the last of its targets moves it away. */
window.lastOfManyTargets = (count) => {
  const geometry = new THREE.PlaneGeometry();
  geometry.morphAttributes.position = Array.from({ length: count }, (_, t) =>
    geometry.attributes.position.clone().applyMatrix4(new THREE.Matrix4().makeTranslation(t === count - 1 ? 1 : 0, 0, 0)));
  const mesh = sparseMorphs(new THREE.Mesh(geometry));
  const renderer = countingRenderer();
  const gl = renderer.getContext();
  return [0, 1].map((weight) => {
    mesh.morphTargetInfluences[count - 1] = weight;
    renderer.render(mesh, new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1));
    const pixel = new Uint8Array(4);
    gl.readPixels(SIDE / 2, SIDE / 2, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    return pixel[0];
  });
};

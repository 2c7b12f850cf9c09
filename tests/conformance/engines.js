// Loads files with the engines' own loaders, and poses them with the engines' own arithmetic.
import * as THREE from 'three';
import { registerPredictiveTargets } from '/integrations/web/babylon-plugin.js';
import { predictiveTargets } from '/integrations/web/index.js';
import { MeshoptDecoder } from '/node_modules/three/examples/jsm/libs/meshopt_decoder.module.js';
import { DRACOLoader } from '/node_modules/three/examples/jsm/loaders/DRACOLoader.js';
import { GLTFLoader } from '/node_modules/three/examples/jsm/loaders/GLTFLoader.js';

const { BABYLON } = window;
const DRACO = `${location.origin}/node_modules/three/examples/jsm/libs/draco/gltf/`;

const threeLoader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).setDRACOLoader(new DRACOLoader().setDecoderPath(DRACO));
threeLoader.register(predictiveTargets());
registerPredictiveTargets(BABYLON.GLTF2.registerGLTFExtension);

// Babylon would fetch its decoders from its makers' site.
window.MeshoptDecoder = MeshoptDecoder;
BABYLON.MeshoptCompression.Configuration = { decoder: { url: 'data:text/javascript,' } };
BABYLON.DracoDecoder.DefaultConfiguration = {
  wasmUrl: `${DRACO}draco_wasm_wrapper.js`,
  wasmBinaryUrl: `${DRACO}draco_decoder.wasm`,
  numWorkers: 0,
};

function threeMeshes(scene) {
  const meshes = [];
  scene.traverse((object) => object.isMesh && meshes.push(object));
  return meshes;
}

function threePoints(scene) {
  scene.updateMatrixWorld(true);
  const point = new THREE.Vector3();
  return threeMeshes(scene).flatMap((mesh) =>
    Array.from({ length: mesh.geometry.attributes.position.count }, (_, v) =>
      mesh.getVertexPosition(v, point).applyMatrix4(mesh.matrixWorld).toArray()));
}

/** Each gives the rig's shape names, and its world-space points with one shape at weight 1. */
const loaders = {
  async three(url) {
    const { scene } = await threeLoader.loadAsync(url);
    const meshes = threeMeshes(scene).filter((mesh) => mesh.morphTargetDictionary);
    return {
      names: meshes.flatMap((mesh) => Object.keys(mesh.morphTargetDictionary)),
      pointsUnder(name) {
        for (const mesh of meshes) {
          mesh.morphTargetInfluences.fill(0);
          if (name in mesh.morphTargetDictionary) mesh.morphTargetInfluences[mesh.morphTargetDictionary[name]] = 1;
        }
        return threePoints(scene);
      },
    };
  },

  async babylon(url) {
    const scene = new BABYLON.Scene(new BABYLON.NullEngine());
    await BABYLON.AppendSceneAsync(url, scene, { pluginOptions: { gltf: { skipMaterials: true } } });
    const meshes = scene.meshes.filter((mesh) => mesh.getTotalVertices() > 0);
    const targets = meshes.flatMap(({ morphTargetManager: manager }) =>
      Array.from({ length: manager?.numTargets ?? 0 }, (_, t) => manager.getTarget(t)));
    for (const node of [...scene.transformNodes, ...meshes]) node.computeWorldMatrix(true);
    for (const skeleton of scene.skeletons) skeleton.prepare(true);
    return {
      names: targets.map((target) => target.name),
      pointsUnder(name) {
        for (const target of targets) target.influence = Number(target.name === name);
        return meshes.flatMap((mesh) => {
          const xyz = mesh.getPositionData(true, true);
          return Array.from({ length: xyz.length / 3 }, (_, v) =>
            BABYLON.Vector3.TransformCoordinates(BABYLON.Vector3.FromArray(xyz, 3 * v), mesh.getWorldMatrix()).asArray());
        });
      },
    };
  },
};

/** The farthest that a point of `from` is from all of `to`, up to 1 mm. */
function farthestMm(from, to) {
  const REACH = 0.001;
  const sorted = to.toSorted((a, b) => a[1] - b[1]);
  let start = 0;
  return 1000 * from.toSorted((a, b) => a[1] - b[1]).reduce((worst, p) => {
    while (start < sorted.length && sorted[start][1] < p[1] - REACH) start++;
    let least = REACH ** 2;
    for (let i = start; i < sorted.length && sorted[i][1] <= p[1] + REACH; i++) {
      const q = sorted[i];
      least = Math.min(least, (p[0] - q[0]) ** 2 + (p[1] - q[1]) ** 2 + (p[2] - q[2]) ** 2);
    }
    return Math.max(worst, Math.sqrt(least));
  }, 0);
}

/** The second file's shape names, and its worst distance from the first at rest and under `shapes`. */
window.compare = async (engine, plainUrl, url, shapes) => {
  const [plain, other] = [await loaders[engine](plainUrl), await loaders[engine](url)];
  const distances = ['', ...shapes].map((name) => farthestMm(other.pointsUnder(name), plain.pointsUnder(name)));
  const travelMm = farthestMm(other.pointsUnder(shapes[0]), plain.pointsUnder(''));
  return { names: [...new Set(other.names)], mm: Math.max(...distances), travelMm };
};

/** The bytes of the array textures that three.js allocates to draw the file. */
window.morphTextureBytes = async (url, maxTextureSize) => {
  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(8, 8);
  renderer.capabilities.maxTextureSize = maxTextureSize;
  const gl = renderer.getContext();
  const allocate = gl.texStorage3D.bind(gl);
  let bytes = 0;
  gl.texStorage3D = (target, levels, format, width, height, depth) => {
    if (format === gl.RGBA32F) bytes += 16 * width * height * depth;
    allocate(target, levels, format, width, height, depth);
  };
  const scene = new THREE.Scene().add((await threeLoader.loadAsync(url)).scene);
  scene.overrideMaterial = new THREE.MeshBasicMaterial();
  for (const mesh of threeMeshes(scene)) mesh.frustumCulled = false;
  renderer.render(scene, new THREE.PerspectiveCamera());
  renderer.dispose();
  return bytes;
};

/** A file in three.js's own animation mixer. `points` are its world-space points after `seconds` more. */
async function inMixer(url) {
  const { scene, animations } = await threeLoader.loadAsync(url);
  const mixer = new THREE.AnimationMixer(scene);
  const points = (seconds) => {
    mixer.update(seconds);
    return threePoints(scene);
  };
  return { mixer, points, clip: (name) => THREE.AnimationClip.findByName(animations, name) };
}

const worstMm = (a, b) => 1000 * a.reduce((worst, p, v) => Math.max(worst, Math.hypot(...p.map((x, k) => x - b[v][k]))), 0);

/** How far apart two forms of one rig get while both play a clip, and how far the first travels. */
window.compareClips = async (urls, name, frames) => {
  const rigs = await Promise.all(urls.map(inMixer));
  const rest = rigs[0].points(0);
  for (const { mixer, clip } of rigs) mixer.clipAction(clip(name)).play();
  const result = { mm: 0, travelMm: 0 };
  for (let frame = 1; frame < frames; frame++) {
    const [wanted, got] = rigs.map(({ points, clip }) => points(clip(name).duration / frames));
    result.mm = Math.max(result.mm, worstMm(wanted, got));
    result.travelMm = Math.max(result.travelMm, worstMm(wanted, rest));
  }
  return result;
};

/** How far a rig's pose clips, as additive layers at these weights, are from another clip's start. */
window.compareLayers = async (url, weights, name) => {
  const [layered, baked] = [await inMixer(url), await inMixer(url)];
  for (const [shape, weight] of Object.entries(weights)) {
    const action = layered.mixer.clipAction(THREE.AnimationUtils.makeClipAdditive(layered.clip(shape))).play();
    Object.assign(action, { paused: true, time: 1, weight });
  }
  const rest = baked.points(0);
  baked.mixer.clipAction(baked.clip(name)).play();
  return { mm: worstMm(layered.points(0), baked.points(0)), travelMm: worstMm(rest, baked.points(0)) };
};

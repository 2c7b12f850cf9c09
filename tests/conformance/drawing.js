// Draws files with engines that pose on the GPU, so that only a picture shows what they loaded.
import { MeshoptDecoder } from '/node_modules/three/examples/jsm/libs/meshopt_decoder.module.js';

const { pc } = window;
const SIDE = 200;
const FIELD_DEG = 30;
const EYE = [0, 0, 0.55];

const newCanvas = () => document.body.appendChild(Object.assign(document.createElement('canvas'), { width: SIDE, height: SIDE }));
const pause = () => new Promise((done) => setTimeout(done, 100));

function pixelsOf(canvas) {
  const context = new OffscreenCanvas(SIDE, SIDE).getContext('2d');
  context.drawImage(canvas, 0, 0);
  return context.getImageData(0, 0, SIDE, SIDE).data;
}

/** three.js's WebGPURenderer, on WebGPU itself or on its WebGL 2 backend. */
async function drawWithThree(url, centre, forceWebGL) {
  const THREE = await import('three/webgpu');
  const { GLTFLoader } = await import('three/addons/loaders/GLTFLoader.js');
  const renderer = new THREE.WebGPURenderer({ canvas: newCanvas(), forceWebGL });
  await renderer.init();
  if (!forceWebGL && !renderer.backend.isWebGPUBackend) throw new Error('no WebGPU');
  const { scene, animations } = await new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).loadAsync(url);
  // One material, so that only their geometry tells the meshes apart.
  const material = new THREE.MeshNormalMaterial();
  scene.traverse((object) => object.isMesh && Object.assign(object, { material }));
  const mixer = new THREE.AnimationMixer(scene);
  mixer.clipAction(animations[0]).play();
  const camera = new THREE.PerspectiveCamera(FIELD_DEG, 1, 0.1, 5);
  camera.position.fromArray(centre.map((x, k) => x + EYE[k]));
  // A width of 256 needs no padding between the rows that are read back.
  const target = new THREE.RenderTarget(256, 256);
  renderer.setRenderTarget(target);
  return async (seconds) => {
    mixer.setTime(seconds);
    // Joints are updated once a frame.
    await pause();
    renderer.render(scene, camera);
    return renderer.readRenderTargetPixelsAsync(target, 0, 0, target.width, target.height);
  };
}

/** Each loads a file and returns a function that draws its first clip at a time. */
const engines = {
  'three on WebGPU': (url, centre) => drawWithThree(url, centre, false),
  'three on WebGL 2': (url, centre) => drawWithThree(url, centre, true),

  async filament(url, centre) {
    await new Promise((done) => window.Filament[window.Filament.isReady ? 'fetch' : 'init']([url], done));
    // Starting up replaces the global.
    const { Filament } = window;
    const canvas = newCanvas();
    const engine = Filament.Engine.create(canvas, { preserveDrawingBuffer: true });
    const entity = () => Filament.EntityManager.get().create();
    const light = entity();
    Filament.LightManager.Builder(Filament.LightManager$Type.SUN).direction([0, -0.4, -1]).intensity(80000).build(engine, light);
    const asset = engine.createAssetLoader().createAsset(url);
    await new Promise((done) => asset.loadResources(done));
    const scene = engine.createScene();
    scene.addEntities([light, ...asset.getEntities()]);
    const camera = engine.createCamera(entity());
    camera.setProjectionFov(FIELD_DEG, 1, 0.1, 5, Filament.Camera$Fov.VERTICAL);
    camera.lookAt(centre.map((x, k) => x + EYE[k]), centre, [0, 1, 0]);
    const view = engine.createView();
    view.setScene(scene);
    view.setCamera(camera);
    view.setViewport([0, 0, SIDE, SIDE]);
    view.setPostProcessingEnabled(false);
    const [renderer, swapChain] = [engine.createRenderer(), engine.createSwapChain()];
    renderer.setClearOptions({ clearColor: [0, 0, 0, 1], clear: true });
    return async (seconds) => {
      const animator = asset.getInstance().getAnimator();
      animator.applyAnimation(0, seconds);
      animator.updateBoneMatrices();
      // Filament skips frames while the GPU is behind.
      for (let frame = 0; frame < 5; frame++) {
        renderer.render(swapChain, view);
        await pause();
      }
      return pixelsOf(canvas);
    };
  },

  async playcanvas(url, centre) {
    const canvas = newCanvas();
    const app = new pc.Application(canvas, { graphicsDeviceOptions: { preserveDrawingBuffer: true, antialias: false } });
    await MeshoptDecoder.ready;
    const decode = (view, buffers, done) => {
      const packed = view.extensions?.EXT_meshopt_compression;
      if (!packed) return done(null, null);
      Promise.resolve(buffers[packed.buffer]).then((buffer) => {
        const { byteOffset = 0, byteLength, count, byteStride, mode, filter } = packed;
        const bytes = new Uint8Array(count * byteStride);
        MeshoptDecoder.decodeGltfBuffer(bytes, count, byteStride, buffer.subarray(byteOffset, byteOffset + byteLength), mode, filter);
        done(null, bytes);
      });
    };
    const asset = new pc.Asset('rig', 'container', { url }, null, { bufferView: { processAsync: decode } });
    await new Promise((done, fail) => {
      asset.on('load', done).on('error', fail);
      app.assets.add(asset);
      app.assets.load(asset);
    });
    const rig = asset.resource.instantiateRenderEntity();
    const [camera, light] = [new pc.Entity(), new pc.Entity()];
    camera.addComponent('camera', { fov: FIELD_DEG, clearColor: pc.Color.BLACK });
    camera.setPosition(...centre.map((x, k) => x + EYE[k]));
    light.addComponent('light');
    light.setEulerAngles(70, 0, 0);
    for (const child of [rig, camera, light]) app.root.addChild(child);
    rig.addComponent('anim').assignAnimation('take', asset.resource.animations[0].resource);
    return async (seconds) => {
      rig.anim.update(0);
      rig.anim.baseLayer.activeStateCurrentTime = seconds;
      rig.anim.update(0);
      for (let frame = 0; frame < 3; frame++) {
        app.render();
        await pause();
      }
      return pixelsOf(canvas);
    };
  },
};

const shareDiffering = (a, b) => a.filter((level, i) => Math.abs(level - b[i]) > 30).length / a.length;

/** Shares of the picture: what the clip changes in the first file, and how the second differs at each end. */
window.comparePictures = async (engine, urls, centre) => {
  const pictures = [];
  for (const url of urls) {
    const draw = await engines[engine](url, centre);
    pictures.push([await draw(0), await draw(0.99)]);
  }
  const [wanted, got] = pictures;
  return { motion: shareDiffering(...wanted), errors: [0, 1].map((k) => shareDiffering(wanted[k], got[k])) };
};

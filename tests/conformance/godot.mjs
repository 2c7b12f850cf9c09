// Run by scripts/check-release, since Godot 4 is a large download.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { folder, inRepository, make, morphkit } from './support.mjs';

const DESCRIBE = `extends SceneTree
func _initialize():
	var facts = []
	for file in ["small.glb", "plain.glb", "take.fbx"]:
		var scene = load("res://" + file).instantiate()
		var found = {"bytes": 0, "shapes": 0, "seconds": 0}
		for part in scene.find_children("*", "MeshInstance3D", true, false):
			found.shapes = max(found.shapes, part.mesh.get_blend_shape_count())
			for surface in part.mesh.get_surface_count():
				found.bytes += RenderingServer.mesh_get_surface(part.mesh.get_rid(), surface).get("blend_shape_data", []).size()
		for player in scene.find_children("*", "AnimationPlayer", true, false):
			if player.has_animation("jaw"): found.seconds = player.get_animation("jaw").length
		facts.append(found)
		scene.free()
	print("FACTS", JSON.stringify(facts))
	quit()
`;

function godot(...args) {
  const run = spawnSync(inRepository('scripts/newer'), ['godot', '--headless', '--path', folder, ...args], { encoding: 'utf8' });
  assert.equal(run.status, 0, run.stderr);
  return run;
}

test('Godot imports GLB and FBX without an error, in the memory that audit says', () => {
  const sample = inRepository('samples/head.glb');
  writeFileSync(join(folder, 'project.godot'), 'config_version=5\n[filesystem]\nimport/blender/enabled=false\n');
  writeFileSync(join(folder, 'describe.gd'), DESCRIBE);
  writeFileSync(join(folder, 'jaw.txt'), 'time,jawOpen\n0,0\n1,1\n');
  const small = make('small.glb', 'compress', sample, '--engine', 'godot', '--effort', 'fast');
  make('plain.glb', 'convert', sample, '--engine', 'godot');
  make('take.fbx', 'animate', sample, join(folder, 'jaw.txt'));
  assert.doesNotMatch(godot('--import').stderr, /^ERROR: .*(sparse|accessor|buffer)/im);
  const facts = JSON.parse(/FACTS(.*)/.exec(godot('-s', 'describe.gd').stdout)[1]);
  assert.deepEqual(facts.map(({ shapes }) => shapes), [52, 52, 52]);
  assert.equal(facts[0].bytes, morphkit('audit', small, '--quick').gpu_bytes.godot);
  assert.ok(Math.abs(facts[2].seconds - 1) < 0.05, `${facts[2].seconds} s`);
});

"""Run by Blender: imports the file named after "--", and fails unless jawOpen moves the head."""

import sys

import bpy
import numpy

# Blender 3.4's importer uses a name that NumPy 1.24 removed.
numpy.__dict__.setdefault("bool", bool)
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=sys.argv[-1])
keys = max(
    (mesh.shape_keys.key_blocks for mesh in bpy.data.meshes if mesh.shape_keys), key=len
)
travel_m = max(
    (opened.co - rest.co).length
    for opened, rest in zip(keys["jawOpen"].data, keys[0].data)
)
print(f"{len(keys) - 1} shapes; jawOpen travels {1000 * travel_m:.1f} mm")
assert len(keys) == 53
assert 0.02 < travel_m < 0.06

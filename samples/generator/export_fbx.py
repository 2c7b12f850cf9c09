"""Exports a GLB as binary FBX. Usage: blender --background --python export_fbx.py -- IN.glb OUT.fbx"""

import sys
from pathlib import Path

import bpy
import numpy


def export(source: Path, destination: Path) -> None:
    # The importer of Blender 3.4 uses an alias that NumPy 1.24 has dropped.
    vars(numpy).setdefault("bool", bool)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(source))
    # Applying modifiers would drop the shape keys.
    bpy.ops.export_scene.fbx(
        filepath=str(destination),
        use_mesh_modifiers=False,
        add_leaf_bones=False,
        bake_anim=False,
    )


if __name__ == "__main__":
    export(Path(sys.argv[-2]), Path(sys.argv[-1]))

"""The selected character, and how it reaches morphkit."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy
from bpy.types import Context, Object, ShapeKey
from mathutils import Matrix, Vector

from .command import MorphkitError, Report, run

CONTROLS_MARK = "morphkit_controls"


@contextmanager
def _set_for_now(owner: object, name: str, value: object) -> Iterator[None]:
    before = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, before)


def _root_of(member: Object) -> Object:
    return _root_of(member.parent) if member.parent else member


class Character:
    """The visible meshes of each hierarchy that has a selected object."""

    def __init__(self, context: Context) -> None:
        roots = {_root_of(each) for each in context.selected_objects}
        for root in list(roots):
            # Controls stand for the meshes that they drive.
            driven = root.get(CONTROLS_MARK, {}).values()
            roots |= {_root_of(mesh) for mesh in driven if mesh}
        members = [
            each for each in context.view_layer.objects if _root_of(each) in roots
        ]
        self.context = context
        self.meshes: list[Object] = [
            each
            for each in members
            if each.type == "MESH" and each.visible_get() and each.data.polygons
        ]
        if not self.meshes:
            raise MorphkitError("Select the character first")
        self.skeletons: set[Object] = {mesh.find_armature() for mesh in self.meshes}
        self.skeletons.discard(None)
        units = context.scene.unit_settings
        metres = 1 if units.system == "NONE" else units.scale_length
        # morphkit works in metres, with +Y up.
        self.scene_from_morphkit: Matrix = Matrix(
            ((1, 0, 0), (0, 0, -1), (0, 1, 0))
        ) * (1 / metres)

    def place(self, point: Sequence[float]) -> Vector:
        return self.scene_from_morphkit @ Vector(point)

    def controls(self) -> Object | None:
        for each in self.context.scene.objects:
            if any(
                mesh in self.meshes for mesh in each.get(CONTROLS_MARK, {}).values()
            ):
                return each
        return None

    def keys_named(self, names: Sequence[str]) -> list[ShapeKey]:
        """Those of every mesh. morphkit drops the deformer's prefix of an FBX name."""
        return [
            key
            for mesh in self.meshes
            if mesh.data.shape_keys
            for key in mesh.data.shape_keys.key_blocks[1:]
            if key.name in names or key.name.partition(".")[2] in names
        ]

    @contextmanager
    def at_rest(self) -> Iterator[None]:
        with ExitStack() as restore:
            restore.callback(self.context.view_layer.update)
            for skeleton in self.skeletons:
                restore.enter_context(
                    _set_for_now(skeleton.data, "pose_position", "REST")
                )
            self.context.view_layer.update()
            yield

    @contextmanager
    def exported(self) -> Iterator[Path]:
        """As FBX, which keeps each mesh's own points in their order."""
        selected: Any = [*self.meshes, *self.skeletons]
        with TemporaryDirectory() as folder:
            path = Path(folder, "character.fbx")
            with self.at_rest(), self.context.temp_override(selected_objects=selected):
                bpy.ops.export_scene.fbx(
                    filepath=str(path),
                    use_selection=True,
                    use_mesh_modifiers=False,
                    add_leaf_bones=False,
                    bake_anim=False,
                    path_mode="COPY",
                    embed_textures=True,
                )
            try:
                yield path
            except MorphkitError as error:
                raise MorphkitError(str(error).replace(f"{path}: ", "")) from error

    def validate(self) -> Report:
        # A shape key's value is a pose here, and no fault of the rig.
        with self.exported() as path:
            return run("validate", path, "--ignore", "rig/default-weights")

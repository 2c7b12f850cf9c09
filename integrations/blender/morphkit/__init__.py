"""Validates, rigs and animates the selected character with the morphkit command."""

from .interface import register, unregister

# For Blender before 4.2, which reads no manifest.
bl_info = {
    "name": "morphkit",
    "description": "Validate a face rig, add the 52 ARKit shapes, and build controls",
    "version": (0, 3, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > morphkit",
    "category": "Rigging",
}

__all__ = ["register", "unregister"]

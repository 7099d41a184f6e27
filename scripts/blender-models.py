"""Has Blender write an awkward scene as glTF, FBX and OBJ, with where it puts the vertices: blender-models.py FOLDER

With --large it writes a model of a million triangles with 4K textures instead.
Run it with a Python that has `bpy`. docs/models.md says how the files are then checked.
"""

import json
import sys
from pathlib import Path
from typing import Any

import bpy  # type: ignore[import-not-found]

FRAMES_A_SECOND = 24
LAST_FRAME = 24


def image(folder: Path, name: str, color: list[float]) -> Any:
    made = bpy.data.images.new(name, 4, 4, alpha=False)
    made.pixels = color * 16
    made.filepath_raw = str(folder / f"{name}.png")
    made.save()
    return made


def material(name: str, values: dict[str, Any]) -> Any:
    made = bpy.data.materials.new(name)
    tree = made.node_tree
    for key, value in values.items():
        socket = tree.nodes["Principled BSDF"].inputs[key]
        if isinstance(value, bpy.types.Image):
            node = tree.nodes.new("ShaderNodeTexImage")
            node.image = value
            tree.links.new(node.outputs["Color"], socket)
        else:
            socket.default_value = value
    return made


def key(owner: Any, name: str, values: list[Any]) -> None:
    for index, value in enumerate(values):
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=index * LAST_FRAME // (len(values) - 1))


def add_limb() -> Any:
    """A skinned tube with a shape key, on a rig that is turned, moved and scaled."""
    bpy.ops.object.armature_add()
    rig = bpy.context.object
    bpy.ops.object.mode_set(mode="EDIT")
    upper = rig.data.edit_bones.new("Upper")
    upper.head, upper.tail, upper.parent = (0, 0, 1), (0.2, 0, 2), rig.data.edit_bones[0]
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.mesh.primitive_uv_sphere_add(segments=12, ring_count=8, radius=0.9, location=(0, 0, 1))
    limb = bpy.context.object
    limb.data.shade_smooth()
    groups = [limb.vertex_groups.new(name=bone.name) for bone in rig.data.bones]
    limb.shape_key_add(name="Basis")
    bulge = limb.shape_key_add(name="Bulge")
    for vertex in limb.data.vertices:
        share = vertex.co.z / 2 + 0.5
        groups[0].add([vertex.index], 1 - share, "REPLACE")
        groups[1].add([vertex.index], share, "REPLACE")
        bulge.data[vertex.index].co.x *= 1 + share
    limb.parent = rig
    limb.modifiers.new("Rig", "ARMATURE").object = rig
    rig.location, rig.rotation_euler, rig.scale = (1, 2, 0.5), (0.3, 0, 1), (0.5, 0.5, 0.5)
    rig.pose.bones["Upper"].rotation_mode = "XYZ"
    key(rig.pose.bones["Upper"], "rotation_euler", [(0, 0, 0), (1.2, 0.5, 0), (0, -2, 1)])
    key(rig.pose.bones[0], "location", [(0, 0, 0), (0.5, 0.2, 0)])
    key(bulge, "value", [0, 1, 0.25])
    return limb


def add_heads() -> Any:
    """A head whose UVs are mirrored, and a mirrored copy under a parent that squashes it and moves."""
    bpy.ops.mesh.primitive_monkey_add(location=(-3, 0, 0))
    head = bpy.context.object
    head.data.shade_smooth()
    for loop in head.data.loops:
        place = head.data.vertices[loop.vertex_index].co
        head.data.uv_layers[0].data[loop.index].uv = (abs(place.x) + place.y * 0.3, place.z + place.y * 0.2)
    head.modifiers.new("Triangles", "TRIANGULATE")
    bpy.ops.object.modifier_apply(modifier="Triangles")
    bpy.ops.object.empty_add(location=(0, -3, 0))
    parent = bpy.context.object
    parent.scale = (1, 2, 0.5)
    key(parent, "rotation_euler", [(0, 0, 0), (0, 1, 3)])
    copy = head.copy()
    bpy.context.collection.objects.link(copy)
    copy.parent, copy.scale, copy.rotation_euler = parent, (-1, 1, 1), (0.5, 0.5, 0)
    return head


def y_up(vector: Any) -> list[float]:
    return [vector.x, vector.z, -vector.y]


def points_at(frame: int) -> list[list[float]]:
    bpy.context.scene.frame_set(frame)
    evaluated = bpy.context.evaluated_depsgraph_get()
    shown = [each.evaluated_get(evaluated) for each in bpy.context.visible_objects if each.type == "MESH"]
    return [y_up(each.matrix_world @ vertex.co) for each in shown for vertex in each.data.vertices]


def corners_of(head: Any) -> list[dict[str, Any]]:
    mesh = head.data
    mesh.calc_tangents()
    uvs = mesh.uv_layers[0].data
    return [
        {
            "position": y_up(head.matrix_world @ mesh.vertices[loop.vertex_index].co),
            "uv": [uvs[loop.index].uv.x, 1 - uvs[loop.index].uv.y],
            "normal": y_up(loop.normal),
            "tangent": [*y_up(loop.tangent), loop.bitangent_sign],
        }
        for loop in mesh.loops
    ]


def write_large(folder: Path) -> None:
    bpy.ops.mesh.primitive_torus_add(major_segments=250, minor_segments=125)
    torus = bpy.context.object
    torus.modifiers.new("Finer", "SUBSURF").levels = 2
    bpy.ops.object.modifier_apply(modifier="Finer")
    torus.data.shade_smooth()
    maps = {}
    for name in ["Base Color", "Roughness", "Emission Color"]:
        maps[name] = bpy.data.images.new(name, 4096, 4096, alpha=False)
        maps[name].generated_type = "COLOR_GRID"
        maps[name].filepath_raw = str(folder / f"{name}.png")
        maps[name].save()
    torus.data.materials.append(material("Large", {**maps, "Emission Strength": 0.2}))
    bpy.ops.export_scene.gltf(filepath=str(folder / "large.glb"))
    bpy.ops.export_scene.fbx(filepath=str(folder / "large.fbx"), path_mode="COPY", embed_textures=True)


def write_awkward(folder: Path) -> None:
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end, scene.render.fps = 0, LAST_FRAME, FRAMES_A_SECOND
    limb, head = add_limb(), add_heads()
    plain = {"Base Color": (0.8, 0.3, 0.1, 1), "Metallic": 0.75, "Roughness": 0.25, "Alpha": 0.5}
    limb.data.materials.append(material("Plain", {**plain, "Emission Color": (1, 0.5, 0, 1), "Emission Strength": 2}))
    maps = {name: image(folder, name, [0.2, 0.2, 0.2, 1]) for name in ["Base Color", "Roughness", "Metallic"]}
    head.data.materials.append(material("Painted", maps))

    poses = [{"time": frame / FRAMES_A_SECOND, "points": points_at(frame)} for frame in [0, 5, 12, 23]]
    scene.frame_set(0)
    expected = {"poses": poses, "corners": corners_of(head)}
    (folder / "expected.json").write_text(json.dumps(expected))

    whole = {"export_animation_mode": "ACTIVE_ACTIONS", "export_tangents": False}
    bpy.ops.export_scene.gltf(filepath=str(folder / "binary.glb"), **whole)
    bpy.ops.export_scene.gltf(filepath=str(folder / "apart.gltf"), export_format="GLTF_SEPARATE", **whole)
    bpy.ops.export_scene.gltf(filepath=str(folder / "draco.glb"), export_draco_mesh_compression_enable=True, **whole)
    take = {"bake_anim_use_all_actions": False, "bake_anim_use_nla_strips": False, "bake_anim_simplify_factor": 0}
    bpy.ops.export_scene.fbx(filepath=str(folder / "embedded.fbx"), path_mode="COPY", embed_textures=True, **take)
    turned = {"axis_up": "Z", "axis_forward": "Y", "apply_scale_options": "FBX_SCALE_ALL"}
    bpy.ops.export_scene.fbx(filepath=str(folder / "z_up.fbx"), **turned, **take)
    scene.frame_set(0)
    bpy.ops.wm.obj_export(filepath=str(folder / "phong.obj"))
    bpy.ops.wm.obj_export(filepath=str(folder / "pbr.obj"), export_pbr_extensions=True)


def main() -> None:
    folder = Path(sys.argv[1]).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    write = write_large if "--large" in sys.argv else write_awkward
    write(folder)


if __name__ == "__main__":
    main()

"""Stands in for an animator: writes stick figures as glTF models, each with its clip file, beside this script."""
import base64
import json
import math
import struct
from pathlib import Path
from typing import NamedTuple

Keys = list[tuple[float, tuple[float, ...]]]
ROOT, BODY, ARM = 0, 1, 2
MELEE = '{stretch: [0, 2], slide: 0.3, speed: 2}'


class Clip(NamedTuple):
    length: float
    hit: float = 0
    reach: float = 0  # a clip with a reach is a blow, which travels only until it hits
    travel: float = 0
    radius: float = 0.4
    warp: str = ''
    takeoff: float = 0
    height: float = 0


# Each has its height, its speed and its clips.
RIGS = {
    'goblin': (1.2, 4, {
        'Swing': Clip(0.8, 0.35, 1.25, 0.25), 'Smash': Clip(1.4, 0.9, 1.25, 1), 'Block': Clip(0.5, 0.15),
        'Roll': Clip(0.7, 0.1, travel=2), 'Cast': Clip(1.5, 1), 'Breathe': Clip(2)}),
    'elf': (1.8, 5, {
        'Swing': Clip(0.7, 0.3, 1.75), 'Loose': Clip(1.1, 0.8), 'Roll': Clip(0.6, 0.1, travel=3),
        'Cast': Clip(1.2, 0.8), 'Breathe': Clip(2)}),
    'ogre': (2.4, 2.5, {
        'Swing': Clip(1.2, 0.6, 2.5, 0, 0.6), 'Smash': Clip(2, 1.3, 2.5, 1.5, 0.6), 'Jab': Clip(0.5, 0.25, 2, 0.5, 0.6),
        'Cross': Clip(0.6, 0.3, 2, 0, 0.6), 'Uppercut': Clip(1.1, 0.5, 2, 0, 0.6), 'Block': Clip(0.8, 0.3),
        'Roar': Clip(1.8), 'Breathe': Clip(3)}),
    'troll': (3, 3, {
        'Swing': Clip(1.3, 0.7, 2.6, 0.5, 0.6, MELEE), 'Smash': Clip(2.2, 1.4, 3.2, 0.6, 1.8, MELEE),
        'Roar': Clip(1.8), 'Cast': Clip(2, 1.4), 'Breathe': Clip(2),
        'Leap': Clip(2.4, 1.5, 3, 6, 1.5, '{stretch: [0.4, 2], slide: 0, speed: 1.5}', takeoff=0.7, height=2)}),
    'knight': (1.8, 4.5, {
        'Swing': Clip(0.9, 0.4, 1.7, 0.3, warp=MELEE), 'Block': Clip(0.6, 0.15), 'Roll': Clip(0.8, 0.1, travel=3),
        'Roar': Clip(1), 'Breathe': Clip(2)}),
    'ranger': (1.8, 4.5, {
        'Swing': Clip(0.8, 0.35, 1.4, warp=MELEE), 'Loose': Clip(1.3, 0.9), 'Cast': Clip(1.4, 1),
        'Roll': Clip(0.8, 0.1, travel=3), 'Breathe': Clip(2)}),
    'imp': (1, 5, {'Swing': Clip(0.8, 0.4, 1.1, 0.3, warp=MELEE), 'Breathe': Clip(2)}),
}


def pitch(degrees: float) -> tuple[float, ...]:
    return round(math.sin(math.radians(degrees / 2)), 6), 0, 0, round(math.cos(math.radians(degrees / 2)), 6)


def channels(clip: Clip) -> list[tuple[int, str, Keys]]:
    """The root travels. The body crouches, and the arm rises, comes down level for the hit, and hangs again."""
    peak = clip.hit or clip.length / 2
    arrival = clip.hit if clip.reach else clip.length
    parts = [step / 8 for step in range(9)] if clip.height else [0, 1]
    path: Keys = [(clip.takeoff + (arrival - clip.takeoff) * part,
                   (0, 4 * clip.height * part * (1 - part), clip.travel * part)) for part in parts]
    crouch: Keys = [(0, (1, 1, 1)), (clip.takeoff or peak / 2, (1, 0.8, 1)), (peak, (1, 1, 1))]
    swing: Keys = [(0, pitch(60)), (peak / 2, pitch(-60)), (peak, pitch(0)), (clip.length, pitch(60))]
    extent: Keys = [(0, (1, 1, 0.5)), (peak, (1, 1, clip.reach - clip.radius)), (clip.length, (1, 1, 0.5))]
    return ([(BODY, 'scale', crouch), (ARM, 'rotation', swing)] + [(ROOT, 'translation', path)] * (clip.travel > 0)
            + [(ARM, 'scale', extent)] * (clip.reach > 0))


def model(height: float, clips: dict[str, Clip]) -> str:
    data = bytearray()
    accessors: list[object] = []
    views: list[object] = []

    def accessor(rows: list[tuple[float, ...]]) -> int:
        columns = [[round(number, 6) for number in column] for column in zip(*rows)]
        views.append({'buffer': 0, 'byteOffset': len(data), 'byteLength': 4 * len(rows) * len(columns)})
        accessors.append({'bufferView': len(accessors), 'componentType': 5126, 'count': len(rows),
                          'type': f'VEC{len(columns)}'.replace('VEC1', 'SCALAR'),
                          'min': [min(column) for column in columns], 'max': [max(column) for column in columns]})
        for row in zip(*columns):
            data.extend(struct.pack(f'<{len(row)}f', *row))
        return len(accessors) - 1

    waist = (0, height / 2, 0)
    sticks: list[list[tuple[float, ...]]] = [
        [(-0.2, 0, 0), waist, (0.2, 0, 0), waist, waist, (0, height, 0)], [(0, 0, 0), (0, 0, 1)]]
    meshes: list[object] = [{'primitives': [{'mode': 1, 'attributes': {'POSITION': accessor(ends)}}]}
                            for ends in sticks]
    animations: list[object] = []
    for name, clip in clips.items():
        moves = channels(clip)
        animations.append({
            'name': name,
            'channels': [{'sampler': at, 'target': {'node': node, 'path': path}}
                         for at, (node, path, _) in enumerate(moves)],
            'samplers': [{'input': accessor([(time,) for time, _ in keys]),
                          'output': accessor([value for _, value in keys])} for _, _, keys in moves]})
    parts: dict[str, list[object]] = {
        'scenes': [{'nodes': [ROOT]}],
        'nodes': [{'name': 'root', 'children': [BODY]}, {'name': 'body', 'mesh': 0, 'children': [ARM]},
                  {'name': 'arm', 'mesh': 1, 'translation': [0, round(height * 0.6, 2), 0], 'children': [3]},
                  {'name': 'hand', 'translation': [0, 0, 1]}],
        'meshes': meshes, 'animations': animations, 'accessors': accessors, 'bufferViews': views,
        'buffers': [{'byteLength': len(data),
                     'uri': 'data:application/octet-stream;base64,' + base64.b64encode(data).decode()}]}
    lists = [f'"{key}": [\n' + ',\n'.join(json.dumps(item, separators=(',', ':')) for item in items) + ']'
             for key, items in parts.items()]
    return '{"asset": {"version": "2.0"}, "scene": 0,\n' + ',\n'.join(lists) + '}\n'


def clip_file(clips: dict[str, Clip]) -> str:
    lines = ['run: Run', 'clips:']
    for name, clip in clips.items():
        lines.append(f'  {name}:')
        place = f', bone: hand, radius: {clip.radius}' if clip.reach else ''
        lines += [f'    events: {{hit: {{time: {clip.hit}{place}}}}}'] * (clip.hit > 0)
        lines += [f'    warp: {clip.warp}'] * bool(clip.warp)
    return '\n'.join(lines) + '\n'


if __name__ == '__main__':
    for rig, (tall, speed, rig_clips) in RIGS.items():
        stem = Path(__file__).with_name(rig)
        stem.with_suffix('.gltf').write_bytes(model(tall, rig_clips | {'Run': Clip(1, travel=speed)}).encode())
        stem.with_suffix('.clips.yaml').write_bytes(clip_file(rig_clips).encode())

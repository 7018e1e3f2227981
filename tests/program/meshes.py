"""Triangle meshes as arrays (triangle, corner, axis), and their STL files."""

import itertools

import numpy as np


def cuboid(low, high):
    triangles = []
    for axis, side in itertools.product(range(3), (low, high)):
        quad = np.empty((4, 3))
        quad[:, axis] = side[axis]
        quad[:, axis - 1] = [end[axis - 1] for end in (low, high, high, low)]
        quad[:, axis - 2] = [end[axis - 2] for end in (low, low, high, high)]
        triangles += [quad[[0, 1, 2]], quad[[0, 2, 3]]]
    return np.array(triangles)


def subdivided(triangles, times):
    """Each time, every triangle becomes four."""
    for _ in range(times):
        points = np.concatenate([triangles, (triangles + np.roll(triangles, -1, 1)) / 2], 1)
        triangles = points[:, [[0, 3, 5], [1, 4, 3], [2, 5, 4], [3, 4, 5]]].reshape(-1, 3, 3)
    return triangles


def globe(radius, rings):
    """Of about 4 rings^2 triangles."""
    polar, turn = np.meshgrid(
        np.linspace(0, np.pi, rings + 1), np.arange(2 * rings + 1) % (2 * rings) * np.pi / rings
    )
    across = np.sin(polar).round(14)
    grid = radius * np.stack([across * np.cos(turn), across * np.sin(turn), np.cos(polar)], -1)
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    halves = np.stack([a, b, c], -2)[:, 1:], np.stack([a, c, d], -2)[:, :-1]
    return np.concatenate([half.reshape(-1, 3, 3) for half in halves])


def binary_stl(triangles, header=b""):
    records = np.zeros(len(triangles), [("normal", "<3f4"), ("at", "<(3,3)f4"), ("spare", "<u2")])
    records["at"] = triangles
    return header.ljust(80) + len(triangles).to_bytes(4, "little") + records.tobytes()


def ascii_stl(triangles):
    facets = (
        "facet normal 0 0 0\nouter loop\n"
        + "".join(f"vertex {x} {y} {z}\n" for x, y, z in triangle)
        + "endloop\nendfacet\n"
        for triangle in triangles
    )
    return f"solid part\n{''.join(facets)}endsolid part\n".encode()


def mesh_body(solver, content, name="part", **settings):
    return {"name": name, "type": "stl", "file": solver.write(content, f"{name}.stl")} | settings


def quads(grid):
    """The triangles of a grid of points, given as an array (row, column, axis)."""
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    return np.concatenate([np.stack(half, -2).reshape(-1, 3, 3) for half in [(a, b, c), (a, c, d)]])


def height_map(height, low, high, divisions=12):
    """The open surface z = height(x, y) over a square."""
    x, y = np.meshgrid(*[np.linspace(low, high, divisions + 1)] * 2)
    return quads(np.stack([x, y, height(x, y)], -1))


def tube(radius, start, end, centre=(8, 8), capped=False):
    """Along x, with 24 sides."""
    outline = [(start, radius), (end, radius)]
    x, r = np.array([(start, 0), *outline, (end, 0)] if capped else outline).T[..., None]
    turn = np.arange(25) % 24 * np.pi / 12
    return quads(
        np.stack([x + 0 * turn, centre[0] + r * np.cos(turn), centre[1] + r * np.sin(turn)], -1)
    )


def obj(triangles):
    vertices = "".join(f"v {x} {y} {z}\n" for x, y, z in triangles.reshape(-1, 3))
    faces = "".join(f"f {i} {i + 1} {i + 2}\n" for i in range(1, 3 * len(triangles), 3))
    return (vertices + faces).encode()

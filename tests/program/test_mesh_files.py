"""OBJ and gzipped meshes, miscounted STL files, and meshes too large for the host."""

import gzip
import resource

import numpy as np
import pytest
from cases import block, in_lattice_units
from harness import assert_same_fields
from meshes import ascii_stl, binary_stl, cuboid, obj

CUBE = cuboid([1.25] * 3, [5.25] * 3)
TWO_CUBES = binary_stl(np.concatenate([CUBE, CUBE + 5]))
QUADS = b"""\xef\xbb\xbf# a cube\r
mtllib cube.mtl\r
o Cube
v 1.25 1.25 1.25 1.0
v 5.25 1.25 1.25 0.5 0.5 0.5
v 5.25 5.25 1.25 # a comment
v\t1.25 5.25 \\\r
  1.25
vn 0 0 1
vt 0 0
f -4 -3 -2 -1
f 5/1 6/1 7/1 8/1
v 1.25 1.25 5.25
v 5.25 1.25 5.25
v 5.25 5.25 5.25
v 1.25 5.25 525e-2

usemtl steel
s off
f 1//1 2//1 6//1 5//1
f 2/1/1 3/1/1 7/1/1 6/1/1
l 1 7
f 3 4 8 7\rf 4 1 5 8"""


def scene(*bodies):
    fluid = {"acceleration": [1e-5, 2e-5, 3e-5]}
    return in_lattice_units((12, 12, 12), 0.1, 3, geometry=list(bodies), fluid=fluid)


def from_file(solver, name, content, **settings):
    return scene({"name": "part", "file": solver.write(content, name)} | settings)


def counted(content, count):
    return content[:80] + count.to_bytes(4, "little") + content[84:]


FORMS = {
    "cube.STL": binary_stl(CUBE),
    "padded.stl": binary_stl(CUBE) + bytes(200),
    "signed.stl": binary_stl(CUBE) + b"exported by a CAD program".ljust(99) + b"\n",
    "cube.stl.gz": gzip.compress(binary_stl(CUBE)),
    "text.stl.gz": gzip.compress(ascii_stl(CUBE)[:99]) + gzip.compress(ascii_stl(CUBE)[99:]),
    "cube.obj": obj(CUBE),
    "quads.OBJ": QUADS,
    "cube.obj.gz": gzip.compress(obj(CUBE)),
}


@pytest.mark.parametrize("name", FORMS)
def test_each_form_of_file_gives_the_cube_without_a_type(cpu, name):
    result = cpu.run(from_file(cpu, name, FORMS[name]))
    assert_same_fields(result, cpu.run(scene(block([1.25] * 3, [5.25] * 3))))
    assert 'type = "stl"' in (result.folder / "case.cfg").read_text()


def test_a_concave_face_is_covered_once(cpu):
    """A fan from the first corner of this U would span its gap."""
    outline = [(1, 1), (10, 1), (10, 10), (7, 10), (7, 4), (4, 4), (4, 10), (1, 10)]
    text = "".join(f"v {x + 0.25} {y + 0.25} {z}\n" for z in (2.25, 7.25) for x, y in outline)
    text += "f 1 2 3 4 5 6 7 8\nf 16 15 14 13 12 11 10 9\n"
    text += "".join(f"f {i} {i % 8 + 1} {i % 8 + 9} {i + 8}\n" for i in range(1, 9))
    corners = [(1, 1, 10, 4), (1, 1, 4, 10), (7, 1, 10, 10)]
    control = [
        block([a + 0.25, b + 0.25, 2.25], [c + 0.25, d + 0.25, 7.25], f"bar{i}")
        for i, (a, b, c, d) in enumerate(corners)
    ]
    assert_same_fields(cpu.run(from_file(cpu, "u.obj", text)), cpu.run(scene(*control)))


@pytest.mark.parametrize("count", [0, 12])
def test_triangles_beyond_the_headers_count_are_read(cpu, count):
    result = cpu.run(from_file(cpu, "two.stl", counted(TWO_CUBES, count), type="stl"))
    assert result.summary["bodies"]["part"]["solid_cells"] == 2 * 4**3


BAD_FILES = {
    "joined.stl": (binary_stl(CUBE) + binary_stl(CUBE + 5), "declares 12 triangles but has data"),
    "cut.stl.gz": (gzip.compress(TWO_CUBES)[:-4], "truncated gzip file"),
    "sum.stl.gz": (gzip.compress(TWO_CUBES)[:-8] + bytes(8), "damaged gzip file"),
    "index.obj": (obj(CUBE) + b"f 1 2 37\n", "line 49: found '37'"),
    "zero.obj": (obj(CUBE) + b"f 0 1 2\n", "line 49: found '0'"),
    "short.obj": (obj(CUBE) + b"f 1 2", "a face's third corner"),
    "comma.obj": (obj(CUBE).replace(b".", b","), "line 1: found '1,25'"),
    "nan.obj": (b"v 0 nan 0\n" + obj(CUBE), "a finite number"),
    "nurbs.obj": (obj(CUBE) + b"surf 0 1 0 1 1 2 3 4\n", "found 'surf'"),
    "points.obj": (b"v 0 0 0\n", "has no triangles"),
    "wide.obj": (obj(CUBE).decode().encode("utf-16"), "UTF-16"),
    "cube.ply": (b"ply\n", "geometry.[0].type: missing"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_refused(cpu, name):
    content, message = BAD_FILES[name]
    assert message in cpu.run(from_file(cpu, name, content), status=2).stderr


def save_sparse_stl(path, triangles):
    with path.open("wb") as file:
        file.write(counted(bytes(84), triangles))
        file.truncate(84 + 50 * triangles)


def save_packed(path, start, piece, repeats):
    path.write_bytes(gzip.compress(start) + gzip.compress(piece) * repeats)


LARGE = {
    "mapped.stl": (lambda path: save_sparse_stl(path, 50 * 10**6), "needs 2.5 GB"),
    "large.stl": (lambda path: save_sparse_stl(path, 10**7), "10000000 triangles, needs 2.8 GB"),
    "large.obj.gz": (
        lambda path: save_packed(path, obj(CUBE), b"f" + b" 1" * 100002 + b"\n", 100),
        "10000012 triangles, needs 2.8 GB",
    ),
}


@pytest.mark.parametrize("name", LARGE)
def test_a_mesh_too_large_for_the_host_is_refused_with_the_sizes(cpu, name):
    if b"__asan_init" in cpu.program.read_bytes():
        pytest.skip("the address sanitizer needs unlimited address space")
    save, message = LARGE[name]
    save(cpu.folder / name)
    result = cpu.run(
        scene({"name": "part", "type": "stl", "file": name}),
        status=1,
        threads=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9,) * 2),
    )
    assert "not enough memory" in result.stderr
    assert message in result.stderr

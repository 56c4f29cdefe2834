# Has NumPy itself write the files of this folder. They are from NumPy 1.24.
import numpy as np

grid = np.arange(6).reshape(2, 3)
records = np.zeros(2, np.dtype([("id", "u1"), ("at", ">f4", (2,)), ("in", [("n", "<i2")])], align=True))
records["id"], records["at"], records["in"]["n"] = [1, 2], [[3, 4], [5, 6]], [-7, 8]
for name, array in {
    "f32": grid.astype("<f4"),
    "f16": np.array([0.1, -np.inf], "<f2"),
    "i64": np.array([-(2**63), 2**63 - 1], "<i8"),
    "bool": np.array([True, False]),
    "complex": np.array([1 + 2j], "<c8"),
    "scalar": np.float64(2.5),
    "big_endian": grid.astype(">i2"),
    "fortran": np.asfortranarray(np.arange(12, dtype="u1").reshape(2, 3, 2)),
    "records": records,
    "pairs": np.array([(1, 2.5)], np.dtype("u1,<f4", align=True)),
    "text": np.array(["a"]),
}.items():
    np.save(name, array)
for major in 2, 3:
    with open(f"version{major}.npy", "wb") as file:
        np.lib.format.write_array(file, grid.astype("<u4"), (major, 0))

"""Tests of api.py's comparison, on small snapshots. Run with `python3 tools/test_api.py`."""

import tempfile
import unittest
from pathlib import Path

import api

RELEASED = """\
lavis: pub use ash;
lavis::Fog
    #[non_exhaustive] pub struct Fog { pub on: bool, pub map: Map<u8, fn() -> u8>, }
    pub fn new() -> Self
    impl Clone for Fog
lavis::Sampling
    pub struct Sampling { pub wrap: Wrap, }
lavis::Id
    pub struct Id { /* private fields */ }
lavis::Kind
    #[non_exhaustive] pub enum Kind { Point, Spot { inner: f32, outer: f32, }, }
$ lavis [OPTIONS]
    --aa [default: fxaa] [possible values: none, fxaa]
    --size [default: 1280x720]
"""
# Each is a text, its replacement, and the line that this adds to the file.
ADDITIONS = [
    ("pub on: bool,", "pub on: bool, pub end: [f32; 2],", "        pub end: [f32; 2]"),
    ("Id { /*", "Id { pub slot: u32, /*", "        pub slot: u32"),
    ("f32, }, }", "f32, }, Area(f32, f32), }", "        Area(f32, f32)"),
    ("none, fxaa]", "none, taa, fxaa]", "        taa"),
    ("    impl Clone", "    pub fn old(self)\n    impl Clone", "    pub fn old(self)"),
    ("lavis::Id\n", "lavis::Heat\nlavis::Id\n", "lavis::Heat"),
]
BREAKS = [
    ("lavis: pub use ash;\n", ""),
    ("    impl Clone for Fog\n", ""),
    ("new() -> Self", "new(on: bool) -> Self"),
    ("pub on: bool, ", ""),
    ("pub on: bool", "pub on: u32"),
    ("fn() -> u8", "fn() -> u16"),
    ("pub wrap: Wrap,", "pub wrap: Wrap, pub bias: f32,"),
    ("pub wrap: Wrap,", "pub wrap: Wrap, /* private fields */"),
    ("pub struct Sampling", "#[non_exhaustive] pub struct Sampling"),
    ("Point, Spot", "Spot"),
    ("Point, Spot", "Point, Area, Spot"),
    ("outer: f32,", "outer: f32, range: f32,"),
    ("none, fxaa]", "fxaa]"),
    ("default: fxaa", "default: none"),
    ("1280x720", "640x360"),
]
C_RELEASED = """\
typedef enum Mode {
    // The default.
    MODE_A = 0,
    MODE_B = 1
} Mode;
typedef struct Info {
    uint32_t structSize;
    float x;
    float y;
} Info;
typedef struct Fixed {
    float z;
} Fixed;
Result draw(
    const Info *info,
    Mode mode);
"""
C_ADDITIONS = [
    ("float y;", "float y;\n    float w;"),
    ("MODE_B = 1", "MODE_B = 1,\n    MODE_C = 2"),
]
C_BREAKS = [
    ("MODE_B = 1", "MODE_B = 2"),
    ("float x;", "float w;\n    float x;"),
    ("float y;", "double y;"),
    ("float z;", "float z;\n    float w;"),
    ("Mode mode)", "Mode mode, int more)"),
]


class Snapshot(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.file = Path(folder.name) / "api.txt"
        self.file.write_text(RELEASED)

    def check(self, now: str, write: bool = False) -> str:
        return api.check(self.file, now.splitlines(), write) or ""

    def test_an_addition_fails_until_written_and_is_then_a_promise(self) -> None:
        for old, new, line in ADDITIONS:
            with self.subTest(line):
                self.file.write_text(RELEASED)
                now = RELEASED.replace(old, new)
                self.assertIn(f"\n+{line}\n", self.check(now) + "\n")
                self.assertEqual(self.file.read_text(), RELEASED)
                self.assertEqual(self.check(now, write=True), "")
                self.assertEqual(self.file.read_text().replace(line + "\n", "", 1), RELEASED)
                self.assertEqual(self.check(now), "")
                self.assertIn("gone or changed", self.check(RELEASED))

    def test_a_break_fails_and_is_never_written(self) -> None:
        for old, new in BREAKS:
            for write in (False, True):
                with self.subTest(old=old, new=new, write=write):
                    self.assertIn("gone or changed", self.check(RELEASED.replace(old, new), write))
                    self.assertEqual(self.file.read_text(), RELEASED)

    def test_later_variants_keep_their_order_too(self) -> None:
        def with_variants(variants: str) -> str:
            return RELEASED.replace("f32, }, }", "f32, }, " + variants + " }")

        self.assertEqual(self.check(with_variants("Area,"), write=True), "")
        self.assertIn("order", self.check(with_variants("Tube, Area,")))
        self.assertEqual(self.check(with_variants("Area, Tube,"), write=True), "")
        self.assertIn("}\n        Area\n        Tube\n", self.file.read_text())

    def test_what_no_user_can_see_changes_nothing(self) -> None:
        now = RELEASED.replace("-> u8>, }", "-> u8>, /* private fields */ }").replace(
            "    pub fn new() -> Self\n    impl Clone for Fog\n",
            "    impl Clone for Fog\n    pub fn new() -> Self\n",
        )
        self.assertEqual(self.check(now), "")
        self.assertEqual(self.check(now, write=True), "")
        self.assertEqual(self.file.read_text(), RELEASED)

    def test_the_c_header_may_only_gain_values_and_last_members(self) -> None:
        self.file.write_text("\n".join(api.c_declarations(C_RELEASED)))
        for old, new in C_ADDITIONS + C_BREAKS:
            with self.subTest(new):
                problems = self.check("\n".join(api.c_declarations(C_RELEASED.replace(old, new))))
                self.assertIn("Not recorded", problems)
                self.assertEqual("gone or changed" in problems, (old, new) in C_BREAKS)

    def test_the_real_snapshot_is_read_and_written_back_unchanged(self) -> None:
        lines = api.SNAPSHOT.read_text().splitlines()
        self.assertEqual(list(api.unparse(api.parse(lines))), lines)


if __name__ == "__main__":
    unittest.main()

"""Spark still gives the recorded answers, and both engines agree on random queries."""

import os
import subprocess
import unittest
from pathlib import Path

import random_queries
import slt
from session import ROOT, SCRATCH

RECORDED = ROOT / "crate" / "tests" / "slt" / "spark"


class Queries(unittest.TestCase):
    maxDiff = None

    def test_recorded_answers_are_sparks(self):
        paths = sorted(RECORDED.glob("*.slt"))
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.name):
                self.assertEqual(path.read_text(), slt.record(path.read_text(), RECORDED))

    def test_random_queries_agree(self):
        seed, count = int(os.environ.get("SEED", 1)), int(os.environ.get("QUERIES", 300))
        folder = Path(SCRATCH.name) / "random"
        folder.mkdir()
        blocks = slt.record(random_queries.script(seed, count), folder).split("\n\n")
        # Whether a faulty value is ever computed depends on the plan, so failures are not compared.
        answered = [block for block in blocks if not block.startswith("query error")]
        self.assertGreater(len(answered), 0.9 * len(blocks))
        (folder / f"seed-{seed}.slt").write_text("\n\n".join(answered) + "\n")
        command = ["cargo", "test", "--quiet", "--test", "slt", "answers"]
        self.assertEqual(subprocess.run(command, cwd=ROOT, env=os.environ | {"SLT_FOLDER": str(folder)}).returncode, 0)

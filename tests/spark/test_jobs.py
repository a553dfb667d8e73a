"""Printed jobs give the same rows on a cluster of two executor processes as dropreduce does by itself."""

import gzip
import json
import os
import shutil
import subprocess
import sys
import unittest
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pyspark

from session import BINARY, SCRATCH, SETTINGS
from slt import render

HERE = Path(__file__).resolve().parent
FOLDER = Path(SCRATCH.name) / "jobs"
SPLIT = ["--split-size", "100000"]
AWKWARD = "it's \"\"\" \\ ${env:HOME} \n#CONSTANTS#"
AWKWARD_SQL = "'" + AWKWARD.replace("\\", "\\\\").replace("'", "\\'") + "'"

# By name: the command, and the inputs, which are also the sample.
SAME = {
    "programmes": (["run", "tv-programmes"], ["tv"]),
    "top": (["run", "tv-top", "-p", "n=3", "-p", "episodes=merge"], ["tv"]),
    "ratings": (["run", "tv-ratings", "-p", "per=hour"], ["tv"]),
    "programme-ratings": (["run", "tv-ratings", "-p", "by=programme", "-p", "cap_minutes=60", "-p", "day_starts=02:00"], ["tv"]),
    "flow": (["run", "tv-flow"], ["tv"]),
    "duplication": (["run", "tv-duplication"], ["tv"]),
    "access-clean": (["run", "access-clean"], ["located"]),
    "access-top": (["run", "access-top", "-p", "by=path"], ["access"]),
    "access-traffic": (["run", "access-traffic"], ["access"]),
    "url-log": (["run", "url-log", "-p", "match=NEWS|video\\.|'\"\\${1}"], ["urls"]),
    "clean": (["run", "clean"], ["listings.csv"]),
    "word-count": (["run", "word-count", "-p", "split=space"], ["words"]),
    "word-sort": (["run", "word-sort", "-p", "split=letters"], ["words"]),
    "split-csv": (["sql", "select brand, month(date), count(*), sum(units) from input group by 1, 2"], ["sales", "sales.csv.gz"]),
    "join": (
        ["sql", f"create temporary view v as select * from a; -- ;\nselect 城市, day, zip, n, {AWKWARD_SQL} as s from v join b using (id);"],
        ["a=mixed", "b=figures.zip"],
    ),
}


def write(name, content):
    (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
    (FOLDER / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def write_inputs():
    subprocess.run(["node", HERE / "inputs.js", FOLDER], check=True)
    log = next((FOLDER / "access").rglob("*.log"))
    lines = log.read_text().splitlines(keepends=True)
    for index in [100, 1500, 2900]:
        lines[index] = f"damaged line {index}\n"
    log.write_text("".join(lines))
    write("sales.csv.gz", gzip.compress(next((FOLDER / "sales").rglob("*.csv")).read_bytes(), compresslevel=0))
    write("listings.csv", "title,pay,about\nanalyst,10,SQL, Hive, Spark\nclerk,,typing\n ,3,x\ncook,07,a|b\n")
    # Each file alone would be typed or ordered differently.
    write("mixed/day=2020-01-05/one.csv", "id,城市,zip\n1,北京市海淀区,010\n2,上海市浦东新区,021\n".encode("gbk"))
    write("mixed/day=2020-01-06/two 100%.csv.gz", gzip.compress("zip,id,城市\n755,3,深圳\n".encode()))
    write("mixed/day=2020-01-06/empty.csv", "")
    with zipfile.ZipFile(FOLDER / "figures.zip", "w") as archive:
        archive.writestr("a.jsonl", '{"id": 1, "n": 2.5}\n{"id": 3, "n": 1}\n')
        archive.writestr("b.jsonl", '{"id": 2}\n')
    write("whole.csv", "id,n\n1,2\n2,3\n")
    write("misfit/late.csv", "id,n\n1,2\n2,many\n")
    write("misfit/swapped.csv", "n,id\n" + "1,2\n" * 50_000)
    write("misfit/quoted.csv", "id,n\n" + "1,2\n" * 24_990 + '3,"' + "4\n" * 30 + '"\n' + "1,2\n" * 20_000)
    write("misfit/short.csv.gz", gzip.compress(os.urandom(40_000).hex().replace("a", ",1\n").encode())[:-9000])
    write("kept/precious.txt", "precious")
    write("inside/whole.csv", "id,n\n1,2\n")
    write("replaced/old.txt", "old")
    # The first task that finds a reject hands it over and then fails, so that Spark runs it again.
    write("bin/dropreduce", f"""#!/bin/bash
set -o pipefail
'{BINARY}' "$@" | tee '{FOLDER}'/bin/$$ || exit
! {{ grep -q 'damaged line' '{FOLDER}'/bin/$$ && mkdir '{FOLDER}/retried' 2>/dev/null; }}
""")


def dropreduce(*words):
    return subprocess.run([BINARY, *words, "--timezone", "America/New_York"], cwd=FOLDER, capture_output=True)


def print_job(name, command, sample):
    printed = dropreduce("spark", *command, *sample)
    if printed.returncode:
        raise AssertionError(f"{name}: {printed.stderr.decode()}")
    write(f"{name}.py", printed.stdout)
    return f"{name}.py"


def rows(table):
    return table.column_names, sorted([render(value) for value in row.values()] for row in table.to_pylist())


class Refusals(unittest.TestCase):
    def test_what_spark_cannot_run_is_refused_when_printed(self):
        write("refused.csv", "id,text\n1,a b\n")
        for command, reason in [
            (["run", "word-count"], "segments Chinese"),
            (["sql", "select id, id from input"], "two columns named id"),
            (["sql", "select *, _file as f from input"], "hidden column"),
            (["sql", "select txet from input"], "Did you mean text"),
        ]:
            printed = dropreduce("spark", *command, "refused.csv")
            self.assertEqual((printed.returncode, printed.stdout), (1, b""))
            self.assertIn(reason, printed.stderr.decode())


class Jobs(unittest.TestCase):
    maxDiff = 2000

    @classmethod
    def setUpClass(cls):
        write_inputs()
        jobs = {name: [print_job(name, command, inputs), *inputs, f"out/{name}", *SPLIT] for name, (command, inputs) in SAME.items()}
        total = print_job("total", ["sql", "select sum(n) as total from input"], ["whole.csv"])
        jobs |= {path.name: [total, str(path), f"out/{path.name}", *SPLIT] for path in (FOLDER / "misfit").iterdir()}
        jobs |= {
            "kept": [total, "whole.csv", "kept"],
            "inside": [total, "inside/whole.csv", "inside", "--overwrite"],
            "replaced": [total, "whole.csv", "replaced", "--overwrite"],
            "table": [total, "whole.csv", "totals", "--hive"],
            "table again": [total, "whole.csv", "totals", "--hive"],
        }
        write("jobs.json", json.dumps(jobs))
        settings = SETTINGS | {"spark.sql.shuffle.partitions": "2", "spark.task.maxFailures": "2"}
        settings |= {f"spark.{role}.extraJavaOptions": "-XX:TieredStopAtLevel=1" for role in ["driver", "executor"]}
        home = Path(pyspark.__file__).parent
        command = [home / "bin" / "spark-submit", "--master", "local-cluster[2,1,1024]", "--files", "bin/dropreduce"]
        command += [word for key, value in settings.items() for word in ["--conf", f"{key}={value}"]]
        variables = {"SPARK_HOME": str(home), "SPARK_SCALA_VERSION": "2.13", "PYSPARK_PYTHON": sys.executable}
        subprocess.run([*command, HERE / "submit.py", "jobs.json"], cwd=FOLDER, env=os.environ | variables, check=True)
        shutil.rmtree(home / "work", ignore_errors=True)
        cls.outcomes = json.loads((FOLDER / "jobs.json").read_text())

    def test_two_executors_ran(self):
        self.assertEqual(self.outcomes["executors"], 2)

    def test_rows_are_the_same(self):
        for name, (command, inputs) in SAME.items():
            with self.subTest(name):
                self.assertNotIn("failed", self.outcomes[name])
                own = pa.ipc.open_file(dropreduce(*command, *inputs, "--to", "arrow").stdout).read_all()
                self.assertGreater(own.num_rows, 0)
                self.assertEqual(rows(pq.read_table(FOLDER / "out" / name)), rows(own))

    def test_every_recipe_is_covered(self):
        recipes = {path.stem for path in (HERE.parents[1] / "crate" / "recipes").glob("[a-z]*.sql")}
        self.assertEqual(recipes, {command[1] for command, _ in SAME.values() if command[0] == "run"})

    def test_text_stays_text(self):
        self.assertEqual(set(pq.read_table(FOLDER / "out" / "join")["s"].to_pylist()), {AWKWARD})

    def test_rejects_count_once_despite_a_retry(self):
        self.assertTrue((FOLDER / "retried").exists())
        log = next((FOLDER / "access").rglob("*.log")).read_bytes()
        for name in ["access-clean", "access-top", "access-traffic"]:
            self.assertIn(f"{0 if name == 'access-clean' else 3} rejects", self.outcomes[name])
        rejects = pq.read_table(FOLDER / "out" / "access-top_rejects").to_pylist()
        self.assertEqual(len({reject["offset"] for reject in rejects}), 3)
        for reject in rejects:
            # A split starts after the first line break at or beyond its offset.
            lines = log[reject["offset"] :].decode(errors="ignore").split("\n")[bool(reject["offset"]) :]
            self.assertEqual(lines[reject["line"] - 1], reject["text"])

    def test_what_does_not_fit_fails_by_name(self):
        self.assertRegex(self.outcomes["late.csv"], "late.csv: The column n is STRING here, but BIGINT in the sample")
        self.assertRegex(self.outcomes["swapped.csv"], "swapped.csv.*cannot be split")
        self.assertRegex(self.outcomes["quoted.csv"], "quoted.csv.*cannot be split")
        self.assertRegex(self.outcomes["short.csv.gz"], "failed(?s:.*)short.csv.gz")

    def test_output_is_replaced_only_if_asked(self):
        self.assertIn("pass --overwrite", self.outcomes["kept"])
        self.assertEqual((FOLDER / "kept" / "precious.txt").read_text(), "precious")
        self.assertIn("holds input", self.outcomes["inside"])
        self.assertTrue((FOLDER / "inside" / "whole.csv").exists())
        self.assertEqual(pq.read_table(FOLDER / "replaced").to_pylist(), [{"total": 5}])

    def test_hive_table(self):
        self.assertEqual(pq.read_table(FOLDER / "spark-warehouse" / "totals").to_pylist(), [{"total": 5}])
        self.assertIn("pass --overwrite", self.outcomes["table again"])

"""Spark reads back what dropreduce writes for a warehouse."""

import datetime
import json
import subprocess
import tempfile
import unittest
from pathlib import Path

from session import BINARY, SCRATCH, spark

TEXTS = ["plain", "", None, "a|b", "back\\slash", "\\N", "ends in \\", "two\nlines", "cr\rlf\r\n", "tab\t", "\x01\x02",
         " padded ", "新闻 😀", 'a "quote", a comma', "'; drop table x; --", "=1+1", "\\n"]
KEYS = ["山西", "a/b", "../up", "k=v", "100%", "a b", "a:b#c?", None]
ROWS = [
    {
        "id": index,
        "key": KEYS[index % len(KEYS)],
        "odd `name`": text,
        "ratio": [0.1, -1.5e-9, 1e21, None][index % 4],
        "flag": [True, False, None][index % 3],
        "day": datetime.date(2020, 2, 20 + index % 3),
        "time": datetime.datetime(2020, 2, 29, 23, 59, index, 1000 * index),
    }
    for index, text in enumerate(TEXTS)
]


class Exports(unittest.TestCase):
    def export(self, *options, query="select * from input"):
        folder = Path(tempfile.mkdtemp(dir=SCRATCH.name))
        (folder / "rows.jsonl").write_text("".join(json.dumps(row, default=str) + "\n" for row in ROWS))
        subprocess.run([BINARY, "sql", query, "rows.jsonl", "--quiet", "-o", "visits", *options], cwd=folder, check=True)
        return folder / "visits"

    def create_table(self, folder):
        spark().sql("drop table if exists visits")
        for statement in folder.with_suffix(".sql").read_text().split(";\n"):
            if statement.strip():
                spark().sql(statement)
        return spark().table("visits")

    def assert_rows(self, frame, expected=ROWS):
        self.assertEqual([row.asDict() for row in frame.orderBy("id").collect()], expected)

    def test_ddl_reads_bzip2_text(self):
        folder = self.export("--to", "hive", "--compress", "bz2")
        self.assertTrue(list(folder.glob("*.bz2")))
        self.assert_rows(self.create_table(folder))

    def test_ddl_reads_partitions(self):
        folder = self.export("--to", "hive", "--compress", "gz", "--partition-by", "key", "--partition-by", "day")
        # In a Hive table, Spark shows a NULL text key as its folder's name.
        expected = [row | {"key": row["key"] or "__HIVE_DEFAULT_PARTITION__"} for row in ROWS]
        self.assert_rows(self.create_table(folder), expected)

    def test_ddl_reads_arrays(self):
        query = "select id, array(`odd ``name```, key) as texts, sequence(0, id) as numbers from input"
        expected = [{"id": row["id"], "texts": [row["odd `name`"], row["key"]], "numbers": [*range(row["id"] + 1)]} for row in ROWS]
        self.assert_rows(self.create_table(self.export("--to", "hive", query=query)), expected)

    def test_partitioned_json_lines(self):
        folder = self.export("--to", "jsonl", "--partition-by", "key")
        schema = "id long, `odd ``name``` string, ratio double, flag boolean, day date, time timestamp, key string"
        self.assert_rows(spark().read.schema(schema).json(str(folder)))

    def test_partitioned_csv(self):
        folder = self.export("--to", "csv", "--exact", "--partition-by", "key", query="select id, key, ratio from input")
        expected = [{name: row[name] for name in ["id", "key", "ratio"]} for row in ROWS]
        self.assert_rows(spark().read.csv(str(folder), header=True, inferSchema=True), expected)

"""Writes Spark's answers into sqllogictest files: `python slt.py FILE...`.

crate/tests/slt/render.rs writes dropreduce's values in the same way.
"""

import logging
import math
import re
import sys
from decimal import Decimal
from pathlib import Path

from pyspark.errors import AnalysisException, PySparkException
from py4j.protocol import Py4JJavaError

from session import spark

LETTERS = {
    "B": ["boolean"],
    "I": ["byte", "short", "integer", "long"],
    "R": ["float", "double", "decimal"],
    "D": ["date"],
    "S": ["timestamp", "timestamp_ntz"],
    "T": ["string"],
    "A": ["array"],
    "V": ["void"],
}
LETTER_OF = {name: letter for letter, names in LETTERS.items() for name in names}


def render(value):
    match value:
        case None:
            return "NULL"
        case bool():
            return str(value).lower()
        case float() | Decimal() if not math.isfinite(value):
            return {"nan": "NaN"}.get(str(value), str(value))
        case float() | Decimal():
            return format(Decimal(f"{float(value) + 0.0:.11e}").normalize(), "f")
        case str():
            # The format ignores how much white space there is, so all but single spaces are escaped.
            return "'" + re.sub(r"[^\S ]|[\0-\x1f]|(?<= ) ", lambda found: f"\\u{{{ord(found[0]):x}}}", value) + "'"
        case list():
            return "[" + ",".join(map(render, value)) + "]"
        case _:
            return re.sub(r"(\.\d*?)0+$", r"\1", str(value))


def answer(sql):
    """A query's record. Its rows are sorted unless it ends in ORDER BY."""
    try:
        frame = spark().sql(sql)
        rows = [[render(value) for value in row] for row in frame.collect()]
    except AnalysisException:
        return f"query error ^Query\n{sql}"
    except (PySparkException, Py4JJavaError):
        return f"query error ^Value\n{sql}"
    letters = "".join(LETTER_OF[field.dataType.typeName()] for field in frame.schema)
    outermost, nested = sql, 1
    while nested:
        outermost, nested = re.subn(r"\([^()]*\)", "", outermost)
    if "order by" not in outermost.lower() and len(rows) > 1:
        letters, rows = f"{letters} rowsort", sorted(rows)
    return "\n".join([f"query {letters}", sql, "----", *map(" ".join, rows)])


def record(text, folder):
    """The same file with Spark's answers."""
    blocks = []
    for block in text.strip().split("\n\n"):
        comments, header, body = re.fullmatch(r"((?:#.*\n?)*)(.*)\n?([\s\S]*)", block).groups()
        if header.startswith("query"):
            block = comments + answer(body.split("\n----")[0])
        elif header.startswith("include"):
            record((folder / header.split()[1]).read_text(), folder)
        elif header == "statement ok":
            spark().sql(body)
        blocks.append(block)
    return "\n\n".join(blocks) + "\n"


for name in ["SQLQueryContextLogger", "DataFrameQueryContextLogger"]:
    logging.getLogger(name).disabled = True

if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        path.write_text(record(path.read_text(), path.parent))

"""A dropreduce job for Apache Spark 4. It needs pandas and PyArrow, and dropreduce built for the executors.

    spark-submit --files dropreduce job.py [NAME=]INPUT... OUTPUT [--hive] [--overwrite]
"""

import argparse
import json
import re
import subprocess
import threading

import pyarrow as pa
from pyspark import SparkFiles
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

#CONSTANTS#
REJECTS = "file string, offset long, line long, reason string, text string"


def without_views(kind):
    """Spark does not take Arrow's string views."""
    if pa.types.is_list(kind):
        return pa.list_(without_views(kind.value_type))
    return pa.string() if kind in (pa.string_view(), pa.null()) else kind


def parse(pieces, shape, schema, *options):
    """Streams each task's pieces of files through dropreduce's readers."""

    def task(batches):
        command = [SparkFiles.get("dropreduce"), "spark", "read", json.dumps(shape), *options]
        reader = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        failures = []

        def feed():
            try:
                with reader.stdin:
                    for batch in batches:
                        with pa.ipc.new_stream(reader.stdin, batch.schema) as stream:
                            stream.write(batch)
            except Exception as failure:
                failures.append(failure)

        feeder = threading.Thread(target=feed, daemon=True)
        feeder.start()
        try:
            rows = pa.ipc.open_stream(reader.stdout)
            plain = pa.schema([field.with_type(without_views(field.type)) for field in rows.schema])
            yield from (batch.cast(plain) for batch in rows)
        finally:
            reader.stdout.close()
            message = reader.stderr.read().decode()
            if reader.wait() and message:
                raise RuntimeError(message)
        feeder.join()
        if failures or reader.returncode:
            raise RuntimeError(f"The reader ended with status {reader.returncode}. {failures}")

    return pieces.mapInArrow(task, schema)


def cut(spark, paths, shape, split_size):
    """Whole files; but the lines of a large file, which Spark spreads over tasks, if a record is a line."""
    name, size = F.col("_metadata.file_path"), F.col("_metadata.file_size")
    is_archive = name.rlike(r"(?i)\.(zip|tar|tgz|tbz2?|zst|xz)\b[^/]*$")
    is_cut = F.lit(shape["has_line_records"]) & (size > split_size) & ~is_archive
    files = lambda: spark.read.option("recursiveFileLookup", True)
    whole = files().format("binaryFile").load(paths).where(~is_cut)
    lines = files().option("lineSep", "\n").format("text").load(paths).where(is_cut)
    return whole.select(name, F.lit(None).cast("long"), "content").unionAll(
        lines.select(name, "_metadata.file_block_start", F.col("value").cast("binary"))
    ).toDF("file", "offset", "bytes")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+", help="files, folders or patterns; NAME=PATH adds to the table NAME")
    parser.add_argument("output", help="a folder for Parquet files; unreadable records go to OUTPUT_rejects")
    parser.add_argument("--hive", action="store_true", help="OUTPUT is a table in the Hive metastore")
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier output")
    parser.add_argument("--split-size", type=int, default=128 << 20, help="the bytes above which a file is split")
    arguments = parser.parse_args()

    paths = {}
    for text in arguments.inputs:
        name, _, path = text.partition("=")
        name, path = (name.lower(), path) if path and name.lower() in TABLES else ("input", text)
        paths.setdefault(name, []).append(path)
    if paths.keys() != TABLES.keys():
        parser.error(f"give paths for exactly these tables: {', '.join(TABLES)}")

    builder = SparkSession.builder.config(map=SETTINGS | {"spark.sql.files.maxPartitionBytes": arguments.split_size})
    spark = (builder.enableHiveSupport() if arguments.hive else builder).getOrCreate()
    pieces = {name: cut(spark, paths[name], shape, arguments.split_size) for name, (_, shape) in TABLES.items()}

    output = arguments.output.rstrip("/")
    for target in [output, f"{output}_rejects"]:
        if arguments.hive:
            exists = spark.catalog.tableExists(target)
            about = spark.sql(f"describe extended {target}").collect() if exists else []
            location = next((row[1] for row in reversed(about) if row[0] == "Location"), None)
        else:
            path = spark._jvm.org.apache.hadoop.fs.Path(target)
            system = path.getFileSystem(spark._jsc.hadoopConfiguration())
            exists, location = system.exists(path), system.makeQualified(path).toUri().toString()
        if exists and not arguments.overwrite:
            parser.error(f"{target} exists. To replace it, pass --overwrite.")
        folder = lambda uri: re.sub("/+", "/", f"{uri}/")
        inputs = (file for frame in pieces.values() for file in frame.inputFiles())
        if exists and any(folder(file).startswith(folder(location)) for file in inputs):
            parser.error(f"{target} holds input, so it cannot be replaced.")

    def save(frame, target):
        writer = frame.write.format("parquet").mode("overwrite" if arguments.overwrite else "error")
        writer.saveAsTable(target) if arguments.hive else writer.save(target)
        return spark.table(target) if arguments.hive else spark.read.parquet(target)

    rejects = spark.createDataFrame([], REJECTS)
    for name, (schema, shape) in TABLES.items():
        parse(pieces[name], shape, schema).createOrReplaceTempView(f"`{name.replace('`', '``')}`")
        rejects = rejects.unionAll(parse(pieces[name], shape, REJECTS, "--rejects"))
    result = [spark.sql(statement) for statement in STATEMENTS][-1].toDF(*map("c{}".format, range(len(COLUMNS))))
    result = result.select([F.col(c).cast(kind) for c, kind in zip(result.columns, COLUMNS.values())]).toDF(*COLUMNS)

    # Counting what was committed counts each reject once, however often its task ran.
    rows = save(result, output).count()
    print(f"{rows} rows in {output}; {save(rejects, f'{output}_rejects').count()} rejects in {output}_rejects")


if __name__ == "__main__":
    main()

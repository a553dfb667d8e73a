"""The one Spark session that the tests of a run share, on loopback and without a web interface."""

import functools
import os
import tempfile
import time
from pathlib import Path

from pyspark.sql import SparkSession

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("DROPREDUCE", ROOT / "target" / "debug" / "dropreduce"))
SCRATCH = tempfile.TemporaryDirectory(prefix="dropreduce-spark-")

# PySpark hands over timestamps in the zone of this process.
os.environ.update(SPARK_LOCAL_IP="127.0.0.1", TZ="UTC")
time.tzset()

SETTINGS = {
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.log.level": "OFF",
    "spark.driver.host": "127.0.0.1",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.ansi.enabled": "true",
    "spark.sql.shuffle.partitions": "1",
}


@functools.cache
def spark():
    settings = SETTINGS | {
        "spark.sql.warehouse.dir": f"{SCRATCH.name}/warehouse",
        "spark.sql.catalogImplementation": "hive",
        "spark.hadoop.javax.jdo.option.ConnectionURL": "jdbc:derby:memory:metastore;create=true",
        # The queries are tiny: generating and optimising code for them takes longer than running them.
        "spark.driver.extraJavaOptions": f"-XX:TieredStopAtLevel=1 -Dderby.system.home={SCRATCH.name}",
        "spark.sql.codegen.wholeStage": "false",
        "spark.sql.codegen.factoryMode": "NO_CODEGEN",
        "spark.sql.adaptive.enabled": "false",
    }
    return SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()

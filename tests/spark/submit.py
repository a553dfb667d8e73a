"""Runs several jobs in one application, since starting a cluster takes far longer than any of them.

    spark-submit submit.py JOBS.json

JOBS.json maps a name to a job's command line. What each printed, or its error, is written back in its place.
"""

import contextlib
import io
import json
import runpy
import sys
from pathlib import Path

from pyspark.sql import SparkSession

path, outcomes = Path(sys.argv[1]), {}
spark = SparkSession.builder.enableHiveSupport().getOrCreate()
for name, sys.argv in json.loads(path.read_text()).items():
    with contextlib.redirect_stdout(io.StringIO()) as printed, contextlib.redirect_stderr(printed):
        try:
            runpy.run_path(sys.argv[0], run_name="__main__")
        except (Exception, SystemExit) as error:
            print(f"failed: {error}")
    outcomes[name] = printed.getvalue()
# The driver is listed among the executors.
outcomes["executors"] = len(spark._jsc.sc().statusTracker().getExecutorInfos()) - 1
path.write_text(json.dumps(outcomes))

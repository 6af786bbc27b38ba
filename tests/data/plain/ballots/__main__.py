"""python -m ballots STAGE"""

import sys

from ballots import clean, load, report, tabulate

STAGES = {"load": load.run, "clean": clean.run, "tabulate": tabulate.run, "report": report.run}

STAGES[sys.argv[1]]()

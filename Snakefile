# The rules come with the installed leafwave, so upgrading it upgrades them.
from leafwave.study import WORKFLOW


include: WORKFLOW


rule all:
    default_target: True
    input:
        RESULTS,

# The programs that jobs call, for `--sdm conda`. Python is the one that runs Snakemake.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - openjdk=21
  - lbzip2

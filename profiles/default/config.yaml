# Snakemake reads this on every run, and it overrides --profile: keep cores and resources out.
# With these two, the same command goes on after a kill. The workflow holds a lock of its own.
rerun-incomplete: true
nolock: true
# Each job's parameter has its method's version, so a reworded rule need not rerun it.
rerun-triggers: [mtime, params, input]

"""What stands between Snakemake and the stages: the config, the plan of jobs and the worker."""

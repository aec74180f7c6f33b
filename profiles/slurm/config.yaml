# ledesmith run --profile profiles/slurm
# Each rule asks for its own memory, time, threads and GPUs; docs/cluster.md lists them.
executor: slurm
jobs: 50 # in the queue at once
cores: 1024 # without it, a rule's threads are cut to the login node's cores
local-cores: 2 # downloads and the report run where Snakemake does
retries: 2 # each with more memory, and from the last checkpoint
latency-wait: 60
precommand: export LEDESMITH_SCHEDULED=1 # a job uses the GPUs that it is allotted

# slurm-status-command: squeue # if the site has no accounting database for sacct

# default-resources:
#   slurm_account: my-account
#   slurm_partition: cpu

# set-resources:
#   train_system:
#     slurm_partition: gpu
#     runtime: 60 # minutes
#     gpu: 4 # one job on four GPUs of one node

# A site that takes only --gres: give every rule that asks for a GPU these two lines instead.
# set-resources:
#   train_system: &gres {gpu: 0, gres: "'gpu:1'"}
#   pretrain_system: *gres
#   decode_system: *gres
#   decode_shard: *gres
#   score_system: *gres
#   score_shard: *gres
#   train_detector: *gres
#   detect_topics: *gres
#   detect_shard: *gres
#   train_reranker: *gres
#   rerank_templates: *gres

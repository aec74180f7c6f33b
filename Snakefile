from snakemake.utils import min_version

min_version("9.27")

from ledesmith.workflow import gpus, hooks
from ledesmith.workflow.directives import Jobs, load, memory, one_of
from ledesmith.workflow.jobs.results import scores_with_torch

plan = load(config, workflow.overwrite_configfiles, workflow.basedir)
this_run = hooks.Run(workflow, plan)
GPU = gpus.for_a_job(workflow.resource_settings.resources)
ONLINE = one_of(name for name, variant in plan.variants.items() if variant.system.network)
SHARDED = one_of(name for name, variant in plan.variants.items() if variant.shards > 1)
sharded_by = lambda stage: one_of(
    name for name, dataset in plan.datasets.items() if getattr(dataset, stage).shards > 1
)
system_of = lambda wildcards: plan.variants[wildcards.system].system


wildcard_constraints:
    dataset=one_of(plan.datasets),
    system=one_of(plan.variants),
    shard=r"\d+",
    run=r"\d+",
    vectors="[^/]+",


rule all:
    default_target: True
    input:
        "results/scores.csv",
        "results/report.html",


# In a rule, `jobs.reads(PATTERN)` is that file, in the folder of the base that shares it. A job that
# does not need the file goes without it. pipeline/ledesmith/workflow/stages.py lists the rules' jobs.
include: "rules/fetch.smk"
include: "rules/parse.smk"
include: "rules/labels.smk"
include: "rules/paragraphs.smk"
include: "rules/examples.smk"
include: "rules/detector.smk"
include: "rules/detect.smk"
include: "rules/index.smk"
include: "rules/retrieve.smk"
include: "rules/rerank.smk"
include: "rules/lda.smk"
include: "rules/tag.smk"
include: "rules/align.smk"
include: "rules/pretrain.smk"
include: "rules/train.smk"
include: "rules/decode.smk"
include: "rules/score.smk"
include: "rules/report.smk"


onstart:
    this_run.start()


onsuccess:
    this_run.succeed()


onerror:
    this_run.fail()

rule decode:
    input:
        plan.targets["decode"],


jobs = Jobs(plan, "decode_system")


rule decode_system:
    """Write one system's summaries of the test split."""
    input:
        examples=jobs.reads("results/{dataset}/examples.parquet"),
        model=jobs.reads("results/{dataset}/{system}/model"),  # if it is trained
        # Each of the rest only if the system needs it.
        topics=jobs.reads("results/{dataset}/topics.parquet"),
        templates=jobs.reads("results/{dataset}/templates.parquet"),
        reranked=jobs.reads("results/{dataset}/reranked.parquet"),
        tags=jobs.reads("results/{dataset}/tags.parquet"),
        models=jobs.reads("work/models/{model}"),
    output:
        predictions="results/{dataset}/{system}/predictions.parquet",
    log:
        "results/{dataset}/logs/decode/{system}.log",
    benchmark:
        "results/{dataset}/logs/decode/{system}.tsv"
    conda:
        "tools.yaml"
    threads: lambda wildcards: system_of(wildcards).wanted_threads
    resources:
        mem_mb=memory(4000),
        runtime=240,
        gpu=lambda wildcards: GPU * system_of(wildcards).wanted_gpus,
        nodes=1,
    params:
        job=jobs.parameter,
        worker=jobs.worker,
    shell:
        "{params.worker} --log {log:q} --threads {threads} --gpus {resources.gpu}"
        " predictions={output.predictions:q} <<< {params.job:q}"


# A system that asks for the network runs here, since a compute node may be offline.
use rule decode_system as decode_online with:
    wildcard_constraints:
        system=ONLINE,
    localrule: True


# A system with `shards` decodes each run of the examples in a job of its own.
shard_jobs = Jobs(plan, "decode_shard")


use rule decode_system as decode_shard with:
    input:
        examples=shard_jobs.reads("results/{dataset}/examples.parquet"),
        model=shard_jobs.reads("results/{dataset}/{system}/model"),
        topics=shard_jobs.reads("results/{dataset}/topics.parquet"),
        templates=shard_jobs.reads("results/{dataset}/templates.parquet"),
        reranked=shard_jobs.reads("results/{dataset}/reranked.parquet"),
        tags=shard_jobs.reads("results/{dataset}/tags.parquet"),
        models=shard_jobs.reads("work/models/{model}"),
    output:
        predictions="work/{dataset}/decode/{system}/{shard}.parquet",
    log:
        "results/{dataset}/logs/decode/{system}/{shard}.log",
    benchmark:
        "results/{dataset}/logs/decode/{system}/{shard}.tsv"
    params:
        job=shard_jobs.parameter,
        worker=shard_jobs.worker,


use rule decode_shard as decode_shard_online with:
    wildcard_constraints:
        system=ONLINE,
    localrule: True


rule gather_predictions:
    """Join the shards."""
    input:
        parts=jobs.reads("work/{dataset}/decode/{system}/{shard}.parquet"),
    output:
        predictions="results/{dataset}/{system}/predictions.parquet",
    log:
        "results/{dataset}/logs/decode/{system}.log",
    benchmark:
        "results/{dataset}/logs/decode/{system}.tsv"
    wildcard_constraints:
        system=SHARDED,
    conda:
        "tools.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=60,
    params:
        job=jobs.parameter,
        worker=jobs.worker,
    shell:
        "{params.worker} --log {log:q} predictions={output.predictions:q} <<< {params.job:q}"


ruleorder: gather_predictions > decode_online > decode_system
ruleorder: decode_shard_online > decode_shard

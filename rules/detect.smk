rule detect:
    input:
        plan.targets["detect"],


jobs = Jobs(plan, "detect_topics")


rule detect_topics:
    """Give every source paragraph a topic."""
    input:
        examples=jobs.reads("results/{dataset}/examples.parquet"),
        detector=jobs.reads("results/{dataset}/detector"),
    output:
        topics="results/{dataset}/topics.parquet",
    log:
        "results/{dataset}/logs/detect.log",
    benchmark:
        "results/{dataset}/logs/detect.tsv"
    conda:
        "tools.yaml"
    threads: 8
    resources:
        mem_mb=memory(4000),
        runtime=480,
        gpu=GPU,
        nodes=1,
    params:
        job=jobs.parameter,
        worker=jobs.worker,
    shell:
        "{params.worker} --log {log:q} --threads {threads} --gpus {resources.gpu}"
        " topics={output.topics:q} <<< {params.job:q}"


# With `detector.shards`, each run of the examples is labelled in a job of its own.
shard_jobs = Jobs(plan, "detect_shard")


use rule detect_topics as detect_shard with:
    input:
        examples=shard_jobs.reads("results/{dataset}/examples.parquet"),
        detector=shard_jobs.reads("results/{dataset}/detector"),
    output:
        topics="work/{dataset}/detect/{shard}.parquet",
    log:
        "results/{dataset}/logs/detect/{shard}.log",
    benchmark:
        "results/{dataset}/logs/detect/{shard}.tsv"
    params:
        job=shard_jobs.parameter,
        worker=shard_jobs.worker,


rule gather_topics:
    """Join the shards."""
    input:
        parts=jobs.reads("work/{dataset}/detect/{shard}.parquet"),
    output:
        topics="results/{dataset}/topics.parquet",
    log:
        "results/{dataset}/logs/detect.log",
    benchmark:
        "results/{dataset}/logs/detect.tsv"
    wildcard_constraints:
        dataset=sharded_by("detector"),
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
        "{params.worker} --log {log:q} topics={output.topics:q} <<< {params.job:q}"


ruleorder: gather_topics > detect_topics

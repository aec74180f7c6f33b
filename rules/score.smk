rule score:
    input:
        plan.targets["score"],


jobs = Jobs(plan, "score_system")


rule score_system:
    """Score each of one system's summaries."""
    input:
        examples=jobs.reads("results/{dataset}/examples.parquet"),
        predictions=jobs.reads("results/{dataset}/{system}/predictions.parquet"),
        models=jobs.reads("work/models/{model}"),
    output:
        scores="results/{dataset}/{system}/scores.parquet",
    log:
        "results/{dataset}/logs/score/{system}.log",
    benchmark:
        "results/{dataset}/logs/score/{system}.tsv"
    conda:
        "tools.yaml"
    threads: lambda wildcards: 8 if scores_with_torch(plan, wildcards.dataset, wildcards.system) else 1
    resources:
        mem_mb=memory(4000),
        runtime=240,
        gpu=lambda wildcards: GPU * scores_with_torch(plan, wildcards.dataset, wildcards.system),
        nodes=1,
    params:
        job=jobs.parameter,
        worker=jobs.worker,
    shell:
        "{params.worker} --log {log:q} --threads {threads} --gpus {resources.gpu}"
        " scores={output.scores:q} <<< {params.job:q}"


# With `scoring.shards`, each run of the outputs is scored in a job of its own.
shard_jobs = Jobs(plan, "score_shard")


use rule score_system as score_shard with:
    input:
        examples=shard_jobs.reads("results/{dataset}/examples.parquet"),
        predictions=shard_jobs.reads("results/{dataset}/{system}/predictions.parquet"),
        models=shard_jobs.reads("work/models/{model}"),
    output:
        scores="work/{dataset}/score/{system}/{shard}.parquet",
    log:
        "results/{dataset}/logs/score/{system}/{shard}.log",
    benchmark:
        "results/{dataset}/logs/score/{system}/{shard}.tsv"
    params:
        job=shard_jobs.parameter,
        worker=shard_jobs.worker,


rule gather_system_scores:
    """Join the shards."""
    input:
        parts=jobs.reads("work/{dataset}/score/{system}/{shard}.parquet"),
    output:
        scores="results/{dataset}/{system}/scores.parquet",
    log:
        "results/{dataset}/logs/score/{system}.log",
    benchmark:
        "results/{dataset}/logs/score/{system}.tsv"
    wildcard_constraints:
        dataset=sharded_by("scoring"),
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
        "{params.worker} --log {log:q} scores={output.scores:q} <<< {params.job:q}"


ruleorder: gather_system_scores > score_system


jobs = Jobs(plan, "gather_scores")


rule gather_scores:
    """Write a row for each dataset and system."""
    input:
        scores=jobs.reads("results/{dataset}/{system}/scores.parquet"),
    output:
        table=report("results/scores.csv", category="Tables"),
    log:
        "results/logs/scores.log",
    benchmark:
        "results/logs/scores.tsv"
    localrule: True
    conda:
        "tools.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=10,
    params:
        job=jobs.parameter,
        worker=jobs.worker,
    shell:
        "{params.worker} --log {log:q} table={output.table:q} <<< {params.job:q}"

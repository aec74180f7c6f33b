rule train:
    input:
        plan.targets["train"],


jobs = Jobs(plan, "train_system")


rule train_system:
    """Train one system. Its checkpoints are kept under work/jobs."""
    input:
        examples=jobs.reads("results/{dataset}/examples.parquet"),
        # Each of the rest only if the system needs it.
        topics=jobs.reads("results/{dataset}/topics.parquet"),
        templates=jobs.reads("results/{dataset}/templates.parquet"),
        reranked=jobs.reads("results/{dataset}/reranked.parquet"),
        tags=jobs.reads("results/{dataset}/tags.parquet"),
        lda=jobs.reads("results/{dataset}/lda.parquet"),
        alignment=jobs.reads("results/{dataset}/alignment.parquet"),
        pretrained=jobs.reads("results/{dataset}/{system}/pretrained-{run}"),
        vectors=jobs.reads("work/vectors/{vectors}.parquet"),
        models=jobs.reads("work/models/{model}"),
    output:
        model=directory("results/{dataset}/{system}/model"),
    log:
        "results/{dataset}/logs/train/{system}.log",
    benchmark:
        "results/{dataset}/logs/train/{system}.tsv"
    conda:
        "tools.yaml"
    threads: lambda wildcards: system_of(wildcards).wanted_threads
    resources:
        mem_mb=memory(16000),
        runtime=1440,
        gpu=lambda wildcards: GPU * system_of(wildcards).wanted_gpus,
        nodes=1,
    params:
        job=jobs.parameter,
        worker=jobs.worker,
    shell:
        "{params.worker} --log {log:q} --threads {threads} --gpus {resources.gpu}"
        " model={output.model:q} <<< {params.job:q}"


# A system that asks for the network runs here, since a compute node may be offline.
use rule train_system as train_online with:
    wildcard_constraints:
        system=ONLINE,
    localrule: True


ruleorder: train_online > train_system

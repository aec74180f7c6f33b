rule retrieve:
    input:
        plan.targets["retrieve"],


rule retrieve_shard:
    """Retrieve candidate templates for one run of the examples."""
    input:
        unpack(plan.inputs("retrieve_shard")),
    output:
        templates="work/{dataset}/retrieve/{shard}.parquet",
    log:
        "results/{dataset}/logs/retrieve/{shard}.log",
    benchmark:
        "results/{dataset}/logs/retrieve/{shard}.tsv"
    conda:
        "tools.yaml"
    threads: 8
    resources:
        mem_mb=memory(4000),
        runtime=480,
    params:
        job=plan.job("retrieve_shard"),
        worker=UNTRACKED_WORKER,
    shell:
        "{params.worker} {params.job:q} --log {log:q} --threads {threads}"
        " templates={output.templates:q}"


rule retrieve_templates:
    """Join the shards."""
    input:
        unpack(plan.inputs("retrieve_templates")),
    output:
        templates="results/{dataset}/templates.parquet",
    log:
        "results/{dataset}/logs/retrieve/gather.log",
    benchmark:
        "results/{dataset}/logs/retrieve/gather.tsv"
    conda:
        "tools.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=60,
    params:
        job=plan.job("retrieve_templates"),
        worker=UNTRACKED_WORKER,
    shell:
        "{params.worker} {params.job:q} --log {log:q}" " templates={output.templates:q}"

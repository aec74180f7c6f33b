rule parse:
    input:
        plan.targets["parse"],


rule parse_shard:
    """Parse the pages that start in one byte range of the dump."""
    input:
        unpack(plan.inputs("parse_shard")),
    output:
        part="work/{dataset}/parse/{shard}.parquet",
        part_rejects="work/{dataset}/parse/{shard}.rejects.parquet",
    log:
        "results/{dataset}/logs/parse/{shard}.log",
    benchmark:
        "results/{dataset}/logs/parse/{shard}.tsv"
    conda:
        "tools.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=240,
    params:
        job=plan.job("parse_shard"),
        worker=UNTRACKED_WORKER,
    shell:
        "{params.worker} {params.job:q} --log {log:q}"
        " part={output.part:q} part_rejects={output.part_rejects:q}"


rule gather_articles:
    """Join the shards, and fail if too many pages were rejected."""
    input:
        unpack(plan.inputs("gather_articles")),
    output:
        articles="results/{dataset}/articles.parquet",
    log:
        "results/{dataset}/logs/parse/gather.log",
    benchmark:
        "results/{dataset}/logs/parse/gather.tsv"
    conda:
        "tools.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=240,
    params:
        job=plan.job("gather_articles"),
        worker=UNTRACKED_WORKER,
    shell:
        "{params.worker} {params.job:q} --log {log:q}" " articles={output.articles:q}"

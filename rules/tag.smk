rule tag:
    input:
        plan.targets["tag"],


rule tag_sources:
    """Find each source's word classes, entities and facts."""
    input:
        unpack(plan.inputs("tag_sources")),
    output:
        tags="results/{dataset}/tags.parquet",
    log:
        "results/{dataset}/logs/tag.log",
    benchmark:
        "results/{dataset}/logs/tag.tsv"
    conda:
        "tools.yaml"
    threads: 1
    resources:
        mem_mb=memory(4000),
        runtime=1440,
    params:
        job=plan.job("tag_sources"),
        worker=UNTRACKED_WORKER,
    shell:
        "{params.worker} {params.job:q} --log {log:q}" " tags={output.tags:q}"

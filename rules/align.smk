rule align:
    input:
        plan.targets["align"],


jobs = Jobs(plan, "align_summaries")


rule align_summaries:
    """Find the evidence for each sentence of the training summaries."""
    input:
        examples=jobs.reads("results/{dataset}/examples.parquet"),
    output:
        alignment="results/{dataset}/alignment.parquet",
    log:
        "results/{dataset}/logs/align.log",
    benchmark:
        "results/{dataset}/logs/align.tsv"
    conda:
        "tools.yaml"
    threads: 1
    resources:
        mem_mb=memory(4000),
        runtime=1440,
    params:
        job=jobs.parameter,
        worker=jobs.worker,
    shell:
        "{params.worker} --log {log:q} alignment={output.alignment:q} <<< {params.job:q}"

rule paragraphs:
    input:
        plan.targets["paragraphs"],


rule label_paragraphs:
    """Make the detector's examples: paragraphs by topic, and NOISE."""
    input:
        unpack(plan.inputs("label_paragraphs")),
    output:
        paragraphs="results/{dataset}/paragraphs.parquet",
    log:
        "results/{dataset}/logs/paragraphs.log",
    benchmark:
        "results/{dataset}/logs/paragraphs.tsv"
    conda:
        "tools.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=240,
    params:
        job=plan.job("label_paragraphs"),
        worker=UNTRACKED_WORKER,
    shell:
        "{params.worker} {params.job:q} --log {log:q}" " paragraphs={output.paragraphs:q}"

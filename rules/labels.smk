rule labels:
    input:
        plan.targets["labels"],


rule count_labels:
    """Count section labels, and give the commonest their topics."""
    input:
        unpack(plan.inputs("count_labels")),
    output:
        labels="results/{dataset}/labels.parquet",
    log:
        "results/{dataset}/logs/labels.log",
    benchmark:
        "results/{dataset}/logs/labels.tsv"
    conda:
        "tools.yaml"
    threads: 2
    resources:
        mem_mb=memory(2000),
        runtime=240,
    params:
        job=plan.job("count_labels"),
        worker=UNTRACKED_WORKER,
    shell:
        "{params.worker} {params.job:q} --log {log:q} --threads {threads}"
        " labels={output.labels:q}"

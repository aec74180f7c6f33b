rule index:
    input:
        plan.targets["index"],


rule build_index:
    """Index the training split's sources."""
    input:
        unpack(plan.inputs("build_index")),
    output:
        index=directory("results/{dataset}/index"),
    log:
        "results/{dataset}/logs/index.log",
    benchmark:
        "results/{dataset}/logs/index.tsv"
    conda:
        "tools.yaml"
    threads: 1
    resources:
        mem_mb=memory(4000),
        runtime=240,
    params:
        job=plan.job("build_index"),
        worker=UNTRACKED_WORKER,
    shell:
        "{params.worker} {params.job:q} --log {log:q}" " index={output.index:q}"

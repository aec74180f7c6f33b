rule examples:
    input:
        plan.targets["examples"],


rule make_examples:
    """Make the table of sources and summaries that every system reads."""
    input:
        unpack(plan.inputs("make_examples")),
    output:
        examples="results/{dataset}/examples.parquet",
    log:
        "results/{dataset}/logs/examples.log",
    benchmark:
        "results/{dataset}/logs/examples.tsv"
    conda:
        "tools.yaml"
    threads: 1
    resources:
        mem_mb=memory(2000),
        runtime=480,
    params:
        job=plan.job("make_examples"),
        worker=UNTRACKED_WORKER,
    shell:
        "{params.worker} {params.job:q} --log {log:q}" " examples={output.examples:q}"

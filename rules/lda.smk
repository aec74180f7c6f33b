rule lda:
    input:
        plan.targets["lda"],


rule label_sentences:
    """Give each training summary's sentences an LDA topic."""
    input:
        unpack(plan.inputs("label_sentences")),
    output:
        lda="results/{dataset}/lda.parquet",
    log:
        "results/{dataset}/logs/lda.log",
    benchmark:
        "results/{dataset}/logs/lda.tsv"
    conda:
        "tools.yaml"
    threads: 1
    resources:
        mem_mb=memory(8000),
        runtime=1440,
    params:
        job=plan.job("label_sentences"),
        worker=UNTRACKED_WORKER,
    shell:
        "{params.worker} {params.job:q} --log {log:q}" " lda={output.lda:q}"

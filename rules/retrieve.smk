rule retrieve:
    input:
        plan.targets["retrieve"],


rule retrieve_templates:
    """Retrieve candidate templates for every example."""
    input:
        unpack(plan.inputs("retrieve_templates")),
    output:
        templates="results/{dataset}/templates.parquet",
    log:
        "results/{dataset}/logs/retrieve.log",
    benchmark:
        "results/{dataset}/logs/retrieve.tsv"
    threads: 8
    resources:
        mem_mb=4000,
        runtime=480,
    params:
        job=plan.job("retrieve_templates"),
    shell:
        "{WORKER} {params.job:q} --log {log:q} --threads {threads}"
        " templates={output.templates:q}"

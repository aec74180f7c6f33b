rule fetch_model:
    """Fetch a pretrained model, here rather than on a compute node that may be offline."""
    output:
        folder=directory("work/models/{model}"),
    log:
        "results/logs/fetch/{model}.log",
    benchmark:
        "results/logs/fetch/{model}.tsv"
    priority: 10  # a wrong name should fail before anything trains
    localrule: True
    threads: 1
    resources:
        mem_mb=1000,
        runtime=60,
    params:
        job=plan.job("fetch_model"),
    shell:
        "{WORKER} {params.job:q} --log {log:q}" " folder={output.folder:q}"


rule download_dump:
    """Download a dump, resuming an earlier try, and check its checksum."""
    output:
        dump="work/downloads/{download}",
    log:
        "results/logs/download/{download}.log",
    benchmark:
        "results/logs/download/{download}.tsv"
    localrule: True
    threads: 1
    resources:
        mem_mb=1000,
        runtime=1440,
    params:
        job=plan.job("download_dump"),
    shell:
        "{WORKER} {params.job:q} --log {log:q}" " dump={output.dump:q}"

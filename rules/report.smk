rule report:
    input:
        plan.targets["report"],


rule write_report:
    """Write the HTML report, and the summary that ends the run."""
    input:
        unpack(plan.inputs("write_report")),
    output:
        report=report(REPORT, category="Report"),
        markdown=report("results/scores.md", category="Tables"),
        latex=report("results/scores.tex", category="Tables"),
        summary=SUMMARY,
    log:
        "results/logs/report.log",
    benchmark:
        "results/logs/report.tsv"
    localrule: True
    conda:
        "tools.yaml"
    threads: 1
    resources:
        mem_mb=memory(2000),
        runtime=60,
    params:
        job=plan.job("write_report"),
        worker=UNTRACKED_WORKER,
    shell:
        "{params.worker} {params.job:q} --log {log:q}"
        " report={output.report:q} summary={output.summary:q}"
        " markdown={output.markdown:q} latex={output.latex:q}"

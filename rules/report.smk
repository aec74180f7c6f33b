rule report:
    input:
        plan.targets["report"],


jobs = Jobs(plan, "write_report")


rule write_report:
    """Write the HTML report, and the summary that ends the run."""
    input:
        table=jobs.reads("results/scores.csv"),
        scores=jobs.reads("results/{dataset}/{system}/scores.parquet"),
        predictions=jobs.reads("results/{dataset}/{system}/predictions.parquet"),
        models=jobs.reads("results/{dataset}/{system}/model"),
        examples=jobs.reads("results/{dataset}/examples.parquet"),
        # Each of the rest only if the run has it.
        articles=jobs.reads("results/{dataset}/articles.parquet"),
        labels=jobs.reads("results/{dataset}/labels.parquet"),
        paragraphs=jobs.reads("results/{dataset}/paragraphs.parquet"),
        topics=jobs.reads("results/{dataset}/topics.parquet"),
        templates=jobs.reads("results/{dataset}/templates.parquet"),
        reranked=jobs.reads("results/{dataset}/reranked.parquet"),
        lda=jobs.reads("results/{dataset}/lda.parquet"),
        alignment=jobs.reads("results/{dataset}/alignment.parquet"),
        tags=jobs.reads("results/{dataset}/tags.parquet"),
        detector=jobs.reads("results/{dataset}/detector"),
    output:
        report=report("results/report.html", category="Report"),
        markdown=report("results/scores.md", category="Tables"),
        latex=report("results/scores.tex", category="Tables"),
        summary="work/summary.txt",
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
        job=jobs.parameter,
        worker=jobs.worker,
    shell:
        "{params.worker} --log {log:q} report={output.report:q} summary={output.summary:q}"
        " markdown={output.markdown:q} latex={output.latex:q} <<< {params.job:q}"

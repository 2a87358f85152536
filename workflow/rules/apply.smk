ACTIVITY = f"{RESULTS}/activity/{{model}}"


rule predict:
    """Its timeline and label track are not declared: Snakemake would delete them even once corrected."""
    input:
        lambda wildcards: application(wildcards).inputs,
    output:
        summary=f"{ACTIVITY}/{{recording}}/summary.csv",
        page=f"{ACTIVITY}/{{recording}}/report.html",
    log:
        f"{LOGS}/predict/{{model}}/{{recording}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        model=lambda wildcards: application(wildcards).model,
        audio=lambda wildcards: application(wildcards).audio,
        times=lambda wildcards: application(wildcards).times,
        stem=lambda wildcards: application(wildcards).stem,
        folder=subpath(output.summary, parent=True),
        code=code("predict", *(entry.module for entry in METHODS.values())),
    shell:
        "script predict --model={params.model:q} --audio={params.audio:q} --stem={params.stem:q} "
        "--folder {params.folder:q} > {log:q} 2>&1"


rule join_summaries:
    input:
        parts=lambda wildcards: expand(
            rules.predict.output.summary, model=wildcards.model, recording=APPLICATIONS[wildcards.model]
        ),
    output:
        f"{ACTIVITY}/summary.csv",
    log:
        f"{LOGS}/predict/{{model}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        code=code("join_tables"),
    shell:
        "script join_tables --parts {input.parts:q} --output {output:q} 2> {log:q}"

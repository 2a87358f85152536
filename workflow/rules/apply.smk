ACTIVITY = f"{RESULTS}/activity/{{model}}"
APPLY_ENTRIES = {slug(name): entry for name, entry in SETTINGS["apply"].items()}


rule predict:
    """Its timelines and label tracks are not declared: Snakemake would delete them even once corrected."""
    input:
        lambda wildcards: application(wildcards).inputs,
    output:
        f"{ACTIVITY}/{{recording}}/labelled.json",
    log:
        f"{LOGS}/predict/{{model}}/{{recording}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        # The digest stands for this day's part of the entry, so adding a day reruns no other.
        entry=unwatched(lambda wildcards: json.dumps(APPLY_ENTRIES[wildcards.model])),
        digest=lambda wildcards: application(wildcards).digest,
        settings=settings(*SITE_KEYS, "plugins"),
        code=code("apply/predict", *METHODS),
    shell:
        "script apply/predict --entry {params.entry:q} --settings {params.settings:q} --code {params.code} "
        "--output {output:q} > {log:q} 2>&1"


rule join_summaries:
    """The other tables are not declared, because not every run has days or shifts."""
    input:
        parts=lambda wildcards: expand(
            rules.predict.output, model=wildcards.model, recording=APPLICATIONS[wildcards.model]
        ),
    output:
        summary=f"{ACTIVITY}/summary.csv",
        page=f"{ACTIVITY}/report.html",
    log:
        f"{LOGS}/predict/{{model}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        model=lambda wildcards: APPLY_ENTRIES[wildcards.model]["model"],
        settings=settings(*SITE_KEYS, "plugins"),
        notes=lambda wildcards: json.dumps(
            {"passed_over": [*APPLICATIONS[wildcards.model].values()][0].notes}
        ),
        folder=subpath(output.summary, parent=True),
        code=code("apply/site_report"),
    shell:
        "script apply/site_report --model={params.model:q} --parts {input.parts:q} --settings {params.settings:q} "
        "--notes {params.notes:q} --folder {params.folder:q} > {log:q} 2>&1"

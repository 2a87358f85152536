rule mix_days:
    input:
        repository=rules.fetch.output.folder,
    output:
        folder=directory(f"{RESULTS}/data/site_days/{{machine}}"),
    log:
        f"{LOGS}/{{machine}}/mix_days.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mb=3000),
    params:
        settings=settings("site_days"),
        name=lambda wildcards: source(wildcards).name,
        code=code("site_days/mix_days"),
    shell:
        "script site_days/mix_days --settings {params.settings:q} --machine={params.name:q} "
        "--repository {input.repository:q} --folder {output.folder:q} 2> {log:q}"


rule score_days:
    """With `dataset: site_days`, this takes the place of every stage before the tables."""
    input:
        folder=rules.mix_days.output.folder,
    output:
        scores=f"{STAGE}/days/{{method}}.csv",
        stretches=f"{STAGE}/days/{{method}}.stretches.csv",
    log:
        f"{LOGS}/{{machine}}/days_{{method}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mb=1500, minutes_per_hour=10),
    params:
        settings=method_settings(*LABEL_KEYS, "roles", "folds", "seeds", for_model=True),
        network=method_files,
        code=code("site_days/score_days"),
    shell:
        "script site_days/score_days --settings {params.settings:q} --method {wildcards.method:q} "
        "--folder {input.folder:q} --scores {output.scores:q} --stretches {output.stretches:q} 2> {log:q}"


rule days_table:
    input:
        accuracy=f"{RESULTS}/tables/accuracy.csv",
    output:
        f"{RESULTS}/tables/other_days.csv",
    log:
        f"{LOGS}/days_table.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        code=code("site_days/days_table"),
    shell:
        "script site_days/days_table --accuracy {input.accuracy:q} --output {output:q} 2> {log:q}"


rule try_suggestions:
    input:
        repository=rules.fetch.output.folder,
    output:
        f"{STAGE}/suggestions.csv",
    log:
        f"{LOGS}/{{machine}}/try_suggestions.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mb=3000),
    params:
        settings=settings(
            *WINDOW_KEYS,
            "site_days",
            "folds",
            "seeds",
            "foreground",
            window_s=METHODS["foreground"].model_window_s,
        ),
        name=lambda wildcards: source(wildcards).name,
        code=code("site_days/try_suggestions"),
    shell:
        "script site_days/try_suggestions --settings {params.settings:q} --machine={params.name:q} "
        "--repository {input.repository:q} --output {output:q} 2> {log:q}"


rule suggestions:
    """It needs workflow/configs/site_days.yaml."""
    input:
        parts=expand(rules.try_suggestions.output, machine=MACHINES),
    output:
        table=f"{RESULTS}/tables/suggestions.csv",
        figure=figure("suggestions", "suggestions", "Figures", figure="Suggestions"),
    log:
        f"{LOGS}/suggestions.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        origin=origin_caption(MACHINES),
        code=code("site_days/plot_suggestions"),
    shell:
        "script site_days/plot_suggestions --origin {params.origin:q} --parts {input.parts:q} "
        "--table {output.table:q} --figure {output.figure:q} 2> {log:q}"

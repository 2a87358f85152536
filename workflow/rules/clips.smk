rule crossval:
    """With `crossval: true`, this takes the place of every stage before the scores."""
    input:
        sheet=machine_sheet,
        audio=lambda wildcards: source(wildcards).audio,
    output:
        predictions=f"{STAGE}/clips/{{method}}.csv",
    log:
        f"{LOGS}/{{machine}}/crossval_{{method}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mb=1500, mb_per_hour=200, minutes_per_hour=30),
    params:
        settings=method_settings(*LABEL_KEYS, "folds", "seeds"),
        network=method_files,
        name=lambda wildcards: source(wildcards).name,
        rows=lambda wildcards: source(wildcards).rows_digest,
        code=code("clips/crossval"),
    shell:
        "script clips/crossval --settings {params.settings:q} --sheet {input.sheet:q} --machine={params.name:q} "
        "--method {wildcards.method:q} --predictions {output.predictions:q} 2> {log:q}"


rule plot_confusion:
    input:
        predictions=machine_predictions,
    output:
        figure("machines/{machine}/clips", "confusion", "Machines", machine="{machine}", result="clips"),
    log:
        f"{LOGS}/{{machine}}/plot_confusion.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        name=lambda wildcards: source(wildcards).name,
        origin=lambda wildcards: origin_caption([wildcards.machine]),
        code=code("clips/plot_confusion"),
    shell:
        "script clips/plot_confusion --machine={params.name:q} --predictions {input.predictions:q} "
        "--figure {output:q} 2> {log:q}"

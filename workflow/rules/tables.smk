rule score:
    """Each activity's recall, with its interval."""
    input:
        predictions=machine_predictions,
    output:
        f"{STAGE}/scores.csv",
    log:
        f"{LOGS}/{{machine}}/score.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        name=lambda wildcards: source(wildcards).name,
        origin=lambda wildcards: source(wildcards).origin,
        code=code("tables/score"),
    shell:
        "script tables/score --machine={params.name:q} --origin {params.origin:q} "
        "--predictions {input.predictions:q} --output {output:q} 2> {log:q}"


rule tables:
    """It needs every machine, so a table that exists is complete."""
    input:
        scores=score_files(),
    output:
        accuracy=table("accuracy", ["csv"]),
        means=f"{RESULTS}/tables/mean_accuracy.csv",
        ours=table("table1"),
        quoted=table("published"),
        both=table("beside_published"),
    log:
        f"{LOGS}/tables.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        origin=origin_caption(MACHINES),
        code=code("tables/tables"),
    shell:
        "script tables/tables --scores {input.scores:q} --accuracy {output.accuracy:q} "
        "--means {output.means:q} --ours {output.ours:q} --quoted {output.quoted:q} "
        "--both {output.both:q} 2> {log:q}"


rule sweep:
    """With the seeds of Table 1, so that the two agree at the default settings."""
    output:
        f"{RESULTS}/stages/sweep/{{setting}}.sweep.csv",
    log:
        f"{LOGS}/sweep_{{setting}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        settings=settings(
            "synthetic",
            "window_s",
            "train_s",
            "svd",
            "kmeans",
            "svm",
            "frame_svm",
            "seeds",
        ),
        tried=lambda wildcards: SETTINGS["sweep"][wildcards.setting],
        code=code("tables/sweep"),
    shell:
        "script tables/sweep --settings {params.settings:q} --setting {wildcards.setting:q} "
        "--values {params.tried:q} --output {output:q} 2> {log:q}"

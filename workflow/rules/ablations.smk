ABLATED = [name for name, values in SETTINGS["ablations"].items() if values and name != "seeds"]


rule ablate:
    input:
        sheet=machine_sheet,
        checked=WINDOWS,
    output:
        f"{STAGE}/ablations/{{setting}}.csv",
    log:
        f"{LOGS}/{{machine}}/ablate_{{setting}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mb=1500, mb_per_hour=200, minutes_per_hour=60),
    params:
        settings=settings(
            *WINDOW_KEYS,
            "train_s",
            *METHODS["cluster_histogram"].sections,
            *METHODS["foreground"].sections,
            seeds=SETTINGS["ablations"]["seeds"],
        ),
        tried=lambda wildcards: json.dumps(pick(SETTINGS["ablations"], wildcards.setting)),
        name=lambda wildcards: source(wildcards).name,
        files=audio_digest,
        code=code("ablations/ablate"),
    shell:
        "script ablations/ablate --settings {params.settings:q} --sheet {input.sheet:q} --machine={params.name:q} "
        "--setting {wildcards.setting:q} --values {params.tried:q} --output {output:q} 2> {log:q}"


rule plot_ablations:
    input:
        parts=expand(rules.ablate.output, setting=ABLATED, machine=AUDIO_MACHINES),
    output:
        accuracy=f"{RESULTS}/tables/ablations.csv",
        table=table("ablations", ["md", "tex"]),
        figure=figure("ablations", "ablations", "Figures", figure="Ablations"),
    log:
        f"{LOGS}/plot_ablations.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        origin=origin_caption(AUDIO_MACHINES),
        code=code("ablations/plot_ablations"),
    shell:
        "script ablations/plot_ablations --origin {params.origin:q} --parts {input.parts:q} "
        "--accuracy {output.accuracy:q} --table {output.table:q} --figure {output.figure:q} 2> {log:q}"


rule calibrate:
    input:
        windows=WINDOWS,
    output:
        f"{STAGE}/calibration.csv",
    log:
        f"{LOGS}/{{machine}}/calibrate.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mb_per_hour=200, minutes_per_hour=3),
    params:
        settings=settings("seeds", "folds", *METHODS["foreground"].sections),
        files=audio_digest,
        code=code("ablations/calibrate", "foreground"),
    shell:
        "script ablations/calibrate --settings {params.settings:q} --method foreground --windows {input.windows:q} "
        "--output {output:q} 2> {log:q}"


rule calibration:
    input:
        parts=expand(rules.calibrate.output, machine=AUDIO_MACHINES),
    output:
        table=f"{RESULTS}/tables/calibration.csv",
        figure=figure("calibration", "calibration", "Figures", figure="Calibration"),
    log:
        f"{LOGS}/calibration.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        origin=origin_caption(AUDIO_MACHINES),
        code=code("ablations/plot_calibration"),
    shell:
        "script ablations/plot_calibration --origin {params.origin:q} --parts {input.parts:q} "
        "--table {output.table:q} --figure {output.figure:q} 2> {log:q}"


rule ablations:
    input:
        rules.plot_ablations.output,
        rules.calibration.output,
